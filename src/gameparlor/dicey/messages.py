"""What a Dicey client and its table say to each other.

Each move names the `step` that it answers, so that a late or repeated one lands nowhere.
"""

from typing import Annotated

from msgspec import Meta, Struct

from gameparlor.core.names import BotLevel
from gameparlor.core.wire import Message, tagged_for, vocabulary
from gameparlor.dicey.rules.card import Card, Decision, Fill, Move, Places
from gameparlor.dicey.rules.dice import Dice
from gameparlor.dicey.rules.records import CardOutcome, PlayerStats, Points

GAME = "dicey"


class Settings(Struct, frozen=True):
    """Dicey has one set of rules."""


class PlayerCard(Struct, array_like=True):
    """A card in play."""

    id: str
    name: str
    level: BotLevel | None = None
    boxes: Card = Card()
    dice: Dice = ()  # of the turn in hand, which a skipped player comes back to
    rolls_left: int = 0
    coached: bool = False
    skipped: bool = False


class DiceyMessage(Message, frozen=True, tag=tagged_for(GAME)):
    pass


# From a client.


class Start(DiceyMessage, frozen=True):
    """This terminal's players are ready."""


class Play(DiceyMessage, frozen=True):
    step: int
    move: Move


class Lift(DiceyMessage, frozen=True):
    """The dice that are picked up so far, for the others to see."""

    step: int
    places: Places


class Hinted(DiceyMessage, frozen=True):
    card_id: str


class Skip(DiceyMessage, frozen=True):
    step: int


class Back(DiceyMessage, frozen=True):
    """This terminal's skipped players want their turns again."""


class Hurry(DiceyMessage, frozen=True):
    """The computer players are to get on with it, until a person has the turn."""


class Abort(DiceyMessage, frozen=True):
    pass


class Filed(DiceyMessage, frozen=True):
    card_id: str


class SharedStats(DiceyMessage, frozen=True):
    """A player's record, from their score file. The table passes it on to everyone."""

    stats: PlayerStats


# From the table.


class View(DiceyMessage, frozen=True):
    playing: bool = False
    cards: list[PlayerCard] = []
    turn: str = ""  # a card's id
    step: int = 0
    lifted: Places = ()
    skip_in: float = 0.0
    present: list[str] = []
    bots: list[BotLevel] = []
    ready: list[str] = []
    seconds_left: float | None = None  # until the game starts, or ends without the absent
    have_saved_games: list[str] = []


class Rolled(DiceyMessage, frozen=True):
    pass


class Scored(DiceyMessage, frozen=True):
    name: str
    before: Card
    dice: Dice
    fill: Fill


class CardResult(DiceyMessage, frozen=True):
    """A card for its player's score file. It comes again at each join until it is `Filed`."""

    card_id: Annotated[str, Meta(pattern=r"\Acard-[0-9a-f]{16}\Z")]
    name: str
    score: Points
    outcome: CardOutcome
    coached: bool


class Summary(DiceyMessage, frozen=True):
    """The end of a game: its complete cards, and how each was played."""

    cards: list[PlayerCard]
    decisions: dict[str, list[Decision]]
    winners: list[str]


REQUESTS = vocabulary(Abort, Back, SharedStats, Filed, Hinted, Hurry, Lift, Play, Skip, Start)
REPLIES = vocabulary(SharedStats, CardResult, Rolled, Scored, Summary, View)
