"""All that a Dicey table remembers. A change to these types needs a step in migrations.py."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum, auto

from msgspec import Struct, field
from msgspec.structs import replace

from gameparlor.core.seats import Participant, TableState, rename_key
from gameparlor.dicey.rules.card import MAX_CARDS, Move, Places
from gameparlor.dicey.rules.records import PlayerStats
from gameparlor.dicey.table.game import CardInPlay, DiceyGame
from gameparlor.dicey.table.saved_games import SavedGames


class Phase(StrEnum):
    GATHERING = auto()
    PLAYING = auto()


class LastGame(Struct):
    """For the stat board, which players who come back are shown too."""

    cards: list[CardInPlay]
    winners: list[str]  # card ids
    stats: dict[str, PlayerStats] = {}


class State(TableState):
    phase: Phase = Phase.GATHERING
    wanted: dict[str, int] = {}  # cards, by name, with those who have waited longest first
    ready: set[str] = set()
    game: DiceyGame = field(default_factory=DiceyGame)  # in progress
    step: int = 0
    moved_at: float = 0.0
    lifted: Places = ()
    bot_move: Move | None = None
    saved: SavedGames = field(default_factory=SavedGames)
    last_game: LastGame | None = None

    def iter_cards(self) -> Iterator[CardInPlay]:
        for game in (self.game, *(game for _, game in self.saved.games.values())):
            yield from game.cards + game.aborted
        if self.last_game:
            yield from self.last_game.cards

    def iter_participants(self) -> Iterator[tuple[str, Participant]]:
        yield from super().iter_participants()
        yield from ((card.name, card) for card in self.iter_cards())

    def rename_player(self, old_name: str, new_name: str) -> None:
        super().rename_player(old_name, new_name)
        self.wanted = rename_key(self.wanted, old_name, new_name)
        self.ready = {new_name if name == old_name else name for name in self.ready}
        for card in self.iter_cards():
            if card.name == old_name:
                card.name = new_name
        for card_id, (saved_at, unfiled) in self.saved.unfiled.items():
            if unfiled.name == old_name:
                self.saved.unfiled[card_id] = saved_at, replace(unfiled, name=new_name)
        if self.last_game and (stats := self.last_game.stats.pop(old_name, None)):
            self.last_game.stats[new_name] = replace(stats, name=new_name)

    def line_up(self, names: Collection[str]) -> DiceyGame:
        """What these players would play: their saved game, or a new one whose cards have no id."""
        if key := self.saved.game_of(names):
            return self.saved.games[key][1]
        cards, turns, taken = list[CardInPlay](), list[int](), Counter[int]()
        for name, count in self.wanted.items():
            member = self.seats[name].member
            if name in names and member:
                cards += (CardInPlay("", name, member=member) for _ in range(count))
                turns += range(taken[member.account], taken[member.account] + count)
                taken[member.account] += count
        # If there are too many, each account gets a card before any gets another.
        chosen = sorted(range(len(cards)), key=turns.__getitem__)[:MAX_CARDS]
        cards = [cards[index] for index in sorted(chosen)]
        cards += (CardInPlay("", name, level) for name, level in self.bots().items())
        return DiceyGame(cards[:MAX_CARDS])

    def waits_only_for_the_absent(self) -> bool:
        """Someone has finished, and none of those who have not is here."""
        waited_for = {card.name for card in self.game.unfinished() if not card.skipped}
        absent = bool(waited_for) and waited_for.isdisjoint(self.people())
        return absent and self.game.someone_has_finished()

    def is_abandoned(self) -> bool:
        """Nobody has finished, nobody is playing on, and someone else is here for the table."""
        cards = self.game.unfinished()
        if any(card.name in self.seats and not card.skipped for card in cards):
            return False
        return bool(self.people()) and not self.game.someone_has_finished()

    def owing_stats(self, names: Sequence[str]) -> list[str]:
        if not self.last_game:
            return []
        played = {card.name for card in self.last_game.cards}
        return [name for name in names if name in played and name not in self.last_game.stats]
