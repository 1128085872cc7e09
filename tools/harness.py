"""Runs the real commands: a server on a free port, and clients in pseudo-terminals."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pyte

BIN = Path(sys.executable).parent
PATIENCE = 30
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
# Takes the pseudo-terminal as the controlling one, as a login would, and runs the command.
_LOGIN = 'exec "$@" <"$0" >"$0" 2>&1'


def environment(home: Path, **extra: str) -> dict[str, str]:
    """A user of their own, logged in over SSH so that no sound is played."""
    return {
        "PATH": f"{BIN}:{os.defpath}",
        "HOME": str(home),
        "LOGNAME": home.name,
        "TERM": "xterm-256color",
        "LANG": "C.UTF-8",
        "SSH_TTY": "/dev/pts/0",
        **extra,
    }


def cpu_seconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def memory_mib(pid: int, field: str = "VmRSS") -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


class Server:
    def __init__(self, folder: Path, *arguments: str, ulimit: str = "") -> None:
        self.folder, self._arguments, self._ulimit = folder, arguments, ulimit
        self.data_dir = folder / "server"
        self.port = 0
        self.start()

    def start(self) -> None:
        command = ["parlor-server", "--port", str(self.port), "--data-dir", str(self.data_dir)]
        if self._ulimit:
            command = ["bash", "-c", f'ulimit {self._ulimit}; exec "$@"', "bash", *command]
        with open(self.folder / "server.log", "w") as log:
            self.process = subprocess.Popen(
                [*command, *self._arguments], stderr=log, env=environment(self.folder)
            )
        deadline = time.monotonic() + PATIENCE
        while not (listening := re.search(r"(?s)port (\d+)\n.* open\n", self.log)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"the server did not start: {self.log}")
            time.sleep(0.01)
        self.port = int(listening[1])

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    @property
    def ssh_port(self) -> int:
        return int(re.findall(r"for SSH on .* port (\d+)", self.log)[0])

    @property
    def worker_pids(self) -> list[int]:
        pids = (int(pid) for pid in re.findall(r"SSH worker (\d+) started", self.log))
        return [pid for pid in pids if f"SSH worker {pid} ended" not in self.log]

    @property
    def log(self) -> str:
        return (self.folder / "server.log").read_text()

    def stop(self, how: int = signal.SIGKILL) -> int:
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class Terminal:
    def __init__(
        self,
        command: list[str],
        env: dict[str, str],
        size: tuple[int, int] = (80, 24),
        cwd: Path | None = None,
    ) -> None:
        self.master, self._slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.resize(*size)
        self._modes = termios.tcgetattr(self._slave)
        login = ["sh", "-c", _LOGIN, os.ttyname(self._slave), *command]
        self.process = subprocess.Popen(login, env=env, cwd=cwd, start_new_session=True)

    @property
    def text(self) -> str:
        return "\n".join(self.screen.display)

    @property
    def is_restored(self) -> bool:
        def balanced(on: bytes, off: bytes) -> bool:
            return self.output.rfind(on) <= self.output.rfind(off)

        return (
            termios.tcgetattr(self._slave) == self._modes
            and not self.screen.cursor.hidden
            and balanced(b"?1049h", b"?1049l")
            and balanced(b"?2004h", b"?2004l")
            and balanced(b"?7l", b"?7h")
            and balanced(b"?1000;1006h", b"?1000;1006l")
        )

    def resize(self, columns: int, rows: int) -> None:
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, keys: str) -> None:
        os.write(self.master, keys.encode())

    def paste(self, text: str) -> None:
        self.type(f"\x1b[200~{text}\x1b[201~")

    def place_of(self, text: str) -> tuple[int, int]:
        return next((s.index(text), y) for y, s in enumerate(self.screen.display) if text in s)

    def click(self, x: int, y: int) -> None:
        self.type(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def read(self, seconds: float) -> bool:
        """Take in one batch of output, if any comes in time."""
        if not select.select([self.master], [], [], seconds)[0]:
            return False
        self.feed(os.read(self.master, 2**16))
        return True

    def feed(self, data: bytes) -> None:
        self.output += data
        self._stream.feed(data)

    def settle(self, quiet: float = 0.1) -> None:
        while self.read(quiet):
            pass

    def wait_until(self, condition: Callable[[], object], what: str = "a condition") -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"waited for {what}, and the screen is:\n{self.text}")
            self.read(0.02)

    def wait_for(self, pattern: str) -> None:
        self.wait_until(lambda: re.search(pattern, self.text), pattern)

    def wait_for_exit(self) -> int:
        self.wait_until(lambda: self.process.poll() is not None, "the exit")
        self.settle(0.02)
        return self.process.returncode

    def hang_up(self) -> None:
        with suppress(OSError):
            os.close(self.master)
        self.master = -1

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.hang_up()
        os.close(self._slave)
