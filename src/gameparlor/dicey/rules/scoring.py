"""The boxes, and what five dice score in each."""

from collections import Counter
from enum import IntEnum

from gameparlor.dicey.rules.dice import Dice

FLUSH_POINTS = 25
STRAIGHT_POINTS = 40
DICEY_POINTS = 50
EXTRA_DICEY_POINTS = 100
BONUS_POINTS = 25
BONUS_NEEDS = 63


class Box(IntEnum):
    ACES = 0
    TWOS = 1
    THREES = 2
    FOURS = 3
    FIVES = 4
    SIXES = 5
    THREE_OF_A_KIND = 6
    FOUR_OF_A_KIND = 7
    FULL_HOUSE = 8
    FLUSH = 9
    STRAIGHT = 10
    DICEY = 11
    DUMPER = 12

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title().replace("Of A", "of a")

    @property
    def is_upper(self) -> bool:
        return self <= Box.SIXES


# A card's rows, top to bottom.
ROWS = (*Box, Box.DUMPER, Box.DUMPER)


def is_flush(dice: Dice) -> bool:
    return len({die.colour for die in dice}) == 1


def is_straight(dice: Dice) -> bool:
    return {die.value for die in dice} in ({1, 2, 3, 4, 5}, {2, 3, 4, 5, 6})


def is_dicey(dice: Dice) -> bool:
    return len({die.value for die in dice}) == 1


def score(box: Box, dice: Dice) -> int:
    """The points in a box, before the doubler and the bonuses."""
    values = [die.value for die in dice]
    total = sum(values)
    match box:
        case Box.THREE_OF_A_KIND:
            return total if max(map(values.count, values)) >= 3 else 0
        case Box.FOUR_OF_A_KIND:
            return total if max(map(values.count, values)) >= 4 else 0
        case Box.FULL_HOUSE:
            return (3 * total + 1) // 2 if sorted(Counter(values).values()) == [2, 3] else 0
        case Box.FLUSH:
            return FLUSH_POINTS + STRAIGHT_POINTS * is_straight(dice) if is_flush(dice) else 0
        case Box.STRAIGHT:
            return STRAIGHT_POINTS + FLUSH_POINTS * is_flush(dice) if is_straight(dice) else 0
        case Box.DICEY:
            return DICEY_POINTS if is_dicey(dice) else 0
        case Box.DUMPER:
            return total
        case _:
            return sum(value for value in values if value == box + 1)
