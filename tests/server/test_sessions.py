"""Real sessions and a real server, all in one process."""

import asyncio
import re
import sqlite3
from contextlib import closing

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gameparlor.boggle.game import MBOGGLE
from gameparlor.client.address import Address
from gameparlor.client.connection import Connection
from gameparlor.core import limits, messages
from gameparlor.core.refusal import RefusalError
from gameparlor.dicey.game import DICEY
from gameparlor.games import GAMES
from gameparlor.ui.app import App
from gameparlor.ui.bindings import Mode
from tests.server.race import RACE
from tests.visitors import Visitor
from tools.harness import BIN


def test_two_sessions_in_one_process_get_nothing_of_each_others(with_server, tmp_path):
    async def script(server):
        ann = Visitor(server.port, tmp_path / "ann", TERM="xterm-256color").play(DICEY, "Ann")
        bob = Visitor(server.port, tmp_path / "bob", (120, 35), unicode=False, TERM="vt100")
        bob.play(DICEY, "Bob", table="other")
        for visitor in (ann, bob):
            await visitor.sees("Start the game")
        ann.type("\r\tsecret")
        await ann.sees("say: secret")
        assert "Start the game" in bob.text
        assert not re.search(b"Ann|secret|38;5", bob.output)
        assert bob.output.isascii()
        assert ann.output.count(b"Bob") <= 1  # she may be told that he has come
        assert b"38;5" in ann.output
        assert ["Esc" in one.screen.display[-1] for one in (ann, bob)] == [True, True]

    with_server(script)
    for name in ("Ann", "Bob"):
        assert (tmp_path / name.lower() / "PLAYERNM.DAT").read_text() == f"{name}\n"


class Hall(App):
    def mode(self):
        return Mode("Hall")

    def perform(self, command):
        raise AssertionError(command)

    def draw(self, canvas):
        canvas.put(0, 0, "In the hall")
        canvas.put(0, 1, *self.notice(canvas))


async def admin(server, *arguments):
    command = BIN / "parlor-admin", "--data-dir", server.data_dir, *arguments
    assert await (await asyncio.create_subprocess_exec(*command)).wait() == 0


def test_an_app_can_open_games_and_gets_the_screen_back(with_server, tmp_path):
    async def script(server):
        ann = Visitor(server.port, tmp_path / "ann")
        ann.run(Hall(ann.session))
        for game, sign in ((MBOGGLE, "Ready"), (DICEY, "Start the game")):
            await ann.sees("In the hall")
            ann.session.open(ann.new_app(game, "Ann"))
            await ann.sees(sign)
            ann.type("q")
        await ann.sees("In the hall")
        ann.type("\x03")
        await ann.task

    with_server(script)


def test_an_app_that_needs_no_server_outlasts_pings_and_hears_from_the_host(
    with_server, tmp_path, monkeypatch
):
    """As solo boggle does over SSH."""
    monkeypatch.setattr(limits, "PING_SECONDS", 0.02)

    async def script(server):
        ann = Visitor(server.port, tmp_path / "ann")
        ann.run(Hall(ann.session))
        await ann.sees("In the hall")
        await asyncio.sleep(0.3)
        assert not ann.task.done()
        await admin(server, "announce", "back soon")
        await ann.sees("The host: back soon")
        await admin(server, "ban", "loopback")
        with pytest.raises(RefusalError, match="you are banned"):
            await asyncio.wait_for(ann.task, 30)

    with_server(script)


def test_an_announcement_is_not_taken_for_a_reply(with_server):
    async def script(server):
        address = Address("127.0.0.1", server.port)
        with closing(await Connection.open(address, Ed25519PrivateKey.generate())) as connection:
            await admin(server, "announce", "back soon")
            assert (
                await connection.ask(messages.ListTables("dicey"), messages.Tables)
            ).tables == []

    with_server(script)


def test_a_third_game_needs_nothing_but_its_own_module(with_server, tmp_path):
    async def script(server):
        ann, bob = (Visitor(server.port, tmp_path / n).play(RACE, n) for n in ("ann", "bob"))
        for visitor in (ann, bob):
            await visitor.sees("'(ann|bob)': 0, '(ann|bob)': 0")
        bob.type(" \thi\r")
        await ann.sees("'bob': 1.*'hi'")
        ann.type("   ")
        await bob.sees("over")
        with closing(sqlite3.connect(server.data_dir / "parlor.sqlite3")) as database:
            query = "SELECT game, name, best, mu > 25 FROM standings ORDER BY name"
            assert database.execute(query).fetchall() == [
                *(("race", "ann", 3, True), ("race", "bob", 1, False))
            ]

    with_server(script, games=[*GAMES, RACE])


def test_no_two_messages_share_a_tag():
    vocabularies = [messages.REQUESTS, messages.TABLE_TALK, messages.REPLIES]
    vocabularies += (words for game in GAMES for words in (game.requests, game.replies))
    pairs = {pair for vocabulary in vocabularies for pair in vocabulary.items()}
    assert len(pairs) == len(dict(pairs))
