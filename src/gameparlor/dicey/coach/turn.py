"""Solves one turn, for many cards at once, given the worth of every card that it can lead to.

All that a card's future depends on is its state, an index into an array of shape SHAPE.
A state's worth is the points that perfect play will add to it, on average.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from gameparlor.dicey.coach.hands import Indexes, Worths, hands
from gameparlor.dicey.rules.card import Card
from gameparlor.dicey.rules.dice import ROLLS
from gameparlor.dicey.rules.scoring import (
    BONUS_NEEDS,
    BONUS_POINTS,
    EXTRA_DICEY_POINTS,
    ROWS,
    Box,
    is_dicey,
    is_flush,
    score,
)

# One axis for each box: how many of its rows are filled, but for Dicey 0 is open, 1 holds a zero
# and 2 holds points. Then whether the doubler is used, and the upper total as far as it matters.
_CAPACITY = [ROWS.count(box) for box in Box]
SHAPE = (*(3 if box is Box.DICEY else _CAPACITY[box] + 1 for box in Box), 2, BONUS_NEEDS + 1)
DOUBLER, UPPER = len(Box), len(Box) + 1
_STRIDES = np.array([np.prod(SHAPE[axis + 1 :], dtype=int) for axis in range(len(SHAPE))])


def state_of(card: Card) -> int:
    filled = [0] * len(Box)
    for box, points in zip(ROWS, card.points, strict=True):
        if points is not None:
            filled[box] += 2 if box is Box.DICEY and points else 1
    return int(_STRIDES @ [*filled, card.doubler_used, min(card.upper_total, BONUS_NEEDS)])


class TurnSolver:
    def __init__(self, *, coloured: bool) -> None:
        self.hands = hands(coloured=coloured)
        # Colour scores only through a flush, so few rolls need to be scored.
        kinds = [(*sorted(die.value for die in dice), is_flush(dice)) for dice in self.hands.rolls]
        examples = dict(zip(kinds, self.hands.rolls, strict=True))
        numbers = {kind: number for number, kind in enumerate(examples)}
        self._kind = np.array([numbers[kind] for kind in kinds])  # (roll,)

        # An entry is what a card needs to know of a turn: box, points, five alike, doubled.
        entries: dict[tuple[int, int, bool, bool], int] = {}
        choices = []
        for dice in examples.values():
            scores, five = [score(box, dice) for box in Box], is_dicey(dice)
            options = [(box, points, five, False) for box, points in enumerate(scores)]
            options += [(box, 2 * points, five, points > 0) for box, points in enumerate(scores)]
            choices.append([entries.setdefault(entry, len(entries)) for entry in options])
        self._choices = np.array(choices).T  # (choice, kind of roll): an entry
        self._box, self._points, self._five, self._doubled = np.array(list(entries)).T[:, :, None]

    def solve(self, states: Indexes, worth: NDArray[np.float32]) -> list[list[Worths]]:
        """The worth of keeping each hand, by rolls left (1, 2, 3) and then by its size."""
        rolled = self._entry_worths(states, worth).take(self._choices, axis=0).max(axis=0)
        kept = [self.hands.before_rolling(rolled.take(self._kind, axis=0))]
        for _ in range(ROLLS - 1):
            kept.append(self.hands.before_rolling(self.hands.best_keep(kept[-1])))
        return kept

    def _entry_worths(self, states: Indexes, worth: NDArray[np.float32]) -> Worths:
        """(entry, state): Card.after and Card.total, for arrays."""
        axes = np.array(np.unravel_index(states, SHAPE))
        box, points = self._box, self._points
        allowed = axes[box[:, 0]] < np.take(_CAPACITY, box)
        allowed &= self._doubled & axes[DOUBLER] == 0

        upper = np.minimum(axes[UPPER] + np.where(box <= Box.SIXES, points, 0), BONUS_NEEDS)
        bonus = BONUS_POINTS * ((upper == BONUS_NEEDS) & (axes[UPPER] < BONUS_NEEDS))
        extra = EXTRA_DICEY_POINTS * (self._five & (axes[Box.DICEY] == 2))
        filling = _STRIDES[box] * np.where((box == Box.DICEY) & (points > 0), 2, 1)
        after = states + filling + self._doubled * _STRIDES[DOUBLER] + upper - axes[UPPER]
        total = points + bonus + extra + worth.take(after * allowed)
        worths: Worths = np.where(allowed, total, -1).astype(np.float32)
        return worths


@cache
def turn(*, coloured: bool) -> TurnSolver:
    return TurnSolver(coloured=coloured)
