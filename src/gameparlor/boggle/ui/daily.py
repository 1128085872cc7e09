"""The daily board's app: mboggle alone, with the day's standing in place of the players."""

import math
from collections import Counter

from gameparlor.boggle import messages as m
from gameparlor.boggle.game import DAILY
from gameparlor.boggle.rules.multiplayer import Phase
from gameparlor.boggle.ui import modes, view
from gameparlor.boggle.ui.app import BoggleApp
from gameparlor.boggle.ui.bindings import FINDING, PagerAction
from gameparlor.boggle.ui.header import draw_header
from gameparlor.boggle.ui.layout import lay_out
from gameparlor.core.wire import Message
from gameparlor.ui.bindings import Command, Mode
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import BOLD, FAINT, GOOD, NOTE, PLAIN, Line
from gameparlor.ui.text import counted, ordinal, pad, wrap

_RULES = (
    "Everyone here gets the same board today, and one try of three minutes. Leaving does not stop"
    " the clock. The next board comes at midnight, UTC."
)
_AFTER_MIDNIGHT = Mode("After it", modes.PLAY, *modes.AFTER_THE_DAILY.bindings)


def lines_to_share(standing: m.DailyStanding) -> list[str]:
    """They give no word away."""
    place = f"{ordinal(standing.place or 0)} of {standing.players}"
    lengths = Counter(min(len(word), 8) for word in standing.words)
    bars = "  ".join(f"{n}{'+' if n == 8 else ''}:{lengths[n]}" for n in sorted(lengths))
    return [
        f"gameparlor daily {standing.day}: {counted(standing.points, 'point')}, {place}",
        f"{counted(len(standing.words), 'word')}, "
        f"{len(standing.only_yours)} only mine, streak {standing.streak}",
        f"by length  {bars or 'none'}",
    ]


class DailyApp(BoggleApp):
    game = DAILY
    standing: m.DailyStanding | None = None
    _next_board_at = math.inf  # by the host's clock
    _shows_words = False  # in place of the lines to share

    def on_message(self, message: Message) -> None:
        if isinstance(message, m.DailyStanding):
            self.standing, self._shows_words = message, False
            seconds_left = math.inf if message.seconds_left is None else message.seconds_left
            self._next_board_at = self.host.clock() + seconds_left
        super().on_message(message)
        if not self.model.between_rounds:
            self.standing = None  # until this round is in it

    def game_mode(self) -> Mode:
        if not self.model.between_rounds:
            return super().game_mode()
        if self.standing and self.standing.place is None:
            return modes.BEFORE_THE_DAILY
        if self.model.pager.finding:
            return FINDING
        return _AFTER_MIDNIGHT if self._has_next_board() else modes.AFTER_THE_DAILY

    def perform_in_game(self, command: Command) -> None:
        if command.action is modes.Action.SHARE:
            self._shows_words = False
        elif isinstance(command.action, PagerAction) and not self._shows_words:
            self._shows_words = bool(self.model.board)
            if command.action in (PagerAction.SHOW_TAB, PagerAction.FIND):
                super().perform_in_game(command)
        else:
            super().perform_in_game(command)

    def draw_game(self, canvas: Canvas) -> None:
        model, standing, notice = self.model, self.standing, self.notice(canvas)
        left = None if model.deadline is None else model.deadline - self.host.clock()
        clock = left if model.view.phase is Phase.PLAYING else None
        details = "the daily board"
        if standing and not self._has_next_board():
            canvas.redraw_after(min(self._next_board_at - self.host.clock(), 3600))
        if standing and (standing.place or not self._has_next_board()):
            details += f" · {standing.day}"
        draw_header(canvas, "mboggle", details, clock, model.view.rules.seconds)
        layout = canvas.panel(lay_out, view.draw_tray(canvas, model, clock), model.typing)
        side = layout.side._replace(y=2, height=layout.side.height - 1)
        if not model.between_rounds and model.entry:
            canvas.put(side.x, side.y, (counted(len(model.entry.words), "word"), BOLD))
            model.entry.draw_words(canvas, layout.words)
        elif standing and standing.place is None:
            canvas.lines(side, _invitation(standing, side.width))
        elif standing:
            canvas.lines(side, _ranking(standing, side))
            self._draw_afterwards(canvas, layout.words, standing)
            canvas.put(
                1, layout.notice_y, *(notice or model.pager.meaning()), right=canvas.width - 1
            )
            if not model.pager.finding:
                footer = "The next board comes at midnight, UTC."
                if self._has_next_board():
                    footer = f"The day has turned: {modes.PLAY.key} starts the new board."
                canvas.put(1, layout.notice_y + 1, footer)
                return
        if standing or not model.between_rounds:
            view.draw_foot(canvas, layout.notice_y, model, self.chat, notice, left)

    def _has_next_board(self) -> bool:
        return self.standing is not None and self.host.clock() >= self._next_board_at

    def _draw_afterwards(self, canvas: Canvas, area: Rect, standing: m.DailyStanding) -> None:
        if self._shows_words:
            self.model.pager.draw(canvas, area)
            return
        only = f"Only you found: {' '.join(standing.only_yours) or 'none so far'}"
        lines: list[Line] = [[(line, NOTE)] for line in wrap(only, area.width)[: area.height - 5]]
        lines += [
            [],
            [("To paste to friends:", FAINT)],
            *([one] for one in lines_to_share(standing)),
        ]
        canvas.lines(area, lines)


def _invitation(standing: m.DailyStanding, width: int) -> list[Line]:
    lines: list[Line] = [[line] for line in wrap(_RULES, width)]
    lines += [[], [(f"{counted(standing.players, 'player')} so far.", FAINT)]]
    if standing.streak:
        lines.append([(f"Your streak is {counted(standing.streak, 'day')}.", GOOD)])
    return lines


def _ranking(standing: m.DailyStanding, area: Rect) -> list[Line]:
    yours = f"You are {ordinal(standing.place or 0)} of {standing.players}, with {standing.points}."
    lines: list[Line] = [
        [(yours, GOOD)],
        [f"Your streak is {counted(standing.streak, 'day')}."],
        [],
    ]
    for name, points in standing.ranking:
        place = 1 + sum(other > points for _, other in standing.ranking)
        style = BOLD if place == standing.place else PLAIN
        lines.append([(f"{place:2}  {pad(name, 20)} {points:4}", style)])
    return lines[: area.height]
