"""Starts solo play on the terminal."""

import sys
import tempfile
from contextlib import ExitStack
from typing import IO

from gameparlor.boggle.options import Options
from gameparlor.boggle.solo import records
from gameparlor.boggle.solo.app import SoloApp
from gameparlor.boggle.solo.dealer import Dealer
from gameparlor.frontends.tty.driver import require_terminal
from gameparlor.frontends.tty.play import play_alone
from gameparlor.frontends.tty.player import local_player


def start(options: Options) -> None:
    player = local_player("boggle")
    if options.stats:
        print(records.report(player.data_dir))
        return
    require_terminal()
    with ExitStack() as stack:
        debug: IO[str] = sys.stderr
        if options.debug and sys.stderr.isatty():
            log = tempfile.NamedTemporaryFile("w", prefix="boggle-", suffix=".log", delete=False)  # noqa: SIM115
            debug = stack.enter_context(log)
            stack.callback(print, f"boggle: debugging output is in {log.name}", file=sys.stderr)
        dealer = Dealer(options, debug.writelines if options.debug else None)
        first = dealer.first_deal(player.data_dir)
        play_alone(lambda session: SoloApp(session, dealer, first, player.data_dir), player)
