"""The user who started this process, as a player."""

from pathlib import Path

from gameparlor import paths
from gameparlor.client.player import Player


def local_player(game: str, data_dir: Path | None = None, media_dir: Path | None = None) -> Player:
    return Player(paths.login_name(), (data_dir or paths.data_dir() / game).absolute(), media_dir)
