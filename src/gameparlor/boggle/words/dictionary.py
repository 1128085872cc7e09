"""The word lists that come with the program, and those that the host has for other languages.

English has tiers: accepted words score, listed ones are shown as missed, and common ones are what
an adult would know. In any other language, every word is all three, except that
`clean` removes slurs and obscenities from what is shown.
"""

import os
from collections.abc import Iterable
from functools import cache

from gameparlor.boggle.rules.language import ENGLISH, Language, language_of
from gameparlor.boggle.words.blocklist import Blocklist
from gameparlor.boggle.words.wordlist import WordList
from gameparlor.errors import ParlorError

# Importing importlib.resources would take as long as solving a board.
FOLDER = os.path.join(os.path.dirname(__file__), "data")
CREDIT = """\
Word list: SCOWL, Webster's Second, and UKACD, Copyright (c)
J Ross Beresford 1993-1999. All Rights Reserved.
Definitions: WordNet 3.0, Copyright 2006 by Princeton University."""


@cache
def english(tier: str) -> WordList:
    return WordList.load(os.path.join(FOLDER, f"{tier}.txt"))


def check_installed(language: Language) -> None:
    if not language.is_installed:
        hint = f" (Debian's package is {language.package})" if language.package else ""
        source = f"the word list {language.list_path}"
        if language.aspell_dictionary:
            source = f'aspell and its dictionary "{language.aspell_dictionary}"'
        raise ParlorError(f"{language.name} needs {source}{hint}")


def load(language: Language, letters: str | None = None) -> WordList:
    """Words with anything but `letters` in them may be left out."""
    check_installed(language)
    path, encoding = language.list_path, language.encoding
    if not language.aspell_dictionary:
        if not path:
            return english("accepted")
        return WordList.load(path, language=language.code, encoding=encoding, letters=letters)
    from gameparlor.boggle.words.aspell import load_aspell_words  # subprocess is slow to import

    words = load_aspell_words(language)
    if path and os.path.exists(path):
        extra = WordList.load(path, language=language.code, encoding=encoding, letters=letters)
        words.blocks += extra.blocks
    return words


@cache
def builtin(language: str = "en") -> WordList:
    """Every word that scores without a vote."""
    return load(language_of(language))


def listed(language: Language) -> WordList:
    return english("listed") if language is ENGLISH else builtin(language.code)


def common(language: Language) -> WordList:
    return english("common") if language is ENGLISH else builtin(language.code)


@cache
def word_set(tier: str) -> frozenset[str]:
    with open(os.path.join(FOLDER, f"{tier}.txt")) as file:
        return frozenset(file.read().split())


def by_commonness(words: Iterable[str], language: Language) -> tuple[list[str], list[str]]:
    """The common words, and the rest."""
    words = list(words)
    if language is not ENGLISH:
        return words, []
    familiar = word_set("common")
    return [w for w in words if w in familiar], [w for w in words if w not in familiar]


@cache
def load_blocklist(language: Language) -> Blocklist:
    """Load the slurs and obscenities of `language`. It has none if it has no patterns file."""
    if language is ENGLISH:
        return Blocklist(word_set("never-shown"))
    try:
        with open(f"{FOLDER}/offensive/{language.code}.patterns", encoding="utf-8") as file:
            return Blocklist.parse(file.read(), language)
    except FileNotFoundError:
        return Blocklist(())


def clean(words: Iterable[str], language: Language) -> list[str]:
    """Less those that the program never brings up."""
    hidden = load_blocklist(language)
    return [word for word in words if language.fold(word) not in hidden]
