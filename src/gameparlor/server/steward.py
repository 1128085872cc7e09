"""What goes on at a table beside its game: chat, and what its owner may do."""

from typing import TYPE_CHECKING

import msgspec

from gameparlor.core import messages, wire
from gameparlor.core.match import Member
from gameparlor.core.messages import Act, Notice
from gameparlor.core.refusal import RefusalError
from gameparlor.errors import printable
from gameparlor.server.access import get_account_mark, mark_of
from gameparlor.server.chat import TOO_MUCH, ArrivalLimit, ChatLimit
from gameparlor.server.client import Client

if TYPE_CHECKING:
    from gameparlor.server.runner import TableRunner

REMOVED = "the table's owner has removed you"


class Steward:
    def __init__(self, runner: TableRunner) -> None:
        self._runner = runner
        self._chat = ChatLimit()
        self.arrival_limit = ArrivalLimit()
        self._guest_marks: dict[str, str] = {}  # by name
        self._reported_names: tuple[str, ...] = ()  # the seats, as last sent in a `TableInfo`
        self._info_subscribers: tuple[Client, ...] = ()  # beside the owner

    @property
    def owner(self) -> str | None:
        table = self._runner.table
        return None if table.is_lounge or table.is_personal else table.state.longest_seated()

    def receive(self, client: Client, message: wire.Message, now: float) -> None:
        try:
            match message:
                case messages.AskTableInfo():
                    self._info_subscribers = (*self._get_info_subscribers() - {client}, client)
                    self._send_info(client)
                case _ if not client.names:
                    raise RefusalError("You are only watching.")
                case messages.Say(text):
                    self._say(client, text, now)
                case messages.SeatBots() if self.owner in (None, *client.names):
                    self._runner.apply_request(self._runner.table.receive, client.names, message)
                case _ if self.owner is None:
                    raise RefusalError("This table has no owner. Open a table of your own.")
                case _ if self.owner not in client.names:
                    raise RefusalError(f"Only the table's owner, {self.owner}, can do that.")
                case messages.ChangeSettings(settings):
                    self._change_settings(settings)
                case messages.Moderate(act, name):
                    self._moderate(client, act, name)
        except RefusalError as refusal:
            self._runner.audience.send_to([client], Notice(str(refusal)))

    def note_arrival(self, client: Client) -> None:
        seats = self._runner.table.state.seats
        self._guest_marks = {
            name: mark for name, mark in self._guest_marks.items() if name in seats
        }
        if client.is_guest:
            self._guest_marks |= dict.fromkeys(client.names, mark_of(client))
        if self.owner in client.names:
            self._reported_names = ()

    def keep_order(self) -> None:
        """After anything that may have ended a game, or changed who sits here."""
        runner = self._runner
        access, table = runner.access, runner.table
        for name in access.leaving:
            if name in access.leaving and not table.is_playing(name):
                access.leaving -= {name}
                runner.put_out(name, REMOVED)
        names = tuple(name for name, seat in table.state.seats.items() if seat.member)
        if names != self._reported_names:
            self._reported_names = names
            access.locked = access.locked and bool(names)
            clients = self._get_info_subscribers()
            self._info_subscribers = tuple(clients)
            if owner := runner.audience.by_name.get(self.owner or ""):
                clients.add(owner)
            for client in clients:
                self._send_info(client)

    def _get_info_subscribers(self) -> set[Client]:
        return {client for client in self._info_subscribers if client.runner is self._runner}

    def _get_mark(self, name: str, member: Member) -> str:
        return self._guest_marks.get(name) or get_account_mark(member.account)

    def _say(self, client: Client, text: str, now: float) -> None:
        if mark_of(client) in self._runner.access.muted:
            raise RefusalError("The table's owner has muted you.")
        if not self._chat.allows(client.account, now):
            raise RefusalError(TOO_MUCH)
        if client.may_chat():
            audience = self._runner.audience
            listeners = (one for one in audience.everyone() if client.account not in one.ignored)
            audience.send_to(listeners, messages.Said(client.names[0], printable(text)))

    def _change_settings(self, fields: dict[str, object]) -> None:
        runner = self._runner
        if runner.table.in_progress():
            raise RefusalError("Settings change only between games.")
        try:
            settings = msgspec.convert(fields, type(runner.table.settings()))
        except msgspec.ValidationError as error:
            raise RefusalError(f"Invalid settings: {error}") from None
        runner.table.check_settings(settings)
        runner.apply_request(runner.table.change_settings, settings)
        self._announce(f"{self.owner} has changed the table's settings.")

    def _moderate(self, owner: Client, act: Act, name: str) -> None:
        runner = self._runner
        access, seats = runner.access, runner.table.state.seats
        if not self._chat.allows(owner.account, runner.services.clock.now()):
            raise RefusalError("That is too much at once.")
        if act in (Act.LOCK, Act.UNLOCK):
            access.locked, name = act is Act.LOCK, "the table"
        else:
            member = seats[name].member if name in seats else None
            if not member or member.account == owner.account:
                raise RefusalError(f"{printable(name)} is not another person at this table.")
            mark = self._get_mark(name, member)
            access.muted = access.muted - {mark} if act is Act.UNMUTE else access.muted | {mark}
            if act is Act.REMOVE:
                access.keep_out(mark)
                access.leaving |= {n for n, seat in seats.items() if _is_of(seat.member, member)}
        done = f"{act.removesuffix('e')}ed {name}"
        later = (
            ", from the end of this game"
            if act is Act.REMOVE and runner.table.is_playing(name)
            else ""
        )
        runner.services.note("owner", owner, f"{done} at {runner}")
        runner.save_now()
        self._announce(f"{self.owner} has {done}{later}.")
        self.keep_order()
        self._send_info(owner)

    def _announce(self, text: str) -> None:
        self._runner.audience.send_to(self._runner.audience.everyone(), Notice(text))

    def _send_info(self, client: Client) -> None:
        runner = self._runner
        access = runner.access
        people = runner.table.state.get_seated_members()
        info = messages.TableInfo(
            self.owner,
            list(people),
            [name for name in people if self._get_mark(name, people[name]) in access.muted],
            [name for name, member in people.items() if member.account in client.ignored],
            runner.audience.watchers(),
            access.locked,
            msgspec.to_builtins(runner.table.settings()),
            access.code if self.owner in client.names else "",
        )
        runner.audience.send_to([client], info)


def _is_of(one: Member | None, other: Member) -> bool:
    return one is not None and one.account == other.account
