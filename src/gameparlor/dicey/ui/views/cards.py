"""Draws the score cards, side by side."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from gameparlor.core.names import short_name, unmarked
from gameparlor.dicey.messages import PlayerCard
from gameparlor.dicey.rules.card import Card, Fill
from gameparlor.dicey.rules.scoring import BONUS_NEEDS, ROWS, Box
from gameparlor.dicey.ui.modes import BOX_KEYS, MoveAction
from gameparlor.ui.bindings import Command
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import ACCENT, BOLD, CHOSEN, FAINT, GOOD, NOTE, PLAIN, Style
from gameparlor.ui.text import cut, pad

LABELS, COLUMN = 18, 7


class Selection(NamedTuple):
    """Whose turn it is, and what they have chosen so far."""

    card: PlayerCard | None = None
    row: int | None = None
    doubling: bool = False
    just_scored: tuple[str, int] | None = None  # a card's id, and the row


class _Sum(NamedTuple):
    label: str
    of: Callable[[Card], int | None]


_LINES: list[int | _Sum | None] = [  # a row of the card, a sum, or a rule where there is room
    None,
    *range(Box.SIXES + 1),
    _Sum("Upper total", lambda card: card.upper_total),
    _Sum(f"Bonus at {BONUS_NEEDS}", lambda c: c.bonus if c.bonus or c.upper_complete else None),
    None,
    *range(Box.SIXES + 1, len(ROWS)),
    _Sum("Extra Diceys", lambda card: card.extra_points or None),
    None,
    _Sum("Total", lambda card: card.total),
]


def card_name(card: PlayerCard) -> str:
    """Brackets mark a computer, and a tilde a guest. No name has either."""
    if card.level:
        return f"[{short_name(card.name)}]"
    return card.name if unmarked(card.name) == card.name else f"~{unmarked(card.name)}"


def draw_cards(
    canvas: Canvas,
    cards: Sequence[PlayerCard],
    away: Collection[str],
    selection: Selection,
    show_keys: bool = False,
) -> Rect:
    """`away` has the ids of the cards that nobody is here to play."""
    ruled = canvas.height >= 29
    lines = [line for line in _LINES if ruled or line is not None]
    area = Rect(0, 1, LABELS + COLUMN * max(len(cards), 1), len(lines) + 1)
    columns = [(LABELS + COLUMN * at + 1, card) for at, card in enumerate(cards)]
    for x, card in columns:
        style = FAINT if card.id in away else BOLD
        if card is selection.card:
            style = CHOSEN
        name = cut(card_name(card), COLUMN - 1, mark="")
        canvas.put(x, area.y, (pad(name, COLUMN - 1, right=True), style))

    for y, line in enumerate(lines, area.y + 1):
        if line is None:
            canvas.put(1, y, ("─" * (area.width - 1), FAINT))
        elif isinstance(line, _Sum):
            style = ACCENT if line is lines[-1] else FAINT
            canvas.put(3, y, (line.label, style))
            for x, card in columns:
                value = line.of(card.boxes)
                mark = "*" if card.coached and line is lines[-1] else ""
                canvas.put(
                    x, y, (f"{mark}{'' if value is None else value}".rjust(COLUMN - 1), style)
                )
        else:
            _draw_row(canvas, y, line, columns, selection, show_keys)
    return area


def _draw_row(
    canvas: Canvas,
    y: int,
    row: int,
    columns: list[tuple[int, PlayerCard]],
    selection: Selection,
    show_keys: bool,
) -> None:
    box, chosen, click = ROWS[row], selection.row == row, Command(MoveAction.CLICK_ROW, row)
    key = list(BOX_KEYS)[box] if show_keys and row == box else " "
    label = box.label.ljust(LABELS - 3), CHOSEN if chosen else PLAIN
    canvas.button(1, y, click, (f"{key} ", FAINT), label)
    for x, card in columns:
        points = card.boxes.points[row]
        text, style = ("·", FAINT) if points is None else (str(points), PLAIN)
        if (card.id, row) == selection.just_scored:
            text, style = f"→{text}", NOTE
        if card is selection.card:
            if points is None:
                text, style = _preview(card, row, selection.doubling)
            canvas.button(x, y, click, (text.rjust(COLUMN - 1), CHOSEN if chosen else style))
        else:
            canvas.put(x, y, (text.rjust(COLUMN - 1), style))


def _preview(card: PlayerCard, row: int, doubling: bool) -> tuple[str, Style]:
    fill = Fill(row, doubling and not card.boxes.doubler_used)
    points = card.boxes.after(fill, card.dice).points[row]
    return f"+{points}", GOOD if points else FAINT
