"""The lobby's keys."""

from enum import Enum, auto

from gameparlor.client.chat import OPEN_CHAT
from gameparlor.client.people import SHOW_PEOPLE
from gameparlor.ui.bindings import Binding, Mode
from gameparlor.ui.events import Key


class Action(Enum):
    STEP = auto()
    GO = auto()  # a click gives the offer; a key means the one under the cursor
    WATCH = auto()
    TURN_PAGE = auto()
    OPEN_TABLE = auto()
    LEADERS = auto()
    HISTORY = auto()
    RENAME = auto()
    HELP = auto()
    QUIT = auto()


TURN_PAGE = Binding({Key.PAGE_UP: -1, Key.PAGE_DOWN: 1}, Action.TURN_PAGE, help="more tables")
CHOOSING = Mode(
    "The lobby",
    Binding({Key.UP: -1, Key.DOWN: 1, "k": -1, "j": 1}, Action.STEP, "move"),
    Binding([Key.ENTER], Action.GO, "play", "take the line under the cursor", guarded=True),
    Binding(["w"], Action.WATCH, "watch", "watch that table, without a seat", guarded=True),
    Binding(["t"], Action.LEADERS, "top", "the leaderboards"),
    Binding(["h"], Action.HISTORY, "history", "past matches"),
    OPEN_CHAT,
    Binding(["q"], Action.QUIT, "quit", guarded=True),
    Binding(["?", Key.F1], Action.HELP, "help"),
    Binding(["o"], Action.OPEN_TABLE, help="open a table"),
    Binding(["n"], Action.RENAME, help="play under another name"),
    SHOW_PEOPLE,
    TURN_PAGE,
)
