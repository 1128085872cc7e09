"""Reports and the host's commands, over a million matches and with 10,000 players seated."""

import asyncio
import gc
import random
import resource
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from argparse import Namespace
from contextlib import closing
from pathlib import Path

import uvloop

from bench import crowd
from bench.report import report
from bench.server import probing
from gameparlor.boggle.messages import Done, Settings, Word
from gameparlor.boggle.table.scoring import RoundDetail
from gameparlor.core import lobby_messages, messages
from gameparlor.core.effects import Journal
from gameparlor.core.match import Match, Member, Outcome, Result
from gameparlor.games import GAMES
from gameparlor.server.storage import database, matches
from gameparlor.server.storage.journal import JournalFile
from tools.harness import Server, environment

MATCHES, NAMES = 1_000_000, 50_000
DAILY_PLAYERS, DAILY_WORDS = 10_000, 25
ACTS = (
    *("status", "announce hello", "kick p1", "mute p2", "ban p3", "pardon p3", "ban 192.0.2.7"),
    *("rename h1 first", "release h2", "allow inle", "deny tears", "new-season"),
)
SSH = "ssh -F none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=error"


def make_history(folder: Path) -> None:
    folder.mkdir()
    database.upgrade(folder, GAMES)
    with closing(database.connect(folder)) as connection, database.transaction(connection):
        connection.executescript(f"""
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {MATCHES})
            INSERT INTO matches (id, game, table_name, ended_at, standard, settings, detail)
                SELECT i, 'mboggle', 'lounge', i, 1, '{{}}', '{{}}' FROM n;
            INSERT INTO accounts (id) SELECT id FROM matches LIMIT {NAMES};
            INSERT INTO names (folded, name, account, look, folded_look)
                SELECT 'h' || id, 'h' || id, id, look_of('h' || id), look_of('h' || id)
                FROM accounts;
            INSERT INTO results (match, seat, name, account, score, outcome, assisted, best_word)
                SELECT id, seat, 'h' || ((id + seat) % {NAMES} + 1), (id + seat) % {NAMES} + 1,
                    id % 97, 'lost', 0, 'word'
                FROM matches, (SELECT 0 AS seat UNION SELECT 1);
            INSERT INTO standings (game, name, games, points, best, best_word)
                SELECT 'mboggle', name, count(*), sum(score), max(score), 'word'
                FROM results GROUP BY name;
        """)
        _play_todays_board(connection)


def _play_todays_board(connection: sqlite3.Connection) -> None:
    words = crowd.words_on(crowd.RICHEST_TRAY)[1]
    for account in range(1, DAILY_PLAYERS + 1):
        name = f"h{account}"
        detail = RoundDetail(crowd.RICHEST_TRAY, {name: random.sample(words, DAILY_WORDS)}, {})
        result = Result(name, Member(account), account % 97, Outcome.FINISHED)
        match = Match(Settings(), False, [result], detail, day=time.strftime("%F", time.gmtime()))
        matches.record(connection, "daily", "", time.time(), match, private=False)


async def daily(server: Server) -> None:
    player = crowd.DailyPlayer("late", "lounge")
    took = await crowd.seat([player], server.port) + await crowd.until(lambda: player.standings)
    report(f"the daily board after {DAILY_PLAYERS:,} others: to Ready?", f"{took * 1000:.0f} ms")
    took = await crowd.start_rounds([player], 1)
    report("  to its tray", f"{took * 1000:.0f} ms")
    player.move()
    player.send(Done(1))
    took = await crowd.until(lambda: player.standings == 2)
    report("  from the last word to one's place", f"{took * 1000:.0f} ms")


def migrate(folder: Path) -> None:
    shutil.copytree("tests/released/1.0.0/server", folder)
    with closing(sqlite3.connect(folder / database.FILE_NAME)) as connection:
        connection.executescript(f"""
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {MATCHES})
            INSERT INTO history SELECT 'mboggle', 'h' || (i % {NAMES}), i, i % 97, 'word' FROM n;
            INSERT INTO names SELECT DISTINCT name, name, randomblob(32) FROM history
                WHERE name GLOB 'h*' GROUP BY name;
            INSERT INTO standings (game, name, games, points, best, best_word)
                SELECT game, name, count(*), sum(score), max(score), 'word' FROM history
                WHERE name GLOB 'h*' GROUP BY name;
        """)
    began = time.perf_counter()
    database.upgrade(folder, GAMES)
    report(f"migrating {MATCHES:,} games from 1.0.0", f"{time.perf_counter() - began:.1f} s")


def measure_journal(directory: Path, word_count: int = 200_000) -> None:
    journal, entry = JournalFile(directory), Journal("player", Word(1, bytes(range(5))))
    start = time.thread_time()
    for _ in range(word_count):
        journal.append("mboggle", "lounge", 0.0, entry)
    microseconds = (time.thread_time() - start) / word_count * 1e6
    journal.seal()
    report("CPU to append a word to the journal", f"{microseconds:.1f} µs")


async def measure(server: Server, count: int) -> None:
    players = [crowd.Bystander(f"p{n}", f"t{n // 8}") for n in range(count)]
    await crowd.seat(players, server.port)
    pinging = asyncio.create_task(crowd.play(players, 5, lambda: False))
    env = environment(server.folder, PARLOR_SERVER=server.address)
    admin = f"parlor-admin --data-dir {server.data_dir}"

    def finish(command: str) -> float:
        began = time.perf_counter()
        subprocess.run(command.split(), env=env, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began

    quick = ["mboggle --top", "parlor --history", "parlor --history h7", "parlor --who"]
    ssh = f"{SSH} -p {server.ssh_port} 127.0.0.1"
    quick += [f"{ssh} {command}" for command in quick]
    quick += [f"{admin} {command}" for command in ("who", "tables", "events")]

    async def time_command(command: str, runs: int) -> None:
        times = [await asyncio.to_thread(finish, command) for _ in range(runs)]
        shown = command.replace(admin, "parlor-admin").replace(ssh, "ssh HOST")
        report(shown, f"{statistics.median(times) * 1000:.0f} ms")

    async with probing(server, "during those"):
        for command in quick:
            await time_command(command, runs=5)
        for act in ACTS:
            await time_command(f"{admin} {act}", runs=1)
        await daily(server)
        newcomers = [crowd.Player(f"new{n}", "new") for n in range(5)]
        times = [await crowd.seat([player], server.port) for player in newcomers]
        report("a new name, checked and seated, at worst", f"{max(times) * 1000:.0f} ms")
    async with probing(server, "during those"):
        for command in ("export", f"backup {server.folder}/copy"):
            took = await asyncio.to_thread(finish, f"{admin} {command}")
            report(f"parlor-admin {command.split()[0]}", f"{took:.1f} s")
    for player in players:
        player.send(messages.Leave())
        player.send(lobby_messages.EnterLobby(player.name))
    await asyncio.sleep(5)
    async with probing(server, f"while {count:,} idle in the lobby, and chat"):
        for player in players[:20]:
            player.send(lobby_messages.SayInLobby("hello"))
            await asyncio.sleep(0.2)
    pinging.cancel()


def run(args: Namespace) -> None:
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    with tempfile.TemporaryDirectory() as name:
        measure_journal(Path(name))
        migrate(Path(name) / "old")
        make_history(Path(name) / "server")
        gc.disable()  # the driver's own pauses would be taken for the server's
        began = time.perf_counter()
        with Server(Path(name), "--ssh", "127.0.0.1:0") as server:
            report(
                f"the server's start, with {MATCHES:,} matches",
                f"{time.perf_counter() - began:.1f} s",
            )
            uvloop.run(measure(server, args.players))
