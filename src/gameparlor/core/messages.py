"""The messages that every game shares."""

from enum import StrEnum, auto
from typing import Annotated, Any

from msgspec import Meta, Struct

from gameparlor.core import limits
from gameparlor.core.names import BotLevel
from gameparlor.core.refusal import RefusalKind
from gameparlor.core.wire import Message, vocabulary

VERSION = 2
PORT = 26445
CASUAL_PORT = 26446
SYSTEM_SOCKET = "/run/gameparlor/parlor.sock"
PRIVATE_SOCKET = "parlor.sock"  # in a server's data directory


def to_sign(challenge: bytes, certificate: bytes) -> bytes:
    """What proves a key. With the TLS certificate in it, no other server can pass the proof on."""
    return b"gameparlor hello\0" + challenge + certificate


# From a client.


class Hello(Message, frozen=True):
    version: int
    key: bytes = b""
    signature: bytes = b""


class Vouch(Message, frozen=True):
    """In place of a hello, from an SSH worker: who a visitor is. A guest has no key."""

    key: bytes
    address: str


class CheckMember(Message, frozen=True):
    """In place of a hello, from an SSH worker: whether to accept an offered key."""

    key: bytes
    address: str


class Join(Message, frozen=True):
    game: str
    table: str
    names: Annotated[list[str], Meta(max_length=limits.SEATS_PER_TABLE)]  # none, to watch
    terminal: Annotated[bytes, Meta(max_length=16)]  # the same across one process's connections
    take_over: bool = False
    settings: dict[str, Any] = {}
    private: bool = False  # for a table that this opens
    code: str = ""


class Leave(Message, frozen=True):
    keep_seat: bool = False  # for as long as if the connection had dropped


class Say(Message, frozen=True):
    text: Annotated[str, Meta(min_length=1, max_length=limits.CHAT_LENGTH)]


class SeatBots(Message, frozen=True):
    levels: Annotated[list[BotLevel], Meta(max_length=limits.BOTS_PER_TABLE)]
    keep: bool = False  # those already seated, of whom a client on a slow link may not know yet


class Act(StrEnum):
    MUTE = auto()
    UNMUTE = auto()
    REMOVE = auto()
    LOCK = auto()
    UNLOCK = auto()


class Moderate(Message, frozen=True):
    """For a table's owner, as is `ChangeSettings`."""

    act: Act
    name: str = ""


class ChangeSettings(Message, frozen=True):
    settings: dict[str, Any]


class AskTableInfo(Message, frozen=True):
    pass


class Ignore(Message, frozen=True):
    name: str
    ignored: bool = True


class ListTables(Message, frozen=True):
    game: str


class ListLeaders(Message, frozen=True):
    game: str


class Release(Message, frozen=True):
    name: str


class Ping(Message, frozen=True):
    """The server sends it straight back."""


# From the server.


class Greeting(Message, frozen=True):
    version: int
    challenge: bytes = b""
    casual_host: str | None = None  # the login name of the user who started a casual server


class Admitted(Message, frozen=True):
    is_guest: bool = False
    message_of_the_day: str = ""
    idle_seconds: int = 0  # after which an SSH visitor is let go
    public_host: str = ""  # the name by which friends reach this server, if its host has said
    choices: dict[str, dict[str, list[Any]]] = {}  # by game: the values that it has for a setting
    renames: dict[str, str] = {}  # the account's names, by the casefolded ones that they replaced


class Membership(Message, frozen=True):
    is_admitted: bool


class Welcome(Message, frozen=True):
    names: list[str]  # as they were first spelled, and marked if they are guests


class TableInfo(Message, frozen=True):
    owner: str | None
    people: list[str]
    muted: list[str]
    ignored: list[str]  # by whoever is sent this
    watchers: int
    locked: bool
    settings: dict[str, Any]
    code: str = ""  # of a private table, for its owner


class Arrived(Message, frozen=True):
    """For someone who was alone."""

    text: str


class Refused(Message, frozen=True):
    reason: str
    kind: RefusalKind = RefusalKind.FINAL


class Said(Message, frozen=True):
    name: str
    text: str


class Notice(Message, frozen=True):
    text: str


class Announcement(Message, frozen=True):
    """From the host. It may come at any time, even between a request and its reply."""

    text: str


class Listing(Struct, frozen=True):
    table: str
    activity: str
    players: list[str]
    game: str = ""
    locked: bool = False
    seconds_left: float | None = None


class Tables(Message, frozen=True):
    tables: list[Listing]


class Leader(Struct, frozen=True):
    name: str
    rating: int
    games: int
    average: float
    best: int
    best_word: str
    provisional: bool


class Leaders(Message, frozen=True):
    leaders: list[Leader]
    game: str = ""


class Released(Message, frozen=True):
    name: str


REQUESTS = vocabulary(Ignore, Join, Leave, ListLeaders, ListTables, Ping, Release)
TABLE_TALK = vocabulary(AskTableInfo, ChangeSettings, Moderate, Say, SeatBots)
REPLIES = vocabulary(
    Announcement, Arrived, Leaders, Notice, Ping, Refused, Said, TableInfo, Welcome
)
