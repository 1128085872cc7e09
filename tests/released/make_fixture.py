"""Made the folder `1.0.0/`: a server's data and three homes, as that release left them.

It plays the real commands, and takes three minutes. To run it, check out commit 169c4ff, run
`make test` there, and then, in that checkout:

    PYTHONPATH=. .venv/bin/python PATH/TO/make_fixture.py FOLDER

| Table          | Game    | Left as                                                     |
| -------------- | ------- | ----------------------------------------------------------- |
| round          | mboggle | Ann and Bob, with words in and seconds to go                |
| vote           | mboggle | two of Ann's words in doubt; Bob has voted once, Cy has not |
| dice           | Dicey   | Ann, Bob and a computer, two turns from the end             |
| last           | Dicey   | Ann's card is complete and counted; Bob has one turn left   |
| unfinished     | Dicey   | Cy's card, put aside after three turns                      |
| unfiled        | Dicey   | Bob's finished card, which is not in his score file         |
"""

import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from gameparlor.boggle import Board, builtin, solve
from tools.harness import Server, Terminal, environment

BOXES = "abcdefghijklmmm"


def sit(game, table, *names, options=()):
    players = []
    for name in names:
        command = [game, "--server", server.address, "--table", table, "--name", name, *options]
        player = stack.enter_context(Terminal(command, environment(work / name), cwd=work))
        player.name = name
        player.wait_for("Ready|Start the game")
        players.append(player)
    return players


def leave(*players):
    for player in players:
        player.type("\x03")
        player.wait_for_exit()


def start_round(players):
    for player in players:
        player.type("y")
    for player in players:
        player.wait_for("enter word")
    faces = re.findall(r"│ (\w\w?) +(?=│)", players[0].text)
    board = Board("".join(face[0] for face in faces))
    words = solve(board, builtin())
    rows = (board.read(range(start, start + 5)) for start in range(0, 25, 5))
    return words, [row for row in rows if row not in words]


def enter(player, words):
    player.type(" ".join(words) + " ")


def take_turns(players, boxes):
    for box in boxes:
        for player in players:
            player.wait_for(f"{player.name} · roll 1 of 3")
            player.type(box + "\r")
            player.settle(0.1)


def play_out_two_games():
    ann, bob = players = sit("mboggle", "lounge", "Ann", "Bob", options=["-t", "3"])
    words, _ = start_round(players)
    enter(ann, words[:9])
    enter(bob, words[6:10])
    ann.wait_for("Ready")
    leave(*players)
    players = sit("dicey", "lounge", "Ann", "Bob")
    players[0].type("\r")
    take_turns(players, BOXES)
    leave(*players)


def leave_dicey_games():
    (cy,) = sit("dicey", "unfinished", "Cy")
    cy.type("\r")
    take_turns([cy], BOXES[:3])
    leave(cy)
    leave(*sit("dicey", "unfinished", "Ann"))  # a newcomer puts the deserted game aside

    (bob,) = sit("dicey", "unfiled", "Bob", options=["--data-dir", "broken"])
    shutil.rmtree(work / "broken")
    (work / "broken").touch()
    bob.type("\r")
    take_turns([bob], BOXES)
    leave(bob)

    players = sit("dicey", "last", "Ann", "Bob")
    players[0].type("\r")
    take_turns(players, BOXES[:-1])
    take_turns(players[:1], BOXES[-1])

    players = sit("dicey", "dice", "Ann", "Bob", options=["--bots", "1"])
    players[0].type("\r")
    take_turns(players, BOXES[:-2])


def leave_a_vote():
    ann, bob, cy = players = sit("mboggle", "vote", "Ann", "Bob", "Cy", options=["-t", "3"])
    words, nonsense = start_round(players)
    enter(ann, words[:2] + nonsense[:2])
    enter(bob, words[2:5])
    enter(cy, words[4:6])
    bob.wait_for("a word\\?")
    time.sleep(1)
    bob.type("y")
    bob.wait_for("votes yes")


with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
    work, out = Path(folder), Path(sys.argv[1])
    server = stack.enter_context(Server(work))
    play_out_two_games()

    ann, bob = players = sit("mboggle", "round", "Ann", "Bob")
    words, _ = start_round(players)
    bell = time.monotonic() + 180
    enter(ann, words[:3])
    enter(bob, words[2:12])
    leave_dicey_games()
    while time.monotonic() < bell - 15:
        ann.settle()
        bob.settle()
    leave_a_vote()

    out.mkdir()
    for game in ("mboggle", "dicey"):
        command = [game, "--server", server.address, "--top"]
        top = subprocess.check_output(command, env=environment(work / "Ann"))
        (out / f"{game}-top.txt").write_bytes(top)
    time.sleep(bell - 3 - time.monotonic())
    server.stop(signal.SIGTERM)
    (out / "server").mkdir()
    shutil.copy(server.data_dir / "parlor.sqlite3", out / "server")
    for name in ("Ann", "Bob", "Cy"):
        shutil.copytree(work / name / ".local/share/gameparlor", out / name)
