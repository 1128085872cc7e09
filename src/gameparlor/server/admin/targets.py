"""Resolves the NAME, #ID or ADDRESS that a host's command is given."""

import re
from sqlite3 import Connection

from gameparlor.core import addresses
from gameparlor.core.refusal import RefusalError
from gameparlor.server.client import Client
from gameparlor.server.parlor import Parlor
from gameparlor.server.peer import Holder, holder_of_account
from gameparlor.server.storage import accounts, names

_ACCOUNT_ID = re.compile(r"#([0-9]{1,18})")


async def resolve_target(parlor: Parlor, argument: str) -> Holder | None:
    """Return the one account, Unix user or address that `argument` means, if any."""
    named_clients = parlor.registry.clients_named(argument)

    def find_candidates(database: Connection) -> set[Holder]:
        candidates = {principal for client in named_clients if (principal := get_principal(client))}
        if network := addresses.parse_network(argument):
            candidates.add(Holder("address", network))
        if (match := _ACCOUNT_ID.fullmatch(argument)) and accounts.exists(database, int(match[1])):
            candidates.add(holder_of_account(accounts.as_it_is_now(database, int(match[1]))))
        find_account = names.account_of if candidates else names.find_last_account
        if account := find_account(database, argument):
            candidates.add(holder_of_account(account))
        return candidates

    candidates = await parlor.services.database.submit(find_candidates)
    if len(candidates) > 1:
        choices = " or ".join(
            _describe_choice(principal, argument) for principal in sorted(candidates)
        )
        raise RefusalError(f'"{argument}" could mean {choices}')
    return next(iter(candidates), None)


def get_sanctioned_principals(database: Connection, target: Holder) -> list[Holder]:
    """Return `target` and, for an account, the Unix users that it has come as."""
    logins = accounts.logins(database, int(target.name)) if target.kind == "account" else []
    return [target, *(Holder("user", login) for login in logins)]


def find_clients(parlor: Parlor, principals: list[Holder]) -> list[Client]:
    """Return every client that a sanction of `principals` might touch."""
    account_ids = {int(principal.name) for principal in principals if principal.kind == "account"}
    return [
        client
        for client in parlor.clients
        if client.account in account_ids
        or client.peer.address in principals
        or client.peer.origin in principals
    ]


def format_principal(principal: Holder) -> str:
    return f"account #{principal.name}" if principal.kind == "account" else str(principal)


def get_principal(client: Client) -> Holder | None:
    if client.account and not client.is_guest:
        return holder_of_account(client.account)
    return client.peer.address or client.peer.origin  # it is known only by where it is


def _describe_choice(principal: Holder, argument: str) -> str:
    """Describe `principal`, with another way to write it if `argument` is its usual one."""
    if principal != Holder("address", argument):
        return format_principal(principal)
    network = "127.0.0.0/8" if argument == addresses.LOOPBACK else f"{argument}/32"
    return f"address {network}"
