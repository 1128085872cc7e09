"""Dice, cards and moves as text, for `dicey --advise` and the coach's remarks."""

import re
from collections.abc import Iterable
from itertools import combinations_with_replacement

from gameparlor.dicey.rules.card import Card, Fill, Move
from gameparlor.dicey.rules.dice import DICE, FACES, VALUES, Colour, Dice, Die
from gameparlor.dicey.rules.scoring import EXTRA_DICEY_POINTS, ROWS, Box, score
from gameparlor.errors import ParlorError

_EXTRAS = "extra_diceys"


def show_dice(dice: Iterable[Die]) -> str:
    return " ".join(map(str, dice))


def show_move(move: Move, dice: Dice, *, labels: bool = False) -> str:
    if isinstance(move, Fill):
        box = ROWS[move.row]
        name = box.label if labels else box.name.lower()
        return f"score {name} doubled" if move.doubled else f"score {name}"
    return f"keep {show_dice(move.kept(dice)) or 'nothing'}"


def parse_dice(text: str) -> Dice:
    faces = {str(die): die for die in FACES}
    words = text.lower().replace(",", " ").split()
    for word in words:
        if word not in faces:
            raise ParlorError(f'"{word}" is not a die: write 1 to 6, then r, g or b')
    if len(words) != DICE:
        raise ParlorError(f"a roll has {DICE} dice, not {len(words)}")
    return tuple(faces[word] for word in words)


def parse_card(text: str, *, doubler_used: bool) -> Card:
    card, extras, doubled = Card(), 0, []
    for entry in filter(str.strip, text.lower().split(",")):
        if not (match := re.fullmatch(r"\s*(\w+)\s*=\s*([0-9]{1,6})\s*", entry)):
            raise ParlorError(f'"{entry.strip()}" is not BOX=POINTS')
        name, points = match[1], int(match[2])
        if name == _EXTRAS:
            extras += points
            continue
        if (box := Box.__members__.get(name.upper())) is None:
            raise ParlorError(
                f'no box is called "{name}": use {", ".join(Box.__members__).lower()}'
            )
        if (row := card.open_row(box)) is None:
            raise ParlorError(f"{name} is given more often than the card has room for it")
        if points not in (possible := _possible_points(box)):
            if points / 2 not in possible:
                raise ParlorError(f"no dice score {points} in {name}")
            doubled.append(f"{name}={points}")
        card = Card((*card.points[:row], points, *card.points[row + 1 :]))

    if len(doubled) > 1:
        raise ParlorError(f"{' and '.join(doubled)} each need the doubler, which works once")
    if doubled and not doubler_used:
        raise ParlorError(f"{doubled[0]} needs the doubler: add --doubler-used")
    if not card.turns_left:
        raise ParlorError("the card is full, so there is no move to make")
    count, odd = divmod(extras, EXTRA_DICEY_POINTS)
    if odd or count > (len(ROWS) - card.turns_left - 1 if card.points[Box.DICEY] else 0):
        raise ParlorError(f"{_EXTRAS} is {EXTRA_DICEY_POINTS} for each turn after a scored dicey")
    return Card(card.points, doubler_used, count)


def _possible_points(box: Box) -> set[int]:
    return {
        score(box, (Die(first, colour), *(Die(value, Colour.RED) for value in rest)))
        for first, *rest in combinations_with_replacement(VALUES, DICE)
        for colour in (Colour.RED, Colour.BLUE)
    }
