"""The page of past matches. One can be opened."""

from collections.abc import Callable, Mapping
from enum import Enum, auto

from gameparlor.client import reports
from gameparlor.core import lobby_messages as m
from gameparlor.core.names import unmarked
from gameparlor.core.wire import Message
from gameparlor.ui.bindings import Binding, Command, Mode
from gameparlor.ui.canvas import Canvas
from gameparlor.ui.dialogs import open_box
from gameparlor.ui.events import Key
from gameparlor.ui.pane import Dialog
from gameparlor.ui.style import CHOSEN, FAINT, PLAIN
from gameparlor.ui.text import pad
from gameparlor.ui.widgets import draw_overflow


class _Action(Enum):
    STEP = auto()
    OPEN = auto()  # a click gives the place; a key means the one under the cursor
    SWITCH = auto()
    CLOSE = auto()


_BROWSING = Mode(
    "History",
    Binding({Key.UP: -1, Key.DOWN: 1, Key.PAGE_UP: -15, Key.PAGE_DOWN: 15}, _Action.STEP, "move"),
    Binding([Key.ENTER], _Action.OPEN, "open"),
    Binding(["m"], _Action.SWITCH, "only mine"),
    Binding([Key.ESCAPE, "q", "h"], _Action.CLOSE, "close"),
)


class HistoryPage(Dialog):
    is_dismissible = True

    def __init__(self, get_own_name: Callable[[], str], send: Callable[[Message], None]) -> None:
        self._get_own_name, self._send = get_own_name, send
        self._name: str | None = None
        self._matches: list[m.PastMatch] = []
        self._at = 0
        self._is_loading = self._has_more = False
        self._start(None)

    def take(self, history: m.History) -> None:
        self._matches += history.matches
        self._is_loading, self._has_more = False, len(history.matches) == m.MATCHES_ON_A_PAGE

    def mode(self) -> Mode:
        return _BROWSING

    def labels(self) -> Mapping[Enum, str]:
        return {_Action.SWITCH: "everyone's"} if self._name else {}

    def perform(self, command: Command) -> None:
        match command:
            case _Action.CLOSE, _:
                self.closed = True
            case _ if self._is_loading:
                pass
            case _Action.SWITCH, _:
                self._start(None if self._name else unmarked(self._get_own_name()))
            case _Action.OPEN, place if self._matches:
                self._at = self._at if place is None else min(place, len(self._matches) - 1)
                self._send(m.AskMatch(self._matches[self._at].id))
            case _Action.STEP, step if self._matches:
                self._at = max(0, min(len(self._matches) - 1, self._at + step))
                if self._has_more and self._at == len(self._matches) - 1:
                    self._is_loading = True
                    self._send(m.AskHistory(self._name, self._matches[-1].id))

    def draw(self, canvas: Canvas) -> None:
        title = f"{self._name}'s matches" if self._name else "Past matches"
        area = open_box(canvas, f"{title} (times in UTC)", canvas.width, canvas.height)
        if not (self._matches or self._is_loading):
            canvas.put(area.x, area.y, ("No matches yet.", FAINT))
        top = self._at // area.height * area.height
        draw_overflow(canvas, area, top, len(self._matches))
        for at, match in enumerate(self._matches[top : top + area.height], top):
            when, game, table, scores = reports.match_row(match)
            text = pad(f"{when[5:]}  {game:8} {pad(table, 12)} {scores}", area.width)
            span = text, CHOSEN if at == self._at else PLAIN
            canvas.button(area.x, area.y + at - top, Command(_Action.OPEN, at), span)

    def _start(self, name: str | None) -> None:
        self._name, self._matches, self._at, self._is_loading = name, [], 0, True
        self._send(m.AskHistory(name))
