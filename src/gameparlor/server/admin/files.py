"""Backup and restore. They work on the data directory itself, so no table waits for them."""

import itertools
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from gameparlor.core import messages, ssh_files
from gameparlor.errors import ParlorError
from gameparlor.server.admin import backup_files, backup_output
from gameparlor.server.storage import database, datadir, journal

_DATABASE_FILES = [database.FILE_NAME + suffix for suffix in ("", "-wal", "-shm", "-journal")]
_SERVER_FILES = (
    *(database.FILE_NAME, journal.FILE_PREFIX, datadir.LOCK_FILE, messages.PRIVATE_SOCKET),
    *(ssh_files.HOST_KEY, ssh_files.VISITORS),
)


def backup(data_directory: Path, path: Path) -> None:
    """Write the database, the journal, the SSH host key and users' files as one SQLite file."""
    _check_target(data_directory, path)
    with (
        datadir.read_database(data_directory / database.FILE_NAME) as source,
        backup_output.open_draft(path) as draft,
    ):
        # Before the database, since the server deletes a journal file once its words are there.
        journal_rows = backup_files.read_journal(data_directory)
        with _copy_database(source, draft) as copy:
            ssh_rows = backup_files.read_ssh_files(data_directory)
            backup_files.insert_files(copy, itertools.chain(journal_rows, ssh_rows))


def restore(data_directory: Path, path: Path) -> Path | None:
    """Install the backup at `path`. Return the directory that holds the files it replaced.

    Nothing is replaced until all of it has been checked, extracted and synced. The server replays
    the restored journal when it starts, as it does after a crash.
    """
    with datadir.read_database(path) as source:
        query = "SELECT count(*) FROM sqlite_schema WHERE name IN ('names', 'standings', 'tables')"
        if not database.stored_version(path) or source.execute(query).fetchone() != (3,):
            raise ParlorError(f"{path} is not a gameparlor database")
        with (
            datadir.exclusive(data_directory),
            tempfile.TemporaryDirectory(prefix="parlor.draft.", dir=data_directory) as name,
        ):
            staging_directory = Path(name)
            with _copy_database(source, staging_directory / database.FILE_NAME) as copy:
                paths = backup_files.extract_files(copy, staging_directory)
            return _install_files(staging_directory, data_directory, paths)


def _check_target(data_directory: Path, path: Path) -> None:
    target = path.resolve()
    for name in _SERVER_FILES:
        is_sibling = target.parent == data_directory.resolve() and target.name.startswith(name)
        if is_sibling or target.is_relative_to((data_directory / name).resolve()):
            raise ParlorError(f"{path} is the server's own file")


@contextmanager
def _copy_database(source: sqlite3.Connection, draft: Path) -> Iterator[sqlite3.Connection]:
    """Copy one snapshot of `source` to `draft`, and yield the copy in a transaction."""
    try:
        database.vacuum_into(source, draft)
        with closing(sqlite3.connect(draft, autocommit=True)) as copy:
            # A draft is discarded if this fails, and is synced before it is used.
            copy.executescript("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")
            with database.transaction(copy):
                yield copy
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
            raise  # the caller reports it under the name of the source
        raise ParlorError(f"cannot write in {draft.parent}: {error}") from None


def _install_files(
    staging_directory: Path, data_directory: Path, paths: Sequence[Path]
) -> Path | None:
    """Move `paths`, which are relative, and the database into `data_directory`."""
    for directory in {data_directory / parent for path in paths for parent in path.parents[:-1]}:
        if directory.exists(follow_symlinks=False) and not directory.is_dir(follow_symlinks=False):
            raise ParlorError(f"cannot restore into {directory}: it is a symbolic link or a file")
    ssh_paths = [path for path in paths if not str(path).startswith(journal.FILE_PREFIX)]
    database_paths = [*sorted({*paths} - {*ssh_paths}), Path(database.FILE_NAME)]
    for path in (*ssh_paths, *database_paths):
        datadir.sync_path(staging_directory / path)

    prefix = time.strftime("parlor.replaced.%Y%m%d-%H%M%S.")
    replaced_directory = Path(tempfile.mkdtemp(prefix=prefix, dir=data_directory))
    datadir.set_owner(replaced_directory, data_directory)
    _move_files(data_directory, replaced_directory, ssh_paths)
    _move_files(staging_directory, data_directory, ssh_paths)
    # Last, so that the directory lacks a database only briefly. The old write-ahead log and
    # journal go with the old database, since they must not be replayed on the new one.
    old_names = [*_DATABASE_FILES, *(path.name for path in journal.list_files(data_directory))]
    _move_files(data_directory, replaced_directory, list(map(Path, old_names)))
    _move_files(staging_directory, data_directory, database_paths)
    if any(replaced_directory.iterdir()):
        return replaced_directory
    replaced_directory.rmdir()
    return None


def _move_files(source: Path, destination: Path, paths: Sequence[Path]) -> None:
    """Move those of the relative `paths` that exist, and give them to `destination`'s owner."""
    paths = [path for path in paths if (source / path).exists(follow_symlinks=False)]
    directories = sorted({destination / parent for path in paths for parent in path.parents})
    for directory in directories:
        directory.mkdir(exist_ok=True)
        datadir.set_owner(directory, destination)
    for path in paths:
        shutil.move(source / path, destination / path)
        datadir.set_owner(destination / path, destination)
    for directory in directories:
        datadir.sync_path(directory)
