"""A client, as the rest of the server sees it. `Connection` adds the frames."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gameparlor.core import wire
from gameparlor.core.messages import Notice
from gameparlor.core.refusal import RefusalKind
from gameparlor.server.peer import Holder, Peer, holder_of_account
from gameparlor.server.storage import sanctions

if TYPE_CHECKING:
    from gameparlor.server.runner import TableRunner

_NOBODY = frozenset[int]()


class Client(ABC):
    __slots__ = (
        *("account", "ignored", "key", "lobby_name", "muted_until", "names", "peer", "runner"),
        "terminal",
    )

    def __init__(self, peer: Peer) -> None:
        self.peer = peer
        self.key = b""  # a guest has none
        self.account: int | None = None  # until the key needs one; negative for a guest
        self.ignored = _NOBODY  # the accounts whose chat it is not sent
        self.muted_until = 0.0
        self.lobby_name = ""
        self.runner: TableRunner | None = None
        self.names: Sequence[str] = ()  # at that table, where a watcher has none
        self.terminal = b""

    def __str__(self) -> str:
        name = ", ".join(self.names) or self.lobby_name or "a client"
        account_id = f" #{self.account}" if self.account and not self.is_guest else ""
        return f"{name}{account_id} ({self.peer})"

    @property
    def is_guest(self) -> bool:
        return self.account is not None and self.account < 0

    def holders(self) -> list[Holder]:
        """Those whose quotas it counts against."""
        account = holder_of_account(self.account) if self.account else None
        return [holder for holder in (account, self.peer.origin) if holder]

    def may_chat(self) -> bool:
        """If not, it is told why."""
        if is_muted := self.muted_until > time.time():
            self.send(Notice(f"The host has muted you, {sanctions.in_words(self.muted_until)}."))
        return not is_muted

    def send(self, message: wire.Message) -> None:
        self.write(wire.encode(message))

    def expel(self, reason: str) -> None:
        """Disconnect the client. Alone at a table it keeps its seat, or its round would end."""
        if self.runner:
            members = self.runner.table.state.get_seated_members()
            has_company = any(name not in self.names for name in members)
            self.runner.unseat(self, for_good=has_company, is_expelled=True)
        self.hang_up(reason)

    @property
    @abstractmethod
    def is_closing(self) -> bool: ...

    @abstractmethod
    def write(self, frame: bytes) -> None: ...

    @abstractmethod
    def check_pulse(self, now: float) -> None:
        """Hang up if it has been silent for too long."""

    @abstractmethod
    def hang_up(self, reason: str, kind: RefusalKind = RefusalKind.FINAL) -> None: ...
