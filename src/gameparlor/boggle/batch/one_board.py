"""`boggle -b` on one board."""

import sys

from gameparlor.boggle.options import Options
from gameparlor.boggle.rules.board import Board, spell_out
from gameparlor.boggle.solver.one_board import explain, solve


def score_line(boardspec: str, words: int, points: int) -> str:
    return f"{boardspec}\t{words}\t{points}\n"


def json_line(board: Board, words: list[str]) -> str:
    import json

    fold, points = board.variant.language.fold, board.variant.points
    found = [{"word": w, "points": points(fold(w)), "path": board.trace(w)} for w in words]
    return json.dumps({"board": board.spec, "words": found}, ensure_ascii=False) + "\n"


def print_board(options: Options, boardspec: str) -> None:
    board = Board.of(boardspec, variant := options.variant(boardspec))
    words = options.load_words(None if options.debug else spell_out(board.letters))
    if options.debug:
        sys.stderr.writelines(explain(board, words))
    found = solve(board, words)
    if options.score:
        points = sum(variant.points(variant.language.fold(word)) for word in found)
        sys.stdout.write(score_line(boardspec, len(found), points))
    elif options.format == "json":
        sys.stdout.write(json_line(board, found))
    else:
        sys.stdout.write("".join(f"{word}\n" for word in found))
