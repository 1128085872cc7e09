"""Reads WordNet 3.0, as Debian's wordnet-base installs it."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path("/usr/share/wordnet")
PARTS = {"noun": "n.", "verb": "v.", "adj": "adj.", "adv": "adv."}
_PART_OF_KEY = dict(zip("12345", ["n.", "v.", "adj.", "adv.", "adj."], strict=True))


def _lines(name: str) -> Iterator[str]:
    return (line for line in (FOLDER / name).read_text().splitlines() if line[0] != " ")


def senses() -> dict[str, dict[str, list[str]]]:
    """Each word's glosses by part of speech, with the usual one first. Names are left out."""
    words: dict[str, dict[str, list[str]]] = {}
    for name, part in PARTS.items():
        synsets = {line[:8]: line for line in _lines(f"data.{name}")}
        for word, _, count, *rest in map(str.split, _lines(f"index.{name}")):
            for offset in rest[-int(count) :]:
                head, _, gloss = synsets[offset].partition(" | ")
                if re.search(rf" {re.escape(word)}[ (]", head):  # as it is, in lower case
                    meaning = re.split(r'[;:,] *"', gloss)[0].strip(" ;")
                    words.setdefault(word, {}).setdefault(part, []).append(meaning)
    return words


def counts() -> Counter[tuple[str, str]]:
    """How often each word was met as each part of speech, in WordNet's sample of text."""
    total = Counter[tuple[str, str]]()
    for key, _, count in map(str.split, _lines("cntlist.rev")):
        word, _, kind = key.partition("%")
        total[word, _PART_OF_KEY[kind[0]]] += int(count)
    return total


def irregular_forms() -> dict[str, tuple[str, str]]:
    """Each with its stem and part of speech."""
    return {
        form: (stem, part)
        for name, part in reversed(PARTS.items())
        for form, stem, *_ in map(str.split, _lines(f"{name}.exc"))
        if form != stem
    }
