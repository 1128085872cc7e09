"""mboggle's keys."""

from enum import Enum, auto

from gameparlor.boggle.rules.multiplayer import Choice
from gameparlor.boggle.ui.bindings import (
    BROWSING,
    ENTER_WORD,
    ERASING,
    FIND,
    FINDING,
    FLIP,
    ROTATE,
    TURN_PAGE,
)
from gameparlor.client.chat import OPEN_CHAT
from gameparlor.client.people import SHOW_PEOPLE
from gameparlor.client.table_app import DISMISS_BOTS, SEAT_BOT, SHOW_LEADERS
from gameparlor.ui.bindings import Binding, Mode
from gameparlor.ui.events import Key


class Action(Enum):
    ANSWER = auto()  # whether to play
    VOTE = auto()
    VETO = auto()
    VOTE_AS_BEFORE = auto()
    WITHDRAW = auto()
    STEP_BALLOT = auto()
    SET_DONE = auto()
    SHARE = auto()
    QUIT = auto()
    HELP = auto()


def _vote(choice: Choice, *keys: str, label: str) -> Binding:
    return Binding(dict.fromkeys(keys, choice), Action.VOTE, label, guarded=True)


PLAY = Binding({"y": True}, Action.ANSWER, "play", "play the next round", guarded=True)
PASS = Binding({"n": False}, Action.ANSWER, "pass", "sit it out", guarded=True)
QUIT = Binding(["q"], Action.QUIT, "quit", guarded=True)
YES = _vote(Choice.YES, "y", " ", Key.ENTER, label="yes")
NO = _vote(Choice.NO, "n", Key.BACKSPACE, Key.DELETE, label="no")
ABSTAIN = _vote(Choice.ABSTAIN, "a", "?", label="abstain")
_HELP = Binding(["?", Key.F1], Action.HELP, "help")
AS_BEFORE = Binding(
    ["s"], Action.VOTE_AS_BEFORE, "as before", "vote as you did on it before", guarded=True
)
PLAY_ON = Binding({Key.CTRL_D: False}, Action.SET_DONE, "play on")
_DONE = Binding(
    {Key.CTRL_D: True}, Action.SET_DONE, "done", "end the round, once everyone has pressed it"
)
_STEP_BALLOT = Binding(
    {Key.UP: -1, Key.DOWN: 1, Key.LEFT: -1, Key.RIGHT: 1},
    Action.STEP_BALLOT,
    "word",
    "go back or on in the ballot",
)
TIP = (
    f"Type a word, then {ENTER_WORD.key}. "
    f"{ROTATE.key} turns the tray, and {_DONE.key} says you are done."
)

TYPING = Mode("Playing", ENTER_WORD, ROTATE, FLIP, _DONE, OPEN_CHAT, _HELP, SHOW_PEOPLE)
DONE_EARLY = Mode("Done early", PLAY_ON, ROTATE, FLIP, OPEN_CHAT, _HELP, SHOW_PEOPLE)
VOTING = Mode(
    "Voting",
    YES,
    NO,
    ABSTAIN,
    AS_BEFORE,
    Binding(["r"], Action.VETO, "no to the rest of theirs", guarded=True),
    _STEP_BALLOT,
    OPEN_CHAT,
    Binding([Key.F1], Action.HELP, "help"),
    SHOW_PEOPLE,
    QUIT,
    TURN_PAGE,
    ROTATE,
    FLIP,
)
AUTHOR = Mode(
    "While the others vote on your word",
    Binding(["w"], Action.WITHDRAW, "withdraw it", guarded=True),
    _STEP_BALLOT,
    OPEN_CHAT,
    _HELP,
    SHOW_PEOPLE,
    QUIT,
    TURN_PAGE,
    ROTATE,
    FLIP,
)
WATCHING = Mode(
    "Watching", ROTATE, FLIP, QUIT, _STEP_BALLOT, OPEN_CHAT, _HELP, SHOW_PEOPLE, TURN_PAGE
)
READY = Mode(
    "Between rounds",
    PLAY,
    PASS,
    QUIT,
    *BROWSING,
    SEAT_BOT,
    DISMISS_BOTS,
    SHOW_LEADERS,
    OPEN_CHAT,
    _HELP,
    SHOW_PEOPLE,
    FIND,
    ROTATE,
    FLIP,
)
FINDING_WITH_CHAT = Mode(FINDING.title, *FINDING.bindings, OPEN_CHAT)
LOOKING_ON = Mode("Without a seat", QUIT, *BROWSING, ROTATE, FLIP, _HELP, SHOW_PEOPLE, FIND)
BEFORE_THE_DAILY = Mode("Before the daily board", PLAY, PASS, QUIT, _HELP)
AFTER_THE_DAILY = Mode(
    "After it",
    QUIT,
    *BROWSING,
    Binding(["s"], Action.SHARE, "lines to share"),
    FIND,
    ROTATE,
    FLIP,
    _HELP,
)
IN_HELP = TYPING, ERASING, READY, VOTING, AUTHOR
