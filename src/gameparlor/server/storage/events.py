"""What the host can look back on: joins, refusals and each act of moderation."""

import time
from sqlite3 import Connection
from typing import Literal

KEPT = 100_000  # events. The host's own acts are kept for good.

type Kind = Literal["join", "refusal", "owner", "host"]


def add(database: Connection, kind: Kind, who: str, what: str) -> None:
    database.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?)", [time.time(), kind, who, what])


def latest(database: Connection, count: int) -> list[tuple[str, str, str, str]]:
    query = "SELECT datetime(at, 'unixepoch'), kind, who, what FROM events ORDER BY id DESC LIMIT ?"
    return database.execute(query, [count]).fetchall()[::-1]


def trim(database: Connection) -> None:
    delete = "DELETE FROM events WHERE id < (SELECT max(id) FROM events) - ? AND kind != 'host'"
    database.execute(delete, [KEPT])
