"""The real parlor-server under load, with storage on."""

import asyncio
import gc
import itertools
import json
import random
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import uvloop

from bench import crowd
from bench.crowd import (
    RICHEST_TRAY,
    DicePlayer,
    Player,
    Rude,
    WordPlayer,
    after,
    latencies,
    play,
    seat,
    start_rounds,
    until,
)
from bench.report import report, spread
from gameparlor.boggle import messages as boggle
from gameparlor.boggle.rules.multiplayer import Choice
from gameparlor.boggle.table.table import COUNTS_SECONDS
from gameparlor.core import limits, messages, wire
from gameparlor.dicey import messages as dicey
from tools.harness import Server, cpu_seconds, memory_mib

TABLE_SIZE = 8
WORD_SECONDS = 2
ROUNDS_IN_AN_HOUR = 20


def _word_players(count: int, seconds: int) -> list[WordPlayer]:
    players = [WordPlayer(f"p{n}", f"t{n // TABLE_SIZE}", seconds=seconds) for n in range(count)]
    random.Random(1).shuffle(players)
    return players


@asynccontextmanager
async def probing(server: Server, what: str) -> AsyncIterator[None]:
    socket = server.data_dir / messages.PRIVATE_SOCKET
    probe = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bench.probe", socket, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    await probe.stdout.readline()
    yield
    waits, _ = await probe.communicate(b"")
    report(f"  another table's wait, {what}", waits.decode().strip())


async def words(server: Server, count: int) -> None:
    pid, players = server.process.pid, _word_players(count, 600)
    report(f"{count:,} new players seated", f"{await seat(players, server.port):.1f} s")
    report(
        f"{count // TABLE_SIZE:,} rounds started at once",
        f"{await start_rounds(players, 1):.1f} s",
    )
    for player in players:
        crowd.words_on(player.view["letters"])
    await play(players, WORD_SECONDS, after(4))
    latencies(players)
    before = cpu_seconds(pid)
    await play(players, WORD_SECONDS, after(20))
    used, waits = cpu_seconds(pid) - before, latencies(players)
    report(f"CPU per word, {count:,} players", f"{used / len(waits) * 1e6:.0f} µs")
    report("memory", f"{memory_mib(pid):.0f} MiB")
    report(f"word to acknowledgement, {len(waits):,} words", spread(waits))

    trays = [player.view["letters"] for player in players]
    server.stop()
    await asyncio.sleep(0.5)
    server.start()
    report("everyone back at once after kill -9", f"{await seat(players, server.port):.1f} s")
    assert trays == [player.view["letters"] for player in players]


async def rounds(server: Server, count: int) -> None:
    pid, players = server.process.pid, _word_players(count, 6)
    await seat(players, server.port)
    await start_rounds(players, ROUNDS_IN_AN_HOUR)
    before, sizes = cpu_seconds(pid), []
    for number in (2, 10, ROUNDS_IN_AN_HOUR):
        await play(players, WORD_SECONDS, lambda n=number: players[0].view["round"] >= n)
        sizes.append(f"{memory_mib(pid):.0f}")
    each = (cpu_seconds(pid) - before) / (ROUNDS_IN_AN_HOUR - 1) / (count // TABLE_SIZE)
    report("CPU for a table's whole round of 6 s, with its 24 words", f"{each * 1000:.1f} ms")
    report(f"memory at rounds 2, 10 and {ROUNDS_IN_AN_HOUR}", f"{', '.join(sizes)} MiB")


async def rush(server: Server, count: int) -> None:
    """Everyone does the same thing in the same instant, which is more than one core can do."""
    players = _word_players(count, 6)
    async with probing(server, f"while {count:,} connect at once"):
        await seat(players, server.port)
    async with probing(server, "while all their rounds start and end at once"):
        await start_rounds(players, 3)
        await play(players, WORD_SECONDS, lambda: players[0].view["round"] >= 3)


async def dice(server: Server, count: int) -> None:
    tables = count // 10
    players = [DicePlayer(f"p{n}", f"t{n % tables}") for n in range(4 * tables)]
    await seat(players, server.port)
    for player in players:
        player.send(dicey.Start())
    await until(lambda: all(player.view["playing"] for player in players))
    before = cpu_seconds(server.process.pid)
    await play(players, 1, after(12))
    used, waits = cpu_seconds(server.process.pid) - before, latencies(players)
    report(f"{tables:,} Dicey tables of 4: CPU per move", f"{used / len(waits) * 1e6:.0f} µs")
    report("  move to its stored result", spread(waits))


async def full_table(server: Server, _: int) -> None:
    players = crowd.rich_table("full", limits.SEATS_PER_TABLE)
    await seat(players, server.port)
    await start_rounds(players, 1)
    pastes = crowd.longest_pastes(len(players))
    async with probing(server, "while 32 players paste 500 words"):
        for player, paste in zip(players, pastes, strict=True):
            player.transport.write(paste)
        await asyncio.sleep(2)
    async with probing(server, "while that round is scored"):
        await until(lambda: all(player.view["phase"] == "inviting" for player in players))


async def flood(server: Server, _: int) -> None:
    players = [Player(f"p{n}", "flood") for n in range(limits.SEATS_PER_TABLE)]
    await seat(players, server.port)
    junk = b"".join(
        map(wire.encode, [boggle.Ready(True), boggle.Ready(False), messages.Say("x" * 200)])
    )
    before = memory_mib(server.process.pid)
    async with probing(server, "while one floods and none reads"):
        for player in players:
            player.transport.pause_reading()
        players[0].transport.write(junk * 50_000)
        await asyncio.sleep(2)
    report("  memory that the flood cost", f"{memory_mib(server.process.pid) - before:.1f} MiB")


async def votes(server: Server, _: int) -> None:
    players = crowd.rich_table("votes", limits.SEATS_PER_TABLE - 1)
    await seat(players, server.port)
    pastes = crowd.junk_pastes(len(players))
    await start_rounds(players, 1)
    async with probing(server, "while 31 x 500 junk words are judged"):
        for player, paste in zip(players, pastes, strict=True):
            player.transport.write(paste)
        await until(lambda: all(player.view["phase"] == "voting" for player in players))
    changes = [boggle.Vote(1, 999 - n // 2, choice) for n in range(500) for choice in Choice][:1000]
    async with probing(server, "while three change 1,000 votes"):
        for player in players[:3]:
            player.transport.write(b"".join(map(wire.encode, changes)))
        await asyncio.sleep(2)
    async with probing(server, "while all 31 join again at once"):
        for player in players:
            player.join()
        await asyncio.sleep(1)


async def hoard(server: Server, _: int) -> None:
    """One address opens tables, stores a game at each and leaves, for as long as it may."""
    rude, tries = [Rude(f"p{n}", "t") for n in range(100)], itertools.count()
    await asyncio.gather(*(player.connect(server.port) for player in rude))
    async with probing(server, "while one address stores tables"):
        for _ in range(200):
            for player in rude:
                player.table = f"t{next(tries)}"
                player.join()
            await asyncio.sleep(0.05)
    stored = sum(player.welcomes for player in rude)
    report(f"  tables stored in {next(tries):,} tries", f"{stored:,}")


SCENARIOS = {
    one.__name__: one for one in (words, rounds, rush, dice, full_table, flood, votes, hoard)
}


def _server(folder: Path, scenario: str) -> Server:
    # With a socket, loopback has the quotas of an ordinary address.
    return Server(folder, *(["--socket", str(folder / "socket")] if scenario == "hoard" else []))


def run(args: Namespace) -> None:
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    as_often_as_ours = ["--patch", f"{COUNTS_SECONDS * 1000:.0f}"]
    for extra in ([], as_often_as_ours) if args.server_peer else ():
        command = [*shlex.split(args.server_peer), "--players", str(args.players), *extra]
        peer = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
        figures = (
            f"{peer['cpuUsPerWord']:.0f} µs, {peer['loadedMiB']:.0f} MiB, p99 {peer['p99Ms']} ms"
        )
        report(f"peer {' '.join(extra)}", figures)
    crowd.words_on(RICHEST_TRAY)
    gc.disable()  # the driver's own pauses would be taken for the server's
    for name in args.scenario or SCENARIOS:
        with tempfile.TemporaryDirectory() as folder, _server(Path(folder), name) as server:
            time.sleep(1.5)  # the server is still loading its word lists
            uvloop.run(SCENARIOS[name](server, args.players))
        gc.collect()
