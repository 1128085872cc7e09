"""Draws the dice. A die's colour also shows in the shape of its pips, and in its label."""

from collections.abc import Collection

from gameparlor.dicey.rules.dice import DICE, Colour, Dice, Die
from gameparlor.dicey.ui.modes import DIE_KEYS, MoveAction
from gameparlor.ui.bindings import Command
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import FAINT, NOTE, Ink, Style

_INKS = {Colour.RED: Ink.RED, Colour.GREEN: Ink.GREEN, Colour.BLUE: Ink.BLUE}
_PIPS = {Colour.RED: "●", Colour.GREEN: "▲", Colour.BLUE: "■"}
_LARGE_PIPS = {Colour.RED: "●", Colour.GREEN: "◢◣", Colour.BLUE: "██"}
# Places in a three-by-three grid.
_SPOTS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
_SIZES = (18, 7), (13, 5), (7, 3), (5, 3)
_RAISED = NOTE._replace(reverse=True)


def draw_dice(canvas: Canvas, area: Rect, dice: Dice, lifted: Collection[int]) -> int:
    """As large as fits, in one row or two. Gives the first free row."""
    fits = (s for s in _SIZES if DICE * (s[0] + 1) - 1 <= area.width and 4 * s[1] <= area.height)
    width, height = next(fits, _SIZES[-1])
    in_row = DICE if DICE * (width + 1) - 1 <= area.width else 3
    gap = min(3, (area.width - in_row * width) // (in_row - 1))
    for place in range(DICE):
        row, column = divmod(place, in_row)
        count = min(in_row, DICE - row * in_row)
        x = area.x + (area.width + gap - count * (width + gap)) // 2 + column * (width + gap)
        slot = Rect(x, area.y + row * (height + 1), width, height + 1)
        if dice:
            _draw_die(canvas, slot, dice[place], place, lifted=place in lifted)
    return slot.bottom


def _draw_die(canvas: Canvas, slot: Rect, die: Die, place: int, *, lifted: bool) -> None:
    """A picked-up die rises a row, and turns pale."""
    ink, height = _INKS[die.colour], slot.height - 1
    solid = Style(Ink.WHITE, ink, bold=True) if canvas.colour else Style(reverse=True)
    style = Style(ink, Ink.PALE, bold=True) if lifted else solid
    top = slot.y if lifted else slot.y + 1
    edge = "│" if lifted and not canvas.colour else " "
    for y in range(top, top + height):
        canvas.put(slot.x, y, (edge + " " * (slot.width - 2) + edge, style))
    # Clear of the edges, where white pips would melt into a light screen.
    across = slot.width // 3
    down, pip = (2, _LARGE_PIPS[die.colour]) if height >= 7 else (1, _PIPS[die.colour])
    for spot in _SPOTS[die.value]:
        row, column = divmod(int(spot), 3)
        x = slot.x + slot.width // 2 + (column - 1) * across
        canvas.put(x - len(pip) // 2, top + height // 2 + (row - 1) * down, (pip, style))

    name, key = die.colour.name.lower(), list(DIE_KEYS)[place]
    label = f"[{key}] {name if slot.width >= 9 else name[0].upper()}"
    if lifted:
        canvas.centre(slot._replace(y=slot.bottom - 1), (f"↑{key}↑".center(slot.width), _RAISED))
    else:
        canvas.centre(slot, (label, FAINT))
    canvas.clickable(slot, Command(MoveAction.LIFT, place))
