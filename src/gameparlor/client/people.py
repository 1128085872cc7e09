"""The dialog that lists people: anyone may ignore one, and a table's owner may do more."""

from collections.abc import Callable, Mapping
from enum import Enum, auto

from gameparlor.core.messages import Act, Ignore, Moderate, TableInfo
from gameparlor.core.wire import Message
from gameparlor.ui.bindings import Binding, Command, Mode
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.dialogs import open_box
from gameparlor.ui.events import Key
from gameparlor.ui.pane import Dialog
from gameparlor.ui.style import CHOSEN, FAINT, GOOD, NOTE, PLAIN, Line
from gameparlor.ui.text import counted, pad
from gameparlor.ui.widgets import draw_overflow

WIDTH, ROWS = 74, 10


class PeopleAction(Enum):
    OPEN = auto()
    MOVE = auto()
    TURN_PAGE = auto()
    MARK = auto()
    IGNORE = auto()
    MUTE = auto()
    REMOVE = auto()
    LOCK = auto()
    SETTINGS = auto()
    CLOSE = auto()


SHOW_PEOPLE = Binding(
    [Key.CTRL_O], PeopleAction.OPEN, "people", "ignore someone; as owner, mute, remove or lock"
)
_FOR_ANYONE = Mode(
    "People",
    Binding({Key.UP: -1, Key.DOWN: 1}, PeopleAction.MOVE, "person"),
    Binding(["i"], PeopleAction.IGNORE, "ignore"),
    Binding([Key.ESCAPE, Key.CTRL_O, Key.ENTER], PeopleAction.CLOSE, "close"),
    Binding({Key.PAGE_UP: -1, Key.PAGE_DOWN: 1}, PeopleAction.TURN_PAGE),
    Binding([], PeopleAction.MARK),
)
_FOR_THE_OWNER = Mode(
    "People",
    *_FOR_ANYONE.bindings[:2],
    Binding(["m"], PeopleAction.MUTE, "mute"),
    Binding(["r"], PeopleAction.REMOVE, "remove"),
    Binding(["l"], PeopleAction.LOCK, "lock"),
    Binding(["s"], PeopleAction.SETTINGS, "settings"),
    *_FOR_ANYONE.bindings[2:],
)


class People(Dialog):
    is_dismissible = True

    def __init__(
        self,
        title: str,
        info: TableInfo,
        mine: list[str],
        send: Callable[[Message], None],
        change_settings: Callable[[TableInfo], None] | None = None,
        invitation: str = "",
    ) -> None:
        self._title, self._send, self._change_settings = title, send, change_settings
        self._marked, self._top_index = "", 0
        self.update(info, mine, invitation)

    def update(self, info: TableInfo, mine: list[str], invitation: str = "") -> None:
        self._info, self._mine, self._invitation = info, mine, invitation
        self.ignored = set(info.ignored)
        self._others = [name for name in dict.fromkeys(info.people) if name not in mine]
        # Trouble is mostly from the latest. Once set, the mark moves only by a key or a click.
        self._marked = self._marked or next(reversed(self._others), "")

    def mode(self) -> Mode:
        return _FOR_THE_OWNER if self._info.owner in self._mine else _FOR_ANYONE

    def labels(self) -> Mapping[Enum, str]:
        return {
            PeopleAction.IGNORE: "hear again" if self._marked in self.ignored else "ignore",
            PeopleAction.MUTE: "unmute" if self._marked in self._info.muted else "mute",
            PeopleAction.LOCK: "unlock" if self._info.locked else "lock",
            PeopleAction.SETTINGS: "settings" if self._change_settings else "",
        }

    def perform(self, command: Command) -> None:
        name, others = self._marked, self._others
        match command:
            case PeopleAction.CLOSE, _:
                self.closed = True
            case PeopleAction.LOCK, _:
                self._send(Moderate(Act.UNLOCK if self._info.locked else Act.LOCK))
            case PeopleAction.SETTINGS, _ if self._change_settings:
                self._change_settings(self._info)
            case PeopleAction.MARK, clicked:
                self._marked = clicked
            case PeopleAction.MOVE, step if others:
                at = others.index(name) + step if name in others else -1
                self._marked = others[at % len(others)]
            case PeopleAction.TURN_PAGE, step if others:
                index = others.index(name) if name in others else self._top_index
                self._marked = others[max(0, min(len(others) - 1, index + step * ROWS))]
            case _ if name not in others:  # they have gone, and the key was not meant for another
                pass
            case PeopleAction.IGNORE, _:
                self.ignored ^= {name}
                self._send(Ignore(name, name in self.ignored))
            case PeopleAction.MUTE, _:
                self._send(Moderate(Act.UNMUTE if name in self._info.muted else Act.MUTE, name))
            case PeopleAction.REMOVE, _:
                self._send(Moderate(Act.REMOVE, name))

    def draw(self, canvas: Canvas) -> None:
        others, notes = self._others, self._notes()
        top = min(self._top_index, max(0, len(others) - ROWS))
        if self._marked in others:
            index = others.index(self._marked)
            top = max(index - ROWS + 1, min(top, index))
        self._top_index, rows = top, others[top : top + ROWS]
        area = open_box(canvas, self._title, WIDTH, len(notes) + max(1, len(rows)) + 2)
        canvas.lines(area, notes)
        draw_overflow(canvas, Rect(area.x, area.y + len(notes) + 1, 42, ROWS), top, len(others))
        if not rows:
            canvas.put(area.x, area.y + len(notes) + 1, ("Nobody else is here.", FAINT))
        for y, name in enumerate(rows, area.y + len(notes) + 1):
            marks = {"owner": name == self._info.owner, "muted": name in self._info.muted}
            marks["ignored"] = name in self.ignored
            label = f" {pad(name, 40)} ", CHOSEN if name == self._marked else PLAIN
            remark = f" {', '.join(mark for mark in marks if marks[mark])}", NOTE
            canvas.button(area.x, y, Command(PeopleAction.MARK, name), label, remark)

    def _notes(self) -> list[Line]:
        info = self._info
        facts = ["You own this table."] if info.owner in self._mine else []
        facts += ["It is locked against newcomers."] if info.locked else []
        facts += [f"It has {counted(info.watchers, 'watcher')}."] if info.watchers else []
        notes: list[Line] = [[" ".join(facts)]] if facts else []
        if info.code:
            notes.append([f"Its code is {info.code}. A friend can join with:"])
            notes += ([(line, GOOD)] for line in as_shell_lines(self._invitation, WIDTH))
        return notes


def as_shell_lines(command: str, width: int) -> list[str]:
    """Broken before an option if it is too long, so that it can still be pasted."""
    lines = [""]
    for part in command.replace(" --", "\0--").split("\0"):
        if lines[-1] and len(lines[-1]) + len(part) + 2 > width:
            lines[-1] += "\\"
            lines.append("")
        lines[-1] += f"{part} "
    return [line.rstrip() for line in lines]
