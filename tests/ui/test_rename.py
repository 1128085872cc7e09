"""The apps follow a rename in every phase: a second Welcome, and then a catch-up."""

import msgspec
import pytest

from gameparlor.boggle import messages as m
from gameparlor.boggle.game import MBOGGLE
from gameparlor.core.messages import Admitted, Welcome
from gameparlor.dicey import messages as dicey
from gameparlor.dicey.files import namefile
from gameparlor.dicey.game import DICEY
from gameparlor.ui.events import Key
from tests.boggle.test_app import start, voting
from tests.dicey.test_app import play_out
from tests.parlor import Parlor
from tests.screens import FakeServer, press, shown


def rename_in(message, old_name, new_name):
    data = msgspec.json.encode(message).replace(f'"{old_name}"'.encode(), f'"{new_name}"'.encode())
    return msgspec.json.decode(data, type=type(message))


def send_catch_up(app, old_name, new_name, messages, keys=()):
    """Press `keys` after each message. Gives the list of the messages that the app sends."""
    sent = []
    app.server.send = sent.append
    welcome = [Welcome(app.names)] if old_name in app.names else []
    for message in [*welcome, *messages]:
        app.receive(rename_in(message, old_name, new_name))
        press(app, *keys)
        shown(app)
    return sent


def test_a_rename_in_mid_round_loses_no_word():
    parlor, ann, _ = start()
    press(ann, "tear lean te")
    accepted = m.AcceptedWords(1, parlor.view.letters, ["tear"], parlor.view.rules)
    sent = send_catch_up(ann, "ann", "zoe", [accepted, m.Counts({"ann": 1}), parlor.view])
    assert [ann.model.entry.board.read(word.path) for word in sent] == ["lean"]
    ann.receive(m.Ack("lean", "is already used"))
    press(ann, "ars ")
    for text in ("You now play as zoe.", "lean   tear   tears", "words: zoe 3 · bob 0"):
        assert text in shown(ann)
    assert "already used" not in shown(ann)


@pytest.mark.parametrize("old_name", ["ann", "bob"])
def test_a_rename_during_a_vote_leaves_the_cursor_on_its_word(old_name):
    parlor, _, bob, _ = voting()
    press(bob, Key.DOWN)
    word = bob.model.ballot.word
    catch_up = [parlor.last("bob", m.Results), parlor.last("bob", m.Ballot), parlor.view]
    send_catch_up(bob, old_name, "zoe", catch_up)
    assert f'Is "{word}" a word?' in shown(bob)
    assert old_name not in shown(bob)


def test_a_vote_in_the_middle_of_a_catch_up_is_sent():
    parlor, _, bob, _ = voting()
    assert len(send_catch_up(bob, "bob", "zoe", [parlor.last("bob", m.Results)], "y")) == 2


def test_anothers_rename_leaves_the_find_field_open():
    parlor, ann, bob = start()
    press(ann, "tears ")
    parlor.wait(181)
    press(bob, "/pla")
    send_catch_up(bob, "ann", "zoe", [parlor.last("bob", m.Results), parlor.view])
    press(bob, "n")
    for text in ("find: plan", "zoe takes the round"):
        assert text in shown(bob)


def test_a_rename_between_rounds_keeps_the_prompt():
    parlor = Parlor(MBOGGLE)
    send_catch_up(ann := parlor.sit("ann"), "ann", "zoe", [parlor.view])
    assert "Ready?" in shown(ann)


def test_dicey_keeps_the_turn_and_files_the_new_name(tmp_path):
    parlor, bookmarks = Parlor(DICEY), []
    app = parlor.sit("Jane", folder=tmp_path)
    app.player = app.player._replace(bookmark=lambda *fields: bookmarks.append(fields[-1]))
    press(app, Key.ENTER, "12")
    sent = send_catch_up(app, "Jane", "Zoe", [parlor.view])
    assert "Zoe · roll 1" in shown(app)
    press(app, Key.ENTER)
    assert isinstance(sent[-1], dicey.Play)
    assert bookmarks[-1] == ["Zoe"]
    assert namefile.read(tmp_path / "data")[0] == ["Jane", "Zoe"]


def test_diceys_stat_board_follows_a_rename(tmp_path):
    parlor = Parlor(DICEY)
    press(app := parlor.sit("Jane", folder=tmp_path), Key.ENTER)
    play_out(app)
    before = shown(app).split("\n")[:7]
    send_catch_up(app, "Jane", "Zoey", [parlor.view])
    assert shown(app).split("\n")[:7] == [line.replace("Jane", "Zoey") for line in before]


def test_the_name_prompt_offers_what_the_login_name_was_renamed_to():
    app, server = Parlor(MBOGGLE).new_app(), FakeServer((sent := []).append)
    server.admission = Admitted(renames={"ann": "Zoe"})
    app.connected(server)
    press(app, Key.ENTER)
    assert sent[-1].names == ["Zoe"]
