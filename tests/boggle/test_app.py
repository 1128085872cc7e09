import re

import pytest

from gameparlor.boggle.game import MBOGGLE
from gameparlor.boggle.messages import Row, Status, View
from gameparlor.boggle.rules.language import language_of
from gameparlor.boggle.rules.multiplayer import Phase, TableRules
from gameparlor.boggle.table import board_pool
from gameparlor.boggle.ui.entry import edited
from gameparlor.boggle.ui.tray import LIT
from gameparlor.core.messages import Welcome
from gameparlor.ui.events import Key, Paste
from tests.boggle.boards import TEARS
from tests.parlor import Parlor
from tests.screens import FakeServer, cells, press, shown, styled


def start(board=TEARS, names=("ann", "bob")):
    parlor = Parlor(MBOGGLE)
    apps = [parlor.sit(name, board=board) for name in names]
    for app in apps:
        press(app, "Y")
    return parlor, *apps


def lit(app, rows=slice(0, 12)):
    return styled(app, LIT, rows)


def test_a_round_begins_with_a_beep_a_timer_and_the_tray():
    _, ann, bob = start("qite" + "x" * 21)
    assert ann.host.bells == 1
    for app in (ann, bob):
        assert "3:00" in shown(app)
        assert "│ Qu │ I  │ T  │ E  │" in shown(app)


def test_words_are_sorted_and_each_refusal_has_its_reason():
    _, ann, _ = start()
    press(ann, "te zzzz TEAR", Key.ENTER, "tear lean earx", Key.BACKSPACE, Key.LEFT, "s ")
    text = shown(ann)
    assert "ears  lean  tear" in text
    for reason in ('"te" is too short', '"zzzz" is not on the tray', '"tear" is already used'):
        assert reason in text


def test_the_typed_word_lights_up_however_the_tray_is_turned():
    _, ann, bob = start()
    before = shown(bob)
    press(ann, "lean")
    assert lit(ann) == "EANL"
    press(ann, Key.CTRL_R)
    assert "│ X  │ M  │ E  │ I  │ T  │" in shown(ann)
    assert sorted(lit(ann)) == sorted("LEAN")
    assert shown(bob) == before
    press(bob, Key.CTRL_F)
    assert "│ S  │ R  │ A  │ E  │ T  │" in shown(bob).split("\n")[10]
    press(bob, Key.CTRL_R, Key.CTRL_R)
    assert shown(bob) == before


def test_the_last_word_counts_and_typing_on_neither_votes_nor_quits():
    parlor, ann, bob = start()
    press(bob, "inle ")
    press(ann, "tea")
    parlor.wait(181)
    assert "Finish this word" in shown(ann)
    press(ann, "rs ")
    for key in "any quay ":
        parlor.wait(0.3)
        press(ann, key)
    assert not ann.done
    assert 'Is "inle" a word?' in shown(ann)
    assert "ann +2: tears" in shown(ann)


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        (["y", "Y", " ", Key.ENTER], "votes yes"),
        (["n", "N", Key.BACKSPACE, Key.DELETE, "r"], "votes no"),
        (["a", "A", "?"], "abstains"),
    ],
)
def test_voting_keys(keys, status):
    for key in keys:
        parlor, ann, bob, _ = start(names=("ann", "bob", "cy"))
        press(ann, "inle ")
        parlor.wait(181)
        press(bob, key)
        assert bob.model.status == status


def test_results_show_who_found_what_with_the_players_own_words_lit():
    parlor, ann, bob = start()
    press(ann, "tear tears inle ")
    press(bob, "tear lean ")
    parlor.wait(181)
    press(ann, "w")
    parlor.wait(1)
    for text in ("ann +2: tears", "bob +1: lean", "Cancelled: tear (ann, bob)", "Withdrawn: inle"):
        assert text in shown(bob)
    assert shown(bob).index("Missed") < shown(bob).index("Ready? (y, n, q)")
    assert (lit(ann, slice(12, 24)), lit(bob, slice(12, 24))) == ("tears", "lean")
    press(bob, "/plan", Key.ENTER)
    assert sorted(lit(bob)) == sorted("PLAN")


def test_a_huge_score_leaves_the_screen_in_shape():
    parlor, ann, bob = start("ititinstietbulseutiarsaba", names=("a" * 32, "日本" * 16))
    press(ann, "intersubstitutabilities ")
    parlor.wait(181)
    parlor.wait(1)
    press(bob, "y")
    row = shown(ann).split("\n")[2]
    assert row.split()[-6:] == ["10946", "10946", "1", "10946.0", "1000", "invited"]
    assert {len(line) for line in cells(ann)} == {80}


def test_a_full_table_fits_and_shows_this_player():
    _, *apps = start(names=[f"player{n}" for n in range(32)])
    assert "player31" in shown(apps[-1])
    assert "and 24 more" in shown(apps[-1])


def test_words_typed_while_the_connection_is_down_are_sent_when_it_is_back():
    parlor, ann, _ = start()
    press(ann, "tears ")
    parlor.drop("ann")
    press(ann, "lean ")
    assert "reconnecting" in shown(ann)
    parlor.connect(ann)
    parlor.wait(181)
    assert "ann +3" in shown(ann)


def test_words_that_missed_the_bell_are_named():
    parlor, ann, _ = start()
    parlor.drop("ann")
    press(ann, "lean ")
    parlor.wait(191)
    assert "Too late to count: lean" in shown(parlor.connect(ann))


def test_running_the_command_again_brings_the_words_back():
    parlor, ann, _ = start()
    press(ann, "tears ")
    assert ann.keeps_seat()
    parlor.drop("ann")
    again = parlor.sit("ann")
    press(again, "tears ")
    assert '"tears" is already used' in shown(again)


def test_chat_and_help_keep_the_word_being_typed():
    _, ann, bob = start()
    press(ann, "tea", Key.TAB, "Good luck!", Key.ENTER, "?")
    assert "ann: Good luck!" in shown(bob)
    assert "corners" in shown(ann)
    press(ann, Key.ESCAPE, "r")
    assert "> tear" in shown(ann)


def test_a_lone_player_is_told_about_bots_and_one_key_seats_one():
    ann = Parlor(MBOGGLE).sit("ann")
    assert "computer player" in shown(ann)
    press(ann, "13")
    assert [row.level for row in ann.model.view.rows] == [None, "easy", "hard"]
    press(ann, "0")
    assert "(bot)" not in shown(ann)


def test_a_sixth_bot_is_refused_with_the_reason():
    ann = Parlor(MBOGGLE).sit("ann")
    press(ann, "123123")
    assert shown(ann).count("(bot)") == 5
    assert "A table takes 5 computer players" in shown(ann)


def test_bot_keys_add_up_before_the_table_has_answered():
    parlor, on_the_way = Parlor(MBOGGLE), []
    ann = parlor.sit("ann")
    ann.connected(FakeServer(on_the_way.append))
    press(ann, "13")
    for message in on_the_way[1:]:  # after its Join
        parlor.send("ann", message)
    assert [row.level for row in parlor.view.rows] == [None, "easy", "hard"]


def test_a_name_defaults_to_the_login_name_and_a_casual_server_says_whose_it_is():
    app, sent = Parlor(MBOGGLE).new_app(), []
    app.connected(FakeServer(sent.append, "bob"))
    assert "This is bob's casual server" in shown(app)
    press(app, "x" * 33, Key.ENTER)
    assert "1 to 32 printable" in shown(app)
    press(app, Key.ENTER)
    assert [join.names for join in sent] == [["ann"]]


def test_ready_takes_yes_no_and_quit_and_is_asked_again_after_the_round():
    parlor = Parlor(MBOGGLE)
    ann, bob = (parlor.sit(name) for name in ("ann", "bob"))
    press(bob, "n")
    press(ann, "y")
    assert "sitting this round out" in shown(bob)
    parlor.wait(181)
    assert [(row.status, row.games) for row in parlor.view.rows] == [("invited", 1), ("invited", 0)]
    press(bob, "q")
    assert (ann.done, bob.done) == (False, True)


def test_everyone_is_in_the_word_count_from_the_start_under_their_own_name():
    _, ann, _ = start(names=("ann", "bo (work)"))
    press(ann, "tear ")
    assert "words: ann 1 · bo (work) 0" in shown(ann)


def test_a_ruling_leaves_the_results_on_their_page():
    parlor, ann, bob = start()
    press(ann, "inle nlae ")
    parlor.wait(181)
    assert "Nobody found" not in shown(bob)
    press(bob, Key.PAGE_DOWN, "y")
    assert 'Is "nlae" a word?' in shown(bob)
    assert "Nobody found" in shown(bob)


def test_total_games_and_average_cover_the_sitting():
    parlor, ann, bob = start()
    press(ann, "tears lean ")
    for keys in ("y", ""):
        parlor.wait(181)
        for app in (ann, bob):
            press(app, keys)
    assert shown(ann).split("\n")[2].split()[-8:-3] == ["ann", "0", "3", "2", "1.5"]
    parlor.leave("ann")
    parlor.connect(ann)
    assert shown(ann).split("\n")[3].split()[-7:-2] == ["ann", "-", "0", "0", "0.0"]


def voting(ann_types="inle nlae tiem ", names=("ann", "bob", "cy")):
    parlor, ann, *others = start(names=names)
    press(ann, ann_types)
    parlor.wait(181)
    return parlor, ann, *others


def states(app):
    return [row.status for row in app.model.view.rows]


def test_the_states_are_those_for_the_word_under_ones_own_cursor_and_all_are_reached():
    parlor, ann, bob, cy, di, _ = voting(names=("ann", "bob", "cy", "di", "ed"))
    for voter, key in ((bob, "y"), (cy, "n"), (di, "a")):
        press(voter, key)
    assert states(ann) == ["--------", "votes yes", "votes no", "abstains", "deciding"]
    assert states(bob) == ["--------", *["deciding"] * 4]
    press(bob, Key.UP)
    assert states(bob) == states(ann)
    assert "split" in shown(bob)
    seen = {*states(ann), *states(parlor.sit("late"))}
    parlor.wait(99)
    press(bob, "n")
    press(ann, "y")
    seen |= {row.status for view in parlor.received("ann", type(parlor.view)) for row in view.rows}
    assert seen == set(Status)


def test_quick_votes_all_count_and_one_too_many_does_nothing():
    words = "inle nlae tiem etin niet dnle eidm lpod nale qusr rlae tein "
    parlor, _, bob = voting(words, ("ann", "bob"))
    count = len(bob.model.ballot.words)
    for _ in range(count + 1):
        parlor.wait(0.4)
        press(bob, "n")
    assert count == 12
    assert [find.verdict for find in bob.model.finds.values()].count("voted down") == count
    assert bob.model.status is Status.INVITED


def test_an_earlier_vote_is_offered_again_and_results_mark_what_a_vote_awarded(monkeypatch):
    tray = board_pool.deal(TEARS)
    monkeypatch.setattr(board_pool, "deal", lambda *_: tray)
    parlor, ann, bob = voting("inle ", ("ann", "bob"))
    press(bob, "y")
    assert "inle 1 by vote" in shown(ann)
    parlor.wait(2)
    for app, keys in ((bob, "y"), (ann, "yinle ")):
        press(app, keys)
    parlor.wait(181)
    assert "s for yes, as before" in shown(bob)
    press(bob, "s")
    assert parlor.view.rows[0].total == 2


def test_someone_who_comes_in_mid_round_sees_the_counts():
    parlor, ann, _ = start()
    press(ann, "tear lean ")
    assert "ann 2" in shown(parlor.sit("late"))


def test_a_lost_connection_shows_over_a_meaning():
    parlor, ann = start(names=["ann"])
    press(ann, "lanes ", Key.CTRL_D)
    parlor.wait(10)
    press(ann, "/lanes", Key.ENTER)
    assert "narrow way" in shown(ann)
    parlor.drop("ann")
    assert "reconnecting" in shown(ann)


def test_a_notice_about_a_round_goes_when_it_ends():
    parlor = Parlor(MBOGGLE, is_lounge=True)
    ann = parlor.sit("ann", seconds=600)
    press(ann, "y")
    late = parlor.sit("late")
    assert "this round ends in 180 s" in shown(late)
    press(ann, Key.CTRL_D)
    assert "Ready?" in shown(late)
    assert "this round ends" not in shown(late)


def test_a_drop_that_spans_the_next_round_names_no_word_that_scored():
    parlor, ann, bob = start()
    press(ann, "lean ")
    parlor.drop("ann")
    parlor.wait(191)
    press(bob, "y", Key.CTRL_D)
    assert parlor.view.round == 2
    assert "Too late" not in shown(parlor.connect(ann))


def test_control_d_ends_a_round_once_everyone_has_pressed_it():
    parlor, ann, bob = start()
    press(ann, Key.CTRL_D)
    assert "You are done" in shown(ann)
    press(ann, Key.CTRL_D, "lean ", Key.CTRL_D)
    press(bob, Key.CTRL_D)
    assert [row.tray for row in parlor.view.rows] == [1, 0]


def test_the_first_page_of_the_results_says_who_won_and_why(monkeypatch):
    tray = board_pool.deal(TEARS)
    monkeypatch.setattr(board_pool, "deal", lambda *_: tray)
    parlor, ann, bob = start(None)
    press(ann, "tear tears ")
    press(bob, "tear lean ")
    parlor.wait(181)
    for text in ("ann takes the round with 2", "best word: tears 2 (ann)", "Cancelled: tear"):
        assert text in shown(bob)
    assert re.search(r"(?s)11\d\d \+1\d\d .* \d+ -1\d\d .*which cost you 1", shown(bob))
    assert "Nobody found" not in shown(bob)
    press(bob, "m", Key.RIGHT)
    assert re.search(r"(?s)Nobody found, common: (\w+).*\n \1  .*(n|v|adj)\. ", shown(bob))


def test_a_series_has_standings_a_champion_and_a_rematch():
    parlor = Parlor(MBOGGLE)
    ann, bob = (parlor.sit(name, rounds=2, size="4x4") for name in ("ann", "bob"))
    for number in (1, 2, 1):
        for app in (ann, bob):
            press(app, "y")
        assert f"round {number} of 2" in shown(ann)
        words = parlor.table.state.round.tray.common.split()
        press(bob, min(words, key=len) + " ")
        parlor.wait(181)
        assert f"series: bob {number} · ann 0" in shown(ann)
        assert ann.keeps_seat() == (number < ann.model.view.rules.rounds)
        assert (
            ("bob is champion with 2" in shown(ann)) == ("rematch" in shown(ann)) == (number == 2)
        )
    assert not parlor.ranked


def test_the_last_ten_seconds_and_a_long_word_stand_out():
    parlor, ann, _ = start("impreoissxn" + "x" * 14)
    press(ann, "impression ")
    assert "★ I M P R E S S I O N ★  10 letters, worth 21" in shown(ann)
    parlor.wait(171)
    assert "9 s left!" in shown(ann)
    assert ann.host.bells == 2


def test_a_large_window_has_the_tray_the_words_and_the_players_side_by_side():
    _, ann, _ = start()
    press(ann, "tears ")
    assert re.search(r"│.* tears +ann +- +0", shown(ann, 200, 60))
    assert "█" in shown(ann, 200, 60).split("\n")[14]


@pytest.mark.skipif(not language_of("fr").is_installed, reason="needs wfrench")
def test_a_table_plays_any_shape_in_the_servers_language():
    parlor = Parlor(MBOGGLE)
    press(
        ann := parlor.sit("ann", language="fr", board="cote/eur./xxxx"),
        "y",
        "cœur été ",
        Key.CTRL_R,
    )
    assert "│  X   │  E   │  C   │" in shown(ann)
    press(ann, Key.CTRL_D)
    assert "ann +2: coeur" in shown(ann)
    parlor.wait(1)
    press(ann, "m")
    assert "écoute" in shown(ann)


def test_the_best_word_is_a_dictionary_word():
    parlor, ann, bob = voting("lean inle tiemd ", ("ann", "bob"))
    while bob.model.ballot:
        parlor.wait(2)
        press(bob, "a")
    assert "tiemd 2 by vote" in shown(ann)
    assert "best word: lean 1 (ann)" in shown(ann)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["ann", "bob"], "ann and bob share the round with 1"),
        (["Wilhelmina Ann", "Bartholomew Bo"], "2 players tie with 1"),
        (["Wilhelmina", "Bartholomew", "Cy", "Di"], "4 players tie with 1"),
    ],
)
def test_a_tie_leaves_the_title_whole(names, expected):
    parlor, *apps = start(names=names)
    for app, word in zip(apps, ["tear ", "lean ", "lane ", "ears "], strict=False):
        press(app, word)
    parlor.wait(181)
    assert re.fullmatch(f" mboggle · lounge · round 1 +{expected}", shown(apps[0]).split("\n")[0])
    apps[0].model.table = "t" * 32
    assert re.search(f"t… · round 1 +{expected}|t · round 1 +{expected}", shown(apps[0]))


@pytest.mark.parametrize(
    ("code", "keys", "expected"),
    [
        ("es", "nin\u0303o", "niño"),
        ("es", [Paste("nin", whole=False), "\u0303o"], "niño"),
        ("en", "nin\u0303o", "nino"),
        ("de", "U\u0308ber", "ueber"),
        ("bg", "маи\u0306", "май"),
    ],
)
def test_a_combining_mark_composes_with_the_letter_before_it(code, keys, expected):
    word = ""
    for key in keys:
        for event in [key] if isinstance(key, Paste) else key:
            word = edited(word, event, language_of(code))
    assert word == expected


def test_a_cyrillic_key_at_ready_is_explained():
    press(ann := Parlor(MBOGGLE).sit("ann"), "н")
    assert '"н" is not a command: switch to a Latin keyboard layout.' in shown(ann)
    press(ann, "y")
    assert "layout" not in shown(ann)


def test_latin_letters_in_a_bulgarian_round_are_explained_once():
    ann = Parlor(MBOGGLE).new_app("ann")
    ann.receive(Welcome(["ann"]))
    row = Row("ann", Status.PLAYING, True, None, None, 0, 0, 1000)
    ann.receive(View(Phase.PLAYING, 1, "а" * 25, TableRules(language="bg"), 99, [row]))
    press(ann, "да1")
    assert "layout" not in shown(ann)
    press(ann, "dom")
    assert shown(ann).count("is not Bulgarian: switch keyboard layout") == 1


def test_a_foreign_letter_in_the_find_field_is_explained():
    press(ann := Parlor(MBOGGLE).sit("ann"), "/ж")
    assert '"ж" is not English' in shown(ann)
