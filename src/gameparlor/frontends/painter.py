"""Works out what to write to a terminal, to turn the frame that it shows into the next."""

from collections.abc import Iterable

from gameparlor.frontends.terminal import Terminal
from gameparlor.ui.canvas import Canvas, Row, flatten
from gameparlor.ui.style import PLAIN, Style
from gameparlor.ui.text import width_of

_ASCII = dict(
    zip(
        "─│┌┐└┘├┤┬┴┼╭╮╰╯·…█░▀●■▲←→↑↓♪▁▂▃▄▅▆▇★━┃┏┓┗┛┣┫┳┻╋",
        "-|+++++++++++++-~#. O#^<>^v*_.-~=*%*=#+++++++++",
        strict=True,
    )
)
# Writing this many unchanged cells again is cheaper than moving the cursor past them.
_SHORT_GAP = 6


class Painter:
    def __init__(self, terminal: Terminal, *, unicode: bool) -> None:
        self._terminal, self._unicode = terminal, unicode
        self._out: list[str] = []
        self.invalidate()

    def invalidate(self) -> None:
        """Nothing is known of what the terminal shows, so paint everything next time."""
        self._window = 0, 0
        self._rows: list[Row] = []
        self._pen = PLAIN
        self._at: tuple[int, int] | None = None  # the terminal's cursor
        self._cursor_shows = False

    def paint(self, canvas: Canvas) -> str:
        terminal = self._terminal
        out = self._out = []
        if canvas.window != self._window:
            self.invalidate()
            self._window, self._rows = canvas.window, [()] * len(canvas.rows)
            out += terminal.hide_cursor, terminal.clear
        for y, (old, new) in enumerate(zip(self._rows, canvas.rows, strict=True)):
            if old != new:
                self._paint_row(y, old, new)
        self._rows = canvas.rows
        if canvas.cursor and canvas.cursor != self._at:
            self._at = canvas.cursor
            out.append(terminal.move(*canvas.cursor))
        if bool(canvas.cursor) != self._cursor_shows:
            self._cursor_shows = not self._cursor_shows
            out.append(terminal.show_cursor if canvas.cursor else terminal.hide_cursor)
        return "".join(out)

    def _paint_row(self, y: int, old: Row, new: Row) -> None:
        width = self._window[0]
        start, end, is_simple = width, 0, True
        for run_start, run_end, columns, _ in _differing_runs(old, new):
            start, end = min(start, run_start), max(end, run_end)
            is_simple = is_simple and isinstance(columns, str)
        if not is_simple:
            # Terminals disagree on how wide an emoji is, so only erasing is sure to leave nothing.
            self._out += self._terminal.move(0, y), self._terminal.style(PLAIN)
            self._out.append(self._terminal.clear_line)
            self._at, self._pen, old, start, end = (0, y), PLAIN, (), 0, width
        # A run can spoil half of a wide character beside it, so look a little further.
        start, end = max(0, start - 1), min(width, end + 1)
        low, high = start - 2, end + 2
        old_chars, old_styles = flatten([r for r in old if r[0] < high and r[1] > low], width)
        chars, styles = flatten([r for r in new if r[0] < high and r[1] > low], width)
        changed = [
            x for x in range(start, end) if chars[x] != old_chars[x] or styles[x] != old_styles[x]
        ]
        self._write_cells(y, changed, chars, styles)

    def _write_cells(
        self, y: int, columns: Iterable[int], chars: list[str], styles: list[Style]
    ) -> None:
        out, terminal, width = self._out, self._terminal, len(chars)
        is_last_row = y == self._window[1] - 1
        margin = width - 1 if is_last_row and not terminal.defers_wrap else width
        x = None  # where the terminal's cursor is, once that is known
        for column in columns:
            if x is None or column - x > _SHORT_GAP:
                x = column if chars[column] else column - 1  # the start of a wide character
                if (x, y) != self._at:
                    out.append(terminal.move(x, y))
            while x <= column:
                char = chars[x]
                if styles[x] != self._pen:
                    self._pen = styles[x]
                    out.append(terminal.style(self._pen))
                size = 2 if x + 1 < width and not chars[x + 1] else 1
                if x + size <= margin:
                    out.append(char if char.isascii() else self._adapt(char, size, margin - x))
                x += size
                if (size == 2 or len(char) > 1) and x < width:
                    out.append(terminal.move(x, y))
            self._at = (x, y) if x < margin else None

    def _adapt(self, grapheme: str, width: int, free_columns: int) -> str:
        """What to write for a `grapheme` of `width` columns that is not ASCII."""
        if not self._unicode:
            return _ASCII.get(grapheme, "?" * width)
        # Some terminals draw each code point of an emoji separately, which would wrap the line.
        if len(grapheme) > 1 and width_of(*grapheme) > free_columns:
            return grapheme[0]
        return grapheme


def _differing_runs(old: Row, new: Row) -> Row:
    """The runs of both rows, less those at the start and at the end that they share."""
    shortest, head, tail = min(len(old), len(new)), 0, 0
    while head < shortest and old[head] == new[head]:
        head += 1
    while head + tail < shortest and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    return old[head : len(old) - tail] + new[head : len(new) - tail]
