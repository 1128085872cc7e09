"""A game's table: a state machine with no socket, database or clock of its own.

The server calls one of the event methods with the time, and carries out the effects that it
returns. Every event goes through the same three steps:

1. The event changes `state`, here or in one of the game's `on_...` hooks.
2. The table moves on. The game's `transitions` say which condition leads from each phase to which
   other, and are followed until none holds. Nothing else changes the phase.
3. If anything that players can see has changed, everyone is sent one new view.

All that the table must remember is in `state`, so that it can be stored and restored.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any, ClassVar

from msgspec import Struct

from gameparlor.core import limits
from gameparlor.core.effects import DailyTry, Effect, Journal, Save, Send
from gameparlor.core.match import Member, RatingChange
from gameparlor.core.messages import Notice, SeatBots
from gameparlor.core.names import bot_name, unmarked
from gameparlor.core.refusal import RefusalError
from gameparlor.core.seats import SEAT_TIMER, Seat, TableState
from gameparlor.core.wire import Message

# After a restart, those who were present have this long to come back before they count as away.
ROLL_CALL_SECONDS = 15
BOT_NAMES = ("Ada", "Bit", "Cog", "Dot", "Eek")  # in alphabetical order, which is that of seating

PHASE_TIMER = "phase"  # sets `state.time_is_up`, and is cancelled when the phase ends

# For each phase, the conditions that end it, each with the phase that follows.
type Transitions = Mapping[Any, Sequence[tuple[Callable[[Any], bool], Any]]]
# Changes a stored state, as plain lists and dicts, to the next version. It may ask for the
# account that holds a name.
type Migration = Callable[[dict[str, Any], Callable[[str], int]], None]


def time_is_up(state: TableState) -> bool:
    """A condition for any game's transitions."""
    return state.time_is_up


class Table[S: TableState](ABC):
    state_type: ClassVar[type[Any]]
    transitions: ClassVar[Transitions]
    migrations: ClassVar[Sequence[Migration]] = ()  # the first leads from version 1 to 2
    away_seconds: ClassVar[float] = 60  # how long a seat waits for a player who has dropped

    is_personal: ClassVar[bool] = False  # each account has one table, which nobody else sees
    shares_names: ClassVar[bool] = False  # another account's name can be played, as a guest

    def __init__(
        self,
        random: Random,
        state: S | None = None,
        *,
        is_lounge: bool = False,
        house_words: Mapping[str, bool] = {},
    ) -> None:
        """`house_words` are those that the host has allowed or denied."""
        self.state: S = state or self.state_type()
        self.random, self.is_lounge, self.house_words = random, is_lounge, house_words
        self.now = 0.0
        self._effects: list[Effect] = []
        self._view_changed = False
        self._seats_are_stored = state is not None

    # Events. `names` are the players at one terminal.

    def join(
        self, names: Sequence[str], members: Mapping[str, Member], settings: Any, now: float
    ) -> list[Effect]:
        """Seat players, or give them their seats back."""
        self.now, self._seats_are_stored = now, False
        # Stored, so that after a crash they can return, and the others wait for them.
        is_newcomer = not set(self.state.people()).issuperset(names)
        for name in self.seats_to_free(names):
            self._unseat(name)
        for name in names:
            self.state.seats[name] = Seat(members[name])
            self.cancel(SEAT_TIMER + name)
        self.on_join(names, settings)
        self.catch_up(names[0])
        self.changed()
        if is_newcomer:
            self.emit(Save())
        return self._answer()

    def watch(self, watcher: str, now: float) -> list[Effect]:
        """`watcher` is no player's name, but it can be sent to."""
        self.now = now
        self.catch_up(watcher)
        self.send(self.view(), watcher)
        return self._answer()

    def change_settings(self, settings: Any, now: float) -> list[Effect]:
        self.now = now
        self.on_settings(settings)
        self.changed(save=True)
        return self._answer()

    def forget(self, names: Sequence[str], now: float) -> list[Effect]:
        """These players leave, and will not be back for anything that the table keeps."""
        self.now = now
        self.on_forget(names)
        return self.leave(names, now)

    def leave(self, names: Sequence[str], now: float) -> list[Effect]:
        self.now = now
        for name in names:
            self._unseat(name)
        return self._answer()

    def skip_players(self, names: Sequence[str], now: float) -> list[Effect]:
        """These players have been expelled, so the game must not wait for them."""
        self.now = now
        self.on_skip_players(names)
        return self._answer()

    def drop(self, names: Sequence[str], now: float) -> list[Effect]:
        """A connection was lost, and may come back."""
        self.now = now
        for name in names:
            self._mark_away(name)
        return self._answer()

    def receive(self, names: Sequence[str], message: Message, now: float) -> list[Effect]:
        self.now = now
        self._take(names, message)
        return self._answer()

    def resend_state(self, names: Sequence[str], now: float) -> list[Effect]:
        """Send each of `names` what it would get on coming back, and everyone a view."""
        self.now = now
        for name in names:
            self.catch_up(name)
        self.changed(save=True)
        return self._answer()

    def update_members(self, members: Mapping[str, Member], now: float) -> list[Effect]:
        """Set the current ratings of those of `members` who are still seated."""
        self.now = now
        for name, member in members.items():
            seat = self.state.seats.get(name)
            if seat and seat.member and seat.member.account == member.account:
                if seat.member.rating != member.rating:
                    self.on_rating_replaced(name)
                    self.changed()
                seat.member = member
        return self._answer()

    def report_ratings(self, changes: Mapping[str, RatingChange], now: float) -> list[Effect]:
        """A `Match` that the table emitted has been recorded, and has moved these ratings."""
        self.now = now
        self.on_rated(changes)
        return self._answer()

    def refresh(self, now: float) -> list[Effect]:
        """The table's clock has stood still, and the players' clocks have not."""
        self.now = now
        self.changed()
        return self._answer()

    def wake(self, now: float) -> list[Effect]:
        """Run the timers that are due, the earliest first."""
        self.now = now
        timers = self.state.timers
        while (due := self.deadline) is not None and due <= now:
            timer = min(timers, key=timers.__getitem__)
            del timers[timer]
            self._run_timer(timer)
            self._move_on()
        return self._answer()

    def finish_job(self, result: Any, now: float) -> list[Effect]:
        self.now = now
        self.on_job(result)
        return self._answer()

    def resume(self, now: float) -> list[Effect]:
        """The table was restored. Its connections and jobs are gone."""
        self.now = now
        for name in self.state.people():
            self.schedule(SEAT_TIMER + name, ROLL_CALL_SECONDS)
        self.on_resume()
        return self._answer()

    def replay(self, name: str, message: Message, now: float) -> None:
        """Take again what was in the journal. What follows from it waits for `resume`."""
        self.now = now
        if name in self.state.seats:
            self._take([name], message)
        self._effects.clear()

    def restore(self, state: S) -> None:
        """Go back to `state` after an event has raised, and drop that event's effects."""
        self.state, self._seats_are_stored = state, False
        self._effects.clear()

    # Questions.

    @classmethod
    def state_version(cls) -> int:
        return len(cls.migrations) + 1

    @property
    def deadline(self) -> float | None:
        """When to call `wake`."""
        return min(self.state.timers.values()) if self.state.timers else None

    def get_held_names(self, account: int | None) -> list[str]:
        """Return the names under which `account` has a seat here, or an unfinished game."""
        members = {**self.unfinished(), **self.state.get_seated_members()}
        return [name for name, member in members.items() if member.account == account]

    def check_new_name(self, name: str) -> None:
        """Raise a `RefusalError` if no player here can be renamed to `name`."""
        self.check_names([unmarked(name)])
        if self.get_reserving_account(name) or name in self.unfinished():
            raise RefusalError(f'another "{name}" has a seat or a game there')

    def rename_players(self, account: int, get_new_name: Callable[[str], str]) -> dict[str, str]:
        """Rename `account`'s players in the state, where possible. Return the new names by old."""
        new_names = {}
        for name, player_account in sorted(self.state.get_players()):
            is_own = player_account == account and self.get_reserving_account(name) in (
                None,
                account,
            )
            if is_own and (new_name := get_new_name(name)) != name:
                with suppress(RefusalError):
                    self.check_new_name(new_name)
                    self.state.rename_player(name, new_name)
                    new_names[name] = new_name
        return new_names

    def seats_to_free(self, names: Sequence[str]) -> list[str]:
        """Those of absent players that these newcomers need. With too few, they are refused."""
        seats = self.state.seats
        lacking = max(0, len(seats.keys() | names) - limits.SEATS_PER_TABLE)
        away = (name for name in seats if not (seats[name].present or name in names))
        unused = [name for name in away if not self.is_playing(name)]
        if lacking > len(unused):
            raise RefusalError(f"the table is full: it has {limits.SEATS_PER_TABLE} seats")
        return unused[:lacking]

    # What each game must supply.

    @abstractmethod
    def in_progress(self) -> bool:
        """Whether a game is being played, as against players gathering for one."""

    @abstractmethod
    def view(self) -> Message:
        """What everyone at the table may know."""

    @abstractmethod
    def on_enter(self, phase: Any) -> None:
        """A transition has led to this phase: start its timer, or its job."""

    @abstractmethod
    def on_message(self, names: Sequence[str], message: Message) -> None:
        """One of the game's requests has come from the terminal of these players."""

    # What a game may supply.

    @staticmethod
    def prepare() -> None:
        """Load what jobs will need. It runs once, off the event loop, as the server starts."""

    @staticmethod
    def check_names(names: Sequence[str]) -> None:
        """Raise a `RefusalError` if these players may not join from one terminal."""

    @staticmethod
    def check_settings(settings: Any) -> None:
        """Raise a `RefusalError` if this server cannot play by them."""

    @staticmethod
    def available_choices() -> dict[str, list[Any]]:
        """For the settings whose values depend on what this server has installed."""
        return {}

    def worth_keeping(self) -> bool:
        """Whether the table is stored when nobody is connected to it."""
        return bool(self.state.seats)

    def is_playing(self, name: str) -> bool:
        """Whether this player is in the game in progress."""
        return self.in_progress()

    def get_reserving_account(self, name: str) -> int | None:
        """Return the only account that may sit down as `name` now, if there is one."""
        seat = self.state.seats.get(name)
        return seat.member.account if seat and seat.member else None

    def get_daily_try(self) -> DailyTry | None:
        """Return the daily game that is in progress. It is stored with the table."""
        return None

    def settings(self) -> Struct:
        """Those for the next game."""
        return Struct()

    def unfinished(self) -> Mapping[str, Member]:
        """The people who have a game here to come back to."""
        return {}

    def playing_seconds_left(self) -> float | None:
        """For the lobby, if the game in progress has a clock."""
        return None

    def catch_up(self, to: str) -> None:
        """Send a newcomer what everyone else has been told, and the view does not say."""

    def on_settings(self, settings: Any) -> None:
        """The owner has chosen these, between games."""

    def on_forget(self, names: Sequence[str]) -> None:
        """Give up these players' games, and drop what is kept for them."""

    def on_skip_players(self, names: Sequence[str]) -> None:
        """Go on without these players, but keep their games, since a ban may end."""

    def keep_going(self) -> None:
        """Do what is due within the phase. It runs before each look at the transitions."""

    def on_join(self, names: Sequence[str], settings: Any) -> None:
        """These players have their seats, new or old. Send them what is theirs alone."""

    def on_unseat(self, name: str) -> None:
        """A seat is gone, because its player left or stayed away too long."""

    def on_timer(self, timer: str) -> None:
        """A timer that the game scheduled under a name of its own is due."""

    def on_job(self, result: Any) -> None:
        """A `Job` that the game emitted has returned this."""

    def on_rated(self, changes: Mapping[str, RatingChange]) -> None:
        """The last match has moved these names' ratings."""

    def on_rating_replaced(self, name: str) -> None:
        """A seat's rating has changed away from this table, as in a new season."""

    def on_resume(self) -> None:
        """The table was restored: ask again for any job that was running."""

    # What a game may call.

    def emit(self, effect: Effect) -> None:
        self._effects.append(effect)

    def send(self, message: Message, to: str | None = None) -> None:
        self._effects.append(Send(message, to))

    def changed(self, *, save: bool = False) -> None:
        """Have a new view sent; with `save`, only once the table has been stored."""
        self._view_changed = True
        if save:
            self._seats_are_stored = True
            self.emit(Save())

    def keep(self, name: str, message: Message) -> None:
        """Have what this message did outlast a crash. It must do the same when it is replayed."""
        self._effects.append(Journal(name, message) if self._seats_are_stored else Save())
        self._seats_are_stored = True

    def count_down_while(self, condition: bool, seconds: float) -> None:
        """Start the phase's timer when a condition begins to hold, and cancel it when it ends."""
        if not condition:
            self.cancel(PHASE_TIMER)
            self.state.time_is_up = False
        elif not (PHASE_TIMER in self.state.timers or self.state.time_is_up):
            self.schedule(PHASE_TIMER, seconds)

    def schedule(self, timer: str, seconds: float) -> None:
        self.state.timers[timer] = self.now + seconds

    def cancel(self, timer: str) -> None:
        self.state.timers.pop(timer, None)

    def seconds_left(self, timer: str) -> float | None:
        due = self.state.timers.get(timer)
        return None if due is None else max(0.0, due - self.now)

    def _take(self, names: Sequence[str], message: Message) -> None:
        if isinstance(message, SeatBots):
            self._seat_bots(names[0], message)
        else:
            self.on_message(names, message)

    def _answer(self) -> list[Effect]:
        self._move_on()
        if self._view_changed:
            self._view_changed = False
            self.send(self.view())
        effects, self._effects = self._effects, []
        return effects

    def _move_on(self) -> None:
        state = self.state
        while (phase := self._next_phase()) is not None:
            state.phase, state.time_is_up = phase, False
            self.cancel(PHASE_TIMER)
            self.changed()
            self.on_enter(phase)

    def _next_phase(self) -> Any:
        self.keep_going()
        for condition, phase in self.transitions[self.state.phase]:
            if condition(self.state):
                return phase
        return None

    def _run_timer(self, timer: str) -> None:
        if timer == PHASE_TIMER:
            self.state.time_is_up = True
        elif timer.startswith(SEAT_TIMER):
            name = timer.removeprefix(SEAT_TIMER)
            if self.state.seats[name].present:  # on record only: they missed the roll call
                self._mark_away(name)
            else:
                self._unseat(name)
        else:
            self.on_timer(timer)

    def _mark_away(self, name: str) -> None:
        self.state.seats[name].present = False
        self.schedule(SEAT_TIMER + name, self.away_seconds)
        self.changed()

    def _unseat(self, name: str) -> None:
        seats = self.state.seats
        del seats[name]
        self.cancel(SEAT_TIMER + name)
        self.on_unseat(name)
        self.changed()
        if seats and all(seat.level for seat in seats.values()):
            self._unseat(next(iter(seats)))  # computers leave when the last person does

    def _seat_bots(self, asker: str, request: SeatBots) -> None:
        seated = self.state.bots()
        kept = [seated[name] for name in sorted(seated)] if request.keep else []
        levels = kept + request.levels
        pairs = zip(BOT_NAMES, levels, strict=False)
        wanted = {bot_name(name, level): level for name, level in pairs}
        if self.is_personal:
            self.send(Notice("This game is played alone."), asker)
        elif len(levels) > limits.BOTS_PER_TABLE:
            self.send(Notice(f"A table takes {limits.BOTS_PER_TABLE} computer players."), asker)
        elif wanted == seated:
            self.send(self.view(), asker)
        elif self.in_progress():
            self.send(Notice("Computer players come and go only between games."), asker)
        elif len(self.state.seats) - len(seated) + len(wanted) > limits.SEATS_PER_TABLE:
            self.send(Notice("The table has no room for a computer player."), asker)
        else:
            for name in seated.keys() - wanted:
                self._unseat(name)
            self.state.seats |= {name: Seat(level=level) for name, level in wanted.items()}
            self.keep(asker, SeatBots(levels))
            self.changed()
