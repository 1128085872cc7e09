"""Whose session this is."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Player(NamedTuple):
    login: str  # the name to offer
    data_dir: Path  # where a game keeps this player's files
    media_dir: Path | None = None  # where their own pictures and sounds are
    # Is told the game, the table and the names of an unfinished game, or no names once it is over.
    bookmark: Callable[[str, str, list[str]], None] | None = None
    invitation: tuple[str, str] = ("", "")  # what a friend puts round a command, to come here
    is_visitor: bool = False  # by SSH, so that their files are on the server

    def for_game(self, name: str) -> Player:
        """From the lobby, whose folder holds one for each game."""
        return self._replace(data_dir=self.data_dir / name)
