"""All that an mboggle table remembers. A change to these types needs a step in migrations.py."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct, field

from gameparlor.boggle.rules.multiplayer import Phase, TableRules
from gameparlor.boggle.table.ballot import Ballot
from gameparlor.boggle.table.round import Round, Tray
from gameparlor.core import limits
from gameparlor.core.seats import Participant, TableState, rename_key


class SeatScore(Struct):
    answer: bool | None = None  # to Ready?
    tray: int | None = None
    total: int = 0
    games: int = 0
    rating_change: int | None = None


class State(TableState):
    phase: Phase = Phase.INVITING
    rules: TableRules = TableRules()  # for the next round
    given_board: str | None = None
    opener: str = ""  # whose settings those are
    next_tray: Tray | None = None
    scores: dict[str, SeatScore] = {}
    round: Round = field(default_factory=Round)
    ballot: Ballot = field(default_factory=Ballot)
    series_played: int = 0  # rounds
    series: dict[str, int] = {}  # points

    def iter_participants(self) -> Iterator[tuple[str, Participant]]:
        yield from super().iter_participants()
        yield from self.round.players.items()

    def rename_player(self, old_name: str, new_name: str) -> None:
        super().rename_player(old_name, new_name)
        self.opener = new_name if self.opener == old_name else self.opener
        self.scores = rename_key(self.scores, old_name, new_name)
        self.series = rename_key(self.series, old_name, new_name)
        self.round.rename_player(old_name, new_name)
        self.ballot.rename_player(old_name, new_name)

    def is_mid_series(self) -> bool:
        return 0 < self.series_played < self.rules.rounds

    def score_of(self, name: str) -> SeatScore:
        if name not in self.scores:
            self.scores[name] = SeatScore()
        return self.scores[name]

    def answers(self) -> list[bool | None]:
        """To Ready?, from everyone who is connected."""
        return [self.score_of(name).answer for name in self.people()]

    def clear_answers(self) -> None:
        for score in self.scores.values():
            score.answer = None

    def someone_waits(self) -> bool:
        players = self.round.players
        return any(name not in players or players[name].done for name in self.people())

    def add_to_series(self, points: Mapping[str, int]) -> None:
        if self.round.rules.rounds > 1:
            self.series_played += 1
            totals = Counter(self.series)
            totals.update(points)
            self.series = dict(totals.most_common(limits.SEATS_PER_TABLE))

    def tally(self, names: Iterable[str]) -> None:
        """Show in these players' rows their points for the words awarded so far."""
        for name in self.seats.keys() & names:
            self.score_of(name).tray = self.round.points(name)
