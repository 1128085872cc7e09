"""The messages that are about the whole parlor: who is there, past matches, and accounts."""

from typing import Annotated

from msgspec import Meta, Struct

from gameparlor.core import limits
from gameparlor.core.messages import Listing
from gameparlor.core.wire import Message, vocabulary

TABLES_ON_A_PAGE = 8
MATCHES_ON_A_PAGE = 50

type Count = Annotated[int, Meta(ge=0, lt=2**62)]

# From a client.


class EnterLobby(Message, frozen=True):
    name: str
    insist: bool = False  # on this name. Otherwise one of the account's own may stand in.


class TurnToPage(Message, frozen=True):
    page: Count


class SayInLobby(Message, frozen=True):
    text: Annotated[str, Meta(min_length=1, max_length=limits.CHAT_LENGTH)]


class AskWho(Message, frozen=True):
    after: Count = 0  # so many tables


class AskHistory(Message, frozen=True):
    name: str | None = None  # everyone's, if None
    before: Count | None = None  # a match's id


class AskMatch(Message, frozen=True):
    id: Count


class AskLinkCode(Message, frozen=True):
    pass


class Link(Message, frozen=True):
    code: str
    confirmed: bool = False


class Unlink(Message, frozen=True):
    pass


class AskKeys(Message, frozen=True):
    pass


class Revoke(Message, frozen=True):
    fingerprint: str


# From the server.


class Unfinished(Struct, frozen=True):
    game: str
    table: str
    names: list[str]


class InLobby(Message, frozen=True):
    name: str
    unfinished: list[Unfinished]


class TablePage(Message, frozen=True):
    page: int
    pages: int
    tables: list[Listing]
    lounges: list[Listing]


class Company(Message, frozen=True):
    playing: int
    idle: int
    idle_names: list[str]  # the latest to come


class SaidInLobby(Message, frozen=True):
    name: str
    text: str


class Who(Message, frozen=True):
    tables: list[Listing]
    idle: list[str]
    has_more: bool


class Placing(Struct, frozen=True):
    name: str
    score: int
    outcome: str
    rating_change: int | None


class PastMatch(Struct, frozen=True):
    id: int
    game: str
    table: str
    ended_at: str  # in UTC
    standard: bool
    players: list[Placing]


class History(Message, frozen=True):
    matches: list[PastMatch]  # the latest first


class MatchDetail(Message, frozen=True):
    match: PastMatch
    detail: str  # JSON, in the game's own form; empty if it would spoil today's daily game


class LinkCode(Message, frozen=True):
    code: str
    minutes: int


class LinkOffer(Message, frozen=True):
    names: list[str]  # of the other account


class Linked(Message, frozen=True):
    names: list[str]  # that this key now holds


class Keys(Message, frozen=True):
    fingerprints: list[str]  # the asker's own first
    names: list[str]  # that their account holds


REQUESTS = vocabulary(
    *(AskHistory, AskKeys, AskLinkCode, AskMatch, AskWho, EnterLobby, Link, Revoke),
    *(SayInLobby, TurnToPage, Unlink),
)
REPLIES = vocabulary(Company, History, InLobby, MatchDetail, SaidInLobby, TablePage)
