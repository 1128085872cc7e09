"""Boggle as a library: trace a word, solve one board or many, make puzzles and define words."""

from gameparlor.boggle.puzzles.make import make
from gameparlor.boggle.rules.board import Board
from gameparlor.boggle.rules.points import classic_points
from gameparlor.boggle.rules.variant import Reuse
from gameparlor.boggle.solver.many_boards import Score, score_many, solve_many
from gameparlor.boggle.solver.one_board import solve
from gameparlor.boggle.words.definitions import define
from gameparlor.boggle.words.dictionary import builtin
from gameparlor.boggle.words.wordlist import WordList

__all__ = [
    "Board",
    "Reuse",
    "Score",
    "WordList",
    "builtin",
    "classic_points",
    "define",
    "make",
    "score_many",
    "solve",
    "solve_many",
]
