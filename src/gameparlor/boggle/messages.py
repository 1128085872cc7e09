"""What an mboggle client and its table say to each other."""

from enum import StrEnum, auto
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from gameparlor.boggle.rules.boardspec import shape_of
from gameparlor.boggle.rules.multiplayer import Choice, Phase, TableRules, Verdict
from gameparlor.core import limits
from gameparlor.core.names import BotLevel
from gameparlor.core.wire import Message, tagged_for, vocabulary

GAME = "mboggle"
MOST_ROUNDS = 20


class Settings(Struct, frozen=True, omit_defaults=True):
    seconds: Annotated[int, Meta(ge=1, le=limits.ROUND_SECONDS)] | None = None
    board: Annotated[str, Meta(max_length=41)] | None = None
    size: Annotated[str, Meta(pattern=r"\A[3-6]x[3-6]\Z")] | None = None
    shortest: Annotated[int, Meta(ge=3, le=12)] | None = None
    language: Annotated[str, Meta(max_length=16)] | None = None
    rounds: Annotated[int, Meta(ge=1, le=MOST_ROUNDS)] | None = None

    @classmethod
    def of(cls, rules: TableRules, board: str | None = None) -> Settings:
        return cls(board=board, **asdict(rules))

    def rules(self) -> TableRules:
        """The defaults, for whatever is not asked for."""
        asked = {field: value for field, value in asdict(self).items() if value is not None}
        if board := asked.pop("board", None):
            asked["size"] = "{}x{}".format(*shape_of(board))
        rules = TableRules(**asked)
        usual = replace(rules, shortest=None)
        return usual if usual.variant.shortest == self.shortest else rules


class Status(StrEnum):
    """The manual's eleven states."""

    INVITED = auto()
    READY = auto()
    PASSING = auto()
    VIEWING = auto()
    PLAYING = auto()
    DONE = auto()
    DECIDING = auto()
    YES = "votes yes"
    NO = "votes no"
    ABSTAINS = auto()
    AUTHOR = "--------"


class BoggleMessage(Message, frozen=True, tag=tagged_for(GAME)):
    pass


# From a client.


class Ready(BoggleMessage, frozen=True):
    playing: bool


class Word(BoggleMessage, frozen=True):
    """A word is sent as its path, which takes no search to check."""

    round: int
    path: Annotated[bytes, Meta(max_length=36)]


class Done(BoggleMessage, frozen=True):
    """The player has no more words. Before the bell, that can be taken back."""

    round: int
    done: bool = True


class Vote(BoggleMessage, frozen=True):
    round: int
    place: int  # on the ballot
    choice: Choice


class Veto(BoggleMessage, frozen=True):
    """No, to this word and to the rest of its author's."""

    round: int
    place: int


class Withdraw(BoggleMessage, frozen=True):
    round: int
    place: int


# From the table.


class Row(Struct, frozen=True, array_like=True):
    name: str
    status: Status
    present: bool
    level: BotLevel | None
    tray: int | None
    total: int
    games: int
    rating: int
    rating_change: int | None = None  # in the last round


class View(BoggleMessage, frozen=True):
    phase: Phase = Phase.INVITING
    round: int = 0
    letters: str = ""
    rules: TableRules = TableRules()  # of the round in play, or else of the next
    seconds_left: float | None = None  # of the phase
    rows: list[Row] = []
    series_played: int = 0  # rounds
    series: dict[str, int] = {}  # points


class Ack(BoggleMessage, frozen=True):
    word: str
    refusal: str = ""


class Counts(BoggleMessage, frozen=True):
    words: dict[str, int]


class AcceptedWords(BoggleMessage, frozen=True):
    """The words that the table has from a player who has come back."""

    round: int
    letters: str
    words: list[str]
    rules: TableRules


class Results(BoggleMessage, frozen=True):
    """Each list of words is one string, with spaces between them."""

    round: int = 0
    words: dict[str, str] = {}  # by player
    doubtful: dict[Verdict, str] = {}  # those that no dictionary knows
    common: str = ""  # the tray's words that may be shown
    rare: str = ""
    letters: str = ""
    rules: TableRules = TableRules()


class Ballot(BoggleMessage, frozen=True):
    words: list[str]
    votes: dict[str, list[Choice | None]]  # each voter's, in the order of the words


class Voted(BoggleMessage, frozen=True):
    name: str
    places: list[int]
    choice: Choice


class Rulings(BoggleMessage, frozen=True):
    verdicts: list[tuple[str, Verdict]]


class DailyStanding(BoggleMessage, frozen=True):
    """How the day stands. Until the player has played, it says only how many others have."""

    day: str
    players: int
    streak: int  # days running that this account has played
    place: int | None = None
    ranking: list[tuple[str, int]] = []  # the best
    points: int = 0
    words: list[str] = []  # that scored
    only_yours: list[str] = []
    seconds_left: float | None = None  # until the next day's board can be played


REQUESTS = vocabulary(Done, Ready, Veto, Vote, Withdraw, Word)
REPLIES = vocabulary(
    AcceptedWords, Ack, Ballot, Counts, DailyStanding, Results, Rulings, View, Voted
)
