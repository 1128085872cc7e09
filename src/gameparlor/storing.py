"""Changes a user's file so that neither a crash nor a second terminal loses anything."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gameparlor import paths
from gameparlor.errors import ParlorError

BLOCK_BYTES = 4096  # what the smallest file takes

_quotas: dict[Path, int] = {}


def set_quota(root: Path, size: int) -> None:
    """From now on, the files under each folder in `root` may come to so many bytes."""
    _quotas[root.resolve()] = size


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Any other of the user's terminals waits meanwhile."""
    paths.make_private(folder)
    directory = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(directory, fcntl.LOCK_EX)
        yield
        os.fsync(directory)
    finally:
        os.close(directory)


def replace(path: Path, data: bytes) -> None:
    """In one step. Its folder must be `locked`."""
    path = path.resolve()
    _check_quota(path, len(data))
    draft = path.with_name(f".{path.name}.new")
    with draft.open("wb") as file:
        if path.exists():
            shutil.copymode(path, draft)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def count_used_bytes(directory: Path, excluded_path: Path | None = None) -> int:
    """Return what the files under `directory` count against a quota."""
    files = (path for path in directory.rglob("*") if path != excluded_path and path.is_file())
    return sum(max(path.stat().st_size, BLOCK_BYTES) for path in files)


def _check_quota(path: Path, size: int) -> None:
    for folder in path.parents:
        if (quota := _quotas.get(folder.parent)) and size + count_used_bytes(folder, path) > quota:
            raise ParlorError(f"your files on this server have reached {quota // 1024} KiB")
