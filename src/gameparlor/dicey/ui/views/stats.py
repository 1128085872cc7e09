"""The stat board, which ends each game."""

from itertools import zip_longest

from gameparlor.dicey.messages import PlayerCard
from gameparlor.dicey.rules.card import Card, Decision, Fill
from gameparlor.dicey.rules.notation import show_dice, show_move
from gameparlor.dicey.ui.model import Ending
from gameparlor.dicey.ui.modes import SWITCH_REVIEW, Action
from gameparlor.dicey.ui.views.cards import card_name
from gameparlor.ui.bindings import Command
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import ACCENT, BOLD, FAINT, GOOD, NOTE, PLAIN, Line, Span, Style
from gameparlor.ui.text import chart, pad, tabulate

_LEADING = GOOD._replace(underline=True)
_HEADING = ["player", "score", "before", "after", "high", "low", "games", "wins", "luck", "skill"]


def draw_stats(canvas: Canvas, ending: Ending) -> Rect:
    canvas.put(2, 2, (_headline(ending), GOOD))
    rows = [_HEADING, *(_cells(ending, card) for card in ending.cards)]
    heading, *lines = tabulate(rows, "<" + ">" * 9, gap=2)
    if len(heading) > canvas.width - 12:
        heading, *lines = tabulate(rows, "<" + ">" * 9, gap=1)
    canvas.put(2 + heading.index("before"), 3, ("   average", FAINT))
    x = canvas.put(2, 4, (heading, FAINT)) + 2
    canvas.put(x, 4, ("recent", FAINT))
    for index, (card, line) in enumerate(zip(ending.cards, lines, strict=True)):
        chosen = index == ending.chosen
        canvas.put(
            0, 5 + index, ("→ " if chosen else "  ", ACCENT), (line, BOLD if chosen else PLAIN)
        )
        canvas.clickable(Rect(0, 5 + index, canvas.width), Command(Action.CHOOSE_PLAYER, index))
        if stats := ending.stats.get(card.name):
            room = max(1, canvas.width - x - 1)
            canvas.put(x, 5 + index, (chart(stats.recent[-room:]), Style(ACCENT.ink)))
    top, race, review = 6 + len(lines), _race(ending), _review(ending, ending.cards[ending.chosen])
    below = [*race, [], *review]
    if len(below) > canvas.height - 3 - top:
        other = "the race" if ending.showing_review else "the decisions"
        below = review if ending.showing_review else race
        if SWITCH_REVIEW in canvas.active_bindings:
            below.append([(SWITCH_REVIEW.key, ACCENT), (f" {other}", FAINT)])
    area = Rect(2, top, canvas.width - 3, len(below))
    canvas.lines(area, below)
    return area


def _race(ending: Ending) -> list[Line]:
    """Each card's total after each turn. Whoever led is marked."""
    totals = [_running_totals(ending.summary.decisions.get(card.id, [])) for card in ending.cards]
    leads = [max(turn) for turn in zip_longest(*totals, fillvalue=0)]
    lines: list[Line] = [
        [("turn".ljust(11) + "".join(f"{n + 1:>4}" for n in range(len(leads))), FAINT)]
    ]
    for card, running in zip(ending.cards, totals, strict=True):
        line: list[Span] = [pad(card_name(card), 11)]
        for total, lead in zip(running, leads, strict=False):
            style = _LEADING if total == lead and len(totals) > 1 else PLAIN
            line += " " * (4 - len(str(total))), (str(total), style)
        lines.append(line)
    return lines


def _running_totals(decisions: list[Decision]) -> list[int]:
    card, totals = Card(), []
    for decision in decisions:
        if isinstance(decision.move, Fill):
            card = card.after(decision.move, decision.dice)
            totals.append(card.total)
    return totals


def _headline(ending: Ending) -> str:
    best = ending.cards[0]
    won = (card.name for card in ending.cards if card.id in ending.summary.winners)
    winners = list(dict.fromkeys(won))
    if not winners:
        return f"{best.name} scores {best.boxes.total}."
    if len(winners) > 2:
        return f"★ {len(winners)} players tie with {best.boxes.total}! ★"
    verb = "wins" if len(winners) == 1 else "share the win"
    return f"★ {' and '.join(winners)} {verb} with {best.boxes.total}! ★"


def _cells(ending: Ending, card: PlayerCard) -> list[str]:
    mark = "*" if card.coached else ""
    cells = [card_name(card), f"{mark}{card.boxes.total}"]
    if (stats := ending.stats.get(card.name)) and stats.games:
        cells += [
            "-" if stats.before is None else f"{stats.before:.1f}",
            f"{stats.after:.1f}",
        ]
        cells += map(str, (stats.high, stats.low, stats.games, stats.wins))
    else:
        cells += ["-"] * 6
    review = ending.reviews.get(card.id)
    return cells + ([f"{review.luck:+z.0f}", f"{review.skill:z.0f}"] if review else ["…", "…"])


def _review(ending: Ending, card: PlayerCard) -> list[Line]:
    if not (review := ending.reviews.get(card.id)):
        return []
    parts = f"{review.expected:.1f} expected, {review.luck:+z.1f} luck, {review.skill:z.1f} skill"
    coached = "  * coached" if card.coached else ""
    lines: list[Line] = [[(card.name, BOLD), f": {parts}", (coached, FAINT)]]
    lines.append([("Costliest decisions:" if review.mistakes else "Perfect play!", FAINT)])
    for cost, turn, dice, played, better in review.mistakes[:3]:
        chose, instead = (show_move(move, dice, labels=True) for move in (played, better))
        lines.append(
            [(f"{-cost:6.1f}", NOTE), f"  turn {turn:<2}  {show_dice(sorted(dice))}  {chose}"]
        )
        lines.append([" " * 25, ("better: ", FAINT), (instead, GOOD)])
    return lines
