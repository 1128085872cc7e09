"""An mboggle table: what each event does. phases.py has the order of play."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any

from msgspec.structs import replace

from gameparlor.boggle import messages as m
from gameparlor.boggle.rules.board import Board
from gameparlor.boggle.rules.boardspec import check_boardspec
from gameparlor.boggle.rules.language import ENGLISH, codes, language_of
from gameparlor.boggle.rules.multiplayer import Choice, Phase, TableRules, Verdict
from gameparlor.boggle.rules.words import FINISH_SECONDS, ROUND_SECONDS
from gameparlor.boggle.table import board_pool, bots, reports, scoring
from gameparlor.boggle.table.ballot import Ballot
from gameparlor.boggle.table.migrations import MIGRATIONS
from gameparlor.boggle.table.phases import TRANSITIONS
from gameparlor.boggle.table.round import Player, Round, Tray
from gameparlor.boggle.table.state import State
from gameparlor.boggle.words import dictionary, spell_checker
from gameparlor.core.effects import Job
from gameparlor.core.match import Match, Member, RatingChange
from gameparlor.core.messages import Notice
from gameparlor.core.refusal import RefusalError
from gameparlor.core.table import PHASE_TIMER, Table
from gameparlor.core.wire import Message
from gameparlor.errors import ParlorError

READY_SECONDS = 30
MIN_RATED_SECONDS = 60  # a round that ends within this time raises no rating
WARNING_SECONDS = 10  # before a long round at the lounge is cut short
LAG_SECONDS = 2  # words that come this soon after the bell were typed before it was heard
COUNTS_SECONDS = 1.5  # telling everyone the word counts is most of what a round costs

_TAKING_WORDS = (Phase.PLAYING, Phase.FINISHING)


class BoggleTable(Table[State]):
    state_type = State
    transitions = TRANSITIONS
    migrations = MIGRATIONS
    away_seconds = 300
    _last_board: Board | None = None

    @staticmethod
    def prepare() -> None:
        board_pool.refill()
        spell_checker.known_words(["xyzzy"])  # loading it would hold up every table

    @staticmethod
    def check_names(names: Sequence[str]) -> None:
        if len(names) != 1:
            raise RefusalError("mboggle takes one player at each terminal")

    @staticmethod
    def check_settings(settings: m.Settings) -> None:
        try:
            language = language_of("en" if settings.language is None else settings.language)
            dictionary.check_installed(language)
            board = settings.board
            if board is not None and check_boardspec(board, language) != board:
                raise ParlorError("the board is not in the program's own form")
        except ParlorError as error:
            raise RefusalError(f"on this server, {error}") from None

    @staticmethod
    def available_choices() -> dict[str, list[Any]]:
        return {"language": [code for code in codes() if language_of(code).is_installed]}

    def in_progress(self) -> bool:
        return self.state.phase is not Phase.INVITING

    def worth_keeping(self) -> bool:
        return bool(self.state.seats) or self.in_progress()

    def is_playing(self, name: str) -> bool:
        return self.in_progress() and name in self.state.round.players

    def get_reserving_account(self, name: str) -> int | None:
        player = self.state.round.players[name] if self.is_playing(name) else None
        if player and player.member:  # even if they have left, since their words are secret
            return player.member.account
        return super().get_reserving_account(name)

    def view(self) -> m.View:
        return reports.view(self.state, self.seconds_left(PHASE_TIMER))

    def on_enter(self, phase: Phase) -> None:
        match phase:
            case Phase.DEALING:
                self._close_invitations()
            case Phase.PLAYING:
                self._start_round()
            case Phase.FINISHING:
                self.schedule(PHASE_TIMER, FINISH_SECONDS)
            case Phase.CHECKING:
                self._compare_words()
            case Phase.VOTING:
                self._open_ballot()
            case Phase.INVITING if self.state.next_tray:
                self._cancel_round()
            case Phase.INVITING:
                self._score_round()

    def keep_going(self) -> None:
        state = self.state
        if state.phase is Phase.PLAYING:
            is_long = state.round.rules.seconds > ROUND_SECONDS
            if self.is_lounge and is_long and not state.time_is_up:
                self._share_the_lounge()
        elif state.phase is Phase.INVITING:
            self.count_down_while(True in state.answers(), READY_SECONDS)
        elif state.phase is Phase.VOTING and state.time_is_up:
            self._count_votes(range(len(state.ballot.entries)))

    def settings(self) -> m.Settings:
        return m.Settings.of(self.state.rules, self.state.given_board)

    def unfinished(self) -> dict[str, Member]:
        players = self.state.round.players.items() if self.in_progress() else ()
        return {n: one.member for n, one in players if one.member and n in self.state.seats}

    def playing_seconds_left(self) -> float | None:
        return self.seconds_left(PHASE_TIMER) if self.state.phase is Phase.PLAYING else None

    def on_join(self, names: Sequence[str], settings: m.Settings) -> None:
        self._take_settings(names[0], settings)
        if player := self.state.round.players.get(names[0]):
            player.back_at = self.now

    def catch_up(self, to: str) -> None:
        state, round = self.state, self.state.round
        if state.phase in _TAKING_WORDS:
            if player := round.players.get(to):
                words = sorted(player.words)
                self.send(m.AcceptedWords(round.number, round.tray.letters, words, round.rules), to)
            self.send(reports.counts(round), to)
        elif state.round.number and state.phase in (Phase.VOTING, Phase.INVITING):
            self.send(reports.results(state.round), to)
        if state.phase is Phase.VOTING:
            self.send(reports.ballot(state.ballot), to)

    def on_settings(self, settings: m.Settings) -> None:
        state = self.state
        state.rules, state.given_board = settings.rules(), settings.board
        state.series_played, state.series = 0, {}
        state.clear_answers()  # they said yes to other rules

    def on_unseat(self, name: str) -> None:
        state = self.state
        state.scores.pop(name, None)
        if self.is_lounge and name == state.opener:
            state.rules, state.given_board = TableRules(), None
        if name in state.ballot.votes:
            self._count_votes(range(len(state.ballot.entries)))

    def on_rated(self, changes: Mapping[str, RatingChange]) -> None:
        if self.state.round.is_below_min_duration:
            self.send(Notice(f"A round that ends within {MIN_RATED_SECONDS} s raises no rating."))
        for name, change in changes.items():
            if (seat := self.state.seats.get(name)) and seat.member:
                seat.member = replace(seat.member, rating=change.after)
                self.state.score_of(name).rating_change = change.after.shown - change.before.shown
                self.changed()

    def on_rating_replaced(self, name: str) -> None:
        self.state.score_of(name).rating_change = None

    def on_resume(self) -> None:
        self._start_job()

    def on_message(self, names: Sequence[str], message: Message) -> None:
        state, name = self.state, names[0]
        player = state.round.players.get(name)
        match message:
            case m.Word():
                self._take_word(name, message)
            case m.Ready(playing) if state.phase is Phase.INVITING:
                state.score_of(name).answer = playing
                self.keep(name, message)
                self.changed()
            case m.Done(state.round.number, done) if player and state.phase in _TAKING_WORDS:
                player.done = done or (player.done and state.phase is Phase.FINISHING)
                self.keep(name, message)
                self.changed()
            case m.Vote() | m.Veto() | m.Withdraw() if self._may_vote(name, message):
                self.keep(name, message)
                self._take_vote(name, message)
            case _:
                self.send(self.view(), name)  # it came too late, and this shows why

    def on_timer(self, timer: str) -> None:
        if timer == "counts":
            self.send(reports.counts(self.state.round))
        else:
            self._let_bots_type()

    def on_job(self, result: Tray | list[str]) -> None:
        if isinstance(result, Tray):
            self.state.next_tray = result
            return
        for word in result:
            del self.state.round.doubtful[word]
        self.state.round.checked = True

    def _take_settings(self, name: str, settings: m.Settings) -> None:
        state = self.state
        board = state.given_board or state.round.tray.letters
        wants_other_settings = settings != m.Settings() and (
            settings.rules() != state.rules or settings.board not in (None, board)
        )
        if self._may_choose_settings(name, settings, wants_other_settings=wants_other_settings):
            state.opener = name
            self.on_settings(settings)
            self.changed(save=True)
        elif wants_other_settings:
            boards = "its own board" if state.given_board else "rolled boards"
            rules = f"{state.rules.seconds} s rounds, {state.rules.variant}"
            self.send(Notice(f"This table was open, with {rules}, and {boards}."), name)

    def _may_choose_settings(
        self, name: str, settings: m.Settings, *, wants_other_settings: bool
    ) -> bool:
        """Return whether `name` finds the table deserted, and so chooses its settings."""
        state = self.state
        if self.in_progress() or state.people() != [name]:
            return False
        if state.is_mid_series():
            is_only_person = len(state.seats) - len(state.bots()) == 1
            return is_only_person and wants_other_settings
        is_back = name in state.scores and settings == m.Settings()
        return not is_back and (self.is_lounge or state.longest_seated() == name)

    def _start_job(self) -> None:
        state = self.state
        if state.phase is Phase.DEALING:
            work = partial(board_pool.deal, state.given_board, state.rules)
            self.emit(Job(work, _queue_for(state.rules)))
        elif state.phase is Phase.CHECKING:
            rules = state.round.rules
            check = partial(
                spell_checker.known_words, state.round.pending(), rules.variant.language
            )
            self.emit(Job(check, _queue_for(rules)))

    def _close_invitations(self) -> None:
        for score in map(self.state.score_of, self.state.people()):
            score.answer = bool(score.answer)  # whoever has not answered passes
        self._start_job()

    def _cancel_round(self) -> None:
        self.state.next_tray = None
        self.state.clear_answers()
        self.changed(save=True)

    def _start_round(self) -> None:
        state = self.state
        assert state.next_tray
        rules = state.rules
        denied = {word for word, allowed in self._house_words_for(rules).items() if not allowed}
        tray = state.next_tray.without(denied, rules.variant.language)
        players = {}
        dice = Random(self.random.getrandbits(64))  # the system's source is slow in bulk
        for name, seat in state.seats.items():
            state.score_of(name).tray = state.score_of(name).rating_change = None
            if seat.level:
                plan = bots.plan(seat.level, tray, rules, dice)
                players[name] = Player(None, plan=[(self.now + at, word) for at, word in plan])
            elif state.score_of(name).answer:
                players[name] = Player(seat.member)
        rolled = state.given_board is None
        standard = rolled and rules.is_standard
        state.round = Round(
            state.round.number + 1, tray, rolled, standard, self.now, rules, players
        )
        state.given_board = state.next_tray = None
        if state.series_played >= rules.rounds:  # so this is a rematch
            state.series_played, state.series = 0, {}
        self.schedule(PHASE_TIMER, rules.seconds)
        self._let_bots_type()
        self.changed(save=True)

    def _house_words_for(self, rules: TableRules) -> dict[str, bool]:
        fold = rules.variant.language.fold
        return {fold(word): allowed for word, allowed in self.house_words.items()}

    def _share_the_lounge(self) -> None:
        """While someone waits, a long round lasts no longer than the default."""
        state, started_at = self.state, self.state.round.started_at
        due = state.timers[PHASE_TIMER]
        if state.someone_waits():
            wanted = min(due, max(started_at + ROUND_SECONDS, self.now + WARNING_SECONDS))
        else:
            wanted = started_at + state.round.rules.seconds
        if wanted < due:
            self.send(Notice(f"Someone is waiting: this round ends in {wanted - self.now:.0f} s."))
        if wanted != due:
            state.timers[PHASE_TIMER] = wanted
            self.changed()

    def _board(self) -> Board:
        round, board = self.state.round, self._last_board
        if not (board and board.spec == round.tray.letters):
            board = self._last_board = Board.of(round.tray.letters, round.rules.variant)
        return board

    def _take_word(self, name: str, message: m.Word) -> None:
        state, round = self.state, self.state.round
        player = round.players.get(name)
        word = ""
        if player and message.round == round.number:
            word = self._board().read(message.path) or ""
        if not player or player.done or state.phase not in _TAKING_WORDS:
            self.send(m.Ack(word, "came after the round had ended"), name)
            return
        refusal = round.rules.words.refusal(word, player.words, traced=bool(word))
        if not refusal:
            self._add(player, word)
            self.keep(name, message)
        if state.phase is Phase.FINISHING:
            bell = state.timers[PHASE_TIMER] - FINISH_SECONDS
            if self.now > max(bell, player.back_at) + LAG_SECONDS:
                player.done = True
                self.changed()
        self.send(m.Ack(word, refusal), name)

    def _add(self, player: Player, word: str) -> None:
        player.words.append(word)
        if "counts" not in self.state.timers:
            self.schedule("counts", COUNTS_SECONDS)

    def _let_bots_type(self) -> None:
        players = self.state.round.players.values()
        for player in players:
            while player.plan and player.plan[0][0] <= self.now:
                self._add(player, player.plan.pop(0)[1])
        if coming := [player.plan[0][0] for player in players if player.plan]:
            self.state.timers["bots"] = min(coming)

    def _compare_words(self) -> None:
        round = self.state.round
        round.is_below_min_duration = self.now - round.started_at <= MIN_RATED_SECONDS
        self.cancel("counts")
        self.cancel("bots")
        for player in round.players.values():  # ending a round early takes nothing from a computer
            player.words += (word for _, word in player.plan)
            player.plan = []
        round.compare(self._house_words_for(round.rules))
        if Verdict.PENDING in round.doubtful.values():
            self._start_job()
            self.changed(save=True)
        else:
            round.checked = True

    def _open_ballot(self) -> None:
        state, round = self.state, self.state.round
        ballot = state.ballot = Ballot.for_round(round)
        round.doubtful |= dict.fromkeys(round.pending(), Verdict.NO_VOTES)  # if not on the ballot
        # With no vote cast yet, all of an author's words stand alike.
        places = {author: place for place, (_, author) in enumerate(ballot.entries)}
        verdicts = {who: ballot.verdict(at, state.seats, late=False) for who, at in places.items()}
        round.doubtful |= {word: verdicts[author] for word, author in ballot.entries}
        state.tally(round.players)
        self.send(reports.results(round))
        self.send(reports.ballot(ballot))
        self.schedule(PHASE_TIMER, ballot.seconds)
        self.changed(save=True)

    def _is_open(self, place: int) -> bool:
        word, _ = self.state.ballot.entries[place]
        return self.state.round.doubtful[word] is Verdict.PENDING

    def _may_vote(self, name: str, vote: m.Vote | m.Veto | m.Withdraw) -> bool:
        ballot = self.state.ballot
        if vote.round != self.state.round.number or vote.place not in range(len(ballot.entries)):
            return False
        is_author = name == ballot.entries[vote.place][1]
        return name in ballot.votes and is_author == isinstance(vote, m.Withdraw)

    def _take_vote(self, name: str, vote: m.Vote | m.Veto | m.Withdraw) -> None:
        ballot = self.state.ballot
        wanted = ballot.rest_of_author(vote.place) if isinstance(vote, m.Veto) else [vote.place]
        places = list(filter(self._is_open, wanted))
        if isinstance(vote, m.Withdraw):
            self._rule(dict.fromkeys(places, Verdict.WITHDRAWN))
            return
        choice = vote.choice if isinstance(vote, m.Vote) else Choice.NO
        for place in places:
            ballot.votes[name][place] = choice
        self.send(m.Voted(name, places, choice))
        self._count_votes(places)

    def _count_votes(self, places: Iterable[int]) -> None:
        state = self.state
        verdicts = {
            place: state.ballot.verdict(place, state.seats, late=state.time_is_up)
            for place in filter(self._is_open, places)
        }
        if settled := {at: one for at, one in verdicts.items() if one is not Verdict.PENDING}:
            self._rule(settled)

    def _rule(self, verdicts: Mapping[int, Verdict]) -> None:
        state, entries = self.state, self.state.ballot.entries
        rulings = [(entries[place][0], verdict) for place, verdict in verdicts.items()]
        state.round.doubtful.update(rulings)
        self.send(m.Rulings(rulings))
        if gainers := {entries[at][1] for at in verdicts if verdicts[at] is Verdict.VOTED_IN}:
            state.tally(gainers)
            self.changed()

    def _score_round(self) -> None:
        state, round = self.state, self.state.round
        results = scoring.results(round)
        for result in results:
            if result.name in state.seats:
                score = state.score_of(result.name)
                score.tray = result.score
                score.total += result.score
                score.games += 1
        state.clear_answers()
        state.ballot, round.unshared = Ballot(), {}
        settings = m.Settings.of(round.rules, None if round.rolled else round.tray.letters)
        state.add_to_series({result.name: result.score for result in results})
        detail = scoring.detail(round)
        self._record(
            Match(
                settings,
                round.standard,
                results,
                detail,
                is_below_min_duration=round.is_below_min_duration,
            )
        )

    def _record(self, match: Match) -> None:
        self.emit(match)


def _queue_for(rules: TableRules) -> str:
    """Each language but the bundled one has its own, as its list is slow to load."""
    return "" if rules.variant.language is ENGLISH else rules.language
