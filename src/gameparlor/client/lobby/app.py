"""The lobby's app: what each command and each message does."""

from collections.abc import Sequence
from functools import partial
from pkgutil import resolve_name
from typing import Any

import msgspec

from gameparlor.client import reports
from gameparlor.client.arguments import made_up_table
from gameparlor.client.chat import CHATTING, Chat, ChatAction, greetings
from gameparlor.client.lobby import modes, view
from gameparlor.client.lobby.history import HistoryPage
from gameparlor.client.lobby.model import Kind, Model, Offer
from gameparlor.client.lobby.modes import Action
from gameparlor.client.online_app import OnlineApp, Server
from gameparlor.client.people import People, PeopleAction
from gameparlor.client.player import Player
from gameparlor.client.table_app import Seating, questions_for
from gameparlor.core import limits, messages
from gameparlor.core import lobby_messages as m
from gameparlor.core.game import Game, SoloGame
from gameparlor.core.names import BotLevel, check_name, unmarked
from gameparlor.core.refusal import RefusalError, RefusalKind
from gameparlor.core.wire import Message
from gameparlor.ui.bindings import Command, Mode
from gameparlor.ui.canvas import Canvas
from gameparlor.ui.dialogs import Ask, Form, Page, Question
from gameparlor.ui.host import Host
from gameparlor.ui.pane import Editor
from gameparlor.ui.style import BAD, FAINT

_ANYONE, _FRIENDS = "anyone", "friends with the code"
COMPUTERS = (BotLevel.EASY, BotLevel.MEDIUM)


class LobbyApp(OnlineApp):
    uses_mouse = True
    replies = {**messages.REPLIES, **m.REPLIES}

    def __init__(
        self,
        host: Host,
        player: Player,
        games: Sequence[Game],
        solo_games: Sequence[SoloGame],
        name: str | None = None,
    ) -> None:
        super().__init__(host)
        self.player, self.model, self.chat = player, Model(games, solo_games), Chat()
        self._entry = m.EnterLobby(name or player.login, insist=name is not None)
        self._has_greeted = False
        self._history: HistoryPage | None = None  # to go back to, from a match
        self._leaderboard_page: Page | None = None
        self._ignored: set[str] = set()
        self._worker = self.new_worker()

    def mode(self) -> Mode:
        return CHATTING if self.chat.typing else modes.CHOOSING

    def editor(self) -> Editor | None:
        return self.chat.field if self.chat.typing else None

    def draw(self, canvas: Canvas) -> None:
        view.draw(canvas, self.model, self.chat, self.notice(canvas), self.host.clock())

    def tick(self) -> None:
        if self._history and not (self.dialog or self._history.closed):
            self.show(self._history)

    def perform(self, command: Command) -> None:
        model = self.model
        match command:
            case ChatAction.SEND, _:
                if self.server and (text := self.chat.take_line()):
                    self._send(m.SayInLobby(text))
            case ChatAction() as action, _:
                self.chat.typing, self._history = action is ChatAction.OPEN, None
            case Action.STEP, step:
                model.step(step)
            case Action.GO, clicked if (offer := clicked or model.current) in model.offers():
                model.chosen = offer
                self._take(offer)
            case Action.WATCH, _ if model.current and model.listing(model.current):
                self._sit(model.games[model.current.game], model.current.table, watch=True)
            case Action.WATCH, _:
                self.notify("Choose a table that has people at it.")
            case Action.TURN_PAGE, step:
                self._send(m.TurnToPage((model.page.page + step) % model.page.pages))
            case Action.OPEN_TABLE, _:
                self._take(Offer(Kind.OPEN))
            case Action.LEADERS, _:
                self._leaderboard_page = Page("Leaderboards", self._format_leaderboards())
                self.show(self._leaderboard_page)
            case Action.HISTORY, _:
                self._history = HistoryPage(lambda: model.name, self._send)
            case Action.RENAME, _:
                self._ask_for_name()
            case PeopleAction.OPEN, _:
                self._show_people()
            case Action.HELP, _:
                self.show_help("gameparlor", view.RULES, [modes.CHOOSING])
            case Action.QUIT, _:
                self.quit()

    def connected(self, server: Server) -> None:
        super().connected(server)
        self.trouble = ""
        for text in [] if self._has_greeted else greetings(server.admission):
            self.chat.add("", text, FAINT)
        self._has_greeted = True
        self._enter()

    def on_return(self, cause: str) -> None:
        self.guard.put_up(self.host.clock())  # one q too many must not end the visit
        self.ignore_second_click()
        self.model.chosen = None
        if cause:
            self.chat.add("", f"{cause[0].upper()}{cause[1:]}.", BAD)
        self._enter()

    def receive(self, message: Message) -> None:
        model = self.model
        match message:
            case m.InLobby(name, unfinished):
                if model.name not in ("", name):
                    self.notify(f"You now play as {name}.")
                model.name, self._entry = name, m.EnterLobby(unmarked(name), insist=True)
                model.unfinished = [one for one in unfinished if one.game in model.games]
                self._update_people()
            case m.TablePage():
                model.page, model.page_at = message, self.host.clock()
            case m.Company():
                model.company = message
                self._update_people()
            case m.SaidInLobby(name, text):
                self.chat.add(name, text)
            case m.History() if self._history:
                self._history.take(message)
            case m.MatchDetail(match, detail) if match.game in model.games:
                page = "Its board is hidden until you have played it, or its day's tries are over."
                if detail:
                    page = model.games[match.game].app_class().describe_match(match, detail)
                title = f"{match.game} at {match.table}"
                self.show(Page(title, f"{reports.placings(match)}\n\n{page}"))
            case messages.Leaders(leaders, game):
                model.leaders[game] = leaders
                if self._leaderboard_page and not self._leaderboard_page.closed:
                    self._leaderboard_page.set_text(self._format_leaderboards())
            case messages.Arrived(text):
                self.host.ring()
                self.notify(text)
            case messages.Notice(text):
                self.notify(text)
            case messages.Refused(reason, RefusalKind.NAME):
                self._ask_for_name(reason)
            case messages.Refused(reason, kind):
                raise RefusalError(reason, kind)

    def _send(self, message: Message) -> None:
        if self.server:
            self.server.send(message)

    def _enter(self) -> None:
        self._send(self._entry)
        for game in self.model.shared_games:
            self._send(messages.ListLeaders(game))

    def _format_leaderboards(self) -> str:
        boards = (messages.Leaders(leaders, game) for game, leaders in self.model.leaders.items())
        text = "\n\n".join(f"# {board.game}\n{reports.leaders(board)}" for board in boards)
        return text or "They have not come yet."

    def _ask_for_name(self, problem: str = "") -> None:
        def answer(name: str) -> None:
            self._send(m.EnterLobby(check_name(name), insist=True))

        def cancel() -> None:
            self.done = not self.model.name

        default = "" if problem else unmarked(self.model.name)
        self.show(Ask("gameparlor", "What is your name?", answer, cancel, default, problem))

    def _show_people(self) -> None:
        def send(message: Message) -> None:
            self._ignored = people.ignored
            self._send(message)

        company, title = self.model.company, "In the lobby"
        if company.idle > len(company.idle_names):
            title += f": the latest {len(company.idle_names)}"
        self.show(people := People(title, self._build_people_info(), [self.model.name], send))

    def _update_people(self) -> None:
        if isinstance(self.dialog, People):
            self.dialog.update(self._build_people_info(), [self.model.name])

    def _build_people_info(self) -> messages.TableInfo:
        names, ignored = self.model.company.idle_names, list(self._ignored)
        return messages.TableInfo(None, names, [], ignored, 0, False, {})

    def _take(self, offer: Offer) -> None:
        model = self.model
        match offer.kind:
            case Kind.RESUME:
                saved = next(one for one in model.unfinished if (one.game, one.table) == offer[1:])
                self._sit(
                    model.games[offer.game], offer.table, names=list(map(unmarked, saved.names))
                )
            case Kind.JOIN | Kind.PERSONAL:
                self._sit(model.games[offer.game], offer.table)
            case Kind.COMPUTERS:
                self._sit(model.games[offer.game], made_up_table(), bots=COMPUTERS)
            case Kind.SOLO:
                prepare = model.solo_games[offer.game].prepare
                player = self.player.for_game(offer.game)
                self._worker.run(
                    lambda: resolve_name(prepare)([], player),
                    lambda make_app: self.host.open(make_app(self.host)),
                )
                self.hold_keys_for(self._worker)
            case Kind.OPEN:
                questions = {
                    "game": Question("Game", list(model.shared_games)),
                    "who": Question("Who may join", [_ANYONE, _FRIENDS]),
                }
                self.show(Form("Open a table", questions, {}, self._choose_settings))

    def _choose_settings(self, answers: dict[str, Any]) -> None:
        game = self.model.games[answers["game"]]
        open_table = partial(self._name_table, game, answers["who"] == _FRIENDS)
        if questions := questions_for(game, self.server):
            self.show(Form(f"Open a table of {game.name}", questions, {}, open_table))
        else:
            open_table({})

    def _name_table(self, game: Game, private: bool, answers: dict[str, Any]) -> None:
        settings = msgspec.convert(answers, game.settings)

        def answer(name: str) -> None:
            self._sit(game, check_name(name, "table name"), settings=settings)

        if private:
            self._sit(game, made_up_table(), settings=settings, private=True)
        else:
            default = f"{unmarked(self.model.name)[: limits.NAME_LENGTH - 2]}'s"
            self.show(Ask("Open a table", "What is it called?", answer, lambda: None, default))

    def _sit(self, game: Game, table: str, **options: Any) -> None:
        app_class, name = game.app_class(), unmarked(self.model.name)
        has_name = name and app_class.accepts_name(name) and not options.get("watch")
        seating = Seating(table, game.settings(), [name] if has_name else [], insist=False)
        player = self.player.for_game(game.name)._replace(login=name or self.player.login)
        self.host.open(app_class(self.host, player, seating._replace(**options)))
