"""How a match moves ratings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Struct

from gameparlor.core.match import Match, Member, Outcome, Result, compute_rating_changes
from gameparlor.core.rating import Rating

ESTABLISHED = 5  # rated matches

ratings = st.builds(Rating, st.floats(5, 50), st.floats(1, 8.4))
standings = st.tuples(ratings, st.sampled_from([0, ESTABLISHED]))
scores = st.lists(st.integers(0, 4), min_size=2, max_size=12)


def create_rating(display_rating):
    return Rating(25 + (display_rating - 1000) / 40)


def rate_match(scores, standings=(), accounts=None, *, aborted=(), **options):
    """Return each player's change. Those past the end of `standings` are newcomers."""
    results = [
        Result(
            str(index),
            Member(accounts[index] if accounts else index + 1),
            score,
            Outcome.ABORTED if index in aborted else Outcome.FINISHED,
        )
        for index, score in enumerate(scores)
    ]
    by_name = {str(index): standing for index, standing in enumerate(standings)}
    match = Match(Struct(), True, results, Struct(), **options)
    return list(compute_rating_changes(match, lambda n: by_name.get(n, (Rating(), 0))).values())


def get_gains(*arguments, **options):
    return [change.after.mu - change.before.mu for change in rate_match(*arguments, **options)]


def test_winners_gain_most_when_scores_tie():
    gains = get_gains([3, 3, 3, 3, 2, 2, *[1] * 17])
    assert gains[0] == gains[3] > gains[4] == gains[5] > 0 > gains[6] == gains[-1]


@given(
    scores,
    ratings,
    st.lists(standings, min_size=12, max_size=12),
    st.lists(st.integers(1, 4), min_size=12, max_size=12),
    st.booleans(),
)
def test_a_higher_score_never_gains_less(
    scores, shared_rating, standings, accounts, is_below_min_duration
):
    standings[:2] = [(shared_rating, match_count) for _, match_count in standings[:2]]
    first, second, *_ = get_gains(
        scores, standings, accounts, is_below_min_duration=is_below_min_duration
    ) or (0, 0)
    if scores[0] == scores[1]:
        assert first == pytest.approx(second)
    else:
        assert (first - second) * (scores[0] - scores[1]) >= -1e-9


@given(scores, st.lists(standings, min_size=12, max_size=12))
def test_a_large_table_moves_a_rating_no_further_than_a_table_of_two(scores, standings):
    gain = get_gains(scores, standings)[0]
    pair_gains = [
        get_gains([score, 1], [standings[0], (rating, ESTABLISHED)])[0]
        for rating, _ in standings[1 : len(scores)]
        for score in (0, 2)
    ]
    assert min(pair_gains) - 1e-9 <= gain <= max(pair_gains) + 1e-9


def test_provisional_opponents_lift_a_rating_to_1200_and_no_further():
    rating = Rating()
    for match_count in range(40):
        rating = rate_match([1, 0], [(rating, match_count)])[0].after
    assert rating.shown == 1200
    assert rate_match([1, 0], [(rating, 40), (Rating(), ESTABLISHED)])[0].after.shown > 1200
    assert get_gains([0, 1], [(rating, 40)])[0] < 0


@pytest.mark.parametrize("score", [0, 2])
def test_a_provisional_opponent_does_not_move_a_rating_above_1200(score):
    expert, established = (create_rating(1300), ESTABLISHED), (Rating(), ESTABLISHED)
    assert get_gains([score, 1], [expert])[0] == 0
    with_newcomer = get_gains([score, 1, 1], [expert, established])[0]
    assert with_newcomer == get_gains([score, 1], [expert, established])[0] != 0


def test_a_round_below_the_minimum_duration_raises_no_rating_and_its_losses_count_in_full():
    winner, loser = rate_match([1, 0], is_below_min_duration=True)
    assert winner.after == winner.before
    assert loser.after == rate_match([1, 0])[1].after
    assert not winner.is_counted
    assert not loser.is_counted


def test_an_aborted_card_loses_and_does_not_count_toward_five_matches():
    winner, quitter = rate_match([1, 9], aborted=[1])
    assert (winner.is_counted, quitter.is_counted) == (True, False)
    assert quitter.after == rate_match([1, 0])[1].after


@given(st.lists(st.integers(0, 9), min_size=2, max_size=5), st.integers(0, 9))
def test_the_names_of_one_account_cannot_raise_each_others_ratings(scores, stranger_score):
    family = [1] * len(scores)
    assert rate_match(scores, accounts=family) == []
    with_family = rate_match([*scores, stranger_score], accounts=[*family, 2])
    assert with_family[0].after.mu <= rate_match([scores[0], stranger_score])[0].after.mu
