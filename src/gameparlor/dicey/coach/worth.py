"""The solved game as a file: each state's worth, in 16-bit fixed point."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gameparlor.dicey.coach.turn import SHAPE, UPPER

FILE = Path(__file__).with_name("worth.npz")
STEPS_PER_POINT = 128


def save(worth: NDArray[np.float32], path: Path) -> None:
    fixed = np.round(worth * STEPS_PER_POINT).astype(np.uint16).reshape(-1, SHAPE[UPPER])
    # Neighbouring upper totals are worth much the same, so their differences pack well.
    np.savez_compressed(path, differences=np.diff(fixed, prepend=np.uint16(0)))


@cache
def load() -> NDArray[np.float32]:
    with np.load(FILE) as file:
        fixed = file["differences"].cumsum(axis=1, dtype=np.uint16)
    worth: NDArray[np.float32] = fixed.ravel() / np.float32(STEPS_PER_POINT)
    return worth
