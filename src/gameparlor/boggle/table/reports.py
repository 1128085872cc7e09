"""What the players are told of a table's state."""

from gameparlor.boggle import messages as m
from gameparlor.boggle.messages import Status
from gameparlor.boggle.rules.multiplayer import Phase, Verdict
from gameparlor.boggle.table.ballot import Ballot
from gameparlor.boggle.table.round import Round
from gameparlor.boggle.table.state import State
from gameparlor.core.rating import Rating


def view(state: State, seconds_left: float | None) -> m.View:
    return m.View(
        state.phase,
        state.round.number,
        state.round.tray.letters,
        state.rules if state.phase in (Phase.INVITING, Phase.DEALING) else state.round.rules,
        seconds_left,
        [_row(state, name) for name in state.seats],
        state.series_played,
        state.series,
    )


def counts(round: Round) -> m.Counts:
    return m.Counts({name: len(player.words) for name, player in round.players.items()})


def results(round: Round) -> m.Results:
    by_verdict: dict[Verdict, list[str]] = {}
    for word, verdict in round.doubtful.items():
        by_verdict.setdefault(verdict, []).append(word)
    return m.Results(
        round.number,
        {name: " ".join(player.words) for name, player in round.players.items()},
        {verdict: " ".join(words) for verdict, words in by_verdict.items()},
        round.tray.common,
        round.tray.rare,
        round.tray.letters,
        round.rules,
    )


def ballot(ballot: Ballot) -> m.Ballot:
    return m.Ballot([word for word, _ in ballot.entries], ballot.votes)


def _row(state: State, name: str) -> m.Row:
    seat, score = state.seats[name], state.score_of(name)
    rating = seat.member.rating if seat.member else Rating()
    figures = score.tray, score.total, score.games, rating.shown, score.rating_change
    return m.Row(name, _status(state, name), seat.present, seat.level, *figures)


def _status(state: State, name: str) -> Status:
    answer, player = state.score_of(name).answer, state.round.players.get(name)
    is_bot = state.seats[name].level is not None
    if state.phase in (Phase.INVITING, Phase.DEALING):
        if answer is None and not is_bot:
            return Status.INVITED
        return Status.READY if answer or is_bot else Status.PASSING
    if not player:
        return Status.PASSING if answer is False else Status.VIEWING
    if state.phase is Phase.PLAYING:
        return Status.DONE if player.done else Status.PLAYING
    if state.phase is Phase.FINISHING and not (player.done or is_bot):
        return Status.PLAYING
    return Status.DONE  # in a vote, each client works out the states for the word that it shows
