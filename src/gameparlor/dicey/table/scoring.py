"""A finished game, as it goes on record."""

from msgspec import Struct

from gameparlor.core.match import Outcome, Result, outcome_of
from gameparlor.dicey.rules.card import Card
from gameparlor.dicey.table.game import CardInPlay, DiceyGame


class GameDetail(Struct, frozen=True):
    cards: list[Card]  # in the order of the results


def detail(game: DiceyGame) -> GameDetail:
    return GameDetail([card.boxes for card in game.cards + game.aborted])


def results(game: DiceyGame) -> list[Result]:
    """In the order of the cards, with the aborted ones last."""
    cards = game.cards + game.aborted
    contenders = [card for card in cards if not (card.boxes.turns_left or card.coached)]
    best = max((card.boxes.total for card in contenders), default=0)
    names = len({card.name for card in cards})

    def result(card: CardInPlay) -> Result:
        score, ranked_score = card.boxes.total, None
        if card in game.aborted:
            outcome = Outcome.ABORTED
        elif card.boxes.turns_left:
            outcome = Outcome.UNFINISHED
        elif card.coached:
            outcome = Outcome.LOST if names > 1 else Outcome.FINISHED
        else:
            outcome = outcome_of(score, best, names)
            ranked_score = None if card.in_opening_standings else score
        return Result(card.name, card.member, score, outcome, card.coached, ranked_score)

    return list(map(result, cards))
