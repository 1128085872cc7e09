"""Five dice, each with a value and a colour."""

from collections.abc import Collection
from enum import IntEnum
from random import Random
from typing import Literal, NamedTuple

DICE = 5
ROLLS = 3
VALUES: tuple[Value, ...] = (1, 2, 3, 4, 5, 6)

type Value = Literal[1, 2, 3, 4, 5, 6]


class Colour(IntEnum):
    RED = 0
    GREEN = 1
    BLUE = 2


class Die(NamedTuple):
    value: Value
    colour: Colour

    def __str__(self) -> str:
        return f"{self.value}{self.colour.name[0].lower()}"


type Dice = tuple[Die, ...]

FACES = tuple(Die(value, colour) for value in VALUES for colour in Colour)


def roll(random: Random) -> Dice:
    return tuple(random.choice(FACES) for _ in range(DICE))


def toss(dice: Dice, picked_up: Collection[int], random: Random) -> Dice:
    """Roll again the dice in the given places, counted from 0."""
    return tuple(random.choice(FACES) if at in picked_up else die for at, die in enumerate(dice))
