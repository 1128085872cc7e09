"""Keeps keys that were meant for one screen from landing on the next."""

import math

QUIET_SECONDS = 0.5


class KeyGuard:
    """Once raised, it stays up until half a second passes without a key."""

    def __init__(self) -> None:
        self._up_until = self._last_key_at = -math.inf

    def put_up(self, now: float, at_least: float = 0) -> None:
        self._up_until = max(self._up_until, now + max(QUIET_SECONDS, at_least))

    def put_up_if_typing(self, now: float) -> None:
        if now < self._last_key_at + QUIET_SECONDS:
            self.put_up(now)

    def forget_typing(self) -> None:
        """The keys so far have done what they were meant to."""
        self._last_key_at = -math.inf

    def note_key(self, now: float) -> bool:
        """Gives whether the guard is up."""
        self._last_key_at = now
        if now >= self._up_until:
            return False
        self.put_up(now)
        return True
