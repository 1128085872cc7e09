"""The ballot as one player sees it. Each goes down it at their own speed."""

from collections.abc import Mapping

from gameparlor.boggle import messages as m
from gameparlor.boggle.messages import Status
from gameparlor.boggle.rules.multiplayer import Choice, Find, Verdict
from gameparlor.core.names import short_name
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import ACCENT, BAD, CHOSEN, FAINT, GOOD, NOTE, PLAIN, Style
from gameparlor.ui.text import pad, width_of

_VOTED = {Choice.YES: Status.YES, Choice.NO: Status.NO, Choice.ABSTAIN: Status.ABSTAINS}
_SETTLED = {
    Verdict.VOTED_IN: ("awarded", GOOD),
    Verdict.REJECTED: ("rejected", BAD),
    Verdict.WITHDRAWN: ("withdrawn", FAINT),
}
_MARK_WIDTH = 9


class BallotView:
    def __init__(self, ballot: m.Ballot, finds: Mapping[str, Find], me: str) -> None:
        """`finds` is kept up to date by its owner, as rulings come."""
        self.words, self._votes, self._finds, self.me = ballot.words, ballot.votes, finds, me
        self.place = 0
        self.move_on()

    @property
    def word(self) -> str:
        return self.words[self.place]

    def author(self, place: int) -> str:
        return self._finds[self.words[place]].finders[0]

    def is_open(self, place: int) -> bool:
        return self._finds[self.words[place]].verdict is Verdict.PENDING

    def to_decide(self) -> list[int]:
        """The places that wait for this player's vote."""
        votes = enumerate(self._votes.get(self.me, ()))
        return [at for at, vote in votes if not vote and self._may_vote_on(at)]

    def status(self, name: str) -> Status | None:
        """For the word under the cursor. None for someone who has no part in the vote."""
        if name not in self._votes:
            return None
        if name == self.author(self.place):
            return Status.AUTHOR
        vote = self._votes[name][self.place]
        return _VOTED[vote] if vote else Status.DECIDING

    def note(self, voted: m.Voted) -> None:
        for place in voted.places:
            self._votes[voted.name][place] = voted.choice

    def rest_of_author(self) -> list[int]:
        later = range(self.place, len(self.words))
        return [at for at in later if self.author(at) == self.author(self.place)]

    def step(self, places: int) -> None:
        self.place = (self.place + places) % len(self.words)

    def move_on(self) -> None:
        """To the next word that wants this player's vote, or else to one that is still open."""
        wanted = self.to_decide() or list(filter(self.is_open, range(len(self.words))))
        self.place = min(wanted, key=lambda at: (at < self.place, at), default=self.place)

    def draw(self, canvas: Canvas, area: Rect) -> int:
        """In columns, a page at a time. Gives the number of rows that it took."""
        word_width = min(max(map(len, self.words)), 16) + 1
        name_width = min(max(map(width_of, self._votes)), 7) + 1
        width = 1 + word_width + name_width + _MARK_WIDTH + 1
        columns = max(1, area.width // width)
        rows = min(area.height, max(5, -(-len(self.words) // columns)), len(self.words))
        first = self.place // (rows * columns) * rows * columns
        for place in range(first, min(first + rows * columns, len(self.words))):
            column, row = divmod(place - first, rows)
            style = PLAIN if self.is_open(place) else FAINT
            canvas.put(
                area.x + column * width,
                area.y + row,
                ("→" if place == self.place else " ", ACCENT),
                (pad(self.words[place], word_width - 1), CHOSEN if place == self.place else style),
                (f" {pad(short_name(self.author(place)), name_width - 1)} ", FAINT),
                self._mark(place),
            )
        return rows

    def _may_vote_on(self, place: int) -> bool:
        return self.is_open(place) and self.author(place) != self.me

    def _mark(self, place: int) -> tuple[str, Style]:
        if not self.is_open(place):
            return _SETTLED.get(self._finds[self.words[place]].verdict, ("no voters", FAINT))
        if {Choice.YES, Choice.NO} <= {votes[place] for votes in self._votes.values()}:
            return "split", NOTE
        mine = self._votes[self.me][place] if self.me in self._votes else None
        return mine or "", PLAIN
