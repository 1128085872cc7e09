"""Supervision of the SSH workers, with faults injected by signals."""

import asyncio
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from gameparlor.server import ssh_workers, watchdog
from tools.harness import Server


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "timeout"
        time.sleep(0.02)


def wait_for_ssh_banner(server):
    with socket.create_connection(("127.0.0.1", server.ssh_port), 30) as connection:
        assert connection.recv(4) == b"SSH-"


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def list_child_pids(server):
    pids = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(path.read_text().rpartition(")")[2].split()[1]) == server.process.pid:
                pids.append(int(path.parent.name))
    return pids


def send_signal(pids, signal_number):
    for pid in pids:
        os.kill(pid, signal_number)


def start_server(directory):
    """Return a server on one CPU, and so with one worker, once that worker is serving."""
    directory.mkdir()
    cpus = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cpus)})
    try:
        server = Server(directory, "--ssh", "127.0.0.1:0")
    finally:
        os.sched_setaffinity(0, cpus)
    wait_for_ssh_banner(server)
    return server


def test_only_unresponsive_workers_are_killed(tmp_path):
    """Four scenarios run at once, so that they share one heartbeat timeout."""
    with ExitStack() as stack:
        suspended, stalled, orphaning, replacing = (
            stack.enter_context(start_server(tmp_path / str(index))) for index in range(4)
        )
        healthy_pids = suspended.worker_pids + stalled.worker_pids
        hung_pids = orphaning.worker_pids + replacing.worker_pids
        orphan_pids = list_child_pids(orphaning)
        stack.callback(lambda: send_signal(filter(is_running, hung_pids), signal.SIGKILL))
        # The watchdog is stopped first and resumed first, so it finds no heartbeat waiting.
        paused_pids = sorted(list_child_pids(suspended), key=healthy_pids.__contains__)
        paused_pids += [suspended.process.pid, stalled.process.pid]
        send_signal(paused_pids + hung_pids, signal.SIGSTOP)
        try:
            orphaning.stop(signal.SIGKILL)
            wait_until(lambda: not any(map(is_running, orphan_pids + hung_pids)))
            wait_for_ssh_banner(replacing)
        finally:
            send_signal(paused_pids, signal.SIGCONT)
        assert "sent no heartbeat" in replacing.log
        for server in (suspended, stalled):
            wait_for_ssh_banner(server)
            assert server.stop(signal.SIGTERM) == 0
            assert "heartbeat" not in server.log
            assert server.log.count("started") == 1


def test_the_timeouts_leave_two_seconds_of_the_ten_for_a_new_worker_to_start():
    detection_seconds = watchdog.HEARTBEAT_TIMEOUT_SECONDS + watchdog.TRACEBACK_SECONDS
    assert detection_seconds + ssh_workers.RESTART_SECONDS <= 8


def test_worker_is_replaced_if_its_watchdog_is_killed(tmp_path):
    with start_server(tmp_path / "host") as server:
        (worker_pid,) = server.worker_pids
        send_signal(set(list_child_pids(server)) - {worker_pid}, signal.SIGKILL)
        wait_until(lambda: not is_running(worker_pid))
        wait_for_ssh_banner(server)


def test_failure_to_start_a_worker_is_retried(tmp_path, monkeypatch, caplog):
    def fail_to_spawn(*args, **kwargs):
        raise OSError(12, "Cannot allocate memory")

    monkeypatch.setattr(subprocess, "Popen", fail_to_spawn)
    monkeypatch.setattr(ssh_workers, "RESTART_SECONDS", 0)

    async def script():
        task = asyncio.create_task(ssh_workers.SshWorkers(tmp_path, [], spare_loopback=True).run())
        while len(caplog.records) <= ssh_workers.MAX_WORKERS and not task.done():
            await asyncio.sleep(0)
        assert task.cancel()

    asyncio.run(script())
    assert "cannot start an SSH worker: Cannot allocate memory" in caplog.text
