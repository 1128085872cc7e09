"""Text, measured in a terminal's columns."""

from collections.abc import Sequence
from functools import lru_cache

import wcwidth

from gameparlor.errors import printable
from gameparlor.ui.style import Span


def cells(text: str) -> Sequence[str]:
    """One item for each column: the text itself, if each of its characters takes one.

    Otherwise it is a tuple, in which the second column of a wide character is empty.
    """
    return text if text.isascii() and text.isprintable() else _measured_cells(text)


@lru_cache(4096)
def _measured_cells(text: str) -> Sequence[str]:
    # Every text passes through here or is plain ASCII, so none can carry an escape sequence.
    text = printable(text)
    columns = tuple(c for g in wcwidth.iter_graphemes(text) for c in (g, "")[: wcwidth.width(g)])
    return text if columns == tuple(text) else columns


def width_of(*spans: Span) -> int:
    return sum(len(cells(span if isinstance(span, str) else span[0])) for span in spans)


def cut(text: str, width: int, mark: str = "…") -> str:
    """The text within a width, ending in `mark` if it did not fit."""
    columns = cells(text)
    if len(columns) <= width:
        return text
    end = max(0, width - len(mark))
    if end and not columns[end]:
        end -= 1
    return "".join(columns[:end]) + mark[: max(0, width)]


def pad(text: str, width: int, *, right: bool = False) -> str:
    text = cut(text, width)
    room = " " * (width - width_of(text))
    return room + text if right else text + room


def wrap(text: str, width: int) -> list[str]:
    return wcwidth.wrap(printable(text), width) or [""]


def tabulate(
    rows: Sequence[Sequence[str]], align: str, width: int | None = None, gap: int = 2
) -> list[str]:
    """Lines of columns, each aligned `<` or `>`. To fit a width, the first column gives way."""
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    if width is not None:
        widths[0] = max(4, min(widths[0], width - sum(widths[1:]) - gap * (len(widths) - 1)))
    return [
        (" " * gap).join(
            pad(text, size, right=side == ">")
            for text, size, side in zip(row, widths, align, strict=True)
        )
        for row in rows
    ]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def chart(values: Sequence[int]) -> str:
    """A bar for each, from the least to the greatest."""
    low, high, bars = min(values, default=0), max(values, default=0), "▁▂▃▄▅▆▇█"
    return "".join(bars[(one - low) * 7 // (high - low) if high > low else 3] for one in values)


def ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10 if number % 100 // 10 != 1 else 0, "th")
    return f"{number}{ending}"
