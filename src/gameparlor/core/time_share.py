"""Keeps a group of connections from having the event loop to itself."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import perf_counter

BURST_SECONDS = 0.004
SHARE = 0.5  # of the server's time


class TimeShare:
    """Work puts the group in debt, which time pays off. While that is large, its frames wait."""

    __slots__ = ("__weakref__", "_paid_at")

    def __init__(self) -> None:
        self._paid_at = 0.0

    def wait(self, now: float) -> float:
        """The seconds until the group may have more work done, which is not positive if it may."""
        return self._paid_at - now - BURST_SECONDS

    def charge(self, began: float, ended: float) -> None:
        self._paid_at = max(self._paid_at, began) + (ended - began) / SHARE

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        while (seconds := self.wait(perf_counter())) > 0:
            await asyncio.sleep(seconds)
        began = perf_counter()
        try:
            yield
        finally:
            self.charge(began, perf_counter())
