"""The clients at one table, and the frames on their way to them."""

from collections.abc import Iterable, Mapping, Sequence

from gameparlor.core import wire
from gameparlor.server.client import Client

type Held = list[tuple[Client, bytes]]


def watcher_id(client: Client) -> str:
    """What a table sends to, in place of a name."""
    return f"\0{id(client)}"


class Audience:
    def __init__(self) -> None:
        self.by_name: dict[str, Client] = {}  # watchers too, by their ids
        self._held: Held | None = None  # for the newest commit under way

    def everyone(self) -> set[Client]:
        return set(self.by_name.values())

    def watchers(self) -> int:
        return sum(not client.names for client in self.by_name.values())

    def add(self, client: Client, names: Sequence[str]) -> None:
        client.names = list(dict.fromkeys(names))
        self.by_name |= dict.fromkeys(names or [watcher_id(client)], client)

    def remove(self, client: Client) -> None:
        for name in client.names or [watcher_id(client)]:
            self.by_name.pop(name, None)
        client.runner, client.names = None, ()

    def rename_players(self, new_names: Mapping[str, str]) -> set[Client]:
        """Return the clients that have been renamed."""
        clients = {self.by_name.pop(name) for name in new_names if name in self.by_name}
        for client in clients:
            self.add(client, [new_names.get(name, name) for name in client.names])
        return clients

    def send_frame(self, frame: bytes, to: str | None) -> None:
        """Send to the player named `to`, or to everyone if it is None."""
        if to is None:
            self._write(self.everyone(), frame)
        elif client := self.by_name.get(to):
            self._write((client,), frame)

    def send_to(self, clients: Iterable[Client], message: wire.Message) -> None:
        self._write(clients, wire.encode(message))

    def _write(self, clients: Iterable[Client], frame: bytes) -> None:
        for client in clients:
            if self._held is None:
                client.write(frame)
            else:
                self._held.append((client, frame))

    def hold(self) -> Held:
        """What is sent from now on waits until this, or a later one, is released."""
        self._held = []
        return self._held

    def release(self, held: Held) -> None:
        if held is self._held:
            self._held = None
        for client, frame in held:
            client.write(frame)
