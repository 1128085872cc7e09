"""Usage: python -m bench [SUITE ...] [options]"""

import argparse
import importlib
from pathlib import Path

SUITES = ["solver", "words", "server", "frames", "interface", "ssh", "records", "bots"]

parser = argparse.ArgumentParser("bench")
add = parser.add_argument
add("suite", nargs="*", choices=SUITES, help="default: all")
add("--words", type=Path, default=Path("data/dictionary/accepted.txt"), help="the solver's list")
add("--solver-peer", metavar="COMMAND", help="prints points; {side} {words} {boards} are filled in")
add("--server-peer", metavar="COMMAND", help="takes --players and --patch, and prints JSON")
add("--players", type=int, default=10_000)
add("--scenario", action="append", help="only this one of the server's")
args = parser.parse_args()
for suite in args.suite or SUITES:
    importlib.import_module(f"bench.{suite}").run(args)
