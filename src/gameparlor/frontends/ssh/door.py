"""What one worker's visits have in common, and how each connection is let in."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from gameparlor.client.address import Address
from gameparlor.core import addresses, messages
from gameparlor.core.game import Game, SoloGame
from gameparlor.core.time_share import TimeShare
from gameparlor.frontends.ssh import limits
from gameparlor.frontends.ssh.directories import UserDirectories

if TYPE_CHECKING:
    from asyncssh import SSHServerConnection

    from gameparlor.frontends.ssh.visit import Visit


class Door:
    def __init__(
        self,
        folder: Path,
        games: Sequence[Game],
        solo_games: Sequence[SoloGame],
        *,
        spare_loopback: bool,
    ) -> None:
        self.games, self.solo_games = games, solo_games
        self.server = Address.of_socket(folder / messages.PRIVATE_SOCKET)
        self.directories = UserDirectories(folder)
        self.visits: set[Visit] = set()
        self._spare_loopback = spare_loopback
        self._arriving: dict[SSHServerConnection, str | None] = {}  # the oldest first
        self._time_shares = WeakValueDictionary[str, TimeShare]()

    def origin_of(self, host: str) -> str | None:
        """What the limits count by, or None if they spare it."""
        network = addresses.network_of(host)
        return None if self._spare_loopback and network == addresses.LOOPBACK else network

    def arrive(self, connection: SSHServerConnection, origin: str | None) -> bool:
        """Gives whether there is room."""
        if origin and Counter(self._arriving.values())[origin] >= limits.ARRIVING_FROM_AN_ADDRESS:
            return False
        if len(self._arriving) >= limits.ARRIVING:
            self.stop_counting(oldest := next(iter(self._arriving)))
            oldest.abort()
        self._arriving[connection] = origin
        return True

    def stop_counting(self, connection: SSHServerConnection) -> None:
        self._arriving.pop(connection, None)

    def time_share(self, origin: str | None) -> TimeShare:
        return self._time_shares.setdefault(origin, TimeShare()) if origin else TimeShare()
