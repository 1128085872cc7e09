import io
import json
import re
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gameparlor.boggle import Board
from gameparlor.boggle.batch.board_reader import BoardFile
from gameparlor.boggle.rules.boardspec import check_boardspec
from gameparlor.boggle.rules.cubes import Box
from gameparlor.boggle.rules.variant import Variant
from tests.boggle.boards import B
from tools.harness import ASCII_LOCALE

BSD = Path("/usr/games/boggle")
BSD_DICTIONARY = Path("/usr/share/games/bsdgames/boggle/dictionary")


@pytest.mark.parametrize(
    ("arguments", "words", "expected"),
    [
        ("qite" + "x" * 12, "quit quite qit", "quit quite"),
        ("-B tears" + "x" * 20, "tea tear", "tear"),
        ("tears" + "x" * 20, "tea tear", "tear"),
        ("-B tears" + "x" * 20 + " -w 3", "tea tear", "tea tear"),
        (B, "Tina rain tear tear's", "rain tear"),
        (f"-i {B.upper()}", "Tina rain tear", "tina rain tear"),
        (B, "tear rain tear", "tear rain"),
        (f"+ {B}", "tete teen", "tete"),
        (f"{B} ++", "tete teen", "tete teen"),
        (B, "zzz", ""),
        (f"{B}", "", ""),
    ],
)
def test_one_board(run, arguments, words, expected):
    stdin = words.replace(" ", "\n").encode()
    lines = "".join(f"{word}\n" for word in expected.split())
    assert run("boggle", "-b", *arguments.split(), stdin=stdin) == (0, lines, "")


def test_score_and_debug(run):
    status, out, err = run("boggle", "-bd", "--score", B, stdin=b"tear\nlanes\nzzz")
    assert (status, out) == (0, f"{B}\t2\t3\n")
    assert "tear: cubes 1 2 3 4" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-b", "needs a boardspec"),
        (f"-b -w 2 {B}", "at least 3"),
        ("-t 0", "at least 1"),
        ("-t soon", "whole number"),
        ("-z", "not recognized"),
        (f"-Bb {B}", "-B needs 25"),
        ("-b abc", "3 letters"),
        (f"-b {B} --dict missing", "missing: No such file"),
        ("--score", "need -b"),
        (f"-b --language fr --common {B}", "English only"),
        ("--size 7x3", "from 3x3 to 6x6"),
        ("--define zzzz", "no definition"),
        ("-b --boards -", "standard input"),
        ("", "needs a terminal"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, cause):
    status, out, err = run("boggle", *arguments.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith("boggle: ")
    assert cause in err


def test_many_boards(run, tmp_path):
    (tmp_path / "boards").write_bytes(f"\ufeff{B.upper()}\r\n\r\n# note\n{'x' * 25}".encode())
    command, words = ("boggle", "-b", "--boards", "boards"), b"tear\nlanes"
    assert run(*command, stdin=words) == (0, f"{B}\ttear lanes\n{'x' * 25}\t\n", "")
    assert run(*command, "--score", stdin=words) == (0, f"{B}\t2\t3\n{'x' * 25}\t0\t0\n", "")


def test_a_bad_line_is_named_after_the_good_ones_are_printed(run, tmp_path):
    (tmp_path / "boards").write_text(f"{B}\n" * 2000 + f"oops\n{B}\n")
    status, out, err = run("boggle", "-b", "--boards", "boards", stdin=b"tear")
    assert (status, out) == (1, f"{B}\ttear\n" * 2000)
    assert err.startswith("boggle: boards, line 2001: ")


def test_an_endless_stream_of_boards_stops_quietly_when_head_has_enough(run):
    status, out, err = run("sh", "-c", f"yes {B} | boggle -b --builtin --boards - | head -1")
    assert (status, err) == (0, "")
    assert " tear " in out


def test_a_full_disk_is_reported(run):
    status, _, err = run("sh", "-c", f"boggle -b --builtin {B} > /dev/full")
    assert (status, err) == (1, "boggle: No space left on device\n")


def test_a_terminal_on_stdin_means_the_bundled_list(terminal):
    ann = terminal("boggle", "-b", B)
    assert ann.wait_for_exit() == 0
    assert b"\ntear\r" in ann.output


def test_a_long_run_shows_progress(terminal):
    script = f"yes {B} | timeout 25 boggle -b --score --builtin --boards - > /dev/null"
    ann = terminal("sh", "-c", script)
    ann.wait_for(r"boggle: [\d,]+ boards")
    ann.type("\x03")
    ann.wait_for_exit()
    assert "Traceback" not in ann.text


@pytest.mark.skipif(not BSD.exists(), reason="needs bsdgames")
@pytest.mark.parametrize("flags", [[], ["+"], ["-w", "5"], ["-w4", "+"]])
def test_the_output_is_that_of_bsd_boggle(run, flags):
    dictionary = BSD_DICTIONARY.read_bytes()
    for board in (B, *(Box(Variant((4, 4))).roll(Random(seed)) for seed in range(3))):
        ours, theirs = (
            run(name, "-b", *flags, board, stdin=dictionary) for name in ("boggle", BSD)
        )
        assert ours == theirs


def test_one_board_loads_nothing_heavy(run):
    script = "import sys; from gameparlor.boggle.cli import main; main(); print(*sys.modules)"
    loaded = run("python", "-c", script, "-b", B)[1].split()
    assert "gameparlor.boggle.batch.one_board" in loaded
    assert not {"argparse", "dataclasses", "msgspec", "numpy", "pathlib", "typing"} & {*loaded}


def test_a_closed_standard_output_gets_one_line(run):
    status, _, err = run("sh", "-c", f"boggle -b --builtin {B} >&-")
    assert (status, err) == (1, "boggle: standard output is closed\n")


def test_a_list_of_repeats_takes_no_memory_for_each(run):
    script = f"ulimit -v 500000; yes tear | head -c 50000000 | boggle -b {B}"
    assert run("bash", "-c", script) == (0, "tear\n", "")


@pytest.mark.parametrize("flags", [[], ["++"]])
def test_an_absurdly_long_entry_is_passed_over(run, flags):
    assert run("boggle", "-b", *flags, "a" * 16, stdin=b"a" * 10**6 + b"\naaa") == (0, "aaa\n", "")


def test_a_long_comment_among_the_boards_is_passed_over(run, tmp_path):
    (tmp_path / "boards").write_text(f"#{'x' * 5000}\n{B}\n")
    assert run("boggle", "-b", "--boards", "boards", stdin=b"tear") == (0, f"{B}\ttear\n", "")


@pytest.mark.parametrize(
    "text",
    [
        "tear\nsinl\nqued\nopam\n\nT E A R\nS I N L\nQu U E D\nO P A M",
        "t,e,a,r\ns,i,n,l\nqu,u,e,d\no,p,a,m\n,,,\nt\te\ta\tr\ns\ti\tn\tl\nq\tu\te\td\no\tp\ta\tm\n",
        f"{B}: 3625\n{B}\t2\t3\n",
        f'"{B}",12\ntear sinl qued opam\tnote\n',
        f"tear\nsinl\nqued\nopam\n{B}",
        "4 4\nT E A R\nS I N L\nQu U E D\nO P A M\n" * 2,
        f"4x4\n\ntear\nsinl\nqued\nopam\n4 4\n{B}\n",
        f"12\t{B}\n13. {B}\n",
        f"\ufeff{B}\n\ufeff{B}\n",
        f"{B}\tboard\n{B}\tother\n",
        f"name,Board\nsomething,{B}\nboard,{B}\n",
        "tear\tsinl\tquued\topam\n" * 2,
    ],
)
def test_board_files_as_people_publish_them(run, tmp_path, text):
    (tmp_path / "boards").write_text(text)
    assert run("boggle", "-b", "--boards", "boards", stdin=b"tear") == (0, f"{B}\ttear\n" * 2, "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n4 5\ntear\nsinl\nqued\nopam\n", "line 2: .* is 4x4, but its size line says 4x5"),
        ("4 4\ntear\nsinl\nqued\n", "line 1: .* is 3x4, but its size line says 4x4"),
        ("4 4\n", "line 1: .* has 0 letters"),
        ("tear\n# note\nsin\nqued\n", "line 1: .* rows of different lengths"),
        (B.encode("utf-16").decode(errors="replace"), "line 1: .* save it as UTF-8"),
    ],
    ids=range(5),
)
def test_board_file_error_names_line_and_cause(text, cause):
    boards = BoardFile(io.StringIO(text), "boards", check_boardspec)
    assert list(boards) == []
    assert re.search(cause, str(boards.error))


BOARD_TOKENS = [*'\n\n\t ,;:#/".4é\0\ufeff', B, "tear\n", "T E A\n", "Qu", "3 3\n", "board"]


@given(st.lists(st.sampled_from(BOARD_TOKENS), max_size=30).map("".join))
def test_any_board_file_gives_valid_boards_until_its_first_error(text):
    for spec in BoardFile(io.StringIO(text), "boards", check_boardspec):
        assert Board(spec).spec == spec


def test_json_list_that_exceeds_memory_limit_gives_one_line(run, tmp_path):
    (tmp_path / "words.json").write_text("[" + "[[]]," * 4_000_000 + "[]]")
    script = f"ulimit -v 400000; boggle -b {B} < words.json"
    assert run("bash", "-c", script) == (1, "", "boggle: out of memory\n")


def test_filters_json_and_definitions(run):
    board, words = "shit/xxse/xxxx", b"shit\nhits\nsite\nhie\nthis\nhist"
    assert run("boggle", "-b", "--clean", board, stdin=words)[1].split() == [
        "hits",
        "site",
        "hie",
        "hist",
    ]
    assert run("boggle", "-b", "--common", board, stdin=words)[1].split()[:2] == ["hits", "site"]
    assert json.loads(run("boggle", "-b", "--format", "json", B, stdin=b"lanes")[1]) == {
        "board": B,
        "words": [{"word": "lanes", "points": 2, "path": [7, 2, 6, 1, 4]}],
    }
    assert run("boggle", "--define", "geese")[1].startswith("(goose) n. ")


def test_another_encoding_is_read_when_it_is_named(run):
    command, words = ("boggle", "-b", "cafe/xxxx/xxxx"), b"caf\xe9\nace\n"
    assert run(*command, "--encoding", "latin-1", stdin=words) == (0, "café\n", "")
    status, _, err = run(*command, stdin=words)
    assert (status, err.count("\n"), "--encoding" in err) == (0, 1, True)


def test_words_come_out_as_they_went_in_whatever_the_locale(run):
    assert run("boggle", "-b", "caf/xxe/xxx", stdin="café".encode(), **ASCII_LOCALE)[1] == "café\n"
