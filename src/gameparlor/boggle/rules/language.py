"""A language: its letters, how others fold into them, and where its words are.

Each is a file in languages/, of `key = value` lines. docs/languages.md lists the keys.
"""

import os
from functools import cache

from gameparlor.errors import ParlorError

MAX_LETTERS = 32

_ASCII = bytes(range(128))
_FOLDER = os.path.join(os.path.dirname(__file__), "languages")
# Searched directly, as the server's event loop cannot wait for `aspell dicts`.
_ASPELL_DIRECTORIES = ("/usr/lib/aspell", "/usr/lib/aspell-0.60", "/usr/lib64/aspell-0.60")


class Language:
    def __init__(self, code: str, facts: dict[str, str]) -> None:
        self.code, self.name, self.alphabet = code, facts["name"], facts["alphabet"]
        if len(self.alphabet) > MAX_LETTERS:
            raise ParlorError(f"the alphabet of {self.name} has more than {MAX_LETTERS} letters")
        self.list_path = facts.get("list")  # None for the one that is bundled
        self.aspell_dictionary = facts.get("aspell")  # if there is one, `list_path` is optional
        self.package = facts.get("package", "")
        self.encoding = facts.get("encoding", "utf-8")
        self.capitalised = facts.get("capitalised") == "yes"  # such words are not taken for names
        self.spell_checkers = facts.get("spell_checker", "").split()
        self.accents = facts.get("accents", "").split()  # the most frequent first
        self.cubes = facts.get("cubes", "").split()
        self.big_cubes = facts.get("big_cubes", "").split()
        self.letters = frozenset(self.alphabet)
        self._folds = dict(pair.split("=") for pair in facts.get("folds", "").split())

    def __repr__(self) -> str:
        return repr(self.code)

    @property
    def is_installed(self) -> bool:
        if self.aspell_dictionary:
            from shutil import which  # slow to import

            paths = (f"{path}/{self.aspell_dictionary}.multi" for path in _ASPELL_DIRECTORIES)
            return any(map(os.path.exists, paths)) and which("aspell") is not None
        return self.list_path is None or os.path.exists(self.list_path)

    def fold(self, text: str) -> str:
        """In lower case, and in this alphabet. What is no form of one of its letters stays."""
        text = text.lower()
        if text.isascii() or self.letters.issuperset(text):
            return text
        from unicodedata import normalize  # most runs of `boggle -b` never need it

        text = normalize("NFC", text)
        # Dropping the ASCII first makes a block of a word list several times quicker to fold.
        non_ascii = text.encode(errors="ignore").translate(None, _ASCII).decode()
        for other in set(non_ascii) - self.letters:
            bare = normalize("NFD", other)[0]
            if folded := self._folds.get(other) or (bare in self.letters and bare):
                text = text.replace(other, folded)
        return text


def codes() -> list[str]:
    """English first."""
    found = (name.removesuffix(".txt") for name in os.listdir(_FOLDER))
    return sorted(found, key=lambda code: (code != "en", code))


@cache
def language_of(code: str) -> Language:
    if code != "en" and code not in codes():
        raise ParlorError(f'there is no language "{code}": use {", ".join(codes())}')
    with open(os.path.join(_FOLDER, f"{code}.txt"), encoding="utf-8-sig") as file:
        pairs = (line.partition("=") for line in file)
        return Language(code, {key.strip(): value.strip() for key, _, value in pairs})


ENGLISH = language_of("en")
