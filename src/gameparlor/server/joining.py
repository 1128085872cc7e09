"""Handles a `Join`: validates it, resolves its names, applies the quotas and seats the client.

Someone who returns is matched by account. No quota refuses a return to a seat or to the game in
progress, but past a quota an account's joins are slowed down.
"""

import asyncio
from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from gameparlor.core import limits
from gameparlor.core.match import Member
from gameparlor.core.messages import Join
from gameparlor.core.names import check_name, check_table_name, unmarked
from gameparlor.core.refusal import RefusalError
from gameparlor.server import seating
from gameparlor.server.client import Client
from gameparlor.server.floor import Floor
from gameparlor.server.peer import holder_of_account
from gameparlor.server.registry import Registry
from gameparlor.server.runner import TableRunner
from gameparlor.server.services import Services
from gameparlor.server.storage import renames, tables
from gameparlor.server.storage.names import NOBODY, account_of
from gameparlor.server.usage import Place


class _ResolvedJoin(NamedTuple):
    table_key: Place
    names: list[str]  # as they are to be shown; none, to watch
    members: dict[str, Member]
    is_return: bool


class JoinHandler:
    def __init__(self, services: Services, registry: Registry, floor: Floor) -> None:
        self._services, self._registry, self._floor = services, registry, floor
        self._database, self._usage = services.database, services.usage

    async def join(self, client: Client, join: Join) -> None:
        requested_names, settings = self._validate(client, join)
        quota_error = await self._count_join(client)
        while True:  # again if the table closes, or names or ratings change, meanwhile
            version = self._get_identity_version()
            resolved = await self._resolve_join(client, join, requested_names, quota_error)
            runner = await self._floor.open_table(
                resolved.table_key, client.holders(), is_return=resolved.is_return
            )
            try:
                async with runner.time_share.turn():  # a full table has much to tell a newcomer
                    is_open = self._floor.runners.get(resolved.table_key) is runner
                    if is_open and version == self._get_identity_version():
                        self._enter_table(client, join, runner, resolved, settings)
                        break
            finally:
                runner.close_if_idle()
        if not quota_error:  # or returning without end would push out the other events
            action = "joined" if client.names else "watches"
            self._services.note("join", client, f"{action} {runner}")

    def _get_identity_version(self) -> tuple[int, int]:
        return self._services.rename_id, self._floor.reload_count

    async def _resolve_join(
        self,
        client: Client,
        join: Join,
        requested_names: Sequence[str],
        quota_error: RefusalError | None,
    ) -> _ResolvedJoin:
        """Find the table and claim the names. Raise `quota_error` unless this is a return."""
        table_class, account = self._floor.table_classes[join.game], client.account
        table_key = await self._find_table_key(client, join, requested_names)
        held_names, is_return = await self._match_held_names(
            client, join, table_key, requested_names
        )
        if quota_error and not is_return:
            raise quota_error
        names, members = list[str](), dict[str, Member]()
        if requested_names:
            names, members = await self._registry.claim(
                client, requested_names, join.game, held_names, may_share=table_class.shares_names
            )
            if not account:
                self._usage.spend(client.holders()[0], "joins")
        if table_class.is_personal and client.account != account:  # which names the table
            table_key = await self._find_table_key(client, join, names)
        if client.runner and client.runner.place != table_key:
            raise RefusalError("leave your table before you join another")
        return _ResolvedJoin(table_key, names, members, is_return)

    def _enter_table(
        self,
        client: Client,
        join: Join,
        runner: TableRunner,
        resolved: _ResolvedJoin,
        settings: Any,
    ) -> None:
        table_key, names, members, is_return = resolved
        seating.check_access(runner, client, join)
        if not names:
            seating.watch(runner, client)
            return
        seats = client.holders(), table_key, names, self._floor.is_taken, client.names
        self._usage.take_seats(*seats, is_return=is_return)
        # The account may have been linked to another since the names were claimed.
        members = {n: replace(member, account=client.account) for n, member in members.items()}
        seating.seat(runner, client, join, names, members, settings)

    def _validate(self, client: Client, join: Join) -> tuple[list[str], Any]:
        """Return the requested names, normalized, and the game's settings."""
        if join.game not in self._floor.games:
            raise RefusalError("this server does not have that game")
        table_class, names = self._floor.table_classes[join.game], list(map(check_name, join.names))
        try:
            settings = msgspec.convert(join.settings, self._floor.games[join.game].settings)
        except msgspec.ValidationError as error:
            raise RefusalError(f"invalid {join.game} settings: {error}") from None
        table_class.check_settings(settings)
        if table_class.is_personal and (client.is_guest or join.private or not names):
            raise RefusalError(
                f"the {join.game} game is played alone, unwatched, and not by guests"
            )
        if names:
            table_class.check_names(names)
        return names, settings

    async def _find_table_key(self, client: Client, join: Join, names: Sequence[str]) -> Place:
        table_name = check_table_name(join.table)
        table_key = join.game, table_name.casefold()
        if self._floor.table_classes[join.game].is_personal:
            if client.runner and client.runner.game == join.game:
                return client.runner.place
            return await self._find_personal_table(client, join, names)
        if len(table_name) > limits.NAME_LENGTH and not await self._floor.peek_table(table_key):
            check_name(table_name, "table name")
        return table_key

    async def _find_personal_table(self, client: Client, join: Join, names: Sequence[str]) -> Place:
        """Return the account's own table. After a link, it may have several for a while."""
        account = client.account or NOBODY

        def list_tables(database: Connection) -> tuple[list[Place], list[Place]]:
            unfinished = [(u.game, u.table) for u in tables.unfinished_of(database, account)]
            return unfinished, tables.opened_by(database, str(holder_of_account(account)))

        unfinished, opened = await self._database.submit(list_tables)
        held_names = {}
        for table_key in [key for key in dict.fromkeys(unfinished + opened) if key[0] == join.game]:
            matched, _ = await self._match_held_names(client, join, table_key, names)
            if matched:
                held_names[table_key] = matched[names[0]].casefold()
        if held_names:  # a seat under that very name comes before one that was renamed from it
            return min(held_names, key=lambda key: held_names[key] != names[0].casefold())
        in_play = (table_key for table_key in unfinished if table_key[0] == join.game)
        return next(in_play, (join.game, f"#{account}"))

    async def _match_held_names(
        self, client: Client, join: Join, table_key: Place, requested_names: Sequence[str]
    ) -> tuple[dict[str, str], bool]:
        """Map requested names to those under which the account has a seat or a game there.

        Return also whether they all have seats, or are in the game in progress.
        """
        if not (requested_names and client.account) or client.is_guest:
            return {}, False
        table, account = await self._floor.peek_table(table_key), client.account
        if not (table and (held_names := table.get_held_names(account))):
            return {}, False
        runner, seated_names = self._floor.runners.get(table_key), set(table.state.seats)
        occupants = runner.audience.by_name if runner else {}

        def get_preference(name: str) -> tuple[bool, bool]:
            """After a link, an account may be at a table both as "ann" and as a guest "ann"."""
            is_free = name not in occupants or occupants[name].terminal == join.terminal
            return is_free, name == unmarked(name)

        held_names.sort(key=get_preference)

        def match_names(database: Connection) -> dict[str, str]:
            by_alias = {
                unmarked(name).casefold(): name
                for name in held_names
                # A card with no seat goes to whoever has taken its name since.
                if name in seated_names or account_of(database, name) in (NOBODY, account)
            }
            matched = {}
            for name in requested_names:
                for alias in (renames.resolve_name(database, account, name), name):
                    if alias.casefold() in by_alias:
                        matched[name] = by_alias[alias.casefold()]
            return matched

        matched = await self._database.submit(match_names)
        return matched, all(
            name in matched and (matched[name] in seated_names or table.is_playing(matched[name]))
            for name in requested_names
        )

    async def _count_join(self, client: Client) -> RefusalError | None:
        """Past a quota, return the error that stands unless the client is returning."""
        try:
            for holder in client.holders():
                self._usage.check(holder, "joins", "games")
        except RefusalError as error:
            if client.runner or not client.account or client.is_guest:
                raise
            await asyncio.sleep(self._usage.reserve_return(client.account))
            return error
        for holder in client.holders():
            self._usage.spend(holder, "joins")
        return None
