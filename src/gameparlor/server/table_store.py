"""Loads a table from the database with its players' current identities, and saves it there."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

import msgspec

from gameparlor.core.match import Match, Member, RatingChange
from gameparlor.core.table import Table
from gameparlor.server.access import Access
from gameparlor.server.log import log
from gameparlor.server.peer import Holder
from gameparlor.server.services import Services
from gameparlor.server.storage import accounts, matches, renames, tables
from gameparlor.server.storage.worker import run_in_savepoint
from gameparlor.server.usage import Place

type RatingChanges = dict[str, RatingChange]


class StoredTable(NamedTuple):
    snapshot: tables.Snapshot
    table: Table[Any]
    access: Access


def load_table(
    database: Connection,
    table_key: Place,
    state_type: type[Any],
    create_table: Callable[[Any], Table[Any]],
) -> StoredTable | None:
    """Return the table, with the links and renames since it was stored, or None."""
    if not (snapshot := tables.load(database, *table_key)):
        return None
    try:
        table = create_table(msgspec.msgpack.decode(snapshot.state, type=state_type))
        access = (
            msgspec.msgpack.decode(snapshot.access, type=Access) if snapshot.access else Access()
        )
    except msgspec.DecodeError as error:
        log.error("%s table %r cannot be restored: %s", *table_key, error)
        tables.set_aside(database, *table_key)
        return None
    for account in {account for _, account in table.state.get_players()} | access.get_accounts():
        if (current := accounts.as_it_is_now(database, account)) != account:
            table.state.merge_accounts(account, current)
            access.merge_accounts(account, current)
    for rename in renames.list_since(database, snapshot.rename_id):
        access.rename_players(table.rename_players(rename.account, rename.apply_to))
    return StoredTable(snapshot, table, access)


class TableWriter:
    __slots__ = (
        "_access",
        "_opener",
        "_seated",
        "_services",
        "_table",
        "_table_key",
        "_unfinished",
    )

    def __init__(
        self,
        services: Services,
        table_key: Place,
        table: Table[Any],
        access: Access,
        opener: Sequence[Holder],
    ) -> None:
        """The stored table counts against the quotas of its `opener`."""
        self._services, self._table_key, self._opener = services, table_key, opener
        self._table, self._access = table, access
        self._unfinished: Mapping[str, Member] | None = None  # as last stored
        self._seated: list[int] | None = None  # accounts, likewise

    def save(
        self, clock: float, finished: Sequence[Match] = (), *, lazy: bool = False
    ) -> asyncio.Future[RatingChanges]:
        """Store the table and record `finished` in one commit. A failure is retried once."""
        table, (game, name) = self._table, self._table_key
        now, snapshot, is_private = time.time(), None, bool(self._access.code)
        daily_try, unfinished = table.get_daily_try(), table.unfinished()
        rename_id = self._services.rename_id
        if table.worth_keeping():
            state, access = map(msgspec.msgpack.encode, (table.state, self._access))
            account, origin, *_ = *map(str, self._opener), None, None
            version, day = table.state_version(), daily_try.day if daily_try else None
            snapshot = tables.Snapshot(
                now, clock, state, version, account, origin, access, rename_id, day
            )
        seated = [seat.member.account for seat in table.state.seats.values() if seat.member]
        has_new_games, self._unfinished = unfinished != self._unfinished, unfinished
        has_new_seats, self._seated = seated != self._seated, seated

        def write(database: Connection) -> RatingChanges:
            changes: RatingChanges = {}
            for match in finished:
                changes |= matches.record(
                    database, game, name, now, match, private=is_private, rename_id=rename_id
                )
            tables.save(database, game, name, snapshot)
            tables.save_daily_deal(database, game, daily_try)
            if has_new_seats:
                tables.set_seated_accounts(database, game, name, seated)
            if has_new_games:
                tables.set_unfinished(database, game, name, unfinished, rename_id)
            return changes

        def write_with_retry(database: Connection) -> RatingChanges:
            if not isinstance(result := run_in_savepoint(database, write), Exception):
                return result
            log.error("a fault in saving %s table %r", game, name, exc_info=result)
            return write(database)

        return self._services.database.submit(write_with_retry, lazy=lazy)
