"""Rules on words that are not among a board's listed ones, with the host's spell checker."""

import os
import re
import threading
import time
from collections.abc import Callable, Iterable
from functools import cache
from itertools import count

from gameparlor.boggle.rules.language import ENGLISH, Language
from gameparlor.boggle.words import dictionary
from gameparlor.boggle.words.sorted_file import look_up
from gameparlor.boggle.words.spellings import list_spellings

_ROMAN_NUMERAL = re.compile("m*(cm|cd|d?c{0,3})(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})")
_VOWEL = re.compile("[aeiouy]")
_ONE_AT_A_TIME = threading.Lock()  # enchant is not safe across threads
_CHECKS_BETWEEN_PAUSES = 16


@cache
def _checker(language: Language) -> Callable[[str], bool]:
    # The host's personal lists, of added or of excluded words, should not decide anyone's game.
    os.environ["ENCHANT_CONFIG_DIR"] = os.devnull
    os.environ["ASPELL_CONF"] = f"home-dir {os.devnull}"
    try:
        import enchant
    except ImportError:  # pyenchant's way to say that libenchant is missing
        return lambda _: False
    speller = [enchant.Dict(tag) for tag in language.spell_checkers if enchant.dict_exists(tag)]
    return lambda word: any(d.check(word) for d in speller)


def _is_shorthand(word: str) -> bool:
    is_listed = look_up("to-the-vote", word) is not None
    return is_listed or bool(_ROMAN_NUMERAL.fullmatch(word)) or not _VOWEL.search(word)


def _is_accepted(word: str, language: Language) -> bool:
    if language is ENGLISH:
        return look_up("accepted", word) is not None
    # Searching the list is slow, and a board's listed words lack only the blocked ones.
    is_blocked = word in dictionary.load_blocklist(language)
    return is_blocked and language.is_installed and word in dictionary.builtin(language.code)


def known_words(words: Iterable[str], language: Language = ENGLISH) -> list[str]:
    """Those that are accepted, or that the spell checker knows and that are no shorthand.

    `words` are folded, so the spell checker is asked about the spellings that fold to each.
    """
    check_counter = count(1)

    def check_spelling(spelling: str) -> bool:
        # Each call to enchant drops the GIL and takes it straight back, which starves the threads
        # that wait for it. A real pause, however short, gives them their turn.
        if next(check_counter) % _CHECKS_BETWEEN_PAUSES == 0:
            time.sleep(1e-6)
        with _ONE_AT_A_TIME:
            return _checker(language)(spelling)

    def is_known(word: str) -> bool:
        if _is_accepted(word, language):
            return True
        is_spelled = any(map(check_spelling, list_spellings(word, language)))
        return is_spelled and not (language is ENGLISH and _is_shorthand(word))

    return list(filter(is_known, words))
