"""Decides who may be connected, and keeps each connection's account and sanctions current."""

import secrets
import time
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import batched
from sqlite3 import Connection
from typing import NamedTuple

from gameparlor.core import keys
from gameparlor.core.game import Game
from gameparlor.core.messages import Admitted, Membership
from gameparlor.core.refusal import RefusalError
from gameparlor.server.client import Client
from gameparlor.server.peer import Holder, Peer, holder_of_account
from gameparlor.server.services import Services
from gameparlor.server.storage import accounts, renames, sanctions

CLIENTS_PER_BATCH = 200  # checked in one commit, so that no table's commit waits long


class _Status(NamedTuple):
    account: int | None
    ignored: frozenset[int]
    muted_until: float
    refusal: str  # empty if the client may be connected


class Admission:
    def __init__(self, services: Services, games: Sequence[Game]) -> None:
        self._services, self._database = services, services.database
        self._choices = {game.name: game.table_class().available_choices() for game in games}
        self._clients_without_account: dict[bytes, set[Client]] = {}  # by key

    async def admit(self, client: Client) -> Admitted:
        """Admit a client whose key has been verified, or a guest, or raise `RefusalError`."""
        if not client.key:
            client.account = -1 - secrets.randbits(60)

        def load_account(database: Connection) -> tuple[_Status, dict[str, str]]:
            status = self._load_status(database, client)
            return status, renames.map_old_names(database, status.account) if status.account else {}

        status, new_names = await self._database.submit(load_account)
        self._apply_status(client, status)
        if status.refusal:
            raise RefusalError(status.refusal)
        config = self._services.policy.config
        return Admitted(
            client.is_guest,
            config.message_of_the_day,
            60 * config.limits.idle_minutes,
            config.public_host,
            self._choices,
            new_names,
        )

    async def recheck(self, clients: Iterable[Client]) -> None:
        """Admit `clients` again, and disconnect those that would now be refused."""
        identified = [client for client in clients if client.key or client.is_guest]
        for batch in batched(identified, CLIENTS_PER_BATCH, strict=False):
            statuses = await self._database.submit(partial(self._load_statuses, batch))
            for client, status in zip(batch, statuses, strict=True):
                self._apply_status(client, status)
                if status.refusal:
                    client.expel(status.refusal)

    async def check_member(self, key: bytes, peer: Peer) -> Membership:
        if not self._services.policy.members:
            return Membership(True)
        return Membership(await self._database.submit(lambda db: self._is_member(db, key, peer)))

    def set_account(self, key: bytes, account: int) -> None:
        """Give `account` to the connections that `key` opened before it had one."""
        for client in self._clients_without_account.pop(key, ()):
            client.account = account

    def remove_client(self, client: Client) -> None:
        if clients := self._clients_without_account.get(client.key):
            clients.discard(client)
            if not clients:
                del self._clients_without_account[client.key]

    def _apply_status(self, client: Client, status: _Status) -> None:
        client.muted_until = status.muted_until
        if client.is_guest:
            return
        self.remove_client(client)
        client.account = status.account
        # Ignored guests are not stored.
        ignored = status.ignored.union(account for account in client.ignored if account < 0)
        if ignored != client.ignored:  # an empty set of its own would cost each client 200 bytes
            client.ignored = ignored
        if status.account is None and not client.is_closing:
            self._clients_without_account.setdefault(client.key, set()).add(client)

    def _load_statuses(self, clients: Sequence[Client], database: Connection) -> list[_Status]:
        return [self._load_status(database, client) for client in clients]

    def _load_status(self, database: Connection, client: Client) -> _Status:
        peer, key = client.peer, client.key
        account = accounts.of_key(database, key)
        # A whole campus may be at one address, so its sanctions spare those who have accounts.
        holders = [holder_of_account(account)] if account else []
        holders += [peer.address] if peer.address and not account else []
        holders += [Holder("user", peer.login)] if peer.login and not peer.is_trusted else []
        refusal = ""
        if not (key or self._services.policy.config.guests):
            refusal = "this parlor takes no guests: make an SSH key with ssh-keygen"
        elif not self._is_member(database, key, peer):
            refusal = keys.format_non_member_refusal([key])
            if (members := self._services.policy.members) and members.is_listed(key):
                refusal = (
                    "this parlor is for members: your key has expired, or is not for this address"
                )
        elif (until := sanctions.until(database, holders, "ban")) > time.time():
            refusal = f"you are banned from this parlor, {sanctions.in_words(until)}"
        muted_until = sanctions.until(database, holders, "mute")
        return _Status(account, accounts.ignored_by(database, account), muted_until, refusal)

    def _is_member(self, database: Connection, key: bytes, peer: Peer) -> bool:
        members = self._services.policy.members
        if not (members and peer.address):
            return True
        account_keys = accounts.list_linked_keys(database, key)
        return any(members.admits(account_key, peer.ip_address) for account_key in account_keys)
