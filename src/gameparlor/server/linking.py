"""Which keys an account has: links, and the removal of a key."""

import time
from collections.abc import Collection
from sqlite3 import Connection
from typing import NamedTuple

from gameparlor.core import codes, keys
from gameparlor.core import lobby_messages as lobby
from gameparlor.core.refusal import RefusalError
from gameparlor.server.admission import Admission
from gameparlor.server.client import Client
from gameparlor.server.faults import run_to_completion
from gameparlor.server.floor import Floor
from gameparlor.server.services import Services
from gameparlor.server.storage import accounts

LINK_MINUTES = 10
LINK_CODE_LENGTH = 8


class _Invitation(NamedTuple):
    key: bytes
    until: float


class KeyLinker:
    def __init__(
        self, services: Services, clients: Collection[Client], admission: Admission, floor: Floor
    ) -> None:
        self._services, self._clients = services, clients
        self._admission, self._floor = admission, floor
        self._database, self._usage = services.database, services.usage
        self._invitations: dict[str, _Invitation] = {}  # by code

    def create_code(self, client: Client) -> lobby.LinkCode:
        _require_key(client)
        now, code = time.monotonic(), codes.new_code(LINK_CODE_LENGTH)
        self._usage.check(client.peer.origin, "joins")
        self._usage.spend(client.peer.origin, "joins")
        self._invitations = {
            old_code: invitation
            for old_code, invitation in self._invitations.items()
            if invitation.until > now and invitation.key != client.key
        }
        self._invitations[code] = _Invitation(client.key, now + 60 * LINK_MINUTES)
        return lobby.LinkCode(f"{code[:4]}-{code[4:]}", LINK_MINUTES)

    async def link(self, client: Client, link: lobby.Link) -> lobby.LinkOffer | lobby.Linked:
        _require_key(client)
        self._usage.check_may_guess(client.peer)
        code = codes.as_typed(link.code)
        invitation = self._invitations.get(code)
        if not invitation or invitation.until < time.monotonic():
            self._usage.count_wrong_guess(client.peer)
            raise RefusalError("that code is wrong, or has been used, or is too old")
        other_key = invitation.key

        def get_other_names(database: Connection) -> list[str]:
            if client.key in accounts.list_linked_keys(database, other_key):
                raise RefusalError("that code is from this account: enter it with the other key")
            return accounts.names(database, accounts.of_key(database, other_key))

        def merge_accounts(database: Connection) -> tuple[int, int, list[bytes], list[str]]:
            get_other_names(database)
            new_account, old_account = (
                accounts.ensure(database, other_key),
                accounts.ensure(database, client.key),
            )
            accounts.merge(database, new_account, old_account)
            return (
                new_account,
                old_account,
                accounts.keys(database, new_account),
                accounts.names(database, new_account),
            )

        async def apply_link() -> lobby.Linked:
            new_account, old_account, all_keys, all_names = await self._database.submit(
                merge_accounts
            )
            self._floor.merge_accounts(old_account, new_account)
            linked = [other for other in self._clients if other.key in all_keys]
            for other in linked:
                other.account = new_account
            self._services.note(
                "join", client, f"linked account #{old_account} to account #{new_account}"
            )
            await self._admission.recheck(
                linked + [c for c in self._clients if old_account in c.ignored]
            )
            return lobby.Linked(all_names)

        if not link.confirmed:
            return lobby.LinkOffer(await self._database.submit(get_other_names))
        del self._invitations[code]
        return await run_to_completion(apply_link())

    async def list_keys(self, client: Client) -> lobby.Keys:
        _require_key(client)

        def load_keys(database: Connection) -> lobby.Keys:
            account = accounts.of_key(database, client.key)
            others = [key for key in accounts.keys(database, account) if key != client.key]
            fingerprints = [keys.get_fingerprint(key) for key in (client.key, *others)]
            return lobby.Keys(fingerprints, accounts.names(database, account))

        return await self._database.submit(load_keys)

    async def revoke(self, client: Client, fingerprint: str) -> lobby.Linked:
        """Remove a key from the client's account. Return the names that the client then holds."""
        _require_key(client)
        if client.muted_until > time.time():
            raise RefusalError("a key cannot be unlinked while its account is muted")

        def remove_key(database: Connection) -> tuple[bytes, list[bytes], list[str]]:
            all_keys = accounts.list_linked_keys(database, client.key)
            key = next((key for key in all_keys if keys.get_fingerprint(key) == fingerprint), None)
            if not key:
                raise RefusalError("your account has no key with that fingerprint (see --keys)")
            accounts.unlink(database, key)
            return key, all_keys, accounts.names(database, accounts.of_key(database, client.key))

        async def apply_removal() -> lobby.Linked:
            key, all_keys, held_names = await self._database.submit(remove_key)
            self._services.note("join", client, f"removed the key {fingerprint}")
            self._invitations = {c: i for c, i in self._invitations.items() if i.key != key}
            affected = [other for other in self._clients if other.key in all_keys]
            for other in affected:
                # Its seats and its lobby name stay with the account.
                if other.key == key and (other is not client or other.runner or other.lobby_name):
                    other.hang_up("this key has left its account")
            await self._admission.recheck(affected)
            return lobby.Linked(held_names)

        return await run_to_completion(apply_removal())


def _require_key(client: Client) -> None:
    if not client.key:
        raise RefusalError("a guest has no key: make one with ssh-keygen")
