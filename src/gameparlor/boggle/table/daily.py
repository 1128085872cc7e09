"""The daily board: the same for everyone on a server, and played alone, once for each account."""

import json
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from gameparlor.boggle import messages as m
from gameparlor.boggle.rules.multiplayer import Phase, TableRules
from gameparlor.boggle.table import board_pool, reports
from gameparlor.boggle.table.phases import TRANSITIONS
from gameparlor.boggle.table.round import Player, Round, Tray
from gameparlor.boggle.table.scoring import RoundDetail
from gameparlor.boggle.table.state import State
from gameparlor.boggle.table.table import BoggleTable
from gameparlor.core.effects import Archive, DailyTry, Entry, Job, Query, Save
from gameparlor.core.match import Match, Member
from gameparlor.core.messages import Notice

RANKED = 10


class DailyState(State):
    day: str = ""  # of the round
    is_refused: bool = False  # in the dealing phase: the account has had today's try


class _Deal(NamedTuple):
    day: str
    seed: int
    letters: str | None  # None until somebody has been dealt them


class _Standing(NamedTuple):
    message: m.DailyStanding
    own_entry: Entry | None
    is_after_try: bool


class _PlayedRound(NamedTuple):
    day: str
    tray: Tray
    detail: RoundDetail


def _from_version_1(state: dict[str, Any], account_of: Callable[[str], int]) -> None:
    """Change nothing. Migrating a table stores its try's day and tray, which version 1 did not."""


class DailyTable(BoggleTable):
    state_type = DailyState
    transitions = {
        **TRANSITIONS,
        Phase.DEALING: [
            (lambda state: state.is_refused, Phase.INVITING),
            *TRANSITIONS[Phase.DEALING],
        ],
    }
    migrations = (_from_version_1,)
    is_personal = True
    state: DailyState

    def get_daily_try(self) -> DailyTry | None:
        if self.state.phase in (Phase.INVITING, Phase.DEALING):
            return None
        return DailyTry(self.state.day, self.state.round.tray.letters)

    def unfinished(self) -> dict[str, Member]:
        if self.state.phase is Phase.DEALING:
            return self.state.get_seated_members()
        return super().unfinished()

    def on_join(self, names: Sequence[str], settings: m.Settings) -> None:
        super().on_join(names, m.Settings())
        self._query_standing()

    def on_settings(self, settings: m.Settings) -> None:
        self.state.rules = TableRules()

    def on_enter(self, phase: Phase) -> None:
        if not self.state.is_refused:
            super().on_enter(phase)
            return
        self.state.is_refused = False
        self._cancel_round()
        self.send(Notice("You have had your try at today's board."))
        self._query_standing()

    def on_job(self, result: Any) -> None:
        state = self.state
        match result:
            case None:
                state.is_refused = True
            case _Deal(day, seed, letters):
                state.day = day
                deal_new = partial(board_pool.deal_a_good_one, seed)
                self.emit(Job(partial(board_pool.deal, letters) if letters else deal_new))
            case _Standing(standing, entry, is_after_try):
                self.send(standing)
                if is_after_try and not (entry and entry.name in state.round.players):
                    reason = "its account had another" if entry else "its day is over"
                    self.send(Notice(f"That try is not ranked: {reason}."))
                if entry and standing.day != state.day:
                    self.emit(Job(partial(_solve_played_round, standing.day, entry)))
            case _PlayedRound():
                self._restore_round(result)
            case _:
                super().on_job(result)

    def _start_job(self) -> None:
        if self.state.phase is Phase.DEALING:
            self.emit(Save())  # after a link, the account's other table must see this try
            self.emit(Query(partial(_get_deal, self._get_account())))
        else:
            super()._start_job()

    def _record(self, match: Match) -> None:
        super()._record(replace(match, standard=False, day=self.state.day))
        self._query_standing(self.state.day)

    def _get_account(self) -> int | None:
        return next(
            (seat.member.account for seat in self.state.seats.values() if seat.member), None
        )

    def _query_standing(self, day: str | None = None) -> None:
        if (account := self._get_account()) and not self.in_progress():
            self.emit(Query(partial(_get_standing, account, day)))

    def _restore_round(self, played: _PlayedRound) -> None:
        """Show a round that was played on an earlier visit."""
        state = self.state
        if self.in_progress() or not state.seats:
            return
        (words,) = played.detail.words.values()
        players = {name: Player(seat.member, words) for name, seat in state.seats.items()}
        state.day = played.day
        state.round = Round(
            state.round.number + 1, played.tray, players=players, doubtful=played.detail.doubtful
        )
        self.send(reports.results(state.round))
        self.changed()


def _get_deal(account: int | None, archive: Archive) -> _Deal | None:
    day = archive.today()
    if account is None or archive.has_tried(account, day):
        return None
    return _Deal(day, archive.seed(day), archive.get_deal(day))


def _solve_played_round(day: str, entry: Entry) -> _PlayedRound:
    detail = msgspec.json.decode(entry.detail, type=RoundDetail)
    return _PlayedRound(day, board_pool.deal(detail.letters), detail)


def _get_standing(account: int, day: str | None, archive: Archive) -> _Standing:
    """Return the standing for `day` if `account` is ranked on it, and otherwise today's."""
    days_played, is_after_try = archive.days_played(account), day is not None
    day = day if day and day in days_played else archive.today()
    entries = archive.entries(day)
    standing = m.DailyStanding(
        day,
        len(entries),
        _streak(days_played, day),
        seconds_left=max(0.0, archive.get_seconds_until_end(day)),
    )
    if own := next((entry for entry in entries if entry.account == account), None):
        words = _scoring_words(own.detail)
        best_first = sorted(entries, key=lambda entry: -entry.score)
        standing = replace(
            standing,
            place=1 + sum(entry.score > own.score for entry in entries),
            ranking=[(entry.name, entry.score) for entry in best_first[:RANKED]],
            points=own.score,
            words=words,
            only_yours=_found_by_none(words, (entry for entry in entries if entry is not own)),
        )
    return _Standing(standing, own, is_after_try)


def _found_by_none(words: list[str], others: Iterable[Entry]) -> list[str]:
    for entry in others:
        if any(word in entry.detail for word in words):  # which spares most of them being parsed
            theirs = _scoring_words(entry.detail)
            words = [word for word in words if word not in theirs]
    return words


def _scoring_words(detail: str) -> list[str]:
    round = json.loads(detail)
    return sorted(
        w for words in round["words"].values() for w in words if w not in round["doubtful"]
    )


def _streak(days: set[str], today: str) -> int:
    """It is not broken until a whole day has been missed."""
    day, streak = date.fromisoformat(today), 0
    if today not in days:
        day -= timedelta(1)
    while (day - timedelta(streak)).isoformat() in days:
        streak += 1
    return streak
