"""The record of a finished game, from which ratings and leaderboards come."""

from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from gameparlor.core.rating import Entrant, Rating, compute_rating


class Member(Struct, frozen=True, gc=False):
    """Who is behind a person's name, and that name's rating, for display."""

    account: int  # negative for a guest, who has none that lasts
    rating: Rating = Rating()
    rated: bool = True  # a name that reserves nothing has no standings


class Outcome(StrEnum):
    WON = auto()  # alone, or in a tie
    LOST = auto()
    FINISHED = auto()  # with nobody to beat
    ABORTED = auto()
    UNFINISHED = auto()


class Result(Struct, frozen=True):
    """How one player did. A name that played several cards has a result for each."""

    name: str
    member: Member | None  # None for a computer
    score: int
    outcome: Outcome
    assisted: bool = False  # by a hint
    ranked_score: int | None = None  # what a standard match adds to the name's average and best
    best_word: str = ""

    @property
    def comes_last(self) -> bool:
        """Whatever its score, so that giving up or taking a hint never saves a player."""
        return self.assisted or self.outcome in (Outcome.ABORTED, Outcome.UNFINISHED)


class RatingChange(Struct, frozen=True):
    before: Rating
    after: Rating
    is_counted: bool  # toward the matches that end a provisional rating


class Match(Struct, frozen=True):
    """The server adds an id, the game, the table, the time and the ratings as it records this."""

    settings: Struct
    standard: bool  # played by the default rules, so that it can be compared with others
    results: Sequence[Result]
    detail: Struct  # the game's own: the board and the words, or the cards
    day: str | None = None  # if it is that day's, which is kept from those who have not played it
    is_below_min_duration: bool = False  # too short to raise a rating


def outcome_of(score: int, best: int, names: int) -> Outcome:
    """For a player who finished, in a game of so many names."""
    if names < 2:
        return Outcome.FINISHED
    return Outcome.WON if score == best else Outcome.LOST


def compute_rating_changes(
    match: Match, get_standing: Callable[[str], tuple[Rating, int]]
) -> dict[str, RatingChange]:
    """Return how each name's rating moves, or nothing if `match` is unrated.

    `get_standing` returns a name's current rating and its count of rated matches.
    """
    accounts: dict[str, int] = {}
    results: dict[str, list[Result]] = {}
    for result in match.results:
        if result.member and result.member.rated:
            accounts[result.name] = result.member.account
            results.setdefault(result.name, []).append(result)
    has_finisher = not all(result.comes_last for result in match.results)
    if not (match.standard and has_finisher and len(set(accounts.values())) > 1):
        return {}

    entrants = {
        name: Entrant(*get_standing(name), fmean(-1 if r.comes_last else r.score for r in own))
        for name, own in results.items()
    }
    changes = {}
    for name, entrant in entrants.items():
        # Names of one account do not rate each other.
        opponents = [entrants[other] for other in entrants if accounts[other] != accounts[name]]
        before, after = entrant.rating, compute_rating(entrant, opponents)
        if match.is_below_min_duration and after.mu >= before.mu:
            after = before
        is_aborted = all(result.outcome is Outcome.ABORTED for result in results[name])
        changes[name] = RatingChange(before, after, not (match.is_below_min_duration or is_aborted))

    def get_lowest_mu(name: str) -> float:
        """Names of one account face fewer opponents, which must not put a lower score ahead."""
        rating, _, score = entrants[name]
        peers = (n for n, peer in entrants.items() if peer.rating == rating and peer.score >= score)
        return min(changes[peer].after.mu for peer in peers)

    return {
        name: replace(change, after=replace(change.after, mu=get_lowest_mu(name)))
        for name, change in changes.items()
    }
