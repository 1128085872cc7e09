"""Frames wait here until the event loop's pass ends, so that each client gets one write.

A write costs more than all else that a message does. The busier the server, the longer a pass, and
the more frames share one.
"""

import asyncio


class Outbox:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: dict[asyncio.Transport, list[bytes]] = {}

    def put(self, transport: asyncio.Transport, frame: bytes) -> None:
        if not self._waiting:
            self._loop.call_soon(self._write_all)
        self._waiting.setdefault(transport, []).append(frame)

    def close(self, transport: asyncio.Transport) -> None:
        """Once what is waiting for it has gone."""
        _write(transport, self._waiting.pop(transport, []))
        transport.close()

    def _write_all(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for transport, frames in waiting.items():
            _write(transport, frames)


def _write(transport: asyncio.Transport, frames: list[bytes]) -> None:
    if not transport.is_closing():
        transport.write(b"".join(frames))
