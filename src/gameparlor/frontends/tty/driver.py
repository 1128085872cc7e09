"""The driver for this process's own terminal: its modes, its signals and its speakers."""

import asyncio
import gc
import locale
import os
import signal
import sys
import termios
import tty
from contextlib import ExitStack, suppress

from gameparlor.client.driver import Listener
from gameparlor.errors import ParlorError
from gameparlor.frontends.driver import StreamDriver
from gameparlor.frontends.tty.speaker import Speaker, is_remote

FOREGROUND_POLL_SECONDS = 0.2


def require_terminal() -> None:
    if not (os.isatty(0) and os.isatty(1)):
        raise ParlorError("playing needs a terminal on standard input and output")
    if os.environ.get("TERM") == "dumb":
        raise ParlorError("playing needs a terminal that can move its cursor, and TERM is dumb")


def _locale_is_utf8() -> bool:
    # Python itself sets LC_CTYPE to C.UTF-8 when the user's locale is C, or is not installed.
    ctype = os.environ.get("LC_CTYPE", "").removeprefix("C.UTF-8")
    name = os.environ.get("LC_ALL") or ctype or os.environ.get("LANG", "")
    if "." in name or name in ("", "C", "POSIX"):
        return "utf" in name.lower()
    return locale.getencoding().lower().startswith("utf")  # a name such as en_IN does not say


def _in_foreground() -> bool:
    try:
        return os.tcgetpgrp(0) == os.getpgrp()
    except OSError:  # it is not the controlling terminal, so there is no job control
        return True


class TtyDriver(StreamDriver):
    def __init__(self) -> None:
        super().__init__(self._write_all, os.environ, unicode=_locale_is_utf8())
        self._loop = asyncio.get_running_loop()
        self._speaker, self.has_speakers = Speaker(), not is_remote()
        self._undo = ExitStack()  # of all that taking the terminal has changed
        self._poll: asyncio.TimerHandle | None = None

    def start(self, listener: Listener) -> None:
        self.listener = listener
        sys.setswitchinterval(0.001)  # so that background work cannot delay a key by 5 ms
        gc.freeze()  # a full collection of the imported modules would delay a key
        self._loop.add_signal_handler(signal.SIGWINCH, self._measure)
        self._add_job_control_handlers()
        for number in (signal.SIGTERM, signal.SIGHUP):
            self._loop.add_signal_handler(number, self._end, number)
        self._take_terminal()

    def stop(self) -> None:
        for number in (signal.SIGWINCH, signal.SIGTSTP, signal.SIGCONT):
            self._loop.remove_signal_handler(number)
        if self._poll:
            self._poll.cancel()
        super().stop()
        self._undo.close()

    def is_slow(self) -> bool:
        with suppress(termios.error):
            return termios.B0 < int(termios.tcgetattr(1)[5]) < termios.B38400
        return False

    def play_sound(self, samples: bytes) -> None:
        self._speaker.play(samples)

    def suspend(self) -> None:
        self._undo.close()
        self.listener.set_suspended(True)
        # SIGCONT too, or it would resume a second time, and flush the keys typed since the first.
        for number in (signal.SIGTSTP, signal.SIGCONT):
            self._loop.remove_signal_handler(number)
        os.killpg(0, signal.SIGTSTP)  # the whole job, as the tty would
        self._add_job_control_handlers()
        self._resume()

    def _add_job_control_handlers(self) -> None:
        self._loop.add_signal_handler(signal.SIGTSTP, self.suspend)
        self._loop.add_signal_handler(signal.SIGCONT, self._resume)

    def _resume(self) -> None:
        """The process was stopped, by whatever means, and the shell has had the terminal."""
        if self._poll:
            self._poll.cancel()
        self._undo.close()
        if _in_foreground():
            self._take_terminal()
            self.listener.set_suspended(False)
        else:
            # Touching the terminal would stop it again. And `fg` sends a running job no signal.
            self._poll = self._loop.call_later(FOREGROUND_POLL_SECONDS, self._resume)

    def _take_terminal(self) -> None:
        undo = self._undo
        # Raw, because in cbreak mode ^S would freeze the screen.
        undo.callback(self._restore_modes, tty.setraw(0, termios.TCSANOW))
        self.take_screen()
        undo.callback(self.give_screen_back)
        self._loop.add_reader(0, self._read)
        undo.callback(self._loop.remove_reader, 0)
        if os.isatty(2):
            # C libraries (ALSA, enchant) write their troubles there, over the game.
            stderr = os.dup(2)
            undo.callback(os.close, stderr)
            undo.callback(os.dup2, stderr, 2)
            with open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), 2)
        self._measure()

    @staticmethod
    def _restore_modes(modes: list[int | list[bytes | int]]) -> None:
        with suppress(termios.error):  # the terminal may have hung up
            if _in_foreground():
                termios.tcsetattr(0, termios.TCSAFLUSH, modes)

    def _measure(self) -> None:
        with suppress(OSError):
            self.resize(*os.get_terminal_size(1))

    def _read(self) -> None:
        data = b""
        with suppress(OSError):
            data = os.read(0, 2**16)
        if data:
            self.feed(data)
        else:
            self._loop.remove_reader(0)
            self._end(signal.SIGHUP)

    def _write_all(self, data: bytes) -> None:
        with suppress(OSError):  # if the terminal has hung up, reading finds that out
            while data:
                data = data[os.write(1, data) :]

    def _end(self, signal_number: int) -> None:
        self.listener.fail(SystemExit(128 + signal_number))
