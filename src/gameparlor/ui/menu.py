"""A menu bar on the top line, for mouse and keys."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto

from gameparlor.ui.bindings import Binding, Command, Mode
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.events import Key
from gameparlor.ui.pane import Dialog
from gameparlor.ui.style import CHOSEN, PLAIN, Style
from gameparlor.ui.widgets import draw_frame

BAR = Style(reverse=True)

type Menu = Mapping[str, Command]  # by label


class MenuAction(Enum):
    OPEN = auto()
    STEP_MENU = auto()
    STEP_ITEM = auto()
    CHOOSE_MARKED = auto()
    CHOOSE = auto()
    CLOSE = auto()


OPEN_MENU = Binding({Key.ESCAPE: 0, Key.F10: 0}, MenuAction.OPEN, "menu", "the menus")


def draw_bar(canvas: Canvas, titles: Sequence[str], opened: int | None = None) -> list[int]:
    """Gives the column where each title starts."""
    x, starts = 0, []
    for index, title in enumerate(titles):
        starts.append(x)
        style = CHOSEN if index == opened else BAR
        x = canvas.button(x, 0, Command(MenuAction.OPEN, index), (f" {title} ", style))
    return starts


class Menus(Dialog):
    is_dismissible = True

    def __init__(
        self, menus: Mapping[str, Menu], opened: int, perform: Callable[[Command], None]
    ) -> None:
        """`perform` is given the command of the item that is chosen."""
        self._menus, self._perform = menus, perform
        self._marked = 0
        self._open(opened)

    def mode(self) -> Mode:
        return self._mode

    def perform(self, command: Command) -> None:
        match command:
            case MenuAction.OPEN, index:
                self._open(index)
            case MenuAction.STEP_MENU, step:
                self._open((self._opened + step) % len(self._menus))
            case MenuAction.STEP_ITEM, step:
                self._marked = (self._marked + step) % len(self._items)
            case MenuAction.CHOOSE_MARKED, _:
                self.closed = True
                self._perform(list(self._items.values())[self._marked])
            case MenuAction.CHOOSE, chosen:
                self.closed = True
                self._perform(chosen)
            case MenuAction.CLOSE, _:
                self.closed = True

    def draw(self, canvas: Canvas) -> None:
        canvas.clickable(Rect(0, 0, canvas.width, canvas.height), Command(MenuAction.CLOSE))
        x = draw_bar(canvas, list(self._menus), self._opened)[self._opened]
        width = max(map(len, self._items))
        area = draw_frame(canvas, Rect(x, 1, width + 4, len(self._items) + 2))
        for index, (label, command) in enumerate(self._items.items()):
            span = f" {label:{width}} ", CHOSEN if index == self._marked else PLAIN
            canvas.button(area.x - 1, area.y + index, Command(MenuAction.CHOOSE, command), span)

    def _open(self, index: int) -> None:
        self._opened = index
        self._marked = 0
        self._items: Menu = list(self._menus.values())[index]
        initials = {label[0].lower(): command for label, command in self._items.items()}
        self._mode = Mode(
            "Menus",
            Binding({Key.LEFT: -1, Key.RIGHT: 1}, MenuAction.STEP_MENU, "menu"),
            Binding({Key.UP: -1, Key.DOWN: 1}, MenuAction.STEP_ITEM, "item"),
            Binding([Key.ENTER, " "], MenuAction.CHOOSE_MARKED, "choose"),
            Binding([Key.ESCAPE, Key.F10], MenuAction.CLOSE, "close"),
            Binding(initials, MenuAction.CHOOSE),
            Binding([], MenuAction.OPEN),
        )
