"""What a key costs inside a client: from its byte to the bytes that draw it."""

import asyncio
import time
from argparse import Namespace
from pathlib import Path
from statistics import mean

from bench.crowd import RICHEST_TRAY
from bench.report import percentile, report
from gameparlor.boggle import Board, builtin, solve
from gameparlor.boggle import messages as m
from gameparlor.boggle.game import MBOGGLE
from gameparlor.boggle.rules.multiplayer import Phase, TableRules
from gameparlor.client.player import Player
from gameparlor.client.session import Session
from gameparlor.client.table_app import Seating
from gameparlor.core.messages import Welcome
from gameparlor.frontends.driver import StreamDriver

WORDS = 60


async def letters(size: tuple[int, int]) -> list[float]:
    """At a table of eight, in mid-round."""
    driver = StreamDriver(lambda _: None, {"TERM": "xterm-256color"}, unicode=True)
    driver.resize(*size)
    session = Session(driver, Player("p0", Path()))
    app = MBOGGLE.app_class()(session, session.player, Seating("lounge", m.Settings()))
    running = asyncio.create_task(session.run(app))
    rows = [m.Row(f"p{n}", m.Status.PLAYING, True, None, None, 0, 0, 1000) for n in range(8)]
    app.receive(Welcome(["p0"]))
    app.receive(m.View(Phase.PLAYING, 1, RICHEST_TRAY, TableRules(), 180, rows))
    await asyncio.sleep(0.01)
    times = []
    for word in solve(Board(RICHEST_TRAY), builtin())[:: 2000 // WORDS][:WORDS]:
        for letter in word:
            began = time.perf_counter()
            driver.feed(letter.encode())
            times.append(time.perf_counter() - began)
        driver.feed(b" ")
    assert len(app.model.entry.words) == WORDS
    running.cancel()
    return times


def run(_: Namespace) -> None:
    for size in (80, 24), (200, 60):
        times = [one for _ in range(10) for one in asyncio.run(letters(size))]
        figures = f"median {percentile(times, 0.5) * 1e6:.0f} µs, mean {mean(times) * 1e6:.0f} µs"
        report(f"a letter in mboggle at {size}, handled and drawn", figures)
