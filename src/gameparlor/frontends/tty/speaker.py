"""Plays sounds, one after another, on a thread of their own."""

import os
import queue
import threading
import time
from collections.abc import Generator
from contextlib import suppress

from gameparlor.ui.host import SAMPLE_RATE

BACKLOG = 6  # beyond this, a sound would come too long after its cause
_FRAME_BYTES = 2


def is_remote() -> bool:
    """Over SSH, the speakers are the host's."""
    return any(name in os.environ for name in ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"))


class Speaker:
    def __init__(self) -> None:
        self._queue = queue.Queue[bytes](BACKLOG)
        self._thread = threading.Thread(target=self._play_all, daemon=True)

    def play(self, samples: bytes) -> None:
        if is_remote():
            return
        if self._thread.ident is None:
            self._thread.start()
        with suppress(queue.Full):
            self._queue.put_nowait(samples)

    def _play_all(self) -> None:
        import miniaudio

        # With no sound device the thread ends, and the queue fills: captions are all there is.
        with suppress(miniaudio.MiniaudioError):
            while samples := self._queue.get():
                # The device is open only while it sounds, as an idle one would use the CPU.
                with miniaudio.PlaybackDevice(
                    nchannels=1, sample_rate=SAMPLE_RATE, buffersize_msec=50
                ) as device:
                    stream = _stream(samples)
                    next(stream)
                    device.start(stream)
                    time.sleep(len(samples) / _FRAME_BYTES / SAMPLE_RATE + 0.1)


def _stream(samples: bytes) -> Generator[bytes, int]:
    at, frames = 0, (yield b"")
    while True:
        size = frames * _FRAME_BYTES
        frames = yield samples[at : at + size].ljust(size, b"\0")
        at += size
