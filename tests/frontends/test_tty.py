import locale
import os
import re
import signal
from pathlib import Path

import pytest

from gameparlor.boggle.solo import view as solo_view
from gameparlor.boggle.ui import view as table_view
from gameparlor.frontends.tty import driver
from tests.boggle.boards import B


@pytest.fixture
def solo(terminal):
    def start(*arguments, **options):
        ann = terminal("boggle", B, *arguments, **options)
        ann.wait_for("Space to start")
        ann.type(" ")
        ann.wait_for("enter word")
        return ann

    return start


def test_keys_as_terminals_send_them(solo):
    ann = solo()
    ann.type("teax\x7fr\r\nraix\x08n\nL\x1b[A\x1bOP")
    ann.wait_for("Playing")  # F1
    ann.type("qA\x1bx\x1b[15~\x1b[1;5C\x1b[999zж")
    os.write(ann.master, b"\xff")
    ann.type("NX\x1b[3~E ")
    ann.wait_for("lane +rain +tear")


def test_a_paste_loses_no_keys(solo):
    ann = solo()
    ann.type("te zzz tear tear rain ")
    ann.wait_for(r"(?s)rain +tear.*too short.*not on the board.*already used")


def test_a_key_rewrites_only_what_changed(solo):
    ann = solo("-t", "9000")
    ann.type("tea")
    ann.wait_for("> tea")
    before = len(ann.output)
    ann.type("r")
    ann.wait_for("> tear")
    assert len(ann.output) - before < 200
    ann.type("\x0c")
    ann.wait_until(lambda: len(ann.output) - before > 1000)


def test_a_small_window_says_so_and_loses_nothing(solo):
    ann = solo()
    ann.type("te")
    ann.resize(20, 5)
    ann.wait_for("Too small")
    ann.type("a")
    ann.resize(80, 24)
    ann.wait_for("> tea")


@pytest.mark.parametrize("env", [{"LANG": "C"}, {"LC_ALL": "C"}, {"TERM": "vt100"}])
def test_plain_terminals_get_ascii(solo, env):
    ann = solo(**env)
    ann.wait_for(r"\| +Qu +\|")
    assert ann.output.isascii()
    assert b"$<" not in ann.output


def test_vte_gets_full_graphics_and_line_wrap_stays_on(solo):
    ann = solo(TERM="vte-256color")
    ann.wait_for("│ +Qu +│")
    assert b"\x1b[38;5;" in ann.output
    assert b"\x1b[?7l" not in ann.output


def test_no_color_keeps_the_layout_and_the_highlight(solo):
    ann = solo(NO_COLOR="1")
    ann.type("t")
    ann.wait_for("> t")
    cells = [cell for row in ann.screen.buffer.values() for cell in row.values()]
    assert {cell.fg for cell in cells} == {"default"}
    assert "".join(cell.data for cell in cells if cell.reverse).strip() == "T"


@pytest.mark.parametrize(
    ("end", "status"),
    [(lambda ann: ann.type("\x03"), 0), (lambda ann: ann.process.terminate(), 143)],
)
def test_the_terminal_is_given_back(terminal, server, end, status):
    ann = terminal("dicey", "--server", server.address, "--name", "Ann")
    ann.wait_for("Start the game")
    assert not ann.is_restored
    server.stop()
    ann.wait_for("reconnecting")
    end(ann)
    assert ann.wait_for_exit() == status
    assert ann.is_restored


def test_suspend_and_resume_in_a_shell(terminal):
    ann = terminal("sh", "-i", PS1="prompt$ ")
    ann.type(f"boggle {B}\n")
    ann.wait_for("Space to start")
    ann.type(" tea\x1a")
    ann.wait_for("Stopped")
    assert ann.is_restored
    ann.type("fg\n")
    ann.wait_until(lambda: not ann.is_restored)
    ann.type("r")
    ann.wait_for("> tear")
    assert ann.output.count(b"?1049h") == 2  # the screen is taken at the start, and once on return
    ann.type("\x03")
    ann.wait_until(lambda: ann.is_restored)


def test_a_hang_up_ends_the_program(solo):
    ann = solo()
    ann.hang_up()
    assert ann.process.wait(30) in (128 + signal.SIGHUP, 120)


def test_debugging_output_goes_to_a_file_while_the_screen_is_in_use(solo, tmp_path):
    ann = solo("-d", TMPDIR=str(tmp_path))
    ann.type("\x03")
    ann.wait_for_exit()
    (log,) = tmp_path.glob("boggle-*.log")
    assert log.name.encode() in ann.output
    assert "tear: cubes 1 2 3 4" in log.read_text()


def test_a_suspended_game_can_be_killed_and_a_stopped_one_plays_on(terminal):
    ann = terminal("bash", "--norc", "-i", PS1="prompt$ ")
    ann.type(f"boggle {B}\n")
    ann.wait_for("Space to start")
    pid = ann.process.pid
    game = int(Path(f"/proc/{pid}/task/{pid}/children").read_text())
    os.kill(game, signal.SIGSTOP)
    ann.wait_for("Stopped")
    seen = len(ann.output)
    ann.type("fg\n")
    ann.wait_until(lambda: b"Space" in ann.output[seen:])
    ann.type(" tea")
    ann.wait_for("> tea")
    ann.type("\x1a")
    ann.wait_for("prompt")
    ann.type("kill %1; wait %1; sleep 1; jobs; echo over$?\n")
    ann.wait_for("over0")
    ann.wait_until(lambda: not Path(f"/proc/{game}").exists())


def test_a_utf8_locale_need_not_say_so_in_its_name(monkeypatch):
    monkeypatch.setattr(os, "environ", {"LANG": "en_IN"})
    monkeypatch.setattr(locale, "getencoding", lambda: "UTF-8")
    assert driver._locale_is_utf8()


@pytest.mark.parametrize("rules", [solo_view.RULES, table_view.RULES])
def test_the_points_in_the_help_are_under_their_letters(rules):
    letters, points = (
        [m.end() for m in re.finditer(r"\d+", row)] for row in rules.split("\n")[-2:]
    )
    assert letters[:-1] == points[:-1]
