"""The panel beside the tray: the players' rows, and their word counts."""

from collections.abc import Mapping

from gameparlor.boggle.messages import Row, Status, View
from gameparlor.boggle.rules.multiplayer import Phase
from gameparlor.core.names import short_name
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import ACCENT, BOLD, FAINT, PLAIN, Line, Style
from gameparlor.ui.text import cut, tabulate

_HEADING = ["player", "tray", "total", "games", "avg", "rating", "state    "]


def draw_players(canvas: Canvas, area: Rect, view: View, me: str) -> int:
    """Gives the first row that is still free. In a round, that is for `draw_counts`."""
    rows = view.rows
    in_round = view.phase in (Phase.PLAYING, Phase.FINISHING)
    room = area.height - (2 if in_round else 1)
    hidden = len(rows) - room + 1 if len(rows) > room else 0
    if hidden:
        rows = sorted(rows, key=lambda row: (row.name != me, -row.total))[: room - 1]
    gap = 1 if area.width < 54 else 2 if area.width < 70 else 3
    bot_mark = " (bot)" if area.width >= 48 else ""  # the level, as its rating, marks it too
    cells = (_cells(row, bot_mark) for row in rows)
    heading, *texts = tabulate([_HEADING, *cells], "<>>>>><", area.width, gap)
    lines: list[Line] = [[(heading, FAINT)]]
    lines += ([(text, _style(row, me))] for row, text in zip(rows, texts, strict=True))
    if hidden:
        lines.append([(f"and {hidden} more", FAINT)])
    canvas.lines(area, lines)
    return area.y + len(lines)


def draw_counts(canvas: Canvas, x: int, y: int, view: View, counts: Mapping[str, int]) -> None:
    everyone = {row.name: 0 for row in view.rows if row.status is Status.PLAYING} | dict(counts)
    most_first = sorted(everyone.items(), key=lambda item: -item[1])
    if tally := " · ".join(f"{cut(short_name(name), 10)} {count}" for name, count in most_first):
        canvas.put(x, y, (f"words: {tally}", ACCENT), right=canvas.width - 1)


def _style(row: Row, me: str) -> Style:
    if row.name == me:
        return BOLD
    return PLAIN if row.present else FAINT


def _cells(row: Row, bot_mark: str) -> list[str]:
    change = "" if row.rating_change is None else f" {row.rating_change:+}"
    return [
        short_name(row.name) + bot_mark if row.level else row.name,
        "-" if row.tray is None else str(row.tray),
        str(row.total),
        str(row.games),
        f"{row.total / (row.games or 1):.1f}",
        row.level or f"{row.rating}{change}",
        row.status if row.present else "away",
    ]
