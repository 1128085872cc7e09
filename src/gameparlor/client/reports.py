"""The server's lists, as text."""

import math

from gameparlor.core.limits import PROVISIONAL_MATCHES
from gameparlor.core.lobby_messages import PastMatch, Who
from gameparlor.core.messages import Leaders, Listing, Tables
from gameparlor.core.names import short_name
from gameparlor.errors import printable
from gameparlor.ui.text import tabulate


def _lines(rows: list[list[str]], align: str) -> str:
    safe = [[printable(cell) for cell in row[: len(align)]] for row in rows]
    return "\n".join(line.rstrip() for line in tabulate(safe, align))


def tables(reply: Tables) -> str:
    if not reply.tables:
        return "No tables are open."
    rows = [[one.table, one.activity, ", ".join(one.players)] for one in reply.tables]
    return _lines([["table", "state", "players"], *rows], "<<<")


def leaders(reply: Leaders) -> str:
    if not reply.leaders:
        return "No ranked games yet. Only games by the default rules are ranked."
    rows = [["", "player", "rating", "games", "average", "best", "best word"]]
    for place, one in enumerate(reply.leaders, 1):
        figures = [
            f"{one.rating}{'?' if one.provisional else ' '}",
            str(one.games),
            f"{one.average:.1f}",
            str(one.best),
        ]
        rows.append([str(place), one.name, *figures, one.best_word])
    has_words = any(one.best_word for one in reply.leaders)
    text = _lines(rows, "><>>>><" if has_words else "><>>>>")
    if any(one.provisional for one in reply.leaders):
        text += f"\n? marks a rating from fewer than {PROVISIONAL_MATCHES} rated games."
    return text


def activity(listing: Listing, seconds_left: float | None) -> str:
    text = listing.activity
    if seconds_left is not None:
        text += " {}:{:02}".format(*divmod(math.ceil(max(0, seconds_left)), 60))
    return f"{text}, locked" if listing.locked else text


def who(reply: Who) -> str:
    rows = [
        [one.game, one.table, activity(one, one.seconds_left), ", ".join(one.players)]
        for one in reply.tables
    ]
    heading = ["game", "table", "state", "players"]
    parts = [_lines([heading, *rows], "<<<<")] if rows else []
    parts += [printable(f"In the lobby: {', '.join(reply.idle)}")] if reply.idle else []
    return "\n".join(parts) or "Nobody is here."


def match_row(match: PastMatch) -> list[str]:
    best_first = sorted(match.players, key=lambda one: (one.outcome != "won", -one.score))
    scores = ", ".join(f"{short_name(one.name)} {one.score}" for one in best_first)
    return [match.ended_at[:16].replace("T", " "), match.game, match.table, scores]


def history(matches: list[PastMatch]) -> str:
    heading = ["ended (UTC)", "game", "table", "scores"]
    return _lines([heading, *map(match_row, matches)], "<<<<") if matches else "No matches yet."


def placings(match: PastMatch) -> str:
    rows = [
        [
            one.name,
            str(one.score),
            one.outcome,
            "" if one.rating_change is None else f"{one.rating_change:+}",
        ]
        for one in match.players
    ]
    return _lines(rows, "<><>")
