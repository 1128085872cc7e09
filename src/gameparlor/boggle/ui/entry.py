"""The word being typed, the words already taken, and why the others were refused."""

import re
from collections.abc import Callable, Mapping

from gameparlor.boggle.rules.board import Board, Path
from gameparlor.boggle.rules.language import Language
from gameparlor.boggle.rules.words import WordRules
from gameparlor.boggle.ui.bindings import ERASING, WordAction
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.events import Paste, Typing
from gameparlor.ui.style import ACCENT, BAD, BOLD, FAINT, GOOD, NOTE, PLAIN, Line

MAX_TYPED = 200
COMPLAINTS = 3
COMPLAINT_SECONDS = 4
LONG_WORD = 7  # letters, from which a word gets a moment of its own
CHEER_SECONDS = 2.5

_BETWEEN_WORDS = re.compile(r"[\s,;]+")


def edited(word: str, event: Typing, language: Language) -> str:
    """A word after one more key, or a paste. Only letters and the erasing keys change it."""
    if isinstance(event, Paste):
        added = event.text
    elif found := ERASING.for_key(event):
        return word[:-1] if found[1].action is WordAction.ERASE_LETTER else ""
    elif isinstance(event, str) and len(event) == 1:
        added = event
    else:
        return word
    # Folded together, so that a combining mark composes with the letter before it.
    return "".join(filter(language.letters.__contains__, language.fold(word + added)))[:MAX_TYPED]


def describe_foreign_letter(event: Typing, language: Language) -> str:
    """The error message if `event` has a letter that `language` cannot fold, or else ""."""
    if isinstance(event, Paste):
        text = event.text
    else:
        text = event if isinstance(event, str) and len(event) == 1 else ""
    for char in language.fold(text):
        if char.isalpha() and char not in language.letters:
            return f'"{char}" is not {language.name}: switch keyboard layout'
    return ""


def path_so_far(board: Board, typed: str) -> Path | None:
    return board.trace(typed + "u" if typed.endswith("q") else typed)


class Entry:
    def __init__(
        self,
        board: Board,
        rules: WordRules,
        clock: Callable[[], float],
        offer: Callable[[str, Path], None],
    ) -> None:
        """`offer` is given each word that the rules allow, to `accept` or to `complain` of."""
        self.board, self._rules, self._clock, self._offer = board, rules, clock, offer
        self.typed = ""
        self.path: Path | None = None
        self.words: Mapping[str, Path] = {}  # replaced, never changed, as a panel is drawn from it
        self.last_word_only = False  # the bell has gone
        self._language = board.variant.language
        self._cheer = 0.0, ""  # until when, and what
        self._complaints: list[tuple[float, str]] = []
        self._last_input_error = ""

    def edit(self, event: Typing) -> None:
        if error := describe_foreign_letter(event, self._language):
            self._add_complaint(error, replacing=self._last_input_error)
            self._last_input_error = error
        if not isinstance(event, Paste):
            self._set_typed(edited(self.typed, event, self._language))
            return
        *words, unended = _BETWEEN_WORDS.split(event.text + "\n" if event.whole else event.text)
        for word in words:
            self._set_typed(edited(self.typed, Paste(word), self._language))
            self.enter()
            if self.last_word_only:
                return
        self._set_typed(edited(self.typed, Paste(unended), self._language))

    def enter(self) -> None:
        word, path = self.typed, self.path
        self.typed, self.path = "", None
        if not word:
            return
        traced = bool(path) and not word.endswith("q")  # a last q is lit, but wants its u
        if reason := self._rules.refusal(word, self.words, traced=traced):
            self.complain(word, reason)
        else:
            self._offer(word, path or ())

    def accept(self, word: str, path: Path) -> None:
        self.words = {**self.words, word: path}
        if len(word) >= LONG_WORD:
            worth = f"{len(word)} letters, worth {self.board.variant.points(word)}"
            self._cheer = self._clock() + CHEER_SECONDS, f" ★ {' '.join(word.upper())} ★  {worth} "

    def cheer(self, canvas: Canvas) -> Line:
        """For a long word, while it is fresh."""
        until, text = self._cheer
        if not text or (left := until - self._clock()) <= 0:
            return []
        canvas.redraw_after(left)
        return [(text, NOTE._replace(reverse=True))]

    def complain(self, word: str, reason: str) -> None:
        shown = word if len(word) <= 30 else word[:29] + "…"
        self._add_complaint(f'"{shown}" {reason}')

    def draw_prompt(self, canvas: Canvas, y: int) -> None:
        x = canvas.panel(_draw_prompt, y, self.last_word_only)
        visible = self.typed[-(canvas.width - x - 2) :]
        canvas.place_cursor(canvas.put(x, y, (visible, BOLD if self.path else BAD)), y)

    def draw_words(self, canvas: Canvas, area: Rect) -> None:
        """The words in alphabetical order, with any fresh complaints at the foot."""
        now, complaints = self._clock(), self._complaints
        while complaints and complaints[0][0] <= now:
            del complaints[0]
        if complaints:
            canvas.redraw_after(complaints[0][0] - now)
        canvas.panel(_draw_words, area, self.words, tuple(complaints))

    def _add_complaint(self, text: str, replacing: str = "") -> None:
        kept = [complaint for complaint in self._complaints if complaint[1] != replacing]
        self._complaints = [*kept, (self._clock() + COMPLAINT_SECONDS, text)][-COMPLAINTS:]

    def _set_typed(self, typed: str) -> None:
        self.typed, self.path = typed, path_so_far(self.board, typed)


def _draw_prompt(canvas: Canvas, y: int, last_word_only: bool) -> int:
    return canvas.put(1, y, ("Time! Finish this word > " if last_word_only else "> ", ACCENT))


def _draw_words(
    canvas: Canvas, area: Rect, taken: Mapping[str, Path], complaints: tuple[tuple[float, str], ...]
) -> None:
    for y, (_, text) in enumerate(complaints, area.bottom - len(complaints)):
        canvas.put(area.x, y, (text, BAD))
    if not taken:
        return
    words, latest = sorted(taken), list(taken)[-1]
    width = min(max(map(len, words)) + 2, area.width)
    columns, rows = area.width // width, area.height - len(complaints)
    if len(words) > columns * rows:
        # Show the page that holds the latest word.
        page = columns * (rows - 1)
        start = words.index(latest) // page * page
        note = f"words {start + 1} to {min(start + page, len(words))} of {len(words)}"
        canvas.put(area.x, area.y + rows - 1, (note, FAINT))
        words = words[start : start + page]
    for index, word in enumerate(words):
        row, column = divmod(index, columns)
        canvas.put(area.x + column * width, area.y + row, (word, GOOD if word == latest else PLAIN))
