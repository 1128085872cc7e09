"""A Dicey table: what each event does. phases.py has the order of play."""

from collections.abc import Sequence
from random import Random

from gameparlor.core import limits
from gameparlor.core.effects import Job, Save
from gameparlor.core.match import Match, Member, Outcome
from gameparlor.core.messages import Notice
from gameparlor.core.refusal import RefusalError, RefusalKind
from gameparlor.core.seats import Seat
from gameparlor.core.table import PHASE_TIMER, Table
from gameparlor.core.wire import Message
from gameparlor.dicey import messages as m
from gameparlor.dicey.rules import dice
from gameparlor.dicey.rules.card import MAX_CARDS, Decision, Fill, Move, Toss
from gameparlor.dicey.rules.names import check_player
from gameparlor.dicey.rules.records import CardOutcome
from gameparlor.dicey.table import bots, reports, scoring
from gameparlor.dicey.table.game import CardInPlay, DiceyGame
from gameparlor.dicey.table.migrations import MIGRATIONS
from gameparlor.dicey.table.phases import TRANSITIONS
from gameparlor.dicey.table.saved_games import UnfiledCard
from gameparlor.dicey.table.state import LastGame, Phase, State

READY_SECONDS = 30
SKIP_SECONDS = 60
IDLE_SECONDS = 600  # with no move, after which a game gives way to someone who is waiting
MOST_SKIPS = 3  # with no move between them, after which a card sits the game out
BOT_THINKS_SECONDS = 1.0
BOT_LIFTS_SECONDS = 0.7
HURRIED_SECONDS = 0.1


class DiceyTable(Table[State]):
    state_type = State
    transitions = TRANSITIONS
    migrations = MIGRATIONS
    away_seconds = SKIP_SECONDS
    shares_names = True
    _is_hurried = False  # until a person has the turn

    @staticmethod
    def check_names(names: Sequence[str]) -> None:
        if len(names) > MAX_CARDS:
            raise RefusalError(f"a game has at most {MAX_CARDS} cards", RefusalKind.NAME)
        for name in names:
            check_player(name)

    def in_progress(self) -> bool:
        return self.state.phase is Phase.PLAYING

    def is_playing(self, name: str) -> bool:
        return any(card.name == name for card in self.state.game.cards)

    def unfinished(self) -> dict[str, Member]:
        games = [self.state.game, *(game for _, game in self.state.saved.games.values())]
        return {one.name: one.member for game in games for one in game.unfinished() if one.member}

    def worth_keeping(self) -> bool:
        state = self.state
        return bool(state.seats or state.game.cards or state.saved.games or state.saved.unfiled)

    def view(self) -> m.View:
        skip_in = max(0.0, self.state.moved_at + SKIP_SECONDS - self.now)
        return reports.view(self.state, skip_in, self.seconds_left(PHASE_TIMER))

    def on_enter(self, phase: Phase) -> None:
        if phase is Phase.PLAYING:
            self._start_game()
        else:
            self._clear_table()

    def keep_going(self) -> None:
        state = self.state
        if state.phase is Phase.GATHERING:
            self.count_down_while(not state.ready.isdisjoint(state.people()), READY_SECONDS)
            return
        if state.time_is_up:
            self._skip(state.game.unfinished())
        self.count_down_while(state.waits_only_for_the_absent(), SKIP_SECONDS)
        if not state.game.turn and state.game.next_to_play():
            self._pass_turn()
        if self._is_blocking_others():
            state.timers["idle"] = state.moved_at + IDLE_SECONDS
        else:
            self.cancel("idle")

    def on_join(self, names: Sequence[str], settings: m.Settings) -> None:
        state = self.state
        state.saved.tidy(self.now)
        if self.now - state.moved_at > limits.KEPT_SECONDS:
            state.game = DiceyGame()
        for name in dict.fromkeys(names):
            state.wanted[name] = names.count(name)
            for card_id, unfiled in state.saved.unfiled_of(name).items():
                self.send(reports.result(card_id, unfiled), name)
        for card in state.game.cards:
            member = state.seats[card.name].member if card.name in names else None
            if card.member and member and card.member.account != member.account:
                card.member = member  # the name was released, and its card goes with it
                self.emit(Save())
        if any(map(self.is_playing, names)):
            self._seat_the_games_bots()
        self._welcome_back(names)
        if state.last_game and (owing := state.owing_stats(names)):
            self.send(reports.summary(state.last_game), owing[0])
            for stats in state.last_game.stats.values():
                self.send(m.SharedStats(stats), owing[0])

    def on_forget(self, names: Sequence[str]) -> None:
        self._abort(names)
        for card_id in [key for name in names for key in self.state.saved.unfiled_of(name)]:
            del self.state.saved.unfiled[card_id]

    def on_skip_players(self, names: Sequence[str]) -> None:
        game = self.state.game
        cards = [card for card in game.unfinished() if card.name in names and not card.skipped]
        if cards and any(card.member and card.name not in names for card in game.cards):
            self._skip(cards)
            self.changed(save=True)

    def on_unseat(self, name: str) -> None:
        self.state.wanted.pop(name, None)
        self.state.ready.discard(name)

    def on_resume(self) -> None:
        if not self.state.bot_move:
            self._ask_bot()

    def on_message(self, names: Sequence[str], message: Message) -> None:
        state, card = self.state, self.state.game.current()
        mine = card if card and card.name in names else None
        match message:
            case m.Play(state.step, move) if mine and _allows(mine, move):
                self._play(mine, move)
            case m.Lift(state.step, places) if mine and mine.rolls_left:
                state.lifted = places
                self.changed()
            case m.Hinted(card_id) if mine and mine.id == card_id and not mine.coached:
                mine.coached = True
                self.send(Notice(f"{mine.name} took a hint, so that card comes last."))
                self.changed(save=True)
            case m.Skip(state.step) if card and self._may_skip(names, card):
                self.send(Notice(f"{card.name} was skipped, and can come back while play goes on."))
                self._skip([one for one in state.game.unfinished() if one.name == card.name])
            case m.Start() if not (self.in_progress() or state.ready.issuperset(names)):
                state.ready.update(names)
                self.changed(save=True)
            case m.Hurry() if card and card.level and not self._is_hurried:
                self._is_hurried = True
                if state.bot_move:
                    self.schedule("bot", HURRIED_SECONDS)
                self.send(self.view(), names[0])
            case m.Back():
                self._welcome_back(names)
            case m.Abort():
                self._abort(names)
            case m.Filed(card_id) if card_id in state.saved.unfiled:
                _, unfiled = state.saved.unfiled[card_id]
                if unfiled.name in names:
                    del state.saved.unfiled[card_id]
            case m.SharedStats(stats) if state.last_game and stats.name in state.owing_stats(names):
                state.last_game.stats[stats.name] = stats
                self.send(message)
            case _:
                self.send(self.view(), names[0])  # it came too late, and this shows why

    def on_job(self, result: tuple[int, Move]) -> None:
        step, move = result
        if step == self.state.step:
            self.state.bot_move = move
            self.schedule("bot", HURRIED_SECONDS if self._is_hurried else BOT_THINKS_SECONDS)

    def on_timer(self, timer: str) -> None:
        if timer == "idle":
            self._end_idle_game()
            return
        state, card = self.state, self.state.game.current()
        assert card
        assert state.bot_move
        if isinstance(state.bot_move, Toss) and not (state.lifted or self._is_hurried):
            state.lifted = state.bot_move.places
            self.schedule("bot", BOT_LIFTS_SECONDS)
            self.changed()
        else:
            self._play(card, state.bot_move)

    def _start_game(self) -> None:
        state = self.state
        game = state.game = state.line_up(state.ready)
        state.saved.games.pop(state.saved.game_of(state.ready) or "", None)
        for card in game.cards:
            card.id = card.id or f"card-{self.random.getrandbits(64):016x}"
            card.skipped, card.skips = False, 0
            if card.name in state.ready:
                card.member = state.seats[card.name].member
        state.ready = set()
        self._give_turn(game.current() or game.next_to_play())

    def _seat_the_games_bots(self) -> None:
        """Their seats went when the last person left, but their cards did not."""
        seats = self.state.seats
        for card in self.state.game.cards:
            if card.level and card.name not in seats and len(seats) < limits.SEATS_PER_TABLE:
                seats[card.name] = Seat(level=card.level)

    def _welcome_back(self, names: Sequence[str]) -> None:
        for card in self.state.game.cards:
            if card.name in names and card.skips < MOST_SKIPS:
                card.skipped = False
        self.changed()

    def _pass_turn(self) -> None:
        self._give_turn(self.state.game.next_to_play())

    def _give_turn(self, card: CardInPlay | None) -> None:
        self.state.game.turn = card.id if card else ""
        self._is_hurried = self._is_hurried and bool(card and card.level)
        if card and not card.dice:
            card.dice, card.rolls_left = dice.roll(self.random), dice.ROLLS - 1
            self.send(m.Rolled())
        self._next_step()

    def _next_step(self) -> None:
        state = self.state
        state.step += 1
        state.moved_at, state.lifted, state.bot_move = self.now, (), None
        self.cancel("bot")
        self.changed(save=True)
        self._ask_bot()

    def _ask_bot(self) -> None:
        card = self.state.game.current()
        if card and (level := card.level):
            step, random = self.state.step, Random(self.random.getrandbits(64))
            position = card.boxes, card.dice, card.rolls_left
            self.emit(Job(lambda: (step, bots.choose(level, *position, random))))

    def _play(self, card: CardInPlay, move: Move) -> None:
        card.decisions.append(Decision(card.dice, move))
        card.skips = 0
        if isinstance(move, Toss):
            card.dice = dice.toss(card.dice, move.places, self.random)
            card.rolls_left -= 1
            self.send(m.Rolled())
            self._next_step()
        else:
            self.send(m.Scored(card.name, card.boxes, card.dice, move))
            card.boxes, card.dice = card.boxes.after(move, card.dice), ()
            self._pass_turn()

    def _may_skip(self, names: Sequence[str], card: CardInPlay) -> bool:
        is_overdue = self.now >= self.state.moved_at + SKIP_SECONDS
        return is_overdue and not card.level and any(map(self.is_playing, names))

    def _is_blocking_others(self) -> bool:
        """Return whether someone with a right to the table has no card, and so cannot skip."""
        state = self.state
        entitled = (
            state.people() if self.is_lounge else {state.longest_seated()} & {*state.people()}
        )
        return any(name and not self.is_playing(name) for name in entitled)

    def _end_idle_game(self) -> None:
        game = self.state.game
        self.send(Notice(f"Nobody has moved for {IDLE_SECONDS // 60} minutes: the game is saved."))
        if game.someone_has_finished():
            self._skip(game.unfinished())
        else:
            for card in game.unfinished():
                card.skipped = True  # which abandons the game, with its turn as it is

    def _skip(self, cards: list[CardInPlay]) -> None:
        for card in cards:
            card.skipped = True
            card.skips += 1
        if self.state.game.current() in cards:
            self._pass_turn()

    def _abort(self, names: Sequence[str]) -> None:
        state, turn = self.state, self.state.game.turn
        aborted = state.game.abort(names)
        if state.game.turn != turn:
            self._give_turn(state.game.current())
        for key, (_, game) in list(state.saved.games.items()):
            aborted += game.abort(names)
            if not game.unfinished():
                del state.saved.games[key]
                self._record(game)
        for card in aborted:
            self._deliver(card, CardOutcome.ABORTED)
        state.saved.tidy(self.now)
        self.changed()

    def _deliver(self, card: CardInPlay, outcome: CardOutcome) -> None:
        if card.member and card.member.account < 0 and card.name not in self.state.seats:
            return  # nothing is kept for a guest
        unfiled = UnfiledCard(card.name, card.boxes.total, outcome, card.coached)
        self.state.saved.unfiled[card.id] = self.now, unfiled
        self.emit(Save())
        self.send(reports.result(card.id, unfiled), card.name)

    def _record(self, game: DiceyGame) -> LastGame:
        results = scoring.results(game)
        if results:
            self.emit(Match(m.Settings(), True, results, scoring.detail(game)))
        outcomes = zip(game.cards, results, strict=False)
        winners = [card.id for card, result in outcomes if result.outcome is Outcome.WON]
        complete = [card for card in game.cards if not card.boxes.turns_left]
        for card in complete:
            if card.member:
                self._deliver(card, CardOutcome.WON if card.id in winners else CardOutcome.FINISHED)
        return LastGame(complete, winners)

    def _clear_table(self) -> None:
        state, game = self.state, self.state.game
        if game.someone_has_finished():
            state.last_game = self._record(game)
            self.send(reports.summary(state.last_game))
            for leftover in game.leftovers():
                state.saved.add(leftover, self.now)
        elif game.unfinished():
            state.saved.add(game, self.now)
        else:
            self._record(game)
        for card in game.cards + game.aborted:  # its players go to the back of the queue
            if card.name in state.wanted:
                state.wanted[card.name] = state.wanted.pop(card.name)
        state.game = DiceyGame()
        state.saved.tidy(self.now)
        self.cancel("idle")
        self._next_step()


def _allows(card: CardInPlay, move: Move) -> bool:
    if isinstance(move, Fill):
        return card.boxes.allows(move)
    return bool(card.rolls_left and move.places)
