"""The server's pools of solved trays. All of it is slow, and runs as a job."""

from collections.abc import Sequence
from functools import cache, lru_cache
from random import Random, SystemRandom

from gameparlor.boggle.rules.cubes import Box
from gameparlor.boggle.rules.language import Language
from gameparlor.boggle.rules.multiplayer import TableRules
from gameparlor.boggle.rules.variant import Variant
from gameparlor.boggle.solver.trie_search import TrieSolver
from gameparlor.boggle.table.round import Tray
from gameparlor.boggle.words import dictionary

TRAYS_AT_ONCE = 32


@cache
def _solver(language: Language) -> TrieSolver:
    return TrieSolver(dictionary.listed(language), min_length=3)


class _Pool:
    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._box = Box(variant, dictionary.listed(variant.language).blocks)
        self.trays: list[Tray] = []

    def solve(self, boardspecs: Sequence[str]) -> list[Tray]:
        language, shortest = self._variant.language, self._variant.shortest
        trays = []
        for spec, found in zip(boardspecs, _solver(language).solve(boardspecs), strict=True):
            words = (w for w in found if len(w) >= shortest or len(language.fold(w)) >= shortest)
            tiers = dictionary.by_commonness(dictionary.clean(words, language), language)
            trays.append(Tray(spec, *map(" ".join, tiers)))
        return trays

    def roll(self, random: Random) -> list[Tray]:
        """Those of a batch that are no duds, the richest last. If all are, the best few."""
        trays = self.solve([self._box.roll(random) for _ in range(TRAYS_AT_ONCE)])
        trays.sort(key=_common_words)
        return [tray for tray in trays if _common_words(tray) >= self._variant.lively] or trays[-4:]


_pool_of = lru_cache(64)(_Pool)


def _common_words(tray: Tray) -> int:
    return len(tray.common.split())


def refill(rules: TableRules | None = None) -> _Pool:
    pool = _pool_of((rules or TableRules()).variant)
    if not pool.trays:
        random = Random(SystemRandom().getrandbits(128))  # the system's source is slow in bulk
        pool.trays = pool.roll(random)
        random.shuffle(pool.trays)
    return pool


def deal(boardspec: str | None, rules: TableRules | None = None) -> Tray:
    pool = refill(rules)
    return pool.solve([boardspec])[0] if boardspec else pool.trays.pop()


def deal_a_good_one(seed: int) -> Tray:
    """The same for the same seed: rich, but not the richest."""
    trays = _pool_of(TableRules().variant).roll(Random(seed))
    return trays[3 * len(trays) // 4]
