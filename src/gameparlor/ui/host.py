"""All that an app may ask of the world. A session provides it, and so can a test."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from gameparlor.ui.app import App

SAMPLE_RATE = 22050

type Followup = Callable[[], None]


class Host(Protocol):
    @property
    def has_speakers(self) -> bool: ...

    @property
    def link_is_slow(self) -> bool: ...

    def clock(self) -> float:
        """Seconds, from any start."""

    def offload(self, work: Callable[[], Followup]) -> None:
        """Call `work` on another thread, and then call what it returns on this one."""

    def open(self, app: App) -> None:
        """Give the screen to another app, and take it back when that one is done."""

    def ring(self) -> None: ...

    def play_sound(self, samples: bytes) -> None:
        """Play mono 16-bit samples, if the player has speakers here."""

    def repaint(self) -> None:
        """Paint the whole screen again."""

    def suspend(self) -> None:
        """Go back to the shell for now, if there is one."""
