"""An app that talks to the server, over its session's connection."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Protocol

from gameparlor.ui.app import App
from gameparlor.ui.canvas import Canvas
from gameparlor.ui.style import BAD, Line

if TYPE_CHECKING:  # solo play has no use for msgspec, which is slow to load
    from gameparlor.core.messages import Admitted
    from gameparlor.core.wire import Message, Vocabulary


class Server(Protocol):
    """A connection, as an app sees it."""

    casual_host: str | None
    admission: Admitted

    def send(self, message: Message) -> None: ...


class OnlineApp(App):
    replies: Vocabulary  # the messages that it takes
    server: Server | None = None
    trouble = ""  # why the connection was lost, until the app has its place back

    def connected(self, server: Server) -> None:
        """There is a connection: when the app opens, and again after each drop."""
        self.server = server

    def disconnected(self, cause: str) -> None:
        """The connection is lost, and the session is trying for another."""
        self.server, self.trouble = None, cause

    def notice(self, canvas: Canvas) -> Line:
        trouble = [(f"[{self.trouble}: reconnecting…] ", BAD)] if self.trouble else []
        return [*trouble, *super().notice(canvas)]

    @abstractmethod
    def receive(self, message: Message) -> None: ...

    def on_close(self) -> None:
        """The app is done. The connection may live on, so tell the server what it should know."""
