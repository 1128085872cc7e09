"""Has a computer player finish a Dicey card, with no table."""

from random import Random

from gameparlor.core.names import BotLevel
from gameparlor.dicey.rules import dice
from gameparlor.dicey.rules.card import Card, Decision, Toss
from gameparlor.dicey.table import bots

EMPTY = Card()


def play(level: BotLevel, dealer: Random, card: Card = EMPTY) -> tuple[Card, list[Decision]]:
    decisions = []
    while card.turns_left:
        hand, rolls_left = dice.roll(dealer), dice.ROLLS - 1
        while isinstance(move := bots.choose(level, card, hand, rolls_left, dealer), Toss):
            decisions.append(Decision(hand, move))
            hand, rolls_left = dice.toss(hand, move.places, dealer), rolls_left - 1
        decisions.append(Decision(hand, move))
        card = card.after(move, hand)
    return card, decisions
