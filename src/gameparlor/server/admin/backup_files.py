"""The table `backup_files`, in which a backup holds the files that are outside the database.

Backups of 2.0.0 and earlier lack it. It does not count toward `user_version`, and a restored
database does not have it.
"""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from gameparlor.core import ssh_files
from gameparlor.errors import ParlorError
from gameparlor.server.storage import datadir, journal

type Row = tuple[bytes, bytes]  # the path in the data directory, and the content

# A backup is untrusted input, and root may be the one who restores it.
_ALLOWED_PATH = re.compile(
    rf"""{re.escape(ssh_files.HOST_KEY)}
    | {re.escape(journal.FILE_PREFIX)} [0-9]+
    | {re.escape(ssh_files.VISITORS)} (/ (?! \.\.? (/|\Z) ) [^/\0]+){{1,16}}""".encode(),
    re.VERBOSE,
)


def read_journal(data_directory: Path) -> list[Row]:
    return list(_read_files(data_directory, journal.list_files(data_directory)))


def read_ssh_files(data_directory: Path) -> Iterator[Row]:
    """Yield the host key and users' files. Only a link at the top level is followed."""
    host_key, users = data_directory / ssh_files.HOST_KEY, data_directory / ssh_files.VISITORS
    for path in (host_key, users):
        # Otherwise the server's user could have root's backup read any file.
        if path.is_symlink() and path.lstat().st_uid not in (0, path.stat().st_uid):
            raise ParlorError(f"{path} is a symbolic link to another user's file")
    if host_key.exists():
        yield os.fsencode(host_key.name), host_key.read_bytes()
    for directory, _, names in os.walk(users, onerror=_raise_unless_missing):
        yield from _read_files(data_directory, (Path(directory, name) for name in names))


def insert_files(backup: Connection, rows: Iterable[Row]) -> None:
    backup.execute("DROP TABLE IF EXISTS backup_files")  # if a backup was put in service with cp
    backup.execute(
        "CREATE TABLE backup_files (path BLOB PRIMARY KEY, content BLOB NOT NULL) STRICT"
    )
    backup.executemany("INSERT INTO backup_files VALUES (?, ?)", rows)


def extract_files(backup: Connection, output_directory: Path) -> list[Path]:
    """Move the files out of `backup`. Return their paths, relative to `output_directory`."""
    query = "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = 'backup_files'"
    if not backup.execute(query).fetchone():
        return []
    paths = []
    for name, content in backup.execute(
        """SELECT CAST(ifnull(path, '') AS BLOB), CAST(ifnull(content, '') AS BLOB)
        FROM backup_files"""
    ):
        if not _ALLOWED_PATH.fullmatch(name):
            raise ParlorError(
                f"the backup holds a file with the invalid path {os.fsdecode(name)!r}"
            )
        paths.append(path := Path(os.fsdecode(name)))
        (output_directory / path).parent.mkdir(parents=True, exist_ok=True)
        (output_directory / path).write_bytes(content)
    backup.execute("DROP TABLE backup_files")
    return paths


def _read_files(data_directory: Path, paths: Iterable[Path]) -> Iterator[Row]:
    for path in paths:
        name = os.fsencode(path.relative_to(data_directory))
        with suppress(FileNotFoundError):  # the server has deleted or renamed it meanwhile
            if _ALLOWED_PATH.fullmatch(name) and stat.S_ISREG(path.lstat().st_mode):
                with open(path, "rb", opener=datadir.open_nofollow) as file:
                    yield name, file.read()


def _raise_unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
