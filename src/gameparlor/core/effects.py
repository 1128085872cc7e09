"""What a table asks the server to do."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from msgspec import Struct

from gameparlor.core.match import Match
from gameparlor.core.wire import Message


class Send(Struct, frozen=True):
    message: Message
    to: str | None = None  # everyone, if None


class Job(Struct, frozen=True):
    """Slow work, done off the event loop. The table is given its result."""

    work: Callable[[], object]
    queue: str = ""  # jobs wait only for those in their own queue


class Entry(NamedTuple):
    """One account's match of a day."""

    account: int
    name: str
    score: int
    detail: str  # JSON


class DailyTry(NamedTuple):
    day: str
    deal: str  # what everyone gets on that day, in the game's own form


class Archive(Protocol):
    """What a table may ask of its game's records."""

    def today(self) -> str: ...

    def seed(self, day: str) -> int:
        """The same for a day on this server, and not to be worked out from the date."""

    def get_seconds_until_end(self, day: str) -> float: ...

    def get_deal(self, day: str) -> str | None:
        """Return the day's deal, if anyone has begun a try on it."""

    def has_tried(self, account: int, day: str) -> bool:
        """Return whether `account` has finished a try on `day`, or begun one at another table."""

    def entries(self, day: str) -> list[Entry]: ...

    def days_played(self, account: int) -> set[str]: ...


class Query(Struct, frozen=True):
    """Like a job, but it reads the records, once all that came before it is among them."""

    work: Callable[[Archive], object]


class Save(Struct, frozen=True):
    """Store the table. Every send of the same answer, or a later one, waits for the commit."""


class Journal(Struct, frozen=True, gc=False):
    """Write a player's message down, to be played back on the stored table after a crash.

    That costs microseconds however large the table is, and nothing waits for it.
    """

    name: str
    message: Message


# A match is recorded in the same commit that stores its table, so that it can never count twice.
type Effect = Send | Job | Query | Save | Journal | Match
