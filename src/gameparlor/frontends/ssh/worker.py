"""A process that serves SSH visitors, on sockets that the server has opened for it."""

import asyncio
import faulthandler
import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

import asyncssh
import uvloop

from gameparlor import __version__, storing
from gameparlor.client import arguments
from gameparlor.core import ssh_files
from gameparlor.core.game import Game, SoloGame
from gameparlor.frontends.ssh import asyncssh_patches, limits
from gameparlor.frontends.ssh.door import Door
from gameparlor.frontends.ssh.driver import VARIABLES
from gameparlor.frontends.ssh.login import Login

# Not ChaCha20, which clients would prefer, and which costs half as much again for each key.
CIPHERS = ("aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr")
THREADS = 3  # each takes turns with the visitors' keys, so more would delay those
GOODBYE_SECONDS = 1.0
HEARTBEAT_SECONDS = 0.5


def run(
    folder: Path,
    files: Sequence[int],
    games: Sequence[Game],
    solo_games: Sequence[SoloGame],
    *,
    spare_loopback: bool,
) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)  # they are for the server, which then stops this
    faulthandler.register(signal.SIGUSR1)  # sent by the watchdog before it kills this process
    asyncssh_patches.apply_patches()
    sys.setswitchinterval(0.0005)
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s")
    for game in games:  # now, and not while the first visitors type
        game.app_class()
        if game.command:
            arguments.command_of(game)
    for solo in solo_games:
        resolve_name(solo.prepare)
    door = Door(folder, games, solo_games, spare_loopback=spare_loopback)
    for root in (door.directories.persistent_root, door.directories.temporary_root):
        storing.set_quota(root, limits.FILE_BYTES)
    gc.freeze()
    uvloop.run(_serve(door, folder / ssh_files.HOST_KEY, files))


async def _serve(door: Door, host_key: Path, files: Sequence[int]) -> None:
    loop, server_has_gone = asyncio.get_running_loop(), asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(THREADS))
    loop.add_reader(0, server_has_gone.set)
    listeners = [await _listen(door, host_key, socket.socket(fileno=file)) for file in files]
    heartbeats = asyncio.create_task(_send_heartbeats())
    await server_has_gone.wait()
    heartbeats.cancel()  # so that the watchdog also ends a shutdown that hangs
    loop.remove_reader(0)
    for listener in listeners:
        listener.close()
    for visit in door.visits:
        visit.end("the server has stopped. With a key, your seat and games are kept for you")
    if door.visits:
        await asyncio.sleep(GOODBYE_SECONDS)


async def _send_heartbeats() -> None:
    """Show the watchdog, which reads standard output, that the event loop is running."""
    os.set_blocking(1, False)
    while True:
        with suppress(BlockingIOError, BrokenPipeError):
            os.write(1, b".")
        await asyncio.sleep(HEARTBEAT_SECONDS)


async def _listen(door: Door, host_key: Path, listener: socket.socket) -> asyncssh.SSHAcceptor:
    return await asyncssh.listen(
        sock=listener,
        backlog=limits.ARRIVING,
        config=None,
        server_factory=partial(Login, door),
        server_version=f"gameparlor_{__version__}",
        server_host_keys=[host_key.read_bytes()],
        encryption_algs=CIPHERS,
        compression_algs=["none"],
        gss_host=None,
        agent_forwarding=False,
        line_editor=False,
        encoding=None,
        accept_env=VARIABLES,
        max_startups=None,  # `Door` counts those that have logged in and run nothing, too
        login_timeout=limits.LOGIN_SECONDS,
        max_auth_tries=limits.AUTH_ATTEMPTS,
        max_sessions=limits.CHANNELS_PER_CONNECTION,
        keepalive_interval=limits.KEEPALIVE_SECONDS,
        window=limits.WINDOW_BYTES,
    )
