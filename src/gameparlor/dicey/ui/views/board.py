"""The game board: the cards, and beside them the dice and the buttons."""

from gameparlor.client.table_app import BOT_TIP
from gameparlor.core.names import short_name
from gameparlor.dicey.messages import PlayerCard
from gameparlor.dicey.rules.dice import ROLLS
from gameparlor.dicey.ui.model import Model
from gameparlor.dicey.ui.modes import CHOOSE_BOX, COME_BACK, SKIP, Action, MoveAction
from gameparlor.dicey.ui.views.cards import Selection, draw_cards
from gameparlor.dicey.ui.views.dice import draw_dice
from gameparlor.ui.bindings import Command
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import ACCENT, BOLD, CHOSEN, FAINT, NOTE, PLAIN, Style
from gameparlor.ui.text import wrap
from gameparlor.ui.widgets import whole_seconds

ROLL = "Roll Dice"

_DOUBLER = {
    "off": ("[ Doubler off ]", "[x2 off]", PLAIN),
    "on": ("[ Doubler on ]", "[x2 on]", NOTE._replace(reverse=True)),
    "used": ("[ Doubler used ]", "[x2 --]", FAINT),
}


def draw_board(canvas: Canvas, model: Model, now: float) -> tuple[Rect, Rect]:
    """Gives the cards' area, and the room that is left for a picture."""
    view = model.view
    away = [c.id for c in view.cards if c.skipped or not (c.level or c.name in view.present)]
    selection = Selection(model.current, model.row, model.doubling, model.just_scored)
    show_keys = CHOOSE_BOX in canvas.active_bindings
    cards = canvas.panel(draw_cards, view.cards, away, selection, show_keys)
    x = cards.right + (2 if cards.right < 58 else 1)
    side = Rect(x, 1, canvas.width - x, canvas.height - 4)
    if card := model.current:
        y = _draw_turn(canvas, side, model, card, now)
        y = _draw_notes(canvas, side._replace(y=y), _turn_notes(canvas, model, card, now))
    else:
        y = _draw_notes(canvas, side._replace(y=2), _gathering_notes(canvas, model, now))
        if model.mine and model.mine[0] not in view.ready:
            canvas.button(side.x + 1, y + 1, Command(Action.START), (" Start the game ", CHOSEN))
    return cards, Rect(side.x, y, side.width, side.bottom - y)


def _draw_turn(canvas: Canvas, side: Rect, model: Model, card: PlayerCard, now: float) -> int:
    """Gives the first free row."""
    mine, roomy = model.my_card is not None, side.width > 30
    name, roll = card.name, f" · roll {ROLLS - card.rolls_left} of {ROLLS}"
    if not roomy:
        name, roll = short_name(name), f" roll {ROLLS - card.rolls_left}/{ROLLS}"
    canvas.centre(side, (name, ACCENT if mine else BOLD), (roll, FAINT))
    lifted = model.lifted if mine else model.view.lifted
    dice = model.tumble.shown(canvas, card.dice, now)
    y = canvas.panel(draw_dice, side._replace(y=side.y + 1), dice, lifted) + 1
    _draw_buttons(canvas, side._replace(y=y), model, card, roomy=roomy)
    return y + (2 if roomy else 1)


def _draw_buttons(
    canvas: Canvas, area: Rect, model: Model, card: PlayerCard, *, roomy: bool
) -> None:
    mine = model.my_card is not None
    switch = "on" if model.doubling else "off"
    long_label, short_label, style = _DOUBLER["used" if card.boxes.doubler_used else switch]
    roll, doubler = (f"[ {ROLL} ]", long_label) if roomy else (f"[{ROLL}]", short_label)
    # By the widest label, so that the buttons stay put as the doubler's changes.
    gap, widest = (3, _DOUBLER["used"][0]) if roomy else (0, _DOUBLER["off"][1])
    x = area.x + (area.width - len(roll) - gap - len(widest)) // 2
    rolling = FAINT
    if mine and card.rolls_left:
        rolling = CHOSEN if model.lifted else PLAIN
    x = canvas.button(x, area.y, Command(MoveAction.ROLL), (roll, rolling))
    canvas.button(x + gap, area.y, Command(MoveAction.DOUBLE), (doubler, style if mine else FAINT))


def _turn_notes(
    canvas: Canvas, model: Model, card: PlayerCard, now: float
) -> list[tuple[str, Style]]:
    view, notes = model.view, []
    wait = model.skip_at - now
    if any(mine.skipped for mine in model.my_unfinished()):
        notes.append((f"You were skipped: {COME_BACK.key} takes you back in.", NOTE))
    if wait > 0:
        canvas.redraw_after(wait)
    if model.deadline is not None:
        left = whole_seconds(canvas, model.deadline - now)
        notes.append((f"The game ends in {left} s, unless the others come back.", NOTE))
    elif card.name not in view.present and not card.level and (wait > 0 or not model.has_card):
        note = f"{card.name} is away."
        if model.has_card:
            note += f" You can skip them in {whole_seconds(canvas, wait)} s."
        notes.append((note, NOTE))
    elif wait <= 0 and model.has_card and SKIP in canvas.active_bindings:
        notes.append((f"Still waiting? {SKIP.key} skips {card.name}.", NOTE))
    if watching := _without_cards(model):
        notes.append((f"Watching: {watching}", FAINT))
    return notes


def _gathering_notes(canvas: Canvas, model: Model, now: float) -> list[tuple[str, Style]]:
    if not model.mine:
        return []
    view = model.view
    notes = [(f'Table "{model.table}"', BOLD), ("", PLAIN)]
    if model.deadline is not None:
        left = whole_seconds(canvas, model.deadline - now)
        notes.append((f"Ready: {', '.join(view.ready)}. The game starts in {left} s.", NOTE))
    elif model.my_unfinished():
        notes.append(("Your unfinished game is here, and goes on when you start.", NOTE))
    elif len(view.present) > len(set(model.mine)):
        notes.append(("The game starts when everyone has said start.", PLAIN))
    else:
        notes.append(("Start when everyone is here. Latecomers play the next game.", PLAIN))
    if set(model.mine) & set(view.have_saved_games) and not model.my_unfinished():
        notes.append(("Your unfinished game is kept until you start without the others.", FAINT))
    if len(model.view.present) == 1 and not model.view.bots:
        notes += [("", PLAIN), (BOT_TIP, NOTE)]
    if waiting := _without_cards(model):
        notes += [("", PLAIN), (f"No room yet for {waiting}", FAINT)]
    return notes


def _without_cards(model: Model) -> str:
    playing = {card.name for card in model.view.cards}
    return ", ".join(name for name in model.view.present if name not in playing)


def _draw_notes(canvas: Canvas, area: Rect, notes: list[tuple[str, Style]]) -> int:
    lines = [[(line, style)] for text, style in notes for line in wrap(text, area.width - 2)]
    lines = lines[: canvas.height - 5 - area.y]
    canvas.lines(Rect(area.x + 1, area.y, area.width - 1, len(lines)), lines)
    return area.y + len(lines)
