"""What the app asks of the coach. All of it is for a worker, as NumPy is slow even to import."""

from functools import partial
from typing import TYPE_CHECKING

from gameparlor.dicey.messages import PlayerCard
from gameparlor.dicey.rules.card import Decision, Move
from gameparlor.dicey.rules.notation import show_move

if TYPE_CHECKING:
    from gameparlor.dicey.coach.advice import Review


def load() -> None:
    from gameparlor.dicey.coach import advice

    advice.prepare()


def hint(card: PlayerCard) -> tuple[Move, str]:
    from gameparlor.dicey.coach import advice

    best, *others = advice.rank(card.boxes, card.dice, card.rolls_left)
    say = partial(show_move, dice=card.dice, labels=True)
    text = f"Best: {say(best.move)}."
    if others:
        text += f" Next: {say(others[0].move)}, {best.worth - others[0].worth:.1f} less."
    return best.move, text


def review(decisions: list[Decision]) -> Review:
    from gameparlor.dicey.coach import advice

    return advice.review(decisions)
