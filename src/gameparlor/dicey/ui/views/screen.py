"""Dicey's whole screen, and its bottom line."""

from enum import Enum

from gameparlor.client.chat import Chat
from gameparlor.dicey.rules.scoring import ROWS
from gameparlor.dicey.ui.menus import TITLES
from gameparlor.dicey.ui.model import Model
from gameparlor.dicey.ui.modes import GO_ON, TIP, Action, MoveAction
from gameparlor.dicey.ui.views.board import draw_board
from gameparlor.dicey.ui.views.cards import Selection, draw_cards
from gameparlor.dicey.ui.views.stats import draw_stats
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.menu import BAR, draw_bar
from gameparlor.ui.style import GOOD, NOTE, Line


def draw(
    canvas: Canvas, model: Model, chat: Chat, notice: Line, captions: str, now: float
) -> Rect | None:
    """Gives the room for a picture, if there is any."""
    canvas.put(0, 0, (captions.rjust(canvas.width), BAR))
    canvas.panel(draw_bar, TITLES, None)
    room = None
    if not model.ending:
        used, room = draw_board(canvas, model, now)
    elif model.ending.showing_cards:
        used = draw_cards(canvas, model.ending.summary.cards, (), Selection())
    else:
        used = draw_stats(canvas, model.ending)

    last = Rect(1, canvas.height - 2, canvas.width - 2)
    free = last.y - used.bottom
    # With rows to spare, talk goes under the cards, and leaves the picture its room.
    if free >= 8 and room:
        said = chat.log.lines(used.width - 1, free - 1, free - 1)
    else:
        said = chat.log.lines(last.width, 1 if room else free, max(free, 3))
    if model.hint and not model.ending:
        said = [[(model.hint, GOOD)]]
        free = 0
    if room and free < 8:
        room = room._replace(height=min(room.height, last.y - len(said) - room.y))
    for y, line in enumerate(said, last.y - len(said)):
        canvas.put(0, y, " " * (used.width if free >= 8 else canvas.width))
        canvas.put(1, y, *line)

    if chat.typing:
        chat.draw_field(canvas, last)
    elif model.ending and model.view.playing and not notice:
        canvas.put(1, last.y, (f"The next game has begun. {GO_ON.key} takes you to it.", NOTE))
    elif model.is_new and model.my_card and not notice:
        canvas.put(1, last.y, (TIP, NOTE))
    else:
        canvas.put(1, last.y, *notice)
    return room


def hint_labels(model: Model, now: float) -> dict[Enum, str]:
    """The hints that say something else just now, or are of no use and say nothing."""
    labels: dict[Enum, str] = {}
    if model.ending and model.ending.showing_cards:
        labels[Action.SWITCH_CARDS] = "stats"
    if not (model.current and model.current.level):
        labels[Action.HURRY] = ""
    if now < model.skip_at or not model.has_card:
        labels[Action.SKIP] = ""
    if not any(card.skipped for card in model.my_unfinished()):
        labels[Action.COME_BACK] = ""
    if model.view.playing:
        labels[Action.PICK_PLAYERS] = ""
    if card := model.my_card:
        if model.row is not None:
            labels[MoveAction.SCORE] = f"score {ROWS[model.row].label}"
        if model.row is not None or not card.rolls_left:
            labels[MoveAction.LIFT] = ""
        if not model.lifted:
            labels[MoveAction.ROLL] = ""
        if card.boxes.doubler_used:
            labels[MoveAction.DOUBLE] = ""
    return labels
