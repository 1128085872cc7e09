from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gameparlor.boggle import (
    Board,
    Reuse,
    WordList,
    builtin,
    classic_points,
    define,
    make,
    score_many,
    solve,
    solve_many,
)
from gameparlor.boggle.rules.cubes import Box
from gameparlor.boggle.rules.points import fibonacci_points
from gameparlor.boggle.rules.variant import Variant
from gameparlor.boggle.solver import trie_search
from gameparlor.errors import ParlorError
from tests.boggle.boards import RICHEST, B


def reference(spec, word, reuse):
    """Tries every path, and shares no code with the product."""
    cubes = {
        (y, x): letter for y, row in enumerate(spec.split("/")) for x, letter in enumerate(row)
    }

    def walk(rest, path):
        if not rest:
            return True
        for cube, letter in cubes.items():
            face = "qu" if letter == "q" else letter
            if path:
                last = path[-1]
                near = abs(cube[0] - last[0]) < 2 and abs(cube[1] - last[1]) < 2
                banned = path if reuse is Reuse.NEVER else [last] if reuse is Reuse.LATER else []
                if not near or cube in banned:
                    continue
            if rest.startswith(face) and walk(rest[len(face) :], [*path, cube]):
                return True
        return False

    return walk(word, [])


def boards(letters):
    def rows_of(columns):
        return st.lists(
            st.text(f"{letters}.", min_size=columns, max_size=columns), min_size=3, max_size=6
        )

    return st.integers(3, 6).flatmap(rows_of).map("/".join)


@settings(max_examples=200)
@given(
    st.data(),
    st.sampled_from([("en", "abcdqu"), ("sv", "aäåöz"), ("es", "nñaq"), ("bg", "абйяю")]),
    st.sampled_from(Reuse),
    st.integers(1, 5),
)
def test_both_searches_agree_with_a_plain_reference(data, alphabet, reuse, shortest):
    language, letters = alphabet
    specs = data.draw(st.lists(boards(letters), min_size=1, max_size=3))
    words = data.draw(st.lists(st.text(letters, min_size=1, max_size=6), max_size=40))
    listed = WordList(words, language)
    long_enough = [word for word in dict.fromkeys(words) if len(word) >= shortest]
    expected = [[word for word in long_enough if reference(spec, word, reuse)] for spec in specs]
    assert [solve(Board(spec, reuse, language), listed, shortest) for spec in specs] == expected
    assert list(solve_many(specs, listed, shortest, reuse)) == expected
    scores = [(len(found), sum(map(classic_points, found))) for found in expected]
    assert list(score_many(specs, listed, shortest, reuse)) == scores


@given(boards("abcdqu"), st.text("abcdqu", min_size=1, max_size=7), st.sampled_from(Reuse))
def test_a_traced_path_reads_back_as_its_word(spec, word, reuse):
    board = Board(spec, reuse)
    path = board.trace(word)
    assert (board.read(path) if path else None) == (word if reference(spec, word, reuse) else None)


@pytest.mark.parametrize(
    "written",
    [
        *(
            "tear/sinl/qued/opam",
            "tear sinl qued opam",
            "TEARSINLQuUEDOPAM",
            "TEAR SINL QuUED OPAM",
        ),
        *(
            "t,e,a,r/s,i,n,l/qu,u,e,d/o,p,a,m",
            "t e a r s i n l qu u e d o p a m",
            "téarsinlquedopam",
        ),
    ],
)
def test_a_board_as_people_write_it(written):
    assert Board(written).spec == B


def test_boards_are_equal_if_their_cubes_and_rules_are():
    boards = [Board(B), Board("tear/sinl/qued/opam"), Board(B, Reuse.LATER)]
    assert set(boards) == {Board(B), Board(B, Reuse.LATER)}
    assert len(set(boards)) == 2


def test_the_api_takes_what_a_caller_would_pass(tmp_path):
    (path := tmp_path / "words").write_text("tear\nzebra\n")
    with path.open() as file:
        words = WordList(file)
    assert (len(words), "TEAR" in words) == (2, True)
    assert repr(words) == "<WordList of 2 English words>"
    assert (
        solve(B, words)
        == solve(Board(B), ["tear"])
        == next(solve_many([Board(B)], words))
        == ["tear"]
    )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Board(None), "must be a string"),
        (lambda: Board(B, 7), "reuse must be"),
        (lambda: Board(B, language="xx"), "no language"),
        (lambda: WordList("words.txt"), "use WordList.load"),
        (lambda: WordList([1]), "must be a string"),
        (lambda: WordList.load("/nonexistent"), "No such file"),
        (lambda: solve(B, [], "3"), "whole number"),
        (lambda: solve(Board(B), WordList([], "fr")), "the words are French"),
        (lambda: list(solve_many(B, [])), "as a list"),
        (lambda: list(score_many([B, 5], [])), "must be a string"),
        (lambda: make("9"), "a number of puzzles"),
        (lambda: define(None), "is a string"),
    ],
)
def test_bad_input_to_the_api_is_a_parlor_error(call, cause):
    with pytest.raises(ParlorError, match=cause):
        call()


@pytest.mark.parametrize("reuse", Reuse)
def test_the_searches_agree_on_real_boards(reuse):
    specs = [
        RICHEST,
        *(Box(Variant((side, side))).roll(Random(seed)) for seed in range(3) for side in (4, 5)),
    ]
    one_by_one = [solve(Board(spec, reuse), builtin()) for spec in specs]
    assert list(solve_many(specs, builtin(), reuse=reuse)) == one_by_one
    assert len(one_by_one[0]) > 1000


def test_many_batches_keep_their_order():
    specs = [B, "x" * 16, "rain" + "x" * 21] * trie_search.BATCH
    expected = [["tear", "rain"], [], ["rain"]] * trie_search.BATCH
    assert list(solve_many(specs, WordList(["tear", "rain"]))) == expected


@pytest.mark.parametrize(
    ("spec", "face", "reuse", "most"),
    [
        ("a" * 25, "a", Reuse.NEVER, 25),
        ("q" * 16, "qu", Reuse.NEVER, 16),
        ("aaxaa" * 5, "a", Reuse.NEVER, 10),
        ("a" * 25, "a", Reuse.LATER, 60),
        ("a" + "x" * 15, "a", Reuse.ALWAYS, 60),
    ],
)
def test_boards_of_one_letter_finish(spec, face, reuse, most):
    words = WordList(face * count for count in range(4, 61))
    expected = [face * count for count in range(4, most + 1)]
    assert solve(Board(spec, reuse), words) == expected
    assert list(solve_many([spec, "z" * 16], words, reuse=reuse)) == [expected, []]


@pytest.mark.parametrize("word", ["a" * 24 + "b", "b" + "a" * 24, "a" * 12 + "b" + "a" * 12])
def test_a_word_that_needs_every_cube_is_found(word):
    board = Board("b" + "a" * 24)
    assert board.read(board.trace(word)) == word


@pytest.mark.parametrize("path", [(0, 2), (0, 1, 0), (3, 4), (16,), (200,), (-1,)])
def test_an_illegal_path_reads_as_nothing(path):
    assert Board(B).read(path) is None


@pytest.mark.parametrize(
    "spec", ["", "abc", "a" * 17, "я" * 16, "abc/de/fgh", "abcdefg/" * 3, "1" * 16]
)
def test_a_bad_boardspec_is_refused(spec):
    with pytest.raises(ParlorError, match="the board"):
        Board(spec)


def test_points():
    assert [classic_points("x" * n) for n in (3, 4, 5, 6, 7, 8, 30)] == [1, 1, 2, 3, 5, 11, 11]
    table = [1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144]
    assert [fibonacci_points("x" * n) for n in range(4, 15)] == table


def test_the_challenge_cube_lands_where_it_is_told():
    assert {Box(Variant((4, 4))).roll(Random(seed), 5)[5] for seed in range(99)} == set("iklmqu")


def test_a_roll_uses_each_cube_once_in_any_place():
    trays = [Box(Variant((5, 5))).roll(Random(seed)) for seed in range(400)]
    rare = [[at for at, face in enumerate(tray) if face in "bjkqxz"] for tray in trays]
    assert {len(places) for places in rare} == {1}  # one cube has all of those faces
    assert {places[0] for places in rare} == set(range(25))


def test_with_no_published_cubes_the_faces_follow_the_lists_letters():
    words = WordList(["баба"] * 5 + ["дъб"], "bg")
    faces = "".join(Box(Variant(language=words.language), words.blocks).cubes)
    assert [letter for letter, _ in Counter(faces).most_common(2)] == ["б", "а"]
    assert set(faces) == set("бадъ")


def test_a_word_may_take_the_u_of_qu_and_a_lone_u():
    assert solve("qee/xux/xxx", ["queue"]) == ["queue"]
