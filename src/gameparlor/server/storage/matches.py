"""Finished games, and the standings that are summed up from them."""

import time
from functools import partial
from sqlite3 import Connection

import msgspec
from msgspec.structs import replace

from gameparlor.core.limits import PROVISIONAL_MATCHES
from gameparlor.core.match import Match, Member, RatingChange, Result, compute_rating_changes
from gameparlor.core.messages import Leader
from gameparlor.core.rating import Rating
from gameparlor.server.storage import accounts, days, names, renames

LEADERS = 20


def record(
    database: Connection,
    game: str,
    table: str,
    ended_at: float,
    match: Match,
    *,
    private: bool,
    rename_id: int = 0,
) -> dict[str, RatingChange]:
    """Store `match` under its players' current accounts and names. Return how ratings moved.

    `rename_id` is the last rename that the names in `match` reflect.
    """
    results = [_resolve_player(database, result, rename_id) for result in match.results]
    match = replace(match, results=results)
    settings, detail = (
        msgspec.json.encode(part).decode() for part in (match.settings, match.detail)
    )
    is_ranked_try = match.day and match.day >= days.get_earliest_open_day(ended_at)
    day = match.day if is_ranked_try else None
    match_id = database.execute(
        "INSERT INTO matches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        [game, match.day or table, ended_at, match.standard, settings, detail, private, day],
    ).lastrowid
    for seat, result in enumerate(match.results):
        row = msgspec.structs.asdict(result) | {"match": match_id, "seat": seat, "account": None}
        if result.member and result.member.account >= 0:
            row["account"] = result.member.account
        if not (result.member and result.member.rated):
            row["ranked_score"] = None
        database.execute(
            """INSERT INTO results VALUES (
                :match, :seat, :name, :account, :score, :outcome,
                :assisted, :ranked_score, :best_word
            )""",
            row,
        )
        if match.standard and row["ranked_score"] is not None:
            _add_to_standings(database, game, result)
    # From the stored ratings, since a name may have played at another table meanwhile.
    changes = compute_rating_changes(match, partial(get_standing, database, game))
    for name, change in changes.items():
        _store_rating_change(database, game, match_id, name, change)
    return changes


def _resolve_player(database: Connection, result: Result, rename_id: int) -> Result:
    if not result.member or result.member.account < 0:
        return result
    account = accounts.as_it_is_now(database, result.member.account)
    name = renames.resolve_name(database, account, result.name, rename_id)
    # An account may have released the name, and the host may have renamed its next holder.
    is_rated = result.member.rated and names.is_registered(database, name)
    name = names.look_up(database, name)[0] if is_rated else name
    return replace(result, name=name, member=Member(account, rated=is_rated))


def _store_rating_change(
    database: Connection, game: str, match_id: int | None, name: str, change: RatingChange
) -> None:
    before, after = change.before, change.after
    row = match_id, name, before.mu, after.mu, after.sigma
    database.execute("INSERT INTO rating_changes VALUES (?, ?, ?, ?, ?)", row)
    # A name that has only given games up has a rating, and no games.
    database.execute(
        """INSERT INTO standings (game, name, mu, sigma, rated, games, points, best, best_word)
        VALUES (?1, ?2, ?3, ?4, ?5, 0, 0, 0, '')
        ON CONFLICT DO UPDATE SET mu = ?3, sigma = ?4, rated = rated + ?5""",
        [game, name, after.mu, after.sigma, change.is_counted],
    )


def _add_to_standings(database: Connection, game: str, result: Result) -> None:
    # One row at a time: SQLite 3.37 rejects the default of `mu` in a statement's second row.
    database.execute(
        """INSERT INTO standings (game, name, games, points, best, best_word)
        VALUES (?1, ?2, 1, ?3, ?3, ?4)
        ON CONFLICT DO UPDATE SET
            games = games + 1, points = points + excluded.points, best = max(best, excluded.best),
            best_word = iif(
                length(excluded.best_word) > length(best_word), excluded.best_word, best_word
            )""",
        [game, result.name, result.ranked_score, result.best_word],
    )


def new_season(database: Connection) -> None:
    database.execute("INSERT INTO past_standings SELECT ?, * FROM standings", [int(time.time())])
    database.execute("DELETE FROM standings")


def get_standing(database: Connection, game: str, name: str) -> tuple[Rating, int]:
    """Return the rating of `name`, and its count of rated matches."""
    query = "SELECT mu, sigma, rated FROM standings WHERE game = ? AND name = ?"
    row = database.execute(query, [game, name]).fetchone()
    return (Rating(row[0], row[1]), row[2]) if row else (Rating(), 0)


def get_member(database: Connection, game: str, account: int, name: str) -> Member:
    """Return what a seat holds for `account` as `name`. Only a name that it holds is rated."""
    if names.account_of(database, name) != account:
        return Member(account, rated=False)
    rating, _ = get_standing(database, game, name)
    return Member(account, rating)


def leaders(database: Connection, game: str) -> list[Leader]:
    rows = database.execute(
        f"""SELECT name, mu, rated, games, ifnull(points / games, 0.0), best, best_word
        FROM standings WHERE game = ?
        ORDER BY rated < {PROVISIONAL_MATCHES}, mu DESC, points / games DESC LIMIT ?""",
        [game, LEADERS],
    )
    return [
        Leader(name, Rating(mu).shown, games, average, best, word, rated < PROVISIONAL_MATCHES)
        for name, mu, rated, games, average, best, word in rows
    ]
