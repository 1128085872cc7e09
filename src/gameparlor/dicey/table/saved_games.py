"""What the table keeps for players who are not there."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable

from msgspec import Struct

from gameparlor.core import limits
from gameparlor.dicey.rules.records import CardOutcome
from gameparlor.dicey.table.game import DiceyGame


class UnfiledCard(Struct, frozen=True):
    name: str
    score: int
    outcome: CardOutcome
    coached: bool


class SavedGames(Struct):
    """Each is held by a card's id, with the time at which it was put here."""

    games: dict[str, tuple[float, DiceyGame]] = {}
    unfiled: dict[str, tuple[float, UnfiledCard]] = {}  # not yet in their players' score files

    def add(self, game: DiceyGame, now: float) -> None:
        self.games[game.cards[0].id] = now, game

    def game_of(self, names: Collection[str]) -> str | None:
        """The key of a game that all these players are in, and that one of them has to finish."""
        for key, (_, game) in self.games.items():
            has_all = {card.name for card in game.cards}.issuperset(names)
            if has_all and any(card.name in names for card in game.unfinished()):
                return key
        return None

    def names_with_games(self) -> set[str]:
        return {card.name for _, game in self.games.values() for card in game.unfinished()}

    def unfiled_of(self, name: str) -> dict[str, UnfiledCard]:
        return {key: card for key, (_, card) in self.unfiled.items() if card.name == name}

    def tidy(self, now: float) -> None:
        _tidy(self.games, now, _first_account)
        _tidy(self.unfiled, now, lambda card: card.name)


def _first_account(game: DiceyGame) -> int:
    return next(card.member.account for card in game.cards if card.member)


def _tidy[T](kept: dict[str, tuple[float, T]], now: float, owner: Callable[[T], Hashable]) -> None:
    for key in [key for key, (since, _) in kept.items() if now - since > limits.KEPT_SECONDS]:
        del kept[key]
    while len(kept) > limits.KEPT_AT_A_TABLE:
        # From whoever has the most, so that a flood pushes out only its own.
        ((hoarder, _),) = Counter(owner(item) for _, item in kept.values()).most_common(1)
        del kept[next(key for key, (_, item) in kept.items() if owner(item) == hoarder)]
