"""Finds the entries of a word list that is a table: its header, word column and quoted cells."""

import re
from collections.abc import Callable, Iterator
from io import StringIO
from itertools import islice, pairwise, zip_longest

from gameparlor.errors import ParlorError

MAX_HEADER_BYTES = 4096
MAX_TITLE_LINES = 3  # above a header
WORD_COLUMN_NAMES = frozenset({"word", "words", "headword"})
# The others suggest a header too, but could as well be a row of data.
COLUMN_NAMES = WORD_COLUMN_NAMES.union(
    {"count", "definition", "freq", "frequency", "lemma", "level", "meaning", "pos", "rank"}
)

_COMMENTS = re.compile(rb"(?:\s*+#.*+)*+\s*+")
_NUMBER = re.compile(r"[-+]?\.?\d[\d.,e%+-]*+")
_LINE_WITH_OPEN_QUOTE = rb'(?m)^(?:[^"\n]*+"[^"\n]*+")*+[^"\n]*+"'
_QUOTED_CELL = rb"""(?xm)
    ^\#.*+ | ^"[^"\n]*+"  # passed over: a comment, and a first cell, which is on one line
    | (?: (?<=(\t)) | (?<=[,;|]) ) [ ]*+ " (?![,;|\n])  # a quote alone is a ditto mark, or an entry
    (?: (?(1) [^"\t]++ | [^"]++ ) | "" )*+  # a tab-separated file need not close its quotes
    " (?![^,;|\t\n])
"""


class _Line:
    def __init__(self, text: str, end_offset: int) -> None:
        self.text, self.end_offset = text.strip(), end_offset
        self.delimiter = next((char for char in "\t,;|" if char in self.text), ",")
        self.cells = [cell.strip(' "').lower() for cell in self.text.split(self.delimiter)]
        self.has_columns = len(list(filter(None, self.cells))) > 1


def extract_table_entries(
    data: bytes, name: str, encoding: str, warn: Callable[[str], None]
) -> bytes:
    """Return lines that each start with an entry: those after any header, from its word column."""
    data = _join_multiline_cells(data, name, warn)
    lines = list(islice(_iter_lines(data, encoding), MAX_TITLE_LINES + 3))
    header_index = _find_header(lines)
    if line := _find_possible_header(lines, header_index):
        warn(f'{name}: read "{line.text[:60]}" as an entry: if it is a header, delete that line')
    if header_index is None:
        return data
    header = lines[header_index]
    index, rows = _find_word_column(header, lines[header_index + 1]), data[header.end_offset :]
    if index and not _has_only_known_names(header.cells):
        quoted = f'"{header.text[:60]}"'
        warn(f"{name}: read only column {index + 1}, as {quoted} seems to be a header")
    if not index:
        return rows
    table = rows.decode(encoding, "replace")
    return _extract_column(table, header.delimiter, index, name).encode(encoding, "replace")


def skip_comments(data: bytes, start: int) -> int:
    """The offset of the next character that is neither white space nor in a # line."""
    match = _COMMENTS.match(data, start)
    return match.end() if match else start


def _join_multiline_cells(data: bytes, name: str, warn: Callable[[str], None]) -> bytes:
    """Replace line breaks in quoted cells with spaces, or each later line would be an entry."""
    if not (b'"' in data and re.search(_LINE_WITH_OPEN_QUOTE, data)):
        return data
    joined = re.sub(_QUOTED_CELL, lambda cell: cell[0].replace(b"\n", b" "), data)
    if line_count := data.count(b"\n") - joined.count(b"\n"):  # the quotes may be stray ones
        lines = (
            "1 line that continues" if line_count == 1 else f"{line_count:,} lines that continue"
        )
        warn(f"{name}: read no entry from {lines} a quoted cell")
    return joined


def _iter_lines(data: bytes, encoding: str) -> Iterator[_Line]:
    """Yield the lines that are neither blank nor comments."""
    start = skip_comments(data, 0)
    while start < len(data):
        end = data.find(b"\n", start) + 1 or len(data)
        text = data[start : min(end, start + MAX_HEADER_BYTES)].decode(encoding, "replace")
        yield _Line(text, end)
        start = skip_comments(data, end)


def _find_header(lines: list[_Line]) -> int | None:
    """Return the index of a header that names the words' column. Only titles may precede it."""
    for index, (line, next_line) in enumerate(islice(pairwise(lines), MAX_TITLE_LINES + 1)):
        if line.has_columns:  # or it is a title, or an entry alone
            has_word_column = _find_word_column(line, next_line) is not None
            return index if has_word_column and _is_header(line.cells, next_line.cells) else None
    return None


def _find_word_column(header: _Line, row: _Line) -> int | None:
    """A column of numbers is not it: `words` may head a count."""
    for index, (name, value) in enumerate(zip_longest(header.cells, row.cells, fillvalue="")):
        if name in WORD_COLUMN_NAMES and not (index and _NUMBER.fullmatch(value)):
            return index
    return None


def _find_possible_header(lines: list[_Line], header_index: int | None) -> _Line | None:
    """Return a line that could be a header or an entry. It is read, since skipping loses a word."""
    if header_index is not None:
        rows = lines[header_index + 1 :]
        is_second_row = len(rows) > 1 and _has_text_above_number(rows[0].cells, rows[1].cells)
        return rows[0] if is_second_row else None
    first, *rest = lines
    if len(first.cells) == 1 and first.cells[0] in WORD_COLUMN_NAMES:
        is_in_order = first.cells != ["headword"] and all(first.cells <= r.cells for r in rest)
        return None if is_in_order else first
    if rest and first.has_columns and _is_header(first.cells, rest[0].cells):
        return first
    return next((r for r in rest if len(r.cells) > 1 and _has_only_known_names(r.cells)), None)


def _is_header(names: list[str], values: list[str]) -> bool:
    """Whether `names` are column names, given the `values` of the row after them."""
    pairs = zip(names, values, strict=False)
    if any(map(_NUMBER.fullmatch, names)) or any(name == value != "" for name, value in pairs):
        return False
    return not COLUMN_NAMES.isdisjoint(names) or _has_text_above_number(names, values)


def _has_only_known_names(names: list[str]) -> bool:
    return COLUMN_NAMES.issuperset(filter(None, names)) and not WORD_COLUMN_NAMES.isdisjoint(names)


def _has_text_above_number(upper_cells: list[str], lower_cells: list[str]) -> bool:
    """Whether the upper row has no number, and has text where the lower row has one."""
    pairs = zip(upper_cells, lower_cells, strict=False)
    has_number = any(map(_NUMBER.fullmatch, upper_cells))
    return not has_number and any(upper and _NUMBER.fullmatch(lower) for upper, lower in pairs)


def _extract_column(table: str, delimiter: str, index: int, name: str) -> str:
    import csv

    rows = csv.reader(
        (line for line in StringIO(table) if not line.startswith("#")),
        delimiter=delimiter,
        # A tab-separated file need not escape its quotes, and one would swallow the rows after it.
        quoting=csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        # Text may follow a closing quote, unless an unclosed one could swallow the later rows.
        strict=bool(re.search(_LINE_WITH_OPEN_QUOTE.decode(), table)),
    )
    try:
        return "\n".join(row[index] for row in rows if len(row) > index)
    except csv.Error as error:
        raise ParlorError(f"{name} is not valid CSV: {error}, by row {rows.line_num}") from None
