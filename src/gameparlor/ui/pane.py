"""What takes the keys: an app, or a dialog in front of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import Enum
from typing import Protocol

from gameparlor.ui.bindings import Command, Mode
from gameparlor.ui.canvas import Canvas
from gameparlor.ui.events import Typing


class Editor(Protocol):
    def edit(self, event: Typing) -> None: ...


class Pane(ABC):
    @abstractmethod
    def mode(self) -> Mode:
        """The table of bindings that holds right now."""

    @abstractmethod
    def perform(self, command: Command) -> None:
        """Do what a key or a click of the current mode asks."""

    @abstractmethod
    def draw(self, canvas: Canvas) -> None:
        """Draw everything but the bottom line, which has the hints."""

    def editor(self) -> Editor | None:
        """The field that is open. It alone gets pastes, Alt keys, and keys with no binding."""
        return None

    def labels(self) -> Mapping[Enum, str]:
        """The hints whose labels differ from the mode's just now. An empty one hides its hint."""
        return {}


class Dialog(Pane):
    """A box that takes the keys until it sets `closed`."""

    closed = False
    is_dismissible = False  # it asks no question, so closing it loses nothing
