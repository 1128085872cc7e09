"""The doors: TCP, with TLS or without, and Unix sockets. They count and let in each client."""

import asyncio
import errno
import socket
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path

from gameparlor import paths
from gameparlor.core import limits, wire
from gameparlor.core.messages import Refused
from gameparlor.core.refusal import RefusalError
from gameparlor.errors import ParlorError, reason
from gameparlor.server import peer
from gameparlor.server.connection import Connection
from gameparlor.server.log import log
from gameparlor.server.parlor import Parlor
from gameparlor.server.peer import Peer
from gameparlor.server.tls import Tls

BACKLOG = 4096
ACCEPTS_AT_ONCE = 20
# With more work than this waiting for the database, newcomers wait in the kernel's queue. There
# they take no memory of ours, and hold up no game.
MAX_DATABASE_BACKLOG = 50
# Clients that there is no room for, and that are being told so.
MAX_TURNING_AWAY = 16

type Identify = Callable[[socket.socket], tuple[Peer, Tls | None]]


class PortInUseError(ParlorError):
    pass


class Listeners:
    """It accepts for itself, so that a client is counted before its TLS handshake."""

    def __init__(self, parlor: Parlor) -> None:
        self._parlor = parlor
        self._loop = asyncio.get_running_loop()
        self._listeners: list[socket.socket] = []
        self._socket_files: list[Path] = []
        self._arriving: set[asyncio.Task[None]] = set()
        self._turning_away: list[asyncio.Task[None]] = []

    def open_tcp(self, host: str, port: int) -> None:
        def identify(client: socket.socket) -> tuple[Peer, Tls | None]:
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            address, policy = client.getpeername()[0], self._parlor.services.policy
            return peer.from_address(address, spare_loopback=not policy.config.socket), policy.tls

        for listener in listen(host, port):
            self._open(listener, identify)
            log.info("listening on %s port %d", *listener.getsockname()[:2])

    def open_unix(self, path: Path, *, private: bool) -> None:
        """The kernel names the user of a public one. A private one is for the server's own."""
        listener = socket.socket(socket.AF_UNIX)
        try:
            with paths.socket_address(path) as address:
                _remove_if_dead(path, address)
                listener.bind(address)
            path.chmod(0o600 if private else 0o666)
        except OSError as error:
            listener.close()
            raise ParlorError(f"cannot listen on {path}: {reason(error).lower()}") from None
        listener.listen(BACKLOG)
        self._socket_files.append(path)
        self._open(listener, lambda one: (peer.from_unix_socket(one, private=private), None))

    def close(self) -> None:
        while self._listeners:
            self._loop.remove_reader(listener := self._listeners.pop())
            listener.close()
        while self._socket_files:
            self._socket_files.pop().unlink(missing_ok=True)

    def _open(self, listener: socket.socket, identify: Identify) -> None:
        listener.setblocking(False)
        self._listeners.append(listener)
        self._watch(listener, identify)

    def _watch(self, listener: socket.socket, identify: Identify) -> None:
        if listener in self._listeners:  # it may have been closed while it waited
            self._loop.add_reader(listener, self._accept, listener, identify)

    def _accept(self, listener: socket.socket, identify: Identify) -> None:
        database = self._parlor.services.database
        if database.backlog > MAX_DATABASE_BACKLOG:
            self._loop.remove_reader(listener)
            database.flush().add_done_callback(lambda _: self._watch(listener, identify))
            return
        for _ in range(ACCEPTS_AT_ONCE):
            try:
                client, _ = listener.accept()
                who, tls = identify(client)
            except OSError:  # there are no more, or this one has gone already
                return
            try:
                is_over_quota = self._parlor.services.usage.enter(who.origin)
                self._start(self._let_in(client, who._replace(is_over_quota=is_over_quota), tls))
            except RefusalError as refusal:
                self._turning_away = [task for task in self._turning_away if not task.done()]
                self._turning_away.append(self._start(self._turn_away(client, tls, refusal)))
                if len(self._turning_away) > MAX_TURNING_AWAY:
                    self._turning_away.pop(0).cancel()
                return  # so that those turned away are closed before more are taken

    def _start(self, arrival: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(arrival)
        self._arriving.add(task)
        task.add_done_callback(self._arriving.remove)
        return task

    async def _connect(
        self, client: socket.socket, protocol: asyncio.Protocol, tls: Tls | None
    ) -> asyncio.Transport:
        transport, _ = await self._loop.connect_accepted_socket(
            lambda: protocol,
            client,
            ssl=tls.context if tls else None,
            ssl_handshake_timeout=limits.HELLO_SECONDS if tls else None,
        )
        return transport

    async def _let_in(self, client: socket.socket, who: Peer, tls: Tls | None) -> None:
        connection = Connection(self._parlor, who, tls.certificate if tls else b"")
        try:
            await self._connect(client, connection, tls)
        except OSError:
            connection.connection_lost(None)

    async def _turn_away(self, client: socket.socket, tls: Tls | None, why: RefusalError) -> None:
        with suppress(OSError):
            transport = await self._connect(client, asyncio.Protocol(), tls)
            try:
                transport.write(wire.encode(Refused(str(why), why.kind)))
                await asyncio.sleep(1)  # to be read, whether or not the client closes its end
            finally:
                transport.abort()


def listen(host: str, port: int) -> list[socket.socket]:
    """On each of the host's addresses. `::` takes IPv4 too, and an empty host means all."""
    listeners = []
    try:
        if not host:
            host = "::" if socket.has_dualstack_ipv6() else "0.0.0.0"
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        for family, _, _, _, address in dict.fromkeys(found):
            both = address[0] == "::"
            listeners.append(
                socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=both)
            )
    except UnicodeError:
        raise ParlorError(f"cannot listen on {host}:{port}: bad host name") from None
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL and listeners:  # localhost, with IPv6 switched off
            return listeners
        kind = PortInUseError if error.errno == errno.EADDRINUSE else ParlorError
        cause = reason(error).partition(" (while")[0].lower()
        raise kind(f"cannot listen on {host}:{port}: {cause}") from None
    return listeners


def _remove_if_dead(path: Path, address: str) -> None:
    with socket.socket(socket.AF_UNIX) as probe:
        if path.is_socket() and probe.connect_ex(address) == errno.ECONNREFUSED:
            path.unlink()
