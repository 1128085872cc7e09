"""Parses a file of boards: one on each line, in a table's column, or as grids of rows."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TextIO

from gameparlor.boggle.rules.boardspec import SIDES, SQUARES, shape_of
from gameparlor.errors import ParlorError

MAX_LINE = 4096
BOARD_COLUMN_NAMES = frozenset({"board", "boards", "boardspec"})

_MIN_CUBES = min(SIDES) ** 2
_CELL_SEPARATOR = re.compile("[\t;,]")
_GRID_SIZE = re.compile(r"([3-6])[ \t,;x]++([3-6])[ \t,;]*+")
_LEADING_NUMBERS = re.compile(r'(?:"?\d++(?:\.\d++)?+[.):"]?+[ \t,;]++)++(?=\D)')


class BoardFile:
    """Boardspecs up to the first bad line, whose error waits until those have been printed."""

    def __init__(self, file: TextIO, name: str, check_board: Callable[[str], str]) -> None:
        self._file, self._name, self._check_board = file, name, check_board
        self._line_number = 0
        self._has_entries = False  # only the first entry can be a header
        self._column_index: int | None = None  # of the boards, if a header names it
        self._grid_rows: list[str] = []
        self._grid_size: tuple[int, int] | None = None  # if a line before the grid declares it
        self._grid_line_number = 0
        self.error: ParlorError | None = None

    def __iter__(self) -> Iterator[str]:
        try:
            for line in self._read_lines():
                if line.isalpha() and len(line) >= _MIN_CUBES and not self._grid_line_number:
                    self._has_entries = True
                    yield self._check_board(line)  # the usual case needs no parsing
                elif not line.startswith("#"):
                    yield from self._parse_line(line)
            yield from self._end_grid()
        except ParlorError as error:
            line_number = self._grid_line_number or self._line_number
            self.error = ParlorError(f"{self._name}, line {line_number}: {error}")

    def _read_lines(self) -> Iterator[str]:
        """Each line, stripped, and truncated to `MAX_LINE` characters."""
        is_line_start = True
        for piece in iter(partial(self._file.readline, MAX_LINE), ""):
            if is_line_start:
                self._line_number += 1
                yield piece.lstrip("\ufeff").strip()  # concatenated files each have a BOM
            is_line_start = piece.endswith("\n")

    def _parse_line(self, line: str) -> Iterator[str]:
        if "\0" in line:
            raise ParlorError("the file is not plain text: save it as UTF-8")
        if size := _GRID_SIZE.fullmatch(line):
            yield from self._end_grid()
            self._grid_size = int(size[1]), int(size[2])
            self._grid_line_number = self._line_number
            return
        entry = self._extract_entry(line)
        if entry and _is_grid_row(entry):
            self._grid_line_number = self._grid_line_number or self._line_number
            self._grid_rows.append(",".join(entry.replace(",", " ").split()))
            row_limit = self._grid_size[0] if self._grid_size else max(SIDES) + 1
            if len(self._grid_rows) == row_limit:
                yield from self._end_grid()
        elif self._grid_size and not self._grid_rows:
            if entry:  # the size is that of a board on one line
                self._grid_rows.append(entry)
                yield from self._end_grid()
        else:
            yield from self._end_grid()
            if entry:
                yield self._check_board(entry)

    def _extract_entry(self, line: str) -> str:
        """The board or grid row in `line`. It is empty for a blank line or a header."""
        cells = _split_cells(line)
        index = self._column_index
        if index is not None and index < len(cells) and not _is_grid_row(cells[index]):
            return cells[index]
        indexes = [index for index, cell in enumerate(cells) if cell.lower() in BOARD_COLUMN_NAMES]
        starts_with_board = indexes[:1] != [0] and cells[0].isalpha() and len(cells[0]) in SQUARES
        if indexes and sum(map(bool, cells)) > 1 and not (self._has_entries or starts_with_board):
            self._column_index = indexes[0]
            return ""
        self._has_entries = self._has_entries or any(cells)
        numbers = _LEADING_NUMBERS.match(line)
        return _strip_annotation(line[numbers.end() :] if numbers else line)

    def _end_grid(self) -> Iterator[str]:
        """Yield the board of the rows read so far, if there are any."""
        if not self._grid_line_number:
            return
        spec = self._check_board("/".join(self._grid_rows))
        if self._grid_size and self._grid_size != shape_of(spec):
            sizes = "{}x{}, but its size line says {}x{}".format(*shape_of(spec), *self._grid_size)
            raise ParlorError(f'the board "{spec}" is {sizes}')
        self._grid_rows, self._grid_size, self._grid_line_number = [], None, 0
        yield spec


def _split_cells(line: str) -> list[str]:
    return [cell.strip(' "') for cell in _CELL_SEPARATOR.split(line)]


def _strip_annotation(line: str) -> str:
    """`line` without the score or note that follows its board."""
    cells = _split_cells(line)
    values = list(filter(None, cells))
    if all(len(cell) <= 2 for cell in cells):
        return ",".join(values)  # a cube in each cell
    if len(values) in SIDES and all(re.fullmatch(r"(?i)(?:qu|[^\W\d]|\.){3,6}", v) for v in values):
        return "/".join(values)  # a row in each cell
    if len(cells[0]) > 2 and "/" not in line and (len(cells[0]) >= _MIN_CUBES or not values[1:]):
        line = cells[0]
    return re.split("[\t:]", line)[0].strip(' ",;')


def _is_grid_row(entry: str) -> bool:
    return len(entry) - entry.count(" ") - entry.count(",") < _MIN_CUBES
