"""The lobby, through real sessions and a real server."""

import asyncio
import json
import re

from gameparlor.client.lobby.app import LobbyApp
from gameparlor.core import lobby_messages as lobby
from gameparlor.games import GAMES, SOLO_GAMES
from tests.server.clients import Client
from tests.server.conftest import with_server  # noqa: F401
from tests.server.test_storage import sql
from tests.visitors import Visitor

# ruff: noqa: F811

DOWN = "\x1b[B"


async def come_in(server, folder):
    visitor = Visitor(server.port, folder)
    visitor.run(LobbyApp(visitor.session, visitor.session.player, GAMES, SOLO_GAMES))
    await visitor.sees("you are|What is your name")
    return visitor


async def back_in_the_lobby(visitor):
    await visitor.sees("Open a table")
    await asyncio.sleep(0.6)  # keys that were meant for the game are dropped


def test_players_see_each_other_talk_and_come_back_from_a_game(with_server, tmp_path):
    async def script(server):
        ann = await come_in(server, tmp_path / "ann")
        assert not sql(server, "SELECT * FROM accounts")
        bob = await come_in(server, tmp_path / "bob")
        await ann.sees("bob has come into the lobby")
        assert b"\a" in ann.output
        bob.type("\thello\r")
        await ann.sees("bob: hello")
        bob.type("\t")
        bob.type("hi there\rquick round?\r")  # a paste, from a terminal that does not bracket it
        await bob.sees(r"say: hi there quick round\?")
        bob.type("\x15\t")
        ann.type("\r")
        await ann.sees("Ready")
        ann.type("y")
        await bob.sees(r"mboggle lounge +playing 2:5\d ann")
        bob.type("w")
        await bob.sees("You are watching")
        ann.type("\x04")
        await ann.sees("Missed")
        await asyncio.sleep(0.6)
        for player in (ann, bob):
            player.type("q")
            await back_in_the_lobby(player)
        await ann.sees(r"(?s)Best at mboggle.*ann +1000\?")
        ann.type("h")
        await ann.sees(r"mboggle +lounge +ann 0")
        ann.type("\r")
        await ann.sees(r"(?s)mboggle at lounge.*ann +0 +finished.*[A-Z]u? +[A-Z]u? +[A-Z]")

    with_server(script)


def test_an_unfinished_game_is_offered_first_and_solo_play_is_there_too(with_server, tmp_path):
    async def script(server):
        ann = await come_in(server, tmp_path / "ann")
        ann.type(DOWN * 4 + "\r")
        await ann.sees(r"\[Bit\]")
        ann.type("\r")
        await ann.sees("roll 1")
        ann.type("m\r\x03")
        await ann.sees(r"dicey table-\w+ +Resume your unfinished game")
        await back_in_the_lobby(ann)
        ann.type("\r")
        await ann.sees(r"m Dumper +\d+")
        ann.type("\x03")
        await back_in_the_lobby(ann)
        ann.click("boggle alone")
        await ann.sees("Space to start")

    with_server(script)


def test_a_taken_name_is_asked_for_again_and_a_refusal_comes_back_to_the_lobby(
    with_server, tmp_path
):
    async def script(server):
        ann = await come_in(server, tmp_path / "ann")
        ann.type("o\r\r\r")
        await ann.sees("You own this table")
        twin = await come_in(server, tmp_path / "elsewhere/ann")
        await twin.sees("belongs to someone else")
        twin.type("mal\r")
        await twin.sees(r"(?s)you are mal.*ann's +gathering ann")
        twin.click("ann's")
        await ann.sees("mal has joined the table")
        ann.type("\x0f")
        await ann.sees("r remove")
        ann.type("r")
        await twin.sees(r"(?s)Open a table.*The table's owner has removed you")

    with_server(script)


def test_a_private_table_shows_its_owner_a_command_to_pass_on(terminal, server):
    ann = terminal("mboggle", "--server", server.address, "--name", "ann", "--private")
    ann.wait_for("A friend can join with")
    command = re.search(r"(?s)(mboggle --table .*--server \S+)", ann.text)[1]
    words = re.sub(r"\\ *│.*\n.*?│", "", command).split()
    terminal(*words, "--name", "bob", user="bob").wait_for(r"(?s)ann .*invited.*bob")


def test_a_crowd_is_sent_a_page_and_only_when_it_changes(server, run):
    crowd = [Client(server) for _ in range(30)]
    for number, client in enumerate(crowd):
        client.join(f"p{number}", table=f"t{number}")
    ann = Client(server)
    ann.send(lobby.EnterLobby("ann"))
    page = ann.expect(lobby.TablePage)
    assert (len(page.tables), page.pages) == (lobby.TABLES_ON_A_PAGE, 4)
    ann.expect(lobby.Company)
    (late := Client(server)).join("late", table="t99")
    assert isinstance(company := ann.expect((lobby.TablePage, lobby.Company)), lobby.Company)
    assert company.playing == 31
    who = json.loads(run("parlor", "--server", server.address, "--who", "--json")[1])
    assert (len(who["tables"]), who["idle"]) == (31, ["ann"])
    assert late.is_served()
