"""Solves solitaire Dicey, from the last turn back to the first, and writes the coach's file.

Usage: python -m gameparlor.dicey.coach.build
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gameparlor.dicey.coach import worth as worth_file
from gameparlor.dicey.coach.hands import Indexes
from gameparlor.dicey.coach.turn import DOUBLER, SHAPE, UPPER, TurnSolver, turn
from gameparlor.dicey.rules.dice import DICE, VALUES
from gameparlor.dicey.rules.scoring import ROWS, Box

STATES_AT_ONCE = 32


def solve(turns: int = len(ROWS)) -> NDArray[np.float32]:
    """The worth of every state that has at most this many turns left."""
    axes = np.indices(SHAPE, np.int16).reshape(len(SHAPE), -1)
    turns_left = len(ROWS) - axes[:DOUBLER].sum(axis=0) + (axes[Box.DICEY] == 2)
    upper_values = axes[: Box.SIXES + 1] * np.array(VALUES)[:, None]
    most = DICE * (upper_values.sum(axis=0) + axes[DOUBLER] * upper_values.max(axis=0))
    possible = axes[UPPER] <= most
    colour_matters = (axes[Box.FLUSH] == 0) | (axes[Box.STRAIGHT] == 0)

    worth = np.zeros(axes.shape[1], np.float32)

    def fill(solver: TurnSolver, states: Indexes) -> None:
        worth[states] = solver.solve(states, worth)[-1][0][0]  # all rolls left, no dice kept

    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        for left in range(1, turns + 1):
            for coloured in (False, True):
                wanted = possible & (turns_left == left) & (colour_matters == coloured)
                states = np.flatnonzero(wanted)
                parts = np.array_split(states, len(states) // STATES_AT_ONCE + 1)
                list(pool.map(partial(fill, turn(coloured=coloured)), parts))
    return worth


if __name__ == "__main__":
    solved = solve()
    worth_file.save(solved, worth_file.FILE)
    print(f"the empty card is worth {solved[0]:.4f}; the best state, {solved.max():.2f}")
