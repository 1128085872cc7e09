"""A board of lettered cubes, and the search that traces one word on it.

A set of cubes is an int with one bit for each cube, numbered left to right and top to bottom.
"""

from collections.abc import Iterator, Sequence

from gameparlor.boggle.rules.boardspec import BLANK, check_boardspec, shape_of
from gameparlor.boggle.rules.language import language_of
from gameparlor.boggle.rules.variant import Reuse, Variant
from gameparlor.errors import ParlorError

type Path = tuple[int, ...]

# A q with no u after it is spelled with this face, which no cube has.
BARE_Q = "{"


def faces(text: str) -> str:
    """The text with one character for each cube that it needs: `qu` becomes `q`."""
    if "q" not in text:
        return text
    return text.replace("q", BARE_Q).replace(BARE_Q + "u", "q")


def spell_out(faces: str) -> str:
    return faces.replace("q", "qu")


def check_reuse(reuse: int) -> Reuse:
    if reuse not in list(Reuse):
        raise ParlorError(f"reuse must be Reuse.NEVER, LATER or ALWAYS, and not {reuse!r}")
    return Reuse(reuse)


def members(cubes: int) -> Iterator[int]:
    while cubes:
        lowest = cubes & -cubes
        yield lowest.bit_length() - 1
        cubes ^= lowest


class _Surroundings(dict[int, int]):
    """For a set of cubes, all that may follow any of them. Each is worked out when first asked."""

    def __init__(self, neighbours: Sequence[int]) -> None:
        self._neighbours = neighbours

    def __missing__(self, cubes: int) -> int:
        around = 0
        for cube in members(cubes):
            around |= self._neighbours[cube]
        self[cubes] = around
        return around


class Board:
    """A board of 3x3 to 6x6, from its letters row by row. `q` is the face Qu, and `.` a blank."""

    __slots__ = ("_around", "_neighbours", "_showing", "letters", "reuse", "spec", "variant")

    def __init__(self, boardspec: str, reuse: Reuse = Reuse.NEVER, language: str = "en") -> None:
        self.spec = check_boardspec(boardspec, language_of(language))
        self.letters, self.reuse = self.spec.replace("/", ""), check_reuse(reuse)
        self.variant = Variant(shape_of(self.spec), language_of(language), reuse=self.reuse)
        self._neighbours = self.variant.neighbours
        self._around = _Surroundings(self._neighbours)
        self._showing: dict[str, int] = {}
        for cube, face in enumerate(self.letters):
            if face != BLANK:
                self._showing[face] = self._showing.get(face, 0) | (1 << cube)

    @classmethod
    def of(cls, boardspec: str, variant: Variant) -> Board:
        board = cls(boardspec, variant.reuse, variant.language.code)
        board.variant = variant
        return board

    def __repr__(self) -> str:
        language = self.variant.language.code
        return f"Board({self.spec!r}, Reuse.{self.reuse.name}, {language!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(self.spec)

    def successors(self) -> dict[str, set[str]]:
        """For each face on the board, the faces that can follow it."""
        return {
            face: {self.letters[cube] for cube in members(self._around[cubes])} - {BLANK}
            for face, cubes in self._showing.items()
        }

    def read(self, path: Sequence[int]) -> str | None:
        """The word along a path, or None if the rules allow no such path."""
        allowed = free = (1 << len(self.letters)) - 1
        word = ""
        for cube in path:
            if cube < 0 or not (allowed >> cube) & 1:
                return None
            if not self.reuse:
                free ^= 1 << cube
            allowed = self._neighbours[cube] & free
            word += self.letters[cube]
        return None if BLANK in word else spell_out(word)

    def trace(self, word: str) -> Path | None:
        """The cubes that spell a word, in order, or None if it is not on the board."""
        wanted = faces(self.variant.language.fold(word))
        if len(wanted) > len(self.letters) and not self.reuse:
            return None
        reach = self._reach(wanted, free=-1)
        if not reach:
            return None
        if not self.reuse:
            return self._distinct_path(wanted, reach, reach[-1], -1, set())
        path = [next(members(reach.pop()))]
        while reach:
            path.append(next(members(reach.pop() & self._neighbours[path[-1]])))
        return tuple(reversed(path))

    def _reach(self, wanted: str, free: int) -> list[int]:
        """For each face, the free cubes where it could fall if cubes might be used again."""
        reach = []
        around = -1
        for face in wanted:
            cubes = self._showing.get(face, 0) & around & free
            if not cubes:
                return []
            reach.append(cubes)
            around = self._around[cubes]
        return reach

    def _distinct_path(
        self, wanted: str, reach: list[int], ends: int, free: int, dead_ends: set[tuple[int, int]]
    ) -> Path | None:
        """Walk back from the last face, which falls on one of `ends`, using no cube twice."""
        if len(wanted) == 1:
            return (next(members(ends)),) if ends else None
        if dead_ends:
            # Too slow to do on every word, but it tames boards of one repeated letter.
            reach = self._reach(wanted, free)
            if not reach or not self._has_room(wanted, reach, ends & reach[-1]):
                return None
        while ends:  # as in `members`, whose generator would be most of the cost
            lowest = ends & -ends
            ends ^= lowest
            cube, left = lowest.bit_length() - 1, free ^ lowest
            if (cube, left) not in dead_ends:
                before = reach[len(wanted) - 2] & self._neighbours[cube] & left
                if path := self._distinct_path(wanted[:-1], reach, before, left, dead_ends):
                    return (*path, cube)
                dead_ends.add((cube, left))
        return None

    def _has_room(self, wanted: str, reach: list[int], ends: int) -> bool:
        """Whether each face has as many cubes within reach as the word needs of it."""
        usable = cubes = ends
        for earlier in reversed(reach[:-1]):
            cubes = self._around[cubes] & earlier
            usable |= cubes
        return all((usable & self._showing[f]).bit_count() >= wanted.count(f) for f in set(wanted))
