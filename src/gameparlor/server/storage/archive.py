"""The records that a table may read."""

import hmac
import time
from sqlite3 import Connection

from gameparlor.core.effects import Entry
from gameparlor.server.storage import days


class GameArchive:
    def __init__(self, database: Connection, game: str, table_name: str) -> None:
        self._database, self._game, self._table_name = database, game, table_name

    def today(self) -> str:
        return days.get_today()

    def get_seconds_until_end(self, day: str) -> float:
        return days.get_end_of_day(day) - time.time()

    def get_deal(self, day: str) -> str | None:
        query = "SELECT deal FROM daily_deals WHERE game = ? AND day = ?"
        row = self._database.execute(query, [self._game, day]).fetchone()
        return row[0] if row else None

    def has_tried(self, account: int, day: str) -> bool:
        # A table that is still dealing has no day yet.
        query = """SELECT 1 FROM unfinished
            JOIN tables ON tables.game = unfinished.game AND tables.name = table_name
            WHERE unfinished.account = ?1 AND unfinished.game = ?2
            AND ifnull(day, ?3) = ?3 AND table_name != ?4"""
        values = [account, self._game, day, self._table_name]
        is_playing = self._database.execute(query, values).fetchone()
        return bool(is_playing) or day in self.days_played(account)

    def seed(self, day: str) -> int:
        (secret,) = self._database.execute("SELECT secret FROM secret").fetchone()
        return int.from_bytes(hmac.digest(secret, f"{self._game} {day}".encode(), "sha256"))

    def entries(self, day: str) -> list[Entry]:
        """An account's first only, as two that have been linked may each have played."""
        rows = self._database.execute(
            """SELECT account, name, score, detail, min(id) FROM matches JOIN results ON match = id
            WHERE day = ? AND game = ? GROUP BY account ORDER BY id""",
            [day, self._game],
        )
        return [Entry(*row[:4]) for row in rows]

    def days_played(self, account: int) -> set[str]:
        query = """SELECT day FROM results CROSS JOIN matches ON match = id
            WHERE account = ? AND game = ? AND day IS NOT NULL"""
        return {day for (day,) in self._database.execute(query, [account, self._game])}
