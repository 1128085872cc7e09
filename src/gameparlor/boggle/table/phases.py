"""The phases of an mboggle table, and what leads from each to the next.

`BoggleTable.on_enter` says what happens as each begins.
"""

from gameparlor.boggle.rules.multiplayer import Phase, Verdict
from gameparlor.boggle.table.state import State
from gameparlor.core.table import Transitions, time_is_up


def all_have_answered(state: State) -> bool:
    answers = state.answers()
    return True in answers and None not in answers


def tray_has_come(state: State) -> bool:
    return state.next_tray is not None


def tray_has_no_player(state: State) -> bool:
    return tray_has_come(state) and not any(score.answer for score in state.scores.values())


def all_are_done(state: State) -> bool:
    for name, player in state.round.players.items():  # a plain loop, as it runs for every word
        if player.member and not player.done and name in state.seats:
            return False
    return True


def words_are_checked(state: State) -> bool:
    return state.round.checked


def words_are_settled(state: State) -> bool:
    return Verdict.PENDING not in (state.round.doubtful[word] for word, _ in state.ballot.entries)


TRANSITIONS: Transitions = {
    # Ready? Its timer starts with the first yes.
    Phase.INVITING: [(all_have_answered, Phase.DEALING), (time_is_up, Phase.DEALING)],
    # A job rolls and solves a tray. It is never shown if all who said yes leave meanwhile.
    Phase.DEALING: [(tray_has_no_player, Phase.INVITING), (tray_has_come, Phase.PLAYING)],
    # Until the bell, unless everyone has given up or left.
    Phase.PLAYING: [(time_is_up, Phase.FINISHING), (all_are_done, Phase.CHECKING)],
    # Each player may finish the word that they are in, or come back with those that they have.
    Phase.FINISHING: [(all_are_done, Phase.CHECKING), (time_is_up, Phase.CHECKING)],
    # A job asks the spell checker about the words outside the dictionary.
    Phase.CHECKING: [(words_are_checked, Phase.VOTING)],
    # The players decide on the rest.
    Phase.VOTING: [(words_are_settled, Phase.INVITING)],
}
