"""One connection to a server, with the user's key proven."""

import asyncio
import os
import socket
import ssl
import time
from contextlib import closing
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gameparlor import paths
from gameparlor.client.address import Address
from gameparlor.core import limits, wire
from gameparlor.core.messages import (
    REPLIES,
    VERSION,
    Admitted,
    Announcement,
    CheckMember,
    Greeting,
    Hello,
    Membership,
    Refused,
    Vouch,
    to_sign,
)
from gameparlor.core.refusal import RefusalError
from gameparlor.errors import ParlorError, reason


class UnreachableError(ParlorError):
    """The server is not there now, but may be later."""


class AbsentError(UnreachableError):
    """Nothing listens there."""


async def _open_streams(address: Address) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    tls = _tls_context() if address.tls else None
    try:
        async with asyncio.timeout(limits.HELLO_SECONDS):
            if address.port is None:
                with paths.socket_address(Path(address.host)) as path:
                    return await asyncio.open_unix_connection(path)
            # A host's next address is tried if its first is silent, as IPv6 ones often are.
            return await asyncio.open_connection(
                address.host, address.port, ssl=tls, happy_eyeballs_delay=0.25
            )
    except ssl.SSLCertVerificationError as error:
        raise ParlorError(f"cannot trust {address}: {error.verify_message}") from None
    except ssl.SSLError:
        raise ParlorError(f"the server at {address} does not speak TLS") from None
    except UnicodeError:
        raise ParlorError(f'"{address.host}" is not a host name') from None
    except socket.gaierror:
        raise UnreachableError(f"cannot reach {address}: no such host") from None
    except OSError as error:
        is_absent = isinstance(error, (ConnectionRefusedError, FileNotFoundError))
        cause = os.strerror(error.errno) if error.errno else reason(error)
        kind = AbsentError if is_absent else UnreachableError
        raise kind(f"cannot reach {address}: {cause}") from None


def _tls_context() -> ssl.SSLContext:
    if path := os.environ.get("SSL_CERT_FILE"):
        Path(path).open().close()  # OpenSSL would pass over a missing one in silence
    return ssl.create_default_context()


class Connection:
    def __init__(
        self, address: Address, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self.address, self._reader, self._writer = address, reader, writer
        self.casual_host: str | None = None
        self.admission = Admitted()
        self._sent_at = self._heard_at = time.monotonic()

    @classmethod
    async def open(cls, address: Address, key: Ed25519PrivateKey | Vouch) -> Connection:
        """An SSH worker has no key of the player's to sign with, and vouches for them."""
        streams = await _open_streams(address)
        connection = cls(address, *streams)
        try:
            await connection._authenticate(key)
        except BaseException:
            connection.close()
            raise
        return connection

    @classmethod
    async def check_member(cls, address: Address, request: CheckMember) -> bool:
        """Return whether the members' file admits a key, over a connection of its own."""
        with closing(cls(address, *await _open_streams(address))) as connection:
            await connection._receive_greeting()
            return (await connection.ask(request, Membership)).is_admitted

    async def _receive_greeting(self) -> Greeting:
        try:
            greeting = await self.receive(wire.vocabulary(Greeting, Refused), limits.HELLO_SECONDS)
        except wire.WireError:
            raise ParlorError(f"{self.address} is not a parlor-server") from None
        except UnreachableError:
            hint = "" if self.address.tls else " (if it serves TLS, use tls://)"
            raise UnreachableError(f"no greeting came from {self.address}{hint}") from None
        if isinstance(greeting, Refused):
            raise RefusalError(greeting.reason, greeting.kind)
        assert isinstance(greeting, Greeting)
        if greeting.version != VERSION:
            raise ParlorError(
                f"the server at {self.address} speaks protocol {greeting.version}, and this client"
                f" {VERSION}: upgrade the older one"
            )
        return greeting

    async def _authenticate(self, key: Ed25519PrivateKey | Vouch) -> None:
        greeting = await self._receive_greeting()
        self.casual_host = greeting.casual_host
        if isinstance(key, Vouch):
            self.admission = await self.ask(key, Admitted)
            return
        tls = self._writer.get_extra_info("ssl_object")
        proof = key.sign(to_sign(greeting.challenge, tls.getpeercert(True) if tls else b""))
        hello = Hello(VERSION, key.public_key().public_bytes_raw(), proof)
        self.admission = await self.ask(hello, Admitted)

    def quiet_seconds(self) -> float:
        return time.monotonic() - min(self._sent_at, self._heard_at)

    def send(self, message: wire.Message) -> None:
        self._sent_at = time.monotonic()
        if not self._writer.is_closing():
            self._writer.write(wire.encode(message))

    async def receive(
        self, expected: wire.Vocabulary = REPLIES, patience: float = limits.SILENT_SECONDS
    ) -> wire.Message:
        try:
            async with asyncio.timeout(patience):
                header = await self._reader.readexactly(wire.HEADER_BYTES)
                body = await self._reader.readexactly(wire.body_size(header, limits.REPLY_BYTES))
        except OSError, EOFError:
            raise UnreachableError(f"the connection to {self.address} was lost") from None
        self._heard_at = time.monotonic()
        return wire.decode(body, expected)

    async def ask[M: wire.Message](self, request: wire.Message, kind: type[M]) -> M:
        self.send(request)
        expected = wire.vocabulary(kind, Refused, Announcement)
        while isinstance(reply := await self.receive(expected), Announcement):
            pass  # there is no screen to show it on
        if isinstance(reply, Refused):
            raise RefusalError(reply.reason, reply.kind)
        assert isinstance(reply, kind)
        return reply

    def close(self) -> None:
        self._writer.close()
