"""What an mboggle client knows of its table."""

from collections import Counter

from msgspec.structs import replace

from gameparlor.boggle import messages as m
from gameparlor.boggle.messages import Status
from gameparlor.boggle.rules.board import Board
from gameparlor.boggle.rules.multiplayer import SCORING, Choice, Find, Phase, Verdict, judge
from gameparlor.boggle.rules.points import fibonacci_points
from gameparlor.boggle.ui import pager
from gameparlor.boggle.ui.ballot import BallotView
from gameparlor.boggle.ui.entry import Entry
from gameparlor.boggle.ui.pager import Pager, Section, Tab
from gameparlor.boggle.ui.tray import LIT, TrayView
from gameparlor.core.names import short_name
from gameparlor.ui.style import FAINT, PLAIN
from gameparlor.ui.text import cut

_UNSCORED = [one for one in Verdict if one not in (*SCORING, Verdict.PENDING, Verdict.CANCELLED)]


class Model:
    def __init__(self, table: str) -> None:
        self.table = table
        self.me = ""
        self.view = m.View()
        self.status: Status | None = None  # this player's
        self.deadline: float | None = None  # of the phase, by this machine's clock
        self.tray = TrayView()
        self.entry: Entry | None = None
        self.is_new = False  # to the game, so that they are shown a tip
        self.finished = False  # this player's last word is in
        self.counts: dict[str, int] = {}
        self.results = m.Results()
        self.board: Board | None = None  # of those results
        self.finds: dict[str, Find] = {}
        self.points: dict[str, int] = {}  # in the last round
        self.pager = Pager()
        self.ballot: BallotView | None = None
        self.past_votes: dict[str, Choice] = {}  # this player's, in this sitting
        self._table_view = self.view  # as the table sent it

    def update(self, view: m.View, now: float) -> None:
        self._table_view = view
        self.deadline = None if view.seconds_left is None else now + view.seconds_left
        if view.phase is not Phase.VOTING:
            self.ballot = None
        self.show_states()

    def show_states(self) -> None:
        """In a vote, they are those for the word under this player's cursor."""
        view = self._table_view
        if ballot := self.ballot:
            rows = [replace(one, status=ballot.status(one.name) or one.status) for one in view.rows]
            view = replace(view, rows=rows)
        self.view = view
        self.status = next((row.status for row in view.rows if row.name == self.me), None)

    @property
    def typing(self) -> bool:
        return self.status is Status.PLAYING and not self.finished

    @property
    def voting(self) -> bool:
        return self.status in (Status.DECIDING, Status.YES, Status.NO, Status.ABSTAINS)

    @property
    def between_rounds(self) -> bool:
        return self.view.phase in (Phase.INVITING, Phase.DEALING)

    def show(self, results: m.Results) -> None:
        doubtful = {w: verdict for verdict, text in results.doubtful.items() for w in text.split()}
        self.finds = judge({name: text.split() for name, text in results.words.items()}, doubtful)
        is_resent = (results.round, results.letters) == (self.results.round, self.results.letters)
        self.results, self.points = results, {}
        if results.round and is_resent:  # after a rename or a reconnect: the cursors stay
            self.pager.revise(self._tabs())
            return
        self.ballot = None
        self.board = Board.of(results.letters, results.rules.variant) if results.letters else None
        self.pager = Pager(self._tabs(), results.rules.variant.language)

    def show_ballot(self, ballot: m.Ballot) -> None:
        """If it is the same ballot again, the cursor stays on a word that is still open."""
        old, self.ballot = self.ballot, BallotView(ballot, self.finds, self.me)
        if old and old.words == ballot.words and self.ballot.is_open(old.place):
            self.ballot.place = old.place

    def rule(self, rulings: m.Rulings) -> None:
        for word, verdict in rulings.verdicts:
            self.finds[word] = self.finds[word]._replace(verdict=verdict)
        self.pager.revise(self._tabs())

    def _tabs(self) -> list[Tab]:
        if not self.results.round:
            return []
        by_verdict: dict[Verdict, list[tuple[str, str]]] = {verdict: [] for verdict in Verdict}
        awarded: dict[str, list[tuple[str, str]]] = {}
        points = Counter[str]()
        for word, (finders, verdict) in sorted(self.finds.items()):
            if verdict in SCORING:
                worth = fibonacci_points(word)
                mark = " by vote" if verdict is Verdict.VOTED_IN else ""
                awarded.setdefault(finders[0], []).append((word, f" {worth}{mark}"))
                points[finders[0]] += worth
            else:
                by_verdict[verdict].append((word, _credit(finders)))
        sections = [
            Section(
                f"{cut(name, 20)} +{points[name]}:",
                sorted(awarded[name], key=lambda scored: -len(scored[0])),
                LIT if name == self.me else PLAIN,
            )
            for name in sorted(awarded, key=lambda name: (name != self.me, -points[name]))
        ]
        for verdict in (Verdict.CANCELLED, *_UNSCORED):
            style = PLAIN if verdict is Verdict.CANCELLED else FAINT
            sections.append(Section(f"{verdict.capitalize()}:", by_verdict[verdict], style))
        fold = self.results.rules.variant.language.fold
        self.points = {name: points[name] for name in self.results.words}
        common, rare = (
            [word for word in text.split() if fold(word) not in self.finds]
            for text in (self.results.common, self.results.rare)
        )
        return [Tab("Found", sections), *pager.missed(common, rare, "Nobody found")]


def _credit(finders: list[str]) -> str:
    names = [cut(short_name(name), 12) for name in finders[:4]]
    others = f" +{len(finders) - 4}" if len(finders) > 4 else ""
    return f" ({', '.join(names)}{others})"
