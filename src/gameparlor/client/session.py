"""One player's visit: a terminal, a connection, and a stack of apps of which the top one shows.

A session shares nothing with any other, and never blocks, so one process can run hundreds.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

from gameparlor.client.driver import Driver
from gameparlor.client.online_app import OnlineApp
from gameparlor.client.player import Player
from gameparlor.errors import ParlorError
from gameparlor.ui.app import App
from gameparlor.ui.events import Event
from gameparlor.ui.host import Followup
from gameparlor.ui.style import BAD

if TYPE_CHECKING:
    from gameparlor.client.connection import Connection
    from gameparlor.core.wire import Message

# A timer that is this close to the time wanted is left as it is, which saves each key some work.
_TIMER_SLACK = 0.005


class Session:
    """It is the `Host` of its apps, and the `Listener` of its driver."""

    def __init__(
        self,
        driver: Driver,
        player: Player,
        connect: Callable[[], Awaitable[Connection]] | None = None,
    ) -> None:
        """`connect` is called after each drop, and at the start unless `run` is given a connection.

        Solo play needs none.
        """
        self.player = player
        self._driver, self._connect = driver, connect
        self._loop = asyncio.get_running_loop()
        self._apps: list[App] = []
        self._ended: asyncio.Future[None] = self._loop.create_future()
        self._connection: Connection | None = None
        self._expected: dict[str, type[Message]] = {}
        self._jobs: set[asyncio.Future[Followup]] = set()
        self._frame_is_due = False
        self._timer: asyncio.TimerHandle | None = None

    async def run(self, app: App, connection: Connection | None = None) -> None:
        """Run until this app is done. A fault in any app, or a refusal, is raised from here."""
        if not self._connect:
            await self._run_on_the_terminal(app)
            return
        from gameparlor.client.reconnector import REPLIES, Reconnector  # not for local solo play

        self._expected |= REPLIES
        connection = connection or await self._connect()
        reconnector = Reconnector(connection, self._connect, self._expected, self)
        listening = asyncio.create_task(reconnector.run())
        listening.add_done_callback(self._raise_its_fault)
        try:
            await self._run_on_the_terminal(app)
            listening.cancel()
            await asyncio.wait([listening])
            await reconnector.flush()
        finally:
            listening.cancel()
            reconnector.close()

    # For the apps.

    @property
    def has_speakers(self) -> bool:
        return self._driver.has_speakers

    @property
    def link_is_slow(self) -> bool:
        return self._driver.is_slow()

    def clock(self) -> float:
        return self._loop.time()

    def offload(self, work: Callable[[], Followup]) -> None:
        job = self._loop.run_in_executor(None, work)
        self._jobs.add(job)
        job.add_done_callback(self._finish_job)

    def open(self, app: App) -> None:
        self._apps.append(app)
        if isinstance(app, OnlineApp):
            self._expected |= app.replies  # for good, as some may come after it has closed
            if self._connection:
                app.connected(self._connection)
        self.refresh()

    def ring(self) -> None:
        self._driver.ring()

    def play_sound(self, samples: bytes) -> None:
        self._driver.play_sound(samples)

    def repaint(self) -> None:
        self._driver.invalidate()

    def suspend(self) -> None:
        self._driver.suspend()

    # For the driver.

    def handle(self, events: Sequence[Event]) -> None:
        try:
            for event in events:
                if self._apps:
                    self._apps[-1].handle(event)
                    self._close_finished_apps()
            self._draw()
        except Exception as error:
            self.fail(error)

    def refresh(self) -> None:
        """Draw soon: once, however many changes come before that."""
        if not self._frame_is_due:
            self._frame_is_due = True
            self._loop.call_soon(self.handle, ())

    def notify(self, text: str, seconds: float) -> None:
        if self._apps:
            self._apps[-1].notify(text, BAD, seconds)
            self.refresh()

    def set_suspended(self, suspended: bool) -> None:
        for app in self._apps:
            app.set_suspended(suspended)
        self.refresh()

    def fail(self, error: BaseException) -> None:
        if not self._ended.done():
            self._ended.set_exception(error)

    # For the reconnector.

    def connected(self, connection: Connection) -> None:
        self._connection = connection
        for app in self._online_apps():
            app.connected(connection)
        self.refresh()

    def disconnected(self, cause: str) -> None:
        self._connection = None
        for app in self._online_apps():
            app.disconnected(cause)
        self.refresh()

    def receive(self, message: Message) -> None:
        for app in reversed(self._online_apps()):
            if message.__struct_config__.tag in app.replies:
                try:
                    app.receive(message)
                except ParlorError as error:
                    self._end_top_app(error)
                self.refresh()
                return

    async def _run_on_the_terminal(self, app: App) -> None:
        self._driver.start(self)
        try:
            self.open(app)
            await self._ended
        finally:
            self._ended.cancel()
            if self._timer:
                self._timer.cancel()
            self._driver.stop()
        while self._jobs:  # such as writing a score file
            await asyncio.wait(self._jobs)

    def _online_apps(self) -> list[OnlineApp]:
        return [app for app in self._apps if isinstance(app, OnlineApp)]

    def _end_top_app(self, error: ParlorError) -> None:
        """The app that opened it is told why. If there is none, the session ends with that."""
        if len(self._apps) < 2:
            self.fail(error)
        else:
            self._apps[-1].quit()
            self._close_finished_apps(str(error))

    def _close_finished_apps(self, cause: str = "") -> None:
        while self._apps and self._apps[-1].done:
            app = self._apps.pop()
            if isinstance(app, OnlineApp):
                app.on_close()
            if self._apps:
                self._apps[-1].on_return(cause)
            elif not self._ended.done():
                self._ended.set_result(None)

    def _draw(self) -> None:
        self._frame_is_due = False
        self._close_finished_apps()
        if self._ended.done() or not self._apps:
            return
        app, driver = self._apps[-1], self._driver
        canvas = app.render(*driver.size, colour=driver.colour, blocks=driver.unicode)
        driver.show(canvas, mouse=app.uses_mouse)
        if canvas.redraw_in is not None:
            self._draw_again_at(self._loop.time() + canvas.redraw_in)

    def _draw_again_at(self, due: float) -> None:
        if self._timer:
            if self._timer.when() <= due + _TIMER_SLACK:
                return
            self._timer.cancel()
        self._timer = self._loop.call_at(due, self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        self.handle(())

    def _finish_job(self, job: asyncio.Future[Followup]) -> None:
        self._jobs.remove(job)
        try:
            job.result()()
        except ParlorError as error:
            self._end_top_app(error)
        except Exception as error:
            self.fail(error)
        self.refresh()

    def _raise_its_fault(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self.fail(error)
