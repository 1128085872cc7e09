"""A language's slurs and obscenities: words that score, but that the program never brings up.

A patterns file holds shell-style patterns between white space. `{a,b}` is either text, `*` at
either end is any letters, and `!` starts an exception. A line `NAME = a,b` defines `{NAME}`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import product

from gameparlor.boggle.rules.language import Language


class Blocklist:
    def __init__(self, patterns: Iterable[str], exceptions: Iterable[str] = ()) -> None:
        """`patterns` and `exceptions` are folded, and have no braces."""
        patterns = list(patterns)
        self._blocked, self._allowed = _PatternSet(patterns), _PatternSet(list(exceptions))
        # Each blocked word contains a root, so a board with no root has no blocked word.
        self.roots = frozenset(pattern.strip("*") for pattern in patterns)

    def __contains__(self, folded_word: str) -> bool:
        return self._blocked.matches(folded_word) and not self._allowed.matches(folded_word)

    @classmethod
    def parse(cls, text: str, language: Language) -> Blocklist:
        definition = re.compile(r"^(\w+) = (\S+)", re.MULTILINE)
        text = re.sub("#.*", "", text)
        for name, alternatives in definition.findall(text):
            text = text.replace(f"{{{name}}}", f"{{{alternatives}}}")
        entries = language.fold(definition.sub("", text)).split()
        patterns = [pattern for entry in entries for pattern in _expand_braces(entry)]
        return cls(
            (pattern for pattern in patterns if not pattern.startswith("!")),
            (pattern[1:] for pattern in patterns if pattern.startswith("!")),
        )


class _PatternSet:
    def __init__(self, patterns: list[str]) -> None:
        self._words = frozenset(patterns)
        wildcards = [pattern for pattern in patterns if "*" in pattern]
        self._prefixes = tuple(p[:-1] for p in wildcards if not p.startswith("*"))
        self._suffixes = tuple(p[1:] for p in wildcards if not p.endswith("*"))
        infixes = "|".join(re.escape(p[1:-1]) for p in wildcards if p[0] == p[-1] == "*")
        self._infixes = re.compile(infixes or "(?!)")

    def matches(self, word: str) -> bool:
        return (
            word in self._words
            or word.startswith(self._prefixes)
            or word.endswith(self._suffixes)
            or self._infixes.search(word) is not None
        )


def _expand_braces(pattern: str) -> Iterator[str]:
    return map("".join, product(*(part.split(",") for part in re.split("[{}]", pattern))))
