"""What a view draws on: one frame of the screen, with no terminal behind it.

A canvas keeps no grid of cells. Each row is the runs of text that were put on it, in order, so a
later run covers an earlier one. That makes a frame cheap to build and to compare with the last:
only where the runs differ are they ever turned into cells.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from gameparlor.ui.bindings import Binding, Command
from gameparlor.ui.style import PLAIN, Line, Span, Style
from gameparlor.ui.text import cells, cut, width_of

# The first column, the column after the last, the cells, and their style.
type Run = tuple[int, int, Sequence[str], Style]
type Row = tuple[Run, ...]


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int = 1

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def contains(self, x: int, y: int) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom


class _Button(NamedTuple):
    area: Rect
    command: Command


class _Panel(NamedTuple):
    arguments: tuple[Any, ...]
    rows: list[tuple[int, Row]]
    buttons: list[_Button]
    result: Any


class Canvas:
    def __init__(
        self,
        width: int,
        height: int,
        *,
        colour: bool = True,
        blocks: bool = True,
        previous: Canvas | None = None,
    ) -> None:
        """The panels of the `previous` frame are used again where they have not changed."""
        self.window = width, height
        self.width, self.height, self.colour = width, height, colour
        self.blocks = blocks  # the terminal has block characters to draw with
        self.rows: list[Row] = [()] * height
        self.cursor: tuple[int, int] | None = None  # in the window
        self.redraw_in: float | None = None
        # The bindings that work during this frame. A view must label nothing with another's key.
        self.active_bindings: Sequence[Binding] = ()
        self._left = self._top = 0
        self._buttons: list[_Button] = []
        self._panels: dict[object, _Panel] = {}
        self._old_panels: dict[object, _Panel] = {}
        look = self.window, colour, blocks
        if previous and (previous.window, previous.colour, previous.blocks) == look:
            self._old_panels = previous._panels

    def __str__(self) -> str:
        return "\n".join("".join(flatten(row, self.window[0])[0]).rstrip() for row in self.rows)

    def narrow_to(self, area: Rect) -> None:
        """From here on, draw as if the canvas were only this part of the window."""
        self._left, self._top, self.width, self.height = area

    def panel[*A, R](self, draw: Callable[[Canvas, *A], R], *arguments: *A) -> R:
        """Call `draw`, unless the previous frame did so with equal arguments.

        What it draws must follow from those alone, and they must never be changed in place. It
        may not place the cursor, or ask to be drawn again.
        """
        panel = self._old_panels.get(draw)
        if panel is None or panel.arguments != arguments:
            rows, buttons = self.rows, self._buttons
            self.rows, self._buttons = [()] * len(rows), []
            result = draw(self, *arguments)
            drawn = [(y, runs) for y, runs in enumerate(self.rows) if runs]
            panel = _Panel(arguments, drawn, self._buttons, result)
            self.rows, self._buttons = rows, buttons
        self._panels[draw] = panel
        rows = self.rows
        for y, runs in panel.rows:
            rows[y] += runs
        self._buttons += panel.buttons
        kept: R = panel.result
        return kept

    def put(self, x: int, y: int, *spans: Span, right: int | None = None) -> int:
        """Write up to column `right`, and give the column after the text."""
        if not 0 <= y < self.height:
            return x
        if right is None or right > self.width:
            right = self.width
        for span in spans:
            text, style = (span, PLAIN) if isinstance(span, str) else span
            columns = cells(text)
            if x + len(columns) > right:
                columns = cells(cut(text, right - x))
            if columns:
                start = self._left + x
                self.rows[self._top + y] += ((start, start + len(columns), columns, style),)
                x += len(columns)
        return x

    def lines(self, area: Rect, lines: Iterable[Line]) -> None:
        for y, line in zip(range(area.y, area.bottom), lines, strict=False):
            self.put(area.x, y, *line, right=area.right)

    def centre(self, area: Rect, *spans: Span) -> None:
        x = area.x + max(0, area.width - width_of(*spans)) // 2
        self.put(x, area.y, *spans, right=area.right)

    def button(self, x: int, y: int, command: Command, *spans: Span) -> int:
        """Write text that can be clicked."""
        end = self.put(x, y, *spans)
        self.clickable(Rect(x, y, end - x), command)
        return end

    def clickable(self, area: Rect, command: Command) -> None:
        """Where areas overlap, the later one takes the click."""
        self._buttons.append(_Button(area, command))

    def command_at(self, x: int, y: int) -> Command | None:
        """What a click at this place in the window asks for."""
        x, y = x - self._left, y - self._top
        under = (button for button in reversed(self._buttons) if button.area.contains(x, y))
        return next((button.command for button in under), None)

    def disable(self) -> None:
        """What has been drawn so far takes no clicks, and has no cursor."""
        self._buttons, self.cursor = [], None

    def place_cursor(self, x: int, y: int) -> None:
        self.cursor = self._left + x, self._top + y

    def redraw_after(self, seconds: float) -> None:
        """Ask to be drawn again within this time."""
        if self.redraw_in is None or seconds < self.redraw_in:
            self.redraw_in = seconds


def flatten(runs: Iterable[Run], width: int) -> tuple[list[str], list[Style]]:
    """A row's cells, and the style of each."""
    chars, styles = [" "] * width, [PLAIN] * width
    for start, end, columns, style in runs:
        # Half of a wide character cannot be shown.
        if not chars[start]:
            chars[start - 1] = " "
        if end < width and not chars[end]:
            chars[end] = " "
        chars[start:end] = columns
        styles[start:end] = [style] * (end - start)
    return chars, styles
