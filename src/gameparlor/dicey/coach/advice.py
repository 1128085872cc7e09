"""Ranks the moves of a position, and reviews a finished card."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gameparlor.dicey.coach import worth
from gameparlor.dicey.coach.hands import Worths
from gameparlor.dicey.coach.turn import state_of, turn
from gameparlor.dicey.rules.card import Card, Decision, Fill, Move, Toss
from gameparlor.dicey.rules.dice import DICE, ROLLS, Dice
from gameparlor.dicey.rules.scoring import ROWS, Box

# Less than this is rounding in the table, and no mistake.
NEGLIGIBLE = 0.02


class Advice(NamedTuple):
    move: Move
    worth: float  # the expected final score


class Mistake(NamedTuple):
    cost: float
    turn: int
    dice: Dice
    played: Move
    better: Move


class Review(NamedTuple):
    """The score is `expected + luck + skill`. Skill is what mistakes cost, so at best 0."""

    expected: float
    luck: float
    skill: float
    mistakes: list[Mistake]  # the costliest first


def prepare() -> None:
    worth.load()
    turn(coloured=True)


def expected_score(card: Card) -> float:
    """At the start of a turn, with perfect play from there on."""
    return card.total + float(worth.load()[state_of(card)])


@lru_cache(16)
def _keeps(state: int) -> list[list[Worths]]:
    return turn(coloured=True).solve(np.array([state]), worth.load())


def worth_of(move: Move, card: Card, dice: Dice, rolls_left: int) -> float:
    if isinstance(move, Fill):
        return expected_score(card.after(move, dice))
    kept = move.kept(dice)
    row = turn(coloured=True).hands.index(kept)
    return card.total + float(_keeps(state_of(card))[rolls_left - 1][len(kept)][row, 0])


def rank(card: Card, dice: Dice, rolls_left: int) -> list[Advice]:
    """Every distinct move, the best first."""
    rows = [row for box in Box if (row := card.open_row(box)) is not None]
    moves: list[Move] = [Fill(row) for row in rows]
    if not card.doubler_used:
        moves += (Fill(r, True) for r in rows if card.after(Fill(r, True), dice).doubler_used)
    if rolls_left:
        tosses = (Toss(c) for size in range(DICE) for c in combinations(range(DICE), size + 1))
        moves += {toss.kept(dice): toss for toss in tosses}.values()
    advice = (Advice(move, worth_of(move, card, dice, rolls_left)) for move in moves)
    return sorted(advice, key=lambda one: -one.worth)


def review(decisions: Sequence[Decision]) -> Review:
    card, rolls_left, mistakes = Card(), ROLLS - 1, []
    for decision in decisions:
        dice, move = decision.dice, decision.move
        best = rank(card, dice, rolls_left)[0]
        if (cost := best.worth - worth_of(move, card, dice, rolls_left)) > NEGLIGIBLE:
            mistakes.append(Mistake(cost, len(ROWS) - card.turns_left + 1, dice, move, best.move))
        if isinstance(move, Fill):
            card, rolls_left = card.after(move, dice), ROLLS - 1
        else:
            rolls_left -= 1
    expected, skill = expected_score(Card()), -sum(mistake.cost for mistake in mistakes)
    mistakes.sort(key=lambda mistake: -mistake.cost)
    return Review(expected, card.total - expected - skill, skill, mistakes)
