"""Before a seat is taken: offers an unfinished game that is on another server."""

import sys
from collections.abc import Collection

from gameparlor.client import bookmarks
from gameparlor.client.bookmarks import Bookmark
from gameparlor.client.connection import Connection, UnreachableError
from gameparlor.client.discovery import ServerFinder
from gameparlor.errors import printable
from gameparlor.frontends.tty.command import prompt


async def connect(
    finder: ServerFinder, games: Collection[str]
) -> tuple[Connection, Bookmark | None]:
    """Gives the connection, and the game to resume there if that is what the player chose."""
    connection = await finder.connect()
    here = finder.server
    assert here
    mark = next((one for one in bookmarks.read() if one.game in games and one.server != here), None)
    if not mark:
        return connection, None
    connection.close()  # the question may outlast the server's patience
    _say(f"You have an unfinished game of {mark.game} on {mark.server}.")
    answer = await _ask(f"Resume it (r), join {here} (j), or join and stop asking (s)? ", "rjs")
    if answer == "r":
        finder.choose(mark.server)
        try:
            return await finder.connect(), mark
        except UnreachableError:
            _say("That server is not running. It keeps your game for 30 days.")
        if await _ask(f"Join {here} for a new game (j), or quit (q)? ", "jq") == "q":
            raise SystemExit(0)
        finder.choose(here)
    elif answer == "s":
        bookmarks.write(mark.server, mark.game, mark.table, [])
    return await finder.connect(), None


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)


async def _ask(question: str, answers: str) -> str:
    """Enter alone gives the first."""
    while (answer := (await prompt(question)).strip().lower()[:1] or answers[0]) not in answers:
        pass
    return answer
