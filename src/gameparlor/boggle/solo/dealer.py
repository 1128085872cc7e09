"""Deals the boards of a solo sitting, each with its words."""

from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

from gameparlor.boggle.options import Options
from gameparlor.boggle.rules.board import Board
from gameparlor.boggle.rules.cubes import Box
from gameparlor.boggle.rules.language import ENGLISH
from gameparlor.boggle.rules.words import ROUND_SECONDS
from gameparlor.boggle.solo import records
from gameparlor.boggle.solver.one_board import explain, solve
from gameparlor.boggle.words import dictionary, spell_checker

# With a long -w or a small --dict no board may be lively, so the best of so many is taken.
TRIES = 20


class Deal(NamedTuple):
    """The words are as they are spelled. Those that are never shown are only in `known`."""

    board: Board
    common: list[str]
    rare: list[str]
    known: frozenset[str]  # folded
    challenge: int | None = None  # where the challenge cube is
    is_fair: bool = True  # it could not have been seen before, so it may set a best
    found: tuple[str, ...] = ()  # in an earlier sitting
    hints: int = 0


class Dealer:
    def __init__(self, options: Options, debug: Callable[[Iterable[str]], None] | None) -> None:
        self.variant = options.variant()
        self.seconds = None if options.untimed else options.seconds or ROUND_SECONDS
        self._options, self._debug = options, debug
        self._has_tiers = options.dictionary is None and options.language is ENGLISH
        self._words = (
            dictionary.listed(options.language)
            if options.dictionary is None
            else options.load_words()
        )
        self._box = Box(self.variant, self._words.blocks)
        self._random = Random(options.seed)

    @property
    def name(self) -> str:
        """Of the variant, as its records are kept."""
        parts = [str(self.variant), f"{self.seconds} s" if self.seconds else "untimed"]
        return ", ".join(parts if self._options.dictionary is None else [*parts, "own list"])

    def first_deal(self, folder: Path) -> Deal:
        """The board that was given, or the untimed one that was left, or a new one."""
        options = self._options
        left = records.read(folder)["unfinished"].get(self.name)
        if left and options.seed is None and options.boardspec in (None, left["board"]):
            found, is_fair = tuple(left["words"]), not left.get("could_be_known")
            return self._solved(left["board"])._replace(
                challenge=left.get("challenge"), found=found, hints=left["hints"], is_fair=is_fair
            )
        if options.boardspec:
            return self._solved(options.boardspec)._replace(is_fair=False)
        return self.deal()

    def deal(self) -> Deal:
        deals = []
        for _ in range(TRIES):
            challenge = None
            if self._options.challenge:
                challenge = self._random.randrange(self.variant.cubes)
            deal = self._solved(self._box.roll(self._random, challenge))
            deals.append(deal._replace(challenge=challenge, is_fair=self._options.seed is None))
            if len(deal.common) >= self.variant.lively:
                break
        return max(deals, key=lambda deal: len(deal.common))

    def knows(self, word: str) -> bool:
        """For a word outside the list. A list that the player chose has the last say."""
        if self._options.dictionary is not None:
            return False
        return bool(spell_checker.known_words([word], self.variant.language))

    def _solved(self, boardspec: str) -> Deal:
        board, language = Board.of(boardspec, self.variant), self.variant.language
        if self._debug:
            self._debug(explain(board, self._words))
        words = solve(board, self._words)
        common, rare = dictionary.clean(words, language), list[str]()
        if self._has_tiers:
            common, rare = dictionary.by_commonness(common, language)
        return Deal(board, common, rare, frozenset(map(language.fold, words)))
