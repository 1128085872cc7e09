"""What release 1.0.0 stored opens whole, and each of its games can be played to the end."""

import re
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tools.harness import Server

FIXTURE = Path(__file__).with_name("1.0.0")
BOXES = "abcdefghijklmmm"


def copy_server_data(folder):
    shutil.copytree(FIXTURE / "server", folder / "server")
    with closing(sqlite3.connect(folder / "server/parlor.sqlite3")) as database, database:
        database.execute("UPDATE tables SET saved_at = ?", [time.time()])  # not 30 days old


class Club:
    def __init__(self, server, folder, terminal, run):
        self._server, self._folder, self._terminal, self._run = server, folder, terminal, run

    def sit(self, game, table, name):
        command = game, "--server", self._server.address, "--table", table, "--name", name
        return self._terminal(*command, user=name)

    def top(self, game):
        return self._run(game, "--server", self._server.address, "--top")[1]

    def changes(self, game):
        """For each name whose line has changed: rating gained, games added, points added."""
        before, after = (
            standings((FIXTURE / f"{game}-top.txt").read_text()),
            standings(self.top(game)),
        )
        return {
            name: tuple(
                round(new - old)
                for new, old in zip(row, before.get(name, (1000, 0, 0)), strict=True)
            )
            for name, row in after.items()
            if row != before.get(name)
        }

    def scores(self, name):
        path = self._folder / name / f".local/share/gameparlor/dicey/{name}.DAT"
        cards = re.findall(r"Z,(\d+),(\w+)", path.read_text()) if path.exists() else []
        return [(int(score), result) for score, result in cards]


def standings(top):
    rows = re.findall(r"(?m)^ *\d+ +(\w+) +(\d+)\?? +(\d+) +([\d.]+)", top)
    return {name: (int(rating), int(n), int(n) * float(mean)) for name, rating, n, mean in rows}


@pytest.fixture
def club(tmp_path, terminal, run):
    copy_server_data(tmp_path)
    for name in ("Ann", "Bob", "Cy"):
        shutil.copytree(FIXTURE / name, tmp_path / name / ".local/share/gameparlor")
    with Server(tmp_path) as server:
        yield Club(server, tmp_path, terminal, run)


def take_turn(player, name, boxes_left):
    def is_their_turn():
        previews = re.findall(r" \+\d+ ", player.text)
        return f"{name} · roll 1 of 3" in player.text and len(previews) == boxes_left

    player.wait_until(is_their_turn)
    player.type(BOXES[-boxes_left] + "\r")


def final_score(player, name):
    player.wait_for(rf"{name} +\d+ +[-\d.]+ +\d+\.\d")
    return int(re.search(rf"{name} +(\d+) +[-\d.]+ +\d+\.\d", player.text)[1])


def test_both_leaderboards_are_as_they_were(club):
    for game in ("mboggle", "dicey"):
        rows = club.top(game).replace("?", "").splitlines()[:-1]  # less the provisional marks
        was = (FIXTURE / f"{game}-top.txt").read_text().splitlines()
        assert list(map(str.split, rows)) == list(map(str.split, was))


def test_its_games_count_as_rated(tmp_path, run):
    copy_server_data(tmp_path)
    with closing(sqlite3.connect(tmp_path / "server/parlor.sqlite3")) as database, database:
        database.execute("UPDATE standings SET games = 5 WHERE name = 'Ann'")
    with Server(tmp_path) as server:
        top = run("mboggle", "--server", server.address, "--top")[1]
    assert re.findall(r"(\w+) +\d+\?", top) == ["Bob"]  # the only provisional name


def test_a_name_still_belongs_to_its_key(club, terminal, tmp_path):
    shutil.rmtree(tmp_path / "Cy")
    stranger = club.sit("mboggle", "lounge", "Cy")
    assert stranger.wait_for_exit() == 1
    assert b"belongs to someone else" in stranger.output
    club.sit("mboggle", "lounge", "Ann").wait_for(r"Ann .* 895 invited")


def test_a_round_in_play_ends_with_its_words(club):
    players = [club.sit("mboggle", "round", name) for name in ("Ann", "Bob")]
    for player in players:
        player.wait_for(r"(?s)Cancelled: adiate.*Ready\?")
    changes = club.changes("mboggle")
    assert changes == {"Ann": (-81, 1, 3), "Bob": (81, 1, 14)}


def test_a_vote_goes_on_with_the_votes_that_were_cast(club):
    ann, bob, cy = (club.sit("mboggle", "vote", name) for name in ("Ann", "Bob", "Cy"))
    for voter, word, key in ((cy, "crala", "y"), (cy, "ldnnc", "n"), (bob, "ldnnc", "n")):
        voter.wait_for(f'Is "{word}" a word')
        time.sleep(0.7)  # keys are dropped just after the question appears
        voter.type(key)
    ann.wait_for(r"Ready\?")
    # Ann's 6 points win, but the 2 that were voted in count toward no average.
    assert club.changes("mboggle") == {"Ann": (116, 1, 4), "Bob": (-16, 1, 5), "Cy": (-107, 1, 1)}


def test_a_dicey_game_goes_on_with_its_computer_player(club):
    players = {name: club.sit("dicey", "dice", name) for name in ("Ann", "Bob")}
    for boxes_left in (2, 1):
        for name, player in players.items():
            take_turn(player, name, boxes_left)
    scores = {name: final_score(player, name) for name, player in players.items()}
    assert "Ada (medium bot) wins" in players["Ann"].text
    changes = club.changes("dicey")
    for name, score in scores.items():
        assert changes[name][1:] == (1, score)
        assert club.scores(name)[-1] == (score, "finished")


def test_a_card_that_was_counted_before_its_game_ended_counts_once(club):
    ann, bob = (club.sit("dicey", "last", name) for name in ("Ann", "Bob"))
    ann.wait_for("roll 1")
    take_turn(bob, "Bob", 1)
    assert (final_score(ann, "Ann"), final_score(bob, "Bob")) == (66, 61)
    assert club.changes("dicey") == {"Ann": (81, 0, 0), "Bob": (-81, 1, 61)}
    assert club.scores("Ann") == [(86, "won"), (66, "won")]


def test_an_unfinished_card_can_be_finished(club):
    cy = club.sit("dicey", "unfinished", "Cy")
    cy.wait_for("Start the game")
    cy.type("\r")
    cy.wait_for(r"(?s)Twos +2 .*Fours +\+8")  # with the dice that it had
    for boxes_left in range(12, 0, -1):
        take_turn(cy, "Cy", boxes_left)
    score = final_score(cy, "Cy")
    assert club.changes("dicey") == {"Cy": (0, 1, score)}
    assert club.scores("Cy") == [(score, "finished")]


def test_an_unfiled_card_reaches_its_score_file(club):
    bob = club.sit("dicey", "unfiled", "Bob")
    assert final_score(bob, "Bob") == 67
    assert club.scores("Bob") == [(78, "finished"), (67, "finished")]
    assert club.changes("dicey") == {}
