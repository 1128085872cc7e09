"""`boggle -b --boards`: streams a file of boards through the trie search."""

import sys
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial

from gameparlor.boggle.batch.board_reader import BoardFile
from gameparlor.boggle.batch.one_board import json_line, score_line
from gameparlor.boggle.options import Options
from gameparlor.boggle.rules.board import Board
from gameparlor.boggle.solver.trie_search import TrieSolver, in_batches

PROGRESS_SECONDS = 1.0


class Progress:
    """A count of boards on stderr, if someone is watching and the run is long."""

    def __init__(self) -> None:
        # Where the results themselves scroll by, a count would only be tangled in them.
        self._wanted = sys.stderr.isatty() and not sys.stdout.isatty()
        self._began = self._shown_at = time.monotonic()
        self._boards = 0
        self._line = ""

    def advance(self, boards: int) -> None:
        self._boards += boards
        now = time.monotonic()
        if self._wanted and now - self._shown_at >= PROGRESS_SECONDS:
            self._shown_at = now
            rate = self._boards / (now - self._began)
            self._show(f"boggle: {self._boards:,} boards, {rate:,.0f} a second")

    def close(self) -> None:
        if self._line:
            self._show("")

    def _show(self, line: str) -> None:
        print(line.ljust(len(self._line)), end="\r", file=sys.stderr, flush=True)
        self._line = line


def _scores(solver: TrieSolver, boardspecs: Sequence[str]) -> list[str]:
    scores = zip(boardspecs, solver.score(boardspecs), strict=True)
    return [score_line(boardspec, words, points) for boardspec, (words, points) in scores]


def _words(solver: TrieSolver, boardspecs: Sequence[str]) -> list[str]:
    lines = zip(boardspecs, solver.lines(boardspecs), strict=True)
    return [f"{boardspec}\t{words}\n" for boardspec, words in lines]


def _json(options: Options, solver: TrieSolver, boardspecs: Sequence[str]) -> list[str]:
    boards = (Board.of(spec, options.variant(spec)) for spec in boardspecs)
    return list(map(json_line, boards, solver.solve(boardspecs), strict=True))


def print_boards(options: Options, path: str) -> None:
    source, name = (0, "standard input") if path == "-" else (path, path)
    with open(source, encoding="utf-8", errors="replace") as file:
        boards = BoardFile(file, name, options.check_board)
        solver = TrieSolver(options.load_words(), options.min_length, options.reuse)
        if options.debug:
            print(solver.describe(), file=sys.stderr)
        form = partial(_json, options) if options.format == "json" else _words
        with closing(Progress()) as progress:
            for lines in in_batches(partial(_scores if options.score else form, solver), boards):
                sys.stdout.write("".join(lines))
                progress.advance(len(lines))
    if boards.error:
        sys.stdout.flush()
        raise boards.error
