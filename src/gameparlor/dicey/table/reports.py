"""What the players are told of a table's state."""

from gameparlor.dicey import messages as m
from gameparlor.dicey.table.game import CardInPlay
from gameparlor.dicey.table.saved_games import UnfiledCard
from gameparlor.dicey.table.state import LastGame, Phase, State


def view(state: State, skip_in: float, seconds_left: float | None) -> m.View:
    playing, people = state.phase is Phase.PLAYING, state.people()
    return m.View(
        playing,
        list(map(_card, (state.game if playing else state.line_up(people)).cards)),
        state.game.turn,
        state.step,
        state.lifted,
        skip_in,
        people,
        list(state.bots().values()),
        sorted(state.ready),
        seconds_left,
        sorted(state.saved.names_with_games().intersection(people)),
    )


def summary(game: LastGame) -> m.Summary:
    decisions = {card.id: card.decisions for card in game.cards}
    return m.Summary(list(map(_card, game.cards)), decisions, game.winners)


def result(card_id: str, card: UnfiledCard) -> m.CardResult:
    return m.CardResult(card_id, card.name, card.score, card.outcome, card.coached)


def _card(card: CardInPlay) -> m.PlayerCard:
    turn = card.dice, card.rolls_left
    return m.PlayerCard(
        card.id, card.name, card.level, card.boxes, *turn, card.coached, card.skipped
    )
