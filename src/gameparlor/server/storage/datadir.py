"""The server's data directory: private to its owner, and used by one server at a time."""

import errno
import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection

from gameparlor.errors import ParlorError
from gameparlor.server.storage import database

LOCK_FILE = "parlor.lock"


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    os.umask(0o077)
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise ParlorError(f"the data directory {folder} is read-only")
    # Where the folder holds other things too, it is not ours to close: the files are private.
    if all(path.name.startswith("parlor.") for path in folder.iterdir()):
        folder.chmod(folder.stat().st_mode & ~0o077)
    with open(folder / LOCK_FILE, "a", opener=open_nofollow) as lock:
        set_owner(folder / LOCK_FILE, folder)  # or root's restore would lock the server's user out
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ParlorError(f"the data directory {folder} is in use by another server") from None
        yield


@contextmanager
def read_database(path: Path) -> Iterator[Connection]:
    """Open a database read-only, whether or not a server is using it."""
    # SQLite's errors would not name these causes. A trial open() is no substitute, since
    # closing any descriptor of a file releases all of this process's SQLite locks on it.
    if not stat.S_ISREG(path.stat().st_mode):
        raise ParlorError(f"{path} is not a regular file")
    if not os.access(path, os.R_OK):
        raise ParlorError(f"{path}: {os.strerror(errno.EACCES)}")
    with database.naming_faults(path), closing(database.read_only(path)) as connection:
        yield connection


def open_nofollow(path: str, flags: int) -> int:
    """An `opener` that refuses a symbolic link: root must not follow one that the owner made."""
    return os.open(path, flags | os.O_NOFOLLOW, 0o600)


def set_owner(path: Path, data_directory: Path) -> None:
    """When run as root, give `path` to the owner of `data_directory`."""
    owner, current = data_directory.stat(), path.lstat()
    if os.geteuid() == 0 and current.st_uid != owner.st_uid:
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def sync_path(path: Path) -> None:
    """Flush a file's content, or a directory's entries, to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
