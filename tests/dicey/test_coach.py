import math
import re
from collections import Counter
from functools import cache
from itertools import combinations
from random import Random
from statistics import mean

import numpy as np
import pytest

from gameparlor.core.names import BotLevel
from gameparlor.dicey.coach import advice, build, worth
from gameparlor.dicey.rules import dice
from gameparlor.dicey.rules.card import Card, Fill, Toss
from gameparlor.dicey.rules.scoring import ROWS, Box
from tests.dicey.rolls import roll
from tools.solitaire import play

FULL = "aces=3,twos=6,threes=9,fours=12,fives=15,sixes=12,three_of_a_kind=20,four_of_a_kind=0"
FULL += ",full_house=36,flush=25,straight=40,dicey=50,dumper=21,dumper=18,dumper=9"


def with_open(*boxes, doubler_used):
    full = map(int, re.findall(r"\d+", FULL))
    points = tuple(None if row in boxes else p for row, p in enumerate(full))
    return Card(points, doubler_used)


def brute_force(card, faces):
    """Plays every roll out through Card.after."""

    @cache
    def keeping(card, kept, rolls):
        if len(kept) == 5:
            return holding(card, kept, rolls - 1)
        return sum(keeping(card, tuple(sorted((*kept, f))), rolls) for f in faces) / len(faces)

    @cache
    def holding(card, hand, rolls):
        if rolls:
            keeps = {kept for size in range(6) for kept in combinations(hand, size)}
            return max(keeping(card, kept, rolls) for kept in keeps)
        fills = (Fill(row, twice) for row in range(len(ROWS)) for twice in (False, True))
        return max(final(card.after(fill, hand)) for fill in fills if card.allows(fill))

    def final(card):
        return keeping(card, (), 3) if card.turns_left else card.total

    return final(card)


@pytest.mark.parametrize(
    ("boxes", "doubler_used"),
    [([Box.SIXES], False), ([Box.ACES, Box.DICEY], True), ([Box.FULL_HOUSE, Box.DUMPER], False)],
)
def test_late_positions_match_brute_force(boxes, doubler_used):
    card = with_open(*boxes, doubler_used=doubler_used)
    red = [die for die in dice.FACES if die.colour is dice.Colour.RED]
    assert advice.expected_score(card) == pytest.approx(brute_force(card, red), abs=0.005)


def test_a_position_where_colour_matters_matches_brute_force():
    card = with_open(Box.FLUSH, doubler_used=False)
    assert advice.expected_score(card) == pytest.approx(brute_force(card, dice.FACES), abs=0.005)


def test_the_shipped_table_is_what_the_script_builds():
    fresh = build.solve(turns=2)
    solved = np.flatnonzero(fresh)
    assert len(solved) > 10_000
    assert abs(fresh[solved] - worth.load()[solved]).max() < 0.004


def test_the_figures_of_an_independent_solution():
    assert advice.expected_score(Card()) == pytest.approx(343.9391, abs=0.004)
    assert advice.expected_score(Card(doubler_used=True)) == pytest.approx(302.2592, abs=0.004)
    for hand, value in (("1r 2r 3r 6g 6b", 336.538), ("1r 2r 3g 6b 6b", 335.500)):
        assert advice.worth_of(Toss((4,)), Card(), roll(hand), 2) == pytest.approx(value, abs=0.005)


def test_simulated_perfect_play_comes_to_the_expected_score():
    dealer, games = Random(1), 120
    average = mean(play(BotLevel.HARD, dealer)[0].total for _ in range(games))
    assert average == pytest.approx(343.94, abs=3 * 65.07 / math.sqrt(games))


def test_the_review_splits_a_score_into_luck_and_skill():
    skills = []
    for level in BotLevel:
        card, decisions = play(level, Random(2))
        review = advice.review(decisions)
        assert review.expected + review.luck + review.skill == pytest.approx(card.total)
        assert review.mistakes == sorted(review.mistakes, key=lambda mistake: -mistake.cost)
        skills.append(review.skill)
    assert skills[0] < skills[1] < skills[2] == 0


@pytest.mark.parametrize("level", BotLevel)
def test_a_bot_finishes_with_any_one_box_left(level):
    for row in range(len(ROWS)):
        assert not play(level, Random(row), with_open(row, doubler_used=False))[0].turns_left


def test_advise_ranks_each_distinct_move(run):
    card = "aces=3,full_house=36,dumper=21,dumper=18"
    status, out, _ = run("dicey", "--advise", "3r 3g 5b 1r 2r", "--rolls-left", 2, "--card", card)
    moves, worths = zip(*(line.split("\t") for line in out.splitlines()), strict=True)
    assert status == 0
    assert list(worths) == sorted(worths, key=float, reverse=True)
    assert Counter(move.split()[0] for move in set(moves)) == {"keep": 31, "score": 15}


def test_advice_on_the_last_roll_of_the_game_is_the_final_score(run):
    card = FULL.replace("sixes=12,", "") + ",extra_diceys=100"
    _, out, _ = run("dicey", "--advise", "6r 6r 6g 1b 1b", "--rolls-left", 0, "--card", card)
    assert out == "score sixes doubled\t425.00\nscore sixes\t407.00\n"


@pytest.mark.parametrize(
    ("hand", "card", "cause"),
    [
        ("1r 2r", "", "5 dice, not 2"),
        ("7r 1r 1r 1r 1r", "", '"7r" is not a die'),
        (None, "aces=7", "no dice score 7 in aces"),
        (None, "aces=10", "add --doubler-used"),
        (None, "aces=10,dicey=100", "works once"),
        (None, "aces=1,aces=2", "more often"),
        (None, "chance=9", "no box is called"),
        (None, "aces", "not BOX=POINTS"),
        (None, "extra_diceys=100", "after a scored dicey"),
        (None, FULL, "the card is full"),
    ],
)
def test_an_impossible_position_says_why(run, hand, card, cause):
    status, _, err = run("dicey", "--advise", hand or "1r 2r 3r 4r 5r", "--card", card)
    assert (status, err.count("\n")) == (1, 1)
    assert cause in err
