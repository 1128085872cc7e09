"""Who keeps a seat, a series or a game, and who can reach it."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from gameparlor.boggle import Board
from gameparlor.boggle import messages as boggle
from gameparlor.core import limits, messages
from gameparlor.core.messages import Arrived, Refused, TableInfo, Welcome
from gameparlor.core.time_share import TimeShare
from gameparlor.dicey import messages as dicey
from gameparlor.dicey.rules.card import Fill
from gameparlor.server import usage
from gameparlor.server.config import Limits
from tests.server.scenarios import (
    finish_round,
    get_ratings,
    play_round,
    save_dicey_game,
    seat_players,
    start_dicey,
    start_round,
)


def list_tables(simulation, game):
    reply = simulation.connect().ask(messages.ListTables(game), messages.Tables)
    return [listing.table for listing in reply.tables]


@pytest.mark.parametrize("absent_seconds", [1, 100])
def test_an_owner_can_make_an_open_table_private(simulation, absent_seconds):
    (ann,) = seat_players(simulation, "Ann", game="dicey", table="family")
    start_dicey(ann)
    (watcher := simulation.connect()).join([], "dicey", "family")
    ann.drop()
    simulation.advance_clock(absent_seconds)
    stranger = simulation.connect()
    assert "open already" in stranger.join("Mal", "dicey", "family", private=True).reason
    (ann := simulation.connect(ann.key)).join("Ann", "dicey", "family", private=True)
    assert "made it private" in watcher.inbox[-1].reason
    assert not list_tables(simulation, "dicey")
    simulation.crash()
    stranger, code = simulation.connect(), ann.get_last(TableInfo).code
    assert "needs a --code" in stranger.join("Bob", "dicey", "family").reason
    assert stranger.join("Bob", "dicey", "family", code=code) == Welcome(["Bob"])


def test_a_seated_player_who_is_not_the_owner_cannot_make_a_table_private(simulation):
    _, bob = seat_players(simulation, "ann", "bob", table="den")
    assert "open already" in bob.join("bob", table="den", private=True).reason
    assert list_tables(simulation, "mboggle") == ["den"]


@pytest.mark.parametrize("table", ["lounge", "den"])
@pytest.mark.parametrize("has_newcomer", [False, True])
def test_a_series_goes_on_after_a_drop_between_rounds(simulation, table, has_newcomer):
    (ann,) = seat_players(simulation, "ann", table=table, rounds=5)
    play_round(simulation, ann)
    ann.drop()
    if has_newcomer:
        seat_players(simulation, "bob", table=table)
    (ann := simulation.connect(ann.key)).join("ann", table=table, rounds=5)
    view = ann.get_last(boggle.View)
    assert (view.rules.rounds, view.series_played, view.series) == (5, 1, {"ann": 1})


def test_a_newcomer_does_not_reset_the_settings_of_an_owner_who_has_dropped(simulation):
    seat_players(simulation, "ann", table="den", seconds=60)[0].drop()
    (bob,) = seat_players(simulation, "bob", table="den")
    assert bob.get_last(boggle.View).rules.seconds == 60


def test_wrong_codes_stop_everyone_at_an_address_except_those_with_seats(simulation):
    (ann,) = seat_players(simulation, "ann", table="den", private=True)
    code, guesser = ann.get_last(TableInfo).code, simulation.connect()
    for _ in range(limits.QUOTAS["address"].guesses_an_hour):
        assert "needs a --code" in guesser.join("mal", table="den", code="wrong").reason
    assert "too many guesses" in guesser.join("mal", table="den", code=code).reason
    ann.drop()
    assert simulation.connect(ann.key).join("ann", table="den", code=code) == Welcome(["ann"])


@pytest.mark.parametrize("is_stored", [False, True])
@pytest.mark.parametrize(
    "quota", ["connections", "joins_an_hour", "new_names_an_hour", "seats", "tables"]
)
def test_no_quota_stops_a_return_to_a_seat(simulation, quota, is_stored):
    (ann,) = seat_players(simulation, "Ann", game="dicey", table="den")
    start_dicey(ann)
    ann.drop()
    simulation.advance_clock(100 * is_stored)
    simulation.reload(limits=Limits(tables=1) if quota == "tables" else Limits(address={quota: 1}))
    others = [simulation.connect() for _ in range(3)]
    replies = [
        other.admission if other.is_closed else other.join(f"p{index}", table=f"t{index}")
        for index, other in enumerate(others)
    ]
    assert isinstance(replies[-1], Refused)
    assert simulation.connect(ann.key).join("Ann", "dicey", "den") == Welcome(["Ann"])


def test_an_empty_language_is_refused_and_the_round_goes_on(simulation):
    (ann,) = seat_players(simulation, "ann")
    start_round(ann)
    assert "no language" in simulation.connect().join("mal", language="").reason
    finish_round(ann)
    assert ann.get_last(boggle.Results).round == 1


def test_a_table_can_be_joined_by_the_name_under_which_it_is_listed(simulation):
    seat_players(simulation, "ann", table="ß" * 20)
    (listed_name,) = list_tables(simulation, "mboggle")
    (bob,) = seat_players(simulation, "bob", table=listed_name)
    assert len(bob.get_last(boggle.View).rows) == 2
    assert "1 to 32" in simulation.connect().join("cy", table="x" * 40).reason


def test_a_guest_who_joins_twelve_times_rings_once(simulation):
    (ann,) = seat_players(simulation, "ann")
    for _ in range(12):
        (guest := simulation.connect(b"")).join("bob")
        guest.drop()
        simulation.advance_clock(30)
    assert len(ann.get_all(Arrived)) == 1
    seat_players(simulation, "cy")
    assert len(ann.get_all(Arrived)) == 2


def test_the_list_of_people_is_sent_to_the_owner_and_to_whoever_has_asked(simulation):
    ann, bob, cy = seat_players(simulation, "ann", "bob", "cy", table="den")
    bob.send(messages.AskTableInfo())
    seat_players(simulation, "di", table="den")
    assert ann.get_last(TableInfo).people == bob.get_last(TableInfo).people
    assert ann.get_last(TableInfo).people == ["ann", "bob", "cy", "di"]
    assert not cy.get_all(TableInfo)


def test_only_a_player_with_a_card_can_skip_another(simulation):
    child, parent = seat_players(simulation, "Child", "Parent", game="dicey")
    start_dicey(child, parent)
    (stranger,) = seat_players(simulation, "Stranger", game="dicey")
    simulation.advance_clock(61)
    skip = dicey.Skip(child.get_last(dicey.View).step)
    assert not stranger.ask(skip, dicey.View).cards[0].skipped
    assert parent.ask(skip, dicey.View).cards[0].skipped


def test_an_idle_lounge_game_is_saved_whole_for_someone_who_waits(simulation):
    (ann,) = seat_players(simulation, "Ann", game="dicey")
    start_dicey(ann)
    cards = ann.get_last(dicey.View).cards
    simulation.advance_clock(500)
    (bob,) = seat_players(simulation, "Bob", game="dicey")
    simulation.advance_clock(90)
    assert bob.get_last(dicey.View).playing
    simulation.advance_clock(20)
    assert bob.get_last(dicey.View).have_saved_games == ["Ann"]
    bob.send(messages.Leave())
    start_dicey(ann)
    simulation.advance_clock(700)
    assert ann.get_last(dicey.View).cards == cards
    assert ann.get_last(dicey.View).playing


def test_junk_words_count_against_the_games_quota_by_their_size(simulation):
    simulation.reload(limits=Limits(address={"games_an_hour": 20}))
    (mal,) = seat_players(simulation, "mal")
    paths = [(*range(5), 9, 8, 7, 6, 5, 10)]
    while len(paths) < 2 * limits.WORDS_PER_ROUND:
        path = paths.pop(0)
        paths += [(*path, cube) for cube in range(25) if Board("a" * 25).read((*path, cube))]
    while not mal.get_all(Refused):
        start_round(mal)
        round_number = mal.get_last(boggle.View).round
        mal.send(*(boggle.Word(round_number, bytes(path)) for path in paths))
        finish_round(mal)
        simulation.advance_clock(20)
    sizes = [size for (size,) in simulation.query("SELECT length(detail) FROM matches")]
    assert sizes[0] > 5 * limits.MATCH_BYTES_PER_GAME
    assert sum(sizes[:-1]) < 20 * limits.MATCH_BYTES_PER_GAME


def test_the_first_seat_at_a_table_outlasts_a_crash(simulation):
    seat_players(simulation, "Ann", game="dicey", table="den")
    simulation.crash()
    (bob := simulation.connect()).join("Bob", "dicey", "den")
    assert bob.ask(messages.AskTableInfo(), TableInfo).owner == "Ann"


def test_saved_games_do_not_lift_the_games_quota(simulation):
    key = save_dicey_game(simulation, "Ann", "den").key
    player = save_dicey_game(simulation, "Bob", "den", key)
    simulation.reload(limits=Limits(account={"games_an_hour": 3, "joins_an_hour": 3}))
    for _ in range(20):
        if isinstance(player.join(["Ann", "Bob"], "dicey", "den"), Refused):
            break
        player.send(dicey.Start())
        for _ in range(40):
            if (view := player.get_last(dicey.View)).playing:
                card = next(card for card in view.cards if card.id == view.turn)
                player.send(dicey.Play(view.step, Fill(card.boxes.points.index(None))))
        player.send(messages.Leave())
        simulation.advance_clock(1)
    assert simulation.query("SELECT count(*) FROM matches")[0][0] <= 4


def test_returns_past_a_quota_are_slowed_down(simulation):
    simulation.reload(limits=Limits(address={"joins_an_hour": 1}))
    (ann,) = seat_players(simulation, "ann")
    ann.send(
        *[messages.Leave(keep_seat=True), messages.Join("mboggle", "lounge", ["ann"], b"1")] * 50
    )
    assert len(ann.get_all(Welcome)) == 1 + usage.RETURN_BURST
    simulation.advance_clock(1.1)
    assert len(ann.get_all(Welcome)) == 2 + usage.RETURN_BURST


def test_the_connection_quota_does_not_stop_a_return_to_an_idle_seat_after_a_restart(simulation):
    (ann,) = seat_players(simulation, "ann")
    simulation.reload(limits=Limits(address={"connections": 1}))
    simulation.restart()
    assert [simulation.connect().is_closed for _ in range(2)] == [False, True]
    assert simulation.connect(ann.key).join("ann") == Welcome(["ann"])


def test_guest_names_at_one_table_differ_by_more_than_case(simulation):
    simulation.connect(b"").join("ann")
    assert simulation.connect(b"").join("ANN").reason == 'another "ann (guest)" is at this table'


def test_a_player_who_is_renamed_to_anothers_name_in_another_case_can_return(simulation):
    _, bob = seat_players(simulation, "ANN", "bob")
    simulation.run_admin("release", "ANN")
    simulation.run_admin("rename", "bob", "ann")
    assert simulation.connect(bob.key).join("ann") == Welcome(["ann"])


def delay_joins(monkeypatch):
    """Make each join wait one second for its table, as it does when the table is busy."""

    @asynccontextmanager
    async def take_turn_late(_):
        await asyncio.sleep(1)
        yield

    monkeypatch.setattr(TimeShare, "turn", take_turn_late)


def test_a_join_that_waits_while_its_table_closes_opens_it_again(simulation, monkeypatch):
    (ann := simulation.connect()).join("ann", table="den")
    delay_joins(monkeypatch)
    simulation.connect().send(messages.Join("mboggle", "den", ["bob"], b"1"))
    ann.send(messages.Leave())
    for _ in range(2):
        simulation.advance_clock(1)
    assert "bob" in simulation.run_admin("tables")


def test_a_join_that_waits_while_a_season_starts_gets_a_fresh_rating(simulation, monkeypatch):
    ann, bob = seat_players(simulation, "ann", "bob")
    play_round(simulation, ann, bob)
    ann.send(messages.Leave())
    delay_joins(monkeypatch)
    ann.send(messages.Join("mboggle", "den", ["ann"], b"1"))
    simulation.run_admin("new-season")
    for _ in range(2):
        simulation.advance_clock(1)
    assert get_ratings(ann) == {"ann": 1000}
