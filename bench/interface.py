"""What a player waits for, measured through the real commands in pseudo-terminals."""

import asyncio
import gc
import os
import random
import re
import select
import signal
import statistics
import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PIL import Image

from bench import crowd
from bench.crowd import RICHEST_TRAY
from bench.report import report, spread
from gameparlor.boggle import Board, builtin, solve
from gameparlor.core import limits
from tools.harness import Server, Terminal, cpu_seconds, environment

SIZES = (80, 24), (200, 60)
SCORE_FILE_GAMES = 100_000


def _wait(terminal: Terminal, act: Callable[[], object], until: bytes = b"") -> float:
    """Seconds from an action to the first output, or to output that matches."""
    began, data = time.perf_counter(), b""
    act()
    while not (data and re.search(until, data)):
        if not select.select([terminal.master], [], [], 30)[0]:
            raise TimeoutError(until)
        data += os.read(terminal.master, 2**16)
    took = time.perf_counter() - began
    terminal.feed(data)
    terminal.settle(0.02)
    return took


def _keys(terminal: Terminal, keys: Iterable[str]) -> str:
    return spread([_wait(terminal, partial(terminal.type, key)) for key in keys])


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"


def starts(server: Server) -> None:
    env = environment(server.folder)

    def start(command: list[str], until: bytes) -> float:
        with Terminal(command, env) as terminal:
            return _wait(terminal, lambda: None, until)

    def finish(command: list[str]) -> float:
        began = time.perf_counter()
        subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began

    here = ["--server", server.address]
    for what, measure in {
        "mboggle, to Ready?": partial(start, ["mboggle", *here, "--name", "a"], b"Ready"),
        "dicey, to the board": partial(start, ["dicey", *here, "--name", "b"], b"Start"),
        "boggle, to the board": partial(start, ["boggle"], b"Press"),
        "dicey --advise": partial(finish, ["dicey", "--advise", "3r 3g 5b 1r 2r"]),
        "parlor, to the lobby": partial(start, ["parlor", *here], b"you are"),
    }.items():
        report(what, _ms(statistics.median(measure() for _ in range(7))))


def start_with_no_server(folder: Path) -> None:
    with Terminal(["mboggle", "--name", "bench"], environment(folder)) as terminal:
        took = _wait(terminal, lambda: None, b"Ready")
        pid = terminal.process.pid
        started = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        terminal.type("q")
        terminal.wait_for_exit()
    for child in started:
        os.kill(int(child), signal.SIGKILL)
    report("mboggle, to Ready?, with no server", _ms(took) if started else "one was running")


def mboggle(server: Server, size: tuple[int, int]) -> None:
    command = ["mboggle", "--server", server.address, "--name", f"m{size[0]}", "--table", str(size)]
    command += ["--board", RICHEST_TRAY, "-t", "25", "--bots", "5", "--level", "hard"]
    words = random.sample(solve(Board(RICHEST_TRAY), builtin()), 500)
    with Terminal(command, environment(server.folder), size) as terminal:
        terminal.wait_for("Eek")
        terminal.type("y")
        terminal.wait_for("enter word")
        report(f"mboggle at {size}: a key", _keys(terminal, " ".join(words[:25]) + " "))
        report("  a rotation", _keys(terminal, "\x12" * 20))
        paste = partial(terminal.paste, " ".join(words[25:]) + " zzzzzz")
        report("  pasting 475 words", _ms(_wait(terminal, paste, b"zzzzzz")))
        report("  a key, with 500 words listed", _keys(terminal, "dream\x15" * 8))
        resizes = (partial(terminal.resize, size[0] + step, size[1]) for step in (1, 0) * 5)
        report("  a resize", spread([_wait(terminal, resize) for resize in resizes]))
        terminal.wait_for("Ready")
        terminal.settle(0.7)
        report(
            "  a page or a word of 3,000 results", _keys(terminal, [" ", "\x1b[C", "\x1b[B"] * 10)
        )
        pids = terminal.process.pid, server.process.pid
        before = list(map(cpu_seconds, pids))
        time.sleep(5)
        idle = (
            f"{(cpu_seconds(pid) - was) / 5:.2%}" for pid, was in zip(pids, before, strict=True)
        )
        report("  CPU of the idle client, and of the server", ", ".join(idle))


async def full_table(server: Server, size: tuple[int, int]) -> None:
    """The player at the terminal is the last to finish a word, and so waits for all the scoring."""
    table = f"full{size[0]}-"
    others = crowd.rich_table(table, limits.SEATS_PER_TABLE - 1)
    await crowd.seat(others, server.port)
    command = ["mboggle", "--server", server.address, "--name", f"m{size[0]}", "--table", table]
    with Terminal(command, environment(server.folder), size) as terminal:
        terminal.wait_for("Ready")
        terminal.type("y")
        await crowd.start_rounds(others, 1)
        terminal.wait_for("enter word")
        terminal.type("lime")
        for player, paste in zip(others, crowd.longest_pastes(len(others)), strict=True):
            player.transport.write(paste)
        await crowd.until(lambda: all(player.view["phase"] == "finishing" for player in others))
        terminal.wait_for("Finish this word")
        terminal.settle(0.5)
        took = _wait(terminal, partial(terminal.type, " "), b"Missed")
        report("  the results of 31 players' 500 words each", _ms(took))
    for player in others:
        player.transport.close()


def dicey(server: Server, size: tuple[int, int]) -> None:
    folder, name = server.folder, f"d{size[0]}"
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = Image.frombytes("RGB", (5000, 3750), random.randbytes(5000 * 3750 * 3))
    photo.save(folder / f"{name}.jpg", quality=94, exif=exif)
    lines = (f"card-{n:016x},2026-01-01T00:00:00Z,{n % 400},won\n" for n in range(SCORE_FILE_GAMES))
    (folder / f"{name}.DAT").write_text("".join(lines))
    command = ["dicey", "--server", server.address, "--name", name]
    command += ["--data-dir", "."]
    with Terminal([*command, "--table", name], environment(folder), size, folder) as terminal:
        terminal.wait_for("Start the game")
        megabytes = (folder / f"{name}.jpg").stat().st_size / 1e6
        took = _wait(terminal, partial(terminal.type, "\r"), "▀".encode())
        report(f"dicey at {size}: a photo of {megabytes:.0f} MB, starting at once", _ms(took))
    with Terminal([*command, "--table", str(size)], environment(folder), size, folder) as terminal:
        terminal.wait_for("Start the game")
        terminal.settle(1.5)  # as a player reads the screen
        took = _wait(terminal, partial(terminal.type, "\r"), "▀".encode())
        report("  the same, starting after a pause", _ms(took))
        terminal.settle(0.5)
        x, y = terminal.place_of("[3]")
        report(
            "  a click", spread([_wait(terminal, partial(terminal.click, x, y)) for _ in range(60)])
        )
        hints = []
        _wait(terminal, partial(terminal.type, "ty"), b"Best")  # the first one asks
        _wait(terminal, partial(terminal.type, "a\r"))
        for box in "bcdefghijklmm":
            hints.append(_wait(terminal, partial(terminal.type, "t"), b"Best"))
            _wait(terminal, partial(terminal.type, box + "\r"))
        report("  a hint", spread(hints))
        took = _wait(terminal, partial(terminal.type, "m\r"), str(SCORE_FILE_GAMES).encode())
        report(f"  the stat board, from {SCORE_FILE_GAMES:,} games", _ms(took))


def run(_: Namespace) -> None:
    gc.disable()  # the driver's own pauses would be taken for the game's
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start_with_no_server(folder)
        with Server(folder) as server:
            starts(server)
            for size in SIZES:
                mboggle(server, size)
                asyncio.run(full_table(server, size))
                dicey(server, size)
