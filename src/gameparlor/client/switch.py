"""One of the player's lasting switches, read and written in the background."""

from functools import partial
from pathlib import Path

from gameparlor import switches
from gameparlor.ui.worker import Worker


class Switch:
    def __init__(
        self, folder: Path, name: str, worker: Worker, *, until_read: bool = False
    ) -> None:
        self.is_set = until_read
        self._write, self._worker = partial(switches.set_switch, folder, name), worker
        worker.run(partial(switches.is_set, folder, name), partial(setattr, self, "is_set"))

    def set(self, value: bool) -> None:
        if value != self.is_set:
            self.is_set = value
            self._worker.run(partial(self._write, value))
