"""Keeps a session connected: it notices a dead server, and comes back by itself."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Protocol

from gameparlor.client.connection import Connection, UnreachableError
from gameparlor.core import limits
from gameparlor.core.messages import Announcement, Ping, Refused
from gameparlor.core.refusal import RefusalError, RefusalKind
from gameparlor.core.wire import Message, Vocabulary, vocabulary
from gameparlor.errors import ParlorError

GIVE_UP_SECONDS = 300
MAX_PAUSE_SECONDS = 2.0
GOODBYE_SECONDS = 1.0
ANNOUNCEMENT_SECONDS = 10

# These come whatever app is running, even one that has nothing to say to the server.
REPLIES = vocabulary(Announcement, Ping, Refused)


class Receiver(Protocol):
    def connected(self, connection: Connection) -> None: ...
    def disconnected(self, cause: str) -> None: ...
    def receive(self, message: Message) -> None: ...
    def notify(self, text: str, seconds: float) -> None: ...


class Reconnector:
    def __init__(
        self,
        connection: Connection,
        connect: Callable[[], Awaitable[Connection]],
        expected: Vocabulary,
        receiver: Receiver,
    ) -> None:
        self._connection, self._connect = connection, connect
        self._expected, self._receiver = expected, receiver

    async def run(self) -> None:
        while True:
            self._receiver.connected(self._connection)
            cause = await self._listen()
            self._connection.close()
            self._receiver.disconnected(cause)
            self._connection = await self._reconnect()

    async def flush(self) -> None:
        """Wait a moment for the server to have heard all that was sent. `run` must have ended."""
        self._connection.send(Ping())
        with suppress(ParlorError, TimeoutError):
            async with asyncio.timeout(GOODBYE_SECONDS):
                while await self._connection.receive(self._expected) != Ping():
                    pass

    def close(self) -> None:
        self._connection.close()

    async def _listen(self) -> str:
        """Pass messages on until the connection ends, and give the cause."""
        pulse = asyncio.create_task(self._pulse())
        try:
            while True:
                message = await self._connection.receive(self._expected)
                if isinstance(message, Refused) and message.kind is RefusalKind.LATER:
                    return message.reason
                if isinstance(message, Announcement):
                    self._receiver.notify(f"The host: {message.text}", ANNOUNCEMENT_SECONDS)
                elif not isinstance(message, Ping):
                    self._receiver.receive(message)
        except UnreachableError:
            return "connection lost"
        finally:
            pulse.cancel()

    async def _pulse(self) -> None:
        """Ping whenever either direction has been quiet, so that both ends hear in time."""
        while True:
            quiet = self._connection.quiet_seconds()
            if quiet >= limits.PING_SECONDS:
                self._connection.send(Ping())
                quiet = 0
            await asyncio.sleep(limits.PING_SECONDS - quiet)

    async def _reconnect(self) -> Connection:
        deadline, pause = time.monotonic() + GIVE_UP_SECONDS, 0.1
        while True:
            # At random, so that a restarted server is not met by everyone in the same instant.
            await asyncio.sleep(random.uniform(pause / 2, pause))
            pause = min(2 * pause, MAX_PAUSE_SECONDS)
            try:
                return await self._connect()
            except (UnreachableError, RefusalError) as error:
                if isinstance(error, RefusalError) and error.kind is not RefusalKind.LATER:
                    raise
                if time.monotonic() > deadline:
                    raise ParlorError(
                        f"{error}; run this again later to get your seat back"
                    ) from None
