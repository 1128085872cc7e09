"""Keeps the parlor open until it is told to stop, or can no longer save."""

import asyncio
import gc
import resource
import signal
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from gameparlor.core import messages
from gameparlor.core.effects import Job
from gameparlor.core.game import Game
from gameparlor.core.refusal import RefusalKind
from gameparlor.errors import ParlorError, describe
from gameparlor.server import chores, ssh_workers
from gameparlor.server.clock import Clock
from gameparlor.server.config import Config
from gameparlor.server.faults import run_with_restarts
from gameparlor.server.jobs import Jobs
from gameparlor.server.listeners import Listeners, PortInUseError, listen
from gameparlor.server.log import log
from gameparlor.server.parlor import Parlor
from gameparlor.server.policy import Policy
from gameparlor.server.services import Services
from gameparlor.server.storage import database, datadir, names, renames
from gameparlor.server.storage.journal import JournalFile
from gameparlor.server.storage.worker import DatabaseWorker
from gameparlor.server.usage import Usage

CASUAL_IDLE_SECONDS = 60
# Open files that connections may not take, so that the database and word lists always open.
SPARE_FILES = 60
MAX_OPEN_FILES = 2**20


async def serve(
    read_config: Callable[[], Config],
    folder: Path,
    games: Sequence[Game],
    casual_host: str | None = None,
) -> None:
    # Python's default would let a worker thread keep every table waiting for 5 ms.
    sys.setswitchinterval(0.0005)
    policy = Policy.of(read_config())
    with datadir.exclusive(folder), database.naming_faults(folder / database.FILE_NAME):
        database.upgrade(folder, games)
        with closing(database.connect(folder)) as connection, closing(Jobs()) as jobs:
            journal = JournalFile(folder)
            journal.recover(connection, games)
            words = connection.execute("SELECT word, allowed FROM house_words")
            house_words = {word: bool(allowed) for word, allowed in words}
            clock, usage = Clock(), Usage(_raise_file_limit() - SPARE_FILES, policy.quotas)
            storage = DatabaseWorker(connection, clock)
            rename_id = renames.get_last_id(connection)
            services = Services(
                policy, clock, storage, journal, jobs, usage, house_words, rename_id
            )
            parlor = Parlor(games, services, casual_host)
            storing = asyncio.create_task(storage.run())
            try:
                with closing(Listeners(parlor)) as listeners:
                    await _run(parlor, listeners, folder, storing, read_config)
            finally:  # SQLite crashes if its connection is closed under a commit
                storing.cancel()
                await asyncio.wait([storing])


async def _run(
    parlor: Parlor,
    listeners: Listeners,
    folder: Path,
    storing: asyncio.Task[None],
    read_config: Callable[[], Config],
) -> None:
    services, stop, reload = parlor.services, asyncio.Event(), asyncio.Event()
    for number, event in ((signal.SIGTERM, stop), (signal.SIGINT, stop), (signal.SIGHUP, reload)):
        asyncio.get_running_loop().add_signal_handler(number, event.set)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGHUP})
    services.database.submit(names.rebuild_stale_skeletons)  # which also loads disarm's tables
    workers = _listen(parlor, listeners, folder)
    for game in parlor.floor.games.values():
        services.jobs.submit(Job(game.table_class().prepare))
    gc.freeze()

    duties: list[Callable[[], Awaitable[None]]] = [
        parlor.lobby.run,
        parlor.lobby.poll_leaderboards,
        partial(chores.drop_the_silent, parlor),
        partial(chores.tidy, parlor),
        partial(chores.trim_journal, services),
        partial(_reload_on_request, reload, read_config, parlor),
    ]
    if workers:
        duties.append(workers.run)
    if parlor.casual_host:
        duties.append(partial(services.usage.wait_until_deserted, CASUAL_IDLE_SECONDS))
    tasks = [asyncio.create_task(task) for task in (stop.wait(), *map(run_with_restarts, duties))]
    await asyncio.wait([storing, *tasks], return_when=asyncio.FIRST_COMPLETED)

    listeners.close()
    # Tables are stored before anyone is dropped, so that they come back as they were.
    parlor.floor.close()
    farewell = "the server cannot save" if storing.done() else "the server is stopping"
    for client in list(parlor.clients):
        client.hang_up(farewell, RefusalKind.LATER)
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    await asyncio.wait([storing, services.database.flush()], return_when=asyncio.FIRST_COMPLETED)
    if storing.done():
        await asyncio.sleep(0.1)  # lets the farewells out
        storing.result()
    for path in services.journal.seal():
        path.unlink()
    log.info("stopped")


def _listen(parlor: Parlor, listeners: Listeners, folder: Path) -> ssh_workers.SshWorkers | None:
    config, workers = parlor.services.policy.config, None
    try:
        listeners.open_tcp(config.host, config.port)
    except PortInUseError:
        if not parlor.casual_host:  # whose user can still finish their games on the socket
            raise
    if config.socket:
        listeners.open_unix(config.socket, private=False)
    listeners.open_unix(folder / messages.PRIVATE_SOCKET, private=True)
    if address := config.ssh_address():
        sockets = listen(*address)
        workers = ssh_workers.SshWorkers(
            folder.absolute(), sockets, spare_loopback=not config.socket
        )
        for one in sockets:
            log.info("listening for SSH on %s port %d", *one.getsockname()[:2])
        log.info("the SSH host key is %s", ssh_workers.ensure_host_key(folder))
    log.info("open")
    return workers


async def _reload_on_request(
    reload: asyncio.Event, read_config: Callable[[], Config], parlor: Parlor
) -> None:
    services = parlor.services
    while await reload.wait():
        reload.clear()
        try:
            policy = await asyncio.to_thread(lambda: Policy.of(read_config()))
            if policy.config.listeners() != services.policy.config.listeners():
                raise ParlorError("a change to the listeners or the data directory takes a restart")
        except (ParlorError, OSError) as error:
            log.error("nothing was reloaded: %s", describe(error))
            continue
        services.policy = policy
        services.usage.set_quotas(policy.quotas)
        await parlor.admission.recheck(parlor.clients)
        log.info("reloaded")


def _raise_file_limit() -> int:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MAX_OPEN_FILES)
    with suppress(ValueError):  # the kernel may have a lower ceiling of its own
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
