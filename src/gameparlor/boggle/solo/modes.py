"""The keys of solo play."""

from enum import Enum, auto

from gameparlor.boggle.ui.bindings import BROWSING, ENTER_WORD, ERASING, FIND, FLIP, ROTATE
from gameparlor.ui.bindings import Binding, Mode
from gameparlor.ui.events import Key


class Action(Enum):
    START = auto()
    PAUSE = auto()
    RESUME = auto()
    HINT = auto()
    GIVE_UP = auto()
    QUIT = auto()
    HELP = auto()


START = Binding([" ", Key.ENTER], Action.START, "start")
NEW_ROUND = Binding([Key.ENTER], Action.START, "new round", guarded=True)
RESUME = Binding([Key.CTRL_Q, Key.CTRL_S], Action.RESUME, "resume")
QUIT = Binding(["q"], Action.QUIT, "quit", guarded=True)
_GIVE_UP = Binding([Key.CTRL_D], Action.GIVE_UP, "give up")
_HINT = Binding([Key.CTRL_T], Action.HINT, "hint", "a little of a word; the round sets no best")
TIP = (
    f"Type a word, then {ENTER_WORD.key}. "
    f"{_HINT.key} gives a hint, and {_GIVE_UP.key} ends the round."
)
_HELP = Binding(["?", Key.F1], Action.HELP, "help")

WAITING = Mode("Before the first round", START, QUIT, _HELP)
PLAYING = Mode(
    "Playing",
    ENTER_WORD,
    _HINT,
    ROTATE,
    Binding([Key.CTRL_S], Action.PAUSE, "pause"),
    _GIVE_UP,
    _HELP,
    FLIP,
)
PAUSED = Mode("Paused", RESUME, _HELP)
FINISHING = Mode("Finishing a word", ENTER_WORD, ROTATE, FLIP, _GIVE_UP)
RESULTS = Mode("After the round", NEW_ROUND, *BROWSING, FIND, QUIT, _HELP, ROTATE, FLIP)
IN_HELP = PLAYING, ERASING, PAUSED, RESULTS
