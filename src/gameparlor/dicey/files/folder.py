"""Finds files without regard to case, and changes them so that a crash loses nothing."""

import os
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gameparlor import storing
from gameparlor.errors import ParlorError

MAX_BYTES = 100 * 2**20
BOM = b"\xef\xbb\xbf"


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def matching(folder: Path, *names: str) -> list[Path]:
    wanted = set(map(_fold, names))
    with suppress(FileNotFoundError):
        found = (folder / name for name in os.listdir(folder) if _fold(name) in wanted)
        return sorted(filter(Path.is_file, found))
    return []


def find(folder: Path | None, *names: str) -> Path | None:
    """A file that the player need not have."""
    with suppress(PermissionError):  # someone else's folder, after `su`
        return next(iter(matching(folder, *names)), None) if folder else None
    return None


def read(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise ParlorError(f"{path.name} is larger than {MAX_BYTES // 2**20} MiB")
    data = path.read_bytes()
    if b"\0" in data:
        raise ParlorError(f"{path.name} is not plain text: save it as UTF-8")
    return data


def read_text(path: Path) -> str:
    """With plain line ends, and no byte order mark, even where two files were pasted together."""
    text = read(path).replace(BOM, b"").decode(errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def with_line(data: bytes, line: str) -> bytes:
    newline = b"\r\n" if b"\r\n" in data[:1000] else b"\n"
    if data.removeprefix(BOM) and not data.endswith((b"\n", b"\r")):
        data += newline
    return data + line.encode() + newline


def update(folder: Path, name: str, change: Callable[[bytes], bytes]) -> None:
    """Replace a file in one step, while any other of the user's terminals waits."""
    with storing.locked(folder):
        path = next(iter(matching(folder, name)), folder / name)
        old = read(path) if path.exists() else b""
        if (new := change(old)) != old:
            storing.replace(path, new)
