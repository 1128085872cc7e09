"""Slow work, off the event loop. Each queue has a thread, so that none waits for another."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from gameparlor.core.effects import Job


class Jobs:
    def __init__(self) -> None:
        self._threads: dict[str, ThreadPoolExecutor] = {}

    def submit(self, job: Job) -> asyncio.Future[Any]:
        if job.queue not in self._threads:
            self._threads[job.queue] = ThreadPoolExecutor(1, f"jobs {job.queue}")
        return asyncio.get_running_loop().run_in_executor(self._threads[job.queue], job.work)

    def close(self) -> None:
        for thread in self._threads.values():
            thread.shutdown(cancel_futures=True)
