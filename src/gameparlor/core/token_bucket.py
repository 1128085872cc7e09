"""A limit on how often something may happen."""


class TokenBucket:
    """Allows `burst` at once, and refills at `rate` a second."""

    __slots__ = ("_at", "_burst", "_left", "_rate")

    def __init__(self, rate: float, burst: float, now: float) -> None:
        self._rate, self._burst, self._left, self._at = rate, burst, burst, now

    def left(self, now: float) -> float:
        return min(self._burst, self._left + (now - self._at) * self._rate)

    def spend(self, now: float) -> bool:
        left = self.left(now)
        if left < 1:
            return False
        self._left, self._at = left - 1, now
        return True

    def charge(self, now: float, cost: float) -> None:
        """Spend `cost` even if less is left, for work that has been done already."""
        self._left, self._at = self.left(now) - cost, now
