import pytest
from hypothesis import given
from hypothesis import strategies as st

from gameparlor.frontends.keyboard import Keyboard
from gameparlor.ui.events import Alt, Click, Key, Paste

CASES = {
    b"\x1b[11~": [Key.F1],
    b"\x1bOq": ["1"],
    b"\x1b[M \xa1\xa2": [Click(128, 129)],
    b"\x1b[M#\xa1\xa2": [],  # the button comes up
    b"\x1b[<0;3;4M": [Click(2, 3)],
    b"\x1b\x7f": [Alt(Key.BACKSPACE)],
    b"\x1bq": [Alt("q")],
    b"\x1b\x1b[D": [Alt(Key.LEFT)],
    b"\x1b[200~q\r\x1b[Ay\x1b[201~": [Paste("q\r\x1b[Ay")],
    "\u00a0\u3000\u200c\u200dé".encode(): [*"\u00a0\u3000\u200c\u200dé"],
}


@given(st.lists(st.sampled_from(list(CASES))), st.integers(1, 9))
def test_sequences_mean_the_same_wherever_the_link_cuts_them(sequences, size):
    keyboard, data = Keyboard(), b"".join(sequences)
    events = [e for at in range(0, len(data), size) for e in keyboard.feed(data[at : at + size])]
    assert events + keyboard.flush() == [event for one in sequences for event in CASES[one]]


def test_escape_is_a_key_once_nothing_has_followed_it():
    keyboard = Keyboard()
    assert (keyboard.feed(b"\x1b"), keyboard.flush()) == ([], [Key.ESCAPE])


@pytest.mark.parametrize(("size", "kind"), [(100, str), (1800, Paste)])
def test_a_burst_that_nobody_could_type_is_a_paste(size, kind):
    assert {type(event) for event in Keyboard().feed(b"1" * size)} == {kind}


@pytest.mark.parametrize("text", ["hi there\rquick round?\r", "a\nq", "one line\r\n\r\n"])
def test_several_lines_in_one_read_are_a_paste(text):
    assert Keyboard().feed(text.encode()) == [Paste(text, whole=False)]


@pytest.mark.parametrize("text", ["13\r", "\thello there\r\n", "o\r\r\r", "a\rb\x03"])
def test_keys_that_a_slow_link_merged_stay_keys(text):
    assert not any(isinstance(event, Paste) for event in Keyboard().feed(text.encode()))


def test_escape_and_tab_in_one_read_are_two_keys():
    assert Keyboard().feed(b"\x1b\t") == [Key.ESCAPE, Key.TAB]
