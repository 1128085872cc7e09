"""The SSH door, with real clients on loopback."""

import asyncio
import os
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import asyncssh
import pytest

from gameparlor import storing
from gameparlor.core.keys import key_of_ssh_blob
from gameparlor.dicey.files import namefile
from gameparlor.errors import ParlorError
from gameparlor.frontends.ssh import limits
from gameparlor.frontends.ssh.directories import UserDirectories
from gameparlor.frontends.ssh.prompt import LineEditor
from tests.boggle.boards import TEARS
from tests.server.test_ssh_workers import wait_until
from tests.server.test_storage import sql
from tests.test_play import answer, wait_for_turn
from tools.harness import Server

pytestmark = pytest.mark.skipif(not shutil.which("ssh"), reason="needs OpenSSH's client")


@pytest.fixture
def server(tmp_path, request):
    (config := tmp_path / "parlor.toml").write_text(getattr(request, "param", ""))
    with Server(tmp_path, "--ssh", "127.0.0.1:0", "--config", str(config)) as server:
        yield server


@pytest.fixture
def ssh(server, tmp_path):
    """The command for a user, who has a key unless they are a guest."""

    def command(user, *words, options=(), kind="ed25519"):
        key = tmp_path / f"{user}.key"
        if kind and not key.exists():
            subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", "", "-f", key], check=True)
        line = ["ssh", "-F", "/dev/null", "-p", str(server.ssh_port), "-oLogLevel=ERROR", *options]
        line += ["-oUserKnownHostsFile=/dev/null", "-oStrictHostKeyChecking=no", "-oSendEnv=*"]
        line += ["-i", str(key), "-oIdentitiesOnly=yes"] if kind else ["-oPubkeyAuthentication=no"]
        return [*line, f"{user}@127.0.0.1", *words]

    return command


def connect(server, user="mal", **options):
    options.setdefault("client_keys", [asyncssh.generate_private_key("ssh-ed25519")])
    return asyncssh.connect(
        "127.0.0.1",
        server.ssh_port,
        username=user,
        known_hosts=None,
        config=None,
        agent_path=None,
        **options,
    )


def test_a_visitor_is_in_a_round_within_three_keys_and_plays_it_against_a_local(
    ssh, server, terminal
):
    bob = terminal("mboggle", "--server", server.address, "--name", "bob", "--board", TEARS)
    bob.wait_for("Ready")
    ann = terminal(*ssh("ann"))
    ann.wait_for("mboggle lounge +gathering bob")
    ann.type("\r")
    ann.wait_for("Ready")
    for player in (ann, bob):
        player.type("y")
    ann.wait_for("enter word")
    ann.paste("tears\nlean")
    ann.resize(120, 40)
    ann.wait_for("─{8}┬")
    bob.wait_for("enter word")
    for player in (ann, bob):
        player.type("\x04")
    bob.wait_for(r"ann \+3")
    assert b"\a" in ann.output
    answer(ann, "q", "Open a table")
    ann.settle(0.6)
    ann.type("q")
    assert ann.wait_for_exit() == 0
    assert ann.is_restored


def test_a_whole_game_of_dicey_against_a_local_and_the_score_is_kept(ssh, server, terminal):
    bob = terminal("dicey", "--server", server.address, "--name", "Bob", user="bob")
    bob.wait_for("Start the game")
    ann = terminal(*ssh("ann", "dicey --name Ann", options=["-t"], kind="ecdsa"))
    ann.wait_for("Start the game")
    ann.click(*ann.place_of("Start the game"))
    bob.wait_for("Ready: Ann")
    bob.type("\r")
    ann.wait_for("♪ Rattle")
    ann.settle(0.6)
    for turn, box in enumerate("abcdefghijklmmm"):
        for name, player in (("Bob", bob), ("Ann", ann)):
            player.wait_for(f"{name} · roll 1 of 3")
            wait_for_turn(player, turn)
            player.type(box + "\r")
            player.wait_until(lambda: f"{name} · roll" not in player.text)  # noqa: B023
    ann.wait_for(r"Ann +\d+ +- +\d+\.0")
    (scores,) = server.data_dir.glob("parlor.visitors/*/dicey/Ann.DAT")
    assert re.search(r",\d+,(won|finished)", scores.read_text())


def test_a_report_prints_and_exits_and_connecting_stores_nothing(ssh, run, server):
    assert run(*ssh("ann", "mboggle --list")) == (0, "No tables are open.\n", "")
    assert run(*ssh("ann", "parlor --who --json")) == (0, '{"tables":[],"idle":[]}\n', "")
    assert "usage: dicey" in run(*ssh("ann", "dicey --help"))[1]
    assert run(*ssh("ann", "boggle")) == (
        1,
        "",
        "boggle: playing needs a terminal: add -t to your ssh command\n",
    )
    assert not sql(server, "SELECT * FROM keys")
    assert not (server.data_dir / "parlor.visitors").exists()


def test_the_host_key_is_made_once_is_private_and_is_logged(server):
    key = server.data_dir / "parlor.ssh-host-key"
    fingerprint = subprocess.check_output(["ssh-keygen", "-lf", key], text=True).split()[1]
    assert (fingerprint in server.log, key.stat().st_mode & 0o777) == (True, 0o600)
    server.stop(signal.SIGTERM)
    server.start()
    assert fingerprint in server.log


def test_it_gives_games_and_nothing_else(server):
    refused = {
        "sh": "there is no shell",
        "cat /etc/passwd": "there is no shell",
        "scp -t .": "there is no shell",
        "parlor-admin status": "there is no shell",
        "mboggle --list; id": "unrecognized",
        "mboggle --server=127.0.0.1:1 --list": "--server cannot be used over SSH",
        "parlor --server unix:x --who": "--server cannot be used",
        "dicey --data-dir x": "--data-dir cannot be used",
        "boggle --dic x": "--dict cannot be used",
        "boggle -Bb x": "-b cannot be used",
        "boggle --define zzzz": "there is no definition",
        "boggle -d": "-d cannot be used",
        "mboggle 'x": "not closed",
        "x" * 2000: "at most",
    }

    async def script():
        for command, cause in refused.items():
            async with connect(server) as mal:
                done = await mal.run(command)
                assert (done.exit_status, done.stdout, done.stderr.count("\n")) == (1, "", 1)
                assert cause in done.stderr
        async with connect(server) as mal:
            with pytest.raises(asyncssh.ChannelOpenError, match="refused"):
                await mal.open_connection("127.0.0.1", server.port)
            with pytest.raises(asyncssh.ChannelOpenError, match="refused"):
                await mal.open_unix_connection(str(server.data_dir / "parlor.sock"))
            with pytest.raises(asyncssh.ChannelListenError, match="Failed to create"):
                await mal.forward_remote_port("127.0.0.1", 0, "127.0.0.1", server.port)
            with pytest.raises(asyncssh.ChannelOpenError, match="request failed"):
                await mal.start_sftp_client()
        async with connect(server) as mal:
            for _ in range(limits.CHANNELS_PER_CONNECTION):
                await mal.create_process(term_type="xterm")
            with pytest.raises(asyncssh.ChannelOpenError, match=r"(?i)session"):
                await mal.create_process(term_type="xterm")

    asyncio.run(script())


def test_a_key_that_is_only_offered_is_not_the_visitors(ssh, server, terminal, tmp_path):
    terminal(*ssh("ann", "mboggle --name ann", options=["-t"])).wait_for("Ready")
    public, private = tmp_path / "ann.key.pub", tmp_path / "mal.key"
    ssh("mal")

    async def script():
        offered = asyncssh.load_keypairs(str(private))[0]  # which signs, but not as ann
        offered.public_data = asyncssh.read_public_key(public).public_data
        async with connect(server, client_keys=[offered], kbdint_auth=True, password="") as mal:
            return await mal.run("mboggle --release ann")

    assert "you do not hold" in asyncio.run(script()).stderr


def test_a_guest_is_asked_for_no_password_and_is_told_about_keys(ssh, terminal):
    guest = terminal(*ssh("Mary Ann", kind=None))
    guest.wait_for(r"(?s)you are Mary Ann \(guest\).*An SSH key")
    assert b"assword" not in guest.output


async def screen_of(server, until, command=None, **options):
    async with connect(server, "ann") as ann, asyncio.timeout(30):
        process = await ann.create_process(command, encoding=None, **options)
        return await process.stdout.readuntil(until)


@pytest.mark.parametrize(
    ("options", "has", "lacks"),
    [
        ({"term_type": "never-heard-of", "term_size": (0, 0)}, ["╭".encode(), b"38;5"], []),
        ({"term_type": "xterm", "term_size": (2**31, 2**31)}, [b"38;5"], []),
        (
            {"term_type": "xterm", "env": {"LANG": "C", "NO_COLOR": "1"}},
            [b"+-"],
            [b"\xe2", b"38;5"],
        ),
    ],
)
def test_the_terminal_and_the_variables_are_the_visitors(server, options, has, lacks):
    screen = asyncio.run(screen_of(server, b"help", **options))
    assert [part for part in has + lacks if part in screen] == has


def test_a_link_joins_a_local_key_and_an_ssh_key(ssh, run, server, terminal):
    terminal("mboggle", "--server", server.address, "--name", "ann").wait_for("Ready")
    code = re.search(r"--link (\S+)", run("parlor", "--server", server.address, "--link")[1])[1]
    link = ssh("laptop", f"parlor --link {code}")
    assert run(*link, stdin=b"n\n")[2].endswith("parlor: nothing was linked\n")
    status, out, err = run(*link, stdin=b"y\n")
    assert (status, "That account has ann" in err, out) == (
        0,
        True,
        "Linked. Both keys now hold: ann\n",
    )
    terminal(*ssh("laptop")).wait_for("you are ann")


@pytest.fixture
def set_members(server, ssh, tmp_path):
    """Make the server members-only. Each keyword is a user, and its value their line's options."""

    def set_members(**options_by_user):
        lines = []
        for user, options in options_by_user.items():
            ssh(user)  # generates the key
            lines.append(f"{options} {(tmp_path / f'{user}.key.pub').read_text()}")
        (tmp_path / "members").write_text("".join(lines))
        (tmp_path / "parlor.toml").write_text("authorized_keys = 'members'\nguests = false")
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "reloaded" in server.log)

    return set_members


def test_member_is_admitted_with_a_later_key_or_a_linked_key(ssh, run, set_members, tmp_path):
    code = re.search(r"--link (\S+)", run(*ssh("ann", "parlor --link"))[1])[1]
    assert run(*ssh("laptop", f"parlor --link {code}"), stdin=b"y")[0] == 0
    set_members(ann="")
    other_keys = []
    for index in range(7):  # more than asyncssh's default number of attempts
        ssh(f"other{index}")
        other_keys += ["-i", str(tmp_path / f"other{index}.key")]
    for user in ("ann", "laptop"):
        command = ssh(user, "mboggle --list", options=other_keys)
        assert run(*command) == (0, "No tables are open.\n", "")


def test_members_file_options_and_the_line_for_a_non_member(
    ssh, run, server, set_members, tmp_path
):
    set_members(
        expired='expiry-time="20200101"',
        authority="cert-authority",
        remote='from="192.0.2.0/24"',
        ann='from="127.0.0.1",restrict,command="exec ssh-agent bash -l"',
    )
    assert "line 2: cert-authority" in server.log
    assert run(*ssh("ann", "mboggle --list")) == (0, "No tables are open.\n", "")
    for user in ("expired", "authority", "remote", "stranger"):
        result = run(*ssh(user, "parlor --who"))
        line = " ".join((tmp_path / f"{user}.key.pub").read_text().split()[:2])
        assert result == (
            1,
            "",
            "parlor: this parlor is for members, and your key is unlisted, expired or not for this"
            f" address: ask its host to add {line}\n",
        )


def test_name_held_by_a_later_key_says_how_to_choose_the_key(ssh, terminal, tmp_path):
    (ann := terminal(*ssh("ann", "mboggle --name ann", options=["-t"]))).wait_for("Ready")
    ann.hang_up()
    ssh("other")
    options = ["-t", "-i", str(tmp_path / "other.key")]
    terminal(*ssh("ann", "mboggle --name ann", options=options)).wait_for("IdentitiesOnly")


def test_link_prompt_survives_a_resize_and_reads_a_whole_line(ssh, run, terminal):
    code = re.search(r"--link (\S+)", run(*ssh("ann", "parlor --link"))[1])[1]
    command = ssh("laptop", f"parlor --link {code}", options=["-t"])
    for keys, expected in (("y\x03", "nothing was linked"), ("n\x7fyes\r", r"(?s)yes.*Linked")):
        (laptop := terminal(*command)).wait_for(r"\(y/n\)")
        laptop.resize(100, 30)
        assert run(*ssh("bob", "mboggle --list"))[0] == 0
        laptop.type(keys)
        laptop.wait_for(expected)


@pytest.mark.parametrize(
    ("data", "expected_line", "expected_echo"),
    [
        (b"y", None, "y"),
        (b"yes\r\n", "yes", "yes"),
        (b"yikes\n", "yikes", "yikes"),
        (b"y\x03", "", "y"),
        (b"\x04", "", ""),
        (b"\x7fno\x15y\r", "y", "no\b \b\b \by"),
        ("是\x7f\x1b\r".encode(), "", "是\b \b\b \b"),
        (b"y" + b"\0" * 2000, "", "y"),
    ],
    ids=range(8),
)
def test_line_editor(data, expected_line, expected_echo):
    echoed = []
    editor = LineEditor(echoed.append)
    editor.feed(data)
    assert (editor.line, "".join(echoed)) == (expected_line, expected_echo)


def test_command_that_is_not_utf8_gets_one_line(ssh, run):
    expected = 1, "", "parlor: the command contains bytes that are not UTF-8\n"
    for kind in ("ed25519", None):
        assert run(*ssh("ann", os.fsdecode(b"parlor --link \xff"), kind=kind)) == expected


def test_username_may_contain_an_emoji(ssh, terminal):
    terminal(*ssh("ann😀")).wait_for("you are ann😀")


def test_control_master_carries_several_sessions(ssh, run, terminal):
    options = ["-oControlMaster=auto", "-oControlPath=control.sock"]
    (master := terminal(*ssh("ann", options=options))).wait_for("you are ann")
    status, output, errors = run(*ssh("ann", "mboggle --list", options=options))
    assert (status, output, errors) == (0, "No tables are open.\n", "")
    assert master.process.poll() is None


def test_guest_needs_batch_mode_off(ssh, run):
    for setting, expected_status in (("yes", 255), ("no", 0)):
        command = ssh("ann", "parlor --who", options=[f"-oBatchMode={setting}"], kind=None)
        assert run(*command)[0] == expected_status


def test_guest_in_solo_play_is_told_that_records_are_not_kept(ssh, terminal):
    terminal(*ssh("ann", "boggle", options=["-t"], kind=None)).wait_for("records are not kept")


def test_a_killed_worker_comes_back_no_word_is_lost_and_none_outlives_the_server(
    ssh, server, terminal
):
    command = ssh("ann", f"mboggle --name ann --board {TEARS}", options=["-t"])
    (ann := terminal(*command)).wait_for("Ready")
    ann.type("y")
    ann.wait_for("enter word")
    ann.type("tears \thi\r")
    ann.wait_for("ann: hi")
    for pid in server.worker_pids:
        os.kill(pid, signal.SIGKILL)
    ann.wait_for_exit()
    (ann := terminal(*command)).wait_for(r"(?s)tears.*enter word")
    workers = server.worker_pids
    server.stop()
    assert ann.wait_for_exit() == 1
    assert ann.is_restored
    assert b"mboggle: the server has stopped" in ann.output.rpartition(b"?1049l")[2]

    def is_running(pid):
        with Path(f"/proc/{pid}/stat").open() as stat:
            return stat.read().split()[2] != "Z"

    ann.wait_until(lambda: not any(Path(f"/proc/{p}").exists() and is_running(p) for p in workers))


@pytest.mark.parametrize("server", ["limits.idle_minutes = 1"], indirect=True)
def test_an_idle_visitor_is_warned(ssh, terminal):
    terminal(*ssh("ann")).wait_for(r"Press a key within \d+ s")


def test_a_visitor_who_reads_nothing_and_floods_keys_costs_little_and_delays_nobody(
    server, ssh, terminal
):
    async def script():
        async with connect(server) as mal:
            process = await mal.create_process(term_type="xterm", encoding=None, window=4096)
            await process.stdout.readuntil(b"help")
            process.channel.pause_reading()
            for _ in range(200):
                process.stdin.write(b"\x0c")
                await asyncio.sleep(0.003)
            await asyncio.to_thread(terminal(*ssh("ann")).wait_for, "you are ann")
            process.channel.resume_reading()
            process.stdin.write(b"\x03")
            return await process.stdout.read()

    assert len(asyncio.run(script())) < 2 * limits.UNREAD_BYTES  # 200 frames would be 600 KB


def test_connections_that_run_nothing_are_limited_for_each_address(tmp_path):
    with Server(tmp_path, "--ssh", "127.0.0.1:0", "--socket", str(tmp_path / "s")) as server:
        count = limits.ARRIVING_FROM_AN_ADDRESS * 4 + 5  # with four workers, at most
        crowd = [socket.create_connection(("127.0.0.1", server.ssh_port), 30) for _ in range(count)]
        greeted = sum(one.recv(4).startswith(b"SSH") for one in crowd)
        assert limits.ARRIVING_FROM_AN_ADDRESS <= greeted <= count - 5


def test_only_directories_that_are_created_count_against_an_address(tmp_path):
    directories = UserDirectories(tmp_path)

    async def script():
        for _ in range(limits.NEW_FOLDERS_PER_HOUR + 5):
            with directories.reserve(b"reports only", "192.0.2.1"):
                pass
        for index in range(limits.NEW_FOLDERS_PER_HOUR):
            with directories.reserve(b"%d" % index, "192.0.2.1") as directory:
                assert directories.get_storage_warning(directory) is None
                directory.mkdir(parents=True)
        with directories.reserve(b"new", "192.0.2.1") as directory:
            assert "will not be kept" in directories.get_storage_warning(directory)
        for key, origin in ((b"0", "192.0.2.1"), (b"new", "192.0.2.2")):
            with directories.reserve(key, origin) as directory:
                assert directories.get_storage_warning(directory) is None

    asyncio.run(script())


def test_user_whose_records_cannot_be_kept_is_asked_before_playing(ssh, server, terminal, tmp_path):
    command = ssh("ann", "dicey --name Ann", options=["-t"])
    key = key_of_ssh_blob(asyncssh.read_public_key(tmp_path / "ann.key.pub").public_data)
    with UserDirectories(server.data_dir).reserve(key, None) as directory:
        directory.mkdir(parents=True)
        (directory / "scores").write_bytes(bytes(limits.FILE_BYTES - 2000))
    (ann := terminal(*command)).wait_for(r"(?s)may not be kept.*Play anyway")
    ann.type("n\r")
    assert ann.wait_for_exit() == 0
    (ann := terminal(*command)).wait_for("Play anyway")
    ann.type("y\r")
    ann.wait_for("Start the game")


def test_a_visitors_files_have_a_quota(tmp_path, monkeypatch):
    monkeypatch.setattr(storing, "_quotas", {})
    storing.set_quota(tmp_path, 12)
    namefile.add(tmp_path / "key/dicey", "Christophe")
    with pytest.raises(ParlorError, match="have reached"):
        namefile.add(tmp_path / "key/dicey", "Bob")
    assert namefile.read(tmp_path / "key/dicey")[0] == ["Christophe"]
