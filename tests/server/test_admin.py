"""parlor-admin, and the settings file."""

import csv
import io
import json
import os
import signal
import time

import pytest

from gameparlor.boggle import messages as boggle
from gameparlor.core import keys, messages
from gameparlor.core import lobby_messages as lobby
from gameparlor.core.messages import Notice, Refused, Said, Say, Welcome
from tests.boggle.boards import TEARS
from tests.server.clients import Client
from tests.server.test_storage import enter, finish_round, sql, start_round
from tests.server.test_tables import by_door, server, sit  # noqa: F401
from tools.harness import ASCII_LOCALE, Server

# ruff: noqa: F811


@pytest.fixture
def admin(server, run):
    def admin(*arguments):
        status, out, err = run("parlor-admin", "--data-dir", server.data_dir, *arguments)
        assert bool(status) == bool(err) == (err.count("\n") == 1)
        return out or err

    return admin


def play(server, *names, **settings):
    _, *players = start_round(server, *names, **settings)
    finish_round(*players)
    players[0].expect(boggle.View, lambda view: view.phase == "inviting")
    return players


def test_the_host_sees_who_is_where_and_what_has_happened(server, admin):
    (ann,) = sit(server, "ann", table="den", private=True)
    Client(server).join("root")
    assert "at tables     1" in admin("status")
    assert "ann" in admin("who").split("address loopback  mboggle table 'den'")[0]
    assert "den    gathering, private  ann" in admin("tables")
    admin("announce", "back", "soon")
    assert ann.expect(Said) == Said("[the host]", "back soon")
    admin("kick", "ANN")
    assert "has put you out" in ann.expect(Refused).reason
    assert "nobody called" in admin("kick", "ann")
    events = admin("events")
    for text in ("ann #1 (address loopback)", "joined", "is reserved", "(the host)", "kicked ANN"):
        assert text in events


def test_a_ban_holds_at_every_door_and_across_a_restart_until_it_is_pardoned(server, admin):
    (mal := by_door(server, "socket")).join("mal")
    admin("ban", "mal", "--for", "7d")
    assert "you are banned from this parlor, until 20" in mal.expect(Refused).reason
    server.stop()
    server.start()
    vouch = messages.Vouch(mal.key.public_key().public_bytes_raw(), "192.0.2.9")
    by_ssh = Client(server, path=server.data_dir / "parlor.sock", vouch=vouch)
    for again in (
        Client(server, mal.key),
        by_ssh,
        by_door(server, "socket"),
    ):  # the last, a new key
        assert "banned" in again.admission.reason
    admin("pardon", "mal")
    assert Client(server, mal.key).join("mal2") == Welcome(["mal2"])
    assert "neither banned nor muted" in admin("pardon", "mal")


def test_a_ban_runs_out_and_goes_with_a_link(server, admin):
    mal, friend = sit(server, "mal", "friend")
    code = mal.ask(lobby.AskLinkCode(), lobby.LinkCode).code
    admin("ban", "mal", "--for", "1h")
    assert "banned" in friend.ask(lobby.Link(code, confirmed=True)).reason
    assert "banned" in Client(server, friend.key).admission.reason
    sql(server, "UPDATE sanctions SET until = until - 3601")
    assert Client(server, friend.key).join("mal", table="den") == Welcome(["mal"])


@pytest.mark.parametrize("target", ["192.0.2.7", "mal (guest)"])
def test_a_ban_of_an_address_stops_only_guests_and_new_accounts(server, admin, target):
    ann, guest = by_door(server, "ssh"), by_door(server, "ssh", guest=True)
    ann.join("ann")
    guest.join("mal")
    assert "(address 192.0.2.7) until the host lifts it" in admin("ban", target)
    assert "banned" in guest.expect(Refused).reason
    assert ann.is_served()
    for as_guest in (False, True):
        assert "banned" in by_door(server, "ssh", guest=as_guest).admission.reason


def test_a_muted_player_is_told_and_is_not_heard(server, admin):
    ann, mal = sit(server, "ann", "mal")
    admin("mute", "mal", "--for", "1h")
    for client in (mal, Client(server, mal.key)):
        client.join("mal")
        assert "The host has muted you, until" in client.ask(Say("boo"), Notice).text
    assert not ann.heard(Said)


def test_rename_moves_a_record_and_release_passes_on_only_the_standings(server, admin, run):
    def ask(*command):
        return run(*command, "--server", server.address)[1]

    ann, bob = play(server, "ann", "bob")
    assert 'another "bob" has a seat' in admin("rename", "ann", "bob")
    admin("rename", "ann", "Zed")
    admin("release", "bob")
    assert ann.expect(Welcome).names == ["Zed"]
    bob.close()
    sit(server, "ann", "bob", table="den")
    assert sorted(line.split()[1] for line in ask("mboggle", "--top").split("\n")[1:3]) == [
        "Zed",
        "bob",
    ]
    assert (
        ask("parlor", "--history", "ann")
        == ask("parlor", "--history", "bob")
        == "No matches yet.\n"
    )
    (match,) = json.loads(ask("parlor", "--history", "zed", "--json"))
    assert match["players"][0] == {"name": "Zed", "score": 0, "outcome": "won", "rating_change": 0}


def test_the_house_words_come_before_the_dictionary(server, admin):
    admin("allow", "ÍNLE")
    admin("deny", "téars", "léan")
    server.stop()
    server.start()
    board, ann = start_round(server, "ann", board=TEARS)
    enter(ann, board, "inle", "tears")
    finish_round(ann)
    results = ann.expect(boggle.Results)
    assert results.doubtful == {"not allowed here": "tears"}
    assert "lean" not in results.common.split()
    assert ann.expect(boggle.View).rows[0].tray == 1


def test_export_keeps_text_as_text_and_a_new_season_deletes_nothing(server, admin, run):
    play(server, "=1+1", "a;@b", table="-x")
    admin("new-season")
    assert "No ranked games" in run("mboggle", "--top", "--server", server.address)[1]
    assert len(sql(server, "SELECT * FROM past_standings")) == 2
    text = admin("export")
    assert '"a;@b"' in text
    assert [(row["name"], row["table"]) for row in csv.DictReader(io.StringIO(text))] == [
        *(("'=1+1", "'-x"), ("a;@b", "'-x"))
    ]
    assert json.loads(admin("export", "--json"))["players"][0]["name"] == "=1+1"


def test_what_programs_read_is_utf8_in_any_locale(server, run):
    players = play(server, "Zoë")
    commands = [
        ["parlor-admin", "--data-dir", server.data_dir, "export"],
        ["parlor-admin", "--data-dir", server.data_dir, "export", "--json"],
        ["parlor", "--server", server.address, "--history", "--json"],
        ["parlor", "--server", server.address, "--who", "--json"],
    ]
    for command in commands:
        assert "Zoë" in run(*command, **ASCII_LOCALE)[1]
    assert "Zo?" in run("parlor", "--server", server.address, "--who", **ASCII_LOCALE)[1]
    del players  # who stayed at their table for --who


def test_backup_and_restore(server, admin, tmp_path):
    (ann,) = sit(server, "ann")
    assert admin("backup", "copy") == ""
    sit(server, "bob")
    assert "in use by another server" in admin("restore", "copy")
    server.stop(signal.SIGTERM)
    assert "no server is running" in admin("status")
    (tmp_path / "junk").write_bytes(b"junk" * 999)
    assert "not a database" in admin("restore", "junk")
    owner = 4321 if os.getuid() == 0 else os.getuid()
    os.chown(server.data_dir, owner, -1)
    assert "parlor.replaced." in admin("restore", "copy")
    assert (server.data_dir / "parlor.sqlite3").stat().st_uid == owner
    assert b"bob" in next(server.data_dir.glob("parlor.replaced.*/parlor.sqlite3")).read_bytes()
    server.start()
    assert sql(server, "SELECT name FROM names") == [("ann",)]
    assert Client(server, ann.key).join("ann") == Welcome(["ann"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gests = false", "there is no setting `gests`"),
        ("guests = 'no'", "`guests`"),
        ("[limits.address]\nsets = 1", "limits.address.sets"),
        ("[limits.user]\nseats = 0", "limits.user.seats"),
        ("ssh = 'here'", "[HOST:]PORT"),
        ("port = ", "line 1"),
        ("authorized_keys = 'parlor.toml'", "line 1: this is not a public key"),
    ],
)
def test_a_bad_settings_file_is_one_line_that_names_the_fault(run, tmp_path, text, cause):
    (tmp_path / "parlor.toml").write_text(text + "\n")
    status, _, err = run("parlor-server", "--config", "parlor.toml")
    assert (status, err.count("\n")) == (1, 1)
    assert cause in err


def test_settings_are_reloaded_and_a_bad_file_leaves_the_old_ones(tmp_path):
    def reload(text, outcome):
        config.write_text(text)
        server.process.send_signal(signal.SIGHUP)
        while outcome not in server.log:
            assert server.process.poll() is None
            time.sleep(0.02)

    (config := tmp_path / "parlor.toml").write_text("\ufeffport = 1\nmessage_of_the_day = 'Hello'")
    with Server(tmp_path, "--config", str(config), "--socket", str(tmp_path / "s")) as server:
        ann = Client(server)
        assert ann.admission.message_of_the_day == "Hello"  # and the flag's port has won
        line = keys.as_authorized_key(ann.key.public_key().public_bytes_raw())
        (tmp_path / "members").write_text(f"# friends\r\nno-pty {line} ann@home\r\n")
        reload(
            "guests = false\nauthorized_keys = 'members'\nreserved_names = ['boss']", " reloaded"
        )
        reload("guests = maybe", "nothing was reloaded")
        assert "reserved" in Client(server, ann.key).join("Boss").reason
        assert "takes no guests" in by_door(server, "ssh", guest=True).admission.reason
        for door in ("tcp", "ssh"):
            assert "ask its host to add ssh-ed25519 AAAA" in by_door(server, door).admission.reason
        assert by_door(server, "socket").join("local") == Welcome(["local"])
