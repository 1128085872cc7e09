"""Keys stay where they were meant, in every app."""

import copy
import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gameparlor.boggle.game import MBOGGLE
from gameparlor.boggle.solo import modes as solo_modes
from gameparlor.boggle.ui import modes as boggle_modes
from gameparlor.boggle.ui.bindings import PagerAction
from gameparlor.core.messages import Said, TableInfo
from gameparlor.dicey.game import DICEY
from gameparlor.dicey.rules import dice
from gameparlor.dicey.ui import modes as dicey_modes
from gameparlor.ui.bindings import Mode
from gameparlor.ui.events import Alt, Key, Paste
from tests.boggle import test_solo
from tests.boggle.boards import TEARS, B
from tests.dicey.rolls import STRAIGHT
from tests.parlor import Parlor
from tests.screens import click, feed_input, press, shown


@pytest.fixture
def dicey(tmp_path, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda _: STRAIGHT)
    parlor = Parlor(DICEY)
    press(app := parlor.sit("Jane", folder=tmp_path), Key.ENTER)
    return parlor, app


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ([Paste("look:\nnice\n")], "look: nice"),
        (["good gmae", Alt(Key.BACKSPACE), "game"], "good game"),
        (["a\u00a0b\u3000c\u200cd\u200de"], "a\u00a0b\u3000c\u200cd\u200de"),
    ],
)
def test_what_is_typed_or_pasted_in_chat_is_said_and_no_more(dicey, keys, said):
    parlor, app = dicey
    press(app, Key.TAB, *keys, Key.ENTER)
    assert parlor.received("Jane", Said) == [Said("Jane", said)]
    assert app.model.current.boxes.turns_left == 15


def test_a_paste_with_no_field_open_is_dropped_and_the_screen_says_so(dicey):
    _, app = dicey
    press(app, Paste("1" * 1801))
    assert not app.model.lifted
    assert "nowhere to paste" in shown(app)


def test_a_first_hint_asks(dicey):
    _, app = dicey
    press(app, "t")
    assert "unranked" in shown(app)
    assert not app.model.current.coached


@pytest.mark.parametrize(("lift", "box"), [("", "Dicey  "), ("1", "Straight")])
def test_a_click_that_looks_like_a_slip_only_chooses_the_box(dicey, lift, box):
    _, app = dicey
    press(app, lift)
    click(app, box)
    assert app.model.current.boxes.turns_left == 15
    click(app, box)
    assert app.model.current.boxes.turns_left == 14


def test_alt_backspace_erases_a_word_at_the_name_prompt():
    app = Parlor(MBOGGLE).sit()
    press(app, "Mary Nan", Alt(Key.BACKSPACE), "Ann", Key.ENTER)
    assert app.names == ["Mary Ann"]


def test_chat_closes_when_a_round_starts_and_keeps_its_draft():
    parlor = Parlor(MBOGGLE)
    ann, bob = (parlor.sit(name, board=TEARS) for name in ("ann", "bob"))
    press(ann, "y", Key.TAB, "good lu")
    press(bob, "y")
    press(ann, "tear ", Paste("lean,\ntears"), Key.TAB)
    assert sorted(ann.model.entry.words) == ["lean", "tear", "tears"]
    assert "say: good lu" in shown(ann)


def test_the_hint_line_and_the_help_page_come_from_the_bindings(monkeypatch):
    app = Parlor(MBOGGLE).sit("ann")
    assert "y play" in shown(app)
    rebound = Mode(
        "Changed", boggle_modes.QUIT._replace(keys=["z"]), *boggle_modes.READY.bindings[3:]
    )
    monkeypatch.setattr(boggle_modes, "READY", rebound)
    monkeypatch.setattr(boggle_modes, "IN_HELP", [rebound])
    assert shown(app).split("\n")[-1].startswith(" z quit")
    press(app, "?")
    assert f"{'z':17} quit" in shown(app)
    press(app, Key.ESCAPE, "q")
    assert not app.done
    press(app, "z")
    assert app.done


def mboggle_scenes(_):
    parlor = Parlor(MBOGGLE)
    yield parlor, (ann := parlor.sit(board=TEARS))
    press(ann, Key.ENTER)
    bob = parlor.sit("bob")
    for keys in ("", Key.TAB, Key.ESCAPE, "?", Key.ESCAPE, "/", Key.ESCAPE, "y"):
        press(ann, keys)
        yield parlor, ann
    press(bob, "y")
    yield parlor, parlor.sit("late")
    press(bob, "inle ")
    yield parlor, bob
    parlor.wait(200)
    yield from ((parlor, ann), (parlor, bob))
    parlor.wait(200)
    for keys in ("", "/", Key.TAB, Key.TAB, "?", Key.ESCAPE):
        press(ann, keys)
        yield parlor, ann


def dicey_scenes(folder):
    parlor = Parlor(DICEY)
    yield parlor, (jane := parlor.sit(folder=folder))
    press(jane, "Jane", Key.ENTER, Key.ENTER)
    for keys in ("", Key.ENTER, Key.ESCAPE, Key.ESCAPE, "t", "n", "a", Key.TAB, Key.TAB):
        press(jane, keys)
        yield parlor, jane
    yield parlor, parlor.sit("Bob", folder=folder)
    for box in "abcdefghijklmmm":
        press(jane, box, Key.ENTER)
    yield parlor, jane
    press(jane, "c")
    yield parlor, jane
    yield parlor, parlor.sit("Cy", folder=folder)


def solo_scenes(_):
    app = test_solo.start(B, "-t", "9", started=False)
    for keys in ("", " ", Key.CTRL_S, Key.CTRL_Q, "?", Key.ESCAPE, Key.CTRL_D, "/"):
        press(app, keys)
        yield None, app


def beyond_the_field(parlor, app):
    """All that a paste or an Alt key must leave as it is."""
    state = parlor and copy.deepcopy(parlor.table.state)
    if parlor and parlor.game is MBOGGLE:
        state.timers.pop("counts", None)
        for player in state.round.players.values():
            player.words = set()
    return state, app.done, app.dialog, (app.dialog or app).mode()


@settings(max_examples=10)
@given(st.integers())
@pytest.mark.parametrize(
    ("scenes", "modes"),
    [(mboggle_scenes, boggle_modes), (dicey_scenes, dicey_modes), (solo_scenes, solo_modes)],
)
def test_no_paste_or_alt_key_does_more_than_edit_the_open_field(
    tmp_path_factory, scenes, modes, seed
):
    dealer, seen = Random(seed), set()
    characters = "qynatx15mprsw?/ \t\r\n\x1b\x03\x04"
    for parlor, app in scenes(tmp_path_factory.mktemp("home")):
        shown(app)
        before = beyond_the_field(parlor, app)
        for _ in range(9):
            text = "".join(dealer.choices(characters, k=dealer.randrange(20)))
            press(app, Paste(text), Alt(dealer.choice([*characters, *Key])))
        feed_input(app, "hi there\rquick round?\r")
        assert beyond_the_field(parlor, app) == before
        seen.add(app.mode())
        if (app.dialog or app).editor():
            press(app, Key.END, Key.CTRL_U)
    assert {mode.title for mode in set(modes.IN_HELP) - seen} <= {"Erasing"}


# The labels that name a key above the hint line, each with the action that the key must have.
KEY_LABELS = {
    r"\b(f) Found": PagerAction.SHOW_TAB,
    r"\b(m) Missed": PagerAction.SHOW_TAB,
    r"\b(r) Rare": PagerAction.SHOW_TAB,
    r"\b([a-m]) (?:Aces|Threes|Fours|Dumper)": dicey_modes.MoveAction.CHOOSE_BOX,
    r"\b(d) the (?:race|decisions)": dicey_modes.Action.SWITCH_REVIEW,
    r"\b(s) skips": dicey_modes.Action.SKIP,
}


@pytest.mark.parametrize("scenes", [mboggle_scenes, dicey_scenes, solo_scenes])
def test_a_key_that_the_screen_shows_does_what_its_label_says(tmp_path, scenes):
    checked_count = 0
    for _, app in scenes(tmp_path):
        mode, screen = (app.dialog or app).mode(), shown(app)
        for pattern, action in KEY_LABELS.items():
            for key in re.findall(pattern, screen):
                found = mode.for_key(key)
                assert (found and found[1].action) is action, screen
                checked_count += 1
    assert checked_count


def test_only_a_player_with_a_card_is_offered_the_skip_key(dicey, tmp_path):
    parlor, _ = dicey
    late = parlor.sit("Bob", folder=tmp_path)
    parlor.wait(61)
    assert "skip" not in shown(late)
    press(late, "s")
    assert "Only a player with a card" in shown(late)


@pytest.mark.parametrize("game", [MBOGGLE, DICEY])
@pytest.mark.parametrize("first_key", ["\x1b", "?", "\x0f"])
def test_tab_opens_chat_from_the_find_field_a_menu_or_a_page(tmp_path, game, first_key):
    parlor = Parlor(game)
    app = parlor.sit("Jane", folder=tmp_path)
    feed_input(app, first_key)
    app.receive(TableInfo("Jane", ["Jane"], [], [], 0, False, {}))
    assert app.dialog or app.editor()
    for text in ("\t", "dicey next?", "\r"):
        feed_input(app, text)
    assert parlor.received("Jane", Said) == [Said("Jane", "dicey next?")]
    assert (app.dialog, app.editor()) == (None, None)
