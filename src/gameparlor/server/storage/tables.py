"""Stored tables: games in play, and those that wait for their players."""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random
from sqlite3 import Connection
from typing import NamedTuple

import msgspec

from gameparlor.core.effects import DailyTry
from gameparlor.core.game import Game
from gameparlor.core.lobby_messages import Unfinished
from gameparlor.core.match import Member
from gameparlor.errors import ParlorError
from gameparlor.server.log import log
from gameparlor.server.storage import accounts, names, renames


class Snapshot(NamedTuple):
    saved_at: float  # by the wall clock
    clock: float  # by the table's
    state: bytes
    version: int
    account: str | None = None  # the quotas that it counts against: those of whoever opened it
    origin: str | None = None
    access: bytes | None = None
    rename_id: int = 0  # the last rename that `state` reflects
    day: str | None = None  # of a daily try that is in progress


def load(database: Connection, game: str, name: str) -> Snapshot | None:
    query = """SELECT saved_at, clock, state, version, account, origin, access, rename_id, day
        FROM tables WHERE game = ? AND name = ?"""
    row = database.execute(query, [game, name]).fetchone()
    return Snapshot(*row) if row else None


def save(database: Connection, game: str, name: str, snapshot: Snapshot | None) -> None:
    if snapshot:
        database.execute(
            """INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
            saved_at = ?3, clock = ?4, state = ?5, version = ?6, access = ?9, rename_id = ?10,
            day = ?11""",
            [game, name, *snapshot],
        )
    else:
        database.execute("DELETE FROM tables WHERE game = ? AND name = ?", [game, name])


def save_daily_deal(database: Connection, game: str, daily_try: DailyTry | None) -> None:
    """Keep the first deal of a day, so that no upgrade changes it."""
    if daily_try:
        database.execute("INSERT OR IGNORE INTO daily_deals VALUES (?, ?, ?)", [game, *daily_try])


def set_unfinished(
    database: Connection, game: str, name: str, people: Mapping[str, Member], rename_id: int = 0
) -> None:
    database.execute("DELETE FROM unfinished WHERE game = ? AND table_name = ?", [game, name])
    for person, member in people.items():
        if member.account > 0:
            account = accounts.as_it_is_now(database, member.account)
            row = game, name, renames.resolve_name(database, account, person, rename_id), account
            database.execute("REPLACE INTO unfinished VALUES (?, ?, ?, ?)", row)


def unfinished_of(database: Connection, account: int | None) -> list[Unfinished]:
    """The latest first."""
    rows = database.execute(
        """SELECT tables.game, table_name, json_group_array(unfinished.name) FROM unfinished
        JOIN tables ON tables.game = unfinished.game AND tables.name = table_name
        WHERE unfinished.account = ? GROUP BY 1, 2 ORDER BY saved_at DESC""",
        [account],
    )
    return [Unfinished(game, table, msgspec.json.decode(people)) for game, table, people in rows]


def set_seated_accounts(database: Connection, game: str, name: str, seated: list[int]) -> None:
    database.execute("DELETE FROM stored_seats WHERE game = ? AND table_name = ?", [game, name])
    database.execute(
        """INSERT OR IGNORE INTO stored_seats SELECT ?, ?, ifnull(merged_into, accounts.id)
        FROM json_each(?) JOIN accounts ON accounts.id = value""",
        [game, name, msgspec.json.encode(seated).decode()],
    )


def has_seat_or_game(database: Connection, account: int | None) -> bool:
    query = """SELECT 1 FROM stored_seats WHERE account = ?1
        UNION ALL SELECT 1 FROM unfinished WHERE account = ?1"""
    return bool(database.execute(query, [account]).fetchone())


def opened_by(database: Connection, holder: str) -> list[tuple[str, str]]:
    """Return each table's game and name."""
    query = "SELECT game, name FROM tables WHERE account = ?1 OR origin = ?1"
    return database.execute(query, [holder]).fetchall()


def set_aside(database: Connection, game: str, name: str) -> None:
    """Keep a broken table's state for the operator, under a game that nobody can join."""
    update = "UPDATE OR REPLACE tables SET game = 'broken ' || game WHERE game = ? AND name = ?"
    database.execute(update, [game, name])
    set_unfinished(database, game, name, {})


def delete_older(database: Connection, saved_before: float) -> None:
    database.execute("DELETE FROM tables WHERE saved_at < ?", [saved_before])
    for table in ("unfinished", "stored_seats"):
        database.execute(
            f"DELETE FROM {table} WHERE (game, table_name) NOT IN (SELECT game, name FROM tables)"
        )


def need_migration(database: Connection, games: Sequence[Game]) -> bool:
    return any(_outdated(database, game) for game in games)


def migrate(database: Connection, games: Sequence[Game]) -> None:
    """Bring every stored state up to its game's current version."""
    for game in games:
        for name in _outdated(database, game):
            try:
                _migrate(database, game, name)
            except (msgspec.MsgspecError, LookupError, TypeError, ValueError) as error:
                log.error("%s table %r cannot be migrated: %r", game.name, name, error)
                set_aside(database, game.name, name)


def _outdated(database: Connection, game: Game) -> list[str]:
    current = game.table_class().state_version()
    query = "SELECT name, version FROM tables WHERE game = ? AND version != ?"
    versions = dict(database.execute(query, [game.name, current]))
    if any(version > current for version in versions.values()):
        raise ParlorError(f"a stored {game.name} table is from a newer version of gameparlor")
    return list(versions)


def _migrate(database: Connection, game: Game, name: str) -> None:
    table_class, old = game.table_class(), load(database, game.name, name)
    assert old
    fields = msgspec.msgpack.decode(old.state)
    for migration in table_class.migrations[old.version - 1 :]:
        migration(fields, partial(names.account_of, database))
    table = table_class(Random(), msgspec.convert(fields, table_class.state_type))
    state = msgspec.msgpack.encode(table.state)
    set_unfinished(database, game.name, name, table.unfinished())
    save_daily_deal(database, game.name, daily_try := table.get_daily_try())
    day, version = daily_try.day if daily_try else None, table_class.state_version()
    save(database, game.name, name, old._replace(state=state, version=version, day=day))
