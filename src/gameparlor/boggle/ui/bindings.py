"""The keys that both Boggle games share."""

from enum import Enum, auto

from gameparlor.ui.bindings import Binding, Mode
from gameparlor.ui.events import Alt, Key


class TrayAction(Enum):
    TURN = auto()  # by so many quarters


class WordAction(Enum):
    ENTER = auto()
    ERASE_LETTER = auto()
    ERASE_WORD = auto()


class PagerAction(Enum):
    MORE = auto()
    TURN_PAGE = auto()
    STEP_WORD = auto()
    STEP_LINE = auto()
    SHOW_TAB = auto()
    FIND = auto()
    STOP_FINDING = auto()


ROTATE = Binding({Key.CTRL_R: 1}, TrayAction.TURN, "rotate", "turn the board a quarter")
FLIP = Binding({Key.CTRL_F: 2}, TrayAction.TURN, "flip", "turn it half round")

ENTER_WORD = Binding([" ", Key.ENTER], WordAction.ENTER, "enter word")
ERASING = Mode(
    "Erasing",
    Binding([Key.BACKSPACE, Key.DELETE], WordAction.ERASE_LETTER, help="erase a letter"),
    Binding([Key.CTRL_U, Key.CTRL_W], WordAction.ERASE_WORD, help="erase the word"),
    Binding([Alt(Key.BACKSPACE)], WordAction.ERASE_WORD),
)

TURN_PAGE = Binding(
    {Key.PAGE_UP: -1, Key.PAGE_DOWN: 1}, PagerAction.TURN_PAGE, help="turn the page of words"
)
SHOW_TAB = Binding(
    {"f": 0, "m": 1, "r": 2},
    PagerAction.SHOW_TAB,
    help="the found, missed or rare words",
    guarded=True,
)
BROWSING = (
    Binding(
        {Key.LEFT: -1, Key.RIGHT: 1},
        PagerAction.STEP_WORD,
        "show",
        "show a word on the board, and what it means",
    ),
    Binding({Key.UP: -1, Key.DOWN: 1}, PagerAction.STEP_LINE, help="the word above, or below"),
    Binding([" "], PagerAction.MORE, "more", "the next page of words", guarded=True),
    TURN_PAGE,
    SHOW_TAB,
)
FIND = Binding([Key.ESCAPE, "/"], PagerAction.FIND, "find", "type a word to see it", guarded=True)
FINDING = Mode(
    "Finding a word",
    Binding([Key.ENTER, Key.ESCAPE, " "], PagerAction.STOP_FINDING, "done"),
    ROTATE,
    FLIP,
)
