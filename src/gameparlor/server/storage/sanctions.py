"""Bans and mutes, each of an account, a Unix user or an address, and until a time."""

import math
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Literal

from gameparlor.server.peer import Holder, holder_of_account

type Kind = Literal["ban", "mute"]


def impose(database: Connection, holders: Iterable[Holder], kind: Kind, until: float) -> None:
    rows = [(str(holder), kind, until) for holder in holders]
    database.executemany("REPLACE INTO sanctions VALUES (?, ?, ?)", rows)


def lift(database: Connection, holders: Iterable[Holder]) -> bool:
    delete = "DELETE FROM sanctions WHERE holder = ? AND until > ?"
    return bool(database.executemany(delete, [(str(one), time.time()) for one in holders]).rowcount)


def until(database: Connection, holders: Iterable[Holder], kind: Kind) -> float:
    """When the last of them ends. That is in the past if there is none."""
    query = "SELECT until FROM sanctions WHERE holder = ? AND kind = ?"
    rows = (row for holder in holders for row in database.execute(query, [str(holder), kind]))
    return max((end for (end,) in rows), default=0.0)


def is_banned(database: Connection, account: int) -> bool:
    return until(database, [holder_of_account(account)], "ban") > time.time()


def in_words(end: float) -> str:
    if end == math.inf:
        return "until the host lifts it"
    return f"until {datetime.fromtimestamp(end, UTC):%Y-%m-%d %H:%M} UTC"
