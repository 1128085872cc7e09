"""Talk at the table: what has been said, and the line being typed."""

from enum import Enum, auto
from typing import NamedTuple

from gameparlor.core import limits
from gameparlor.core.messages import Admitted
from gameparlor.ui.bindings import Binding, Mode
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.events import Key
from gameparlor.ui.field import Field
from gameparlor.ui.style import ACCENT, PLAIN, Line, Style
from gameparlor.ui.text import wrap

KEPT = 50


class ChatAction(Enum):
    OPEN = auto()
    SEND = auto()
    CLOSE = auto()


OPEN_CHAT = Binding([Key.TAB], ChatAction.OPEN, "chat", closes_dialog=True)
CHATTING = Mode(
    "Chat",
    Binding([Key.ENTER], ChatAction.SEND, "send"),
    Binding([Key.ESCAPE, Key.TAB], ChatAction.CLOSE, "back to the game"),
)


def greetings(admission: Admitted) -> list[str]:
    """What a player is told once, as they come in."""
    texts = admission.message_of_the_day.splitlines()
    if admission.is_guest:
        texts.append("You are a guest. An SSH key (ssh-keygen) would keep your name and record.")
    return texts


class ChatLog(NamedTuple):
    remarks: tuple[tuple[str, str, Style], ...] = ()  # the speaker, the text and its style

    def lines(self, width: int, rows: int, most: int) -> list[Line]:
        """The last `rows` lines, or up to `most` if the last remark needs them."""
        lines: list[Line] = []
        for speaker, text, style in reversed(self.remarks):
            first, *rest = wrap(speaker + text, width)
            said: list[Line] = [[(first[: len(speaker)], ACCENT), (first[len(speaker) :], style)]]
            said += ([(line, style)] for line in rest)
            if lines and len(lines) + len(said) > rows:
                break
            lines = said + lines
        return lines[:most]


class Chat:
    def __init__(self) -> None:
        self.typing = False
        self.field = Field(limits.CHAT_LENGTH)
        self.log = ChatLog()

    def add(self, name: str, text: str, style: Style = PLAIN) -> None:
        remark = f"{name}: " if name else "", text, style
        self.log = ChatLog((*self.log.remarks, remark)[-KEPT:])

    def take_line(self) -> str:
        """Close the field, and give what was in it."""
        text = self.field.text.strip()
        self.typing, self.field = False, Field(limits.CHAT_LENGTH)
        return text

    def draw_field(self, canvas: Canvas, area: Rect) -> None:
        x = canvas.put(area.x, area.y, ("say: ", ACCENT))
        self.field.draw(canvas, Rect(x, area.y, area.right - x))
