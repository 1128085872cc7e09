"""What can go wrong while the server starts."""

import os
import signal
import sqlite3
import subprocess
import threading
import time

import pytest

from gameparlor.errors import ParlorError
from gameparlor.server.storage import database
from tools.harness import PATIENCE, Server, environment


def test_a_sighup_during_start_up_reloads_the_server_once_it_is_open(tmp_path):
    os.mkfifo(config_path := tmp_path / "parlor.toml")
    command = ["parlor-server", "--port", "0", "--data-dir", "data", "--config", config_path]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env=environment(tmp_path), text=True, cwd=tmp_path
    ) as process:
        (timeout := threading.Timer(PATIENCE, process.kill)).start()
        try:
            with config_path.open("w"):  # start-up waits in its first read of the file
                process.send_signal(signal.SIGHUP)
                config_path.unlink()
                config_path.touch()
            assert any(line.endswith(" reloaded\n") for line in process.stderr)
        finally:
            timeout.cancel()
            process.kill()


def test_an_old_sqlite_is_refused_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    with pytest.raises(ParlorError, match=r"needs SQLite 3\.37\.0 or later"):
        database.upgrade(tmp_path, ())
    assert not list(tmp_path.iterdir())


def test_a_new_season_needs_no_function_that_sqlite_3_37_lacks(monkeypatch, request):
    def connect_without_unixepoch(directory):
        connection = connect(directory)
        connection.create_function("unixepoch", -1, lambda *_: 1 / 0)
        return connection

    connect = database.connect
    monkeypatch.setattr(database, "connect", connect_without_unixepoch)
    simulation = request.getfixturevalue("simulation")
    simulation.query("INSERT INTO standings VALUES ('dicey', 'Ann', 25, 8, 1, 9, 9, '', 0)")
    assert simulation.run_admin("new-season") == "started a new season"
    assert simulation.query("SELECT season_ended_at FROM past_standings") == [(int(time.time()),)]


def test_a_settings_file_in_utf16_is_one_line_with_the_cause(run, tmp_path):
    (tmp_path / "parlor.toml").write_text("port = 1", "utf-16")
    status, _, error = run("parlor-server", "--config", "parlor.toml")
    assert (status, error) == (
        1,
        "parlor-server: parlor.toml is not UTF-8 text: save it as UTF-8\n",
    )


def test_paths_that_are_not_utf8_work(tmp_path, run):
    (directory := tmp_path / "caf\udce9").mkdir()
    with Server(directory, "--socket", str(directory / "s")) as server:
        assert "caf?/s" in run("parlor-admin", "--data-dir", server.data_dir, "status")[1]
