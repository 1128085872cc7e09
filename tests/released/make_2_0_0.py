"""Generated `2.0.0/`: a killed server's data directory, a backup, and its users' files.

It drives the real commands. To run it, check out commit ca3f8d9, run `make test` there, and
then, in that checkout:

    PYTHONPATH=. .venv/bin/python PATH/TO/make_2_0_0.py OUTPUT_DIRECTORY

| Table  | Game    | State                                                                   |
| ------ | ------- | ----------------------------------------------------------------------- |
| den    | mboggle | private; Ann and Bob in mid-round, with their words only in the journal |
| series | mboggle | Ann and Bob, after the first of two rounds                              |
|        | daily   | Ann has finished; Bob is in mid-round                                   |
| saved  | Dicey   | Cy's card, saved with two turns left                                    |
| family | Dicey   | private; Eve's card likewise. Her account was then linked into another. |

Ann-laptop and Eve-laptop hold linked keys. Mal is banned. Dee connects by SSH. Ann and Dee each
have an untimed board. `expected.json` and `*-top.txt` record what 2.0.0 accepted and printed.
All keys were generated for this fixture, and protect nothing.
"""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import msgpack

from gameparlor.boggle import Board, builtin, solve
from tools.harness import Server, Terminal, environment

BOXES = "abcdefghijklmmm"
TEARS = "tearsinlquedopam"
USER_DATA = ".local/share/gameparlor"
CONFIG = """\
ssh = "127.0.0.1:0"
public_host = "parlor.example.org"
message_of_the_day = "Welcome to the club"
reserved_names = ["boss"]
guests = false

[limits]
idle_minutes = 45

[limits.account]
seats = 12
"""


def start_terminal(user, *command):
    return stack.enter_context(Terminal(list(command), environment(work / user), cwd=work))


def run_command(user, *command):
    return subprocess.check_output(command, env=environment(work / user), text=True)


def run_admin(*arguments):
    return run_command("host", "parlor-admin", "--data-dir", server.data_dir, *arguments)


def join_table(name, game, *options):
    player = start_terminal(name, game, "--server", server.address, "--name", name, *options)
    if "--private" in options:
        player.wait_for(r"(?s)--code \S+ .*Esc close")
        codes[name] = re.search(r"--code (\S+)", player.text)[1]
        player.settle(0.7)
        player.type("\x1b")
        player.wait_until(lambda: "Esc close" not in player.text)
    player.wait_for("Ready|Start the game")
    return player


def start_ssh(command):
    options = "UserKnownHostsFile=/dev/null", "StrictHostKeyChecking=no", "IdentitiesOnly=yes"
    ssh = "ssh", "-t", "-F", "/dev/null", "-p", str(server.ssh_port), "-i", str(work / "Dee.key")
    return start_terminal("Dee", *ssh, *(f"-o{one}" for one in options), "Dee@127.0.0.1", command)


def quit_clients(*players):
    for player in players:
        player.type("\x03")
        player.wait_for_exit()


def start_round(*players):
    """Return the four-letter words of the tray."""
    for player in players:
        player.settle(0.7)
        player.type("y")
    for player in players:
        player.wait_for("enter word")
    letters = "".join(re.findall(r"│ ([A-Z])u? ", players[0].text)).lower()
    return [word for word in solve(Board(letters), builtin()) if len(word) == 4]


def submit_words(player, words):
    player.type(" ".join(words) + " ")
    player.wait_for(words[-1])
    return words


def play_round(ann, bob):
    words = start_round(ann, bob)
    submit_words(ann, words[:5])
    submit_words(bob, words[4:7])
    for player in (ann, bob):
        player.type("\x04")
    for player in (ann, bob):
        player.wait_for(r"Ready\?")


def play_dicey(player, name, turn_count):
    player.wait_for("Start the game")
    player.settle(0.7)
    player.type("\r")
    player.wait_for("roll 1")
    player.settle(0.7)
    for turn, box in enumerate(BOXES[:turn_count]):
        open_boxes = len(BOXES) - turn
        player.wait_until(lambda n=open_boxes: len(re.findall(r" \+\d+ ", player.text)) == n)
        player.type(box + "\r")
    player.wait_for(f"{name} scores" if turn_count == len(BOXES) else "roll 1")
    player.settle(0.7)
    quit_clients(player)


def play_untimed(player):
    player.wait_for("Press Space to start")
    player.type(" ")
    player.wait_for("Qu")
    submit_words(player, ["tear", "lanes"])
    player.settle(0.7)
    quit_clients(player)


def link_keys(issuer, user):
    parlor = "parlor", "--server", server.address, "--link"
    code = re.search(r"--link (\S+)", run_command(issuer, *parlor))[1]
    terminal = start_terminal(user, *parlor, code)
    terminal.wait_for(r"\(y/n\)")
    terminal.type("y\r")
    terminal.wait_for("Linked")


def read_table_state(table):
    with closing(sqlite3.connect(server.data_dir / "parlor.sqlite3")) as database:
        (value,) = database.execute("SELECT state FROM tables WHERE name = ?", [table])
    return msgpack.unpackb(value[0], strict_map_key=False)


def play_games():
    players = [join_table(name, "mboggle") for name in ("Ann", "Bob")]
    play_round(*players)
    quit_clients(*players, join_table("Mal", "mboggle"))
    run_admin("ban", "Mal")
    link_keys("Ann", "Ann-laptop")

    play_untimed(start_terminal("Ann", "boggle", "--untimed", TEARS))
    play_untimed(start_ssh(f"boggle --untimed {TEARS}"))
    play_dicey(start_ssh("dicey --name Dee"), "Dee", len(BOXES))
    play_dicey(join_table("Cy", "dicey", "--table", "saved"), "Cy", len(BOXES) - 2)
    play_dicey(join_table("Eve", "dicey", "--table", "family", "--private"), "Eve", len(BOXES) - 2)
    link_keys("Eve-laptop", "Eve")

    ann = join_table("Ann", "mboggle", "--daily")
    daily_words = start_round(ann)
    submit_words(ann, daily_words[:2])
    ann.type("\x04")
    ann.wait_for("You are 1st")
    quit_clients(ann)

    options = "--table", "series", "--rounds", "2"
    play_round(*(join_table(name, "mboggle", *options) for name in ("Ann", "Bob")))

    ann = join_table("Ann", "mboggle", "--table", "den", "--private")
    bob = join_table("Bob", "mboggle", "--table", "den", "--code", codes["Ann"])
    daily_bob = join_table("Bob", "mboggle", "--daily")
    start_round(daily_bob)
    words = start_round(ann, bob)
    expected = {
        "codes": {"den": codes["Ann"], "family": codes["Eve"]},
        "den_words": {"Ann": submit_words(ann, words[:2]), "Bob": submit_words(bob, words[1:5])},
        "daily_words": {"Ann": daily_words[:2], "Bob": submit_words(daily_bob, daily_words[1:4])},
        "host_key": re.search(r"SHA256:\S+", server.log)[0],
    }
    daily_bob.settle(0.7)
    return expected


def anonymize_host(path):
    """An event names the Unix user who ran parlor-admin."""
    with closing(sqlite3.connect(path, autocommit=True)) as database:
        database.execute("UPDATE events SET who = 'operator (the host)' WHERE kind = 'host'")
        database.execute("VACUUM")


def copy_files():
    # This also merges the write-ahead log into the database.
    anonymize_host(server.data_dir / "parlor.sqlite3")
    anonymize_host(output / "parlor.backup")
    players = read_table_state("den")["round"]["players"]
    assert not any(player["words"] for player in players.values()), "a checkpoint stored the words"
    transient = shutil.ignore_patterns("parlor.lock", "parlor.sock", "parlor.guests")
    shutil.copytree(server.data_dir, output / "server", ignore=transient)
    for journal in output.glob("server/parlor.journal.*"):
        journal.write_bytes(journal.read_bytes().rstrip(b"\0") + bytes(64))
    for user_data in work.glob(f"*/{USER_DATA}"):
        shutil.copytree(user_data, output / "users" / user_data.relative_to(work).parts[0])
    for name in ("parlor.toml", "Dee.key"):
        shutil.copy(work / name, output)


with tempfile.TemporaryDirectory() as directory, ExitStack() as stack:
    work, output = Path(directory), Path(sys.argv[1]).absolute()
    codes = {}  # of the private tables, by owner
    output.mkdir()
    (work / "parlor.toml").write_text(CONFIG)
    run_command("Dee", "ssh-keygen", "-t", "ed25519", "-N", "", "-C", "", "-f", work / "Dee.key")
    server = stack.enter_context(Server(work, "--config", str(work / "parlor.toml")))
    (output / "expected.json").write_text(json.dumps(play_games(), indent=1) + "\n")
    run_admin("backup", output / "parlor.backup")
    for game in ("mboggle", "dicey"):
        top = run_command("Ann", game, "--server", server.address, "--top")
        (output / f"{game}-top.txt").write_text(top)
    server.stop()
    copy_files()
