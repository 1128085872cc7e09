"""A visitor's terminal, at the far end of a link that may be slow."""

import socket
import struct
from collections.abc import Callable, Mapping
from contextlib import suppress

from gameparlor.frontends.driver import StreamDriver
from gameparlor.frontends.ssh import limits
from gameparlor.ui.canvas import Canvas

VARIABLES = ("LANG", "LC_ALL", "LC_CTYPE", "COLORTERM", "NO_COLOR")
SLOW_SECONDS = 0.15  # for a round trip
_ROUND_TRIP_AT = 68  # in the kernel's struct tcp_info


def takes_unicode(environment: Mapping[str, str]) -> bool:
    """Most clients that name no locale, as on Windows, do."""
    name = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
    return name not in ("C", "POSIX") and ("." not in name or "utf" in name.lower())


class SshDriver(StreamDriver):
    def __init__(
        self, write: Callable[[bytes], None], environment: Mapping[str, str], link: socket.socket
    ) -> None:
        if environment["TERM"] == "xterm":  # what PuTTY says, and it has 256 colours
            environment = {**environment, "TERM": "xterm-256color"}
        super().__init__(write, environment, unicode=takes_unicode(environment))
        self._keyboard.max_paste_bytes = limits.PASTE_BYTES
        self._is_stalled, self._link = False, link

    def is_slow(self) -> bool:
        with suppress(OSError):
            info = self._link.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _ROUND_TRIP_AT + 4)
            (microseconds,) = struct.unpack_from("I", info, _ROUND_TRIP_AT)
            return self._is_stalled or bool(microseconds > SLOW_SECONDS * 1e6)
        return True

    def set_stalled(self, stalled: bool) -> None:
        """Frames are passed over meanwhile, and the newest is drawn afterwards."""
        self._is_stalled = stalled
        if not stalled and self._has_screen:
            self.listener.refresh()

    def show(self, canvas: Canvas, *, mouse: bool) -> None:
        if not self._is_stalled:
            super().show(canvas, mouse=mouse)

    def ring(self) -> None:
        if not self._is_stalled:
            super().ring()
