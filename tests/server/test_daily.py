"""The daily board."""

import re

import pytest

from gameparlor.boggle import builtin, solve
from gameparlor.boggle import messages as boggle
from gameparlor.boggle.game import DAILY
from gameparlor.boggle.rules.board import Board
from gameparlor.boggle.table import board_pool
from gameparlor.core import lobby_messages as lobby
from gameparlor.core import messages
from tests.boggle.boards import TEARS
from tests.parlor import Parlor
from tests.screens import press, shown
from tests.server import scenarios
from tests.server.clients import Client
from tests.server.test_storage import enter, sql
from tests.server.test_tables import by_door
from tools.harness import Server


def read_tray(terminal):
    return "".join(re.findall(r"│ ([A-Z])u? ", terminal.text))


def play_one_word(terminal):
    """Start the board at a terminal, enter a word of two points and finish. Return the word."""
    terminal.wait_for(r"(?s)same board today.*Ready\?")
    terminal.type("y")
    terminal.wait_for("enter word")
    word = next(word for word in solve(read_tray(terminal), builtin()) if len(word) == 5)
    terminal.type(f"{word} \x04")
    return word


def begin(server, name, key=None):
    player = Client(server, key)
    player.join(name, "daily")
    assert player.expect(boggle.DailyStanding).place is None
    player.send(boggle.Ready(True))
    return player, Board(player.expect(boggle.View, lambda view: view.phase == "playing").letters)


def finish(player, board, words):
    enter(player, board, *[word for word in solve(board, builtin()) if len(word) == 4][:words])
    player.send(boggle.Done(1))
    return player.expect(boggle.DailyStanding)


def test_everyone_gets_the_same_board_once_and_it_is_hidden_from_those_who_have_not(
    server, tmp_path
):
    ann, board = begin(server, "ann")
    assert not Client(server).ask(lobby.AskWho(), lobby.Who).tables
    finish(ann, board, 1)
    server.stop()
    server.start()
    bob = Client(server)
    (match,) = bob.ask(lobby.AskHistory(), lobby.History).matches
    assert not bob.ask(lobby.AskMatch(match.id), lobby.MatchDetail).detail
    bob, same = begin(server, "bob", bob.key)
    standing = finish(bob, same, 3)
    assert (same.spec, standing.ranking, len(standing.only_yours)) == (
        board.spec,
        [("bob", 3), ("ann", 1)],
        2,
    )
    assert board.spec in bob.ask(lobby.AskMatch(match.id), lobby.MatchDetail).detail
    assert not sql(server, "SELECT * FROM standings")
    bob.send(messages.Leave())
    bob.join("robert", "daily")
    bob.send(boggle.Ready(True))
    assert "had your try" in bob.expect(messages.Notice).text
    assert bob.expect(boggle.View).phase == "inviting"
    (tmp_path / "other").mkdir()
    with Server(tmp_path / "other") as other:
        assert begin(other, "ann")[1].spec != board.spec


def test_leaving_gives_no_second_try_and_a_streak_counts_days_running(server):
    ann, _ = begin(server, "ann")
    ann.send(messages.Leave())
    ann.join("ann", "daily")
    assert ann.expect(boggle.DailyStanding).place == 1
    ann.send(messages.Leave())
    ann.heard(())
    sql(server, "UPDATE matches SET day = date(day, '-1 day')")
    assert Client(server).ask(lobby.AskMatch(1), lobby.MatchDetail).detail
    ann.join("ann", "daily")
    assert ann.expect(boggle.DailyStanding).streak == 1  # the day is not over yet
    ann.send(messages.Leave())
    ann.heard(())
    assert finish(*begin(server, "ann", ann.key), 0).streak == 2


def test_guests_do_not_play_it_and_nobody_watches(server):
    ann, _ = begin(server, "ann")
    assert "not by guests" in by_door(server, "ssh", guest=True).join("bob", "daily").reason
    assert "unwatched" in Client(server).join(None, "daily", "#1").reason
    assert ann.is_served()


def test_the_command_ends_with_lines_to_share_that_give_no_word_away(terminal, server):
    ann = terminal("mboggle", "--daily", "--server", server.address, "--name", "ann")
    word = play_one_word(ann)
    ann.wait_for(rf"(?s)You are 1st of 1.*Only you found: {word}.*To paste.*2 points, 1st of 1")
    assert word not in ann.text.split("To paste")[1].replace("words", "").replace("lines", "")


def start_try(simulation, name, key=None):
    (player := simulation.connect(key)).join(name, "daily")
    scenarios.start_round(player)
    return player


def get_detail(client, match_id):
    return client.ask(lobby.AskMatch(match_id), lobby.MatchDetail).detail


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_link_during_a_try_gives_no_second_one(simulation, is_stored):
    ann = start_try(simulation, "ann")
    scenarios.submit_words(ann, *(words := scenarios.find_words(ann, 1)))
    (waiting := simulation.connect()).join("anne", "daily")
    simulation.advance_clock(100)
    ann.drop()
    scenarios.link_keys(simulation, waiting.key, ann.key)
    assert "had your try" in waiting.ask(boggle.Ready(True), messages.Notice).text
    if is_stored:
        simulation.restart()
    (again := simulation.connect(waiting.key)).join("ann", "daily")
    assert again.get_last(boggle.AcceptedWords).words == words
    assert again.get_last(boggle.View).seconds_left < 90


def test_linked_accounts_that_start_in_the_same_instant_get_one_try(simulation):
    ann, anne = scenarios.seat_players(simulation, "ann", "anne", game="daily")
    scenarios.link_keys(simulation, ann.key, anne.key)
    ann.write(boggle.Ready(True))
    anne.send(boggle.Ready(True))
    phases = sorted(player.get_last(boggle.View).phase for player in (ann, anne))
    assert phases == ["inviting", "playing"]


@pytest.mark.parametrize("game", ["daily", "mboggle"])
def test_leaving_during_the_deal_shows_no_tray_and_records_no_match(simulation, game):
    (ann,) = scenarios.seat_players(simulation, "ann", game=game)
    ann.send(boggle.Ready(True), messages.Leave(), messages.Join(game, "lounge", ["ann"], b"1"))
    assert not ann.get_all(boggle.Results)
    assert not any(view.letters for view in ann.get_all(boggle.View))
    assert not simulation.query("SELECT * FROM matches")
    scenarios.start_round(ann)


def test_a_try_goes_on_after_a_kick(simulation):
    ann = start_try(simulation, "ann")
    simulation.run_admin("kick", "ann")
    (ann := simulation.connect(ann.key)).join("ann", "daily")
    assert ann.get_last(boggle.View).phase == "playing"


def test_a_refused_try_is_not_listed_as_unfinished(simulation):
    scenarios.finish_round(ann := start_try(simulation, "ann"))
    assert "had your try" in ann.ask(boggle.Ready(True), messages.Notice).text
    in_lobby = simulation.connect(ann.key).ask(lobby.EnterLobby("ann", True), lobby.InLobby)
    assert not in_lobby.unfinished


def test_after_a_link_both_players_who_were_waiting_can_return(simulation):
    ann, anne = scenarios.seat_players(simulation, "ann", "anne", game="daily")
    scenarios.link_keys(simulation, ann.key, anne.key)
    anne.drop()
    assert simulation.connect(anne.key).join("anne", "daily") == messages.Welcome(["anne"])


def test_after_a_link_a_player_returns_to_their_name_and_not_to_one_renamed_from_it(simulation):
    (zoe,) = scenarios.seat_players(simulation, "ann", game="daily")
    simulation.run_admin("rename", "ann", "Zoe")
    scenarios.start_round(zoe)
    (ann,) = scenarios.seat_players(simulation, "ann", game="daily")
    scenarios.link_keys(simulation, zoe.key, ann.key)
    ann.drop()
    assert simulation.connect(ann.key).join("ann", "daily") == messages.Welcome(["ann"])


def test_a_try_that_runs_past_midnight_belongs_to_its_day(simulation):
    simulation.set_time_from_midnight(-60)
    scenarios.finish_round(start_try(simulation, "bob"))
    ann = start_try(simulation, "ann")
    first_day, first_tray = (
        ann.get_last(boggle.DailyStanding).day,
        ann.get_last(boggle.View).letters,
    )
    scenarios.submit_words(ann, *scenarios.find_words(ann, 1))
    simulation.advance_clock(120)
    assert not get_detail(simulation.connect(ann.key), 1)
    scenarios.finish_round(ann)
    standing = ann.get_last(boggle.DailyStanding)
    assert (standing.day, standing.place, standing.players) == (first_day, 1, 2)
    assert get_detail(simulation.connect(), 1)
    scenarios.start_round(ann)
    assert ann.get_last(boggle.View).letters != first_tray
    scenarios.finish_round(ann)
    assert ann.get_last(boggle.DailyStanding).streak == 2


def test_a_try_that_is_unfinished_an_hour_after_its_day_is_unranked(simulation):
    scenarios.finish_round(start_try(simulation, "bob"))
    ann = start_try(simulation, "ann")
    simulation.restart()
    simulation.set_time_from_midnight(3590)
    assert not get_detail(simulation.connect(), 1)
    simulation.advance_clock(20)
    assert get_detail(simulation.connect(), 1)
    (ann := simulation.connect(ann.key)).join("ann", "daily")
    scenarios.finish_round(ann)
    standing = ann.get_last(boggle.DailyStanding)
    assert (standing.place, standing.streak) == (None, 0)
    assert "not ranked" in ann.get_last(messages.Notice).text


def test_a_days_tray_does_not_change_when_the_dealing_does(simulation, monkeypatch):
    tray = start_try(simulation, "ann").get_last(boggle.View).letters
    monkeypatch.setattr(board_pool, "deal_a_good_one", lambda _: board_pool.deal(TEARS))
    simulation.crash()
    assert start_try(simulation, "bob").get_last(boggle.View).letters == tray
    simulation.set_time_from_midnight(1)
    assert start_try(simulation, "cy").get_last(boggle.View).letters == TEARS


def test_a_later_session_shows_the_tray_and_the_words(terminal, server):
    command = "mboggle", "--daily", "--server", server.address, "--name", "ann"
    ann = terminal(*command)
    word = play_one_word(ann)
    ann.wait_for("You are 1st of 1")
    tray = read_tray(ann)
    ann.type("\x03")
    ann.wait_for_exit()
    again = terminal(*command)
    again.wait_until(lambda: read_tray(again) == tray, "the tray")

    def show_found_words():
        again.type("f")
        again.settle(0.6)  # the key guard drops a key that follows another within 0.5 s
        return f"{word} 2" in again.text

    again.wait_until(show_found_words)


def test_the_results_screen_offers_the_new_board_once_the_day_has_turned():
    parlor = Parlor(DAILY)
    app = parlor.sit("ann")
    app.receive(boggle.DailyStanding("2030-03-17", 1, 1, place=1, seconds_left=60))
    assert "comes at midnight" in shown(app)
    assert app.render(80, 24).redraw_in == 60
    parlor.wait(61)
    assert "y starts the new board" in shown(app)
    press(app, "y")
    assert parlor.view.phase == "dealing"


def test_the_name_prompt_names_no_table():
    assert "lounge" not in shown(Parlor(DAILY).new_app())
