"""The journal on a full disk, and what of it reaches the disk."""

import asyncio
import os
import resource
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import msgpack
import pytest

from gameparlor.boggle import messages as boggle
from gameparlor.core.effects import Journal
from gameparlor.server import chores
from gameparlor.server.storage.journal import JournalFile, list_files
from tests.boggle.boards import TEARS
from tests.server.test_storage import come_back, enter, start_round
from tools.harness import Server


def append_word(journal, name="ann"):
    return journal.append("mboggle", "den", 1.0, Journal(name, boggle.Word(1, b"\0\1\2")))


@contextmanager
def limit_file_size(byte_count):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (byte_count, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_under_4_mib_of_space_words_go_to_one_file_and_survive_a_crash(tmp_path):
    words = ["lean", "tear", "tears"]
    with Server(tmp_path, ulimit="-f 2000") as server:
        board, ann = start_round(server, "ann", board=TEARS)
        enter(ann, board, *words)
        (path,) = list_files(server.data_dir)
        # A store to a mapped file would raise SIGBUS on a full copy-on-write file system.
        assert path.name not in Path(f"/proc/{server.process.pid}/maps").read_text()
    with Server(tmp_path) as server:
        assert come_back(server, ann, "ann").expect(boggle.AcceptedWords).words == words


@pytest.mark.parametrize("free_bytes", [0, 90])
def test_a_failed_write_leaves_no_new_file_and_no_partial_entry(tmp_path, free_bytes):
    journal = JournalFile(tmp_path)
    assert append_word(journal, "ann")
    (path,) = list_files(tmp_path)
    with limit_file_size(path.stat().st_size + free_bytes):
        results = [append_word(journal, "x" * 100) for _ in range(5)]
    assert not any(results)
    assert append_word(journal, "bob")
    assert journal.seal() == [path]
    with path.open("rb") as file:
        assert [entry[3] for entry in msgpack.Unpacker(file)] == ["ann", "bob"]


def test_sync_covers_sealed_files_and_the_directory(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(
        os, "fsync", lambda fd: synced.append(Path(f"/proc/self/fd/{fd}").resolve())
    )
    journal = JournalFile(tmp_path)
    journal.sync()
    assert not synced  # an idle server does not touch the disk
    append_word(journal)
    journal.seal()
    append_word(journal)
    journal.sync()
    sealed, current = journal.seal()
    assert synced == [sealed, current, tmp_path]


def test_syncing_continues_while_a_commit_is_blocked(monkeypatch):
    monkeypatch.setattr(chores, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(chores, "SYNC_SECONDS", 0)

    async def count_syncs():
        loop, syncs = asyncio.get_running_loop(), asyncio.Semaphore(0)
        journal = SimpleNamespace(seal=list, sync=lambda: loop.call_soon_threadsafe(syncs.release))
        database = SimpleNamespace(flush=loop.create_future)
        services = SimpleNamespace(journal=journal, database=database)
        task = asyncio.create_task(chores.trim_journal(services))
        for _ in range(20):
            await asyncio.wait_for(syncs.acquire(), 30)
        task.cancel()

    asyncio.run(count_syncs())


def test_a_malformed_entry_does_not_stop_the_server_from_starting(server):
    board, ann = start_round(server, "ann", board=TEARS)
    enter(ann, board, "tears")
    server.stop()
    (path,) = list_files(server.data_dir)
    path.write_bytes(path.read_bytes() + msgpack.packb([[], {}, None, 0, 0]))
    server.start()
    assert come_back(server, ann, "ann").expect(boggle.AcceptedWords).words == ["tears"]
