import signal
import sqlite3
import stat
from contextlib import closing

import pytest

from gameparlor.boggle import messages as boggle
from gameparlor.core import limits, messages, wire
from gameparlor.core.messages import Refused, Welcome
from gameparlor.core.refusal import RefusalKind
from gameparlor.dicey import messages as dicey
from gameparlor.dicey.rules.card import Fill
from tests.boggle.boards import TEARS
from tests.server.clients import Client
from tools.harness import Server


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_it_logs_stops_cleanly_and_keeps_the_round(server, how):
    ann = Client(server)
    ann.join("ann", board=TEARS)
    ann.send(boggle.Ready(True))
    ann.expect(boggle.View, lambda view: view.phase == "playing")
    ann.send(boggle.Word(1, bytes([0, 1, 2, 3])))
    ann.expect(boggle.Ack)
    assert server.stop(how) == 0
    assert ann.expect(Refused).kind is RefusalKind.LATER
    assert "ann #1 (address loopback) joined" in server.log
    assert "Traceback" not in server.log
    server.start()
    again = Client(server, ann.key)
    again.join("ann")
    assert again.expect(boggle.AcceptedWords).words == ["tear"]


def test_a_name_belongs_to_the_key_that_first_used_it_until_it_is_let_go(server, run):
    ann, mal = Client(server), Client(server)
    assert ann.join("Ann") == Welcome(["Ann"])
    assert mal.join("ANN").kind is RefusalKind.NAME
    mal.send(messages.Release("ann"))
    assert "do not hold" in mal.expect(Refused).reason
    ann.send(messages.Leave(), messages.Release("ann"))
    ann.expect(messages.Released)
    assert mal.join("ANN") == Welcome(["Ann"])
    assert run("parlor-server", "--data-dir", server.data_dir, "--free-name", "ann")[0] == 0
    assert ann.join("Ann", table="other") == Welcome(["Ann"])


def test_a_second_terminal_is_asked_before_it_takes_the_seat(server):
    first = Client(server)
    first.join("ann")
    second = Client(server, first.key)
    assert second.join("ann", terminal=b"2").kind is RefusalKind.SEATED
    assert second.join("ann", terminal=b"2", take_over=True) == Welcome(["ann"])
    assert "moved" in first.expect(Refused).reason
    assert Client(server, first.key).join("ann", terminal=b"2") == Welcome(["ann"])


@pytest.mark.parametrize(
    ("hello", "cause"),
    [
        (lambda client: client.hello(b"an old challenge"), "not proven"),
        (lambda client: client.hello(client.greeting.challenge, certificate=b"x"), "not proven"),
        (lambda client: client.hello(client.greeting.challenge, version=99), "not 99"),
        (lambda _: messages.Hello(messages.VERSION, b"short", b""), "not proven"),
        (lambda _: messages.Join("mboggle", "lounge", ["ann"], b""), "out of place"),
    ],
)
def test_nobody_gets_in_without_proving_a_key(server, hello, cause):
    mal = Client(server, hello=False)
    mal.send(hello(mal), messages.Ping())
    assert cause in mal.receive().reason
    assert mal.receive() is None


def test_bad_joins_are_refused(server):
    mal = Client(server)
    for name in ("", "a\x1b[2J", "x" * 33, "Ada (easy bot)"):
        assert mal.join(name).kind is RefusalKind.NAME
    assert isinstance(mal.join("mal", "chess"), Refused)
    assert "3 letters" in mal.join("mal", board="abc").reason
    assert "no language" in mal.join("mal", language="../x").reason
    assert isinstance(mal.join("mal", table="\x07"), Refused)
    assert isinstance(mal.join("../x", "dicey"), Refused)


def test_a_bad_message_harms_only_its_sender(server):
    ann = Client(server)
    ann.join("ann")
    frames = {
        b"\xff\xff\xff\xff": "over the limit",
        b"\0\0\0\1\xc1": "malformed",
        wire.encode(dicey.Start()): "out of place",
        wire.encode(messages.Say("x" * 201)): "malformed",
        wire.encode(messages.Ping()) * 5000: "messages a second",
    }
    for number, (frame, reason) in enumerate(frames.items()):
        mal = Client(server)
        mal.join(f"mal{number}")
        mal.socket.sendall(frame)
        assert reason in mal.expect(Refused).reason
    assert ann.is_served()
    assert "Traceback" not in server.log


def test_a_pasted_round_of_words_is_within_the_limits(server):
    ann = Client(server)
    ann.join("ann", board=TEARS)
    ann.send(boggle.Ready(True))
    ann.expect(boggle.View, lambda view: view.phase == "playing")
    ann.send(*[boggle.Word(1, bytes([0, 1, 2, 3]))] * limits.WORDS_PER_ROUND)
    assert len([ann.expect(boggle.Ack) for _ in range(limits.WORDS_PER_ROUND)]) == 500
    assert ann.is_served()


def test_a_table_has_so_many_seats_but_loopback_has_no_limit(server):
    crowd = [Client(server) for _ in range(limits.QUOTAS["address"].connections + 10)]
    answers = [client.join(f"p{n}", table=f"t{n // 35}") for n, client in enumerate(crowd)]
    assert sum(isinstance(answer, Welcome) for answer in answers) == 6 * limits.SEATS_PER_TABLE
    assert "the table is full" in answers[-1].reason


def test_tables_are_listed_and_empty_ones_are_cleaned_up(server, run):
    ann = Client(server)
    ann.join("ann", table="den")
    assert run("mboggle", "--server", server.address, "--list")[1].split()[3:] == [
        *("den", "gathering", "ann")
    ]
    assert "No tables" in run("dicey", "--list", PARLOR_SERVER=server.address)[1]
    ann.send(messages.Leave())
    assert ann.is_served()
    server.stop(signal.SIGTERM)
    with closing(sqlite3.connect(server.data_dir / "parlor.sqlite3")) as database:
        assert not database.execute("SELECT * FROM tables").fetchall()


def test_the_leaderboard_comes_from_the_matches(server, run):
    ann, totals = Client(server), []
    ann.join("Ann", "dicey")
    for _ in range(2):
        ann.send(dicey.Start())
        for row in range(15):
            ann.send(dicey.Play(ann.expect(dicey.View, lambda view: view.playing).step, Fill(row)))
        totals.append(ann.expect(dicey.CardResult).score)
    top = run("dicey", "--server", server.address, "--top")[1].splitlines()[1].split()
    assert top == ["1", "Ann", "1000?", "2", f"{sum(totals) / 2:.1f}", str(max(totals))]


def test_its_files_are_private(server):
    assert stat.S_IMODE(server.data_dir.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in server.data_dir.iterdir()} == {0o600}


def test_a_port_or_a_data_directory_in_use(server, run, tmp_path):
    status, _, err = run("parlor-server", "--port", server.port, "--data-dir", tmp_path / "other")
    assert (status, err) == (
        1,
        f"parlor-server: cannot listen on {server.address}: address already in use\n",
    )
    status, _, err = run("parlor-server", "--port", 0, "--data-dir", server.data_dir)
    assert (status, err.count("\n")) == (1, 1)
    assert "in use by another server" in err


def sql(statement):
    def change(path):
        with closing(sqlite3.connect(path)) as database:
            database.execute(statement)

    return change


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (sql("PRAGMA user_version = 99"), "newer version"),
        (sql("PRAGMA user_version = 0"), "not a gameparlor database"),
        (lambda path: path.write_bytes(b"junk" * 2000), "not a database"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:4096] + b"\xff" * 28672),
            "parlor.sqlite3",
        ),
    ],
)
def test_a_database_that_it_cannot_use_is_refused_untouched(server, run, damage, cause):
    server.stop(signal.SIGTERM)
    damage(path := server.data_dir / "parlor.sqlite3")
    before = path.read_bytes()
    status, _, err = run("parlor-server", "--port", 0, "--data-dir", server.data_dir)
    assert (status, err.count("\n"), path.read_bytes()) == (1, 1, before)
    assert cause in err


def test_when_the_disk_fills_it_stops_and_nothing_seen_is_undone(tmp_path):
    with Server(tmp_path, ulimit="-f 400") as server:
        ann = Client(server)
        ann.join("Ann", "dicey")
        ann.send(dicey.Start())
        seen = []
        while not isinstance(message := ann.receive(), Refused):
            if isinstance(message, dicey.View) and message.playing:
                ann.send(dicey.Play(message.step, Fill(len(seen) % 15)))
                seen.append(message.cards)
            elif isinstance(message, dicey.Summary):
                ann.send(dicey.Start())
        assert "cannot save" in message.reason
        assert server.process.wait() == 1
        assert server.log.splitlines()[-1].startswith("parlor-server: ")
        assert "Traceback" not in server.log
    with Server(tmp_path) as server:
        again = Client(server, ann.key)
        again.join("Ann", "dicey")
        view = again.expect(dicey.View)
        assert view.cards == seen[-1] if view.playing else len(seen) % 15 == 0


def test_it_raises_its_file_limit_and_keeps_going_when_that_runs_out(tmp_path):
    with Server(tmp_path, ulimit="-n 150; ulimit -S -n 64") as server:
        crowd = [Client(server) for _ in range(90)]
        assert all(client.is_served() for client in crowd)

        assert "full" in Client(server).greeting.reason
        assert crowd[0].join("ann") == Welcome(["ann"])


def test_a_data_directory_that_others_can_read_is_made_private(tmp_path):
    (tmp_path / "server").mkdir()
    (tmp_path / "server").chmod(0o755)
    with Server(tmp_path) as server:
        assert stat.S_IMODE(server.data_dir.stat().st_mode) == 0o700


def test_a_connection_sits_at_one_table(server):
    ann = Client(server)
    ann.join("ann", table="den")
    assert "leave your table" in ann.join("ann", table="attic").reason
    ann.send(messages.Leave())
    assert ann.join("ann", table="attic") == Welcome(["ann"])


def test_a_dropped_connection_keeps_its_seat(server):
    ann, bob = Client(server), Client(server)
    ann.join("ann")
    bob.join("bob")
    bob.expect(boggle.View)
    ann.close()
    assert [(row.name, row.present) for row in bob.expect(boggle.View).rows] == [
        *(("ann", False), ("bob", True))
    ]
