"""What a session runs. An app is given events and draws frames, and does no I/O of its own."""

from collections.abc import Sequence
from enum import Enum, auto

from gameparlor.ui.bindings import Binding, Command, Mode, describe_keys
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.dialogs import Page
from gameparlor.ui.events import Click, Event, Key, Paste
from gameparlor.ui.host import Host
from gameparlor.ui.key_guard import KeyGuard
from gameparlor.ui.pane import Dialog, Pane
from gameparlor.ui.style import BAD, NOTE, PLAIN, Line, Style
from gameparlor.ui.text import wrap
from gameparlor.ui.widgets import draw_frame, draw_hints
from gameparlor.ui.worker import Worker

MIN_WIDTH, MIN_HEIGHT = 80, 24
# Spread over more than this, the board, the clock and the prompt are too far apart to take in.
MAX_WIDTH, MAX_HEIGHT = 132, 40
NOTICE_SECONDS = 6
DROPPED_KEY_SECONDS = 2
DOUBLE_CLICK_SECONDS = 0.6
MAX_HELD_EVENTS = 1000
_WRONG_LAYOUT = "is not a command: switch to a Latin keyboard layout."


class _Action(Enum):
    REPAINT = auto()
    SUSPEND = auto()
    LEAVE = auto()


LEAVE = Binding([Key.CTRL_C], _Action.LEAVE, help="leave")
ALWAYS = Mode(
    "At any time",
    Binding([Key.CTRL_L], _Action.REPAINT, help="redraw the screen"),
    Binding([Key.CTRL_Z], _Action.SUSPEND, help="suspend"),
    LEAVE,
)


class App(Pane):
    uses_mouse = False
    largest = MAX_WIDTH, MAX_HEIGHT  # the most of a window that it can make use of

    def __init__(self, host: Host) -> None:
        self.host = host
        self.done = False
        self.dialog: Dialog | None = None
        self.guard = KeyGuard()
        self._frame: Canvas | None = None
        self._held: list[Event] | None = None
        self._notice: tuple[str, Style] = ("", PLAIN)
        self._notice_until = 0.0
        self._last_click: Click | None = None
        self._single_until = 0.0

    # What an app may supply, beside what a pane must.

    def tick(self) -> None:
        """Called before each event and each frame, for apps that keep time."""

    def set_suspended(self, suspended: bool) -> None:
        """The player has gone back to the shell for now, or has returned."""

    def on_return(self, cause: str) -> None:
        """An app that this one opened has ended. If it was refused, `cause` says why."""

    def clickable_modes(self) -> Sequence[Mode]:
        """The modes whose actions a click may ask for."""
        return [self.mode()]

    # What the session calls.

    def handle(self, event: Event) -> None:
        self.tick()
        if isinstance(event, str) and (found := ALWAYS.for_key(event)):
            self._perform_at_any_time(found[1])
        elif self._held is not None:
            if len(self._held) < MAX_HELD_EVENTS:
                self._held.append(event)
        elif not self.done:
            self._dispatch(event)

    def render(
        self, width: int, height: int, *, colour: bool = True, blocks: bool = True
    ) -> Canvas:
        self.tick()
        canvas = self._frame = Canvas(
            width, height, colour=colour, blocks=blocks, previous=self._frame
        )
        if width < MIN_WIDTH or height < MIN_HEIGHT:
            text = f"Too small: the window needs {MIN_WIDTH}x{MIN_HEIGHT}. Nothing is lost."
            canvas.lines(Rect(0, 0, width, height), [[line] for line in wrap(text, width)])
            return canvas
        if width > self.largest[0] or height > self.largest[1]:
            canvas.narrow_to(canvas.panel(_draw_stage, self.largest))
        pane = self.dialog or self
        canvas.active_bindings = pane.mode().bindings
        self.draw(canvas)
        if self.dialog:
            canvas.disable()
            self.dialog.draw(canvas)
        canvas.panel(draw_hints, pane.mode(), pane.labels())
        return canvas

    # What an app may call.

    def quit(self) -> None:
        self.done = True

    def show(self, dialog: Dialog) -> None:
        self.dialog = dialog

    def show_help(self, title: str, rules: str, modes: Sequence[Mode], ending: str = "") -> None:
        self.show(Page(title, f"{rules}\n\n{describe_keys([*modes, ALWAYS])}\n\n{ending}".rstrip()))

    def new_worker(self) -> Worker:
        """One whose failures become notices."""
        return Worker(self.host, lambda cause: self.notify(cause, BAD))

    def hold_keys_for(self, worker: Worker) -> None:
        """Keep what is typed until the worker's jobs are done, as it is meant for what follows."""
        if self._held is None:
            self._held = []
            worker.after(self._release_keys)

    def ignore_second_click(self) -> None:
        """What is under the mouse has changed, so the rest of a double click must not land."""
        self._single_until = self.host.clock() + DOUBLE_CLICK_SECONDS

    def notify(self, text: str, style: Style = NOTE, seconds: float = NOTICE_SECONDS) -> None:
        self._notice, self._notice_until = (text, style), self.host.clock() + seconds

    def notice(self, canvas: Canvas) -> Line:
        """The latest notice, while it is fresh."""
        left = self._notice_until - self.host.clock()
        if left <= 0 or not self._notice[0]:
            return []
        canvas.redraw_after(left)
        return [self._notice]

    def _perform_at_any_time(self, command: Command) -> None:
        match command.action:
            case _Action.REPAINT:
                self.host.repaint()
            case _Action.SUSPEND:
                self.host.suspend()
            case _Action.LEAVE:
                self.quit()

    def _dispatch(self, event: Event) -> None:
        if isinstance(event, Click):
            self._click(event)
            return
        if isinstance(event, str):
            self._dismiss_dialog_for(event)
            if self._notice[0].endswith(_WRONG_LAYOUT):  # stale, and wrong in a Bulgarian round
                self.notify("")
        pane = self.dialog or self
        guard_is_up = self.guard.note_key(self.host.clock())
        if isinstance(event, str) and (found := pane.mode().for_key(event)):
            self._perform(*found, guard_is_up=guard_is_up)
        elif editor := pane.editor():
            editor.edit(event)
        elif isinstance(event, Paste):
            self.notify("There is nowhere to paste that.", seconds=DROPPED_KEY_SECONDS)
        if isinstance(event, str) and _is_non_ascii_letter(event) and not pane.editor():
            # Layouts disagree: Cyrillic en is on the Y key in one, and on the N key in another.
            self.notify(f'"{event}" {_WRONG_LAYOUT}')

    def _dismiss_dialog_for(self, key: str) -> None:
        found = self.dialog and self.dialog.is_dismissible and self.mode().for_key(key)
        if self.dialog and found and found[0].closes_dialog:
            self.dialog.closed, self.dialog = True, None

    def _click(self, click: Click) -> None:
        now, dialog = self.host.clock(), self.dialog
        if click == self._last_click and now < self._single_until:
            self.ignore_second_click()
            return
        self._last_click, self._single_until = click, 0.0
        if not (command := self._frame and self._frame.command_at(click.x, click.y)):
            return
        for mode in [dialog.mode()] if dialog else self.clickable_modes():
            if found := mode.for_click(command):
                self._perform(*found, guard_is_up=self.guard.note_key(now))
                break
        if dialog and dialog.closed:
            self.ignore_second_click()

    def _perform(self, binding: Binding, command: Command, *, guard_is_up: bool) -> None:
        if binding.guarded and guard_is_up:
            self.notify("Ignored: the screen had just changed.", seconds=DROPPED_KEY_SECONDS)
            return
        (self.dialog or self).perform(command)
        if self.dialog and self.dialog.closed:
            self.dialog = None

    def _release_keys(self) -> None:
        held, self._held = self._held or [], None
        for event in held:
            self.handle(event)


def _is_non_ascii_letter(key: str) -> bool:
    return key.isalpha() and not key.isascii()


def _draw_stage(canvas: Canvas, largest: tuple[int, int]) -> Rect:
    """The part of a large window that is used, with a border if there is room all round."""
    width, height = min(canvas.width, largest[0]), min(canvas.height, largest[1])
    x, y = (canvas.width - width) // 2, (canvas.height - height) // 2
    if x and y:
        draw_frame(canvas, Rect(x - 1, y - 1, width + 2, height + 2), clear=False)
    return Rect(x, y, width, height)
