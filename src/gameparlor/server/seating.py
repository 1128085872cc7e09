"""Gives a client its seats at a running table, or a place to watch from."""

from collections.abc import Mapping
from typing import Any

from gameparlor.core import limits
from gameparlor.core.effects import Effect, Save, Send
from gameparlor.core.match import Member
from gameparlor.core.messages import Arrived, Join, Refused, Welcome
from gameparlor.core.refusal import RefusalError, RefusalKind
from gameparlor.server.access import mark_of
from gameparlor.server.audience import watcher_id
from gameparlor.server.client import Client
from gameparlor.server.runner import TableRunner
from gameparlor.server.storage.names import NOBODY


def check_access(runner: TableRunner, client: Client, join: Join) -> None:
    table, access, usage = runner.table, runner.access, runner.services.usage
    held_names = table.get_held_names(client.account)
    if _asks_to_make_private(runner, join):
        if table.is_lounge:
            raise RefusalError("the lounge is never private")
        is_owner = held_names and runner.steward.owner in (None, *held_names)
        if not (_is_empty(runner) or (is_owner and join.names)):
            raise RefusalError(f'the table "{runner.name}" is open already, to everyone')
    elif not held_names:
        if join.code:
            usage.check_may_guess(client.peer)
        if not access.matches_code(join.code):
            if join.code:
                usage.count_wrong_guess(client.peer)
            raise RefusalError("that table needs a --code, and this is not it")
    is_playing = any(map(table.is_playing, held_names))
    access.check(client, is_back=bool(held_names), is_playing=is_playing)


def watch(runner: TableRunner, client: Client) -> None:
    if not runner.table.state.seats:
        raise RefusalError(f'nobody is at the table "{runner.name}"')
    if runner.audience.watchers() >= limits.WATCHERS_PER_TABLE:
        raise RefusalError(f"the table has {limits.WATCHERS_PER_TABLE} watchers already")
    if client.runner:
        raise RefusalError("leave your table before you watch it")
    runner.audience.add(client, ())
    client.runner = runner
    to = watcher_id(client)
    try:
        runner.apply_request(lambda now: [Send(Welcome([]), to), *runner.table.watch(to, now)])
    except Exception:
        runner.audience.remove(client)
        raise


def seat(
    runner: TableRunner,
    client: Client,
    join: Join,
    names: list[str],
    members: Mapping[str, Member],
    settings: Any,
) -> None:
    table, audience = runner.table, runner.audience
    new_names = {name.casefold() for name in names if name not in table.state.seats}
    for name in (*names, *(name for name in table.state.seats if name.casefold() in new_names)):
        if table.get_reserving_account(name) not in (None, NOBODY, client.account):
            raise RefusalError(f'another "{name}" is at this table', RefusalKind.NAME)
    rivals = {audience.by_name[name]: name for name in names if name in audience.by_name}
    rivals.pop(client, None)
    for rival, name in rivals.items():
        same_terminal = (rival.key, rival.terminal) == (client.key, join.terminal)
        if not (same_terminal or join.take_over):
            reason = f'"{name}" is at this table from another terminal'
            raise RefusalError(reason, RefusalKind.SEATED)
    if table.is_personal and (others := table.state.seats.keys() - names):
        raise RefusalError(f'you are playing this as "{min(others)}"', RefusalKind.NAME)
    table.seats_to_free(names)

    makes_private = _asks_to_make_private(runner, join)
    lost = [name for rival in rivals for name in rival.names if name not in names]
    given_up = [name for name in client.names if name not in names]
    for rival in rivals:
        audience.remove(rival)
        rival.hang_up("your seat has moved to another terminal")
    audience.remove(client)
    company = [one for one in audience.everyone() if one.names]
    is_newcomer = names[0] not in table.state.seats and not given_up
    if makes_private:
        _make_private(runner)
    audience.add(client, names)
    client.runner, client.terminal = runner, join.terminal

    def change_seats(now: float) -> list[Effect]:
        effects = [
            Send(Welcome(names), names[0]),
            *table.join(names, members, settings, now),
            *table.leave(given_up, now),
            *table.drop(lost, now),
        ]
        runner.steward.note_arrival(client)
        return [*effects, Save()] if makes_private else effects

    try:
        runner.apply_request(change_seats)
    except Exception:
        audience.remove(client)
        runner.apply(table.drop, [n for n in (*names, *given_up, *lost) if n in table.state.seats])
        raise
    runner.index_accounts()
    if client.peer.origin:
        runner.origins |= dict.fromkeys(names, client.peer.origin)
    has_listener = is_newcomer and len(company) == 1 and client.account not in company[0].ignored
    now = runner.services.clock.now()
    if has_listener and runner.steward.arrival_limit.allows(mark_of(client), now):
        audience.send_to(company, Arrived(f"{names[0]} has joined the table."))


def _is_empty(runner: TableRunner) -> bool:
    return not (runner.table.worth_keeping() or runner.audience.by_name)


def _asks_to_make_private(runner: TableRunner, join: Join) -> bool:
    """A table whose seats expired while it was stored still has its code, but is free to open."""
    return join.private and (not runner.access.code or (_is_empty(runner) and not join.code))


def _make_private(runner: TableRunner) -> None:
    runner.access.make_private()
    for watcher in [client for client in runner.audience.everyone() if not client.names]:
        runner.audience.send_to([watcher], Refused("the table's owner has made it private"))
        runner.audience.remove(watcher)
