"""Counts what each account, Unix user and address takes, and refuses what is over its quota."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Literal

import msgspec

from gameparlor.core import limits
from gameparlor.core.limits import Quota
from gameparlor.core.match import Match
from gameparlor.core.refusal import RefusalError, RefusalKind
from gameparlor.core.time_share import TimeShare
from gameparlor.core.token_bucket import TokenBucket
from gameparlor.server.peer import Holder, Peer, holder_of_account

RETURNS_PER_SECOND, RETURN_BURST = 1, 20  # for an account that is past a quota

type Hourly = Literal["new_names", "joins", "games", "guesses"]
type Place = tuple[str, str]  # a game, and the name of a table
type SeatId = tuple[Place, str]


def too_many(what: str, holder: Holder, advice: str = "try again later") -> str:
    return f"too many {what.replace('_', ' ')} for your {holder.kind}: {advice}"


class Usage:
    def __init__(self, capacity: int, quotas: Mapping[str, Quota]) -> None:
        """`capacity` is the most connections that the server can hold."""
        self.quotas, self._capacity = quotas, capacity
        self._connections = Counter[Holder | None]()
        self._total = 0
        self._buckets: dict[tuple[Holder, Hourly], TokenBucket] = {}
        self._seats: dict[Holder, list[SeatId]] = {}  # some of which may have gone since
        self._returns: dict[int, TokenBucket] = {}  # by account
        self._time_shares: dict[Holder, TimeShare] = {}
        self._moved = asyncio.Event()

    def set_quotas(self, quotas: Mapping[str, Quota]) -> None:
        """Replace the quotas. An hourly count starts again if its limit has changed."""
        old_limits = {key: self._hourly(*key) for key in self._buckets}
        self.quotas = quotas
        for key, old_limit in old_limits.items():
            if self._hourly(*key) != old_limit:
                del self._buckets[key]

    def enter(self, origin: Holder | None) -> bool:
        """Count a connection. Return whether it is past the quota, and may only be for a seat."""
        if self._total >= self._capacity:
            raise RefusalError("the server is full: try again later", RefusalKind.LATER)
        quota, count = self.quotas[origin.kind] if origin else None, self._connections[origin]
        if origin and quota and count >= quota.connections + quota.seats:
            raise RefusalError(too_many("connections", origin), RefusalKind.LATER)
        self._connections[origin] += 1
        self._total += 1
        self._moved.set()
        return quota is not None and count >= quota.connections

    def exit(self, origin: Holder | None) -> None:
        self._connections[origin] -= 1
        if not self._connections[origin]:
            del self._connections[origin]
        self._total -= 1
        self._moved.set()

    async def wait_until_deserted(self, seconds: float) -> None:
        while True:
            self._moved.clear()
            try:
                await asyncio.wait_for(self._moved.wait(), None if self._total else seconds)
            except TimeoutError:
                return

    def time_share(self, origin: Holder | None) -> TimeShare:
        return self._time_shares.setdefault(origin, TimeShare()) if origin else TimeShare()

    def left(self, holder: Holder | None, what: Hourly) -> float:
        if holder is None:
            return math.inf
        bucket = self._buckets.get((holder, what))
        return bucket.left(time.monotonic()) if bucket else self._hourly(holder, what)

    def spend(self, holder: Holder | None, what: Hourly, count: float = 1) -> None:
        if holder and count:
            most, now = self._hourly(holder, what), time.monotonic()
            bucket = self._buckets.setdefault((holder, what), TokenBucket(most / 3600, most, now))
            bucket.charge(now, count)

    def reserve_return(self, account: int) -> float:
        """Return the seconds that `account` must wait before it next joins past a quota."""
        now = time.monotonic()
        bucket = self._returns.setdefault(
            account, TokenBucket(RETURNS_PER_SECOND, RETURN_BURST, now)
        )
        bucket.charge(now, 1)
        return max(0.0, -bucket.left(now) / RETURNS_PER_SECOND)

    def check_may_guess(self, peer: Peer) -> None:
        """Before a code is compared. Not even loopback is spared."""
        self.check(peer.address or peer.origin, "guesses")

    def count_wrong_guess(self, peer: Peer) -> None:
        self.spend(peer.address or peer.origin, "guesses")

    def check(self, holder: Holder | None, *kinds: Hourly) -> None:
        for what in kinds:
            if holder and self.left(holder, what) < 1:
                raise RefusalError(too_many(what, holder))

    def charge_match(self, match: Match, origins: Mapping[str, Holder]) -> dict[str, str]:
        """Count a recorded match. Return the names that are now past a quota, with the reasons."""
        members = {result.name: result.member for result in match.results if result.member}
        byte_share = len(msgspec.json.encode(match.detail)) / max(1, len(members))
        reasons = {}
        for name, member in members.items():
            for holder in (holder_of_account(member.account), origins.get(name)):
                self.spend(holder, "games", max(1, byte_share / limits.MATCH_BYTES_PER_GAME))
                if holder and self.left(holder, "games") < 1:
                    reasons[name] = too_many("games", holder)
        return reasons

    def take_seats(
        self,
        holders: Collection[Holder],
        place: Place,
        names: Iterable[str],
        is_taken: Callable[[SeatId], bool],
        given_up: Collection[str],
        *,
        is_return: bool,
    ) -> None:
        wanted = {(place, name) for name in names}
        for holder in holders:
            held = set(filter(is_taken, self._seats.get(holder, ())))
            seats = held - {(place, name) for name in given_up} | wanted
            quota = self.quotas[holder.kind]
            is_more = not (is_return or all(map(is_taken, wanted)))
            if is_more and len(seats) > quota.seats:
                raise RefusalError(too_many("seats", holder, "leave a table first"))
            if is_more and sum(at == place for at, _ in seats) > quota.seats_at_a_table:
                raise RefusalError(too_many("seats at this table", holder, "try another"))
            self._seats[holder] = list(held | wanted)

    def tidy(self, is_taken: Callable[[SeatId], bool]) -> None:
        for holder, what in list(self._buckets):
            if self.left(holder, what) >= self._hourly(holder, what):
                del self._buckets[holder, what]
        self._seats = {who: ids for who, ids in self._seats.items() if any(map(is_taken, ids))}
        now = time.monotonic()
        self._returns = {a: b for a, b in self._returns.items() if b.left(now) < RETURN_BURST}
        shares = self._time_shares.items()
        self._time_shares = {who: share for who, share in shares if who in self._connections}

    def _hourly(self, holder: Holder, what: Hourly) -> int:
        most: int = getattr(self.quotas[holder.kind], f"{what}_an_hour")
        return most
