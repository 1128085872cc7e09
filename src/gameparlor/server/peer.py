"""Who is at the other end of a connection, as far as the kernel can say."""

import pwd
import socket
import struct
from typing import NamedTuple

from gameparlor.core import addresses


class Holder(NamedTuple):
    """What a quota belongs to."""

    kind: str  # a key of limits.QUOTAS
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


LOOPBACK = Holder("address", addresses.LOOPBACK)


class Peer(NamedTuple):
    origin: Holder | None = None  # None if it is spared the quotas of an address
    login: str | None = None  # of its Unix user
    address: Holder | None = None  # if it came over the network
    is_trusted: bool = False  # it came by the private socket, so it is the server's user or root
    ip_address: str = ""  # exact, where `address` may be a whole network
    is_over_quota: bool = False  # of connections, so it is admitted only if it holds a seat
    is_ssh: bool = False

    def __str__(self) -> str:
        return str(self.address or self.origin or "the private socket")


def holder_of_account(account: int) -> Holder:
    return Holder("account", str(account))


def holder_of_address(host: str) -> Holder:
    return Holder("address", addresses.network_of(host))


def from_address(host: str, *, spare_loopback: bool) -> Peer:
    origin = holder_of_address(host)
    is_spared = spare_loopback and origin == LOOPBACK
    return Peer(None if is_spared else origin, address=origin, ip_address=host)


def from_unix_socket(connection: socket.socket, *, private: bool) -> Peer:
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    _, uid, _ = struct.unpack("iII", credentials)
    try:
        login = pwd.getpwuid(uid).pw_name
    except KeyError:  # a container may run under a number with no name
        login = f"#{uid}"
    return Peer(None if private else Holder("user", login), login, is_trusted=private)


def is_login_name(name: str) -> bool:
    """It may block, as the users may be in a directory on the network."""
    try:
        return bool(pwd.getpwnam(name.casefold()))
    except KeyError:
        return False
