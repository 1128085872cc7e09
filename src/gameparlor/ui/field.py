"""One line of text being typed."""

import re
from enum import Enum, auto

import wcwidth

from gameparlor.errors import is_text
from gameparlor.ui.bindings import Binding, Command, Mode
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.events import Alt, Key, Paste, Typing
from gameparlor.ui.text import cells, width_of


class Edit(Enum):
    MOVE = auto()
    ERASE = auto()
    PUT_BACK = auto()


class Reach(Enum):
    """How far a key moves the cursor, or erases."""

    CHARACTER_BACK = auto()
    CHARACTER_ON = auto()
    WORD_BACK = auto()
    WORD_ON = auto()
    START = auto()
    END = auto()


EDITING = Mode(
    "Editing a line",
    Binding({Key.LEFT: Reach.CHARACTER_BACK, Key.CTRL_B: Reach.CHARACTER_BACK}, Edit.MOVE),
    Binding({Key.RIGHT: Reach.CHARACTER_ON, Key.CTRL_F: Reach.CHARACTER_ON}, Edit.MOVE),
    Binding(dict.fromkeys([Key.CTRL_LEFT, Alt(Key.LEFT), Alt("b")], Reach.WORD_BACK), Edit.MOVE),
    Binding(dict.fromkeys([Key.CTRL_RIGHT, Alt(Key.RIGHT), Alt("f")], Reach.WORD_ON), Edit.MOVE),
    Binding({Key.HOME: Reach.START, Key.CTRL_A: Reach.START}, Edit.MOVE),
    Binding({Key.END: Reach.END, Key.CTRL_E: Reach.END}, Edit.MOVE),
    Binding({Key.BACKSPACE: Reach.CHARACTER_BACK, Key.DELETE: Reach.CHARACTER_ON}, Edit.ERASE),
    Binding({Key.CTRL_W: Reach.WORD_BACK, Alt(Key.BACKSPACE): Reach.WORD_BACK}, Edit.ERASE),
    Binding({Alt("d"): Reach.WORD_ON, Key.CTRL_U: Reach.START, Key.CTRL_K: Reach.END}, Edit.ERASE),
    Binding([Key.CTRL_Y], Edit.PUT_BACK),
)


class Field:
    def __init__(self, limit: int, separator: str = " ") -> None:
        """`separator` replaces each tab and line break in a paste."""
        self.text = ""
        self._limit, self._separator = limit, separator
        self._cursor = 0
        self._erased = ""

    def edit(self, event: Typing) -> None:
        if isinstance(event, Paste):
            self._insert(re.sub(r"\r\n|[\r\n\t]", self._separator, event.text))
        elif found := EDITING.for_key(event):
            self._perform(found[1])
        elif isinstance(event, str) and len(event) == 1:
            self._insert(event)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        text, cursor = self.text, width_of(self.text[: self._cursor])
        if (hidden := cursor - area.width + 2) > 0:  # scroll, to keep the cursor in sight
            shown = "".join(cells(text)[hidden + 1 :])
            cursor -= width_of(text) - width_of(shown) - 1
            text = "…" + shown
        canvas.put(area.x, area.y, text, right=area.right)
        canvas.place_cursor(area.x + cursor, area.y)

    def _insert(self, text: str) -> None:
        text = "".join(filter(is_text, text))[: self._limit - len(self.text)]
        self.text = self.text[: self._cursor] + text + self.text[self._cursor :]
        self._cursor += len(text)

    def _perform(self, command: Command) -> None:
        match command:
            case Edit.MOVE, reach:
                self._cursor = self._place(reach)
            case Edit.ERASE, reach:
                start, end = sorted((self._cursor, self._place(reach)))
                if reach not in (Reach.CHARACTER_BACK, Reach.CHARACTER_ON):
                    self._erased = self.text[start:end]
                self.text, self._cursor = self.text[:start] + self.text[end:], start
            case Edit.PUT_BACK, _:
                self._insert(self._erased)

    def _place(self, reach: Reach) -> int:
        before, after = self.text[: self._cursor], self.text[self._cursor :]
        match reach:
            case Reach.CHARACTER_BACK:
                return len(before) - len(next(wcwidth.iter_graphemes_reverse(before), ""))
            case Reach.CHARACTER_ON:
                return len(before) + len(next(wcwidth.iter_graphemes(after), ""))
            case Reach.WORD_BACK:
                return before.rstrip(" ").rfind(" ") + 1
            case Reach.WORD_ON:
                return len(self.text) - len(re.sub(r"\A *[^ ]*", "", after))
            case Reach.START:
                return 0
            case Reach.END:
                return len(self.text)
