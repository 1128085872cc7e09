"""What release 2.0.0 stored opens whole, and each of its games can be played to the end.

make_2_0_0.py describes the fixture.
"""

import json
import re
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gameparlor.boggle import messages as boggle
from gameparlor.core import lobby_messages as lobby
from gameparlor.core import messages
from gameparlor.dicey import messages as dicey
from gameparlor.dicey.rules.card import Fill
from tests.released.test_1_0_0 import final_score, take_turn
from tests.server.clients import Client
from tools.harness import Server

FIXTURE = Path(__file__).with_name("2.0.0")
EXPECTED = json.loads((FIXTURE / "expected.json").read_text())
USER_DATA = ".local/share/gameparlor"


def get_today():
    return time.strftime("%F", time.gmtime())


def move_to_today(data_directory):
    """Make the stored games current: tables expire, and a daily game belongs to one day."""
    with closing(sqlite3.connect(data_directory / "parlor.sqlite3")) as database, database:
        (day,) = database.execute("SELECT max(day) FROM matches").fetchone()
        (saved_at,) = database.execute("SELECT max(saved_at) FROM tables").fetchone()
        today, offset = get_today(), time.time() - saved_at
        database.execute("UPDATE tables SET saved_at = saved_at + ?", [offset])
        database.execute("UPDATE matches SET ended_at = ended_at + ?", [offset])
        database.execute(
            "UPDATE matches SET day = ?1, table_name = ?1 WHERE day IS NOT NULL", [today]
        )
        (state,) = database.execute("SELECT state FROM tables WHERE game = 'daily'").fetchone()
        state = state.replace(day.encode(), today.encode())  # equal lengths keep the msgpack valid
        database.execute("UPDATE tables SET state = ? WHERE game = 'daily'", [state])
    return today


def copy_server_data(directory):
    shutil.copytree(FIXTURE / "server", directory / "server")
    return move_to_today(directory / "server")


def start_server(directory):
    return Server(directory, "--config", str(FIXTURE / "parlor.toml"))


@pytest.fixture
def server(tmp_path):
    day = copy_server_data(tmp_path)
    with start_server(tmp_path) as server:
        server.fixture_day = day
        yield server


def connect(server, user):
    key = bytes.fromhex((FIXTURE / "users" / user / "key").read_text())
    return Client(server, Ed25519PrivateKey.from_private_bytes(key))


def join_table(server, name, game, table, **options):
    client = connect(server, name)
    assert client.join(name, game, table, **options) == messages.Welcome([name])
    return client


def copy_user_data(directory, user):
    return shutil.copytree(FIXTURE / "users" / user, directory / user / USER_DATA)


def finish_round(players, round_number):
    for player in players:
        player.send(boggle.Done(round_number))
    return players[0].expect(boggle.View, lambda view: view.phase == "inviting")


def assert_leaderboards_are_unchanged(server, run):
    for game in ("mboggle", "dicey"):
        output = run(game, "--server", server.address, "--top")[1]
        expected = (FIXTURE / f"{game}-top.txt").read_text()
        assert (
            [line.split() for line in output.splitlines()[:-1]]
            == [  # less the footnote
                line.split() for line in expected.splitlines()[:-1]
            ]
        )


def test_the_records_settings_and_host_key_are_unchanged(server, run):
    assert_leaderboards_are_unchanged(server, run)
    ann = connect(server, "Ann")
    matches = ann.ask(lobby.AskHistory(), lobby.History).matches
    assert [match.game for match in matches] == ["mboggle", "daily", "dicey", "mboggle"]
    assert ann.admission.message_of_the_day == "Welcome to the club"
    assert "reserved" in ann.join("Boss").reason
    assert EXPECTED["host_key"] in server.log


def test_names_linked_keys_and_the_ban_are_in_force(server):
    assert "belongs to someone else" in Client(server).join("Ann").reason
    for name in ("Ann", "Eve"):
        assert connect(server, f"{name}-laptop").join(name) == messages.Welcome([name])
    assert "banned" in connect(server, "Mal").admission.reason


def test_a_private_round_ends_with_the_words_from_the_journal(server):
    stranger = Client(server)
    assert "code" in stranger.join("Zed", table="den").reason
    players = [join_table(server, name, "mboggle", "den") for name in ("Ann", "Bob")]
    for player, words in zip(players, EXPECTED["den_words"].values(), strict=True):
        assert player.expect(boggle.AcceptedWords).words == words
    view = finish_round(players, 1)
    assert {row.name: row.tray for row in view.rows} == {"Ann": 1, "Bob": 3}
    welcome = stranger.join("Zed", table="den", code=EXPECTED["codes"]["den"])
    assert welcome == messages.Welcome(["Zed"])


def test_a_series_is_played_to_its_end(server):
    players = [join_table(server, name, "mboggle", "series") for name in ("Ann", "Bob")]
    for player in players:
        player.send(boggle.Ready(True))
    for player in players:
        player.expect(boggle.View, lambda view: view.phase == "playing")
    view = finish_round(players, 2)
    assert (view.series_played, view.series) == (2, {"Ann": 4, "Bob": 2})


def change_fixture(directory, statement):
    with closing(sqlite3.connect(directory / "server/parlor.sqlite3")) as database, database:
        return database.execute(statement).fetchall()


@pytest.mark.parametrize(
    "deletion", ["DELETE FROM tables WHERE game = 'daily'", "UPDATE matches SET day = NULL"]
)
def test_a_days_tray_is_kept_from_either_a_finished_or_an_unfinished_try(tmp_path, deletion):
    day = copy_server_data(tmp_path)
    ((detail,),) = change_fixture(tmp_path, "SELECT detail FROM matches WHERE day IS NOT NULL")
    change_fixture(tmp_path, deletion)
    with start_server(tmp_path):
        deals = change_fixture(tmp_path, "SELECT day, deal FROM daily_deals")
    assert deals == [(day, json.loads(detail)["letters"])]


def test_a_name_that_2_0_0_released_or_left_behind_in_a_rename_can_be_banned(tmp_path, run):
    copy_server_data(tmp_path)
    change_fixture(tmp_path, "UPDATE names SET account = NULL WHERE name = 'Ann'")
    change_fixture(tmp_path, "DELETE FROM names WHERE name = 'Bob'")
    with start_server(tmp_path) as server:
        for name in ("Ann", "Bob"):
            assert run("parlor-admin", "--data-dir", server.data_dir, "ban", name)[0] == 0
            assert "banned" in connect(server, name).admission.reason


def test_a_daily_round_ends_and_is_ranked_against_the_stored_result(server):
    bob = join_table(server, "Bob", "daily", "lounge")
    assert bob.expect(boggle.AcceptedWords).words == EXPECTED["daily_words"]["Bob"]
    bob.send(boggle.Done(1))
    standing = bob.expect(boggle.DailyStanding)
    ann_standing = join_table(server, "Ann", "daily", "lounge").expect(boggle.DailyStanding)
    if get_today() != server.fixture_day:
        pytest.skip("midnight passed during the test")
    assert standing.ranking == [("Bob", 3), ("Ann", 2)]
    assert (ann_standing.place, ann_standing.words) == (2, EXPECTED["daily_words"]["Ann"])


def test_a_bookmark_leads_to_a_saved_dicey_game_which_can_be_finished(server, terminal, tmp_path):
    user_data = copy_user_data(tmp_path, "Cy")
    (bookmark,) = json.loads((user_data / "unfinished.json").read_text())
    # Another spelling of the address, so that the client takes it for another server.
    bookmark |= {"server": [f"localhost:{server.port}", None], "at": time.time()}
    (user_data / "unfinished.json").write_text(json.dumps([bookmark]))
    cy = terminal("dicey", "--server", server.address, "--name", "Cy", user="Cy")
    cy.wait_for("unfinished game of dicey")
    cy.type("r\r")
    cy.wait_for("roll 1")
    cy.settle(0.7)  # Enter is ignored just after a game appears
    for boxes_left in (2, 1):
        take_turn(cy, "Cy", boxes_left)
    score = final_score(cy, "Cy")
    assert (user_data / "dicey/Cy.DAT").read_text().endswith(f",{score},finished\n")


def test_a_private_dicey_game_can_be_finished_after_its_account_was_linked(server):
    eve = join_table(server, "Eve", "dicey", "family")
    step = -1
    for row in (13, 14):
        step = eve.expect(
            dicey.View, lambda view, last=step: view.playing and view.step > last
        ).step
        eve.send(dicey.Play(step, Fill(row)))
    result = eve.expect(dicey.CardResult)
    (match,) = eve.ask(lobby.AskHistory("Eve"), lobby.History).matches
    assert [(player.name, player.score) for player in match.players] == [("Eve", result.score)]


def finish_untimed_board(player):
    player.wait_for("Press Space|Qu")
    if "Qu" not in player.text:
        player.type(" ")
    player.wait_for(r"(?s)2 words, 3 points.*lanes")
    player.type("\x04")
    player.wait_for("(?i)missed")


def test_an_untimed_board_can_be_finished(terminal, tmp_path):
    path = copy_user_data(tmp_path, "Ann") / "boggle/solo.json"
    finish_untimed_board(ann := terminal("boggle", "--untimed", user="Ann"))
    ann.wait_until(lambda: json.loads(path.read_text())["records"])
    (record,) = json.loads(path.read_text())["records"].values()
    assert record["recent"] == [3]


@pytest.mark.skipif(not shutil.which("ssh"), reason="needs OpenSSH's client")
def test_an_ssh_user_has_their_scores_and_their_untimed_board(server, terminal, run, tmp_path):
    key = Path(shutil.copy(FIXTURE / "Dee.key", tmp_path))
    key.chmod(0o600)
    ssh = ["ssh", "-F", "/dev/null", "-p", str(server.ssh_port), "-i", str(key)]
    ssh += ["-oUserKnownHostsFile=/dev/null", "-oStrictHostKeyChecking=no", "-oIdentitiesOnly=yes"]
    (score,) = re.findall(r"Dee .* (\d+)\n", (FIXTURE / "dicey-top.txt").read_text())
    assert re.search(rf"Dee .*\b{score}\b", run(*ssh, "Dee@127.0.0.1", "dicey --stats")[1])
    finish_untimed_board(terminal(*ssh, "-t", "Dee@127.0.0.1", "boggle --untimed"))


def test_the_backup_restores_into_a_new_directory(run, tmp_path):
    restore = "parlor-admin", "--data-dir", "server", "restore", FIXTURE / "parlor.backup"
    assert run(*restore) == (0, "", "")
    move_to_today(tmp_path / "server")
    with start_server(tmp_path) as server:
        assert_leaderboards_are_unchanged(server, run)
        assert "banned" in connect(server, "Mal").admission.reason
        players = [join_table(server, name, "mboggle", "den") for name in ("Ann", "Bob")]
        assert finish_round(players, 1).round == 1
