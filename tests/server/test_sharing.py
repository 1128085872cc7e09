"""One rude player, and the limits for each account, Unix user and address."""

import os
import pwd

import pytest
from msgspec.structs import replace

from gameparlor.boggle import messages as boggle
from gameparlor.core import limits, messages
from gameparlor.core.messages import Refused, Welcome
from gameparlor.core.time_share import TimeShare
from gameparlor.dicey import messages as dicey
from gameparlor.server import peer
from tests.server.clients import Client
from tests.server.test_storage import sql


@pytest.fixture
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("run") / "parlor.sock"


@pytest.fixture
def quota(monkeypatch):
    def lower(kind, **figures):
        monkeypatch.setitem(limits.QUOTAS, kind, replace(limits.QUOTAS[kind], **figures))

    return lower


@pytest.fixture(params=["account", "address", "user"])
def rude(request, with_server, path, quota):
    """Runs a script with a way to connect as one rude holder of a quota, and as someone else."""
    kind = request.param

    def run(script, **figures):
        def with_doors(server):
            key = Client(server, path=path).key if kind == "account" else None
            mine, theirs = (path, None) if kind == "user" else (None, path)
            script(lambda: Client(server, key, path=mine), Client(server, path=theirs), kind)

        quota(kind, **figures)
        with_server(with_doors, socket=path)

    return run


def test_joining_new_tables_and_dropping_is_soon_refused(rude):
    def script(connect, ann, kind):
        for number in range(3):
            mal = connect()
            assert isinstance(mal.join(f"mal{number}", table=str(number)), Welcome)
            mal.close()
        assert f"too many seats for your {kind}" in connect().join("mal9", table="9").reason
        assert ann.join("ann", table="9") == Welcome(["ann"])

    rude(script, seats=3)


def test_one_holder_cannot_fill_a_table(rude):
    def script(connect, ann, kind):
        crowd = [connect() for _ in range(3)]
        *seated, refused = (mal.join(f"mal{n}") for n, mal in enumerate(crowd))
        assert seated == [Welcome(["mal0"]), Welcome(["mal1"])]
        assert f"too many seats at this table for your {kind}" in refused.reason
        assert ann.join("ann") == Welcome(["ann"])

    rude(script, seats_at_a_table=2)


def test_starting_and_leaving_games_cannot_fill_the_disk(rude):
    def script(connect, ann, kind):
        mal = connect()
        for table in "abc":
            assert mal.join("Mal", "dicey", table) == Welcome(["Mal"])
            mal.send(dicey.Start(), messages.Leave())
        assert f"too many unfinished tables for your {kind}" in mal.join("Mal", "dicey", "d").reason
        assert mal.join("Mal", "dicey", "a") == Welcome(["Mal"])
        assert ann.join("Ann", "dicey", "d") == Welcome(["Ann"])

    rude(script, stored_tables=3)


def test_games_and_joins_have_an_hourly_limit(rude):
    def script(connect, _, kind):
        mal = connect()
        mal.join("mal")
        for number in (1, 2):
            mal.send(boggle.Ready(True))
            mal.expect(boggle.View, lambda view: view.phase == "playing")
            mal.send(boggle.Done(number))
        assert f"too many games for your {kind}" in mal.expect(Refused).reason
        assert "too many games" in connect().join("mal").reason

    rude(script, games_an_hour=2)


def test_joining_and_leaving_has_an_hourly_limit(rude):
    def script(connect, _, kind):
        mal = connect()
        assert [mal.join("mal") for _ in range(2)] == [Welcome(["mal"])] * 2
        assert f"too many joins for your {kind}" in mal.join("mal").reason

    rude(script, joins_an_hour=2)


def test_an_address_gets_so_many_connections_and_new_names(with_server, path, quota):
    quota("address", connections=3, new_names_an_hour=1)

    def script(server):
        ann, bob = Client(server), Client(server)
        assert ann.join("ann") == Welcome(["ann"])
        assert "too many new names" in bob.join("bob").reason
        assert (again := Client(server, ann.key)).join("ann", "dicey") == Welcome(["ann"])
        assert "too many connections" in Client(server).admission.reason
        assert again.is_served()

    with_server(script, socket=path)


def test_what_counts_as_one_address():
    holder = peer.holder_of_address
    assert holder("127.0.0.9") == holder("::ffff:127.0.0.1") == holder("::1") == peer.LOOPBACK
    assert holder("2001:db8::1") == holder("2001:db8::2") != holder("192.0.2.1")


def test_a_login_name_is_kept_for_its_own_unix_user(with_server, path, monkeypatch):
    me = pwd.getpwuid(os.getuid())
    real = pwd.getpwnam
    monkeypatch.setattr(pwd, "getpwuid", lambda uid: {me.pw_uid: real("daemon")}[uid])

    def script(server):
        assert "kept for a user of this host" in Client(server).join("Daemon").reason
        assert "kept for a user" in Client(server, path=path).join("nobody").reason
        assert Client(server, path=path).join("daemon") == Welcome(["daemon"])
        assert Client(server, path=path).join("daemon", "dicey") == Welcome(["daemon"])  # a new key
        sql(server, "UPDATE names SET is_old = 1")
        assert "belongs to someone else" in Client(server, path=path).join("daemon").reason

    with_server(script, socket=path)


def test_work_is_put_off_once_a_group_has_had_its_share():
    share = TimeShare()
    share.charge(10, 10.001)
    assert share.wait(10.001) < 0
    share.charge(10.001, 10.101)
    assert share.wait(10.101) > 0.09


def test_every_request_gets_an_answer(server):
    requests = {
        "mboggle": [boggle.Word(9, b""), boggle.Done(9), boggle.Vote(9, 0, "yes")],
        "dicey": [dicey.Skip(9), dicey.Hinted("x"), dicey.Lift(9, ()), dicey.Filed("x")],
    }
    for game, late in requests.items():
        ann = Client(server)
        ann.join(game, game)
        ann.heard(())
        for request in [*late, messages.SeatBots([])]:
            ann.send(request, messages.Ping())
            assert ann.receive() != messages.Ping() == ann.receive()
        ann.send(messages.Leave(), late[0])
        assert "not at a table" in ann.expect(messages.Notice).text
