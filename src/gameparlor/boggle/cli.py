"""The boggle command. Each mode imports only what it needs, so that batch runs start quickly."""

import sys

from gameparlor import __version__
from gameparlor.boggle.options import HELP, Options
from gameparlor.program import encode_output, run_command


def main() -> int:
    return run_command("boggle", _run)


def _run() -> None:
    options = Options(sys.argv[1:])
    if options.batch or options.make:
        encode_output("utf-8")
    if options.help:
        print(HELP, end="")
    elif options.version:
        print(f"boggle {__version__}")
    elif options.define is not None:
        from gameparlor.boggle.words.definitions import require_definition

        print(require_definition(options.define))
    elif options.make:
        from gameparlor.boggle.batch.puzzles import print_puzzles

        print_puzzles(options, options.make)
    elif options.boards is not None:
        from gameparlor.boggle.batch.board_file import print_boards

        print_boards(options, options.boards)
    elif options.batch and options.boardspec:
        from gameparlor.boggle.batch.one_board import print_board

        print_board(options, options.boardspec)
    else:
        from gameparlor.boggle.solo.start import start

        start(options)
