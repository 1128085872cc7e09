"""Starts, watches and stops the processes that serve SSH visitors.

They are apart from the server so that drawing never delays a table, and a crash loses no game.
"""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gameparlor import storing
from gameparlor.core import keys, ssh_files
from gameparlor.errors import ParlorError, describe
from gameparlor.server import watchdog
from gameparlor.server.faults import is_being_cancelled
from gameparlor.server.log import log

MAX_WORKERS = 4
RESTART_SECONDS = 1.0
STOP_SECONDS = 5


def ensure_host_key(folder: Path) -> str:
    """Make it if it is not there. Gives its fingerprint, as ssh shows it."""
    path = folder / ssh_files.HOST_KEY
    if not path.exists():
        form = serialization.Encoding.PEM, serialization.PrivateFormat.OpenSSH
        with storing.locked(folder):
            key = Ed25519PrivateKey.generate()
            storing.replace(path, key.private_bytes(*form, serialization.NoEncryption()))
    path.chmod(0o600)
    try:
        public = serialization.load_ssh_private_key(path.read_bytes(), None).public_key()
    except ValueError, TypeError:
        raise ParlorError(f"{path} is not an unencrypted OpenSSH key") from None
    return keys.format_fingerprint(serialization.ssh_key_fingerprint(public, hashes.SHA256()))


class SshWorkers:
    def __init__(
        self, folder: Path, listeners: Sequence[socket.socket], *, spare_loopback: bool
    ) -> None:
        self._folder, self._files = folder, [listener.fileno() for listener in listeners]
        self._listeners, self._spare_loopback = listeners, spare_loopback

    async def run(self) -> None:
        """Until cancelled, when the workers tell their visitors and stop."""
        count = min(MAX_WORKERS, max(1, (os.process_cpu_count() or 1) - 1))
        shutil.rmtree(self._folder / ssh_files.GUESTS, ignore_errors=True)
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(count):
                    workers.create_task(self._keep_one_running())
        finally:
            for listener in self._listeners:
                listener.close()

    async def _keep_one_running(self) -> None:
        while True:
            try:
                await self._run_worker()
            except OSError as error:  # out of memory, processes or descriptors
                log.error("cannot start an SSH worker: %s", describe(error))
            if is_being_cancelled():
                return
            await asyncio.sleep(RESTART_SECONDS)

    async def _run_worker(self) -> None:
        loopback = "spare" if self._spare_loopback else "count"
        command = "-m", "gameparlor.ssh_worker", str(self._folder), loopback, *map(str, self._files)
        # The worker stops when its standard input ends, and so even if this process is killed.
        # Not uvloop's spawn: with `pass_fds` it calls setuid(), which the systemd unit denies.
        worker = subprocess.Popen(
            [sys.executable, "-P", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=self._files,
        )
        log.info("SSH worker %d started", worker.pid)
        try:
            await _run_watchdog(worker)
        finally:
            await asyncio.to_thread(self._stop_worker, worker)
        log.error("SSH worker %d ended with status %d", worker.pid, worker.returncode)

    def _stop_worker(self, worker: subprocess.Popen[bytes]) -> None:
        assert worker.stdin
        worker.stdin.close()
        try:
            worker.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            worker.kill()
            worker.wait()
        shutil.rmtree(self._folder / ssh_files.GUESTS / str(worker.pid), ignore_errors=True)


async def _run_watchdog(worker: subprocess.Popen[bytes]) -> None:
    """Return when `worker` has exited or been killed, or when its watchdog has been killed."""
    assert worker.stdout
    with worker.stdout as heartbeats:
        command = sys.executable, "-I", "-S", watchdog.__file__, str(worker.pid)
        process = await asyncio.create_subprocess_exec(*command, stdin=heartbeats)
    await process.wait()
