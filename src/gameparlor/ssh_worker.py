"""`python -m gameparlor.ssh_worker DATA_DIR spare|count FD...`, which parlor-server starts."""

import sys
from pathlib import Path

from gameparlor.frontends.ssh import worker
from gameparlor.games import GAMES, SOLO_GAMES
from gameparlor.program import run_command


def _run() -> None:
    folder, loopback, *files = sys.argv[1:]
    worker.run(
        Path(folder), list(map(int, files)), GAMES, SOLO_GAMES, spare_loopback=loopback == "spare"
    )


raise SystemExit(run_command("parlor-server", _run))
