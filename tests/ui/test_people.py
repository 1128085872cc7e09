"""The list of people, at a table and in the lobby, and the dialogs that ask for a name."""

import re

import pytest

from gameparlor.boggle.game import MBOGGLE
from gameparlor.client.lobby.app import LobbyApp
from gameparlor.client.player import Player
from gameparlor.client.table_app import Seating
from gameparlor.core import lobby_messages as lobby
from gameparlor.core import messages
from gameparlor.core.refusal import RefusalKind
from gameparlor.dicey.files import namefile
from gameparlor.dicey.game import DICEY
from gameparlor.games import GAMES, SOLO_GAMES
from gameparlor.ui.events import Key
from tests.screens import FakeHost, FakeServer, press, shown


def build_info(*people, owner="ann", code=""):
    return messages.TableInfo(owner, list(people), [], [], 0, False, {}, code)


def open_table(directory, game=MBOGGLE, **options):
    """Gives the app, and the list of the messages that it sends."""
    seating = Seating("den", game.settings(), ["ann"], insist=False, **options)
    app, sent = game.app_class()(FakeHost(), Player("ann", directory), seating), []
    app.connected(FakeServer(sent.append))
    app.receive(messages.Welcome(["ann"]))
    return app, sent


def open_lobby(directory):
    app, sent = LobbyApp(FakeHost(), Player("ann", directory), GAMES, SOLO_GAMES), []
    app.connected(FakeServer(sent.append))
    app.receive(lobby.InLobby("ann", []))
    return app, sent


def test_a_friend_appears_while_the_owner_looks_at_the_code(tmp_path):
    app, sent = open_table(tmp_path, private=True)
    app.receive(build_info("ann", code="ABCD"))
    assert "Nobody else is here" in shown(app)
    app.receive(build_info("ann", "bob", code="ABCD"))
    assert "bob" in shown(app)
    app.receive(build_info("ann", "bob", "cy", code="ABCD"))
    press(app, "m")
    assert sent[-1] == messages.Moderate(messages.Act.MUTE, "bob")


def test_an_update_does_not_reopen_a_closed_list(tmp_path):
    app, _ = open_table(tmp_path, private=True)
    app.receive(build_info("ann", code="ABCD"))
    press(app, Key.ESCAPE)
    app.receive(build_info("anne", "bob", owner="anne", code="ABCD"))
    app.receive(messages.Welcome(["anne"]))
    app.receive(build_info("anne", "bob", owner="anne", code="ABCD"))
    assert not app.dialog
    app.disconnected("connection lost")
    press(app, Key.CTRL_O)
    app.receive(build_info("anne", owner="anne"))
    assert not app.dialog


def test_an_open_list_follows_a_reconnect_a_rename_and_a_new_owner(tmp_path):
    app, sent = open_table(tmp_path)
    press(app, Key.CTRL_O)
    app.receive(build_info("bob", "ann", owner="bob"))
    sent.clear()
    app.receive(messages.Welcome(["anne"]))
    assert sent == [messages.AskTableInfo()]
    app.receive(build_info("anne", owner="anne", code="ABCD"))
    for text in ("Nobody else is here", "--code ABCD", "l lock"):
        assert text in shown(app)


def test_everyone_at_a_large_table_can_be_reached(tmp_path):
    app, _ = open_table(tmp_path, private=True)
    names = [f"p{number:02}" for number in range(23)]
    app.receive(build_info("ann", *names, code="ABCD"))
    assert "↑ 13 more" in shown(app)
    seen = re.findall(r"p\d\d", shown(app))
    assert seen == names[13:]
    for _ in range(3):
        press(app, Key.PAGE_UP)
        seen += re.findall(r"p\d\d", shown(app))
    assert set(seen) == set(names)
    assert "↓ 13 more" in shown(app)


def test_the_lobbys_list_is_live_and_keeps_who_is_ignored(tmp_path):
    app, _ = open_lobby(tmp_path)
    press(app, Key.CTRL_O)
    app.receive(lobby.Company(0, 2, ["ann", "bob"]))
    press(app, "i")
    app.receive(lobby.Company(0, 3, ["ann", "bob", "cy"]))
    assert re.search(r"│  bob +ignored.*\n.*│  cy", shown(app))


def test_the_lobby_says_how_many_lines_are_hidden(tmp_path):
    app, _ = open_lobby(tmp_path)
    tables = [messages.Listing(f"t{number}", "gathering", ["bo"], "dicey") for number in range(8)]
    app.receive(lobby.InLobby("ann", [lobby.Unfinished("dicey", name, ["ann"]) for name in "abc"]))
    app.receive(lobby.TablePage(0, 1, tables, []))
    assert re.search(r"↓ \d more", shown(app))


def test_the_lobby_follows_a_rename(tmp_path):
    app, sent = open_lobby(tmp_path)
    press(app, "h")
    app.receive(lobby.History([]))
    app.receive(lobby.InLobby("anne", []))
    press(app, "m")
    assert sent[-1] == lobby.AskHistory("anne")
    press(app, Key.ESCAPE)
    assert "You now play as anne." in shown(app)
    press(app, Key.ENTER)
    assert app.host.opened_apps[0].wanted_names == ["anne"]
    app.on_return("")
    assert lobby.EnterLobby("anne", insist=True) in sent


@pytest.mark.parametrize("game", [None, MBOGGLE, DICEY])
def test_a_long_refusal_of_a_name_is_shown_whole(tmp_path, game):
    for number in range(12):
        namefile.add(tmp_path, f"Name {number}")
    app, _ = open_table(tmp_path, game) if game else open_lobby(tmp_path)
    words = [f"w{number:03}{'x' * 16}" for number in range(16)]  # two fit on a line
    app.receive(messages.Refused(" ".join(words), RefusalKind.NAME))
    assert re.findall(r"w\d{3}x+", shown(app)) == words


def test_an_open_leaderboard_page_follows_the_server(tmp_path):
    app, _ = open_lobby(tmp_path)
    app.handle("t")
    assert "They have not come yet" in shown(app)
    leader = messages.Leader("zoe", 1300, 9, 20.0, 31, "tearing", provisional=False)
    app.receive(messages.Leaders([leader], "mboggle"))
    assert "tearing" in shown(app)
