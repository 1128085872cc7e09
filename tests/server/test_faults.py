"""Faults that need the server in this process, to shorten a limit or to break a table."""

import socket
import time

import msgpack
from hypothesis import given
from hypothesis import strategies as st

from gameparlor.boggle import messages as boggle
from gameparlor.core import limits, lobby_messages, messages, wire
from gameparlor.core.messages import Refused, Welcome
from gameparlor.dicey import messages as dicey
from gameparlor.server import chores, linking, runner, serve
from gameparlor.server.config import Limits
from gameparlor.server.storage import matches
from tests.boggle.boards import TEARS
from tests.server.clients import Client
from tests.server.test_storage import enter, sql, start_round


def test_silent_clients_are_taken_for_dead(with_server, monkeypatch):
    monkeypatch.setattr(limits, "HELLO_SECONDS", 1)
    monkeypatch.setattr(limits, "SILENT_SECONDS", 1.5)

    def script(server):
        mute, ann = Client(server, hello=False), Client(server)
        assert "no hello" in mute.expect(Refused).reason
        assert "silent" in ann.expect(Refused).reason

    with_server(script)


def talk_until_a_deaf_client_is_gone(with_server, monkeypatch):
    for name in ("MESSAGE_BURST", "CHAT_BURST"):
        monkeypatch.setattr(limits, name, 10**6)

    def script(server):
        deaf, ann = Client(server), Client(server)
        deaf.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        deaf.join("deaf")
        ann.join("ann")
        deadline = time.monotonic() + 30
        while not (isinstance(view := ann.receive(), boggle.View) and not view.rows[0].present):
            assert time.monotonic() < deadline
            ann.send(messages.Say("🎲" * 200))

    with_server(script)


def test_a_client_that_does_not_read_is_dropped(with_server, monkeypatch, caplog):
    monkeypatch.setattr(limits, "UNSENT_BYTES", 1000)
    talk_until_a_deaf_client_is_gone(with_server, monkeypatch)
    assert "deaf #1 (address loopback) does not read" in caplog.text


def test_a_silent_client_is_dropped_though_it_never_reads_why(with_server, monkeypatch, caplog):
    for name, figure in {"UNSENT_BYTES": 2**30, "HELLO_SECONDS": 2, "SILENT_SECONDS": 3}.items():
        monkeypatch.setattr(limits, name, figure)
    talk_until_a_deaf_client_is_gone(with_server, monkeypatch)
    assert "does not read" not in caplog.text


def test_a_link_code_runs_out(with_server, monkeypatch):
    monkeypatch.setattr(linking, "LINK_MINUTES", 0)

    def script(server):
        code = Client(server).ask(lobby_messages.AskLinkCode(), lobby_messages.LinkCode).code
        reply = Client(server).ask(lobby_messages.Link(code), lobby_messages.LinkOffer)
        assert "too old" in reply.reason

    with_server(script)


def test_tables_and_names_have_limits(with_server, monkeypatch):
    monkeypatch.setattr(limits, "NAMES_PER_ACCOUNT", 1)

    def script(server):
        ann = Client(server)
        ann.join("ann")
        assert "--release" in ann.join("anne").reason
        assert "server is full" in Client(server).join("bob", table="other").reason

    with_server(script, limits=Limits(tables=1))


def test_a_casual_server_says_whose_it_is_and_exits_when_idle(with_server, monkeypatch, caplog):
    monkeypatch.setattr(serve, "CASUAL_IDLE_SECONDS", 2)

    def script(server):
        ann = Client(server)
        assert ann.greeting.casual_host == "host"
        ann.close()

    with_server(script, casual_host="host")
    assert "stopped" in caplog.text


def test_a_join_that_meets_a_fault_is_refused_and_logged(with_server, monkeypatch, caplog):
    monkeypatch.setattr(matches, "get_standing", lambda *_: 1 / 0)

    def script(server):
        ann = Client(server)
        assert "a fault in the server" in ann.join("ann").reason
        assert ann.is_served()

    with_server(script)
    assert "ZeroDivisionError" in caplog.text


def test_the_journal_is_trimmed_once_its_tables_are_stored(with_server, monkeypatch):
    for module in (runner, chores):
        monkeypatch.setattr(module, "CHECKPOINT_SECONDS", 0.2)

    def script(server):
        board, ann = start_round(server, "ann", board=TEARS)
        enter(ann, board, "tears")
        while list(server.data_dir.glob("parlor.journal.*")):
            assert ann.is_served()
            time.sleep(0.05)
        assert b"\xa5tears" in sql(server, "SELECT state FROM tables")[0][0]

    with_server(script)


EVERYTHING = (
    messages.REQUESTS
    | lobby_messages.REQUESTS
    | messages.TABLE_TALK
    | boggle.REQUESTS
    | dicey.REQUESTS
)
values = st.recursive(
    st.none() | st.integers(-9, 2**63) | st.floats() | st.text(max_size=5) | st.binary(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=4,
)
near_misses = st.sampled_from(sorted(EVERYTHING)).flatmap(
    lambda tag: st.fixed_dictionaries(
        {"t": st.just(tag) | values} | dict.fromkeys(EVERYTHING[tag].__struct_fields__, values)
    )
)


@given(st.binary() | near_misses.map(msgpack.packb) | st.just(b"\xdc\xff\xff" * 200))
def test_any_frame_is_a_typed_message_or_a_wire_error(body):
    try:
        message = wire.decode(body, EVERYTHING)
    except wire.WireError:
        return
    assert type(message) in EVERYTHING.values()
    assert wire.decode(wire.encode(message)[4:], EVERYTHING) == message


def test_frames_may_be_cut_anywhere(with_server):
    def script(server):
        ann = Client(server)
        ann.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        ann.join("ann")

        @given(st.lists(st.integers(0, 150), max_size=8))
        def check(cuts):
            data = wire.encode(messages.Ping()) * 9
            for start, end in zip([0, *sorted(cuts)], [*sorted(cuts), None], strict=True):
                ann.socket.sendall(data[start:end])
            assert [ann.expect(messages.Ping) for _ in range(9)] == [messages.Ping()] * 9

        check()

    with_server(script)


def test_an_empty_table_leaves_memory(with_server):
    def script(server):
        ann = Client(server)
        ann.join("ann", table="den")
        ann.send(messages.Leave())
        assert ann.join("ann", table="attic") == Welcome(["ann"])

    with_server(script, limits=Limits(tables=1))
