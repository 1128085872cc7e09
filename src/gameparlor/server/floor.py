"""The tables that are open: finds one for a client, or opens it, or takes it from storage."""

import time
from collections.abc import Sequence
from functools import partial
from itertools import batched
from random import SystemRandom
from sqlite3 import Connection
from typing import Any

from gameparlor.core.game import Game
from gameparlor.core.names import LOUNGE
from gameparlor.core.refusal import RefusalError
from gameparlor.core.table import Table
from gameparlor.server.access import Access
from gameparlor.server.peer import Holder
from gameparlor.server.runner import TableRunner
from gameparlor.server.services import Services
from gameparlor.server.storage import tables
from gameparlor.server.table_store import StoredTable, load_table
from gameparlor.server.usage import Place, SeatId, too_many

# A table that a restart interrupted stands still this long after it, or until someone is back.
RETURN_SECONDS = 300
# Then its clock is set back by this much, as the others need a moment to return too.
REFUND_SECONDS = 3
TABLES_PER_BATCH = 50  # whose ratings are reloaded in one commit

_RANDOM = SystemRandom()


class Floor:
    def __init__(self, games: Sequence[Game], services: Services) -> None:
        self.games = {game.name: game for game in games}
        self.runners: dict[Place, TableRunner] = {}
        self.table_classes: dict[str, type[Table[Any]]] = {g.name: g.table_class() for g in games}
        self._services, self._database, self._usage = services, services.database, services.usage
        self.reload_count = 0  # a join that spans a reload has missed it
        self._opened_at = services.clock.now()
        services.clock.on_stall = self._refresh_tables

    async def peek_table(self, table_key: Place) -> Table[Any] | None:
        """Return the open or stored table, if there is one, without starting its clock.

        A stored one is a copy, which is stale after the next await: `open_table` loads its own.
        """
        stored = None
        if table_key not in self.runners:
            stored = await self._database.submit(partial(self._load, table_key))
        found = self.runners.get(table_key) or stored
        return found.table if found else None

    async def open_table(
        self, table_key: Place, holders: list[Holder], *, is_return: bool
    ) -> TableRunner:
        """Return the table's runner. A new table counts against the quotas of `holders`."""
        opener = [] if table_key[1] == LOUNGE else holders

        def load(database: Connection) -> StoredTable | None:
            stored = self._load(table_key, database)
            for holder in [] if stored else opener:
                opened = tables.opened_by(database, str(holder))
                if len(opened) >= self._usage.quotas[holder.kind].stored_tables:
                    raise RefusalError(too_many("unfinished tables", holder, "use one of those"))
            return stored

        if table_key not in self.runners:
            stored = await self._database.submit(load)
            if table_key not in self.runners:  # someone else may have opened it meanwhile
                table_limit = self._services.policy.config.limits.tables
                if len(self.runners) >= table_limit and not is_return:
                    raise RefusalError(f"the server is full: it has {table_limit} tables")
                self._open(table_key, stored, opener)
        if table_key not in self.runners:
            raise RefusalError("a fault in the server closed this table")
        return self.runners[table_key]

    def public_tables(self) -> list[TableRunner]:
        """Those that have people at them, the busiest first."""
        open_to_all = (one for one in self.runners.values() if one.audience.by_name)
        listed = [one for one in open_to_all if one.table.state.seats and one.is_listed]
        return sorted(listed, key=lambda one: -len(one.audience.by_name))

    def find_runners(self, account: int | None) -> list[TableRunner]:
        """Return the open tables whose state may mention `account`."""
        return [runner for runner in self.runners.values() if account in runner.accounts]

    def is_taken(self, seat: SeatId) -> bool:
        place, name = seat
        return place in self.runners and name in self.runners[place].table.state.seats

    def merge_accounts(self, old_account: int, new_account: int) -> None:
        """Apply a link to the open tables. A stored one gets it when it is loaded."""
        for runner in self.runners.values():
            if runner.access.muted or runner.access.removed:
                runner.access.merge_accounts(old_account, new_account)
            if old_account in runner.accounts:
                runner.merge_accounts(old_account, new_account)

    async def reload_members(self, runners: Sequence[TableRunner]) -> None:
        self.reload_count += 1
        for batch in batched(runners, TABLES_PER_BATCH, strict=False):
            for runner in batch:
                runner.reload_members()
            await self._database.flush()

    def tidy(self) -> None:
        self._usage.tidy(self.is_taken)

    def close(self) -> None:
        for runner in list(self.runners.values()):
            runner.close()

    def _create_table(self, table_key: Place, state: Any = None) -> Table[Any]:
        game, name = table_key
        return self.table_classes[game](
            _RANDOM, state, is_lounge=name == LOUNGE, house_words=self._services.house_words
        )

    def _load(self, table_key: Place, database: Connection) -> StoredTable | None:
        state_type = self.table_classes[table_key[0]].state_type
        return load_table(database, table_key, state_type, partial(self._create_table, table_key))

    def _open(self, table_key: Place, stored: StoredTable | None, opener: list[Holder]) -> None:
        services = self._services
        snapshot, table, access = stored or (None, self._create_table(table_key), Access())
        # A new clock starts later than that of any earlier table of this name, for the journal.
        clock, overdue = time.time(), 0.0
        if snapshot and (table.state.people() or table.deadline is not None):  # it was interrupted
            clock = snapshot.clock - REFUND_SECONDS
            overdue = services.clock.now() - self._opened_at - RETURN_SECONDS
        elif snapshot:
            clock, overdue = snapshot.clock, time.time() - snapshot.saved_at
        runner = TableRunner(table_key, table, access, clock, opener, services, self._forget)
        self.runners[table_key] = runner
        if snapshot:
            runner.resume(max(0.0, overdue))
            seats = table.state.seats.items()  # no guest outlasts a restart
            if guests := [n for n, seat in seats if seat.member and seat.member.account < 0]:
                runner.apply(table.forget, guests)

    def _refresh_tables(self) -> None:
        for runner in list(self.runners.values()):
            runner.refresh()

    def _forget(self, runner: TableRunner) -> None:
        del self.runners[runner.place]
