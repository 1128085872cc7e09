"""Opens the server's SQLite file, and brings an older one up to date."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from gameparlor.core.game import Game
from gameparlor.errors import ParlorError
from gameparlor.server.looks import look_of
from gameparlor.server.storage import datadir, schema, tables

FILE_NAME = "parlor.sqlite3"
MIN_SQLITE_VERSION = (3, 37, 0)  # for STRICT tables


@contextmanager
def naming_faults(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into a line that names the file."""
    try:
        yield
    except sqlite3.Error as error:
        raise ParlorError(f"{path}: {error}") from None


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    try:
        yield
        database.execute("COMMIT")
    finally:
        if database.in_transaction:
            database.execute("ROLLBACK")


def read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)


def stored_version(path: Path) -> int:
    """The file's version, or 0 if there is none yet. One that is not ours to use is refused."""
    if sqlite3.sqlite_version_info < MIN_SQLITE_VERSION:
        required = ".".join(map(str, MIN_SQLITE_VERSION))
        raise ParlorError(f"this needs SQLite {required} or later, not {sqlite3.sqlite_version}")
    if not path.exists():
        return 0
    with naming_faults(path), closing(read_only(path)) as database:
        version: int = database.execute("PRAGMA user_version").fetchone()[0]
        if version > len(schema.STEPS):
            raise ParlorError(f"{path} was written by a newer version of gameparlor")
        if version < 1 and database.execute("SELECT 1 FROM sqlite_schema").fetchone():
            raise ParlorError(f"{path} is not a gameparlor database")
        if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise ParlorError(f"{path} is corrupt: restore it from a backup")
    return version


def connect(folder: Path) -> sqlite3.Connection:
    """The file as it is. Statements that belong together go in a `transaction`."""
    database = sqlite3.connect(folder / FILE_NAME, autocommit=True, check_same_thread=False)
    database.create_function("look_of", 1, look_of, deterministic=True)
    database.create_function("casefold", 1, str.casefold, deterministic=True)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")
    return database


def upgrade(folder: Path, games: Sequence[Game]) -> None:
    """Make the file, or migrate it whole or not at all. No other server may be using it."""
    version = stored_version(folder / FILE_NAME)
    with naming_faults(folder / FILE_NAME), closing(connect(folder)) as database:
        steps = schema.STEPS[version:]
        if version and (steps or tables.need_migration(database, games)):
            copy(database, folder / f"parlor.v{version}.sqlite3")
        with transaction(database):
            for step in steps:
                database.executescript(step)
            tables.migrate(database, games)
            # Written every time, so that a full disk or a read-only file is found before play.
            database.execute(f"PRAGMA user_version = {len(schema.STEPS)}")


def vacuum_into(database: sqlite3.Connection, path: Path) -> None:
    database.execute("VACUUM INTO CAST(? AS TEXT)", [bytes(path.absolute())])  # maybe not UTF-8


def copy(database: sqlite3.Connection, path: Path) -> None:
    """As it stands at one moment, and whole or not at all."""
    draft = path.with_name(f"{path.name}.part")
    draft.unlink(missing_ok=True)
    try:
        vacuum_into(database, draft)
        datadir.sync_path(draft)
        draft.replace(path)
        datadir.sync_path(path.parent)
    finally:
        draft.unlink(missing_ok=True)
