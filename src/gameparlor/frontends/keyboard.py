"""Turns a terminal's bytes into keys, pastes and clicks.

blessed's inkey() would leak unknown sequences as letters, and take quadratic time over a paste.
And terminals differ from what their TERM says, so every form of each key is taken from all.
"""

import re

from gameparlor.errors import is_text
from gameparlor.ui.events import Alt, Click, Event, Key, Paste

ESCAPE_SECONDS = 0.05  # how long the rest of a sequence may take to come
PASTE_SECONDS = 3.0  # the same for the rest of a marked paste
MAX_PASTE_BYTES = 2**16  # more than this is dropped
# Nobody types this much at once, so it is a paste on a terminal that does not mark them.
BURST_BYTES = 256
# The same for input that continues after a line break. Less can be keys that a slow link merged.
MULTILINE_BURST_BYTES = 10

_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"
_SEQUENCE = rb"\x1b\[M...|\x1b\[\[[A-E]|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[0-9;]*[@-~]"
_CHARACTER = rb"[\xc2-\xf4][\x80-\xbf]{1,3}|\r\n|."
# Window managers take Alt+Tab, so ESC and then Tab are two keys.
_PIECE = re.compile(rb"\x1b(?=\t)|\x1b?(?:%s)|\x1b?(?:%s)" % (_SEQUENCE, _CHARACTER), re.DOTALL)
_UNFINISHED_CHARACTER = rb"[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2}"
_UNFINISHED = re.compile(
    rb"(?:\x1b\x1b?(?:O|\[M.?.?|\[\[|\[[0-?]{0,32}[ -/]?)?|\x1b?(?:%s))\Z" % _UNFINISHED_CHARACTER,
    re.DOTALL,
)
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_INNER_LINE_BREAK = re.compile(rb"(?:\r\n?+|\n).", re.DOTALL)
_TWO_TEXT_LINES = re.compile(rb"[^\r\n][\r\n]++[^\r\n]")
_CLICK = re.compile(rb"\x1b\[<0;(\d{1,5});(\d{1,5})M")

_CURSOR_KEYS = {
    "A": Key.UP,
    "B": Key.DOWN,
    "C": Key.RIGHT,
    "D": Key.LEFT,
    "H": Key.HOME,
    "F": Key.END,
}
_NUMBERED_KEYS = {
    1: Key.HOME,
    3: Key.DELETE,
    4: Key.END,
    5: Key.PAGE_UP,
    6: Key.PAGE_DOWN,
    7: Key.HOME,
    8: Key.END,
    11: Key.F1,
    21: Key.F10,
}
_KEYS: dict[str, str | Alt] = {
    **{chr(ord(key[1]) - 64): key for key in Key if len(key) == 2 and key[0] == "^"},
    **dict.fromkeys(["\r", "\n", "\r\n", "\x1bOM"], Key.ENTER),
    **dict.fromkeys(["\x7f", "\b"], Key.BACKSPACE),
    **dict.fromkeys(["\x1bOP", "\x1b[[A"], Key.F1),
    "\t": Key.TAB,
    "\x1b": Key.ESCAPE,
    "\x1b[1;5C": Key.CTRL_RIGHT,
    "\x1b[1;5D": Key.CTRL_LEFT,
    **{f"\x1b{form}{letter}": key for letter, key in _CURSOR_KEYS.items() for form in "[O"},
    **{f"\x1b[1;3{letter}": Alt(key) for letter, key in _CURSOR_KEYS.items()},
    **{f"\x1b[{number}~": key for number, key in _NUMBERED_KEYS.items()},
    **{f"\x1bO{chr(ord(char) + 64)}": char for char in "*+,-./0123456789"},  # the keypad
}


class Keyboard:
    def __init__(self) -> None:
        self.max_paste_bytes = MAX_PASTE_BYTES
        self._unread = b""
        self._paste: bytes | None = None  # so far, while a marked paste is coming in
        self._in_burst = False

    @property
    def patience(self) -> float | None:
        """How long to wait for more bytes before calling `flush`, if at all."""
        if self._paste is not None:
            return PASTE_SECONDS
        return ESCAPE_SECONDS if self._unread or self._in_burst else None

    def feed(self, data: bytes) -> list[Event]:
        data, self._unread = self._unread + data, b""
        events: list[Event] = []
        while data:
            if self._paste is not None:
                data = self._take_pasted(data, events)
                continue
            typed, mark, data = data.partition(_PASTE_START)
            if mark:
                self._paste = b""
            elif unfinished := _UNFINISHED.search(typed, max(0, len(typed) - 40)):
                typed, self._unread = typed[: unfinished.start()], unfinished[0]
            events += self._events_in(typed)
        return events

    def flush(self) -> list[Event]:
        """No more has come, so take what is unfinished as it is."""
        unread, paste = self._unread, self._paste
        self._unread, self._paste, self._in_burst = b"", None, False
        if paste is not None:
            return [Paste(paste.decode(errors="ignore"))]
        # Escape, or Alt with a key that could have begun a sequence. Anything longer was cut off.
        return self._events_in(unread) if len(unread) <= 2 else []

    def _take_pasted(self, data: bytes, events: list[Event]) -> bytes:
        """Gives what comes after the paste."""
        assert self._paste is not None
        pasted, mark, rest = data.partition(_PASTE_END)
        if not mark and _PASTE_END.startswith(tail := pasted[pasted.rfind(b"\x1b") :]):
            pasted, self._unread = pasted.removesuffix(tail), tail
        self._paste += pasted[: self.max_paste_bytes - len(self._paste)]
        if mark:
            events += self.flush()
        return rest

    def _events_in(self, data: bytes) -> list[Event]:
        self._in_burst = (self._in_burst or _is_burst(data)) and not _CONTROL.search(data)
        if self._in_burst:
            return [Paste(data[: self.max_paste_bytes].decode(errors="ignore"), whole=False)]
        return [event for piece in _PIECE.findall(data) if (event := _event_of(piece))]


def _is_burst(data: bytes) -> bool:
    """Whether `data`, which came in one read, is more likely an unbracketed paste than typing."""
    if len(data) < MULTILINE_BURST_BYTES:
        return bool(_TWO_TEXT_LINES.search(data))
    return len(data) >= BURST_BYTES or bool(_INNER_LINE_BREAK.search(data))


def _event_of(piece: bytes) -> Event | None:
    text = piece.decode(errors="ignore")
    if len(piece) == 6 and piece.startswith(b"\x1b[M"):  # a click in the old encoding
        return Click(piece[4] - 33, piece[5] - 33) if piece[3] == 32 else None
    if len(text) == 1 and is_text(text):
        return text
    if len(piece) > 1 and text == "\x1b":  # Alt with a byte that is no character
        return None
    if key := _KEYS.get(text):
        return key
    if click := _CLICK.fullmatch(piece):
        return Click(int(click[1]) - 1, int(click[2]) - 1)
    if piece.startswith(b"\x1b") and isinstance(pressed := _event_of(piece[1:]), str):
        return Alt(pressed)
    return None
