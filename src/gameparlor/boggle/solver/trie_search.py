"""Solves many boards at once, by walking a trie along every path of every board together.

Python is slow for each step that it takes, and NumPy is quick for each item of an array. So the
search goes breadth first. A *path* is three numbers, each kept in an array of its own:

    place   where it ends: `board * 32 + cube`, or 64 for a large one.
            The spare places of a board show no face.
    node    the trie node that its letters lead to, in the layer for its length
    used    the cubes that it has taken, a bit for each

One pass of the loop in `_search` makes all paths one cube longer:

1. Note the paths whose node ends a word.
2. Drop those that lead nowhere. Each node and each place has a 64-bit letter mask:

                 high 32 bits                            low 32 bits
       node      faces that every longer word needs      faces that can come next
       place     faces that the board lacks              faces beside this cube

   So in `node & place` the high half must be empty, and the low half must not.
3. Step to each neighbour whose face the node has a child for, and which is not used yet.

For that last test, `used` is kept shifted up by `columns + 1` bits. Shifted down again by a cube's
number, its low bits are then a window round that cube, from its upper left neighbour to its lower
right one, and a table gives the open directions for each value of the window.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from itertools import batched
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gameparlor.boggle.rules.board import Board, check_reuse, members
from gameparlor.boggle.rules.boardspec import SQUARES, check_boardspec, shape_of
from gameparlor.boggle.rules.language import Language
from gameparlor.boggle.rules.points import classic_points
from gameparlor.boggle.rules.variant import Reuse, Variant
from gameparlor.boggle.solver.one_board import solve
from gameparlor.boggle.solver.trie import NO_WORD, Indexes, build_trie, child, face_codes, spans
from gameparlor.boggle.words.wordlist import WordList

# Large enough to hide NumPy's cost per call, and small enough to stay in the CPU's cache.
BATCH = 800
MAX_THREADS = 4
# A step that would make more paths than this is done in smaller parts.
MAX_PATHS = 500_000

_FACE_OF_CODE = np.array([*(1 << code for code in range(32)), 0, 0], np.uint32)  # a blank has none
_WORDS_AT_ONCE = 50_000  # spelling takes 16 bytes for each letter


def in_batches[T, R](work: Callable[[Sequence[T]], R], items: Iterable[T]) -> Iterator[R]:
    """Work on batches in threads, in order, reading only a little ahead."""
    # Freeing one large block teaches glibc to keep memory between batches, not to map it afresh.
    np.empty(30 * 2**20, np.uint8)
    threads = min(os.process_cpu_count() or 1, MAX_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, batched(items, BATCH, strict=False), buffersize=2 * threads)


class _Geometry(NamedTuple):
    """A way is a direction to step in. There are 8, or 9 and some spare if a cube may stay put."""

    offsets: Indexes  # (way,): from a cube's number to its neighbour's
    neighbour: Indexes  # (cube, way), or the last place, which has no cube
    open_ways: NDArray[np.uint8]  # a bit for each way, by the used cubes in a window round a cube


@cache
def _geometry(rows: int, columns: int, reuse: Reuse) -> _Geometry:
    around = [
        down * columns + right for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right
    ]
    offsets = [*around, 0] if reuse is Reuse.ALWAYS else around
    places = 32 if rows * columns + columns < 32 else 64  # which `used` has as many bits as
    table = np.full((places, 16 if reuse is Reuse.ALWAYS else 8), places - 1)
    for cube, cubes in enumerate(Variant((rows, columns), reuse=reuse).neighbours):
        for other in members(cubes):
            table[cube, offsets.index(other - cube)] = other
    windows = np.arange(1 << (2 * columns + 3))[:, None]
    is_open = ((windows >> np.add(around, columns + 1)) & 1) == 0
    return _Geometry(np.array(offsets), table, np.packbits(is_open))


def _word_lengths(blocks: Iterable[str]) -> Indexes:
    ends = (np.frombuffer(block.encode("utf-32-le"), np.uint32) == ord("\n") for block in blocks)
    return np.concatenate([np.zeros(0, np.int32), *(spans(is_end)[1] for is_end in ends)])


class TrieSolver:
    def __init__(
        self, words: WordList, min_length: int | None = None, reuse: Reuse = Reuse.NEVER
    ) -> None:
        self._words = words
        self._min_length = min_length
        self._reuse = check_reuse(reuse)
        self._layers = build_trie(words)
        self._lengths = _word_lengths(folded for folded, _ in words.blocks)
        self._word_bits = len(self._lengths).bit_length()
        by_length = [classic_points("x" * n) for n in range(self._lengths.max(initial=0) + 1)]
        self._points = np.array(by_length, np.uint8).take(self._lengths)

    def describe(self) -> str:
        nodes = sum(len(layer.word) for layer in self._layers)
        return f"{len(self._lengths)} words in a trie of {nodes} nodes, {BATCH} boards at a time"

    def score(self, boardspecs: Sequence[str]) -> list[tuple[int, int]]:
        """The number of words on each board, and their points."""
        board, word = self._find(boardspecs)
        counts = np.bincount(board, minlength=len(boardspecs))
        points = np.bincount(board, self._points.take(word), len(boardspecs)).astype(int)
        return list(zip(counts.tolist(), points.tolist(), strict=True))

    def solve(self, boardspecs: Sequence[str]) -> list[list[str]]:
        return [line.split() for line in self.lines(boardspecs)]

    def lines(self, boardspecs: Sequence[str]) -> list[str]:
        """Each board's words in the list's order, with spaces between them."""
        board, word = self._find(boardspecs)
        sizes = self._spellings[2].take(word) + 1
        text = b"".join(map(self._spell, np.array_split(word, len(word) // _WORDS_AT_ONCE + 1)))
        ends = np.bincount(board, sizes, len(boardspecs)).cumsum().astype(int).tolist()
        return [text[start:end][:-1].decode() for start, end in zip([0, *ends], ends, strict=False)]

    @cached_property
    def _spellings(self) -> tuple[NDArray[np.uint8], Indexes, Indexes]:
        """The list as it is spelled, in UTF-8, and each word's start and length in that."""
        text = np.frombuffer(
            b"".join(spelled.encode() for _, spelled in self._words.blocks), np.uint8
        )
        return text, *spans(text == ord("\n"))

    def _spell(self, word: Indexes) -> bytes:
        """The words, each with a space after it."""
        text, starts, lengths = self._spellings
        sizes = lengths.take(word) + 1
        source = np.repeat(starts.take(word) - (sizes.cumsum() - sizes), sizes)
        source += np.arange(len(source))
        return text.take(source).tobytes().replace(b"\n", b" ")

    def _find(self, boardspecs: Sequence[str]) -> tuple[Indexes, Indexes]:
        """(board, word) for each word on each board, once, in order."""
        language, specs = self._words.language, list(boardspecs)
        shapes: dict[tuple[int, int], list[int]] = {}
        if (side := _side_of_all(specs, language)) is not None:
            shapes[side, side] = list(range(len(specs)))
        else:
            specs = [check_boardspec(spec, language) for spec in specs]
            for board, spec in enumerate(specs):
                shapes.setdefault(shape_of(spec), []).append(board)
        found = [np.zeros(0, np.int64)]
        for shape, boards in shapes.items():
            variant = Variant(shape, language, self._min_length, self._reuse)
            at_once = BATCH if variant.cubes <= 25 else BATCH // 4
            found += (
                self._find_on(specs, part, variant)
                for part in batched(boards, at_once, strict=False)
            )
        pairs = _distinct(np.concatenate(found))
        return pairs >> self._word_bits, pairs & ((1 << self._word_bits) - 1)

    def _find_on(
        self, specs: list[str], boards: Sequence[int], variant: Variant
    ) -> NDArray[np.int64]:
        """`(board << word_bits) | word` for boards of one shape, in any order, with repeats."""
        if found := self._search([specs[board] for board in boards], variant):
            board, word = found
        elif half := len(boards) // 2:
            parts = boards[:half], boards[half:]
            return np.concatenate([self._find_on(specs, part, variant) for part in parts])
        else:
            # Tracing stops at a word's first path, however many there are.
            traced = solve(Board.of(specs[boards[0]], variant), self._words)
            word = np.array([self._place_in_list[word] for word in traced], np.int64)
            board = np.zeros_like(word)
        pairs: NDArray[np.int64] = (np.array(boards).take(board) << self._word_bits) | word
        return pairs[self._lengths.take(word) >= variant.shortest]

    @cached_property
    def _place_in_list(self) -> dict[str, int]:
        return {word: index for index, word in reversed(list(enumerate(self._words)))}

    def _search(self, specs: list[str], variant: Variant) -> tuple[Indexes, Indexes] | None:
        """(board, word) for each path that spells a word, or None if there are too many paths."""
        codes = face_codes("".join(specs).replace("/", ""), variant.language)
        offsets, neighbour, open_ways = _geometry(variant.rows, variant.columns, self._reuse)
        places, ways = neighbour.shape
        bits = np.uint32 if places == 32 else np.uint64

        grid = np.zeros((len(specs), places), np.uint32)  # (board, cube): its face
        grid[:, : variant.cubes] = _FACE_OF_CODE.take(codes).reshape(len(specs), -1)
        face = grid.ravel()  # (place,)
        next_faces = grid.take(neighbour.ravel(), axis=1).reshape(-1, ways)  # (place, way)
        any_next = np.bitwise_or.reduce(grid.T.take(neighbour.T, axis=0)).T.ravel()  # (place,)
        absent = np.repeat(~np.bitwise_or.reduce(grid, axis=1), places)  # (place,)
        letter_masks = (absent.astype(np.uint64) << 32) | any_next

        root = self._layers[0]
        first_faces = root.letter_masks.astype(np.uint32)
        place = np.flatnonzero(face & first_faces)
        node = child(root.first_child, first_faces, face.take(place))
        used = np.zeros(len(place), bits)
        boards: list[Indexes] = [place[:0]]
        words: list[Indexes] = [place[:0]]
        for layer in self._layers[1:]:
            if not len(place):
                break
            word = _at(layer.word, node)
            ended = np.flatnonzero(word != NO_WORD)
            boards.append(_at(place, ended) >> (places.bit_length() - 1))
            words.append(_at(word, ended))

            overlap = _at(layer.letter_masks, node)
            overlap &= _at(letter_masks, place)
            live = np.flatnonzero((overlap - 1) < (2**32 - 1))  # 0 wraps round, and so fails
            place, node = _at(place, live), _at(node, live)
            wanted = _at(layer.letter_masks, node).astype(np.uint32)
            first_child = _at(layer.first_child, node)

            matches = next_faces.take(place, axis=0, mode="wrap").ravel()  # (path * way,)
            matches &= wanted.repeat(ways)
            steps = matches != 0
            if not self._reuse:
                used, cube = _at(used, live), place.astype(bits) & (places - 1)
                allowed = _at(open_ways, (used >> cube) & (len(open_ways) - 1))
                steps &= np.unpackbits(allowed).view(np.bool_)
                np.bitwise_or(used, bits(2 << variant.columns) << cube, out=used)
            step = np.flatnonzero(steps)
            if len(step) > MAX_PATHS:
                return None
            path = step >> (ways.bit_length() - 1)
            place = _at(place, path)
            place += _at(offsets, step & (ways - 1))
            node = child(_at(first_child, path), _at(wanted, path), _at(matches, step))

            if self._reuse:
                # With nothing to remember, paths that meet are one path.
                node, place = np.divmod(_distinct(node * face.size + place), face.size)
            else:
                used = _at(used, path)
        return np.concatenate(boards), np.concatenate(words)


def _side_of_all(specs: list[str], language: Language) -> int | None:
    """If they are all squares of one size in the program's own form, as they mostly are."""
    try:
        (size,) = set(map(len, specs))
        text = "".join(specs)
    except ValueError, TypeError:
        return None
    return SQUARES.get(size) if re.fullmatch(f"[{language.alphabet}]*+", text) else None


def _at[T: np.generic](array: NDArray[T], indexes: NDArray[np.integer]) -> NDArray[T]:
    items: NDArray[T] = array.take(indexes, mode="wrap")  # a fifth faster than checking bounds
    return items


def _distinct(keys: Indexes) -> NDArray[np.int64]:
    """np.unique gives the same, several times more slowly."""
    narrow = keys.astype(np.min_scalar_type(keys.max(initial=0)))  # narrow keys sort faster
    narrow.sort()
    first = np.ones(len(narrow), np.bool_)
    first[1:] = narrow[1:] != narrow[:-1]
    return narrow.compress(first).astype(np.int64)
