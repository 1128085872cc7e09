"""Colours and emphasis."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple


class Ink(IntEnum):
    """Mid-tones of the 256-colour palette, which read on dark and light backgrounds."""

    RED = 160
    GREEN = 34
    BLUE = 33
    AMBER = 172
    GREY = 244
    PALE = 253
    WHITE = 231


type Rgb = tuple[int, int, int]


class Style(NamedTuple):
    ink: Ink | Rgb | None = None
    paper: Ink | Rgb | None = None
    bold: bool = False
    reverse: bool = False
    underline: bool = False


PLAIN = Style()
BOLD = Style(bold=True)
FAINT = Style(Ink.GREY)
GOOD = Style(Ink.GREEN, bold=True)
BAD = Style(Ink.RED, bold=True)
NOTE = Style(Ink.AMBER, bold=True)
ACCENT = Style(Ink.BLUE, bold=True)
CHOSEN = Style(Ink.BLUE, bold=True, reverse=True)

type Span = str | tuple[str, Style]
type Line = Sequence[Span]
