"""What the server does from time to time, for as long as it runs."""

import asyncio
import time
from itertools import batched
from sqlite3 import Connection

from gameparlor.core import limits
from gameparlor.server.parlor import Parlor
from gameparlor.server.runner import CHECKPOINT_SECONDS
from gameparlor.server.services import Services
from gameparlor.server.storage import events, tables

TIDY_SECONDS = 600
SYNC_SECONDS = 5
PULSES_AT_ONCE = 1000  # before the tables get a turn


async def drop_the_silent(parlor: Parlor) -> None:
    """One round of everyone takes far less memory than a timer for each."""
    while True:
        await asyncio.sleep(limits.HELLO_SECONDS / 5)
        for clients in batched(list(parlor.clients), PULSES_AT_ONCE, strict=False):
            now = parlor.services.clock.now()
            for client in clients:
                client.check_pulse(now)
            await asyncio.sleep(0)


async def tidy(parlor: Parlor) -> None:
    def delete_what_is_old(connection: Connection) -> None:
        tables.delete_older(connection, time.time() - limits.KEPT_SECONDS)
        events.trim(connection)

    while True:
        await parlor.services.database.submit(delete_what_is_old)
        parlor.floor.tidy()
        await asyncio.sleep(TIDY_SECONDS)


async def trim_journal(services: Services) -> None:
    # Separate loops, so that syncing continues while a commit waits for a locked database.
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(_sync_journal(services))
        tasks.create_task(_delete_sealed_files(services))


async def _sync_journal(services: Services) -> None:
    while True:
        await asyncio.gather(asyncio.to_thread(services.journal.sync), asyncio.sleep(SYNC_SECONDS))


async def _delete_sealed_files(services: Services) -> None:
    while True:
        sealed = services.journal.seal()
        await asyncio.sleep(2 * CHECKPOINT_SECONDS)
        # By now, each table that wrote to those files has asked to be stored.
        await services.database.flush()
        for path in sealed:
            path.unlink(missing_ok=True)
