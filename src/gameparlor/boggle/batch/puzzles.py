"""`boggle --make`."""

import sys

from gameparlor.boggle.batch.one_board import json_line
from gameparlor.boggle.options import Options
from gameparlor.boggle.puzzles import sheets
from gameparlor.boggle.puzzles.maker import Maker


def print_puzzles(options: Options, count: int) -> None:
    words = None if options.dictionary is None else options.load_words()
    maker = Maker(options.variant(), options.hidden_words, words)
    boards = list(maker.boards(count, options.level, options.seed))
    if options.format == "html":
        sys.stdout.writelines(sheets.page(boards, maker.keys(boards), options.hidden_words))
    elif options.format == "json":
        sys.stdout.writelines(map(json_line, boards, maker.keys(boards), strict=True))
    else:
        sys.stdout.writelines(f"{board.spec}\n" for board in boards)
