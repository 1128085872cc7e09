"""Links, renames, bans, seasons and members' changes reach every connection and every game."""

import io
import json
import threading

import pytest

from gameparlor.boggle import messages as boggle
from gameparlor.boggle.rules.multiplayer import Choice
from gameparlor.boggle.table import scoring
from gameparlor.boggle.ui import past_round
from gameparlor.core import keys, messages
from gameparlor.core import lobby_messages as lobby
from gameparlor.core.messages import Act, Moderate, Notice, Refused, TableInfo, Welcome
from gameparlor.dicey import messages as dicey
from gameparlor.server.admin.export import export_matches
from gameparlor.server.admin.messages import AdminRequest
from gameparlor.server.storage import names, renames
from tests.boggle.boards import TEARS
from tests.server.scenarios import (
    find_words,
    finish_round,
    get_leaders,
    get_ratings,
    link_keys,
    play_round,
    save_dicey_game,
    seat_players,
    start_dicey,
    start_round,
    submit_words,
)
from tests.server.simulation import ADDRESS, TIMEOUT_SECONDS, SimulatedClient, create_key


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_link_keeps_a_private_dicey_game(simulation, is_stored):
    (ann,) = seat_players(simulation, "Ann", game="dicey", table="den", private=True)
    start_dicey(ann)
    cards = ann.get_last(dicey.View).cards
    ann.drop()
    simulation.advance_clock(100 * is_stored)
    link_keys(simulation, other_key := create_key(), ann.key)
    again = simulation.connect(other_key)
    assert again.join("Ann", "dicey", "den") == Welcome(["Ann"])
    assert again.get_last(dicey.View).cards == cards


def test_a_link_keeps_a_locked_table_and_its_owner_stays_connected(simulation):
    (ann,) = seat_players(simulation, "ann", table="den")
    ann.send(Moderate(Act.LOCK))
    link_keys(simulation, create_key(), ann.key)
    assert not ann.is_closed
    ann.drop()
    assert simulation.connect(ann.key).join("ann", table="den") == Welcome(["ann"])


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_link_does_not_undo_a_removal(simulation, is_stored):
    ann, mal = seat_players(simulation, "ann", "mal", table="den")
    ann.send(Moderate(Act.REMOVE, "mal"))
    if is_stored:
        simulation.restart()
    link_keys(simulation, create_key(), mal.key)
    assert "removed you" in simulation.connect(mal.key).join("mal", table="den").reason


def test_a_link_carries_a_mute_and_an_ignore_to_open_connections(simulation):
    ann, mal, spare = seat_players(simulation, "ann", "mal", "spare")
    ann.send(messages.Ignore("mal"))
    link_keys(simulation, spare.key, mal.key)
    mal.send(messages.Say("boo"))
    assert not ann.get_all(messages.Said)
    simulation.run_admin("mute", "mal")
    link_keys(simulation, ann.key, mal.key)
    assert "muted you" in ann.ask(messages.Say("hello"), Notice).text


@pytest.mark.parametrize("command", ["ban", "mute"])
def test_a_sanction_reaches_a_connection_that_is_older_than_its_account(simulation, command):
    in_lobby = simulation.connect()
    in_lobby.send(lobby.EnterLobby("mal"))
    (at_table := simulation.connect(in_lobby.key)).join("mal")
    simulation.run_admin(command, "mal")
    if command == "ban":
        assert in_lobby.is_closed
        assert at_table.is_closed
    else:
        assert "muted you" in in_lobby.ask(lobby.SayInLobby("boo"), Notice).text


def test_a_ban_frees_the_seat_of_a_player_who_has_dropped(simulation):
    ann, mal = seat_players(simulation, "ann", "mal")
    mal.drop()
    simulation.run_admin("ban", "mal")
    assert list(get_ratings(ann)) == ["ann"]


@pytest.mark.parametrize(
    ("command", "state"),
    [
        *(("ban", state) for state in ("connected", "dropped", "left", "alone", "stored")),
        *(("kick", state) for state in ("connected", "alone")),
    ],
)
def test_dicey_does_not_wait_for_an_expelled_player_and_keeps_their_card(
    simulation, command, state
):
    mal, ann = seat_players(simulation, "mal", "ann", game="dicey")
    start_dicey(mal, ann)
    mal_card, ann_card = ann.get_last(dicey.View).cards
    assert ann.get_last(dicey.View).turn == mal_card.id
    if state == "dropped":
        mal.drop()
    if state in ("left", "stored"):
        mal.send(messages.Leave())
    if state in ("alone", "stored"):
        ann.send(messages.Leave())
    simulation.run_admin(command, "mal")
    if state in ("alone", "stored"):
        ann.join("ann", "dicey")
    assert ann.get_last(dicey.View).turn == ann_card.id
    simulation.run_admin("pardon", "mal")
    (mal := simulation.connect(mal.key)).join("mal", "dicey")
    assert mal.get_last(dicey.View).cards[0] == mal_card


def test_exported_words_are_under_the_players_current_names(simulation):
    ann, bob = seat_players(simulation, "ann", "bob")
    play_round(simulation, bob, ann)
    simulation.run_admin("rename", "bob", "Zoë")
    export_matches(simulation.data_dir, output := io.StringIO(), as_json=True, with_bom=False)
    words_by_name = json.loads(output.getvalue())["detail"]["words"]
    assert {name: len(words) for name, words in words_by_name.items()} == {"ann": 0, "Zoë": 1}


def test_a_rename_is_announced_to_a_connection_at_the_name_prompt(simulation):
    (ann,) = seat_players(simulation, "ann")
    at_prompt, stranger = simulation.connect(ann.key), simulation.connect()
    simulation.run_admin("rename", "ann", "Zoe")
    assert at_prompt.inbox[-1] == messages.Announcement('Your name "ann" is now "Zoe".')
    assert not stranger.get_all(messages.Announcement)


def test_admission_gives_the_current_name_for_each_name_that_was_renamed(simulation):
    (ann,) = seat_players(simulation, "Ann")
    ann.send(messages.Leave())
    simulation.run_admin("rename", "Ann", "Zed")
    simulation.run_admin("rename", "Zed", "Zoe")
    assert simulation.connect(ann.key).admission.renames == {"ann": "Zoe", "zed": "Zoe"}
    assert not simulation.connect().admission.renames
    ann.join("ann")
    assert simulation.connect(ann.key).admission.renames == {"zed": "Zoe"}
    ann.send(messages.Release("Zoe"))
    assert not simulation.connect(ann.key).admission.renames


@pytest.mark.parametrize("state", ["connected", "dropped", "stored"])
def test_a_rename_during_a_round_leaves_one_name_with_the_round(simulation, state):
    ann, bob = seat_players(simulation, "ann", "bob")
    start_round(ann, bob)
    submit_words(ann, *(words := find_words(ann, 2)))
    simulation.advance_clock(61)
    if state == "dropped":
        ann.drop()
    elif state == "stored":
        simulation.restart()
    simulation.run_admin("rename", "ann", "Zed")
    if ann.is_closed:
        (ann := simulation.connect(ann.key)).join("ann")
    if bob.is_closed:
        (bob := simulation.connect(bob.key)).join("bob")
    assert ann.get_last(Welcome).names == ["Zed"]
    assert ann.get_last(boggle.AcceptedWords).words == words
    finish_round(ann, bob)
    leaders = get_leaders(simulation)
    assert (list(leaders), leaders["Zed"].best) == (["Zed", "bob"], 2)
    assert get_ratings(bob) == {name: leader.rating for name, leader in leaders.items()}


def test_a_rename_reaches_a_ballot_a_series_and_the_lobby(simulation):
    ann, bob = seat_players(simulation, "ann", "bob", table="den", board=TEARS, rounds=3)
    (in_lobby := simulation.connect(ann.key)).send(lobby.EnterLobby("ann"))
    start_round(ann, bob)
    submit_words(ann, "inle")
    finish_round(ann, bob)
    simulation.run_admin("rename", "ann", "Zed")
    assert list(bob.get_last(boggle.Ballot).votes) == ["Zed", "bob"]
    assert in_lobby.get_last(lobby.InLobby).name == "Zed"
    assert bob.get_last(boggle.Results).words == {"Zed": "inle", "bob": ""}
    bob.send(boggle.Vote(1, 0, Choice.YES))
    simulation.run_admin("rename", "Zed", "Amy")
    assert bob.get_last(boggle.View).series == {"Amy": 1, "bob": 0}


def test_a_rename_reaches_a_saved_dicey_game_unless_dicey_cannot_take_the_name(simulation):
    (ann,) = seat_players(simulation, "Ann", game="dicey", table="den")
    start_dicey(ann)
    ann.send(messages.Leave())
    assert "letters, digits and spaces" in simulation.run_admin("rename", "Ann", "Mary-Jane")
    simulation.run_admin("rename", "Ann", "Mary")
    (unfinished,) = ann.ask(lobby.EnterLobby("Mary"), lobby.InLobby).unfinished
    assert ann.join(unfinished.names, "dicey", "den") == Welcome(["Mary"])
    assert [card.name for card in ann.get_last(dicey.View).cards] == ["Mary"]


def test_a_rename_to_a_past_opponents_name_is_refused_and_changes_nothing(simulation):
    ann, bob = seat_players(simulation, "ann", "bob")
    play_round(simulation, ann, bob)
    bob.send(messages.Leave())
    simulation.run_admin("new-season")
    simulation.run_admin("release", "bob")
    assert "has a record of its own" in simulation.run_admin("rename", "ann", "bob")
    assert "belongs to someone else" in bob.join("ann").reason


def test_a_new_season_gives_seated_players_fresh_ratings(simulation):
    ann, bob = seat_players(simulation, "ann", "bob")
    play_round(simulation, ann, bob)
    after_one_win = get_ratings(ann)
    play_round(simulation, ann, bob)
    simulation.run_admin("new-season")
    assert get_ratings(ann) == {"ann": 1000, "bob": 1000}
    assert [row.rating_change for row in ann.get_last(boggle.View).rows] == [None, None]
    play_round(simulation, ann, bob)
    assert get_ratings(ann) == after_one_win != {"ann": 1000, "bob": 1000}


def test_removing_a_member_disconnects_them_at_the_reload(simulation, tmp_path):
    ann, mal = seat_players(simulation, "ann", "mal")
    link_keys(simulation, ann.key, linked_key := create_key())
    linked = simulation.connect(linked_key)
    (members_path := tmp_path / "members").write_text(keys.as_authorized_key(ann.key))
    simulation.reload(authorized_keys=members_path)
    assert "for members" in mal.get_last(Refused).reason
    assert (mal.is_closed, ann.is_closed, linked.is_closed) == (True, False, False)


@pytest.mark.parametrize("name", ["10.0.0.1", "loopback", "#1"])
def test_an_argument_that_could_mean_two_things_is_refused_with_both(simulation, name):
    seat_players(simulation, "ann")
    (mal,) = seat_players(simulation, "mal", table="den")
    simulation.query("UPDATE names SET name = ?1, folded = ?1 WHERE name = 'mal'", name)
    choices = simulation.run_admin("ban", name).partition(" could mean ")[2].split(" or ")
    assert "account #2" in choices
    assert not mal.is_closed
    for choice in choices:
        if not choice.endswith(name):
            assert simulation.run_admin("ban", choice.split()[1]).startswith("banned")
    assert mal.is_closed


@pytest.mark.parametrize("argument", ["#1", "mal"])
def test_a_player_who_released_their_name_and_left_can_be_banned(simulation, argument):
    (mal,) = seat_players(simulation, "mal")
    assert "#1" in simulation.run_admin("who")
    mal.send(messages.Leave(), messages.Release("mal"))
    mal.drop()
    assert "mal #1" in simulation.run_admin("events")
    simulation.run_admin("ban", argument)
    assert "banned" in simulation.connect(mal.key).admission.reason
    simulation.run_admin("pardon", argument)
    assert simulation.connect(mal.key).join("mal") == Welcome(["mal"])


def test_a_released_name_on_the_leaderboard_can_be_renamed(simulation):
    mal, bob = seat_players(simulation, "mal", "bob")
    play_round(simulation, mal, bob)
    mal.send(messages.Leave(), messages.Release("mal"))
    simulation.run_admin("rename", "mal", "Zed")
    assert list(get_leaders(simulation)) == ["Zed", "bob"]
    assert simulation.connect().join("Zed", table="den") == Welcome(["Zed"])


def test_a_released_name_keeps_its_seat_and_is_unrated_from_the_next_round(simulation):
    ann, bob = seat_players(simulation, "ann", "bob")
    start_round(ann, bob)
    submit_words(ann, *(words := find_words(ann, 1)))
    ann.drop()
    simulation.run_admin("release", "ann")
    assert 'another "ann"' in simulation.connect().join("ann").reason
    ann = simulation.connect(ann.key)
    assert ann.join("ann") == Welcome(["ann"])
    assert ann.get_last(boggle.AcceptedWords).words == words
    finish_round(ann, bob)
    play_round(simulation, bob, ann)
    assert {name: leader.games for name, leader in get_leaders(simulation).items()} == {
        "ann": 1,
        "bob": 2,
    }


def test_a_released_names_saved_dicey_game_goes_to_its_next_owner(simulation):
    (lost_key,) = seat_players(simulation, "Ann", game="dicey")
    start_dicey(lost_key)
    lost_key.send(messages.Leave())
    simulation.run_admin("release", "Ann")
    (new_key,) = seat_players(simulation, "Ann", game="dicey")
    assert new_key.get_last(dicey.View).cards == lost_key.get_last(dicey.View).cards
    assert new_key.ask(lobby.EnterLobby("Ann"), lobby.InLobby).unfinished


@pytest.mark.parametrize(
    "name",
    [
        *(
            "[the host]",
            "The Host:",
            "Host",
            "the_host:",
            "ann (the host)",
            "ADMlN",
            "10.0.0.1",
            "l0.0.0.l",
        ),
        *("2001:db8::1", "10.0.0.0/8", "loopback", "#12", "＃１２"),
    ],
)
def test_a_name_that_could_pass_for_the_host_an_address_or_an_id_is_refused(simulation, name):
    for key in (None, b""):
        assert simulation.connect(key).join(name).kind == "name"
    seat_players(simulation, "ghost", "the hostess", "#winning", "agent 10.1")


def test_a_guest_cannot_take_a_departed_guests_name_in_mid_round(simulation):
    (ann,), first, second = seat_players(simulation, "ann"), *map(simulation.connect, [b"", b""])
    first.join("bob")
    start_round(ann, first)
    submit_words(first, *find_words(first, 1))
    first.drop()
    assert 'another "bob (guest)"' in second.join("bob").reason
    finish_round(ann)
    assert second.join("bob") == Welcome(["bob (guest)"])


def test_an_ssh_user_whose_name_is_taken_is_told_how_to_choose_a_key(simulation):
    seat_players(simulation, "ann")
    assert "IdentitiesOnly=yes" in simulation.connect().join("ann").reason


def test_a_revoked_key_loses_its_seat_and_the_last_key_stays(simulation):
    (stolen,) = seat_players(simulation, "ann", table="den", private=True)
    link_keys(simulation, stolen.key, own_key := create_key())
    owner = simulation.connect(own_key)
    own_fingerprint, stolen_fingerprint = owner.ask(lobby.AskKeys(), lobby.Keys).fingerprints
    assert "no key" in simulation.connect().ask(lobby.Revoke(own_fingerprint), lobby.Linked).reason
    assert owner.ask(lobby.Revoke(stolen_fingerprint), lobby.Linked).names == ["ann"]
    assert stolen.inbox[-1] == Refused("this key has left its account")
    assert isinstance(simulation.connect(stolen.key).join("ann", table="den"), Refused)
    assert "not linked" in owner.ask(lobby.Revoke(own_fingerprint), lobby.Linked).reason
    assert owner.join("ann", table="den") == Welcome(["ann"])
    assert owner.get_last(TableInfo).code


def test_name_skeletons_are_rebuilt_when_their_version_changes(simulation, monkeypatch):
    seat_players(simulation, "alice")
    simulation.query("UPDATE names SET look = 'stale', folded_look = 'stale'")
    monkeypatch.setattr(names, "get_skeleton_version", lambda: -1)
    simulation.restart()
    assert "looks too like" in simulation.connect().join("a1ice", table="den").reason


def test_after_a_link_each_terminal_returns_to_its_own_card_of_the_same_name(simulation):
    (first,), second = seat_players(simulation, "Mum", game="dicey"), simulation.connect()
    join = messages.Join("dicey", "lounge", ["Mum"], b"2")
    welcome = second.ask(join, Welcome)
    link_keys(simulation, first.key, second.key)
    second.drop()
    assert simulation.connect(second.key).ask(join, Welcome) == welcome != Welcome(["Mum"])


def test_a_past_round_is_shown_under_a_renamed_players_new_name(simulation):
    ann, bob = seat_players(simulation, "ann", "bob")
    play_round(simulation, ann, bob)
    simulation.run_admin("rename", "ann", "Zed")
    reply = bob.ask(lobby.AskMatch(1), lobby.MatchDetail)
    assert "# Zed" in past_round.describe(reply.match, reply.detail)


def test_a_rename_does_not_undo_a_removal_that_waits_for_the_end_of_the_round(simulation):
    ann, mal = seat_players(simulation, "ann", "mal", table="den")
    start_round(ann, mal)
    ann.send(Moderate(Act.REMOVE, "mal"))
    simulation.run_admin("rename", "mal", "Zed")
    finish_round(ann, mal)
    assert "removed you" in mal.get_last(Refused).reason


def test_a_round_that_ends_while_a_rename_is_committed_goes_to_the_new_name(
    simulation, monkeypatch
):
    def rename_as_the_round_ends(*arguments):
        ann.write(boggle.Done(1))
        assert has_ended.wait(TIMEOUT_SECONDS)
        return rename(*arguments)

    def note_end(*arguments):
        has_ended.set()
        return results(*arguments)

    has_ended, rename, results = threading.Event(), renames.rename, scoring.results
    monkeypatch.setattr(renames, "rename", rename_as_the_round_ends)
    monkeypatch.setattr(scoring, "results", note_end)
    (ann,) = seat_players(simulation, "ann")
    start_round(ann)
    simulation.run_admin("rename", "ann", "Zed")
    assert list(get_leaders(simulation)) == ["Zed"]


def test_a_former_owners_round_does_not_bring_back_a_name_that_was_renamed(simulation):
    (former_owner,) = seat_players(simulation, "mal")
    start_round(former_owner)
    simulation.run_admin("release", "mal")
    seat_players(simulation, "mal", table="den")
    assert simulation.run_admin("rename", "mal", "Zed").startswith("renamed")
    finish_round(former_owner)
    assert not get_leaders(simulation)


def test_a_released_name_with_a_saved_game_goes_to_its_new_owner(simulation):
    old_owner = save_dicey_game(simulation, "Ann")
    simulation.run_admin("release", "Ann")
    (new_owner,) = seat_players(simulation, "Ann", table="elsewhere")
    new_owner.send(messages.Leave())
    old_reply = old_owner.join("Ann", "dicey")
    new_reply = new_owner.join("Ann", "dicey")
    assert (old_reply != Welcome(["Ann"]), new_reply) == (True, Welcome(["Ann"]))


def test_a_rename_reaches_a_join_that_is_under_way(simulation):
    (ann,) = seat_players(simulation, "rude")
    ann.send(messages.Leave())
    host = SimulatedClient(simulation)
    host.send()
    ann.write(messages.Join("mboggle", "den", ["rude"], b"1"))
    host.write(AdminRequest("rename", ["rude", "ann"], None))
    simulation.run_until_idle()
    is_registered = simulation.query("SELECT 1 FROM names WHERE name = 'rude'")
    assert is_registered or ann.get_last(Welcome) == Welcome(["ann"])


def test_a_release_that_is_cancelled_unrates_the_seat(simulation):
    ann, bob = seat_players(simulation, "ann", "bob")
    other = simulation.connect(ann.key)
    other.write(messages.Release("ann"))
    other.drop()
    assert simulation.query("SELECT account FROM names WHERE name = 'ann'") == [(None,)]
    play_round(simulation, ann, bob)
    assert not get_leaders(simulation).get("ann")


def test_a_rename_keeps_a_stored_game_when_the_old_name_is_reused(simulation):
    ann = save_dicey_game(simulation, "Ann", "den")
    simulation.run_admin("rename", "Ann", "Amy")
    ann.join("Ann")  # the client's default name, which is free again
    ann.send(messages.Leave())
    unfinished = ann.ask(lobby.EnterLobby("Amy", True), lobby.InLobby).unfinished
    assert unfinished[0].names == ["Amy"]
    ann.join("Amy", "dicey", "den")
    assert ann.get_last(dicey.View).have_saved_games == ["Amy"]


def test_two_renames_keep_two_saved_cards_apart(simulation):
    player = save_dicey_game(simulation, ["Ann", "Bob"], "den")
    assert simulation.run_admin("rename", "Bob", "Cy").startswith("renamed")
    assert simulation.run_admin("rename", "Ann", "Bob").startswith("renamed")
    reply = player.join(["Bob", "Cy"], "dicey", "den")
    assert reply == Welcome(["Bob", "Cy"])
    assert sorted(player.get_last(dicey.View).have_saved_games) == ["Bob", "Cy"]


def test_a_ban_of_a_new_key_in_the_lobby_spares_its_address(simulation):
    (mal := simulation.connect()).send(lobby.EnterLobby("mal", True))
    assert "account #1" in simulation.run_admin("ban", "mal")
    assert mal.is_closed
    assert not simulation.connect().is_closed
    simulation.run_admin("pardon", "mal")
    assert not simulation.connect(mal.key).is_closed


def test_a_ban_reaches_a_stored_table(simulation):
    _, bob = seat_players(simulation, "mal", "bob", table="den")
    simulation.restart()
    simulation.run_admin("ban", "mal")
    (bob := simulation.connect(bob.key)).join("bob", table="den")
    assert bob.ask(messages.AskTableInfo(), TableInfo).owner == "bob"


def test_a_mute_of_an_address_outlasts_a_reload(simulation):
    (player := simulation.connect()).send(lobby.EnterLobby("mal", True))
    assert simulation.run_admin("mute", ADDRESS).startswith("muted")
    player.join("mal")
    assert "muted" in player.send(messages.Say("hello"))[-1].text
    simulation.reload()
    assert not isinstance(player.send(messages.Say("hello"))[-1], messages.Said)


def test_a_rename_reaches_the_mark_of_a_guest_card(simulation):
    seat_players(simulation, "Bob")
    player = save_dicey_game(simulation, ["Rude", "Bob"], "den")
    simulation.run_admin("rename", "Rude", "Ann")
    assert player.join(["Ann", "Bob"], "dicey", "den") == Welcome(["Ann", "Bob (Ann's guest)"])
    assert player.get_last(dicey.View).have_saved_games == ["Ann", "Bob (Ann's guest)"]


def test_one_of_two_guests_with_one_name_can_be_kicked_by_address(simulation):
    guests = [simulation.connect(b"", address) for address in ("192.0.2.1", "192.0.2.2")]
    for index, guest in enumerate(guests):
        guest.join("rude", table=f"t{index}")
    assert "address 192.0.2.1 or address 192.0.2.2" in simulation.run_admin("kick", "rude (guest)")
    simulation.run_admin("kick", "192.0.2.1")
    assert [guest.is_closed for guest in guests] == [True, False]


def test_the_lobbys_leaderboards_follow_a_round_and_a_rename(simulation):
    (in_lobby := simulation.connect()).send(lobby.EnterLobby("cy"))
    play_round(simulation, *seat_players(simulation, "ann", "bob"))
    simulation.run_admin("rename", "ann", "Zed")
    for _ in range(4):
        simulation.advance_clock(1)
    boards = {board.game: board.leaders for board in in_lobby.get_all(messages.Leaders)}
    assert [leader.name for leader in boards["mboggle"]] == ["Zed", "bob"]


def test_a_listed_key_that_has_expired_is_told_so(simulation, tmp_path):
    line = keys.as_authorized_key(key := create_key())
    (members_path := tmp_path / "members").write_text(f'expiry-time="20200101" {line}')
    simulation.reload(authorized_keys=members_path)
    assert "has expired" in simulation.connect(key).admission.reason
