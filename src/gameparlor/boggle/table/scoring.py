"""A finished round, as it goes on record."""

from msgspec import Struct

from gameparlor.boggle.rules.multiplayer import Verdict
from gameparlor.boggle.rules.points import fibonacci_points
from gameparlor.boggle.table.round import Round
from gameparlor.core.match import Result, outcome_of


class RoundDetail(Struct, frozen=True):
    letters: str
    words: dict[str, list[str]]  # by player
    doubtful: dict[str, Verdict]


def detail(round: Round) -> RoundDetail:
    words = {name: player.words for name, player in round.players.items()}
    return RoundDetail(round.tray.letters, words, round.doubtful)


def results(round: Round) -> list[Result]:
    points = {name: round.points(name) for name in round.players}
    best = max(points.values(), default=0)
    return [
        Result(
            name,
            player.member,
            points[name],
            outcome_of(points[name], best, len(round.players)),
            ranked_score=sum(map(fibonacci_points, round.dictionary_words(name))),
            best_word=round.best_word(name),
        )
        for name, player in round.players.items()
    ]
