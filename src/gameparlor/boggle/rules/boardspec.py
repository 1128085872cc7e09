"""Boards as people write them, and the one form that the program does.

That form is the letters row by row, with `q` for Qu and `.` for a blank. Unless the board is a
square, there is a `/` between the rows.
"""

import re

from gameparlor.boggle.rules.language import ENGLISH, Language
from gameparlor.errors import ParlorError

SIDES = range(3, 7)
SQUARES = {side * side: side for side in SIDES}
BLANK = "."


def shape_of(spec: str) -> tuple[int, int]:
    """The rows and the columns, of a boardspec in the program's own form."""
    if "/" in spec:
        return spec.count("/") + 1, spec.index("/")
    return SQUARES[len(spec)], SQUARES[len(spec)]


def spec_of(letters: str, columns: int) -> str:
    if len(letters) == columns * columns:
        return letters
    return "/".join(letters[at : at + columns] for at in range(0, len(letters), columns))


def parse_size(text: str) -> tuple[int, int]:
    rows, _, columns = text.lower().partition("x")
    if not {rows, columns} <= set(map(str, SIDES)):
        raise ParlorError(f'the size "{text}" is not from 3x3 to 6x6')
    return int(rows), int(columns)


def check_boardspec(text: str, language: Language = ENGLISH) -> str:
    """The board in the program's own form, or an error that says what is wrong with it."""
    if not isinstance(text, str):
        raise ParlorError(f"the board must be a string, and not {type(text).__name__}")
    if len(text) in SQUARES and language.letters.issuperset(text):
        return text
    shown = text if len(text) <= 60 else text[:60] + "..."
    rows = [
        _cubes_of(row, language) for row in re.split(r"[/\s]+", re.sub(r", +", ",", text)) if row
    ]
    if odd := {char for row in rows for cube in row for char in cube} - language.letters - {BLANK}:
        raise ParlorError(
            f'the board "{shown}" has "{min(odd)}", which is no {language.name} letter'
        )
    if any(len(cube) > 1 and cube != "qu" for row in rows for cube in row):
        raise ParlorError(f'the board "{shown}" has a cube of more than one letter')
    if len(rows) < 2 or all(len(_with_qu(row, 1)) == 1 for row in rows):
        cubes = [cube for row in rows for cube in (_with_qu(row, 1) if rows[1:] else row)]
        side = SQUARES[max((size for size in SQUARES if size <= len(cubes)), default=9)]
        if len(letters := _with_qu(cubes, side * side)) != side * side:
            raise ParlorError(
                f'the board "{shown}" has {len(cubes)} letters, not 9, 16, 25 or 36'
                " (part the rows of another shape with /)"
            )
        return letters
    columns = min(map(len, rows))
    lines = [_with_qu(row, columns) for row in rows]
    if len(set(map(len, lines))) > 1:
        raise ParlorError(f'the board "{shown}" has rows of different lengths')
    if len(lines) not in SIDES or columns not in SIDES:
        raise ParlorError(f'the board "{shown}" is {len(lines)}x{columns}, not from 3x3 to 6x6')
    return spec_of("".join(lines), columns)


def _cubes_of(row: str, language: Language) -> list[str]:
    if "," in row:
        return [language.fold(cube) for cube in row.split(",") if cube]
    if not row.isascii():
        from unicodedata import normalize

        row = normalize("NFC", row)
    return list(map(language.fold, row))


def _with_qu(cubes: list[str], wanted: int) -> str:
    """A letter for each cube. A q and a u are one, if the cubes are otherwise too many."""
    letters = "".join(cube[0] for cube in cubes)
    joined = letters.replace("qu", "q")
    return joined if len(letters) > wanted == len(joined) else letters
