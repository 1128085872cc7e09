"""One game of Dicey. It is kept whole, and no card ever moves to another that has players."""

from collections.abc import Collection

from msgspec import Struct

from gameparlor.core.match import Member
from gameparlor.core.names import BotLevel
from gameparlor.dicey.rules.card import Card, Decision
from gameparlor.dicey.rules.dice import Dice


class CardInPlay(Struct):
    id: str
    name: str
    level: BotLevel | None = None
    member: Member | None = None
    boxes: Card = Card()
    dice: Dice = ()  # of the turn in hand, which a skipped player comes back to
    rolls_left: int = 0
    coached: bool = False
    skipped: bool = False
    skips: int = 0  # since its last move
    decisions: list[Decision] = []
    in_opening_standings: bool = False  # release 1.0.0 counted a card before its game had ended

    @property
    def wants_turn(self) -> bool:
        return self.boxes.turns_left > 0 and not self.skipped


class DiceyGame(Struct):
    cards: list[CardInPlay] = []
    aborted: list[CardInPlay] = []
    turn: str = ""  # a card's id

    def current(self) -> CardInPlay | None:
        return next((card for card in self.cards if card.id == self.turn), None)

    def next_to_play(self) -> CardInPlay | None:
        ids = [card.id for card in self.cards]
        after = ids.index(self.turn) + 1 if self.turn else 0
        in_order = self.cards[after:] + self.cards[:after]
        return next((card for card in in_order if card.wants_turn), None)

    def unfinished(self) -> list[CardInPlay]:
        """People's cards only."""
        return [card for card in self.cards if card.member and card.boxes.turns_left]

    def someone_has_finished(self) -> bool:
        """With all their cards, so that a family's game is not ended by the first of them."""
        accounts = {card.member.account for card in self.cards if card.member}
        return bool(accounts - {card.member.account for card in self.unfinished() if card.member})

    def abort(self, names: Collection[str]) -> list[CardInPlay]:
        """Take these players' unfinished cards out. If one had the turn, it goes to the next."""
        aborted = [card for card in self.unfinished() if card.name in names]
        for card in aborted:
            card.skipped = True
        if self.current() in aborted:
            following = self.next_to_play()
            self.turn = following.id if following else ""
        self.cards = [card for card in self.cards if card not in aborted]
        self.aborted += aborted
        return aborted

    def leftovers(self) -> list[DiceyGame]:
        """When it has ended: a game alone for each name whose cards are unfinished."""
        cards = self.unfinished()
        names = dict.fromkeys(card.name for card in cards)
        return [DiceyGame([card for card in cards if card.name == name]) for name in names]
