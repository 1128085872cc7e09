"""The real commands, in pseudo-terminals, against a real server."""

import re

from gameparlor.dicey.rules.scoring import ROWS
from tests.boggle.boards import TEARS


def answer(terminal, key, outcome):
    """Keys are dropped just after the bell, so press until one is taken."""
    for _ in range(20):
        terminal.settle(0.7)
        if re.search(outcome, terminal.text):
            return
        terminal.type(key)
    raise AssertionError(terminal.text)


def test_two_people_play_mboggle_from_the_name_prompt_to_the_next_ready(terminal, server):
    command = "mboggle", "--server", server.address, "-t", "4", "--board", TEARS
    ann, bob = terminal(*command), terminal(*command, user="bob")
    for player, keys in ((ann, "\r"), (bob, "Rob\r")):
        player.wait_for("What is your name")
        player.type(keys)
        player.wait_for(r"Ready\? \(y, n, q\)")
    ann.type("y")
    bob.type("y")
    for player, words in ((ann, "\x13tear tears inle "), (bob, "tear\rlean ")):  # with a stray ^S
        player.wait_for("Qu")
        player.type(words)
    bob.wait_for('Is "inle" a word')
    ann.wait_for("ann .* --------")
    answer(bob, " ", "Ready")
    for player in (ann, bob):
        player.wait_for(r"(?s)ann +3 +3 +1 +3.0 +1000 invited.*Cancelled: tear.*Ready\?")
        assert b"\a" in player.output
    answer(ann, "t", "Leaderboard")
    bob.type("q")
    assert bob.wait_for_exit() == 0
    assert bob.is_restored
    ann.wait_until(lambda: "Rob left" in server.log)


def test_a_second_terminal_may_take_the_seat_or_another_name(terminal, server):
    command = "mboggle", "--server", server.address, "--name", "ann"
    first = terminal(*command)
    first.wait_for("Ready")
    second, third = terminal(*command), terminal(*command)
    second.wait_for("Move the seat here")
    second.type("ntwin\r")
    first.wait_for("twin")
    third.wait_for("Move the seat here")
    third.type("m")
    third.wait_for("Ready")
    assert first.wait_for_exit() == 1
    assert b"mboggle: your seat has moved" in first.output
    stranger = terminal(*command, user="mal")
    assert stranger.wait_for_exit() == 1
    assert b"belongs to someone else" in stranger.output
    assert stranger.is_restored


def wait_for_turn(terminal, turn):
    terminal.wait_until(lambda: len(re.findall(r" \+\d+ ", terminal.text)) == len(ROWS) - turn)


def test_a_whole_game_of_dicey_by_mouse(terminal, server, tmp_path):
    ann = terminal("dicey", "--server", server.address, "--name", "Ann", "--data-dir", "scores")
    ann.wait_for("Start the game")
    ann.click(*ann.place_of("Start the game"))
    wait_for_turn(ann, 0)
    ann.click(*ann.place_of("[2]"))
    ann.wait_for("↑2↑")
    ann.click(*ann.place_of("Roll Dice"))
    ann.wait_for("roll 2 of 3")
    top = ann.place_of("Aces")[1]
    for row, box in enumerate(ROWS):
        wait_for_turn(ann, row)
        x, y = 5 if row % 2 else 23, top + row + (0 if box.is_upper else 2)
        scores_nothing = " +0 " in ann.screen.display[y][:26]
        ann.click(x, y)
        if scores_nothing:
            ann.wait_for("Click again")
            ann.click(x, y)
    ann.wait_for(r"Ann scores \d+(?s:.*)Costliest decisions")
    score = re.search(r"Ann scores (\d+)", ann.text)[1]
    assert (tmp_path / "scores/Ann.DAT").read_text().endswith(f",{score},finished\n")
    ann.click(*ann.place_of("Game"))
    ann.wait_for("Exit")
    ann.click(*ann.place_of("Exit"))
    assert ann.wait_for_exit() == 0
    assert ann.is_restored


def test_a_whole_game_of_dicey_across_two_terminals_by_keys(terminal, server):
    players = []
    for name in ("Ann", "Bob"):
        players.append(terminal("dicey", "--server", server.address, "--name", name, user=name))
        players[0].wait_for(name)
    players[1].wait_for("Start the game")
    for player in players:
        player.type("\r")
    players[1].wait_for("roll 1")
    players[1].settle(0.6)  # Enter is ignored just after a game has started
    for turn, box in enumerate("abcdefghijklmmm"):
        for name, player in zip(("Ann", "Bob"), players, strict=True):
            player.wait_for(f"{name} · roll 1 of 3")
            wait_for_turn(player, turn)
            player.type("13\r")
            player.wait_for(f"{name} · roll 2 of 3")
            player.type(box + "\r")
            player.wait_until(lambda: "roll 2 of 3" not in player.text)  # noqa: B023
    for player in players:
        player.wait_for(r"(wins|share the win) with \d+")
        player.wait_until(lambda: len(re.findall(r"- +\d+\.0 ", player.text)) == 2)  # noqa: B023


def test_bots_come_at_the_level_asked_for_and_the_server_from_the_environment(terminal, server):
    command = "mboggle", "--name", "ann", "--bots", "2", "--level", "easy"
    ann = terminal(*command, PARLOR_SERVER=server.address)
    ann.wait_for(r"Ada \(bot\).* easy.*\n.*Bit \(bot\).* easy")
    assert "ann #1 (address loopback) joined" in server.log
