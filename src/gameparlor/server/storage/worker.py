"""Runs database work off the event loop, in order, with many tables' writes in one commit."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from gameparlor.server.clock import STALL_SECONDS, Clock
from gameparlor.server.storage.database import transaction

# Work that nobody waits for gathers for this long, to share a commit.
LAZY_SECONDS = 1.0

# These mean that the file cannot be written. Any other error concerns only the work that met it.
_STORAGE_ERROR_CODES = frozenset(
    {
        sqlite3.SQLITE_CANTOPEN,
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_FULL,
        sqlite3.SQLITE_IOERR,
        sqlite3.SQLITE_NOTADB,
        sqlite3.SQLITE_READONLY,
    }
)

type Work[R] = Callable[[sqlite3.Connection], R]


class DatabaseWorker:
    def __init__(self, database: sqlite3.Connection, clock: Clock) -> None:
        self._database, self._clock = database, clock
        # Someone may have it open in a shell.
        database.execute(f"PRAGMA busy_timeout = {2**31 - 1}")
        self._loop = asyncio.get_running_loop()
        self._queue: list[tuple[Work[Any], asyncio.Future[Any]]] = []
        self._due = asyncio.Event()
        self._lazy_timer: asyncio.TimerHandle | None = None

    def submit[R](self, work: Work[R], *, lazy: bool = False) -> asyncio.Future[R]:
        """Return a future that is done once `work` is committed, or has failed and is undone.

        If the file cannot be written, the future is never done, and `run` raises.
        """
        future = self._loop.create_future()
        self._queue.append((work, future))
        if not lazy:
            self._due.set()
        elif not self._lazy_timer:
            self._lazy_timer = self._loop.call_later(LAZY_SECONDS, self._due.set)
        return future

    @property
    def backlog(self) -> int:
        """How many pieces of work wait for the next commit."""
        return len(self._queue)

    def flush(self) -> asyncio.Future[None]:
        """The future is done once all the work submitted so far is committed."""
        return self.submit(lambda _: None)

    async def run(self) -> None:
        """Serve until cancelled, or until a commit fails."""
        with ThreadPoolExecutor(1, "database") as thread:
            while await self._due.wait():
                self._due.clear()
                batch, self._queue, self._lazy_timer = self._queue, [], None
                works = [work for work, _ in batch]
                commit = self._loop.run_in_executor(thread, self._commit, works)
                await asyncio.wait([commit], timeout=STALL_SECONDS)
                if not commit.done():
                    with self._clock.stopped():
                        await commit
                results = commit.result()
                for (_, future), result in zip(batch, results, strict=True):
                    if future.cancelled():
                        continue
                    if isinstance(result, Exception):
                        future.set_exception(result)
                    else:
                        future.set_result(result)

    def _commit(self, works: list[Work[Any]]) -> list[Any]:
        with transaction(self._database):
            return [run_in_savepoint(self._database, work) for work in works]


def run_in_savepoint[R](database: sqlite3.Connection, work: Work[R]) -> R | Exception:
    """Return the result of `work`, or undo it and return its error. Raise a storage error."""
    result: R | Exception
    database.execute("SAVEPOINT work")
    try:
        result = work(database)
    except Exception as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if primary_code in _STORAGE_ERROR_CODES or not database.in_transaction:
            raise
        database.execute("ROLLBACK TO work")
        result = error
    database.execute("RELEASE work")
    return result
