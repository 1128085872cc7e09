"""Words and votes, logged as they arrive, between one snapshot of their table and the next.

An entry is written before its message is acknowledged, so it survives the process. It reaches the
disk at the next `sync`. The file is not memory-mapped: on a full copy-on-write file system, a
store to a mapped page raises SIGBUS even if the space was allocated.
"""

import itertools
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from sqlite3 import Connection
from typing import Any

import msgpack
import msgspec

from gameparlor.core import messages, wire
from gameparlor.core.effects import Journal
from gameparlor.core.game import Game
from gameparlor.server.log import log
from gameparlor.server.storage import datadir, tables
from gameparlor.server.storage.database import transaction

FILE_PREFIX = "parlor.journal."

type _Entry = tuple[str, str, float, str, Any]  # game, table, table clock, player, message

_encode = msgspec.msgpack.Encoder().encode


def list_files(data_directory: Path) -> list[Path]:
    """Return the journal's files, oldest first."""
    return sorted(data_directory.glob(f"{FILE_PREFIX}*"))


class JournalFile:
    def __init__(self, data_directory: Path) -> None:
        self._data_directory = data_directory
        self._file_numbers = itertools.count(time.time_ns())  # ordered even if the clock is set
        self._descriptor: int | None = None  # opened at the first write
        self._offset = 0

    def append(self, game: str, table: str, clock: float, entry: Journal) -> bool:
        """Return whether `entry` was written."""
        data = _encode((game, table, clock, entry.name, entry.message))
        try:
            if self._descriptor is None:
                self._descriptor = self._create_file()
            if os.pwrite(self._descriptor, data, self._offset) < len(data):
                os.ftruncate(self._descriptor, self._offset)  # reading stops at a partial entry
                return False
        except OSError:  # the file stays open, so that a full disk does not cause one per entry
            return False
        self._offset += len(data)
        return True

    def sync(self) -> None:
        """Flush every file, sealed or not, and its directory entry. Blocks; thread-safe."""
        paths = list_files(self._data_directory)
        for path in [*paths, self._data_directory] if paths else []:
            try:
                datadir.sync_path(path)
            except FileNotFoundError:  # trimmed since it was listed
                pass
            except OSError as error:
                log.error("cannot sync %s: %s", path, error.strerror)

    def seal(self) -> list[Path]:
        """Later entries go to a new file. Gives those so far, to remove once they are stored."""
        if self._descriptor is not None:
            with suppress(OSError):  # a deferred write error; the descriptor is closed regardless
                os.close(self._descriptor)
        self._descriptor, self._offset = None, 0
        return list_files(self._data_directory)

    def recover(self, database: Connection, games: Sequence[Game]) -> None:
        """Play what a crash left behind back on the stored tables."""
        paths = self.seal()
        entries: dict[tuple[str, str], list[Any]] = {}
        for game_name, table, *entry in _read(paths):
            entries.setdefault((game_name, table), []).append(entry)
        with transaction(database):
            for game in games:
                for table in (table for name, table in entries if name == game.name):
                    try:
                        _replay(database, game, table, entries[game.name, table])
                    except Exception:
                        log.exception("%s table %r cannot take its journal", game.name, table)
        for path in paths:
            path.unlink()

    def _create_file(self) -> int:
        path = self._data_directory / f"{FILE_PREFIX}{next(self._file_numbers)}"
        return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)


def _read(paths: list[Path]) -> Iterator[_Entry]:
    """Yield each file's entries, up to a torn one or the zeros that pad a file of 2.0.0."""
    malformed = ValueError, msgpack.UnpackException, msgspec.ValidationError
    for path in paths:
        with path.open("rb") as file, suppress(*malformed):
            for entry in msgpack.Unpacker(file):
                yield msgspec.convert(entry, _Entry)


def _replay(database: Connection, game: Game, name: str, entries: list[Any]) -> None:
    if not (snapshot := tables.load(database, game.name, name)):
        return
    table_class, requests = game.table_class(), {**messages.TABLE_TALK, **game.requests}
    state = msgspec.msgpack.decode(snapshot.state, type=table_class.state_type)
    table, latest = table_class(Random(), state), snapshot.clock
    for clock, player, fields in entries:
        if clock >= snapshot.clock:
            with suppress(wire.WireError):  # the last may be torn
                table.replay(player, wire.typed(fields, requests), clock)
                latest = clock
    replayed = snapshot._replace(clock=latest, state=msgspec.msgpack.encode(table.state))
    tables.save(database, game.name, name, replayed)
