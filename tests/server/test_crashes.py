"""Whole games by the real clients, while the real server is killed at random.

CRASH_SEEDS=100 runs each game a hundred times.
"""

import asyncio
import os
import sqlite3
from collections import defaultdict
from contextlib import closing
from random import Random

import pytest

from gameparlor.boggle import Board, solve
from gameparlor.boggle.game import MBOGGLE
from gameparlor.boggle.messages import Status
from gameparlor.boggle.rules.multiplayer import Phase
from gameparlor.boggle.rules.points import fibonacci_points
from gameparlor.boggle.words import dictionary, spell_checker
from gameparlor.dicey.files import scorefile
from gameparlor.dicey.game import DICEY
from gameparlor.ui import key_guard
from gameparlor.ui.events import Key
from tests.screens import press
from tests.visitors import Visitor

SEEDS = range(int(os.environ.get("CRASH_SEEDS", "2")))


@pytest.fixture(autouse=True)
def _no_key_guard(monkeypatch):
    monkeypatch.setattr(key_guard, "QUIET_SECONDS", 0)  # these players are faster than any person


async def play(server, game, homes, apps, step, over, kills, dealer, **settings):
    """Call `step` until `over`, with kill -9 a moment after each step that `kills` picks."""
    visitors = [
        Visitor(server.port, home, emulate=False).play(game, home.name, **settings)
        for home in homes
    ]
    apps += (visitor.app for visitor in visitors)
    crashes = 0
    async with asyncio.timeout(60):
        while not all(app.seated for app in apps):
            await asyncio.sleep(0.01)
        while not (over() and all(app.seated for app in apps)):
            step()
            await asyncio.sleep(dealer.uniform(0, 0.003))
            if kills():
                crashes += 1
                server.stop()
                await asyncio.sleep(0.01)
                step()  # players go on typing
                server.start()
            await asyncio.sleep(0.01)
            for visitor in visitors:
                if visitor.task.done():
                    visitor.task.result()
    assert crashes


def history(server):
    with closing(sqlite3.connect(server.data_dir / "parlor.sqlite3")) as database:
        return sorted(database.execute("SELECT name, score FROM results"))


def once_at(points, where):
    def kills():
        reached = bool(points) and where() >= points[0]
        return reached and points.pop(0) is not None

    return kills


@pytest.mark.parametrize("seed", SEEDS)
def test_dicey(server, tmp_path, seed):
    dealer, seen = Random(seed), {}
    apps, homes = [], [tmp_path / "Ann", tmp_path / "Bob"]

    def step():
        for app in apps:
            view, card = app.model.view, app.model.my_card
            if view.playing:
                assert seen.setdefault(view.step, view.cards) == view.cards
                assert view.step >= max(seen) - 2, "a move was undone"
            elif not seen and len(view.cards) == 2 and app.names[0] not in view.ready:
                press(app, Key.ENTER)
            if card and card.rolls_left and dealer.random() < 0.4:
                press(app, dealer.choice("12345"), Key.ENTER)
            elif card:
                press(app, Key.DOWN, Key.ENTER)

    def turns():
        view = apps[0].model.view
        return sum(15 - card.boxes.turns_left for card in view.cards)

    def over():
        return all(app.model.ending and len(app.model.ending.stats) == 2 for app in apps)

    points = sorted([*dealer.sample(range(1, 28), 2), dealer.choice([28, 29])])
    asyncio.run(play(server, DICEY, homes, apps, step, over, once_at(points, turns), dealer))
    totals = sorted((card.name, card.boxes.total) for card in apps[0].model.ending.cards)
    assert history(server) == totals
    for name, total in totals:
        assert scorefile.stats(tmp_path / name, name, [])[0].recent == [total]
        assert len((tmp_path / name / f"{name}.DAT").read_text().splitlines()) == 2


@pytest.mark.parametrize("seed", SEEDS)
def test_mboggle(server, tmp_path, seed):
    dealer, trays, to_type = Random(seed), set(), {}
    apps, homes = [], [tmp_path / "ann", tmp_path / "bob"]
    typed = defaultdict(list)

    def choose_words(board):
        known = solve(board, dictionary.builtin())
        rows = (board.read(range(start, start + 5)) for start in range(0, 25, 5))
        nonsense = [
            word for word in rows if word not in known and not spell_checker.known_words([word])
        ]
        ann, bob = apps
        to_type.update({ann: known[:12] + nonsense[:2], bob: known[8:20]})

    def step():
        for app in apps:
            model = app.model
            if model.view.letters:
                trays.add(model.view.letters)
            if (
                model.status is Status.INVITED
                and not model.view.round
                and len(model.view.rows) == 2
            ):
                press(app, "y")
            elif model.typing:
                if not to_type:
                    choose_words(Board(model.view.letters))
                if to_type[app]:
                    typed[app].append(to_type[app].pop())
                    press(app, typed[app][-1] + " ")
            elif model.status is Status.DECIDING and dealer.random() < 0.2:
                press(app, "y")

    def progress():
        view = apps[0].model.view
        scored = any(row.games for row in view.rows)
        return len(typed[apps[0]]) + 20 * list(Phase).index(view.phase) + 200 * scored

    def over():
        return all(row.games for app in apps for row in app.model.view.rows) and trays

    points = sorted(
        [dealer.choice([0, 20, 40]), dealer.randrange(41, 55), dealer.choice([60, 100, 200])]
    )
    kills = once_at(points, progress)
    asyncio.run(play(server, MBOGGLE, homes, apps, step, over, kills, dealer, seconds=2))
    ann, bob = apps
    shared = set(typed[ann]) & set(typed[bob])
    expected = [(a.names[0], sum(map(fibonacci_points, set(typed[a]) - shared))) for a in apps]
    assert len(trays) == 1
    assert history(server) == expected
    assert sorted((row.name, row.total) for row in bob.model.view.rows) == expected
