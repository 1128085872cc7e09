"""Where the user's unfinished games are, so that one is not missed for being on another server."""

import time
from pathlib import Path

import msgspec

from gameparlor import paths, storing
from gameparlor.client.discovery import ServerId
from gameparlor.core import limits


class Bookmark(msgspec.Struct, frozen=True):
    server: ServerId
    game: str
    table: str
    names: list[str]
    at: float

    def is_for(self, server: ServerId, game: str, table: str) -> bool:
        return (self.server, self.game, self.table.casefold()) == (server, game, table.casefold())


def _path() -> Path:
    return paths.data_dir() / "unfinished.json"


def read() -> list[Bookmark]:
    """The latest first."""
    try:
        marks = msgspec.json.decode(_path().read_bytes(), type=list[Bookmark])
    except FileNotFoundError, msgspec.MsgspecError:
        # They are only hints: the servers have the games.
        return []
    return [mark for mark in marks if time.time() - mark.at < limits.KEPT_SECONDS]


def write(server: ServerId, game: str, table: str, names: list[str]) -> None:
    """With no names, the game there is finished or given up."""
    with storing.locked(paths.data_dir()):
        old = read()
        marks = [Bookmark(server, game, table, names, time.time())] if names else []
        marks += (mark for mark in old if not mark.is_for(server, game, table))
        if marks != old:
            storing.replace(_path(), msgspec.json.encode(marks))
