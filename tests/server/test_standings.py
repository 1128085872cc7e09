"""Ratings as the server stores and shows them."""

from gameparlor.boggle import messages as boggle
from gameparlor.core import messages
from tests.server.scenarios import (
    find_words,
    finish_round,
    get_leaders,
    get_ratings,
    play_round,
    seat_players,
    start_round,
    submit_words,
)


def test_ratings_are_stored_and_the_leaderboard_has_the_best_first(simulation):
    ann, bob = seat_players(simulation, "ann", "bob")
    play_round(simulation, bob, ann)
    rows = ann.get_last(boggle.View).rows
    simulation.crash()
    leaders = get_leaders(simulation)
    assert list(leaders) == ["bob", "ann"]
    assert leaders["bob"].rating > 1000 > leaders["ann"].rating
    for row in rows:
        assert row.rating == 1000 + row.rating_change == leaders[row.name].rating


def test_rounds_that_are_ended_at_once_raise_no_rating(simulation):
    (mal,) = seat_players(simulation, "mal")
    for index in range(6):
        (puppet,) = seat_players(simulation, f"puppet{index}")
        play_round(simulation, mal, puppet, seconds=59)
        puppet.send(messages.Leave())
    assert "raises no rating" in mal.get_last(messages.Notice).text
    leader = get_leaders(simulation)["mal"]
    assert (leader.rating, leader.provisional) == (1000, True)


def test_simultaneous_wins_over_new_keys_stop_at_1200(simulation):
    key, tables = simulation.connect().key, []
    for index in range(6):
        (mal := simulation.connect(key)).join("mal", table=f"t{index}")
        tables.append((mal, *seat_players(simulation, f"puppet{index}", table=f"t{index}")))
        start_round(*tables[-1])
        submit_words(mal, *find_words(mal, 1))
    simulation.advance_clock(61)
    for players in tables:
        finish_round(*players)
    leader = get_leaders(simulation)["mal"]
    assert (leader.rating, leader.provisional, get_ratings(mal)["mal"]) == (1200, False, 1200)
