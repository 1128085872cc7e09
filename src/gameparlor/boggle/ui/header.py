"""The top line: what is being played, and the time left."""

import math
from collections.abc import Callable

from gameparlor.ui.canvas import Canvas
from gameparlor.ui.style import BAD, BOLD, FAINT, GOOD
from gameparlor.ui.text import cut, width_of
from gameparlor.ui.widgets import whole_seconds

BAR = 12
HURRY_SECONDS = 10


def draw_header(
    canvas: Canvas, title: str, details: str, left: float | None, of: float, headline: str = ""
) -> None:
    seconds = None if left is None else whole_seconds(canvas, min(left, of))
    canvas.panel(_draw, title, details, seconds, of, headline)


def _draw(
    canvas: Canvas, title: str, details: str, seconds: int | None, of: float, headline: str
) -> None:
    right = canvas.width - 1
    if seconds is not None:
        filled = math.ceil(BAR * seconds / of)
        hurry = seconds <= HURRY_SECONDS
        clock = f"{seconds // 60}:{seconds % 60:02} "
        right -= len(clock) + BAR
        bar = ("█" * filled, BAD if hurry else GOOD), ("░" * (BAR - filled), FAINT)
        canvas.put(right, 0, (clock, BAD if hurry else BOLD), *bar)
    elif headline:
        headline = cut(headline, canvas.width - 24)
        right -= width_of(headline)
        canvas.put(right, 0, (headline, GOOD))
    canvas.put(1, 0, (title, BOLD), (f" · {details}", FAINT), right=right - 1)


def is_last_call(left: float | None) -> bool:
    return left is not None and 0 < left <= HURRY_SECONDS


def draw_last_call(canvas: Canvas, y: int, left: float) -> None:
    """At the end of the line that the player is typing on."""
    text = f"  {whole_seconds(canvas, left):2} s left!  "
    canvas.put(min(canvas.width - len(text) - 1, 44), y, (text, BAD._replace(reverse=True)))


class LastCall:
    """Rings once, as a round comes to its last seconds."""

    def __init__(self, ring: Callable[[], None]) -> None:
        self._ring, self._has_rung = ring, False

    def note(self, left: float, of: float) -> None:
        if is_last_call(left) and not self._has_rung and of > 2 * HURRY_SECONDS:
            self._ring()
        self._has_rung = is_last_call(left)
