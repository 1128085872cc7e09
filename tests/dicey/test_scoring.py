import math
from collections import Counter
from itertools import combinations_with_replacement
from random import Random

import pytest

from gameparlor.dicey.rules import cues, dice
from gameparlor.dicey.rules.card import Card, Fill
from gameparlor.dicey.rules.cues import Cue
from gameparlor.dicey.rules.notation import parse_card
from gameparlor.dicey.rules.scoring import Box, score
from tests.dicey.rolls import JUNK, SIXES, STRAIGHT, STRAIGHT_FLUSH, roll


def card(text, doubler_used=False):
    return parse_card(text, doubler_used=doubler_used)


def plain_scores(hand):
    a, b, c, d, e = values = sorted(value for value, _ in hand)
    flush = all(colour == hand[0][1] for _, colour in hand)
    straight = values == list(range(a, a + 5))
    house = a != e and a == b and d == e and c in (b, d)
    return [
        *(face * values.count(face) for face in range(1, 7)),
        sum(values) if a == c or b == d or c == e else 0,
        sum(values) if a == d or b == e else 0,
        math.ceil(1.5 * sum(values)) if house else 0,
        (65 if straight else 25) if flush else 0,
        (65 if flush else 40) if straight else 0,
        50 if a == e else 0,
        sum(values),
    ]


def test_every_roll_scores_as_a_plain_scorer_says():
    dealer, rolls = Random(1), list(combinations_with_replacement(dice.FACES, 5))
    assert len(rolls) == 26_334
    for hand in rolls:
        shuffled = tuple(dealer.sample(hand, 5))
        assert [score(box, shuffled) for box in Box] == plain_scores(hand)


@pytest.mark.parametrize(
    ("text", "box", "points"),
    [
        ("3r 3g 3b 5r 6r", Box.THREE_OF_A_KIND, 20),
        ("2r 2g 2b 2r 6r", Box.FOUR_OF_A_KIND, 14),
        ("1r 2g 3b 3r 4r", Box.STRAIGHT, 0),
        ("1r 3g 4b 5r 6r", Box.STRAIGHT, 0),
        ("5r 3g 2b 4r 6r", Box.STRAIGHT, 40),
        ("1r 1g 1b 2r 2r", Box.FULL_HOUSE, 11),
    ],
)
def test_reported_cases(text, box, points):
    assert score(box, roll(text)) == points


def test_all_faces_come_up_alike_and_kept_dice_stay():
    dealer = Random(1)
    counts = Counter(die for _ in range(3600) for die in dice.roll(dealer))
    assert len(counts) == 18
    assert 900 < min(counts.values()) <= max(counts.values()) < 1100
    assert dice.toss(JUNK, {0, 2}, dealer)[1::2] == JUNK[1::2]


def test_the_doubler_counts_toward_the_bonus_but_doubles_no_bonus():
    after = card("dicey=50,threes=3").after(Fill(Box.SIXES, doubled=True), SIXES)
    assert (after.upper_total, after.total) == (63, 50 + 63 + 25 + 100)
    assert not after.allows(Fill(Box.ACES, doubled=True))


def test_a_zero_does_not_spend_the_doubler():
    assert not Card().after(Fill(Box.DICEY, doubled=True), JUNK).doubler_used


def test_an_extra_dicey_needs_points_in_the_dicey_box():
    totals = [card(text).after(Fill(Box.ACES), SIXES).total for text in ("", "dicey=0", "dicey=50")]
    assert totals == [0, 0, 150]


FIVE_UPPER = "aces=3,twos=6,threes=9,fours=12,fives=15"


@pytest.mark.parametrize(
    ("before", "hand", "fill", "expected"),
    [
        ("", JUNK, Fill(Box.TWOS), ""),
        ("", JUNK, Fill(Box.STRAIGHT), "BUMMER"),
        ("", JUNK, Fill(Box.DICEY, True), "BUMMER"),
        ("", JUNK, Fill(Box.TWOS, True), "DOUBLED"),
        ("", STRAIGHT, Fill(Box.STRAIGHT), "BIGCHEER"),
        ("", STRAIGHT_FLUSH, Fill(Box.FLUSH), "BIGCHEER"),
        ("", roll("1r 1r 3r 4r 5r"), Fill(Box.FLUSH), ""),
        ("", STRAIGHT, Fill(Box.DUMPER), ""),  # exactly 20
        ("", roll("5r 3g 3b 4r 6g"), Fill(Box.DUMPER), "OOH"),
        ("", SIXES, Fill(Box.DICEY), "YES"),
        ("", SIXES, Fill(Box.SIXES), "DUMMY"),
        ("dicey=50", SIXES, Fill(Box.SIXES), "YES"),
        ("dicey=0", SIXES, Fill(Box.SIXES), ""),
        (FIVE_UPPER, roll("6r 6g 6b 1r 1g"), Fill(Box.SIXES), "NICEG"),
        (FIVE_UPPER, JUNK, Fill(Box.SIXES), "YOUMISS"),
        (FIVE_UPPER + ",sixes=6", JUNK, Fill(Box.DUMPER), ""),
        ("fours=20,fives=25,sixes=30", JUNK, Fill(Box.ACES), ""),
    ],
)
def test_cues_of_a_score(before, hand, fill, expected):
    assert [cue.name for cue in cues.for_score(card(before), hand, fill)] == expected.split()


@pytest.mark.parametrize(
    ("used", "average", "expected"),
    [
        (True, None, []),
        (True, 50, []),
        (True, 49.5, [Cue.CLAP]),
        (True, 50.5, [Cue.AWWW]),
        (False, None, [Cue.YFTUYD]),
    ],
)
def test_cues_of_a_finished_card(used, average, expected):
    assert cues.for_finish(card("dicey=50", used), average) == expected
