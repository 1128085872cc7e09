"""What a Dicey client knows of its table, and the move that its player is making."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from gameparlor.dicey import messages as m
from gameparlor.dicey.rules.records import PlayerStats
from gameparlor.dicey.ui.tumble import Tumble

if TYPE_CHECKING:
    from gameparlor.dicey.coach.advice import Review


class Ending:
    """The stat board's contents. Statistics and reviews come one by one."""

    def __init__(self, summary: m.Summary, mine: list[str]) -> None:
        self.summary = summary
        self.stats: dict[str, PlayerStats] = {}
        self.reviews: dict[str, Review] = {}
        self.cards = sorted(summary.cards, key=lambda card: (card.coached, -card.boxes.total))
        self.chosen = next((at for at, card in enumerate(self.cards) if card.name in mine), 0)
        self.showing_cards = False
        self.showing_review = False  # in place of the race, where there is no room for both

    def rename(self, new_names: Mapping[str, str]) -> None:
        for card in self.cards:
            card.name = new_names.get(card.name, card.name)
        self.stats = {new_names.get(name, name): stats for name, stats in self.stats.items()}


class Model:
    def __init__(self, table: str) -> None:
        self.table = table
        self.mine: list[str] = []
        self.view = m.View()
        self.skip_at = 0.0
        self.deadline: float | None = None  # when the game starts, or ends without the absent
        self.ending: Ending | None = None
        self.doubling = False
        self.tumble = Tumble()
        self.just_scored: tuple[str, int] | None = None  # a card's id, and the row
        self.is_new = False  # to the game, so that they are shown a tip
        self._start_move()

    def update(self, view: m.View, mine: list[str], now: float) -> None:
        old, before = self.view, self.current
        self.mine, self.view, self.skip_at = mine, view, now + view.skip_in
        self.deadline = None if view.seconds_left is None else now + view.seconds_left
        if (view.step, view.turn) != (old.step, old.turn):
            self._start_move()
            after = self.current
            if not (before and after and (before.id, before.boxes) == (after.id, after.boxes)):
                self.doubling = False  # it stays on from roll to roll, but not into a new turn

    def _start_move(self) -> None:
        self.lifted: frozenset[int] = frozenset()
        self.row: int | None = None  # the box that is chosen
        self.sent = False
        self.hint = ""

    @property
    def current(self) -> m.PlayerCard | None:
        view = self.view
        return next((card for card in view.cards if view.playing and card.id == view.turn), None)

    @property
    def my_card(self) -> m.PlayerCard | None:
        """The current card, if it is played at this terminal."""
        card = self.current
        return card if card and card.name in self.mine else None

    @property
    def has_card(self) -> bool:
        """Whether this terminal has a card in the game, without which it cannot skip anyone."""
        return any(card.name in self.mine for card in self.view.cards)

    def my_unfinished(self) -> list[m.PlayerCard]:
        dealt = (card for card in self.view.cards if card.id and card.name in self.mine)
        return [card for card in dealt if card.boxes.turns_left]
