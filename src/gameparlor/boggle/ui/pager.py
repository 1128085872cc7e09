"""A round's words in pages. Any of them can be chosen, or typed, to be shown on the board."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from gameparlor.boggle.rules.language import ENGLISH, Language
from gameparlor.boggle.ui.bindings import SHOW_TAB, PagerAction
from gameparlor.boggle.ui.entry import describe_foreign_letter, edited
from gameparlor.boggle.words.definitions import define
from gameparlor.ui.bindings import Command
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.events import Typing
from gameparlor.ui.style import ACCENT, BAD, BOLD, CHOSEN, FAINT, NOTE, PLAIN, Line, Style
from gameparlor.ui.text import width_of

_define = lru_cache(256)(define)
_CHOSEN = CHOSEN._replace(underline=True)  # without colour, a lit word is reversed too


class Section(NamedTuple):
    title: str
    words: Sequence[tuple[str, str]]  # each with a remark, which may be empty
    style: Style = PLAIN


def plain(words: Iterable[str]) -> list[tuple[str, str]]:
    return [(word, "") for word in words]


class Tab(NamedTuple):
    label: str
    sections: Sequence[Section]


def missed(common: Sequence[str], rare: Sequence[str], title: str) -> list[Tab]:
    """The longest first."""
    kinds = [("Missed", f"{title}, common:", common), ("Rare", f"{title}, rarer:", rare)]
    return [
        Tab(f"{label} {len(words)}", [Section(heading, plain(longest_first(words)))])
        for label, heading, words in (kinds if rare else [("Missed", f"{title}:", common)])
    ]


def longest_first(words: Iterable[str]) -> list[str]:
    return sorted(words, key=len, reverse=True)


class _Placed(NamedTuple):
    line: int
    x: int
    word: str
    remark: str
    style: Style


class Pager:
    def __init__(self, tabs: Sequence[Tab] = (), language: Language = ENGLISH) -> None:
        self.finding = False
        self.word = ""  # the one to show on the board
        self._language = language
        self._input_error = ""
        self._tab, self._page, self._rows = 0, 0, 1
        self.revise(tabs)

    def revise(self, tabs: Sequence[Tab]) -> None:
        """Take new contents, and stay on the page."""
        self._tabs = tabs
        self._sections = [one for one in tabs[self._tab].sections if one.words] if tabs else []
        self._chosen: int | None = None
        self._width = 0
        self._titles: dict[int, str] = {}
        self._placed: list[_Placed] = []

    def edit(self, event: Typing) -> None:
        self.word = edited(self.word, event, self._language)
        self._input_error = describe_foreign_letter(event, self._language)

    def perform(self, command: Command) -> None:
        match command:
            case PagerAction.FIND, _:
                self.finding, self.word, self._chosen = True, "", None
                self._input_error = ""
            case PagerAction.STOP_FINDING, _:
                self.finding = False
            case PagerAction.MORE, _:
                self._turn_page(1)
            case PagerAction.TURN_PAGE, step:
                self._turn_page(step)
            case PagerAction.SHOW_TAB, tab:
                self._show_tab(min(tab, len(self._tabs) - 1))
            case _ if self._placed:
                self._chosen = self._step(command)
                self.word = self._placed[self._chosen].word

    def meaning(self) -> Line:
        """Of the word under the cursor."""
        meaning = _define(self.word) if self._language is ENGLISH and len(self.word) > 2 else None
        return [(self.word, NOTE), f"  {meaning}"] if meaning else []

    def draw(self, canvas: Canvas, area: Rect) -> None:
        """The area's first row has the tabs, and says which page this is."""
        if area.width != self._width:
            self._lay_out(area.width)
        self._rows = max(1, area.height - 1)
        if self._chosen is not None:
            self._page = self._placed[self._chosen].line // self._rows
        self._page = min(self._page, self._pages() - 1)
        top, y = self._page * self._rows, area.y + 1
        self._draw_tabs(canvas, area)
        if self._tabs and not self._placed:
            canvas.put(area.x, y, ("No words.", FAINT))
        for line in range(top, top + self._rows):
            if line in self._titles:
                canvas.put(area.x, y + line - top, (self._titles[line], BOLD), right=area.right)
        for index in range(self._first_on(top), self._first_on(top + self._rows)):
            line, x, word, remark, style = self._placed[index]
            spans = (word, _CHOSEN if index == self._chosen else style), (remark, FAINT)
            canvas.put(area.x + x, y + line - top, *spans, right=area.right)

    def draw_prompt(self, canvas: Canvas, y: int) -> None:
        x = canvas.put(1, y, ("find: ", ACCENT), self.word, right=canvas.width - 1)
        canvas.put(x + 2, y, (self._input_error, BAD), right=canvas.width - 1)
        canvas.place_cursor(x, y)

    def _draw_tabs(self, canvas: Canvas, area: Rect) -> None:
        x = area.x
        keys = SHOW_TAB.keys if SHOW_TAB in canvas.active_bindings else " " * len(self._tabs)
        for at, (key, tab) in enumerate(zip(keys, self._tabs, strict=False)):
            label = (f" {tab.label} ", CHOSEN) if at == self._tab else (f" {tab.label} ", FAINT)
            x = canvas.put(x, area.y, (str(key), ACCENT), label, " ", right=area.right)
        if self._pages() > 1:
            note = f"page {self._page + 1} of {self._pages()}"
            canvas.put(max(x, area.right - len(note)), area.y, (note, ACCENT), right=area.right)

    def _show_tab(self, tab: int) -> None:
        if self._tabs:
            self._tab, self._page, self.word, width = tab, 0, "", self._width
            self.revise(self._tabs)
            self._lay_out(width)

    def _turn_page(self, step: int) -> None:
        """Past a tab's last page comes the next tab."""
        self._page += step
        self.word, self._chosen = "", None
        if not 0 <= self._page < self._pages():
            self._show_tab((self._tab + step) % (len(self._tabs) or 1))
            self._page = 0 if step > 0 else self._pages() - 1

    def _pages(self) -> int:
        return self._placed[-1].line // self._rows + 1 if self._placed else 1

    def _first_on(self, line: int) -> int:
        return bisect_left(self._placed, line, key=lambda placed: placed.line)

    def _step(self, command: Command) -> int:
        if self._chosen is None:
            return min(self._first_on(self._page * self._rows), len(self._placed) - 1)
        step: int = command.argument
        if command.action is PagerAction.STEP_WORD:
            return (self._chosen + step) % len(self._placed)
        here = self._placed[self._chosen]
        line = here.line + step
        beside = range(self._first_on(line), self._first_on(line + 1))
        return min(beside, key=lambda i: abs(self._placed[i].x - here.x), default=self._chosen)

    def _lay_out(self, width: int) -> None:
        self._width, self._titles, self._placed = width, {}, []
        line = 0
        for title, words, style in self._sections:
            self._titles[line] = title
            x = start = width_of(title) + 1
            for word, remark in words:
                size = len(word) + (width_of(remark) if remark else 0)
                if x + size > width and x != start:
                    line, x, start = line + 1, 2, 2
                self._placed.append(_Placed(line, x, word, remark, style))
                x += size + 2
            line += 1
