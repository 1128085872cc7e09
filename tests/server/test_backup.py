"""parlor-admin backup and restore."""

import os
import re
import shutil
import signal
import socket
import sqlite3
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from gameparlor.boggle import messages as boggle
from gameparlor.errors import ParlorError
from gameparlor.server.admin import backup_files, files
from tests.boggle.boards import TEARS
from tests.released import test_1_0_0, test_2_0_0
from tests.server.test_storage import come_back, enter, start_round
from tools.harness import Server, environment

HOST_KEY = "parlor.ssh-host-key"
ADMIN = "parlor-admin", "--data-dir"
requires_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change an owner")


@pytest.fixture
def data_directory(tmp_path):
    """That of a stopped server, with a journal, a host key and an SSH user's files."""
    test_2_0_0.copy_server_data(tmp_path)
    return tmp_path / "server"


@pytest.fixture
def admin(data_directory, run):
    def run_admin(*arguments, directory=data_directory):
        status, output, error = run(*ADMIN, directory, *arguments)
        assert status == error.count("\n") == error.count("parlor-admin: ")
        return output or error

    return run_admin


def read_tree(directory, pattern="**/*"):
    paths = (path for path in directory.glob(pattern) if path.is_file())
    return {str(path.relative_to(directory)): path.read_bytes() for path in paths}


def execute_sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, values).fetchall()


def assert_is_backup(path):
    assert execute_sql(path, "PRAGMA integrity_check") == [("ok",)]
    assert execute_sql(path, "SELECT 1 FROM backup_files WHERE path = ?", HOST_KEY.encode())


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("is_running", [True, False])
def test_a_new_directory_gets_the_words_the_host_key_and_users_files(
    data_directory, admin, tmp_path, is_running
):
    (user_directory,) = data_directory.glob("parlor.visitors/*")
    (user_directory / os.fsdecode(b"Zo\xeb\n.DAT")).write_bytes(b"\0\xff")
    with test_2_0_0.start_server(tmp_path) as server:
        board, zed = start_round(server, "zed", board=TEARS)
        enter(zed, board, "lean", "tears")
        if not is_running:
            server.stop()
        assert admin("backup", "copy") == ""
    assert admin("restore", "copy", directory="new/server") == ""
    with test_2_0_0.start_server(tmp_path / "new") as server:
        assert come_back(server, zed, "zed").expect(boggle.AcceptedWords).words == ["lean", "tears"]
        assert test_2_0_0.EXPECTED["host_key"] in server.log
        users = read_tree(server.data_dir / "parlor.visitors")
        assert users == read_tree(data_directory / "parlor.visitors")
        assert not [path for path in server.data_dir.rglob("*") if get_mode(path) & 0o077]
    query = "SELECT 1 FROM sqlite_schema WHERE name = 'backup_files'"
    assert not execute_sql(server.data_dir / "parlor.sqlite3", query)
    assert not list(tmp_path.rglob("parlor.draft.*"))


def test_words_survive_the_journal_being_trimmed_during_a_backup(server, tmp_path, monkeypatch):
    def trim_then_read(data_directory):
        server.stop(signal.SIGTERM)  # stores the table, and deletes the journal
        return read_journal(data_directory)

    read_journal = backup_files.read_journal
    monkeypatch.setattr(backup_files, "read_journal", trim_then_read)
    board, ann = start_round(server, "ann", board=TEARS)
    enter(ann, board, "tears")
    files.backup(server.data_dir, tmp_path / "copy")
    files.restore(server.data_dir, tmp_path / "copy")
    server.start()
    assert come_back(server, ann, "ann").expect(boggle.AcceptedWords).words == ["tears"]


def test_restore_keeps_what_it_replaces_and_leaves_what_the_backup_lacks(data_directory, admin):
    admin("backup", "copy")
    (scores,) = data_directory.rglob("Dee.DAT")
    backed_up = scores.read_bytes()
    scores.write_bytes(b"later")
    scores.with_name("Eve.DAT").write_bytes(b"new")
    (data_directory / "parlor.journal.9").write_bytes(b"later")
    before = read_tree(data_directory)
    kept = read_tree(Path(admin("restore", "copy").split()[-1]))
    assert (scores.read_bytes(), scores.with_name("Eve.DAT").read_bytes()) == (backed_up, b"new")
    assert kept == {name: content for name, content in before.items() if "Eve.DAT" not in name}
    assert not (data_directory / "parlor.journal.9").exists()


def test_restores_within_one_second_keep_separate_directories(data_directory, monkeypatch):
    monkeypatch.setattr(files.time, "strftime", lambda text: text)
    backup = test_2_0_0.FIXTURE / "parlor.backup"
    assert files.restore(data_directory, backup) != files.restore(data_directory, backup)


@pytest.mark.parametrize(
    "backup", [test_1_0_0.FIXTURE / "server/parlor.sqlite3", test_2_0_0.FIXTURE / "parlor.backup"]
)
def test_an_older_backup_leaves_the_ssh_files(data_directory, admin, backup, tmp_path, run):
    before = read_tree(data_directory, "parlor.visitors/**/*"), read_tree(data_directory, HOST_KEY)
    assert "parlor.replaced." in admin("restore", shutil.copy(backup, tmp_path))
    after = read_tree(data_directory, "parlor.visitors/**/*"), read_tree(data_directory, HOST_KEY)
    assert after == before
    with Server(tmp_path) as server:
        assert "Ann" in run("mboggle", "--server", server.address, "--top")[1]


@pytest.mark.parametrize(
    "name",
    [
        "../outside",
        "{tmp_path}/outside",
        "parlor.visitors/../../outside",
        "parlor.visitors/..",
        "parlor.visitors/a\0b",
        "parlor.visitors" + "/a" * 1500,
        "parlor.journal.1/../../outside",
        "parlor.sqlite3-wal",
        "",
    ],
    ids=lambda name: repr(name[:32]),
)
def test_an_invalid_path_in_a_backup_changes_nothing(data_directory, tmp_path, name):
    files.backup(data_directory, tmp_path / "copy")
    path = name.format(tmp_path=tmp_path).encode()
    execute_sql(tmp_path / "copy", "INSERT INTO backup_files VALUES (?, x'00')", path)
    before = read_tree(tmp_path)
    with pytest.raises(ParlorError, match="invalid path"):
        files.restore(data_directory, tmp_path / "copy")
    assert read_tree(tmp_path) == before | {"server/parlor.lock": b""}


def test_restore_follows_no_link_in_the_data_directory(data_directory, admin, tmp_path):
    admin("backup", "copy")
    (outside := tmp_path / "outside").mkdir()
    for name in ("parlor.lock", HOST_KEY):
        (data_directory / name).unlink(missing_ok=True)
        (data_directory / name).symlink_to(outside / name)
    assert "parlor.lock" in admin("restore", "copy")
    (data_directory / "parlor.lock").unlink()
    assert "parlor.replaced." in admin("restore", "copy")
    (directory,) = data_directory.glob("parlor.visitors/*/dicey")
    directory.rename(tmp_path / "moved")
    directory.symlink_to(outside)
    assert "is a symbolic link" in admin("restore", "copy")
    assert not list(outside.iterdir())


def test_restore_refuses_what_is_not_a_backup(admin, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    execute_sql(tmp_path / "foreign", "PRAGMA user_version = 1")
    assert "not a regular file" in admin("restore", "fifo")
    assert "not a gameparlor database" in admin("restore", "foreign")
    assert "No such file" in admin("restore", "missing")


@requires_root
def test_restored_files_belong_to_the_owner_of_the_directory(admin, tmp_path):
    admin("backup", "copy")
    (directory := tmp_path / "new").mkdir()
    os.chown(directory, 4321, 4322)
    for _ in range(2):
        admin("restore", "copy", directory=directory)
    assert {(path.stat().st_uid, path.stat().st_gid) for path in directory.rglob("*")} == {
        (4321, 4322)
    }


@requires_root
def test_backup_follows_no_link_to_a_file_of_another_user(data_directory, admin, tmp_path):
    (secret := tmp_path / "secret").write_bytes(b"confidential")
    (data_directory / "parlor.visitors/link").symlink_to(secret)
    admin("backup", "copy")
    assert b"confidential" not in (tmp_path / "copy").read_bytes()
    (data_directory / HOST_KEY).unlink()
    (data_directory / HOST_KEY).symlink_to(secret)
    os.lchown(data_directory / HOST_KEY, 4321, -1)
    assert "another user's file" in admin("backup", "copy")


@pytest.mark.parametrize("exists", [True, False])
def test_backup_writes_through_a_symlink_with_mode_0600(admin, tmp_path, exists):
    (tmp_path / "link").symlink_to(target := tmp_path / "target")
    if exists:
        target.write_text("old")
        target.chmod(0o644)
    assert admin("backup", "link") == ""
    assert ((tmp_path / "link").is_symlink(), get_mode(target)) == (True, 0o600)
    assert_is_backup(target)


def test_backup_writes_through_a_fifo(admin, tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    with ThreadPoolExecutor() as pool:
        result = pool.submit(admin, "backup", fifo)
        content = subprocess.run(["cat", fifo], capture_output=True, timeout=30).stdout
    assert (result.result(), fifo.is_fifo()) == ("", True)
    (tmp_path / "copy").write_bytes(content)
    assert_is_backup(tmp_path / "copy")


@pytest.mark.parametrize("redirection", ["| cat > copy", "> copy"])
@pytest.mark.parametrize("target", ["-", "stdout"])
def test_backup_writes_to_standard_output(data_directory, run, tmp_path, target, redirection):
    (tmp_path / "stdout").symlink_to("/proc/self/fd/1")  # as /dev/stdout, which must stay intact
    (copy := tmp_path / "copy").touch(0o644)
    inode = copy.stat().st_ino
    script = f"set -o pipefail; parlor-admin --data-dir server backup {target} {redirection}"
    assert run("bash", "-c", script) == (0, "", "")
    assert copy.stat().st_ino == inode
    assert "|" in redirection or get_mode(copy) == 0o600
    assert_is_backup(copy)


def test_a_reader_that_closes_early_is_an_error(data_directory, tmp_path):
    reader, writer = socket.socketpair()
    reader.close()
    command = *ADMIN, data_directory, "backup", "-"
    with writer:
        result = subprocess.run(
            command, stdout=writer, stderr=subprocess.PIPE, env=environment(tmp_path), timeout=60
        )
    assert result.returncode == 1
    assert result.stderr == b"parlor-admin: /dev/stdout: Broken pipe: the backup is incomplete\n"


def test_backup_refuses_a_terminal(data_directory, terminal):
    host = terminal(*ADMIN, str(data_directory), "backup", "-")
    assert host.wait_for_exit() == 1
    assert b"is a terminal" in host.output


def test_a_failed_backup_leaves_the_previous_one(data_directory, run, tmp_path):
    (tmp_path / "copy").write_text("previous")
    script = "ulimit -f 64; parlor-admin --data-dir server backup copy"
    status, _, error = run("bash", "-c", script)
    assert (status, (tmp_path / "copy").read_text()) == (1, "previous")
    assert re.fullmatch("parlor-admin: cannot write in .*: disk I/O error\n", error)
    assert not list(tmp_path.glob("parlor.draft.*"))


def test_backup_refuses_a_target_that_it_cannot_or_must_not_write(data_directory, admin, tmp_path):
    (tmp_path / "link").symlink_to(data_directory / "parlor.sqlite3")
    (tmp_path / "loop").symlink_to("loop")
    for target in ("link", f"server/{HOST_KEY}", "server/parlor.visitors/x"):
        assert "the server's own file" in admin("backup", target)
    assert "Too many levels" in admin("backup", "loop")
    assert "Is a directory" in admin("backup", "server")
    assert "cannot write in" in admin("backup", "missing/copy")
    assert admin("backup", "server/parlor.backup") == ""


def test_backup_names_a_corrupt_database(data_directory, admin):
    (data_directory / "parlor.sqlite3").write_bytes(b"junk" * 999)
    assert "parlor.sqlite3: file is not a database" in admin("backup", "copy")


def test_a_backup_path_need_not_be_utf8(admin, tmp_path):
    (directory := tmp_path / os.fsdecode(b"caf\xe9")).mkdir()
    assert admin("backup", directory / "copy") == ""
    assert "parlor.replaced." in admin("restore", directory / "copy")
