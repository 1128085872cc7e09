"""The vote on the words that no dictionary knows. They are all on one ballot, with one clock."""

from collections.abc import Collection, Iterator
from itertools import islice, zip_longest

from msgspec import Struct

from gameparlor.boggle.rules.multiplayer import Choice, Verdict
from gameparlor.boggle.table.round import Round
from gameparlor.core import limits
from gameparlor.core.seats import rename_key

SECONDS, SECONDS_A_WORD, MOST_SECONDS = 30, 3, 90

# What a vote comes to once everyone has spoken: (anyone said yes, anyone said no).
_OUTCOMES = {
    (True, False): Verdict.VOTED_IN,
    (False, False): Verdict.VOTED_IN,  # nobody objects
    (False, True): Verdict.REJECTED,
    (True, True): Verdict.PENDING,  # until they agree, or time runs out
}


class Ballot(Struct):
    entries: list[tuple[str, str]] = []  # each a word and its author
    votes: dict[str, list[Choice | None]] = {}  # each person's, in the order of the entries

    @classmethod
    def for_round(cls, round: Round) -> Ballot:
        """One word from each author in turn, so that nobody's junk can bury another's words."""

        def doubted(name: str) -> Iterator[tuple[str, str]]:
            words = round.unshared[name]
            return ((word, name) for word in words if round.doubtful.get(word) is Verdict.PENDING)

        by_author = map(doubted, round.unshared)
        in_turn = (entry for turn in zip_longest(*by_author) for entry in turn if entry)
        entries = list(islice(in_turn, limits.BALLOT_WORDS))
        people = [name for name, player in round.players.items() if player.member]
        return cls(entries, {name: [None] * len(entries) for name in people})

    @property
    def seconds(self) -> int:
        return min(SECONDS + SECONDS_A_WORD * len(self.entries), MOST_SECONDS)

    def rename_player(self, old_name: str, new_name: str) -> None:
        self.entries = [
            (word, new_name if author == old_name else author) for word, author in self.entries
        ]
        self.votes = rename_key(self.votes, old_name, new_name)

    def rest_of_author(self, place: int) -> list[int]:
        """This place, and the later ones with the same author."""
        _, author = self.entries[place]
        return [at for at in range(place, len(self.entries)) if self.entries[at][1] == author]

    def verdict(self, place: int, seated: Collection[str], *, late: bool) -> Verdict:
        """Whoever still has a seat is waited for. A vote stands even if its voter has left."""
        _, author = self.entries[place]
        cast = {
            votes[place]
            for name, votes in self.votes.items()
            if name != author and (votes[place] or name in seated)
        }
        if not cast:
            return Verdict.NO_VOTERS
        if None in cast and not late:
            return Verdict.PENDING
        if cast == {None}:
            return Verdict.NO_VOTES
        if late and Choice.NO in cast:
            return Verdict.REJECTED
        return _OUTCOMES[Choice.YES in cast, Choice.NO in cast]
