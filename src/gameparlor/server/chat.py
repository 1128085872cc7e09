"""Rate limits on chat, and on the bell that a newcomer rings for a lone player."""

import math

from gameparlor.core import limits
from gameparlor.core.token_bucket import TokenBucket

TOO_MUCH = "That was not sent: too much chat at once."
ARRIVAL_SECONDS = 20  # between two rings
REPEATED_ARRIVAL_SECONDS = 600  # that the same newcomer must stay away to ring again


class ChatLimit:
    def __init__(self) -> None:
        self._buckets: dict[object, TokenBucket] = {}

    def allows(self, speaker: object, now: float) -> bool:
        if speaker not in self._buckets:
            self._forget_the_quiet(now)
            self._buckets[speaker] = TokenBucket(limits.CHATS_PER_SECOND, limits.CHAT_BURST, now)
        return self._buckets[speaker].spend(now)

    def _forget_the_quiet(self, now: float) -> None:
        self._buckets = {
            speaker: bucket
            for speaker, bucket in self._buckets.items()
            if bucket.left(now) < limits.CHAT_BURST
        }


class ArrivalLimit:
    __slots__ = ("_newcomer", "_seen_at")

    def __init__(self) -> None:
        self._newcomer: object = None
        self._seen_at = -math.inf

    def allows(self, newcomer: object, now: float) -> bool:
        is_repeat = newcomer == self._newcomer
        is_allowed = now - self._seen_at > (
            REPEATED_ARRIVAL_SECONDS if is_repeat else ARRIVAL_SECONDS
        )
        if is_allowed or is_repeat:
            self._newcomer, self._seen_at = newcomer, now
        return is_allowed
