"""The parlor command."""

from pathlib import Path

from gameparlor.frontends.tty import command
from gameparlor.frontends.tty.player import local_player
from gameparlor.games import GAMES, SOLO_GAMES
from gameparlor.program import run_command


def main() -> int:
    return run_command("parlor", _run)


def _run() -> None:
    command.run_lobby(GAMES, SOLO_GAMES, local_player("", media_dir=Path.cwd()))
