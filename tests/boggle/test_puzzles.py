import json
import re

import pytest

from gameparlor.boggle import Board, make, solve
from gameparlor.boggle.words import dictionary
from gameparlor.errors import ParlorError


def test_the_boards_differ_hide_the_words_repeat_for_a_seed_and_hold_nothing_rude():
    boards = make(60, ["Birthday", "quiz"], seed=3)
    assert [board.spec for board in make(9, ["birthday", "quiz"], seed=3)] == [
        b.spec for b in boards[:9]
    ]
    assert len({board.spec for board in boards}) == 60
    for board in boards:
        assert board.trace("birthday")
        assert board.trace("quiz")
        assert not solve(board, dictionary.english("never-shown"))


def test_a_rude_word_may_be_part_of_one_that_was_asked_for_but_is_in_no_key(run):
    (line,) = run("boggle", "--make", 1, "--with", "grapes", "--format", "json")[1].splitlines()
    puzzle = json.loads(line)
    board, words = Board(puzzle["board"]), {one["word"]: one for one in puzzle["words"]}
    assert (board.read(words["grapes"]["path"]), words["grapes"]["points"]) == ("grapes", 3)
    assert not words.keys() & dictionary.word_set("never-shown")


def test_easier_boards_have_more_common_words():
    hard, medium, easy = (
        [len(solve(board, dictionary.english("common"))) for board in make(9, level=level, seed=1)]
        for level in ("hard", "medium", "easy")
    )
    assert 30 <= min(hard) <= max(hard) < min(medium) <= max(medium) < min(easy)


@pytest.mark.parametrize(
    ("words", "size", "cause"),
    [
        (["abcdefghij"], "3x3", "need 10 cubes"),
        (["iraq"], "4x4", "q with no u"),
        (["it"], "4x4", "shorter than 3"),
        (["<b>x"], "4x4", "not made of English letters"),
        (["abcdefghi", "acegibdfh", "adgbehcfi"], "3x3", "no way was found"),
        (["abcdefghi"] * 2, "3x3", r"only \d+ clean"),
    ],
)
def test_an_impossible_request_is_refused_with_the_reason(words, size, cause):
    with pytest.raises(ParlorError, match=cause):
        make(900, words, size=size)


def test_several_words_may_be_given_as_one_list(run):
    make = "boggle", "--make", "3", "-s", "1"
    _, boards, _ = run(*make, "--with", "planet, orbit sun")
    assert boards == run(*make, "--with", "planet", "--with", "orbit", "--with", "sun")[1] != ""


def test_the_boards_pipe_into_the_solver_and_the_sheets_fetch_nothing(run):
    made = "boggle --make 3 --size 4x5 -s 1"
    assert run("sh", "-c", f"{made} | boggle -b --builtin --score --boards -")[1].count("/") == 9
    page = run(*made.split(), "--with", "Zoë", "--format", "html")[1]
    assert (page.count("<table>"), page.count("<b>zoe</b>")) == (6, 3)
    assert not re.search(r"<script|<link|src=|url\(|@import|http", page)


def test_hyphens_and_apostrophes_are_removed_from_hidden_words(run):
    page = run("boggle", "--make", 1, "--with", "ice-cream", "--format", "html")[1]
    assert "<b>icecream</b>" in page
    assert make(1, "o’clock", seed=1)[0].trace("oclock")
