"""`boggle -b` as a whole process, on freshly rolled boards, and the same through the API."""

import os
import random
import re
import shlex
import statistics
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from bench.crowd import RICHEST_TRAY
from bench.processes import peak_mib, seconds_for
from bench.report import report
from gameparlor.boggle import Board, WordList, score_many, solve, solve_many
from gameparlor.boggle.rules.cubes import Box
from gameparlor.boggle.rules.variant import Variant

BOARDS = 100_000
RICHEST = "perslatgsineters"
BSD = Path("/usr/games/boggle")
BSD_DICTIONARY = Path("/usr/share/games/bsdgames/boggle/dictionary")


def _best(command: Sequence[object], out: Path | str = os.devnull) -> float:
    return min(seconds_for(command, out=out) for _ in range(3))


def _rolled(side: int, count: int) -> list[str]:
    dice = random.Random()
    box = Box(Variant((side, side)))
    return [box.roll(dice) for _ in range(count)]


def _total(path: Path) -> int:
    return sum(map(int, re.findall(r"(?m)\d+$", path.read_text())))


def many_boards(folder: Path, words: Path, peer: str | None) -> None:
    boards, out = folder / "boards", folder / "out"
    command = ["boggle", "-b", "-w", 3, "--dict", words, "--boards", boards]
    for side in (5, 4):
        boards.write_text("\n".join(_rolled(side, BOARDS)))
        ours, points = _best([*command, "--score"], out), _total(out)
        memory = peak_mib([*command, "--score"])
        report(
            f"{BOARDS:,} {side}x{side} boards, --score", f"{BOARDS / ours:,.0f}/s, {memory:.0f} MiB"
        )
        on_one_core = _best(["taskset", 1, *command, "--score"])
        report("  on one core", f"{BOARDS / on_one_core:,.0f}/s")
        report("  printing the words", f"{BOARDS / _best(command):,.0f}/s")
        if peer:
            theirs = _best(shlex.split(peer.format(side=side, words=words, boards=boards)), out)
            assert _total(out) == points, "the peer's points differ from ours"
            report(
                "  peer",
                f"{BOARDS / theirs:,.0f}/s: our one core is {theirs / on_one_core:.2f}x that",
            )
    report("  4x4 with ++", f"{BOARDS / seconds_for([*command, '--score', '++']):,.0f}/s")
    boards.write_text("\n".join(_rolled(4, 10 * BOARDS)))
    rate, memory = 10 * BOARDS / seconds_for([*command, "--score"]), peak_mib([*command, "--score"])
    report(f"{10 * BOARDS:,} 4x4 boards, --score", f"{rate:,.0f}/s, {memory:.0f} MiB")
    boards.write_text(f"{RICHEST_TRAY}\n" * (BOARDS // 10))
    rate, memory = BOARDS / 10 / seconds_for(command), peak_mib(command)
    report("the richest 5x5 board over and over, with words", f"{rate:,.0f}/s, {memory:.0f} MiB")
    boards.write_text("\n".join(_rolled(4, 100)))
    report("100 4x4 boards, with words", f"{_best(command) * 1000:.0f} ms")


def one_board(folder: Path, words: Path) -> None:
    boards = _rolled(4, 21)

    def typical(program: object, stdin: Path | str, *flags: str) -> float:
        return statistics.median(
            seconds_for([program, "-b", *flags, board], stdin) for board in boards
        )

    bare = statistics.median(seconds_for([sys.executable, "-c", "pass"]) for _ in boards)
    report("bare Python", f"{bare * 1000:.1f} ms")
    plain = words.read_text().split()
    forms = {
        "a plain list": "\n".join(plain),
        "with Windows line ends": "\r\n".join(plain),
        "UPPER": "\n".join(plain).upper(),
        "Capitalised": "\n".join(plain).title(),
        "with names and possessives": "".join(f"{w}\n" for w in plain) + "Tina\ntear's\n" * 9000,
        "with counts, as CSV": "".join(f'"{word}",{len(word)}\n' for word in plain),
        "ranked": "".join(f"{rank:7} {word}\n" for rank, word in enumerate(plain)),
        "2 million words": "\n".join(f"{w}{end}" for end in ["", *"abcdefghijk"] for w in plain),
    }
    for form, text in forms.items():
        (folder / "list").write_text(text, newline="")
        took = typical("boggle", folder / "list")
        report(f"one board, {form}", f"{took * 1000:.1f} ms, {took / bare:.2f}x bare Python")
        rich = statistics.median(
            seconds_for(["boggle", "-b", RICHEST], folder / "list") for _ in boards
        )
        report("  the richest 4x4 board", f"{rich * 1000:.1f} ms, {rich / bare:.2f}x")
    report("one board, --builtin", f"{typical('boggle', os.devnull, '--builtin') * 1000:.1f} ms")
    if BSD.exists():
        ours, theirs = (1000 * typical(program, BSD_DICTIONARY) for program in ("boggle", BSD))
        report("one board, BSD's dictionary", f"{ours:.1f} ms; BSD's C program {theirs:.1f} ms")


def api(path: Path) -> None:
    words, boards = WordList.load(path), _rolled(4, BOARDS)
    began = time.perf_counter()
    for board in boards[:100]:
        solve(Board(board), words)
    report("API: solve", f"{(time.perf_counter() - began) * 10:.1f} ms")
    for function in (score_many, solve_many):
        began = time.perf_counter()
        count = sum(1 for _ in function(boards, words))
        report(f"API: {function.__name__}", f"{count / (time.perf_counter() - began):,.0f}/s")


def run(args: Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        one_board(Path(folder), args.words)
        many_boards(Path(folder), args.words, args.solver_peer)
    api(args.words)
