import asyncio
import os
import signal
import socket
import stat
import tempfile
import threading
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gameparlor.client import discovery
from gameparlor.client.address import Address
from gameparlor.client.connection import Connection, UnreachableError
from gameparlor.core import messages, wire
from gameparlor.server import listeners
from tools.harness import Server

KEY = Ed25519PrivateKey.generate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_addresses():
    assert Address.parse("host") == Address("host", 26445)
    assert Address.parse("tls://[::1]:9") == Address("::1", 9, tls=True)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("mboggle --nonsense", "unrecognized"),
        ("mboggle --server host:99999", "HOST[:PORT]"),
        ("mboggle --server http://host", "HOST[:PORT]"),
        ("mboggle --name \x1b[2J", "printable"),
        ("mboggle --board abc", "3 letters"),
        ("mboggle --size 5x5 --board " + "a" * 16, "but --size is 5x5"),
        ("mboggle -t 0", "from 1 to"),
        ("mboggle", "needs a terminal"),
        ("mboggle --list --server 127.0.0.1:1", "Connection refused"),
        ("dicey --name a/b", "letters, digits"),
        ("dicey --name a --name b --bots 5", "at most 6"),
        ("dicey --card aces=1", "need --advise"),
        ("parlor-server --port x", "not a number"),
        ("parlor-server --tls-cert x", "go together"),
        ("parlor-server --tls-cert x --tls-key y", "No such file"),
        ("parlor-server --data-dir /dev/null/x", "Not a directory"),
        ("parlor-server --free-name x", "no server's data"),
    ],
)
def test_bad_input_gets_one_line(run, command, cause):
    status, out, err = run(*command.split())
    assert (status, out) == (1, "")
    assert err.startswith(f"{command.split()[0]}: ")
    assert err.removesuffix("\n").isprintable()
    assert cause in err


@pytest.mark.parametrize(
    ("greeting", "cause"),
    [
        (wire.encode(messages.Greeting(99)), "protocol 99"),
        (b"SSH-2.0-x\r\n", "not a parlor-server"),
    ],
)
def test_the_wrong_kind_of_server(terminal, greeting, cause):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=lambda: listener.accept()[0].sendall(greeting), daemon=True).start()
        ann = terminal("mboggle", "--server", f"127.0.0.1:{listener.getsockname()[1]}")
        assert ann.wait_for_exit() == 1
    assert cause.encode() in ann.output
    assert ann.is_restored


def test_the_key_is_private_and_carries_names_to_another_home(run, server, terminal, tmp_path):
    terminal("mboggle", "--server", server.address, "--name", "ann").wait_for("Ready")
    key = tmp_path / "ann/.local/share/gameparlor/key"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (key, key.parent)] == [0o600, 0o700]
    release = "mboggle", "--server", server.address, "--release", "ann"
    assert run(*release, user="bob")[0] == 1
    key.copy(tmp_path / "bob/.local/share/gameparlor/key")
    assert run(*release, user="bob")[0] == 0


def test_a_server_that_hangs_is_noticed(server):
    async def script():
        connection = await Connection.open(Address("127.0.0.1", server.port), KEY)
        server.process.send_signal(signal.SIGSTOP)
        with pytest.raises(UnreachableError):
            await connection.receive(patience=0.2)

    asyncio.run(script())


@pytest.fixture
def casual(tmp_path, monkeypatch):
    """Casual servers on a port of their own. Gives a way to kill those that were started."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(discovery, "SYSTEM", Address.of_socket(tmp_path / "none/parlor.sock"))
    monkeypatch.setattr(discovery, "LOCAL", Address("127.0.0.1", 1))
    monkeypatch.setattr(discovery, "CASUAL", Address("127.0.0.1", free_port()))
    started, start = [], discovery._start
    monkeypatch.setattr(discovery, "_start", lambda: started.append(start()) or started[-1])

    def kill_all():
        for process in started:
            process.kill()
            process.wait()

    yield kill_all
    kill_all()


def test_two_clients_at_once_share_a_casual_server_and_revive_it(casual):
    async def script():
        ann, bob = (discovery.ServerFinder(None, KEY) for _ in range(2))
        first, second = await asyncio.gather(ann.connect(), bob.connect())
        await first.ask(messages.Join("mboggle", "t", ["ann"], b""), messages.Welcome)
        assert (await second.ask(messages.ListTables("mboggle"), messages.Tables)).tables
        by_address = discovery.ServerFinder(discovery.CASUAL, KEY)
        await by_address.connect()
        casual()
        bob.server = bob.server._replace(casual_host="someone else")
        for finder in (by_address, bob):
            with pytest.raises(UnreachableError):  # of any cause: another test may take the port
                await finder.connect()
        assert await ann.connect()

    asyncio.run(script())


def test_an_unfinished_game_on_ones_own_casual_server_is_offered(casual, terminal, tmp_path):
    port = discovery.CASUAL.port
    script = f"""from gameparlor.client import discovery as d; from gameparlor.dicey.cli import main
d.LOCAL, d.CASUAL = d.Address("127.0.0.1", 1), d.Address("127.0.0.1", {port})
start = d._start
d._start = lambda: print((server := start()).pid, file=open("pids", "a"), flush=True) or server
main()"""

    def dicey(user):
        return terminal("python", "-c", script, "--name", user, user=user)

    def kill_servers():
        for pid in (tmp_path / "pids").read_text().split():
            os.kill(int(pid), signal.SIGKILL)
        (tmp_path / "pids").write_text("")

    try:
        for user in ("ann", "bob"):
            (player := dicey(user)).wait_for("Start the game")
            player.type("\r")
            player.wait_for("roll 1")
            player.type("m\r")
            player.wait_for("scored")
            if user == "ann":
                player.type("\x03")
                player.wait_for_exit()
                kill_servers()
        (ann := dicey("ann")).wait_for(r"(?s)on your own casual server.*join bob's casual server")
        ann.type("\r")
        ann.wait_for(r"m Dumper +\d+ ")
        assert "bob" not in ann.text.split("Help")[-1]
    finally:
        kill_servers()


def test_a_game_on_a_server_that_is_down_is_spoken_of_before_a_new_one(terminal, server, tmp_path):
    ann = terminal("dicey", "--server", server.address, "--name", "Ann")
    ann.wait_for("Start the game")
    ann.type("\r")
    ann.wait_until((tmp_path / "ann/.local/share/gameparlor/unfinished.json").exists)
    server.stop()
    (tmp_path / "other").mkdir()
    with Server(tmp_path / "other") as other:
        ann = terminal("dicey", "--server", other.address, "--name", "Ann")
        ann.wait_for("Resume it")
        ann.type("r\r")
        ann.wait_for("That server is not running")
        ann.type("j\r")
        ann.wait_for("Start the game")


@pytest.mark.skipif(os.getuid() != 0, reason="only root can make such a folder")
def test_the_systems_socket_is_trusted_only_where_no_user_could_have_made_it(
    casual, monkeypatch, tmp_path
):
    async def find(folder):
        monkeypatch.setattr(discovery, "SYSTEM", Address.of_socket(Path(folder) / "parlor.sock"))
        return (await discovery.ServerFinder(None, KEY).connect()).address

    with tempfile.TemporaryDirectory(dir="/run") as folder:
        with pytest.raises(UnreachableError, match=folder):  # the host's server, and it is down
            asyncio.run(find(folder))
        with Server(tmp_path, "--socket", f"{folder}/parlor.sock"):
            assert asyncio.run(find(folder)) == discovery.SYSTEM
            os.chmod(folder, 0o777)
            assert asyncio.run(find(folder)) == discovery.CASUAL


def test_a_host_name_that_does_not_exist_is_called_that_on_any_system(monkeypatch):
    def as_on_macos(*_, **__):
        raise socket.gaierror(8, "nodename nor servname provided")

    monkeypatch.setattr(socket, "getaddrinfo", as_on_macos)
    with pytest.raises(UnreachableError, match="no such host"):
        asyncio.run(Connection.open(Address("parlour.invalid"), KEY))


def test_a_silent_address_does_not_keep_the_next_from_being_tried(server, monkeypatch):
    with socket.create_server(("127.0.0.1", 0), backlog=0) as silent:
        place = silent.getsockname()
        filling = socket.create_connection(place)  # its queue is now full
        both = [place, ("127.0.0.1", server.port)]
        found = [(socket.AF_INET, socket.SOCK_STREAM, 6, "", address) for address in both]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
        assert asyncio.run(Connection.open(Address("parlor.invalid"), KEY))
        filling.close()


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6")
def test_listening_on_every_ipv6_address_takes_ipv4_too():
    (listener,) = listeners.listen("::", 0)
    with listener:
        assert not listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)


def test_a_key_file_that_others_can_read_is_made_private(run, server, tmp_path):
    command = "mboggle", "--server", server.address, "--list"
    run(*command)
    (key := tmp_path / "ann/.local/share/gameparlor/key").chmod(0o644)
    assert run(*command)[0] == 0
    assert stat.S_IMODE(key.stat().st_mode) == 0o600


def test_an_idle_client_pings(terminal):
    impatient = "from gameparlor.core import limits; limits.PING_SECONDS = 0.1"
    impatient += "; from gameparlor.boggle.mboggle_cli import main; main()"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        terminal("python", "-c", impatient, "--server", f"127.0.0.1:{listener.getsockname()[1]}")
        client, _ = listener.accept()
        client.settimeout(10)
        client.sendall(
            wire.encode(messages.Greeting(messages.VERSION)) + wire.encode(messages.Admitted())
        )
        heard = b""
        while heard.count(wire.encode(messages.Ping())) < 2:
            heard += (data := client.recv(4096))
            assert data


def test_a_client_comes_back_after_a_clean_restart(terminal, server):
    ann = terminal("mboggle", "--server", server.address, "--name", "ann")
    ann.wait_for("Ready")
    server.stop(signal.SIGTERM)
    ann.wait_for("the server is stopping: reconnecting")
    server.start()
    ann.wait_for("Back at the table")
