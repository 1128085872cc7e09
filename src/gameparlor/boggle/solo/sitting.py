"""A solo sitting: its rounds, its clock and its score."""

import math
from collections.abc import Callable, Collection
from enum import Enum, auto
from typing import NamedTuple

from gameparlor.boggle.rules.board import Path
from gameparlor.boggle.rules.points import classic_points
from gameparlor.boggle.rules.words import WordRules
from gameparlor.boggle.solo.dealer import Deal
from gameparlor.boggle.solo.goal import Goal
from gameparlor.boggle.solo.records import Unfinished
from gameparlor.boggle.ui import pager
from gameparlor.boggle.ui.bindings import PagerAction
from gameparlor.boggle.ui.entry import Entry
from gameparlor.boggle.ui.pager import Pager, Section, Tab
from gameparlor.boggle.ui.tray import TrayView
from gameparlor.ui.bindings import Command
from gameparlor.ui.style import GOOD


class Phase(Enum):
    WAITING = auto()
    PLAYING = auto()
    PAUSED = auto()
    FINISHING = auto()
    SCORING = auto()
    OVER = auto()


class Tally(NamedTuple):
    words: int = 0
    points: int = 0

    @classmethod
    def of(cls, words: Collection[str]) -> Tally:
        return cls(len(words), sum(map(classic_points, words)))


class Sitting:
    def __init__(
        self,
        first: Deal,
        seconds: int | None,
        clock: Callable[[], float],
        offer: Callable[[str, Path], None],
    ) -> None:
        """`offer` is for each round's `Entry`. With no seconds, there is no clock."""
        self.seconds, self._clock, self._offer = seconds, clock, offer
        self.phase = Phase.WAITING
        self.rounds: list[tuple[Tally, Tally]] = []  # what was found, and what there was
        self.is_new = False  # to the game, so that they are shown a tip
        self._lay_out(first)

    def _lay_out(self, deal: Deal) -> None:
        board = deal.board
        self.deal, self.pager, self.tray = deal, Pager(), TrayView()
        self.entry = Entry(board, WordRules(board.variant.shortest), self._clock, self._offer)
        self.entry.words = {word: path for word in deal.found if (path := board.trace(word))}
        self.goal = Goal(deal.common, self.seconds, board.variant.language)
        self.hints, self.hint, self.praise = deal.hints, "", ""

    @property
    def seconds_left(self) -> float:
        return self._left if self.phase is Phase.PAUSED else self._ends_at - self._clock()

    def start(self, deal: Deal) -> None:
        self._lay_out(deal)
        self.run_for(self.seconds or math.inf, Phase.PLAYING)

    def run_for(self, seconds: float, phase: Phase) -> None:
        self._ends_at, self.phase = self._clock() + seconds, phase

    def pause(self) -> None:
        if self.phase is Phase.PLAYING:
            self._left, self.phase = self.seconds_left, Phase.PAUSED

    def resume(self) -> None:
        if self.phase is Phase.PAUSED:
            self.run_for(self._left, Phase.PLAYING)

    def merge_saved_progress(self, saved: Unfinished) -> None:
        """Take over the words and hints that another sitting saved for this board."""
        board, words = self.deal.board, self.entry.words
        if saved["board"] != board.spec:
            return
        missing = (word for word in saved["words"] if word not in words)
        if paths := {word: path for word in missing if (path := board.trace(word))}:
            self.entry.words = {**paths, **words}
        self.hints = max(self.hints, saved["hints"])
        if saved.get("could_be_known"):
            self.deal = self.deal._replace(is_fair=False)

    def take_hint(self) -> None:
        self.hint = self.goal.hint(self.entry.words)
        self.hints += bool(self.hint)

    def end(self) -> Tally:
        """Gives what was found."""
        deal, found = self.deal, sorted(self.entry.words)
        language = deal.board.variant.language
        common, rare = (
            [word for word in words if language.fold(word) not in self.entry.words]
            for words in (deal.common, deal.rare)
        )
        listed = [word for word in found if word in deal.known]
        there = Tally.of(listed + list(map(language.fold, common + rare)))
        self.rounds.append((Tally.of(found), there))
        bonus = [word for word in found if word not in deal.known]
        sections = [Section("You found:", pager.plain(pager.longest_first(listed)), GOOD)]
        sections.append(Section("Bonus words:", pager.plain(bonus), GOOD))
        mine = Tab(f"Found {len(found)}", sections)
        self.pager = Pager([mine, *pager.missed(common, rare, "You missed")], language)
        if not found:
            self.pager.perform(Command(PagerAction.SHOW_TAB, 1))
        self.phase = Phase.OVER
        return self.rounds[-1][0]
