"""Every hand of up to five dice, and the arithmetic of one roll over all of them at once.

Hands that differ only in the order of the dice, or by swapping colours, are one hand.
An array of worths has one row for each hand of some size, and one column for each card.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gameparlor.dicey.rules.dice import DICE, FACES, VALUES, Colour, Dice, Die

type Worths = NDArray[np.float32]
type Indexes = NDArray[np.intp]


class Hands:
    def __init__(self, *, coloured: bool) -> None:
        self._faces = FACES if coloured else tuple(Die(value, Colour.RED) for value in VALUES)
        # (face, colour): a hand's sum of these counts each value, in base 6, within each colour.
        self._tally = np.zeros((len(self._faces), len(Colour)), np.int64)
        for index, die in enumerate(self._faces):
            self._tally[index, die.colour] = (DICE + 1) ** (die.value - 1)
        self._coloured = coloured

        hands = np.zeros((1, 0), np.intp)  # (hand, die): an index into the faces
        self._keys = [self._key(hands)]
        self._grown: list[Indexes] = []  # by size, (face, hand): the hand with that face added
        self._shrunk: list[Indexes] = []  # by size - 1, (die, hand): the hand less that die
        for size in range(1, DICE + 1):
            added = np.repeat(np.arange(len(self._faces)), len(hands))
            bigger = np.column_stack([np.tile(hands, (len(self._faces), 1)), added])
            keys, first, inverse = np.unique(self._key(bigger), True, True)
            hands = bigger[first]
            smaller = [self._key(np.delete(hands, die, axis=1)) for die in range(size)]
            self._grown.append(inverse.reshape(len(self._faces), -1))
            self._shrunk.append(np.searchsorted(self._keys[-1], smaller))
            self._keys.append(keys)
        self.rolls: list[Dice] = [tuple(map(self._faces.__getitem__, h)) for h in hands.tolist()]

    def _key(self, hands: Indexes) -> NDArray[np.int64]:
        tallies = np.sort(self._tally[hands].sum(axis=1), axis=1)
        key: NDArray[np.int64] = tallies[:, 0] << 32 | tallies[:, 1] << 16 | tallies[:, 2]
        return key

    def index(self, dice: Sequence[Die]) -> int:
        """A hand's row among those of its size."""
        faces = [FACES.index(die) if self._coloured else die.value - 1 for die in dice]
        return int(self._keys[len(dice)].searchsorted(self._key(np.array([faces], np.intp))[0]))

    def before_rolling(self, rolled: Worths) -> list[Worths]:
        """By size, the worth of keeping each hand, from the worth of each roll of five."""
        kept = [rolled]
        for grown in reversed(self._grown):
            kept.append(kept[-1].take(grown, axis=0).mean(axis=0))
        return kept[::-1]

    def best_keep(self, kept: list[Worths]) -> Worths:
        """The worth of each roll of five, to a player who keeps the best part of it."""
        best = kept[0]
        for shrunk, whole in zip(self._shrunk, kept[1:], strict=True):
            best = np.maximum(whole, best.take(shrunk, axis=0).max(axis=0))
        return best


@cache
def hands(*, coloured: bool) -> Hands:
    return Hands(coloured=coloured)
