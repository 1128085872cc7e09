"""What each command does in solo play."""

from functools import partial
from pathlib import Path as Folder

from gameparlor.boggle.rules.board import Path
from gameparlor.boggle.rules.words import FINISH_SECONDS
from gameparlor.boggle.solo import modes, records, view
from gameparlor.boggle.solo.dealer import Deal, Dealer
from gameparlor.boggle.solo.modes import Action
from gameparlor.boggle.solo.sitting import Phase, Sitting
from gameparlor.boggle.ui.bindings import FINDING, PagerAction, TrayAction, WordAction
from gameparlor.boggle.ui.header import LastCall
from gameparlor.boggle.ui.layout import LARGEST
from gameparlor.boggle.words import dictionary
from gameparlor.ui.app import App
from gameparlor.ui.bindings import Command, Mode
from gameparlor.ui.canvas import Canvas
from gameparlor.ui.host import Host
from gameparlor.ui.pane import Editor
from gameparlor.ui.style import GOOD

RANK_SECONDS = 3  # for which a new rank is announced

_MODES = {
    Phase.WAITING: modes.WAITING,
    Phase.PLAYING: modes.PLAYING,
    Phase.PAUSED: modes.PAUSED,
    Phase.FINISHING: modes.FINISHING,
    Phase.SCORING: modes.FINISHING,
    Phase.OVER: modes.RESULTS,
}


class SoloApp(App):
    largest = LARGEST

    def __init__(self, host: Host, dealer: Dealer, first: Deal, folder: Folder) -> None:
        super().__init__(host)
        self._dealer, self._folder, self._worker = dealer, folder, self.new_worker()
        self.sitting = Sitting(first, dealer.seconds, host.clock, self._look_up)
        self._worker.run(partial(records.read, folder), self._greet)
        self._last_call = LastCall(host.ring)
        self._resume_when_back = False  # from help, or from the shell
        self._suspended = False
        self._is_quitting = False

    def draw(self, canvas: Canvas) -> None:
        view.draw(canvas, self.sitting, self.notice(canvas))

    def mode(self) -> Mode:
        return FINDING if self.sitting.pager.finding else _MODES[self.sitting.phase]

    def editor(self) -> Editor | None:
        if self.sitting.phase in (Phase.PLAYING, Phase.FINISHING):
            return self.sitting.entry
        return self.sitting.pager if self.sitting.pager.finding else None

    def perform(self, command: Command) -> None:
        sitting = self.sitting
        match command:
            case WordAction.ENTER, _:
                sitting.entry.enter()
            case TrayAction.TURN, quarters:
                sitting.tray.turn(quarters)
            case PagerAction(), _:
                sitting.pager.perform(command)
            case Action.START, _ if sitting.phase is Phase.WAITING:
                self._start(sitting.deal)
            case Action.START, _:
                self._worker.run(self._dealer.deal, self._start)
                self.hold_keys_for(self._worker)
            case Action.PAUSE, _:
                sitting.pause()
            case Action.RESUME, _:
                sitting.resume()
            case Action.HINT, _:
                sitting.take_hint()
                self.notify("")  # which would hide it
                self._keep_if_untimed()
            case Action.GIVE_UP, _:
                self._end_round()
            case Action.HELP, _:
                self._step_away()
                self.show_help("boggle", view.RULES, modes.IN_HELP, dictionary.CREDIT)
            case Action.QUIT, _:
                self.quit()

    def tick(self) -> None:
        sitting = self.sitting
        if self._resume_when_back and not (self.dialog or self._suspended):
            self._resume_when_back = False
            sitting.resume()
        if sitting.phase is Phase.PLAYING and sitting.seconds_left <= 0:
            self.host.ring()
            sitting.entry.last_word_only = True
            sitting.run_for(FINISH_SECONDS, Phase.FINISHING)
        if sitting.phase is Phase.PLAYING:
            self._last_call.note(sitting.seconds_left, sitting.seconds or 0)
        in_a_word = sitting.entry.typed
        if sitting.phase is Phase.FINISHING and not (in_a_word and sitting.seconds_left > 0):
            self.guard.put_up(self.host.clock())
            self._end_round()

    def quit(self) -> None:
        """Wait for pending saves, unless this is the second request."""
        if self._is_quitting:
            super().quit()
        else:
            self._is_quitting = True
            self._worker.after(super().quit)

    def set_suspended(self, suspended: bool) -> None:
        self._suspended = suspended
        if suspended:
            self._step_away()

    def _step_away(self) -> None:
        if self.sitting.phase is Phase.PLAYING:
            self._resume_when_back = True
            self.sitting.pause()

    def _greet(self, known: records.Records) -> None:
        self.sitting.is_new = not known["records"]

    def _look_up(self, word: str, path: Path) -> None:
        sitting, entry = self.sitting, self.sitting.entry

        def rule(known: bool) -> None:
            if not known:
                entry.complain(word, "is not in the dictionary")
                return
            before, _ = sitting.goal.rank(sitting.goal.progress(entry.words))
            entry.accept(word, path)
            rank, _ = sitting.goal.rank(progress := sitting.goal.progress(entry.words))
            sitting.hint = ""
            if rank != before:
                goal = " You have reached the goal." if progress == sitting.goal.words else ""
                self.notify(f"{rank}!{goal}", GOOD, RANK_SECONDS)
            self._keep_if_untimed()

        if word in sitting.deal.known:
            rule(True)
        else:
            self._worker.run(partial(self._dealer.knows, word), rule)

    def _keep_if_untimed(self) -> None:
        sitting = self.sitting
        if not sitting.seconds:
            board = records.Unfinished(
                board=sitting.deal.board.spec,
                words=list(sitting.entry.words),
                hints=sitting.hints,
                could_be_known=not sitting.deal.is_fair,
                challenge=sitting.deal.challenge,
            )
            keep = partial(records.keep_unfinished, self._folder, self._dealer.name, board)
            self._worker.run(keep, sitting.merge_saved_progress)

    def _start(self, deal: Deal) -> None:
        self.sitting.start(deal)
        self._keep_if_untimed()

    def _end_round(self) -> None:
        self.sitting.phase = Phase.SCORING
        self._keep_if_untimed()  # which brings in the words of any other terminal
        self._worker.after(self._score)  # a word may still be with the spell checker
        self.hold_keys_for(self._worker)

    def _score(self) -> None:
        sitting = self.sitting
        score = records.Score(*sitting.end(), sitting.deal.is_fair and not sitting.hints)
        sitting.is_new = False
        add = partial(
            records.add_round, self._folder, self._dealer.name, sitting.deal.board.spec, score
        )
        self._worker.run(add, partial(setattr, sitting, "praise"))
