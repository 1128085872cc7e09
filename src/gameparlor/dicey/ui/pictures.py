"""The players' photographs, as coloured half blocks."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from gameparlor.dicey.files import pictures as files
from gameparlor.dicey.files.pictures import Picture
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import Style
from gameparlor.ui.worker import Worker


class Pictures:
    def __init__(self, folder: Path | None, worker: Worker, warn: Callable[[str], None]) -> None:
        self._folder, self._worker, self._warn = folder, worker, warn
        self._size = 0, 0
        self._loaded: dict[str, Picture] = {}
        self._broken: set[str] = set()
        self._read: set[str] = set()

    def read_ahead(self, names: Iterable[str]) -> None:
        """Have these players' photos decoded before their turns: that is the slow part."""
        for name in set(names) - self._read - self._broken:
            self._read.add(name)
            self._load(name, (1, 1), lambda _: None)

    def draw(self, canvas: Canvas, area: Rect, name: str) -> None:
        """Draw a player's picture if it is ready. If not, have it made ready."""
        if not canvas.colour or area.height < 3 or name in self._broken:
            return
        if self._size != (area.width, area.height):
            self._size, self._loaded = (area.width, area.height), {}
        if name not in self._loaded:
            self._loaded[name] = []
            self._load(name, self._size, partial(self._loaded.__setitem__, name))
        canvas.panel(_draw, area, self._loaded[name])

    def _load(self, name: str, size: tuple[int, int], then: Callable[[Picture], None]) -> None:
        def give_up(cause: str) -> None:
            self._broken.add(name)
            self._warn(cause)

        self._worker.run(partial(files.load, self._folder, name, *size), then, give_up)


def _draw(canvas: Canvas, area: Rect, picture: Picture) -> None:
    for y, row in enumerate(picture, area.y):
        x = area.x + (area.width - len(row)) // 2
        canvas.put(x, y, *(("▀", Style(upper, lower)) for upper, lower in row))
