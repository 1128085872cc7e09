"""Finds the words on many boards. It loads NumPy only when it is used, as that is slow."""

from collections import namedtuple
from collections.abc import Iterable, Iterator

from gameparlor.boggle.rules.board import Board
from gameparlor.boggle.rules.variant import Reuse
from gameparlor.boggle.solver.one_board import Words, as_word_list, check_min_length
from gameparlor.errors import ParlorError

Score = namedtuple("Score", ["words", "points"])


def solve_many(
    boardspecs: Iterable[str | Board],
    words: Words,
    min_length: int | None = None,
    reuse: Reuse = Reuse.NEVER,
) -> Iterator[list[str]]:
    """What `solve` gives for each board, lazily, and far faster on more than a few dozen."""
    from gameparlor.boggle.solver.trie_search import TrieSolver, in_batches

    check_min_length(min_length)
    solver = TrieSolver(as_word_list(words), min_length, reuse)
    for batch in in_batches(solver.solve, _specs(boardspecs, reuse)):
        yield from batch


def score_many(
    boardspecs: Iterable[str | Board],
    words: Words,
    min_length: int | None = None,
    reuse: Reuse = Reuse.NEVER,
) -> Iterator[Score]:
    """The number of words on each board, and their classic points."""
    from gameparlor.boggle.solver.trie_search import TrieSolver, in_batches

    check_min_length(min_length)
    solver = TrieSolver(as_word_list(words), min_length, reuse)
    for batch in in_batches(solver.score, _specs(boardspecs, reuse)):
        yield from map(Score._make, batch)


def _specs(boards: Iterable[str | Board], reuse: Reuse) -> Iterator[str]:
    if isinstance(boards, str) or not isinstance(boards, Iterable):
        raise ParlorError("give the boards as a list, or use solve for one")
    for board in boards:
        if not isinstance(board, Board):
            yield board
        elif board.reuse in (Reuse.NEVER, reuse):
            yield board.spec
        else:
            raise ParlorError(f"{board} has its own rule of reuse: pass that as reuse=")
