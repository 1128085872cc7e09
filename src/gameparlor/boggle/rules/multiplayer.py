"""The terms of an mboggle round."""

from collections.abc import Iterable, Mapping
from enum import StrEnum, auto
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from gameparlor.boggle.rules.boardspec import parse_size
from gameparlor.boggle.rules.language import language_of
from gameparlor.boggle.rules.points import fibonacci_points
from gameparlor.boggle.rules.variant import Variant
from gameparlor.boggle.rules.words import ROUND_SECONDS, WordRules
from gameparlor.core import limits


class TableRules(Struct, frozen=True, gc=False, omit_defaults=True):
    seconds: int = ROUND_SECONDS
    size: str = "5x5"
    shortest: int | None = None  # if it is not the usual for the size
    language: str = "en"
    rounds: int = 1  # in a series

    @property
    def variant(self) -> Variant:
        return _variant(self.size, self.language, self.shortest)

    @property
    def words(self) -> WordRules:
        return _word_rules(self.variant.shortest)

    @property
    def is_standard(self) -> bool:
        return self == TableRules(rounds=self.rounds)


@cache
def _variant(size: str, language: str, shortest: int | None) -> Variant:
    return Variant(parse_size(size), language_of(language), shortest, points=fibonacci_points)


@cache
def _word_rules(shortest: int) -> WordRules:
    return WordRules(shortest, "tray", limits.WORDS_PER_ROUND)


class Phase(StrEnum):
    INVITING = auto()
    DEALING = auto()
    PLAYING = auto()
    FINISHING = auto()
    CHECKING = auto()
    VOTING = auto()


class Choice(StrEnum):
    YES = auto()
    NO = auto()
    ABSTAIN = auto()


class Verdict(StrEnum):
    PENDING = auto()
    AWARDED = auto()
    VOTED_IN = "voted in"
    CANCELLED = auto()
    REJECTED = "voted down"
    WITHDRAWN = auto()
    DENIED = "not allowed here"
    NO_VOTERS = "not in the dictionary, and nobody here to vote"
    NO_VOTES = "not in the dictionary, and nobody voted"


SCORING = (Verdict.AWARDED, Verdict.VOTED_IN)


class Find(NamedTuple):
    finders: list[str]
    verdict: Verdict


def judge(words: Mapping[str, Iterable[str]], doubtful: Mapping[str, Verdict]) -> dict[str, Find]:
    """What becomes of each player's words. `doubtful` has those that no dictionary knows."""
    finders: dict[str, list[str]] = {}
    for name, found in words.items():
        for word in found:
            finders.setdefault(word, []).append(name)
    return {
        word: Find(names, Verdict.CANCELLED if names[1:] else doubtful.get(word, Verdict.AWARDED))
        for word, names in finders.items()
    }
