import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gameparlor.frontends.painter import Painter
from gameparlor.frontends.terminal import terminal_for
from gameparlor.ui.canvas import Canvas, flatten
from gameparlor.ui.style import BAD, BOLD, PLAIN

WIDTH, HEIGHT = 20, 2
puts = st.tuples(
    st.integers(0, WIDTH),
    st.integers(0, HEIGHT),
    st.tuples(st.text("ab ─日", max_size=9), st.sampled_from([PLAIN, BOLD, BAD])),
)


def frame(*spans):
    canvas = Canvas(WIDTH, HEIGHT)
    for span in spans:
        canvas.put(*span)
    return canvas


def painter(**environment):
    return Painter(terminal_for(environment), unicode=True)


@given(st.lists(st.lists(puts, max_size=5), max_size=5))
def test_the_terminal_shows_each_frame_whatever_came_before(frames):
    screen, one = pyte.Screen(WIDTH, HEIGHT), painter()
    for spans in frames:
        pyte.Stream(screen).feed(one.paint(canvas := frame(*spans)))
        for y, row in enumerate(canvas.rows):
            wanted = zip(*flatten(row, WIDTH), strict=True)
            for x, (char, style) in enumerate(wanted):
                if char.strip():
                    assert screen.buffer[y][x].bold == style.bold
                assert screen.buffer[y][x].data == char


def test_text_stays_text_and_keeps_its_columns():
    assert str(frame((0, 0, "a\x1b[2J\x9b\u202e"))) == "a?[2J??\n"
    assert str(frame((0, 0, "日本語"), (3, 0, "x"))) == "日 x語\n"


def test_a_row_that_held_an_emoji_is_erased_whole():
    one = painter()
    one.paint(frame((0, 0, "👍🏽👍🏽 thumbs")))
    assert "\x1b[K" in one.paint(frame((0, 0, "> ")))


@pytest.mark.parametrize("term", ["screen", "xterm"])
def test_true_colour_works_whatever_the_kind_of_terminal_knows(term):
    assert "\x1b[38;5;160m" in painter(TERM=term, COLORTERM="truecolor").paint(
        frame((0, 0, ("x", BAD)))
    )


def test_the_bottom_right_cell_is_skipped_where_writing_it_would_scroll():
    canvas = frame((WIDTH - 2, HEIGHT - 1, "yz"))
    assert painter(TERM="xterm").paint(canvas).endswith("yz")
    assert painter(TERM="ansi").paint(canvas).endswith("y")


def test_an_emoji_sequence_that_could_wrap_the_line_is_reduced_to_its_base():
    assert "👍🏽" in painter().paint(frame((WIDTH - 4, 0, "👍🏽")))
    assert "🏽" not in painter().paint(frame((WIDTH - 2, 0, "👍🏽")))
