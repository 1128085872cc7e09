"""What the running server does for its host."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from sqlite3 import Connection

from gameparlor import __version__
from gameparlor.core.lobby_messages import SaidInLobby, Unfinished
from gameparlor.core.messages import Announcement, Said
from gameparlor.core.names import check_name
from gameparlor.core.refusal import RefusalError
from gameparlor.errors import printable
from gameparlor.server.admin import targets
from gameparlor.server.admin.messages import AdminReply, AdminRequest
from gameparlor.server.client import Client
from gameparlor.server.faults import run_to_completion
from gameparlor.server.parlor import Parlor
from gameparlor.server.peer import Holder
from gameparlor.server.runner import TableRunner
from gameparlor.server.storage import events, matches, names, renames, sanctions, tables

ROWS_AT_ONCE = 1000


async def run(parlor: Parlor, host: str, request: AdminRequest) -> AdminReply:
    """`host` says who is asking."""
    submit = parlor.services.database.submit
    match request.command, request.arguments:
        case "status", []:
            return AdminReply(_status(parlor))
        case "who", []:
            return _part(request, [c for c in parlor.clients if c.key or c.account], _client_row)
        case "tables", []:
            return _part(request, list(parlor.floor.runners.values()), _table_row)
        case "events", []:
            latest = await submit(lambda database: events.latest(database, request.count))
            return AdminReply(list(map(list, latest)))
    return await run_to_completion(_act_and_record(parlor, host, request))


def release(database: Connection, host: str, name: str) -> tuple[int, str]:
    """Return the account that held `name`, and the line to print."""
    account = names.release(database, name := check_name(name))
    events.add(database, "host", host, f"released the name {name!r} of account #{account}")
    return account, f'"{name}" now goes to the next player who uses it'


async def _act_and_record(parlor: Parlor, host: str, request: AdminRequest) -> AdminReply:
    database = parlor.services.database
    match request.command, request.arguments:
        case "release", [name]:  # which --free-name shares, so it adds its own event
            account, done = await database.submit(lambda db: release(db, host, name))
            await parlor.floor.reload_members(parlor.floor.find_runners(account))
        case _:
            done = await _act(parlor, request)
            parlor.services.note("host", host, done)
    await database.flush()
    return AdminReply([[done]])


async def _act(parlor: Parlor, request: AdminRequest) -> str:
    """Gives what was done."""
    submit = parlor.services.database.submit
    until = math.inf if request.seconds is None else time.time() + request.seconds
    match request.command, request.arguments:
        case "announce", [text]:
            await _announce(parlor, printable(text))
            return f"announced: {text}"
        case "kick", [argument]:
            return await _kick(parlor, argument)
        case ("mute" | "ban" | "pardon") as command, [argument]:
            return await _change_sanctions(parlor, command, argument, until)
        case "rename", [old_name, new_name]:
            return await _rename(parlor, old_name, check_name(new_name))
        case ("allow" | "deny") as ruling, [_, *_] as words:
            if odd := [word for word in words if not word.isalpha()]:
                raise RefusalError(f'"{odd[0]}" is not a word of letters only')
            rulings = {word.lower(): ruling == "allow" for word in words}
            insert = "REPLACE INTO house_words VALUES (?, ?)"
            await submit(lambda database: database.executemany(insert, rulings.items()).rowcount)
            parlor.services.house_words |= rulings
            return f"{'allowed' if ruling == 'allow' else 'denied'} {' '.join(rulings)}"
        case "new-season", []:
            await submit(matches.new_season)
            await parlor.floor.reload_members(list(parlor.floor.runners.values()))
            return "started a new season"
    raise RefusalError(f"the server has no command {request.command} that takes those arguments")


async def _kick(parlor: Parlor, argument: str) -> str:
    target = await targets.resolve_target(parlor, argument)
    clients = parlor.registry.clients_named(argument)
    if target and not clients and (argument.startswith("#") or target.kind == "address"):
        clients = [client for client in parlor.clients if targets.get_principal(client) == target]
    if not clients:
        raise RefusalError(f'nobody called "{argument}" is here')
    for client in clients:
        client.expel("the host has put you out")
    return (
        f"kicked {argument} ({targets.format_principal(target)})"
        if target
        else f"kicked {argument}"
    )


async def _change_sanctions(parlor: Parlor, command: str, argument: str, until: float) -> str:
    if command != "pardon":
        await _create_accounts(parlor, argument)
    if not (target := await targets.resolve_target(parlor, argument)):
        raise RefusalError(f'"{argument}" is not the name or #id of an account, nor an address')

    def store_sanctions(database: Connection) -> list[Holder]:
        holders = targets.get_sanctioned_principals(database, target)
        if command != "pardon":
            sanctions.impose(database, holders, "ban" if command == "ban" else "mute", until)
        elif not sanctions.lift(database, holders):
            raise RefusalError(f"{argument} is neither banned nor muted")
        return holders

    holders = await parlor.services.database.submit(store_sanctions)
    await parlor.admission.recheck(targets.find_clients(parlor, holders))
    if command == "ban" and target.kind == "account":  # so that nobody waits for their return
        await parlor.floor.reload_members(parlor.floor.find_runners(int(target.name)))
    subject = f"{argument} ({', '.join(map(targets.format_principal, holders))})"
    if command == "pardon":
        return f"pardoned {subject}"
    return f"{'banned' if command == 'ban' else 'muted'} {subject} {sanctions.in_words(until)}"


async def _create_accounts(parlor: Parlor, name: str) -> None:
    """Let new keys in the lobby take `name`, or a sanction would fall on their whole address."""
    for client in parlor.registry.clients_named(name):
        if not client.account and client.peer.address:
            with suppress(RefusalError):
                await parlor.registry.claim(client, [client.lobby_name])


async def _rename(parlor: Parlor, argument: str, new_name: str) -> str:
    floor, submit = parlor.floor, parlor.services.database.submit

    def find_name(database: Connection) -> tuple[str, int, list[Unfinished]]:
        if not names.is_registered(database, argument):
            raise RefusalError(f'nobody holds the name "{argument}"')
        account = names.find_last_account(database, argument)
        spelling, _ = names.look_up(database, argument)
        return spelling, account, tables.unfinished_of(database, account)

    old_name, account, unfinished = await submit(find_name)
    table_keys = {(entry.game, entry.table) for entry in unfinished}
    for game, table_name in table_keys | {runner.place for runner in floor.find_runners(account)}:
        table = await floor.peek_table((game, table_name))
        if table and old_name in table.get_held_names(account) and new_name != old_name:
            try:
                table.check_new_name(new_name)
            except RefusalError as refusal:
                reason = f'{old_name} is at the {game} table "{table_name}": {refusal}'
                raise RefusalError(reason) from None
    rename = await submit(lambda database: renames.rename(database, old_name, new_name))
    parlor.services.rename_id = rename.id
    for runner in floor.find_runners(rename.account):
        runner.apply_rename(rename)
    for client in parlor.clients:
        if account and client.account == account and not (client.runner or client.lobby_name):
            client.send(Announcement(f'Your name "{old_name}" is now "{new_name}".'))
    await parlor.lobby.rename_player(account, old_name, new_name)
    return (
        f"renamed {old_name} (account #{account}) to {new_name}"
        if account
        else f"renamed {old_name} to {new_name}"
    )


async def _announce(parlor: Parlor, text: str) -> None:
    for count, client in enumerate(list(parlor.clients)):
        if client.runner or client.lobby_name:
            client.send((Said if client.runner else SaidInLobby)("[the host]", text))
        if client.key or client.is_guest:  # which takes in those who play alone over SSH
            client.send(Announcement(text))
        if count % 200 == 0:
            await asyncio.sleep(0)  # so that no table waits for thousands of sends


def _status(parlor: Parlor) -> list[list[str]]:
    config, runners = parlor.services.policy.config, parlor.floor.runners.values()
    doors = [f"{config.host}:{config.port}{' (TLS)' if config.tls_cert else ''}"]
    doors += [printable(f"socket {config.socket}")] if config.socket else []
    doors += [f"SSH {config.ssh}"] if config.ssh is not None else []
    figures = {
        "version": __version__,
        "doors": ", ".join(doors),
        "members only": "yes" if config.authorized_keys else "no",
        "at tables": sum(len(runner.audience.by_name) for runner in runners),
        "in the lobby": len(parlor.lobby.idle()),
        "tables": len(runners),
        "house words": len(parlor.services.house_words),
    }
    return [[name, str(figure)] for name, figure in figures.items()]


def _part[T](
    request: AdminRequest, items: Sequence[T], row: Callable[[T], list[str]]
) -> AdminReply:
    end = request.after + ROWS_AT_ONCE
    return AdminReply(list(map(row, items[request.after : end])), len(items) > end)


def _client_row(client: Client) -> list[str]:
    account = "guest" if client.is_guest else f"#{client.account}" if client.account else "new"
    place = str(client.runner or ("the lobby" if client.lobby_name else "no table"))
    name = ", ".join(client.names) or client.lobby_name or "-"
    return [name, account, str(client.peer), place]


def _table_row(runner: TableRunner) -> list[str]:
    listing, access = runner.listing(), runner.access
    marks = [listing.activity, "private" if access.code else "", "locked" if access.locked else ""]
    state, owner = ", ".join(filter(None, marks)), runner.steward.owner or "-"
    return [runner.game, runner.name, state, owner, ", ".join(listing.players)]
