"""What a session needs from a terminal, wherever that is. The front ends provide it."""

from collections.abc import Sequence
from typing import Protocol

from gameparlor.ui.canvas import Canvas
from gameparlor.ui.events import Event


class Listener(Protocol):
    """What a driver tells its session."""

    def handle(self, events: Sequence[Event]) -> None: ...

    def refresh(self) -> None:
        """A new frame is wanted, as after a resize."""

    def set_suspended(self, suspended: bool) -> None: ...

    def fail(self, error: BaseException) -> None:
        """The session must end, and raise this."""


class Driver(Protocol):
    size: tuple[int, int]
    colour: bool
    unicode: bool
    has_speakers: bool

    def is_slow(self) -> bool:
        """Whether the link to the terminal is too slow for an animation."""

    def start(self, listener: Listener) -> None:
        """Take the terminal over."""

    def stop(self) -> None:
        """Leave the terminal as it was found."""

    def show(self, canvas: Canvas, *, mouse: bool) -> None: ...

    def invalidate(self) -> None:
        """Paint all of the next frame, and not only what has changed."""

    def ring(self) -> None: ...

    def play_sound(self, samples: bytes) -> None: ...

    def suspend(self) -> None: ...
