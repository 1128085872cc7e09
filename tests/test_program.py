"""What all six commands share: one-line errors, and the encoding of arguments and output."""

import os
import subprocess

import pytest

from gameparlor.program import run_command
from tests.boggle.boards import B
from tools.harness import environment

NOT_UTF8 = os.fsdecode(b"caf\xe9")


@pytest.mark.parametrize(
    "command",
    [
        "boggle --define",
        "dicey --table family --code",
        "mboggle --release",
        "parlor --link",
        "parlor-admin ban",
        "parlor-server --host",
    ],
)
def test_argument_that_is_not_utf8_gives_one_line(run, command):
    program, *arguments = command.split()
    status, stdout, stderr = run(program, *arguments, NOT_UTF8)
    assert (status, stdout, stderr.count("\n")) == (1, "", 1)
    assert stderr.startswith(f"{program}: ")
    assert '"caf?"' in stderr


def test_path_that_is_not_utf8_is_accepted(run, tmp_path):
    (directory := tmp_path / NOT_UTF8).mkdir()
    (directory / "Jane.DAT").write_text("card-1,2027-01-05T09:26:05Z,312,won\n")
    (directory / "words").write_text("tear\n")
    assert "312" in run("dicey", "--stats", "--name", "Jane", "--data-dir", directory)[1]
    assert run("boggle", "-b", B, "--dict", directory / "words") == (0, "tear\n", "")
    assert "not UTF-8" not in run("parlor-admin", "--data-dir", ".", "restore", NOT_UTF8)[2]


@pytest.mark.parametrize(
    ("command", "cause"),
    [(lambda: bytes(2**60), "out of memory"), (NOT_UTF8.encode, "invalid text: ")],
)
def test_memory_and_unicode_errors_give_one_line(capsys, command, cause):
    assert run_command("parlor", command) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"parlor: {cause}")


@pytest.mark.parametrize(("locale", "encoding"), [("latin1", "latin-1"), ("missing", "utf-8")])
def test_output_follows_installed_locale_in_utf8_mode(run, tmp_path, locale, encoding):
    if locale == "latin1" and run("sh", "-c", "localedef -i C -f ISO-8859-1 ./latin1")[0]:
        pytest.skip("needs Debian's locales package")
    script = "from gameparlor.program import *; run_command('x', lambda: print('Zo\\xeb'))"
    env = environment(tmp_path, LOCPATH=str(tmp_path), LC_ALL=locale, PYTHONUTF8="1")
    assert subprocess.check_output(["python", "-c", script], env=env) == "Zoë\n".encode(encoding)
