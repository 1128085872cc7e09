"""What an English word means, from WordNet. An inflected form gets its stem's meaning."""

from collections.abc import Iterator

from gameparlor.boggle.rules.language import ENGLISH
from gameparlor.boggle.words.sorted_file import look_up
from gameparlor.errors import ParlorError

# An ending, what the stem has in its place, and the stem's part of speech.
_ENDINGS = [
    *((ending, stem, part) for part in ("n.", "v.") for ending, stem in [("s", ""), ("es", "")]),
    *(("ies", "y", "n."), ("ies", "y", "v."), ("ied", "y", "v."), ("men", "man", "n.")),
    *((ending, stem, "v.") for ending in ("ed", "ing", "ings") for stem in ("e", "")),
    *((ending, stem, "adj.") for ending in ("er", "est") for stem in ("", "e")),
    *((ending, "y", "adj.") for ending in ("ier", "iest", "ily", "iness")),
    *(("ly", "", "adj."), ("ally", "", "adj."), ("ly", "le", "adj."), ("ness", "", "adj.")),
]


def stems(word: str) -> Iterator[tuple[str, str]]:
    """What the word may be a regular form of, each with a part of speech."""
    for ending, replacement, part in _ENDINGS:
        if word.endswith(ending) and len(base := word.removesuffix(ending)) > 1:
            yield base + replacement, part
            if not replacement and ending[0] in "ei" and base[-1] == base[-2]:
                yield base[:-1], part


def define(word: str) -> str | None:
    """Such as `n. a drop`, or `(tear) n. a drop` for `tears`; or None if it has no definition."""
    if not isinstance(word, str):
        raise ParlorError(f"a word is a string, and not {type(word).__name__}")
    word = ENGLISH.fold(word.strip())
    if not word.isalpha() or look_up("never-shown", word) is not None:
        return None
    line = look_up("definitions", word)
    first = (line or "").partition("\t")[0]
    if first and not first.startswith(">"):
        return first
    candidates = [tuple(first[1:].split())] if first else list(stems(word))
    glosses = [
        (gloss.startswith(part), f"({stem}) {gloss}")
        for stem, part in candidates
        for gloss in (look_up("definitions", stem) or "").split("\t")
        if gloss[:1].isalpha()
    ]
    # Failing the part of speech that the ending calls for, any other of the stem's will do.
    return max(glosses, key=lambda one: one[0])[1] if glosses else None


def require_definition(word: str) -> str:
    if not (meaning := define(word)):
        raise ParlorError(f'there is no definition of "{word}"')
    return meaning
