"""Finds a server: the one given, or this machine's, or a casual one that it starts if need be."""

import asyncio
import stat
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gameparlor import paths
from gameparlor.client.address import Address
from gameparlor.client.connection import AbsentError, Connection, UnreachableError
from gameparlor.core import messages

SYSTEM = Address.of_socket(messages.SYSTEM_SOCKET)
LOCAL = Address("127.0.0.1", messages.PORT)
CASUAL = Address("127.0.0.1", messages.CASUAL_PORT)
START_SECONDS = 20
STARTS = 3


class ServerId(NamedTuple):
    """Different users' casual servers take turns at one address."""

    address: str
    casual_host: str | None = None

    def __str__(self) -> str:
        if self.casual_host == paths.login_name():
            return "your own casual server"
        return f"{self.casual_host}'s casual server" if self.casual_host else self.address

    @classmethod
    def of(cls, connection: Connection) -> ServerId:
        address = CASUAL if connection.address == _private_socket() else connection.address
        return cls(str(address), connection.casual_host)


class ServerFinder:
    def __init__(self, address: Address | None, key: Ed25519PrivateKey) -> None:
        self._given, self._key = address, key
        self.server: ServerId | None = None  # the one that was found, or that is wanted

    async def connect(self) -> Connection:
        """To the same server each time. Only the user's own casual one is ever started again."""
        connection = await (self._find_again(self.server) if self.server else self._find())
        self.server = ServerId.of(connection)
        return connection

    def choose(self, server: ServerId) -> None:
        self._given, self.server = None, server

    async def _find(self) -> Connection:
        if self._given:
            return await Connection.open(self._given, self._key)
        if _only_root_could_make(Path(SYSTEM.host).parent):
            return await Connection.open(SYSTEM, self._key)
        with suppress(AbsentError):
            return await Connection.open(LOCAL, self._key)
        with suppress(UnreachableError):
            return await Connection.open(CASUAL, self._key)
        (await _own_casual(self._key)).close()
        with suppress(UnreachableError):  # another user's may have got there first
            return await Connection.open(CASUAL, self._key)
        return await _own_casual(self._key)

    async def _find_again(self, server: ServerId) -> Connection:
        if not self._given and server == ServerId(str(CASUAL), paths.login_name()):
            return await _own_casual(self._key)
        connection = await Connection.open(Address.parse(server.address), self._key)
        if connection.casual_host != server.casual_host:
            connection.close()
            raise UnreachableError(f"{server} is not running")
        return connection


def _only_root_could_make(folder: Path) -> bool:
    """Whether it is there, with the right to put a socket in it kept to whom root gave it."""

    def is_closed(path: Path) -> bool:
        return not path.stat().st_mode & (stat.S_IWGRP | stat.S_IWOTH)

    with suppress(OSError):
        above = {*folder.parents, *folder.resolve().parents}
        return is_closed(folder) and all(is_closed(p) and p.stat().st_uid == 0 for p in above)
    return False


def _private_socket() -> Address:
    return Address.of_socket(paths.data_dir() / "casual" / messages.PRIVATE_SOCKET)


async def _own_casual(key: Ed25519PrivateKey) -> Connection:
    server, starts = None, 0
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with suppress(UnreachableError):
            return await Connection.open(_private_socket(), key)
        # Ours exits at once if another client's got there first, or the last is still stopping.
        if server is None or server.poll() is not None:
            if server and starts == STARTS:
                said = server.communicate()[1].strip().removeprefix("parlor-server: ")
                raise UnreachableError(f"cannot start a server: {said}")
            server, starts = _start(), starts + 1
        await asyncio.sleep(0.02)
    raise UnreachableError(f"cannot start a server: it took more than {START_SECONDS} s")


def _start() -> subprocess.Popen[str]:
    paths.make_private(paths.data_dir())
    return subprocess.Popen(
        [sys.executable, "-m", "gameparlor.server", "--casual", "--port", str(CASUAL.port)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        cwd="/",
        start_new_session=True,
    )
