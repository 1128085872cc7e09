"""Dicey's keys, and what can be clicked."""

from enum import Enum, auto

from gameparlor.client.chat import OPEN_CHAT
from gameparlor.client.people import SHOW_PEOPLE
from gameparlor.client.table_app import DISMISS_BOTS, SEAT_BOT, SHOW_LEADERS
from gameparlor.dicey.rules.dice import DICE
from gameparlor.dicey.rules.scoring import Box
from gameparlor.ui.bindings import OTHER_KEYS, Binding, Mode
from gameparlor.ui.events import Key
from gameparlor.ui.menu import OPEN_MENU


class MoveAction(Enum):
    LIFT = auto()
    ROLL = auto()
    CHOOSE_BOX = auto()
    STEP_BOX = auto()
    UNCHOOSE = auto()
    SCORE = auto()
    CLICK_ROW = auto()
    DOUBLE = auto()


class Action(Enum):
    START = auto()
    HINT = auto()
    SKIP = auto()
    COME_BACK = auto()
    OUT_OF_TURN = auto()
    GO_ON = auto()
    STEP_PLAYER = auto()
    CHOOSE_PLAYER = auto()
    SWITCH_CARDS = auto()
    NEW_GAME = auto()
    EXIT = auto()
    ADD_PLAYERS = auto()
    PICK_PLAYERS = auto()
    SWITCH_SOUNDS = auto()
    SWITCH_ANIMATION = auto()
    SWITCH_REVIEW = auto()
    HURRY = auto()
    HELP = auto()
    ABOUT = auto()


DIE_KEYS = {str(place + 1): place for place in range(DICE)}
BOX_KEYS = dict(zip("abcdefghijklm", Box, strict=True))

LIFT = Binding(DIE_KEYS, MoveAction.LIFT, "pick up", "pick a die up, or put it down")
CHOOSE_BOX = Binding(BOX_KEYS, MoveAction.CHOOSE_BOX, "box", "choose a box")
START = Binding([Key.ENTER], Action.START, "start", "start the game", guarded=True)
GO_ON = Binding([Key.ENTER], Action.GO_ON, "go on", guarded=True)
SKIP = Binding(["s"], Action.SKIP, "skip", "skip a player who has not moved for a minute")
COME_BACK = Binding(["r"], Action.COME_BACK, "return", "return after being skipped")
SWITCH_REVIEW = Binding(
    ["d"], Action.SWITCH_REVIEW, help="the race or the decisions, if only one fits"
)
_PICK = Binding(["p"], Action.PICK_PLAYERS, "players", "pick who plays at this keyboard")
_EXIT = Binding(["q"], Action.EXIT, "quit", "exit", guarded=True)
_HELP = Binding(["?", Key.F1], Action.HELP, "help")
_IN_TURN = (
    CHOOSE_BOX,
    Binding({Key.UP: -1, Key.DOWN: 1}, MoveAction.STEP_BOX, help="the open box above, or below"),
    Binding(["x"], MoveAction.DOUBLE, "double", "the doubler on or off, before you score"),
    Binding(["t"], Action.HINT, "hint", "a hint, which leaves the card unranked"),
    Binding([], MoveAction.CLICK_ROW, guarded=True),
    OPEN_CHAT,
)
TIP = (
    f"{LIFT.key} pick dice up, {START.key} rolls them, and {CHOOSE_BOX.key} choose a box to score."
)

GATHERING = Mode(
    "Between games",
    START,
    _PICK,
    SEAT_BOT,
    DISMISS_BOTS,
    SHOW_LEADERS,
    _EXIT,
    OPEN_CHAT,
    OPEN_MENU,
    _HELP,
    SHOW_PEOPLE,
)
ROLLING = Mode(
    "Your turn",
    LIFT,
    Binding([Key.ENTER], MoveAction.ROLL, "roll", "roll the dice picked up", guarded=True),
    *_IN_TURN,
    OPEN_MENU,
    _HELP,
    SHOW_PEOPLE,
    _EXIT,
    _PICK,
    COME_BACK,
)
SCORING = Mode(
    "With a box chosen",
    Binding([Key.ENTER], MoveAction.SCORE, "score", "score it", guarded=True),
    *_IN_TURN,
    Binding([Key.ESCAPE], MoveAction.UNCHOOSE, "back", "choose no box after all"),
    _HELP,
    SHOW_PEOPLE,
    LIFT,
    Binding([], MoveAction.ROLL, guarded=True),
    Binding({Key.F10: 0}, OPEN_MENU.action),
    _EXIT,
    _PICK,
    COME_BACK,
)
WAITING = Mode(
    "Another player's turn",
    Binding([" "], Action.HURRY, "hurry", "hurry the computer players along"),
    SKIP,
    COME_BACK,
    _EXIT,
    OPEN_CHAT,
    OPEN_MENU,
    _HELP,
    SHOW_PEOPLE,
    _PICK,
    Binding([OTHER_KEYS], Action.OUT_OF_TURN),
)
STAT_BOARD = Mode(
    "The stat board",
    GO_ON,
    Binding({Key.UP: -1, Key.DOWN: 1}, Action.STEP_PLAYER, "player", "whose decisions to show"),
    Binding(["c"], Action.SWITCH_CARDS, "cards", "the cards, or the statistics"),
    SWITCH_REVIEW,
    Binding([], Action.CHOOSE_PLAYER),
    SHOW_LEADERS,
    _EXIT,
    OPEN_CHAT,
    OPEN_MENU,
    _HELP,
    SHOW_PEOPLE,
    _PICK,
)
LOOKING_ON = Mode("Without a seat", _EXIT, _HELP, SHOW_PEOPLE)
IN_HELP = GATHERING, ROLLING, SCORING, WAITING, STAT_BOARD
