"""Small things that every screen uses: the hint line, frames and countdowns."""

import math
from collections.abc import Mapping
from enum import Enum

from gameparlor.ui.bindings import Mode
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import ACCENT, BOLD, FAINT
from gameparlor.ui.text import width_of


def draw_hints(canvas: Canvas, mode: Mode, labels: Mapping[Enum, str]) -> None:
    x, y = 1, canvas.height - 1
    for binding in mode.bindings:
        if not (binding.keys and (label := labels.get(binding.action, binding.label))):
            continue
        spans = (binding.key, ACCENT), f" {label}"
        if x + width_of(*spans) < canvas.width:
            end = canvas.put(x, y, *spans)
            if command := binding.only_command():
                canvas.clickable(Rect(x, y, end - x), command)
            x = end + 2


def draw_overflow(canvas: Canvas, area: Rect, first_index: int, row_count: int) -> None:
    """On the lines above and below a list's `area`, say how many of its rows are hidden."""
    hidden = (
        (area.y - 1, "↑", first_index),
        (area.bottom, "↓", row_count - first_index - area.height),
    )
    for y, arrow, count in hidden:
        if count > 0:
            label = f" {arrow} {count} more "
            canvas.put(area.right - len(label), y, (label, ACCENT))


def whole_seconds(canvas: Canvas, left: float) -> int:
    """A countdown's figure. The canvas is drawn again when it would change."""
    if left <= 0:
        return 0
    canvas.redraw_after(left % 1 + 0.001)
    return math.ceil(left)


def draw_frame(canvas: Canvas, area: Rect, title: str = "", *, clear: bool = True) -> Rect:
    """Put a border round an area. Gives the room inside."""
    inner = area.width - 2
    canvas.put(area.x, area.y, (f"╭{'─' * inner}╮", FAINT))
    for y in range(area.y + 1, area.bottom - 1):
        canvas.put(area.x, y, ("│", FAINT), " " * inner if clear else "")
        canvas.put(area.right - 1, y, ("│", FAINT))
    canvas.put(area.x, area.bottom - 1, (f"╰{'─' * inner}╯", FAINT))
    if title:
        canvas.put(area.x + 2, area.y, (f" {title} ", BOLD), right=area.right - 2)
    return Rect(area.x + 2, area.y + 1, area.width - 4, area.height - 2)
