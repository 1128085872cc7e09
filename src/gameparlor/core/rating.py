"""Ratings: openskill's Plackett-Luce model, shown on a scale where newcomers have 1000.

A match counts as one two-player game against each opponent, and moves a rating by their mean. The
model's own update for many players can give a runner-up more than the winners when scores tie.
"""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct
from openskill.models import PlackettLuce

from gameparlor.core.limits import PROVISIONAL_MATCHES

INITIAL_RATING = 1000
POINTS_PER_MU = 40
PROVISIONAL_CEILING = 1200  # as high as provisional opponents can lift a rating

_MODEL = PlackettLuce()
_CEILING_MU = _MODEL.mu + (PROVISIONAL_CEILING - INITIAL_RATING) / POINTS_PER_MU


class Rating(Struct, frozen=True, gc=False):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def shown(self) -> int:
        return round(INITIAL_RATING + POINTS_PER_MU * (self.mu - _MODEL.mu))


class Entrant(NamedTuple):
    """A name in a rated match."""

    rating: Rating
    rated_match_count: int
    score: float

    @property
    def is_provisional(self) -> bool:
        return self.rated_match_count < PROVISIONAL_MATCHES


def compute_rating(player: Entrant, opponents: Sequence[Entrant]) -> Rating:
    """Return `player`'s rating after a match against `opponents`."""
    before = player.rating
    if before.mu > _CEILING_MU:
        opponents = [opponent for opponent in opponents if not opponent.is_provisional]
    if not opponents:
        return before
    ratings = [_rate_pair(player, opponent) for opponent in opponents]
    mu_from_established = fmean(
        before.mu if opponent.is_provisional else rating.mu
        for opponent, rating in zip(opponents, ratings, strict=True)
    )
    mu = min(fmean(rating.mu for rating in ratings), max(_CEILING_MU, mu_from_established))
    return Rating(mu, fmean(rating.sigma for rating in ratings))


def _rate_pair(player: Entrant, opponent: Entrant) -> Rating:
    comparison = (player.score > opponent.score) - (player.score < opponent.score)
    return _rate_game(player.rating, opponent.rating, comparison)


@lru_cache(1024)  # a table of newcomers has hundreds of equal pairs
def _rate_game(rating: Rating, opponent_rating: Rating, comparison: int) -> Rating:
    teams = [[_MODEL.rating(side.mu, side.sigma)] for side in (rating, opponent_rating)]
    ((after,), _) = _MODEL.rate(teams, scores=[2 + comparison, 2])
    return Rating(after.mu, after.sigma)
