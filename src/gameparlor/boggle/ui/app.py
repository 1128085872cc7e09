"""The mboggle app: what each command and each message does."""

from collections.abc import Mapping
from enum import Enum

import msgspec

from gameparlor.boggle import messages as m
from gameparlor.boggle.game import MBOGGLE
from gameparlor.boggle.messages import Status
from gameparlor.boggle.rules.board import Board, Path
from gameparlor.boggle.rules.multiplayer import Choice, Phase, TableRules
from gameparlor.boggle.ui import modes, past_round, view
from gameparlor.boggle.ui.ballot import BallotView
from gameparlor.boggle.ui.bindings import FINDING, PagerAction, TrayAction, WordAction
from gameparlor.boggle.ui.entry import Entry
from gameparlor.boggle.ui.header import LastCall
from gameparlor.boggle.ui.layout import LARGEST
from gameparlor.boggle.ui.model import Model
from gameparlor.boggle.ui.modes import Action
from gameparlor.boggle.words.dictionary import CREDIT
from gameparlor.client.chat import ChatAction
from gameparlor.client.people import People
from gameparlor.client.player import Player
from gameparlor.client.switch import Switch
from gameparlor.client.table_app import Seating, TableApp
from gameparlor.core import limits
from gameparlor.core.wire import Message
from gameparlor.ui.bindings import Command, Mode
from gameparlor.ui.canvas import Canvas
from gameparlor.ui.dialogs import Page
from gameparlor.ui.events import Event
from gameparlor.ui.host import Host
from gameparlor.ui.pane import Editor

# A voter's fingers may be a key ahead of the ballot when it runs out.
AFTER_VOTING_SECONDS = 1.2


class BoggleApp(TableApp):
    game = MBOGGLE
    largest = LARGEST
    describe_match = staticmethod(past_round.describe)

    def __init__(self, host: Host, player: Player, seating: Seating) -> None:
        super().__init__(host, player, seating)
        self.model = Model(seating.table)
        self._has_played = Switch(player.data_dir, "has-played", self.new_worker(), until_read=True)
        self._last_call = LastCall(host.ring)

    def tick(self) -> None:
        model = self.model
        model.is_new = not self._has_played.is_set
        if model.typing and model.view.phase is Phase.PLAYING and model.deadline:
            self._last_call.note(model.deadline - self.host.clock(), model.view.rules.seconds)

    def keeps_seat(self) -> bool:
        view = self.model.view
        return not self.model.between_rounds or 0 < view.series_played < view.rules.rounds

    def draw_game(self, canvas: Canvas) -> None:
        view.draw(canvas, self.model, self.chat, self.notice(canvas), self.host.clock())

    def game_mode(self) -> Mode:
        model = self.model
        if self.watching:
            return FINDING if model.pager.finding else modes.LOOKING_ON
        if model.typing:
            return modes.TYPING
        if model.voting:
            return modes.VOTING
        if model.status is Status.AUTHOR:
            return modes.AUTHOR
        if model.status is Status.DONE and model.view.phase is Phase.PLAYING:
            return modes.DONE_EARLY
        if model.view.phase is not Phase.INVITING:
            return modes.WATCHING
        return modes.FINDING_WITH_CHAT if model.pager.finding else modes.READY

    def labels(self) -> Mapping[Enum, str]:
        model, useless = self.model, list[Enum]()
        if not model.view.round:
            useless += PagerAction
        if not model.ballot:
            useless.append(Action.STEP_BALLOT)
        elif model.status is not Status.DECIDING or model.ballot.word not in model.past_votes:
            useless.append(Action.VOTE_AS_BEFORE)
        return dict.fromkeys(useless, "")

    def game_editor(self) -> Editor | None:
        if self.model.typing:
            return self.model.entry
        return self.model.pager if self.game_mode() in (FINDING, modes.FINDING_WITH_CHAT) else None

    def handle(self, event: Event) -> None:
        super().handle(event)
        self._finish_if_done()

    def perform(self, command: Command) -> None:
        if command.action is ChatAction.OPEN:
            self.model.pager.finding = False
        super().perform(command)

    def perform_in_game(self, command: Command) -> None:
        model = self.model
        match command:
            case WordAction.ENTER, _ if model.entry:
                model.entry.enter()
            case TrayAction.TURN, quarters:
                model.tray.turn(quarters)
            case PagerAction(), _:
                model.pager.perform(command)
            case Action.ANSWER, playing:
                self.send(m.Ready(playing))
            case Action.SET_DONE, done:
                self.send(m.Done(model.view.round, done))
            case Action.HELP, _:
                self.show_help("mboggle", view.RULES, modes.IN_HELP, CREDIT)
            case Action.QUIT, _:
                self.quit()
            case _ if model.ballot:
                self._perform_on_ballot(command, model.ballot)
                model.show_states()

    def on_message(self, message: Message) -> None:
        model = self.model
        model.me = self.names[0] if self.names else ""
        match message:
            case m.View():
                self._update(message)
            case m.AcceptedWords(number, letters, words, rules):
                self._reconcile(number, self._begin_round(number, letters, rules), words)
            case m.Ack(word, refusal) if refusal and model.entry:
                # A word that was in flight during a catch-up is sent twice, and counts once.
                if refusal != model.view.rules.words.refusal(word, [word], traced=True):
                    model.entry.complain(word, refusal)
            case m.Counts(words):
                model.counts = words
            case m.Results():
                self._report_lost_words(message)
                model.show(message)
                model.counts = {}
                if message.words.get(model.me):
                    self._has_played.set(True)
            case m.Ballot(words) if words:
                model.show_ballot(message)
            case m.Voted() if model.ballot:
                model.ballot.note(message)
                model.show_states()
            case m.Rulings():
                self._take_rulings(message)

    def _perform_on_ballot(self, command: Command, ballot: BallotView) -> None:
        number, place, earlier = self.model.view.round, ballot.place, self.model.past_votes
        match command:
            case Action.STEP_BALLOT, step:
                ballot.step(step)
            case _ if not self.seated:
                self.notify("Waiting for the table…")
            case _ if not ballot.is_open(place):
                self.notify("That word is settled.")
            case Action.VOTE, choice:
                self._vote(ballot, [place], choice, m.Vote(number, place, choice))
            case Action.VOTE_AS_BEFORE, _ if choice := earlier.get(ballot.word):
                self._vote(ballot, [place], choice, m.Vote(number, place, choice))
            case Action.VETO, _:
                self._vote(ballot, ballot.rest_of_author(), Choice.NO, m.Veto(number, place))
            case Action.WITHDRAW, _:
                self.send(m.Withdraw(number, place))

    def _vote(self, ballot: BallotView, places: list[int], choice: Choice, vote: Message) -> None:
        """The cursor moves on at once, so that the next key need not wait for the table."""
        was_deciding = bool(ballot.to_decide())
        ballot.note(m.Voted(ballot.me, places, choice))
        self.model.past_votes |= {ballot.words[place]: choice for place in places}
        ballot.move_on()
        if was_deciding and not ballot.to_decide():
            self.guard.put_up(self.host.clock(), AFTER_VOTING_SECONDS)
        self.send(vote)

    def _take_rulings(self, rulings: m.Rulings) -> None:
        model, ballot = self.model, self.model.ballot
        model.rule(rulings)
        if ballot and ballot.word in dict(rulings.verdicts):
            if model.status is not Status.AUTHOR:
                self.guard.put_up(self.host.clock())  # a key may be on its way for that word
            ballot.move_on()
            model.show_states()

    def _send_word(self, word: str, path: Path) -> None:
        assert self.model.entry
        self.model.entry.accept(word, path)
        self.send(m.Word(self.model.view.round, bytes(path)))

    def _finish_if_done(self) -> None:
        """After the bell, a player is done as soon as they are not in the middle of a word."""
        model, entry = self.model, self.model.entry
        if entry and entry.last_word_only and model.typing and not entry.typed:
            model.finished = True
            self.guard.put_up(self.host.clock())
            self.send(m.Done(model.view.round))

    def _begin_round(self, number: int, letters: str, rules: TableRules) -> Entry:
        """The entry for a round: a new one, unless this app is already in it."""
        model = self.model
        if model.entry is None or (number, letters) != (model.view.round, model.view.letters):
            model.entry = Entry(
                Board.of(letters, rules.variant), rules.words, self.host.clock, self._send_word
            )
            model.view = msgspec.structs.replace(model.view, round=number, letters=letters)
            model.finished, model.tray.turns = False, 0
            if model.pager.finding:
                self.guard.put_up(self.host.clock())  # the rest of that word is no commands
            model.show(m.Results())
        return model.entry

    def _reconcile(self, number: int, entry: Entry, held: list[str]) -> None:
        """After a reconnect, each side tells the other the words that it lacks."""
        for word in entry.words.keys() - held:
            self.send(m.Word(number, bytes(entry.words[word])))
        entry.words = {**{word: entry.board.trace(word) or () for word in held}, **entry.words}
        self.model.finished = False  # so that the table is told again, if it is so

    def _report_lost_words(self, results: m.Results) -> None:
        model = self.model
        if model.entry and results.round == model.view.round != model.results.round:
            counted = results.words.get(model.me, "").split()
            if lost := sorted(model.entry.words.keys() - counted):
                self.chat.add("", f"Too late to count: {' '.join(lost)}"[: limits.CHAT_LENGTH])

    def _update(self, new: m.View) -> None:
        model, now = self.model, self.host.clock()
        old = model.view
        if new.phase in (Phase.PLAYING, Phase.FINISHING, Phase.CHECKING):
            entry = self._begin_round(new.round, new.letters, new.rules)
            entry.last_word_only = new.phase is Phase.FINISHING
        model.update(new, now)
        if new.phase is Phase.PLAYING and old.phase is not Phase.PLAYING:
            self._start_round()
        elif old.phase is Phase.PLAYING and new.phase is not Phase.PLAYING:
            self.host.ring()
            self.notify("")  # any notice was about the round that has ended
        in_round = old.phase not in (Phase.INVITING, Phase.DEALING)
        if in_round and new.phase is not old.phase:
            self.guard.put_up(now)
        self._finish_if_done()

    def _start_round(self) -> None:
        self.host.ring()
        self.model.finished = False
        if self.model.typing:
            self.chat.typing = False
            if isinstance(self.dialog, (Page, People)):
                self.dialog = None
