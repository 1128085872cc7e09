"""Past matches, as players may see them. A private one is only for the accounts that played it."""

import time
from sqlite3 import Connection

from gameparlor.core.lobby_messages import MATCHES_ON_A_PAGE, MatchDetail, PastMatch, Placing
from gameparlor.core.rating import Rating
from gameparlor.core.refusal import RefusalError
from gameparlor.server.storage import days, names

_MAY_SEE = """(NOT private OR EXISTS (
    SELECT 1 FROM results AS own WHERE own.match = matches.id AND +own.account = :viewer
))"""
# A daily game that can still be played, for someone who has not finished it.
_IS_SPOILER = """(day >= :today OR day >= :earliest_open_day AND EXISTS (
    SELECT 1 FROM tables WHERE tables.day = matches.day AND tables.game = matches.game
)) AND NOT EXISTS (
    SELECT 1 FROM matches AS same JOIN results ON results.match = same.id
    WHERE same.day = matches.day AND same.game = matches.game AND +results.account = :viewer
)"""
_SUMMARY = "id, game, table_name, strftime('%Y-%m-%dT%H:%M:%SZ', ended_at, 'unixepoch'), standard"


def page(
    database: Connection, viewer: int | None, name: str | None, before: int | None
) -> list[PastMatch]:
    values = {"viewer": viewer, "before": before or 2**62, "count": MATCHES_ON_A_PAGE}
    query = f"SELECT {_SUMMARY} FROM matches WHERE id < :before AND {_MAY_SEE} ORDER BY id DESC"
    spelling, holder = (None, None) if name is None else names.look_up(database, name)
    if name is not None:
        query = f"""SELECT {_SUMMARY} FROM results JOIN matches ON id = match
            WHERE account = :holder AND name = :name AND match < :before AND {_MAY_SEE}
            GROUP BY match ORDER BY match DESC"""
    rows = database.execute(f"{query} LIMIT :count", {**values, "holder": holder, "name": spelling})
    return [_with_players(database, *row) for row in rows.fetchall()]


def detail(database: Connection, viewer: int | None, match_id: int) -> MatchDetail:
    shown = f"iif({_IS_SPOILER}, '', detail)"
    query = f"SELECT {shown}, {_SUMMARY} FROM matches WHERE id = :id AND {_MAY_SEE}"
    values = {
        "id": match_id,
        "viewer": viewer,
        "today": days.get_today(),
        "earliest_open_day": days.get_earliest_open_day(time.time()),
    }
    if not (row := database.execute(query, values).fetchone()):
        raise RefusalError("there is no such match")
    return MatchDetail(_with_players(database, *row[1:]), row[0])


def placings(database: Connection, match_id: int) -> list[Placing]:
    rows = database.execute(
        """SELECT name, score, outcome, mu_before, mu_after
        FROM results LEFT JOIN rating_changes USING (match, name) WHERE match = ? ORDER BY seat""",
        [match_id],
    )
    return [
        Placing(
            name, score, outcome, None if old is None else Rating(new).shown - Rating(old).shown
        )
        for name, score, outcome, old, new in rows
    ]


def _with_players(
    database: Connection, match_id: int, game: str, table: str, ended_at: str, standard: int
) -> PastMatch:
    return PastMatch(match_id, game, table, ended_at, bool(standard), placings(database, match_id))
