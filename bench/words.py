"""Languages, large boards, definitions and puzzles, through the commands."""

import statistics
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from random import Random

import uvloop

from bench import crowd
from bench.processes import peak_mib, seconds_for
from bench.report import report
from bench.server import probing
from gameparlor.boggle import builtin
from gameparlor.boggle.rules.cubes import Box
from gameparlor.boggle.rules.language import Language, codes, language_of
from gameparlor.boggle.rules.variant import Variant
from tools.harness import Server, Terminal, environment

BOARDS = 100_000
ENGLISH_LIST = Path("data/dictionary/accepted.txt")


def _roll(path: Path, variant: Variant, count: int) -> list[str]:
    box, dice = Box(variant, builtin(variant.language.code).blocks), Random()
    boards = [box.roll(dice) for _ in range(count)]
    path.write_text("\n".join(boards))
    return boards


def get_list_bytes(language: Language) -> int:
    if language.aspell_dictionary:
        return sum(len(spelled.encode()) for _, spelled in builtin(language.code).blocks)
    return Path(language.list_path or ENGLISH_LIST).stat().st_size


def time_first_solo_round(home: Path, language: Language) -> None:
    start = time.perf_counter()
    command = ["boggle", "--language", language.code]
    with Terminal(command, environment(home), (80, 24), cwd=home) as terminal:
        terminal.wait_for("(?i)space")
        report(f"  the first solo round in {language.name}", f"{time.perf_counter() - start:.1f} s")


def batch(boards: Path, language: Language) -> None:
    command = ["boggle", "-b", "--builtin", "--language", language.code]
    some = _roll(boards, Variant((4, 4), language), BOARDS)[:5]
    rate = BOARDS / seconds_for([*command, "--score", "--boards", boards])
    one = statistics.median(seconds_for([*command, board]) for board in some) * 1000
    size = get_list_bytes(language) / 1e6
    report(language.name, f"{rate:,.0f}/s; one board {one:.0f} ms, {one / size:.0f} ms per MB")


def large_boards(boards: Path) -> None:
    _roll(boards, Variant((6, 6)), BOARDS // 5)
    command = ["boggle", "-b", "--builtin", "--score", "--boards", boards]
    report("6x6", f"{BOARDS / 5 / seconds_for(command):,.0f}/s, {peak_mib(command):.0f} MiB")


def puzzles_and_definitions() -> None:
    for arguments in (
        "--make 100 --with playground",
        "--make 100 --with playground --level easy --format html",
        "--make 10000",
        "--make 1 --with playground --with thickest",
        "--define geese",
    ):
        began = time.perf_counter()
        with suppress(subprocess.CalledProcessError):  # the fourth is impossible
            seconds_for(["boggle", *arguments.split()])
        report(f"boggle {arguments}", f"{time.perf_counter() - began:.2f} s")
    script = "from gameparlor.boggle import define; from timeit import timeit"
    script += "; print(timeit(lambda: define('lanes'), number=1))"
    first = float(subprocess.check_output([sys.executable, "-c", script]))
    report("the first definition", f"{first * 1000:.1f} ms")


async def first_rounds(server: Server, languages: list[Language]) -> None:
    async with probing(server, "meanwhile"):
        for language in languages:
            player = crowd.WordPlayer(f"p{language.code}", language.code, language=language.code)
            took = await crowd.seat([player], server.port) + await crowd.start_rounds([player], 1)
            report(f"a server's first round in {language.name}", f"{took:.1f} s")


def run(_: Namespace) -> None:
    languages = [language for language in map(language_of, codes()) if language.is_installed]
    with tempfile.TemporaryDirectory() as name:
        for language in languages:
            batch(Path(name) / "boards", language)
            time_first_solo_round(Path(name), language)
        large_boards(Path(name) / "boards")
        puzzles_and_definitions()
        with Server(Path(name)) as server:
            uvloop.run(first_rounds(server, languages))
