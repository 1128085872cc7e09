"""The common dialogs: a page to read, a question to answer, a choice, and a form."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from gameparlor.errors import ParlorError
from gameparlor.ui.bindings import OTHER_KEYS, Binding, Command, Mode
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.events import Key
from gameparlor.ui.field import Field
from gameparlor.ui.pane import Dialog
from gameparlor.ui.style import ACCENT, BAD, BOLD, CHOSEN, FAINT, PLAIN, Line
from gameparlor.ui.text import width_of, wrap
from gameparlor.ui.widgets import draw_frame

TEXT_WIDTH = 56
ANSWER_LENGTH = 64


class _Action(Enum):
    SCROLL = auto()
    TURN_PAGE = auto()
    READ_ON = auto()
    ACCEPT = auto()
    CHOOSE = auto()
    CLOSE = auto()


_READING = Mode(
    "Reading",
    Binding([" "], _Action.READ_ON, "more"),
    Binding({Key.UP: -1, Key.DOWN: 1}, _Action.SCROLL, "scroll"),
    Binding({Key.PAGE_UP: -1, Key.PAGE_DOWN: 1}, _Action.TURN_PAGE),
    Binding([Key.ESCAPE, OTHER_KEYS], _Action.CLOSE, "close"),
)
_ANSWERING = Mode(
    "Answering",
    Binding([Key.ENTER], _Action.ACCEPT, "accept"),
    Binding([Key.ESCAPE], _Action.CLOSE, "cancel"),
)
_FILLING_IN = Mode(
    "A form",
    Binding({Key.UP: -1, Key.DOWN: 1}, _Action.SCROLL, "question"),
    Binding({Key.LEFT: -1, Key.RIGHT: 1, " ": 1}, _Action.TURN_PAGE, "change"),
    *_ANSWERING.bindings,
    Binding([], _Action.CHOOSE),
)


def open_box(canvas: Canvas, title: str, width: int, height: int) -> Rect:
    """A frame in the middle of the screen, with as much of this room inside as will fit."""
    width, height = min(width + 4, canvas.width), min(height + 2, canvas.height - 1)
    x, y = (canvas.width - width) // 2, (canvas.height - 1 - height) // 2
    return draw_frame(canvas, Rect(x, y, width, height), title)


class Page(Dialog):
    """Text to read. A line that starts with `# ` is a heading."""

    is_dismissible = True

    def __init__(self, title: str, text: str) -> None:
        self._title, self._lines = title, text.splitlines()
        self._top = 0
        self._rows = len(self._lines)

    def set_text(self, text: str) -> None:
        self._lines = text.splitlines()

    def mode(self) -> Mode:
        return _READING

    def labels(self) -> Mapping[Enum, str]:
        return {} if self._rows < len(self._lines) else {_Action.READ_ON: "", _Action.SCROLL: ""}

    def perform(self, command: Command) -> None:
        last_top = len(self._lines) - self._rows
        match command:
            case _Action.SCROLL, step:
                self._top += step
            case _Action.TURN_PAGE, step:
                self._top += step * self._rows
            case _Action.READ_ON, _ if self._top < last_top:
                self._top += self._rows
            case _:
                self.closed = True
        self._top = max(0, min(last_top, self._top))

    def draw(self, canvas: Canvas) -> None:
        canvas.clickable(Rect(0, 0, canvas.width, canvas.height), Command(_Action.CLOSE))
        width = max(width_of(self._title) + 2, *map(width_of, self._lines))
        area = open_box(canvas, self._title, width, len(self._lines))
        self._rows = area.height
        self._top = min(self._top, len(self._lines) - self._rows)
        shown = self._lines[self._top :]
        canvas.lines(area, ([(s[2:], BOLD) if s.startswith("# ") else s] for s in shown))
        if len(shown) > self._rows:
            more = Command(_Action.TURN_PAGE, 1)
            canvas.button(area.right - 8, area.bottom, more, (" more ↓ ", ACCENT))


class Ask(Dialog):
    """A question with a typed answer. If `answer` raises, the dialog stays and says why."""

    def __init__(
        self,
        title: str,
        question: str,
        answer: Callable[[str], None],
        cancel: Callable[[], None],
        default: str = "",
        problem: str = "",
        create_field: Callable[[], Field] = lambda: Field(ANSWER_LENGTH),
    ) -> None:
        self._title, self._question, self._default = title, question, default
        self._answer, self._cancel, self._problem = answer, cancel, problem
        self._create_field, self._field = create_field, create_field()

    def mode(self) -> Mode:
        return _ANSWERING

    def editor(self) -> Field:
        return self._field

    def perform(self, command: Command) -> None:
        if command.action is _Action.CLOSE:
            self.closed = True
            self._cancel()
            return
        try:
            self._answer(self._field.text.strip() or self._default)
            self.closed = True
        except ParlorError as error:
            self._problem, self._field = str(error), self._create_field()

    def draw(self, canvas: Canvas) -> None:
        question, problem = wrap(self._question, TEXT_WIDTH), wrap(self._problem, TEXT_WIDTH)
        area = open_box(canvas, self._title, TEXT_WIDTH, len(question) + len(problem) + 3)
        lines: list[Line] = [[line] for line in ("", *question, "", "")]
        canvas.lines(area, lines + [[(line, BAD)] for line in problem])
        y = area.y + len(question) + 2
        x = canvas.put(area.x, y, ("> ", ACCENT))
        if not self._field.text:
            canvas.put(x, y, (self._default, FAINT), right=area.right)
        self._field.draw(canvas, Rect(x, y, area.right - x))


class Option(NamedTuple):
    key: str
    label: str
    choose: Callable[[], None] = lambda: None


class Choose(Dialog):
    """A question with a key for each answer. Escape gives the last."""

    def __init__(self, title: str, question: str, options: Sequence[Option]) -> None:
        self._title, self._question, self._options = title, question, options
        self._mode = Mode(
            title,
            *(Binding({one.key: one}, _Action.CHOOSE, one.label.lower()) for one in options),
            Binding({Key.ESCAPE: options[-1]}, _Action.CHOOSE),
        )

    def mode(self) -> Mode:
        return self._mode

    def perform(self, command: Command) -> None:
        if command.argument in self._options:  # a click may have been meant for another dialog
            self.closed = True
            command.argument.choose()

    def draw(self, canvas: Canvas) -> None:
        question = wrap(self._question, TEXT_WIDTH)
        area = open_box(canvas, self._title, TEXT_WIDTH, len(question) + len(self._options) + 3)
        canvas.lines(area, [[], *([line] for line in question)])
        for y, option in enumerate(self._options, area.y + len(question) + 2):
            spans = (option.key, ACCENT), f"  {option.label}"
            canvas.button(area.x + 2, y, Command(_Action.CHOOSE, option), *spans)


class Question(NamedTuple):
    label: str
    values: Sequence[Any]


class Form(Dialog):
    """A few questions, each answered from a list."""

    def __init__(
        self,
        title: str,
        questions: Mapping[str, Question],
        answers: Mapping[str, Any],
        accept: Callable[[dict[str, Any]], None],
    ) -> None:
        self._title, self._questions, self._accept = title, questions, accept
        self._answers = {key: answers.get(key) or one.values[0] for key, one in questions.items()}
        self._at = 0

    def mode(self) -> Mode:
        return _FILLING_IN

    def perform(self, command: Command) -> None:
        keys = list(self._questions)
        match command:
            case _Action.SCROLL, step:
                self._at = (self._at + step) % len(keys)
            case _Action.TURN_PAGE, step:
                self._change(keys[self._at], step)
            case _Action.CHOOSE, key if key in keys:
                self._at = keys.index(key)
                self._change(key, 1)
            case _Action.ACCEPT, _:
                self.closed = True
                self._accept(self._answers)
            case _Action.CLOSE, _:
                self.closed = True

    def draw(self, canvas: Canvas) -> None:
        area = open_box(canvas, self._title, TEXT_WIDTH, len(self._questions) + 3)
        for at, (key, question) in enumerate(self._questions.items()):
            answer = f" ← {self._answers[key] or 'the usual'} → "
            spans = f"{question.label:24}", (answer, CHOSEN if at == self._at else PLAIN)
            canvas.button(area.x, area.y + 1 + at, Command(_Action.CHOOSE, key), *spans)
        canvas.button(
            area.x, area.bottom - 1, Command(_Action.ACCEPT), ("[ Enter: go on ]", ACCENT)
        )

    def _change(self, key: str, step: int) -> None:
        values, answer = self._questions[key].values, self._answers[key]
        at = values.index(answer) + step if answer in values else 0
        self._answers[key] = values[at % len(values)]
