"""What a player's score file holds, and what the stat board makes of it."""

from enum import StrEnum, auto
from typing import Annotated

from msgspec import Meta, Struct

RECENT_SCORES = 40

type Count = Annotated[int, Meta(ge=0, lt=10**8)]
type Points = Annotated[int, Meta(ge=0, lt=10**5)]
type Average = Annotated[float, Meta(ge=0, lt=10**5)]


class CardOutcome(StrEnum):
    FINISHED = auto()
    WON = auto()
    ABORTED = auto()


class PlayerStats(Struct, frozen=True):
    name: str
    games: Count
    wins: Count
    before: Average | None
    after: Average
    high: Points
    low: Points
    recent: Annotated[list[Points], Meta(max_length=RECENT_SCORES)]
