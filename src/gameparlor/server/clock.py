"""The server's time, which stands still whenever the server does."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

TICK_SECONDS = 0.5
STALL_SECONDS = 1.5  # with no tick for this long, the process was stopped or starved


class Clock:
    def __init__(self) -> None:
        self.on_stall: Callable[[], None] = lambda: None  # called soon after the clock goes on
        self._loop = asyncio.get_running_loop()
        self._seen_at = self._loop.time()
        self._lost = 0.0
        self._stopped = False
        self._tick()

    def now(self) -> float:
        time = self._loop.time()
        if self._stopped or time - self._seen_at > STALL_SECONDS:
            self._lost += time - self._seen_at
            if not self._stopped:
                self._loop.call_soon(self.on_stall)
        self._seen_at = time
        return time - self._lost

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """For a time in which the server runs, but players get no answers."""
        self.now()
        self._stopped = True
        try:
            yield
        finally:
            self.now()
            self._stopped = False
            self._loop.call_soon(self.on_stall)

    def _tick(self) -> None:
        self.now()
        self._loop.call_later(TICK_SECONDS, self._tick)
