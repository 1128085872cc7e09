"""Finds places on an empty board for the words that a puzzle must hide."""

import re
from collections import Counter
from collections.abc import Sequence
from random import Random

from gameparlor.boggle.rules.board import BARE_Q, faces, members
from gameparlor.boggle.rules.variant import Variant
from gameparlor.errors import ParlorError

# Steps, and not seconds, so that a seed gives the same puzzles on any machine.
STEPS_FOR_A_TRY = 2000


def remove_joiners(word: str) -> str:
    """Remove the hyphens and apostrophes of `word`, which no cube has: `ice-cream`, `o'clock`."""
    return re.sub("[-\u2010\u2011'\u2019]", "", word) or word


def check_words(words: Sequence[str], variant: Variant) -> None:
    """Refuse what plainly cannot be done."""
    needed = Counter[str]()
    for word in words:
        if not (word and variant.language.letters.issuperset(word)):
            raise ParlorError(f'"{word}" is not made of {variant.language.name} letters')
        if BARE_Q in faces(word):
            raise ParlorError(f'"{word}" has a q with no u, which no cube spells')
        if len(word) < variant.shortest:
            raise ParlorError(f'"{word}" is shorter than {variant.shortest} letters')
        needed |= Counter(faces(word))
    if needed.total() > variant.cubes:
        raise ParlorError(
            f"those words need {needed.total()} cubes, and the board has {variant.cubes}"
        )


class Layout:
    """One random try, which backtracks. Words share cubes where they can."""

    def __init__(self, variant: Variant, random: Random) -> None:
        self.cubes: list[str | None] = [None] * variant.cubes
        self._around = [list(members(cubes)) for cubes in variant.neighbours]
        self._random, self._steps = random, STEPS_FOR_A_TRY

    def place(self, words: Sequence[str]) -> bool:
        return not words or self._go_on(faces(words[0]), (), words[1:])

    def _go_on(self, rest: str, path: tuple[int, ...], later: Sequence[str]) -> bool:
        if not rest:
            return self.place(later)
        self._steps -= 1
        cubes, face = self.cubes, rest[0]
        near = self._around[path[-1]] if path else range(len(cubes))
        choices = [at for at in near if cubes[at] in (None, face) and at not in path]
        self._random.shuffle(choices)
        for at in sorted(choices, key=lambda at: cubes[at] is None):
            if self._steps <= 0:
                break
            before, cubes[at] = cubes[at], face
            if self._go_on(rest[1:], (*path, at), later):
                return True
            cubes[at] = before
        return False
