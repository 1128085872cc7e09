"""Keeps an unexpected exception from harming more than the request or the task that raised it."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine

from gameparlor.core.messages import Notice
from gameparlor.server.log import log

RESTART_SECONDS = 1.0

FAULT_NOTICE = Notice("A fault in the server failed that request: see the server's log.")

_running_changes: set[asyncio.Task[object]] = set()  # the event loop holds tasks only weakly


def is_being_cancelled() -> bool:
    """An error in a task's clean-up replaces its `CancelledError`, so a retry loop must ask."""
    task = asyncio.current_task()
    return bool(task and task.cancelling())


async def run_with_restarts(start_task: Callable[[], Awaitable[None]]) -> None:
    """Run a background task until it returns, and start it again whenever it raises."""
    while True:
        try:
            return await start_task()
        except Exception:
            log.exception("a background task failed")
        if is_being_cancelled():
            return None
        await asyncio.sleep(RESTART_SECONDS)


async def run_to_completion[R](change: Coroutine[None, None, R]) -> R:
    """Await `change`, which goes on if the client that asked for it disconnects.

    A request that changes the database and then the connections must not be cancelled in between.
    """
    task = asyncio.create_task(change)
    _running_changes.add(task)
    task.add_done_callback(_forget_change)
    await asyncio.wait([task])  # `asyncio.shield` would log each refusal that nobody awaits
    return task.result()


def _forget_change(task: asyncio.Task[object]) -> None:
    _running_changes.discard(task)
    if not task.cancelled():
        task.exception()  # which marks it as retrieved
