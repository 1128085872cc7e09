"""What a client knows of the lobby, and the lines that it offers to choose from."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from gameparlor.core import lobby_messages as m
from gameparlor.core.game import Game, SoloGame
from gameparlor.core.messages import Leader, Listing
from gameparlor.core.names import LOUNGE


class Kind(Enum):
    RESUME = auto()
    JOIN = auto()
    OPEN = auto()
    COMPUTERS = auto()
    SOLO = auto()
    PERSONAL = auto()


class Offer(NamedTuple):
    """It stays the same while its table changes, so the cursor stays on it."""

    kind: Kind
    game: str = ""
    table: str = ""


class Model:
    def __init__(self, games: Sequence[Game], solo_games: Sequence[SoloGame]) -> None:
        self.games = {game.name: game for game in games}
        self.shared_games = [game.name for game in games if not game.is_personal]
        self.solo_games = {game.name: game for game in solo_games}
        self.name = ""  # once the server has taken it
        self.unfinished: list[m.Unfinished] = []
        self.page, self.page_at = m.TablePage(0, 1, [], []), 0.0
        self.company = m.Company(0, 0, [])
        self.leaders: dict[str, list[Leader]] = {}
        self.chosen: Offer | None = None  # the first, until the player moves

    def listing(self, offer: Offer) -> Listing | None:
        listings = self.page.lounges + self.page.tables
        return next((one for one in listings if (one.game, one.table) == offer[1:]), None)

    def offers(self) -> list[Offer]:
        tables = [one for one in self.page.tables if one.game in self.games]
        return [
            *(Offer(Kind.RESUME, one.game, one.table) for one in self.unfinished[:3]),
            *(Offer(Kind.JOIN, game, LOUNGE) for game in self.shared_games),
            *(Offer(Kind.JOIN, one.game, one.table) for one in tables),
            Offer(Kind.OPEN),
            *(Offer(Kind.COMPUTERS, game) for game in self.shared_games),
            *(
                Offer(Kind.PERSONAL, n, LOUNGE)
                for n, game in self.games.items()
                if game.is_personal
            ),
            *(Offer(Kind.SOLO, game) for game in self.solo_games),
        ]

    @property
    def current(self) -> Offer | None:
        """None if what was chosen has gone, so that a key meant for it lands on no other."""
        offers = self.offers()
        if self.chosen is None:
            return offers[0]
        return self.chosen if self.chosen in offers else None

    def step(self, step: int) -> None:
        offers, current = self.offers(), self.current
        self.chosen = offers[(offers.index(current) + step) % len(offers) if current else 0]
