"""One player's score card, and the moves that fill it."""

from typing import Annotated

from msgspec import Meta, Struct

from gameparlor.dicey.rules.dice import DICE, Dice
from gameparlor.dicey.rules.scoring import (
    BONUS_NEEDS,
    BONUS_POINTS,
    EXTRA_DICEY_POINTS,
    ROWS,
    Box,
    is_dicey,
    score,
)

MAX_CARDS = 6  # in one game

type Places = Annotated[tuple[Annotated[int, Meta(ge=0, lt=DICE)], ...], Meta(max_length=DICE)]


class Toss(Struct, frozen=True, tag=True, array_like=True):
    """Roll again the dice in these places."""

    places: Places

    def kept(self, dice: Dice) -> Dice:
        return tuple(sorted(die for place, die in enumerate(dice) if place not in self.places))


class Fill(Struct, frozen=True, tag=True, array_like=True):
    """Score the dice, and end the turn."""

    row: Annotated[int, Meta(ge=0, lt=len(ROWS))]
    doubled: bool = False


type Move = Toss | Fill


class Decision(Struct, frozen=True, array_like=True):
    dice: Dice
    move: Move


class Card(Struct, frozen=True, array_like=True):
    points: tuple[int | None, ...] = (None,) * len(ROWS)  # for each row; None while it is open
    doubler_used: bool = False
    extra_diceys: int = 0

    @property
    def upper_total(self) -> int:
        return sum(filter(None, self.points[: Box.SIXES + 1]))

    @property
    def upper_complete(self) -> bool:
        return None not in self.points[: Box.SIXES + 1]

    @property
    def bonus(self) -> int:
        return BONUS_POINTS if self.upper_total >= BONUS_NEEDS else 0

    @property
    def extra_points(self) -> int:
        return EXTRA_DICEY_POINTS * self.extra_diceys

    @property
    def total(self) -> int:
        return sum(filter(None, self.points)) + self.bonus + self.extra_points

    @property
    def turns_left(self) -> int:
        return self.points.count(None)

    def open_row(self, box: Box) -> int | None:
        return next((r for r, b in enumerate(ROWS) if b is box and self.points[r] is None), None)

    def allows(self, fill: Fill) -> bool:
        return self.points[fill.row] is None and not (fill.doubled and self.doubler_used)

    def after(self, fill: Fill, dice: Dice) -> Card:
        """The card with these dice scored. A zero does not spend the doubler."""
        if not self.allows(fill):
            raise ValueError(f"this card does not allow {fill}")
        points = score(ROWS[fill.row], dice) * (2 if fill.doubled else 1)
        return Card(
            (*self.points[: fill.row], points, *self.points[fill.row + 1 :]),
            self.doubler_used or (fill.doubled and points > 0),
            self.extra_diceys + bool(self.points[Box.DICEY] and is_dicey(dice)),
        )
