"""Runs one table: feeds it events and the time, and carries out its effects.

Each table has its own clock, which stands still while the server is down or stalled.

An event that raises is undone. If it was a request, that request fails. Anything else, such as a
timer or a job, is tried once more, and the table is closed if it fails again.
"""

import asyncio
import math
from collections.abc import Callable, Sequence
from functools import partial
from sqlite3 import Connection
from typing import Any

from gameparlor.core import messages, wire
from gameparlor.core.effects import Effect, Job, Journal, Query, Save, Send
from gameparlor.core.match import Match, Member
from gameparlor.core.table import Table
from gameparlor.core.time_share import TimeShare
from gameparlor.server.access import Access
from gameparlor.server.audience import Audience, Held, watcher_id
from gameparlor.server.client import Client
from gameparlor.server.log import log
from gameparlor.server.peer import Holder
from gameparlor.server.rollback import Rollback
from gameparlor.server.services import Services
from gameparlor.server.steward import Steward
from gameparlor.server.storage import matches, sanctions, tables
from gameparlor.server.storage.archive import GameArchive
from gameparlor.server.storage.renames import Rename
from gameparlor.server.table_store import RatingChanges, TableWriter
from gameparlor.server.usage import Place

# A table that has changed, or whose clock is running, is stored at least this often.
CHECKPOINT_SECONDS = 30

_FOR_THE_STEWARD = frozenset(messages.TABLE_TALK.values())

type Event = Callable[..., list[Effect]]


class TableRunner:
    def __init__(
        self,
        place: Place,
        table: Table[Any],
        access: Access,
        clock: float,
        opener: Sequence[Holder],
        services: Services,
        on_close: Callable[[TableRunner], None],
    ) -> None:
        self.game, self.name = self.place = place
        self.table, self.access, self.services = table, access, services
        self.audience, self.steward, self.time_share = Audience(), Steward(self), TimeShare()
        self.origins: dict[str, Holder] = {}  # of those who have sat here since the last game
        self.accounts: tuple[int, ...] = ()  # in the state; some may have gone since
        self._writer = TableWriter(services, place, table, access, opener)
        self._rollback, self._on_close = Rollback(table), on_close
        self._loop, self._now = asyncio.get_running_loop(), services.clock.now
        self._epoch = self._now() - clock
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = math.inf
        self._checkpoint: asyncio.TimerHandle | None = None
        self._jobs = 0
        self._closed = False

    def __str__(self) -> str:
        return f"{self.game} table {self.name!r}"

    @property
    def is_listed(self) -> bool:
        return not (self.access.code or self.table.is_personal)

    def resume(self, overdue: float) -> None:
        """Take up a stored table, and let it catch up on time in which it was not loaded."""
        self.index_accounts()
        self.apply(self.table.resume)
        self._epoch -= overdue
        self.apply(self.table.wake)
        self.reload_members()

    def refresh(self) -> None:
        if self.table.deadline is not None:
            self.apply(self.table.refresh)

    def listing(self) -> messages.Listing:
        table = self.table
        table.now = self._now() - self._epoch
        activity = "playing" if table.in_progress() else "gathering"
        details = self.game, self.access.locked, table.playing_seconds_left()
        return messages.Listing(self.name, activity, table.state.people(), *details)

    def unseat(self, client: Client, *, for_good: bool, is_expelled: bool = False) -> None:
        names = client.names
        self.audience.remove(client)
        if names:
            log.info("%s %s %s", ", ".join(names), "left" if for_good else "dropped from", self)
            leave = self.table.leave if for_good else self.table.drop
            self.apply(self.table.forget if client.is_guest else leave, names)
        if is_expelled:
            self.apply(self.table.skip_players, names)
        self.close_if_idle()

    def put_out(self, name: str, reason: str) -> None:
        """Take a seat away, and skip its turns, whether or not its player is connected."""
        if client := self.audience.by_name.get(name):
            self.audience.send_to([client], messages.Refused(reason))
            self.unseat(client, for_good=True, is_expelled=True)
            return
        if name in self.table.state.seats:
            self.apply(self.table.leave, [name])
        self.apply(self.table.skip_players, [name])
        self.close_if_idle()

    def receive(self, client: Client, message: wire.Message, now: float) -> None:
        if type(message) in _FOR_THE_STEWARD or not client.names:
            self.steward.receive(client, message, now)
        else:
            self._apply_atomically(now, self.table.receive, client.names, message)

    def apply_request(self, event: Event, *arguments: Any) -> None:
        """Give the table an event for a request. If the event raises, so does this."""
        self._apply_atomically(self._now(), event, *arguments)
        self.steward.keep_order()

    def apply(self, event: Event, *arguments: Any) -> None:
        """Give the table an event that it cannot go on without."""
        for is_retry in (False, True):
            try:
                self._apply_atomically(self._now(), event, *arguments)
                break
            except Exception as error:
                self.services.log_fault(self, error)
                if is_retry:
                    self._close_after_fault(error)
        self.steward.keep_order()

    def save_now(self) -> None:
        self._carry_out([Save()])

    def close_if_idle(self) -> None:
        is_busy = self.audience.by_name or self._jobs or self.table.deadline is not None
        if not (self._closed or is_busy):
            self.close()

    def close(self) -> None:
        """Store the table as it stands, and take it out of memory."""
        self._closed = True
        for timer in (self._alarm, self._checkpoint):
            if timer:
                timer.cancel()
        self._on_close(self)
        try:
            self._writer.save(self._now() - self._epoch)
        except Exception as error:
            self.services.log_fault(self, error)

    # Changes to the players' identities.

    def index_accounts(self) -> None:
        self.accounts = tuple({account for _, account in self.table.state.get_players()})

    def merge_accounts(self, old_account: int, new_account: int) -> None:
        self.table.state.merge_accounts(old_account, new_account)
        self._rollback.discard()
        self.index_accounts()

    def apply_rename(self, rename: Rename) -> None:
        if not (new_names := self.table.rename_players(rename.account, rename.apply_to)):
            return
        self._rollback.discard()
        self.access.rename_players(new_names)
        self.origins = {new_names.get(name, name): origin for name, origin in self.origins.items()}
        notice = f'The host has renamed "{rename.old_name}" to "{rename.new_name}".'
        for client in self.audience.rename_players(new_names):
            self.audience.send_to([client], messages.Welcome(list(client.names)))
            self.audience.send_to([client], messages.Notice(notice))
        clients = self.audience.everyone()
        self.apply(
            self.table.resend_state, [c.names[0] if c.names else watcher_id(c) for c in clients]
        )

    def reload_members(self) -> None:
        """Bring the seats up to date with stored ratings, released names and bans."""
        table = self.table
        players = {name: m for name, m in table.unfinished().items() if table.is_playing(name)}
        players |= table.state.get_seated_members()
        members = {name: member for name, member in players.items() if member.account > 0}

        def load_members(database: Connection) -> dict[str, Member | None]:
            return {
                name: None
                if sanctions.is_banned(database, member.account)
                else matches.get_member(database, self.game, member.account, name)
                for name, member in members.items()
            }

        def update_members(job: asyncio.Future[dict[str, Member | None]]) -> None:
            current = job.result()
            self.apply(self.table.update_members, {n: m for n, m in current.items() if m})
            for name in [name for name, member in current.items() if not member]:
                if name in table.get_held_names(members[name].account):
                    self.put_out(name, "you are banned from this parlor")

        if members:
            self.services.database.submit(load_members).add_done_callback(update_members)

    def _apply_atomically(self, now: float, event: Event, *arguments: Any) -> None:
        if self._closed:
            return
        self._rollback.begin_event()
        try:
            effects = event(*arguments, now - self._epoch)
            self._carry_out(effects)
        except Exception:
            try:
                self._rollback.undo_event()
            except Exception as error:
                self._close_after_fault(error)
            raise
        self._rollback.commit_event(effects)

    def _close_after_fault(self, error: BaseException) -> None:
        if self._closed:
            return
        log.error("a fault closed %s", self, exc_info=error)
        self.close()
        self.services.database.submit(lambda database: tables.set_aside(database, *self.place))
        for client in self.audience.everyone():
            self.audience.remove(client)
            client.hang_up("a fault in the server closed this table")

    def _carry_out(self, effects: list[Effect]) -> None:
        # Encoding may raise, so it comes before anything that cannot be undone.
        frames = [(wire.encode(e.message), e.to) for e in effects if type(e) is Send]
        must_save, finished = False, []
        for effect in effects:
            if type(effect) is Journal:
                journal, clock = self.services.journal, self.table.now
                must_save |= not journal.append(self.game, self.name, clock, effect)
            elif type(effect) is Save:
                must_save = True
            elif type(effect) is Match:
                finished.append(effect)
        if must_save or finished:
            commit = self._writer.save(self._now() - self._epoch, finished)
            commit.add_done_callback(partial(self._committed, self.audience.hold(), finished))
        for frame, to in frames:
            self.audience.send_frame(frame, to)
        for effect in effects:
            if type(effect) is Job or type(effect) is Query:
                self._start_job(effect)
        deadline = self.table.deadline
        if deadline is not None and deadline < self._alarm_at:  # one that is early does no harm
            self._set_alarm(deadline)
        if not self._checkpoint:
            self._checkpoint = self._loop.call_later(CHECKPOINT_SECONDS, self._save_checkpoint)

    def _committed(
        self, held: Held, finished: list[Match], commit: asyncio.Future[RatingChanges]
    ) -> None:
        if error := commit.exception():
            self._close_after_fault(error)
            return
        self.audience.release(held)
        if changes := commit.result():
            self.apply(self.table.report_ratings, changes)
        for match in finished:
            for name, reason in self.services.usage.charge_match(match, self.origins).items():
                self.put_out(name, reason)
        if finished:
            seats = self.table.state.seats
            self.origins = {name: origin for name, origin in self.origins.items() if name in seats}
            self.reload_members()
        self.steward.keep_order()

    def _save_checkpoint(self) -> None:
        self._checkpoint = None
        self._writer.save(self._now() - self._epoch, lazy=True)
        if self.table.deadline is not None:  # a running clock is a change too
            self._carry_out([])

    def _set_alarm(self, deadline: float) -> None:
        if self._alarm:
            self._alarm.cancel()
        # uvloop rounds to milliseconds, and an early alarm would have to be set again.
        seconds = deadline + self._epoch - self._now() + 0.001
        self._alarm, self._alarm_at = self._loop.call_later(seconds, self._wake), deadline

    def _wake(self) -> None:
        self._alarm, self._alarm_at = None, math.inf
        self.apply(self.table.wake)
        self.close_if_idle()

    def _start_job(self, job: Job | Query, *, is_retry: bool = False) -> None:
        if isinstance(job, Job):
            future = self.services.jobs.submit(job)
        else:
            future = self.services.database.submit(
                lambda db: job.work(GameArchive(db, *self.place))
            )
        self._jobs += 1
        future.add_done_callback(partial(self._finish_job, job, is_retry))

    def _finish_job(self, job: Job | Query, is_retry: bool, future: asyncio.Future[Any]) -> None:
        self._jobs -= 1
        if future.cancelled() or self._closed:
            return
        if not (error := future.exception()):
            self.apply(self.table.finish_job, future.result())
            self.close_if_idle()
        elif is_retry:
            self._close_after_fault(error)
        else:
            self.services.log_fault(f"a job of {self}", error)
            self._start_job(job, is_retry=True)
