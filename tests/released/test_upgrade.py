"""How a released database is brought up to date: whole, or not at all."""

import sqlite3
from contextlib import closing

import pytest

from tests.released.test_1_0_0 import copy_server_data
from tools.harness import Server

KILLED_IN_THE_MIDDLE = """
import os
from gameparlor.server import cli
from gameparlor.server.storage import tables
save = tables.save
tables.save = lambda *arguments: (save(*arguments), os.kill(os.getpid(), 9))
cli.main()
"""


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return [*database.execute("PRAGMA user_version"), *sorted(database.iterdump())]


@pytest.fixture
def old(tmp_path):
    copy_server_data(tmp_path)
    return tmp_path / "server/parlor.sqlite3"


def test_a_copy_of_the_old_file_is_put_beside_it(old, tmp_path):
    before = dump(old)
    with Server(tmp_path):
        assert dump(old.with_name("parlor.v1.sqlite3")) == before != dump(old)
        assert not [line for line in dump(old) if "broken " in line]


def test_kill_9_in_the_middle_loses_nothing(old, run, tmp_path):
    before = dump(old)
    assert run("python", "-c", KILLED_IN_THE_MIDDLE, "--data-dir", old.parent)[0] == -9
    assert dump(old) == before
    with Server(tmp_path):
        assert dump(old) != before


@pytest.mark.parametrize("room", [0.6, 1.05])  # too little for the copy; for the migration
def test_a_full_disk_loses_nothing(old, run, room):
    before, kib = dump(old), int(old.stat().st_size * room / 1024)
    script = f"ulimit -f {kib}; exec timeout 20 parlor-server --port 0 --data-dir {old.parent}"
    status, _, err = run("bash", "-c", script)
    assert (status, err.count("\n"), dump(old)) == (1, 1, before)
    assert "parlor.sqlite3: disk" in err


def test_a_name_can_be_freed_before_the_first_start(old, run):
    assert run("parlor-server", "--data-dir", old.parent, "--free-name", "ann")[0] == 0
    with closing(sqlite3.connect(old)) as database:
        assert database.execute("SELECT name FROM names WHERE account IS NULL").fetchall() == [
            ("Ann",)
        ]


def test_a_table_from_a_newer_version_is_refused_untouched(old, run, tmp_path):
    Server(tmp_path).stop()
    with closing(sqlite3.connect(old)) as database, database:
        database.execute("UPDATE tables SET version = 99")
    before = dump(old)
    status, _, err = run("parlor-server", "--port", 0, "--data-dir", old.parent)
    assert (status, dump(old)) == (1, before)
    assert "from a newer version" in err
