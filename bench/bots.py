"""How strong the computer players are. Seeded, so the figures repeat."""

from argparse import Namespace
from random import Random
from statistics import mean

from bench.report import report
from gameparlor.boggle.rules.cubes import Box
from gameparlor.boggle.rules.multiplayer import TableRules
from gameparlor.boggle.rules.points import fibonacci_points
from gameparlor.boggle.rules.variant import Variant
from gameparlor.boggle.table import board_pool
from gameparlor.boggle.table import bots as word_bots
from gameparlor.core.names import BotLevel
from tools.solitaire import play

TRAYS = 300
GAMES = 300


def run(_: Namespace) -> None:
    dealer = Random(1)
    trays = [board_pool.deal(Box(Variant((5, 5))).roll(dealer)) for _ in range(TRAYS)]
    trays = [tray for tray in trays if len(tray.common.split()) >= 60]
    for level in BotLevel:
        rounds = [
            [word for _, word in word_bots.plan(level, tray, TableRules(), dealer)]
            for tray in trays
        ]
        points = mean(sum(map(fibonacci_points, words)) for words in rounds)
        report(
            f"mboggle, {level}", f"{mean(map(len, rounds)):.1f} words, {points:.1f} points a tray"
        )
    for level in BotLevel:
        report(f"Dicey, {level}", f"{mean(play(level, dealer)[0].total for _ in range(GAMES)):.1f}")
