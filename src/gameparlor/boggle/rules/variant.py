"""The rules that can differ from one game of Boggle to another, as one value."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache

from gameparlor.boggle.rules.language import ENGLISH, Language
from gameparlor.boggle.rules.points import classic_points

SMALL_BOARD = 20  # cubes, up to which three letters make a word


class Reuse(IntEnum):
    """When one word may use a cube again."""

    NEVER = 0
    LATER = 1  # `+`: but not twice in succession
    ALWAYS = 2  # `++`


class Variant:
    """It is not a dataclass, as that module takes as long to load as a board does to solve."""

    __slots__ = ("columns", "language", "points", "reuse", "rows", "shortest")

    def __init__(
        self,
        shape: tuple[int, int] = (4, 4),
        language: Language = ENGLISH,
        shortest: int | None = None,
        reuse: Reuse = Reuse.NEVER,
        points: Callable[[str], int] = classic_points,
    ) -> None:
        self.rows, self.columns = shape
        self.language, self.reuse, self.points = language, reuse, points
        usual = 3 if self.cubes <= SMALL_BOARD else 4
        self.shortest = usual if shortest is None else shortest

    def __str__(self) -> str:
        parts = [f"{self.rows}x{self.columns}"]
        parts += [self.language.name] if self.language is not ENGLISH else []
        if self.shortest != Variant((self.rows, self.columns)).shortest:
            parts.append(f"{self.shortest} letters or more")
        return ", ".join([*parts, "+" * self.reuse] if self.reuse else parts)

    @property
    def cubes(self) -> int:
        return self.rows * self.columns

    @property
    def lively(self) -> int:
        """A rolled board with fewer common words than this is a dud: 30 if 4x4, and 60 if 5x5."""
        words, cubes = (30, 16) if self.cubes <= SMALL_BOARD else (60, 25)
        return words * self.cubes**2 // cubes**2

    @property
    def neighbours(self) -> tuple[int, ...]:
        """For each cube, the set of cubes that may follow it."""
        return _neighbours(self.rows, self.columns, self.reuse)


@cache
def _neighbours(rows: int, columns: int, reuse: Reuse) -> tuple[int, ...]:
    cubes = range(rows * columns)
    return tuple(
        sum(
            1 << other
            for other in cubes
            if abs(other // columns - cube // columns) < 2
            and abs(other % columns - cube % columns) < 2
            and (other != cube or reuse is Reuse.ALWAYS)
        )
        for cube in cubes
    )
