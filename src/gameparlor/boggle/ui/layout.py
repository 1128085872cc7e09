"""Where the parts of a Boggle screen go, beside and under the tray."""

from typing import NamedTuple

from gameparlor.ui.canvas import Canvas, Rect

LARGEST = 190, 42  # of a window that is used
SIDE_WIDTH = 56
WORDS_WIDTH = 44  # at least, for them to have a column of their own


class Layout(NamedTuple):
    side: Rect  # the players, or the score
    words: Rect
    notice_y: int  # the prompt is on the next row

    @property
    def is_wide(self) -> bool:
        return self.words.x > 1


def lay_out(canvas: Canvas, tray: Rect, typing: bool) -> Layout:
    """While the player types, the prompt stays near the tray."""
    x, bottom = tray.right + 2, canvas.height - 3
    if canvas.width - x >= WORDS_WIDTH + SIDE_WIDTH + 4:
        side = Rect(canvas.width - SIDE_WIDTH - 1, 1, SIDE_WIDTH, bottom - 1)
        words = Rect(x + 1, 2, side.x - x - 4, bottom - 2)
        if typing:
            bottom = min(bottom, max(tray.bottom, 20))
        return Layout(side._replace(height=bottom - 1), words._replace(height=bottom - 2), bottom)
    top = max(tray.bottom, 10)
    height = min(bottom - top, 9) if typing else bottom - top
    side = Rect(x, 1, canvas.width - x - 1, top - 1)
    return Layout(side, Rect(1, top, canvas.width - 2, height), top + height)
