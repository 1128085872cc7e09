"""The Dicey app: where each command and each message goes."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial

from gameparlor.client.player import Player
from gameparlor.client.switch import Switch
from gameparlor.client.table_app import Seating, TableApp
from gameparlor.core.names import LOUNGE, BotLevel, unmarked
from gameparlor.core.wire import Message
from gameparlor.dicey import messages as m
from gameparlor.dicey.files import namefile
from gameparlor.dicey.game import DICEY
from gameparlor.dicey.rules import cues
from gameparlor.dicey.rules.card import Move
from gameparlor.dicey.rules.cues import Cue
from gameparlor.dicey.rules.dice import DICE
from gameparlor.dicey.rules.names import check_player
from gameparlor.dicey.ui import coaching, menus, modes, texts
from gameparlor.dicey.ui.model import Model
from gameparlor.dicey.ui.modes import Action, MoveAction
from gameparlor.dicey.ui.move import MoveMaker
from gameparlor.dicey.ui.pictures import Pictures
from gameparlor.dicey.ui.records import Records
from gameparlor.dicey.ui.roster import Roster
from gameparlor.dicey.ui.sounds import Sounds
from gameparlor.dicey.ui.views import screen
from gameparlor.errors import ParlorError
from gameparlor.ui.bindings import Command, Mode
from gameparlor.ui.canvas import Canvas
from gameparlor.ui.dialogs import Choose, Option, Page
from gameparlor.ui.host import Host
from gameparlor.ui.menu import MenuAction, Menus
from gameparlor.ui.style import BAD, NOTE, PLAIN
from gameparlor.ui.text import counted
from gameparlor.ui.worker import Worker


class DiceyApp(TableApp):
    game = DICEY
    uses_mouse = True
    largest = 150, 36
    describe_match = staticmethod(texts.past_game)

    def __init__(self, host: Host, player: Player, seating: Seating) -> None:
        super().__init__(host, player, seating)
        folder = player.data_dir
        self.model = Model(seating.table)
        self.sounds = Sounds(host, player, self.new_worker(), partial(self.notify, style=BAD))
        self._pictures = Pictures(
            player.media_dir, self.new_worker(), partial(self.notify, style=BAD)
        )
        self._coach = self.new_worker()
        self._name_file = Worker(host, self._on_name_file_fault)
        self._roster = Roster(folder, self._name_file, self.show, self._sit, self._cancel_picking)
        warn = partial(self.chat.add, "", style=BAD)
        self._records = Records(folder, self.new_worker(), self.sounds, self.send, warn)
        self._moves = MoveMaker(self.model, self.send, self.notify, self.sounds.play)
        self._exiting = False  # as soon as the aborted cards are filed
        self._started_here = False
        self._has_just_picked = False  # until the table shows the picked cards
        self._has_scored = False  # since the last roll, so that the next is of all the dice
        self._is_still = Switch(folder, "animation-off", self.new_worker())
        self._has_played = Switch(folder, "has-played", self.new_worker(), until_read=True)
        for name in seating.names:
            self._name_file.run(partial(namefile.add, folder, name), failed=_give_up)

    @staticmethod
    def accepts_name(name: str) -> bool:
        with suppress(ParlorError):
            return bool(check_player(name))
        return False

    def ask_for_names(self, problem: str = "") -> None:
        bots = self.wanted_bots or self.model.view.bots
        self._roster.pick(self.wanted_names, bots, problem)
        self.hold_keys_for(self._name_file)

    def on_rename(self, new_names: Mapping[str, str]) -> None:
        if self.model.ending:
            self.model.ending.rename(new_names)
        for name in filter(self.accepts_name, map(unmarked, new_names.values())):
            self._name_file.run(partial(namefile.add, self.player.data_dir, name))

    def draw_game(self, canvas: Canvas) -> None:
        self.model.is_new = not self._has_played.is_set
        captions = self.sounds.captions(canvas, canvas.width - menus.WIDTH - 1)
        notice = self.notice(canvas)
        room = screen.draw(canvas, self.model, self.chat, notice, captions, self.host.clock())
        if room and self.model.current:
            self._pictures.draw(canvas, room, unmarked(self.model.current.name))
        if canvas.colour:
            self._pictures.read_ahead(unmarked(card.name) for card in self.model.view.cards)

    def game_mode(self) -> Mode:
        model = self.model
        if model.ending:
            return modes.STAT_BOARD
        if self.watching:
            return modes.LOOKING_ON
        if not model.view.playing:
            return modes.GATHERING
        if not model.my_card:
            return modes.WAITING
        return modes.ROLLING if model.row is None else modes.SCORING

    def labels(self) -> Mapping[Enum, str]:
        return screen.hint_labels(self.model, self.host.clock())

    def perform_in_game(self, command: Command) -> None:
        model = self.model
        match command:
            case MoveAction(), _:
                self._make_move(command)
            case Action.HINT, _:
                self._offer_hint()
            case Action.START, _:
                self._start()
            case Action.SKIP, _ if not model.has_card:
                self.notify("Only a player with a card in this game can skip another.")
            case Action.SKIP, _ if self.host.clock() < model.skip_at:
                self.notify("A player can be skipped after a minute without a move.")
            case Action.SKIP, _:
                self.send(m.Skip(model.view.step))
            case Action.COME_BACK, _:
                self.send(m.Back())
            case Action.HURRY, _ if model.current and model.current.level:
                self.send(m.Hurry())
            case Action.SWITCH_REVIEW, _ if model.ending:
                model.ending.showing_review = not model.ending.showing_review
            case Action.OUT_OF_TURN | Action.HURRY, _ if model.current:
                self.notify(f"It is {model.current.name}'s turn.")
            case Action.GO_ON, _:
                model.ending = None
                self.ignore_second_click()
            case Action.STEP_PLAYER, step if model.ending:
                model.ending.chosen = (model.ending.chosen + step) % len(model.ending.cards)
            case Action.CHOOSE_PLAYER, index if model.ending:
                model.ending.chosen = index
            case Action.SWITCH_CARDS, _ if model.ending:
                model.ending.showing_cards = not model.ending.showing_cards
            case _:
                self._perform_menu_item(command)

    def on_message(self, message: Message) -> None:
        model = self.model
        match message:
            case m.View():
                self._update(message)
            case m.Rolled():
                self.sounds.play(Cue.ROLLDICE)
                self._tumble()
            case m.Scored(_, before, dice, fill):
                due = cues.for_score(before, dice, fill)
                style = NOTE._replace(reverse=True) if Cue.YES in due else PLAIN
                self.notify(texts.scored(message), style)
                model.just_scored, self._has_scored = (model.view.turn, fill.row), True
                self.sounds.play(*due)
            case m.CardResult():
                self._records.file(message)
            case m.Summary():
                model.ending = self._records.sum_up(message, self.names)
                self.guard.put_up(self.host.clock())
                model.just_scored = None
                if any(card.name in self.names for card in message.cards):
                    self._has_played.set(True)
            case m.SharedStats(stats) if model.ending:
                model.ending.stats[stats.name] = stats

    def disconnected(self, cause: str) -> None:
        super().disconnected(cause)
        self.model.sent = False  # the table will say whether the move arrived
        if self._exiting:
            self.quit()

    def _perform_menu_item(self, command: Command) -> None:
        match command:
            case MenuAction.OPEN, index:
                bar = menus.menus(sounds_on=self.sounds.on, animated=not self._is_still.is_set)
                self.show(Menus(bar, index, self.perform))
            case Action.NEW_GAME, _:
                self._new_game()
            case Action.EXIT, _ if self.model.my_unfinished():
                keep = Option("k", "Keep for later, and exit", self.quit)
                self._confirm_abort("Exit", self._abort_and_exit, keep)
            case Action.EXIT, _:
                self.quit()
            case Action.ADD_PLAYERS, _:
                self._roster.add()
                self.hold_keys_for(self._name_file)
            case Action.PICK_PLAYERS, _:
                self.ask_for_names()
            case Action.SWITCH_SOUNDS, _:
                self.sounds.switch()
                self.notify("Sounds are on." if self.sounds.on else "Sounds are off.")
            case Action.SWITCH_ANIMATION, _:
                self._is_still.set(not self._is_still.is_set)
                self.notify("The dice keep still." if self._is_still.is_set else "The dice tumble.")
            case Action.HELP, _:
                self.show_help("Dicey", texts.RULES, modes.IN_HELP)
            case Action.ABOUT, _:
                self.show(Page("About", texts.about(self.player)))

    def _tumble(self) -> None:
        model = self.model
        tossed = () if self._has_scored else model.lifted or model.view.lifted
        self._has_scored = False
        if not (self._is_still.is_set or self.host.link_is_slow):
            model.tumble.start(tossed or range(DICE), self.host.clock())

    def _card_to_play(self) -> m.PlayerCard | None:
        if self.seated and not self.model.sent:
            return self.model.my_card
        self.notify("Waiting for the table…")
        return None

    def _make_move(self, command: Command) -> None:
        self.model.tumble.stop()  # so that the key is seen to land on the real dice
        if card := self._card_to_play():
            step = self.model.view.step
            self._moves.perform(command, card)
            if self.model.sent or self.model.view.step != step:  # the move was made
                self.guard.forget_typing()
                self.ignore_second_click()

    def _offer_hint(self) -> None:
        if not (card := self._card_to_play()):
            return
        take = partial(self._take_hint, card, self.model.view.step)
        if card.coached:
            take()
        else:
            options = [Option("y", "Yes, give me the hint", take), Option("n", "No, play on")]
            self.show(Choose("Hint", texts.HINT_WARNING, options))

    def _take_hint(self, card: m.PlayerCard, step: int) -> None:
        def show(hint: tuple[Move, str]) -> None:
            if self.model.view.step == step:
                best, self.model.hint = hint
                self._moves.prepare(best)

        if self.seated and self.model.view.step == step:
            self.send(m.Hinted(card.id))
            self._coach.run(partial(coaching.hint, card), show)
            self.hold_keys_for(self._coach)

    def _start(self) -> None:
        self._started_here = True
        self.ignore_second_click()
        self.send(m.Start())

    def _new_game(self) -> None:
        self.model.ending = None
        if self.model.my_unfinished():
            self._confirm_abort("New game", self._abort_and_start)
        elif self.model.view.playing:
            self.notify("A new game can start when this one is over.")
        else:
            self._start()

    def _confirm_abort(self, title: str, abort: Callable[[], None], *others: Option) -> None:
        cards = counted(len(self.model.my_unfinished()), "unfinished card")
        options = [Option("y", "Yes, abort", abort), *others, Option("n", "No, play on")]
        self.show(Choose(title, f"Abort this terminal's {cards}?", options))

    def _abort_and_start(self) -> None:
        self.send(m.Abort())
        self._start()

    def _abort_and_exit(self) -> None:
        self._exiting, self.done = True, not self.seated
        self.send(m.Abort())

    def _sit(self, names: list[str], bots: list[BotLevel]) -> None:
        self.wanted_bots = bots if bots != self.model.view.bots else None
        self._has_just_picked = True
        self.sit(names)

    def _cancel_picking(self) -> None:
        if not self.names:
            self.quit()

    def _on_name_file_fault(self, cause: str) -> None:
        if not self.names:
            _give_up(cause)
        self.notify(cause, BAD)

    def _update(self, view: m.View) -> None:
        model, now = self.model, self.host.clock()
        if self.watching and view.playing:
            model.ending = None
        if model.mine != self.names:  # now, while players gather, and not in their first turn
            self._coach.run(coaching.load)
            self._records.read_ahead(self.names)
        was_gathering = model.mine and not model.view.playing
        had_the_turn = model.my_card
        model.update(view, self.names, now)
        if view.playing and was_gathering and not self._started_here:
            self.guard.put_up(now)
        elif model.my_card and not (had_the_turn or was_gathering):
            self.guard.put_up_if_typing(now)
        if view.playing or view.ready:  # a start that waits for others may come at any moment
            self._started_here = False
        self.note_unfinished(
            bool(model.my_unfinished()) or not set(self.names).isdisjoint(view.have_saved_games)
        )
        if self._has_just_picked and list(map(unmarked, self.names)) == self.wanted_names:
            self._has_just_picked = False
            # Elsewhere, friends may be on their way to the table.
            is_alone = self.table.casefold() == LOUNGE and set(view.present) == set(self.names)
            if is_alone and not view.playing:
                self._start()
        if self._exiting and not model.my_unfinished():
            self._records.when_filed(self.quit)


def _give_up(cause: str) -> None:
    raise ParlorError(cause)
