"""What the player does. A key that types a character is that character."""

from dataclasses import dataclass
from enum import StrEnum


class Key(StrEnum):
    ENTER = "Enter"
    TAB = "Tab"
    ESCAPE = "Esc"
    BACKSPACE = "Backspace"
    DELETE = "Del"
    UP = "Up"
    DOWN = "Down"
    LEFT = "Left"
    RIGHT = "Right"
    HOME = "Home"
    END = "End"
    PAGE_UP = "PgUp"
    PAGE_DOWN = "PgDn"
    F1 = "F1"
    F10 = "F10"
    CTRL_LEFT = "^Left"
    CTRL_RIGHT = "^Right"
    CTRL_A = "^A"
    CTRL_B = "^B"
    CTRL_C = "^C"
    CTRL_D = "^D"
    CTRL_E = "^E"
    CTRL_F = "^F"
    CTRL_K = "^K"
    CTRL_L = "^L"
    CTRL_O = "^O"
    CTRL_Q = "^Q"
    CTRL_R = "^R"
    CTRL_S = "^S"
    CTRL_T = "^T"
    CTRL_U = "^U"
    CTRL_W = "^W"
    CTRL_Y = "^Y"
    CTRL_Z = "^Z"


@dataclass(frozen=True)
class Alt:
    key: str


@dataclass(frozen=True)
class Paste:
    text: str
    whole: bool = True  # False if the terminal does not mark its pastes, so that more may follow


@dataclass(frozen=True)
class Click:
    x: int
    y: int


type Typing = str | Alt | Paste
type Event = Typing | Click
