"""What every table remembers, whatever its game: who sits there, and its timers."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Protocol

from msgspec import Struct
from msgspec.structs import replace

from gameparlor.core.match import Member
from gameparlor.core.names import BotLevel

SEAT_TIMER = "seat:"  # followed by the player's name


class Participant(Protocol):
    """A part of a table's state that belongs to one player: a seat, a card or a round's words."""

    member: Member | None


class Seat(Struct):
    member: Member | None = None  # of a person
    level: BotLevel | None = None  # of a computer player
    present: bool = True


class TableState(Struct):
    """A game's state extends this, and gives `phase` its own type and first value."""

    phase: Any = None
    seats: dict[str, Seat] = {}
    timers: dict[str, float] = {}  # when each is due, by the table's clock
    time_is_up: bool = False  # the phase's timer has run out

    def people(self) -> list[str]:
        """The human players who are connected."""
        return [name for name, seat in self.seats.items() if seat.present and not seat.level]

    def get_seated_members(self) -> dict[str, Member]:
        """Return the people who have seats, connected or not."""
        return {name: seat.member for name, seat in self.seats.items() if seat.member}

    def longest_seated(self) -> str | None:
        return next((name for name, seat in self.seats.items() if seat.member), None)

    def bots(self) -> dict[str, BotLevel]:
        return {name: seat.level for name, seat in self.seats.items() if seat.level}

    def iter_participants(self) -> Iterator[tuple[str, Participant]]:
        """Yield each with its player's name. A game that stores a `Member` extends this."""
        yield from self.seats.items()

    def get_players(self) -> set[tuple[str, int]]:
        """Return the name and account of every person in the state."""
        return {(name, p.member.account) for name, p in self.iter_participants() if p.member}

    def merge_accounts(self, old_account: int, new_account: int) -> None:
        for _, participant in self.iter_participants():
            if participant.member and participant.member.account == old_account:
                participant.member = replace(participant.member, account=new_account)

    def rename_player(self, old_name: str, new_name: str) -> None:
        """A game that stores names extends this."""
        self.seats = rename_key(self.seats, old_name, new_name)
        self.timers = rename_key(self.timers, SEAT_TIMER + old_name, SEAT_TIMER + new_name)


def rename_key[V](mapping: Mapping[str, V], old_key: str, new_key: str) -> dict[str, V]:
    """Return a copy in the same order. Any earlier value of `new_key` is dropped."""
    return {
        new_key if key == old_key else key: value
        for key, value in mapping.items()
        if key != new_key
    }


def member_from_version_1(
    name: str, rating: dict[str, float] | None, account_of: Callable[[str], int]
) -> dict[str, Any] | None:
    """For migrations: version 1 stored a person's rating, and knew no accounts."""
    return {"account": account_of(name), "rating": rating} if rating else None


def seats_from_version_1(state: dict[str, Any], account_of: Callable[[str], int]) -> None:
    for name, seat in state["seats"].items():
        if not seat["level"]:
            seat["member"] = member_from_version_1(name, seat["rating"], account_of)
