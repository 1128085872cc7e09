"""Which names each account plays under, and whose chat it ignores."""

import time
from collections.abc import Collection, Mapping, Sequence
from sqlite3 import Connection

from gameparlor.core import limits
from gameparlor.core.match import Member
from gameparlor.core.messages import Notice, Released
from gameparlor.core.names import check_name, guest_name
from gameparlor.core.refusal import RefusalError, RefusalKind
from gameparlor.server.admission import Admission
from gameparlor.server.client import Client
from gameparlor.server.faults import run_to_completion
from gameparlor.server.floor import Floor
from gameparlor.server.peer import holder_of_account
from gameparlor.server.services import Services
from gameparlor.server.storage import accounts, matches, names, sanctions
from gameparlor.server.usage import too_many

_SSH_KEY_ADVICE = (
    ". If it is yours, ssh may have offered another key: choose one with"
    " ssh -o IdentitiesOnly=yes -i FILE"
)


class Registry:
    def __init__(
        self, services: Services, clients: Collection[Client], admission: Admission, floor: Floor
    ) -> None:
        self._services, self._clients = services, clients
        self._admission, self._floor = admission, floor
        self._database, self._usage = services.database, services.usage

    async def name_for_lobby(self, client: Client, name: str, *, insist: bool) -> str:
        """One that the client could have. It is not taken yet."""
        rules, account = self._rules(client), client.account
        if client.is_guest:
            return self._as_guest(name)

        def choose(database: Connection) -> str:
            own = accounts.names(database, account)
            try:
                spelling, is_new = names.check(database, account, check_name(name), rules)
            except RefusalError:
                if insist or not own:
                    raise
                return own[0]
            return own[0] if is_new and own and not insist else spelling

        return await self._database.submit(choose)

    async def claim(
        self,
        client: Client,
        wanted: Sequence[str],
        game: str = "",
        held_names: Mapping[str, str] = {},
        *,
        may_share: bool = False,
    ) -> tuple[list[str], dict[str, Member]]:
        """Take those of the names that are free. If one cannot be had, take none.

        Gives them as they are to be shown. With `may_share`, another's is played as a guest.
        `held_names` maps some of them to the names that the account has at the table already.
        """
        if client.is_guest and client.account:
            shown = list(map(self._as_guest, wanted))
            return shown, dict.fromkeys(shown, Member(client.account, rated=False))
        peer, rules = client.peer, self._rules(client)
        may_create = self._usage.left(peer.origin, "new_names")

        def take(database: Connection) -> tuple[int, dict[str, str], dict[str, Member], int]:
            account, new = accounts.of_key(database, client.key), []
            spellings = {name.casefold(): held for name, held in held_names.items()}
            for folded, name in {name.casefold(): name for name in reversed(wanted)}.items():
                if folded in spellings:
                    continue
                try:
                    spellings[folded], is_new = names.check(database, account, name, rules)
                    new += [name] if is_new else []
                except names.TakenError:
                    if not may_share:
                        raise
            created = max(len(new), account is None)
            if peer.origin and created > max(0, may_create):
                raise RefusalError(too_many("new_names", peer.origin))
            is_new_account, account = account is None, accounts.ensure(database, client.key)
            if is_new_account and client.muted_until > time.time():  # by its address, so far
                sanctions.impose(database, [holder_of_account(account)], "mute", client.muted_until)
            for name in new:
                names.take(database, account, name)
            if rules.login:
                accounts.note_login(database, account, rules.login)
            for name in wanted:
                if name.casefold() not in spellings:
                    marked = guest_name(name, accounts.guest_mark(database, account))
                    spellings[name.casefold()] = marked
            members = {
                name: matches.get_member(database, game, account, name)
                for name in spellings.values()
            }
            return account, spellings, members, created

        async def take_and_set_account() -> tuple[dict[str, str], dict[str, Member]]:
            client.account, spellings, members, created = await self._database.submit(take)
            self._admission.set_account(client.key, client.account)
            self._usage.spend(peer.origin, "new_names", created)
            return spellings, members

        spellings, members = await run_to_completion(take_and_set_account())
        return [spellings[name.casefold()] for name in wanted], members

    async def release(self, client: Client, name: str) -> Released:
        name = check_name(name)

        def release_own(database: Connection) -> None:
            if names.account_of(database, name) != accounts.of_key(database, client.key):
                raise RefusalError(f'you do not hold the name "{name}"', RefusalKind.NAME)
            names.release(database, name)

        async def release_and_update_seats() -> None:
            await self._database.submit(release_own)
            self._services.note("join", client, f"let go of the name {name!r}")
            await self._floor.reload_members(self._floor.find_runners(client.account))

        await run_to_completion(release_and_update_seats())
        return Released(name)

    async def ignore(self, client: Client, name: str, *, ignored: bool) -> Notice:
        """For good, unless either of the two is a guest, or has no account yet."""
        own, here = client.account, self.clients_named(name)
        other = next((one.account for one in here if one.account), None)
        other = other or await self._database.submit(lambda db: names.account_of(db, name))
        if not other or other == own:
            return Notice(f"{name} is not someone who can be ignored.")
        if ignored and len(client.ignored) >= limits.IGNORED_PER_ACCOUNT:
            return Notice(f"You can ignore {limits.IGNORED_PER_ACCOUNT} players at most.")
        if not own:
            await self.claim(client, [client.lobby_name] if client.lobby_name else [])
        account = client.account or 0
        for one in self._clients:
            if one.account == account:
                one.ignored = one.ignored | {other} if ignored else one.ignored - {other}
        if account > 0 and other > 0:
            await self._database.submit(
                lambda database: accounts.set_ignored(database, account, other, ignored=ignored)
            )
        return Notice(f"You will {'not ' if ignored else ''}see what {name} says.")

    def clients_named(self, name: str) -> list[Client]:
        folded = name.casefold()
        return [
            client
            for client in self._clients
            if folded in map(str.casefold, (client.lobby_name, *client.names))
        ]

    def _rules(self, client: Client) -> names.Rules:
        config, peer = self._services.policy.config, client.peer
        login = None if peer.is_trusted else peer.login
        advice = _SSH_KEY_ADVICE if peer.is_ssh else ""
        return names.Rules(config.reserved_names, bool(config.socket), login, advice)

    def _as_guest(self, name: str) -> str:
        names.check_looks(name := check_name(name), self._services.policy.config.reserved_names)
        return guest_name(name)
