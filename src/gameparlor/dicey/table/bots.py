"""Computer players: the coach's judgement, blurred by level."""

from random import Random

from gameparlor.core.names import BotLevel
from gameparlor.dicey.coach.advice import rank
from gameparlor.dicey.rules.card import Card, Move
from gameparlor.dicey.rules.dice import Dice

# How far off, in points, a move's worth may look. Close calls go wrong often; blunders are rare.
MISJUDGEMENT = {BotLevel.EASY: 4.5, BotLevel.MEDIUM: 2.0, BotLevel.HARD: 0.0}


def choose(level: BotLevel, card: Card, dice: Dice, rolls_left: int, random: Random) -> Move:
    blur = MISJUDGEMENT[level]
    return max(rank(card, dice, rolls_left), key=lambda a: random.gauss(a.worth, blur)).move
