"""Draws a board, turned as the player likes, with a word's path lit."""

from typing import NamedTuple

from gameparlor.boggle.rules.board import Path, spell_out
from gameparlor.boggle.rules.boardspec import BLANK
from gameparlor.boggle.rules.variant import Variant
from gameparlor.boggle.ui import font
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import BAD, BOLD, FAINT, NOTE, Ink, Style
from gameparlor.ui.text import cut

LIT = Style(Ink.GREEN, bold=True, reverse=True)
CHALLENGE = BAD._replace(underline=True)

# A cube's size, largest first, with the columns and rows that the rest of the screen then needs.
_SIZES = ((13, 5, 64, 8), (11, 4, 64, 13), (8, 3, 64, 15))
_LINES = {False: ("┌─┬┐", "│ ││", "├─┼┤", "└─┴┘"), True: ("┏━┳┓", "┃ ┃┃", "┣━╋┫", "┗━┻┛")}


class _Cube(NamedTuple):
    area: Rect
    lines: list[str]  # each as wide as the area


class TrayView:
    def __init__(self) -> None:
        self.turns = 0

    def turn(self, quarters: int) -> None:
        self.turns = (self.turns + quarters) % 4

    def draw(
        self,
        canvas: Canvas,
        variant: Variant,
        letters: str,
        path: Path | None = None,
        *,
        numbered: bool = False,
        challenge: int | None = None,
        alarm: bool = False,
    ) -> Rect:
        """With no letters, the cubes are blank. Numbers give the order of the path.

        Gives the room that it takes, however it is turned.
        """
        area, cubes = canvas.panel(_draw_unlit, variant, self.turns, letters, challenge, alarm)
        for cube in path if cubes and path else ():
            style = CHALLENGE._replace(reverse=True) if cube == challenge else LIT
            (x, y, width, height), lines = cubes[cube]
            for line in range(height):
                canvas.put(x, y + line, (lines[line], style))
            if numbered and path:
                order = cut(",".join(str(n) for n, at in enumerate(path, 1) if at == cube), width)
                if height > 1:
                    canvas.put(x, y, (order, style._replace(bold=False)))
                else:
                    canvas.centre(Rect(x, y + height, width), (order, NOTE))
        return area


def _draw_unlit(
    canvas: Canvas, variant: Variant, turns: int, letters: str, challenge: int | None, alarm: bool
) -> tuple[Rect, dict[int, _Cube]]:
    side = max(variant.rows, variant.columns)
    width, height = _cube_size(canvas, side)
    places = _turned(variant, turns)
    top, inside, between, bottom = _LINES[alarm]
    last = len(places) * (height + 1)
    for y in range(last + 1):
        kind = inside if y % (height + 1) else {0: top, last: bottom}.get(y, between)
        left, fill, joint, right = tuple(kind)
        line = left + joint.join([fill * width] * len(places[0])) + right
        canvas.put(1, 1 + y, (line, BAD if alarm else FAINT))

    cubes = {}
    is_large = height > 3 and canvas.blocks and variant.language.letters <= font.LETTERS
    for row, line_of_cubes in enumerate(places if letters else ()):
        for column, cube in enumerate(line_of_cubes):
            area = Rect(2 + column * (width + 1), 2 + row * (height + 1), width, height)
            cubes[cube] = _Cube(area, _face(letters[cube], width, height, is_large=is_large))
            style = FAINT if letters[cube] == BLANK else CHALLENGE if cube == challenge else BOLD
            for y, line in enumerate(cubes[cube].lines, area.y):
                indent = len(line) - len(line.lstrip())
                canvas.put(area.x + indent, y, (line.strip(), style))
    return Rect(1, 1, side * (width + 1) + 1, side * (height + 1) + 1), cubes


def _cube_size(canvas: Canvas, side: int) -> tuple[int, int]:
    for width, height, columns, rows in _SIZES:
        # Only a wide window has the words beside the tray, and so needs few rows under it.
        columns += 40 if rows < 10 else 0
        if (
            side * (width + 1) + columns <= canvas.width + 1
            and side * (height + 1) + rows <= canvas.height
        ):
            return width, height
    return (4 if side > 4 else 6), 1


def _face(letter: str, width: int, height: int, *, is_large: bool) -> list[str]:
    if letter == BLANK:
        return ["░" * width] * height
    lines = [""] * height
    if is_large:
        top = (height - 3) // 2
        lines[top : top + 3] = (line.center(width) for line in font.large(letter))
    else:
        lines[height // 2] = " " * ((width - 1) // 2) + spell_out(letter).title()
    return [line.ljust(width) for line in lines]


def _turned(variant: Variant, turns: int) -> list[list[int]]:
    """The cubes' numbers, row by row."""
    rows = [
        list(range(at, at + variant.columns)) for at in range(0, variant.cubes, variant.columns)
    ]
    for _ in range(turns):
        rows = [list(column) for column in zip(*reversed(rows), strict=True)]
    return rows
