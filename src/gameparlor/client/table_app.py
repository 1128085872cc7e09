"""What the apps of all games share: getting a seat, chat, computer players and leaders."""

import secrets
import shlex
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import partial
from typing import ClassVar, NamedTuple

import msgspec

from gameparlor.client import reports
from gameparlor.client.chat import CHATTING, Chat, ChatAction, greetings
from gameparlor.client.online_app import OnlineApp, Server
from gameparlor.client.people import SHOW_PEOPLE, People, PeopleAction
from gameparlor.client.player import Player
from gameparlor.core import messages
from gameparlor.core.game import Game
from gameparlor.core.lobby_messages import PastMatch
from gameparlor.core.names import BotLevel, check_name, unmarked
from gameparlor.core.refusal import RefusalError, RefusalKind
from gameparlor.core.wire import Message
from gameparlor.ui.bindings import Binding, Command, Mode
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.dialogs import Ask, Choose, Form, Option, Page, Question
from gameparlor.ui.host import Host
from gameparlor.ui.pane import Editor
from gameparlor.ui.style import BOLD, FAINT, NOTE


class TableAction(Enum):
    SEAT_BOT = auto()
    DISMISS_BOTS = auto()
    SHOW_LEADERS = auto()


SEAT_BOT = Binding(
    dict(zip("123", BotLevel, strict=True)),
    TableAction.SEAT_BOT,
    "bot",
    "seat an easy, medium or hard computer player",
    guarded=True,
)
DISMISS_BOTS = Binding(["0"], TableAction.DISMISS_BOTS, help="dismiss them", guarded=True)
SHOW_LEADERS = Binding(["t"], TableAction.SHOW_LEADERS, "top", "the leaderboard", guarded=True)
BOT_TIP = f"Alone? Press {SEAT_BOT.key} to seat an easy, medium or hard computer player."

_NOT_SEATED = Mode("Waiting for a seat")


class Seating(NamedTuple):
    """What the player asked for, as on the command line."""

    table: str
    settings: msgspec.Struct
    names: Sequence[str] = ()  # if there are none, the app asks
    bots: Sequence[BotLevel] = ()
    private: bool = False
    code: str = ""
    watch: bool = False
    insist: bool = True  # on those names. Otherwise the app asks for others if they are refused.


def questions_for(game: Game, server: Server | None) -> dict[str, Question]:
    """The game's settings, with the values that this server has."""
    available = server.admission.choices.get(game.name, {}) if server else {}
    return {
        field: Question(setting.label, available.get(field, setting.values))
        for field, setting in game.choices.items()
    }


class TableApp(OnlineApp):
    game: ClassVar[Game]

    def __init__(self, host: Host, player: Player, seating: Seating) -> None:
        super().__init__(host)
        self.player, self.table = player, seating.table
        self.replies = {**messages.REPLIES, **self.game.replies}
        self.names: list[str] = []  # this terminal's players, once the server has seated them
        self.wanted_names = list(seating.names)
        self.wanted_bots = list(seating.bots) or None  # to ask for, as soon as there is a seat
        self.chat = Chat()
        self.seated = False
        self._settings = msgspec.structs.asdict(seating.settings)
        self.has_arrived = False  # at the table, with a seat or to watch
        self.watching = seating.watch
        self._private, self._code = seating.private, seating.code
        self._names_were_given = bool(seating.names) and seating.insist
        self._is_owner_notice_shown = self._wants_people = False
        self._terminal = secrets.token_bytes(16)
        self._greets = seating.insist  # or else the lobby has
        self._casual_host: str | None = None
        self._has_unfinished: bool | None = None
        self._bookmarking = self.new_worker()

    # What each game must supply. These are called only once there has been a seat.

    @abstractmethod
    def game_mode(self) -> Mode:
        """The bindings that hold while chat is closed."""

    @abstractmethod
    def perform_in_game(self, command: Command) -> None:
        """Do one of the game's own actions."""

    @abstractmethod
    def on_message(self, message: Message) -> None:
        """One of the game's replies has come."""

    @abstractmethod
    def draw_game(self, canvas: Canvas) -> None:
        """Draw the game, with the chat and the notice somewhere."""

    # What a game may supply.

    @staticmethod
    def accepts_name(name: str) -> bool:
        """Whether a player's name in the lobby will do for this game."""
        return True

    @staticmethod
    def describe_match(match: PastMatch, detail: str) -> str:
        """A past match's own detail, from JSON, as a page to read."""
        return ""

    def game_editor(self) -> Editor | None:
        """The game's own field, if one is open."""
        return None

    def ask_for_names(self, problem: str = "") -> None:
        """Open a dialog that ends in a call to `sit`."""

        def answer(name: str) -> None:
            self.sit([check_name(name)])

        login, renames = self.player.login, self.server.admission.renames if self.server else {}
        default = renames.get(login.casefold(), login)
        self.show(Ask(self.game.name, "What is your name?", answer, self.quit, default, problem))

    def on_rename(self, new_names: Mapping[str, str]) -> None:
        """The server has changed this terminal's names. `new_names` is keyed by the old ones."""

    def keeps_seat(self) -> bool:
        """Whether leaving now keeps the seat for a while, as a dropped connection does."""
        return False

    # What a game may call.

    def send(self, message: Message) -> None:
        if self.server and self.seated:
            self.server.send(message)

    def sit(self, names: Sequence[str], *, take_over: bool = False) -> None:
        self.wanted_names = list(names)
        if self.server:
            seat = self.game.name, self.table, list(names), self._terminal, take_over
            self.server.send(messages.Join(*seat, self._settings, self._private, self._code))

    def note_unfinished(self, has_unfinished: bool) -> None:
        """Whether this table holds a game that these players may come back to."""
        if self.player.bookmark and self.names and has_unfinished != self._has_unfinished:
            self._has_unfinished = has_unfinished
            names = self.wanted_names if has_unfinished else []
            self._bookmarking.run(partial(self.player.bookmark, self.game.name, self.table, names))

    # As a pane.

    def mode(self) -> Mode:
        if self.chat.typing:
            return CHATTING
        return self.game_mode() if self.has_arrived else _NOT_SEATED

    def clickable_modes(self) -> Sequence[Mode]:
        return [CHATTING, self.game_mode()] if self.chat.typing else [self.mode()]

    def editor(self) -> Editor | None:
        return self.chat.field if self.chat.typing else self.game_editor()

    def perform(self, command: Command) -> None:
        match command:
            case ChatAction.OPEN, _:
                self.chat.typing = True
            case ChatAction.CLOSE, _:
                self.chat.typing = False
            case ChatAction.SEND, _:
                if self.seated and (text := self.chat.take_line()):  # or it waits for the server
                    self.send(messages.Say(text))
            case TableAction.SEAT_BOT, level:
                self.send(messages.SeatBots([level], keep=True))
            case TableAction.DISMISS_BOTS, _:
                self.send(messages.SeatBots([]))
            case TableAction.SHOW_LEADERS, _:
                self.send(messages.ListLeaders(self.game.name))
            case PeopleAction.OPEN, _:
                self._wants_people = self.seated
                self.send(messages.AskTableInfo())
            case _:
                self.perform_in_game(command)

    def draw(self, canvas: Canvas) -> None:
        if self.has_arrived:
            self.draw_game(canvas)
            return
        said = self.chat.log.lines(canvas.width - 2, 2, 2)
        table_label = "" if self.game.is_personal else f" · {self.table}"
        canvas.put(1, 0, (self.game.name, BOLD), (table_label, FAINT))
        canvas.lines(Rect(1, 1, canvas.width - 2, 2), said)
        canvas.put(1, canvas.height - 2, *self.notice(canvas))

    # As an online app.

    def connected(self, server: Server) -> None:
        super().connected(server)
        casual_host = server.casual_host
        if self._greets:
            self._greets = False
            for text in greetings(server.admission):
                self.chat.add("", text, FAINT)
        if casual_host not in (None, self._casual_host, self.player.login):
            text = f"This is {casual_host}'s casual server: names and ratings are in their files."
            self.chat.add("", text, FAINT)
        self._casual_host = casual_host
        if self.wanted_names or self.watching:
            self.sit(self.wanted_names)
        elif not self.dialog:
            self.ask_for_names()

    def disconnected(self, cause: str) -> None:
        super().disconnected(cause)
        self.seated = self._wants_people = False

    def receive(self, message: Message) -> None:
        match message:
            case messages.Welcome(names):
                self._welcome(names)
            case messages.Refused():
                self._refused(message)
            case messages.Said(name, text):
                self.chat.add(name, text)
            case messages.Notice(text):
                self.notify(text)
            case messages.Arrived(text):
                self.host.ring()
                self.notify(text)
            case messages.TableInfo() if self.has_arrived:
                self._take_info(message)
            case messages.Leaders():
                # Unless the player has moved on meanwhile, when the page would take their keys.
                if not self.dialog and SHOW_LEADERS in self.mode().bindings:
                    self.show(Page("Leaderboard", reports.leaders(message)))
            case _ if self.has_arrived and message.__struct_config__.tag in self.game.replies:
                self.on_message(message)

    def on_close(self) -> None:
        self.send(messages.Leave(self.keeps_seat()))

    def _welcome(self, names: list[str]) -> None:
        if self.trouble:
            self.notify("Back at the table.")
        if not self.has_arrived and (guests := [name for name in names if unmarked(name) != name]):
            self.chat.add("", f"Unrated, as a guest: {', '.join(dict.fromkeys(guests))}.", FAINT)
        if names != self.names:
            self._has_unfinished = None  # the bookmark has the names, so it is written again
        if _fold_names(names) != _fold_names(self.wanted_names):
            self.chat.add("", f"You now play as {', '.join(dict.fromkeys(names))}.", NOTE)
            self.on_rename(dict(zip(self.names or self.wanted_names, names, strict=False)))
        self.names, self.wanted_names, self.has_arrived = names, list(map(unmarked, names)), True
        self.seated, self.trouble, self._names_were_given = True, "", False
        self._settings = {}  # coming back after a drop must not set them again
        if self.wanted_bots is not None:
            self.send(messages.SeatBots(self.wanted_bots))
            self.wanted_bots = None
        if isinstance(self.dialog, People):  # a new connection gets updates only once it has asked
            self.send(messages.AskTableInfo())

    def _take_info(self, info: messages.TableInfo) -> None:
        self._code, is_owner = info.code or self._code, info.owner in self.names
        before, after = self.player.invitation
        command = shlex.join([self.game.name, "--table", self.table, "--code", info.code])
        if before and "'" in command:  # ssh hands it to the other end as one more shell would
            command = shlex.quote(command)
        invitation = f"{before}{command}{after}"
        if is_owner and not self._is_owner_notice_shown:
            self._is_owner_notice_shown = True
            self._wants_people |= self._private and bool(info.code)
            if len(info.people) > 1 or not info.code:
                self.chat.add(
                    "", f"You own this table: {SHOW_PEOPLE.key} shows what you can do.", FAINT
                )
        if isinstance(self.dialog, People):
            self.dialog.update(info, self.names, invitation)
        elif self._wants_people and not self.dialog:
            settings = self._ask_for_settings if self.game.choices else None
            self.show(People(self.table, info, self.names, self.send, settings, invitation))
        self._wants_people = False

    def _ask_for_settings(self, info: messages.TableInfo) -> None:
        def change(answers: dict[str, object]) -> None:
            self.send(messages.ChangeSettings(answers))

        self.show(Form("Settings", questions_for(self.game, self.server), info.settings, change))

    def _refused(self, refused: messages.Refused) -> None:
        wanted = self.wanted_names
        if refused.kind is RefusalKind.SEATED:
            options = [
                Option("m", "Move the seat here", lambda: self.sit(wanted, take_over=True)),
                Option("n", "New name", self.ask_for_names),
                Option("q", "Quit", self.quit),
            ]
            self.show(Choose("Already here", f"{refused.reason}.", options))
        elif refused.kind is RefusalKind.NAME and not self._names_were_given:
            self.ask_for_names(refused.reason)
        else:
            raise RefusalError(refused.reason, refused.kind)
        self.wanted_names = list(map(unmarked, self.names)) if self.seated else []
        self._names_were_given = False


def _fold_names(names: Sequence[str]) -> list[str]:
    return [unmarked(name).casefold() for name in names]
