"""Players|Pick for Play."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from gameparlor.client.table_app import DISMISS_BOTS, SEAT_BOT, TableAction
from gameparlor.core import limits
from gameparlor.core.names import BotLevel
from gameparlor.dicey.rules.card import MAX_CARDS
from gameparlor.ui.bindings import Binding, Command, Mode
from gameparlor.ui.canvas import Canvas
from gameparlor.ui.dialogs import TEXT_WIDTH, open_box
from gameparlor.ui.events import Key
from gameparlor.ui.pane import Dialog
from gameparlor.ui.style import ACCENT, BAD, CHOSEN, FAINT, GOOD, PLAIN
from gameparlor.ui.text import counted, pad, wrap

ROWS = 9


class _Action(Enum):
    MOVE = auto()
    PICK = auto()  # a click gives the name; a key means the one that is marked
    REMOVE = auto()
    ADD_NAME = auto()
    PLAY = auto()
    CANCEL = auto()


_PICKING = Mode(
    "Pick for Play",
    Binding({Key.UP: -1, Key.DOWN: 1}, _Action.MOVE, "move"),
    Binding([" ", Key.RIGHT], _Action.PICK, "pick"),
    Binding([Key.LEFT, Key.BACKSPACE, Key.DELETE], _Action.REMOVE, "remove"),
    Binding(["a"], _Action.ADD_NAME, "add a name"),
    Binding([Key.ENTER], _Action.PLAY, "play"),
    Binding([Key.ESCAPE], _Action.CANCEL, "cancel"),
    SEAT_BOT,
    DISMISS_BOTS,
)


class Picker(Dialog):
    def __init__(
        self,
        names: Sequence[str],
        picked: Sequence[str],
        bots: Sequence[BotLevel],
        problem: str,
        play: Callable[[list[str], list[BotLevel]], None],
        add_name: Callable[[list[str], list[BotLevel]], None],
        cancel: Callable[[], None],
    ) -> None:
        spelled = {name.casefold(): name for name in names}
        known = [spelled[name.casefold()] for name in picked if name.casefold() in spelled]
        self._names, self._picked = list(names), known[:MAX_CARDS]
        self._bots, self._problem = list(bots), problem
        self._play, self._add_name, self._cancel = play, add_name, cancel
        self._at = 0

    def mode(self) -> Mode:
        return _PICKING

    def perform(self, command: Command) -> None:
        if command.action in (_Action.PICK, _Action.REMOVE) and command.argument in self._names:
            self._at = self._names.index(command.argument)
        name, has_room = self._names[self._at], len(self._picked) + len(self._bots) < MAX_CARDS
        match command:
            case _Action.MOVE, step:
                self._at = (self._at + step) % len(self._names)
            case _Action.PICK, _ if has_room:
                self._picked.append(name)
            case TableAction.SEAT_BOT, level if (
                has_room and len(self._bots) < limits.BOTS_PER_TABLE
            ):
                self._bots.append(level)
            case _Action.PICK | TableAction.SEAT_BOT, _:
                self._problem = f"A game has at most {MAX_CARDS} cards, one of them a person's."
            case _Action.REMOVE, _ if name in self._picked:
                self._picked.remove(name)
            case TableAction.DISMISS_BOTS, _:
                self._bots = []
            case _Action.ADD_NAME, _:
                self._add_name(self._picked, self._bots)
            case _Action.PLAY, _:
                self.closed = True
                self._play(self._picked or [name], self._bots)
            case _Action.CANCEL, _:
                self.closed = True
                self._cancel()

    def draw(self, canvas: Canvas) -> None:
        problem = wrap(self._problem, TEXT_WIDTH)
        # The list shrinks to leave room for a long `problem`, the frame and the hint line.
        rows = max(1, min(ROWS, len(self._names), canvas.height - len(problem) - 10))
        top = self._at // rows * rows
        area = open_box(canvas, _PICKING.title, TEXT_WIDTH, rows + len(problem) + 7)
        canvas.put(area.x, area.y, "Who plays at this keyboard? Pick again for more cards.")
        for y, name in enumerate(self._names[top : top + rows], area.y + 2):
            style = CHOSEN if name == self._names[self._at] else PLAIN
            label = f" {pad(name, 20)} ", style
            x = canvas.button(area.x + 1, y, Command(_Action.PICK, name), label)
            if cards := self._picked.count(name):
                x = canvas.put(x + 1, y, (counted(cards, "card").ljust(9), GOOD))
                canvas.button(x, y, Command(_Action.REMOVE, name), ("[remove]", FAINT))
        y = area.y + rows + 2
        if len(self._names) > rows:
            more = f"↓ {len(self._names)} names in all", FAINT
            canvas.button(area.x + 2, y, Command(_Action.MOVE, 1), more)
        x = canvas.put(area.x, y + 1, "Add a computer: ")
        for key, command in (SEAT_BOT.commands() | DISMISS_BOTS.commands()).items():
            spans = (str(key), ACCENT), f" {command.argument or 'none'}"
            x = canvas.button(x, y + 1, command, *spans) + 2
        canvas.put(area.x, y + 2, (", ".join(self._bots), GOOD))
        canvas.lines(area._replace(y=y + 3, height=len(problem)), ([(s, BAD)] for s in problem))
        x = canvas.button(area.x, area.bottom - 1, Command(_Action.PLAY), ("  Play  ", CHOSEN))
        canvas.button(x + 3, area.bottom - 1, Command(_Action.ADD_NAME), "[Add a name]")
