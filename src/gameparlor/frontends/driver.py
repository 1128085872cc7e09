"""A driver for any terminal that bytes can be carried to and from."""

import asyncio
from collections.abc import Callable, Mapping

from gameparlor.client.driver import Listener
from gameparlor.frontends.keyboard import Keyboard
from gameparlor.frontends.painter import Painter
from gameparlor.frontends.terminal import terminal_for
from gameparlor.ui.canvas import Canvas

DEFAULT_SIZE = 80, 24
MAX_WIDTH, MAX_HEIGHT = 500, 200


class StreamDriver:
    """Its owner calls `feed` with what the terminal sends, and `resize` when the window changes."""

    listener: Listener
    has_speakers = False

    def __init__(
        self, write: Callable[[bytes], None], environment: Mapping[str, str], *, unicode: bool
    ) -> None:
        """The environment is the player's: TERM, COLORTERM and NO_COLOR count."""
        self._write = write
        self._terminal = terminal_for(environment)
        self.unicode = unicode and not self._terminal.is_vt
        self._painter = Painter(self._terminal, unicode=self.unicode)
        self._keyboard = Keyboard()
        self._flush_timer: asyncio.TimerHandle | None = None
        self._mouse = self._has_screen = False
        self.size = DEFAULT_SIZE
        self.colour = self._terminal.colours > 0

    def feed(self, data: bytes) -> None:
        events = self._keyboard.feed(data)
        self._cancel_flush()
        if patience := self._keyboard.patience:
            self._flush_timer = asyncio.get_running_loop().call_later(patience, self._flush)
        if events:
            self.listener.handle(events)

    def resize(self, width: int, height: int) -> None:
        self.size = DEFAULT_SIZE
        if width and height:
            self.size = min(width, MAX_WIDTH), min(height, MAX_HEIGHT)
        self.invalidate()
        if self._has_screen:
            self.listener.refresh()

    def start(self, listener: Listener) -> None:
        self.listener = listener
        self.take_screen()

    def stop(self) -> None:
        self._cancel_flush()
        self.give_screen_back()

    def take_screen(self) -> None:
        self._has_screen, self._mouse = True, False
        self._write(self._terminal.take_over.encode())
        self.invalidate()

    def give_screen_back(self) -> None:
        if self._has_screen:
            self._has_screen = False
            mouse_off = self._terminal.mouse_off if self._mouse else ""
            self._write((mouse_off + self._terminal.give_back).encode())

    def show(self, canvas: Canvas, *, mouse: bool) -> None:
        if not self._has_screen:
            return
        text = self._painter.paint(canvas)
        if mouse != self._mouse:
            self._mouse = mouse
            text = (self._terminal.mouse_on if mouse else self._terminal.mouse_off) + text
        if text:
            self._write(text.encode(errors="replace"))

    def invalidate(self) -> None:
        self._painter.invalidate()

    def is_slow(self) -> bool:
        return False

    def ring(self) -> None:
        if self._has_screen:
            self._write(b"\a")

    def play_sound(self, samples: bytes) -> None:
        """A stream carries no sound, so the captions stand in."""

    def suspend(self) -> None:
        """There is no shell to go back to."""

    def _cancel_flush(self) -> None:
        if self._flush_timer:
            self._flush_timer.cancel()
            self._flush_timer = None

    def _flush(self) -> None:
        self._flush_timer = None
        self.listener.handle(self._keyboard.flush())
