"""Rewrites a word list that is JSON, a single line or a table with a header as one entry a line."""

import re
from collections.abc import Callable

from gameparlor.boggle.words.table_list import extract_table_entries, skip_comments
from gameparlor.errors import ParlorError

_SEPARATORS_TO_NEWLINES = bytes.maketrans(b" \t,;|", b"\n" * 5)


def normalize_layout(data: bytes, name: str, encoding: str, warn: Callable[[str], None]) -> bytes:
    """`data` has only LF line ends. `name` identifies it in errors and warnings."""
    start = skip_comments(data, 0)
    end = data.find(b"\n", start) + 1 or len(data)
    first_line, is_single_line = data[start:end], skip_comments(data, end) == len(data)
    if first_line.startswith((b"[", b"{")) and (is_single_line or not _is_heading(first_line)):
        from gameparlor.boggle.words.json_list import parse_json_entries

        # Comments become empty lines, so that an error's line number is that of the file.
        text = "\n" * data.count(b"\n", 0, start) + data[start:].decode(encoding, "replace")
        return "\n".join(parse_json_entries(text, name, warn)).encode(encoding, "replace")
    if is_single_line:
        return _split_line(first_line, name)
    return extract_table_entries(data, name, encoding, warn)


def _is_heading(line: bytes) -> bool:
    """Such as `[Animals]`, which only starts as JSON does."""
    return bool(re.match(rb"""[\[{][^\[\]{}"',]++[\]}]""", line))


def _split_line(line: bytes, name: str) -> bytes:
    if re.match(rb"[^ \t,]*+:", line):  # one word and its meaning
        return line
    if re.search(rb"""[\[{(]\s*+["']""", line):
        raise ParlorError(f"{name} is not valid JSON: there is text before the opening bracket")
    return line.translate(_SEPARATORS_TO_NEWLINES)
