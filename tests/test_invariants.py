"""Drops, stalls and crashes at random points change no result, in either game."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from gameparlor.boggle.game import MBOGGLE
from gameparlor.boggle.messages import Status
from gameparlor.dicey.game import DICEY
from gameparlor.ui.events import Key
from tests.boggle.boards import TEARS
from tests.parlor import Parlor
from tests.screens import press

WORDS = ["tear", "tears", "lean", "plan", "inle", "nlae", "tiem", "dine", "mine", "tend", "plea"]


class Trouble:
    """With no seed, there is none."""

    def __init__(self, parlor, apps, seed):
        self._parlor, self._apps, self._dealer = parlor, apps, seed is not None and Random(seed)

    def strike(self, meanwhile=lambda: None):
        parlor, dealer = self._parlor, self._dealer
        match dealer and dealer.choice(["drop", "crash", "restart", "stall", None]):
            case "drop":
                parlor.drop(dealer.choice(self._apps).names[0])
            case "crash":
                parlor.crash()
            case "restart":
                parlor.restart()
            case "stall":
                parlor.stall()
        meanwhile()
        for app in self._apps:
            if not app.seated:
                parlor.connect(app)


def play_mboggle(seed, trouble_seed):
    parlor, dealer = Parlor(MBOGGLE), Random(seed)
    apps = [parlor.sit(name, board=TEARS) for name in ("ann", "bob", "cy")]
    trouble = Trouble(parlor, apps, trouble_seed)
    for app in apps:
        press(app, "y")
    for _ in range(8):
        typist, word = dealer.choice(apps), dealer.choice(WORDS)
        trouble.strike(lambda typist=typist, word=word: press(typist, word + " "))
    parlor.wait(179.9)
    trouble.strike(lambda: parlor.wait(5))
    for _ in range(12):
        parlor.wait(1.3)
        voter, key = dealer.choice(apps), dealer.choice("yyna")
        if voter.model.status is Status.DECIDING:
            press(voter, key)
        trouble.strike()
    parlor.wait(90)
    return parlor.matches


def play_dicey(seed, trouble_seed, folder):
    parlor, dealer = Parlor(DICEY, seed), Random(seed)
    apps = [parlor.sit(name, folder=folder) for name in ("Ann", "Bob")]
    trouble = Trouble(parlor, apps, trouble_seed)
    for app in apps:
        press(app, Key.ENTER)
        trouble.strike()
    for turn in range(30):
        for keys in ([dealer.choice("12345"), Key.ENTER], [Key.DOWN, Key.ENTER]):
            trouble.strike(lambda: parlor.wait(50))
            press(apps[turn % 2], *keys)
    return parlor.matches


@settings(max_examples=40)
@given(st.integers(), st.integers())
def test_trouble_changes_no_mboggle_result(seed, trouble_seed):
    (calm,), (troubled,) = play_mboggle(seed, None), play_mboggle(seed, trouble_seed)
    assert troubled == calm


@settings(max_examples=5)
@given(st.integers(), st.integers())
def test_trouble_changes_no_dicey_result(tmp_path_factory, seed, trouble_seed):
    (calm,), (troubled,) = (
        play_dicey(seed, one, tmp_path_factory.mktemp("home")) for one in (None, trouble_seed)
    )
    assert troubled == calm
