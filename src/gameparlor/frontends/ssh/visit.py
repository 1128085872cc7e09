"""One visitor's SSH session, from their command to its exit status."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from time import perf_counter

import asyncssh

from gameparlor.client.connection import Connection
from gameparlor.client.online_app import OnlineApp
from gameparlor.client.player import Player
from gameparlor.client.session import Session
from gameparlor.core.messages import Admitted, Vouch
from gameparlor.errors import ParlorError, TextToShow, printable
from gameparlor.frontends.ssh import commands, limits
from gameparlor.frontends.ssh.door import Door
from gameparlor.frontends.ssh.driver import SshDriver
from gameparlor.frontends.ssh.prompt import LineEditor

log = logging.getLogger("parlor")

GUEST_NOTICE = "You have no SSH key, so your records are not kept."
GUEST_NOTICE_SECONDS = 5


class Visit(asyncssh.SSHServerSession[bytes]):
    def __init__(
        self,
        door: Door,
        key: bytes,
        refusal: str | None,
        on_admitted: Callable[[Visit], None],
        on_end: Callable[[Visit], None],
    ) -> None:
        self._door, self._key, self._on_admitted, self._on_end = door, key, on_admitted, on_end
        self._refusal = refusal
        self._loop = asyncio.get_running_loop()
        self._task: asyncio.Task[None] | None = None
        self._driver: SshDriver | None = None
        self._farewell = ""
        self._unread, self._input_has_ended = b"", False
        self._input_came = asyncio.Event()
        self._new_size: tuple[int, int] | None = None
        self._turn: asyncio.TimerHandle | None = None  # at which the input that waits is taken
        self._idle_timer: asyncio.TimerHandle | None = None
        self._typed_at = self._loop.time()

    def end(self, reason: str) -> None:
        self._farewell = reason
        if self._task:
            self._task.cancel()

    # For asyncssh.

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan
        chan.set_write_buffer_limits(limits.UNREAD_BYTES)
        self._address: str = chan.get_extra_info("peername")[0]
        self._origin = self._door.origin_of(self._address)
        self._time_share = self._door.time_share(self._origin)

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def session_started(self) -> None:
        self._door.visits.add(self)
        self._task = asyncio.create_task(self._run())
        self._task.add_done_callback(lambda _: self._door.visits.discard(self))

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._typed_at = self._loop.time()
        self._unread += data
        if len(self._unread) > limits.WINDOW_BYTES:
            self._channel.pause_reading()
        self._take_input()

    def eof_received(self) -> bool:
        self._input_has_ended = True
        self._input_came.set()
        return True  # a report is still to be written

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self._new_size = width, height
        self._take_input()

    def pause_writing(self) -> None:
        if self._driver:
            self._driver.set_stalled(True)

    def resume_writing(self) -> None:
        if self._driver:
            self._driver.set_stalled(False)

    def connection_lost(self, exc: Exception | None) -> None:
        self.end("")
        self._on_end(self)

    # The visit itself.

    async def _run(self) -> None:
        program, status = commands.LOBBY, 1
        try:
            words = commands.split(self._channel.get_command() or "")
            program = words[0] if words[0] in commands.programs(self._door) else program
            if self._refusal:
                raise ParlorError(self._refusal)
            with self._door.directories.reserve(self._key, self._origin) as directory:
                await self._serve(words, directory)
            status = 0
        except TextToShow as text:
            self._print(str(text).removesuffix("\n"))
            status = 0
        except ParlorError as error:
            self._complain(f"{program}: {error}")
        except asyncio.CancelledError:
            self._complain(f"{program}: {self._farewell}")
        except Exception:
            log.exception("a fault ended a visit from %s", self._address)
            self._complain(f"{program}: a fault in the server: its log says more")
        finally:
            self._driver = None
            for timer in (self._turn, self._idle_timer):
                if timer:
                    timer.cancel()
            self._channel.exit(status)

    async def _serve(self, words: list[str], folder: Path) -> None:
        with ExitStack() as stack:
            server = stack.enter_context(closing(await self._connect()))
            self._on_admitted(self)
            login = printable(self._channel.get_extra_info("username"))
            invitation = self._invitation(server.admission), ""
            player = Player(login, folder, invitation=invitation, is_visitor=True)
            wanted = await commands.carry_out(
                self._door,
                words,
                player,
                server,
                self._connect,
                self._prompt,
                is_terminal=self._has_terminal(),
            )
            if isinstance(wanted, str):
                self._print(wanted)
                return
            self._check_terminal()
            get_warning = self._door.directories.get_storage_warning
            if self._key and (warning := await asyncio.to_thread(get_warning, folder)):
                server.close()  # the server would time out during the prompt
                answer = await self._prompt(f"{warning}\nPlay anyway? (y/n) ")
                if answer.strip().lower() not in ("y", "yes"):
                    return
                server = stack.enter_context(closing(await self._connect()))
            session = Session(self._new_driver(), player, self._connect)
            app = wanted(session)
            if not self._key and not isinstance(app, OnlineApp):  # which says so in its chat
                self._loop.call_soon(session.notify, GUEST_NOTICE, GUEST_NOTICE_SECONDS)
            self._watch_for_idling(session, server.admission.idle_seconds)
            self._turn = self._loop.call_later(0.05, self._take_turn)  # for what was typed ahead
            await session.run(app, server)

    async def _connect(self) -> Connection:
        return await Connection.open(self._door.server, Vouch(self._key, self._address))

    def _invitation(self, admission: Admitted) -> str:
        host, port, *_ = self._channel.get_extra_info("sockname")
        host = admission.public_host or host.removeprefix("::ffff:")
        return f"ssh -t {host} " if port == 22 else f"ssh -p {port} -t {host} "

    def _check_terminal(self) -> None:
        if not self._has_terminal():
            raise ParlorError("playing needs a terminal: add -t to your ssh command")
        if self._channel.get_terminal_type() == "dumb":
            raise ParlorError("playing needs a terminal that can move its cursor, and TERM is dumb")

    def _has_terminal(self) -> bool:
        return self._channel.get_terminal_type() is not None

    def _new_driver(self) -> SshDriver:
        channel, term = self._channel, self._channel.get_terminal_type() or ""
        variables = channel.get_environment_bytes().items()
        environment = {name.decode(): value.decode(errors="replace") for name, value in variables}
        self._driver = SshDriver(
            self._write, environment | {"TERM": term}, channel.get_extra_info("socket")
        )
        self._driver.resize(*channel.get_terminal_size()[:2])
        return self._driver

    def _take_input(self) -> None:
        """A little at a time, so that a flood of keys or resizes delays nobody else."""
        driver = self._driver
        if not driver:
            self._input_came.set()
            return
        while (self._unread or self._new_size) and not self._turn:
            began = perf_counter()
            if (wait := self._time_share.wait(began)) > 0:
                self._turn = self._loop.call_later(wait, self._take_turn)
                return
            if self._new_size:
                size, self._new_size = self._new_size, None
                driver.resize(*size)
                driver.listener.handle(())
            else:
                data = self._unread[: limits.BYTES_AT_ONCE]
                self._unread = self._unread[len(data) :]
                driver.feed(data)
            self._time_share.charge(began, perf_counter())

    def _take_turn(self) -> None:
        self._turn = None
        self._take_input()
        if not self._unread:
            self._channel.resume_reading()

    def _watch_for_idling(self, session: Session, seconds: float) -> None:
        left = self._typed_at + seconds - self._loop.time()
        if left <= 0:
            self.end(f"you were let go after {seconds / 60:.0f} idle minutes")
            return
        if left > limits.IDLE_WARNING_SECONDS:
            wait = left - limits.IDLE_WARNING_SECONDS + 0.01
        else:
            wait = min(1.0, left)
            session.notify(f"Press a key within {left:.0f} s, or you will be let go.", wait + 0.1)
        self._idle_timer = self._loop.call_later(wait, self._watch_for_idling, session, seconds)

    async def _prompt(self, question: str) -> str:
        """Return one line of input, which is empty after ^C or a timeout."""
        self._write_text(question, to_stderr=True)
        echo = self._write_text if self._has_terminal() else lambda _: None
        editor = LineEditor(echo)
        with suppress(TimeoutError):
            async with asyncio.timeout(limits.PROMPT_TIMEOUT_SECONDS):
                while editor.line is None:
                    if self._unread:
                        self._unread = editor.feed(self._unread)
                    elif self._input_has_ended:
                        editor.feed_eof()
                    else:
                        self._input_came.clear()
                        await self._input_came.wait()
        echo("\n")
        return editor.line or ""

    def _print(self, text: str) -> None:
        self._write_text(f"{text}\n")

    def _complain(self, line: str) -> None:
        self._write_text(f"{printable(line)}\n", to_stderr=True)

    def _write_text(self, text: str, *, to_stderr: bool = False) -> None:
        if self._has_terminal():  # where both streams are the screen
            self._write(text.replace("\n", "\r\n").encode())
        elif not self._channel.is_closing():
            (self._channel.write_stderr if to_stderr else self._channel.write)(text.encode())

    def _write(self, data: bytes) -> None:
        if not self._channel.is_closing():
            self._channel.write(data)
