"""The dice that have just been rolled tumble for a moment. Keys work as ever meanwhile."""

from collections.abc import Collection
from random import Random

from gameparlor.dicey.rules.dice import Dice, toss
from gameparlor.ui.canvas import Canvas

FRAMES, FRAME_SECONDS = 4, 0.06


class Tumble:
    def __init__(self) -> None:
        self._places: Collection[int] = ()
        self._began = 0.0

    def start(self, places: Collection[int], now: float) -> None:
        self._places, self._began = places, now

    def stop(self) -> None:
        self._places = ()

    def shown(self, canvas: Canvas, dice: Dice, now: float) -> Dice:
        frame, into = divmod(now - self._began, FRAME_SECONDS)
        if not self._places or frame >= FRAMES:
            return dice
        canvas.redraw_after(FRAME_SECONDS - into)
        return toss(dice, self._places, Random(self._began + frame))
