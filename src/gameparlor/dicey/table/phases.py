"""The phases of a Dicey table, and what leads from each to the next.

`DiceyTable.on_enter` says what happens as each begins.
"""

from gameparlor.core.table import Transitions, time_is_up
from gameparlor.dicey.table.state import Phase, State


def all_are_ready(state: State) -> bool:
    return bool(state.people()) and state.ready.issuperset(state.people())


def no_person_has_a_card(state: State) -> bool:
    return not any(card.member for card in state.game.cards)


def play_is_over(state: State) -> bool:
    game = state.game
    return not any(card.wants_turn for card in game.cards) and game.someone_has_finished()


TRANSITIONS: Transitions = {
    # Players come and go, and seat computers. Its timer starts when the first is ready.
    Phase.GATHERING: [(all_are_ready, Phase.PLAYING), (time_is_up, Phase.PLAYING)],
    # The turn goes round the cards. An abandoned game is saved whole, and any other is recorded.
    Phase.PLAYING: [
        (no_person_has_a_card, Phase.GATHERING),
        (play_is_over, Phase.GATHERING),
        (State.is_abandoned, Phase.GATHERING),
    ],
}
