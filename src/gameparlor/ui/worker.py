"""Slow work, such as anything with a file, done without holding up anyone's keys."""

from collections import deque
from collections.abc import Callable
from functools import partial

from gameparlor.errors import ParlorError, describe
from gameparlor.ui.host import Followup, Host


class Worker:
    """Does its jobs one at a time, in order. Separate workers do not wait for each other."""

    def __init__(self, host: Host, report: Callable[[str], None]) -> None:
        """`report` is given the cause of a failure, unless the job says what to do with it."""
        self._host, self._report = host, report
        self._waiting: deque[Callable[[], None]] = deque()
        self._busy = False

    def run[R](
        self,
        work: Callable[[], R],
        then: Callable[[R], None] = lambda _: None,
        failed: Callable[[str], None] | None = None,
    ) -> None:
        def attempt() -> Followup:
            try:
                return partial(self._finish, partial(then, work()))
            except (ParlorError, OSError) as error:
                return partial(self._finish, partial(failed or self._report, describe(error)))

        def start() -> None:
            self._busy = True
            self._host.offload(attempt)

        self.after(start)

    def after(self, callback: Callable[[], None]) -> None:
        """Call back once the jobs that have been given so far are done."""
        self._waiting.append(callback)
        self._go_on()

    def _finish(self, followup: Followup) -> None:
        followup()
        self._busy = False
        self._go_on()

    def _go_on(self) -> None:
        while self._waiting and not self._busy:
            self._waiting.popleft()()
