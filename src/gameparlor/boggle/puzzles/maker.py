"""Makes boards to order: different from each other, of a level, and hiding given words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random

from gameparlor.boggle.puzzles.layout import Layout, check_words, remove_joiners
from gameparlor.boggle.rules.board import Board
from gameparlor.boggle.rules.boardspec import spec_of
from gameparlor.boggle.rules.cubes import Box
from gameparlor.boggle.rules.variant import Variant
from gameparlor.boggle.solver.trie_search import TrieSolver
from gameparlor.boggle.words import dictionary
from gameparlor.boggle.words.wordlist import WordList
from gameparlor.errors import ParlorError

LEVELS = ("hard", "medium", "easy")  # each a third of the boards that are no duds, by their words
MOST = 100_000
BATCH = 200
FIRST_TRIES = 150  # at a layout, before the words are taken not to fit
FRUITLESS_BATCHES = 12


class Maker:
    def __init__(
        self, variant: Variant, hidden: Iterable[str], words: WordList | None = None
    ) -> None:
        """Levels and keys go by `words` if it is given, or else by the language's own lists."""
        language = variant.language
        self._variant = variant
        folded = (language.fold(remove_joiners(word)) for word in hidden)
        self._asked = sorted(dict.fromkeys(folded), key=len, reverse=True)
        check_words(self._asked, variant)
        self._key_words = words or dictionary.listed(language)
        self._box = Box(variant, self._key_words.blocks)
        self._counted_words = words or dictionary.common(language)
        self._counter = self._solver(self._counted_words)
        rude = dictionary.load_blocklist(language).roots
        unasked = (word for word in rude if not any(word in asked for asked in self._asked))
        self._censor = TrieSolver(WordList(unasked, language.code), 1, variant.reuse)
        self._layouts: list[list[str | None]] = []

    def boards(self, count: int, level: str | None, seed: int | None) -> Iterator[Board]:
        if not 0 < count <= MOST:
            raise ParlorError(f"the number of puzzles must be from 1 to {MOST:,}")
        if level not in (None, *LEVELS):
            raise ParlorError(f'there is no level "{level}": use easy, medium or hard')
        specs = self._specs(self._word_counts(level), Random(seed))
        boards = [Board.of(spec, self._variant) for spec in islice(specs, count)]
        if len(boards) < count:
            wish = " with those words" if self._asked else ""
            wish += " at that level" if level else ""
            raise ParlorError(f"only {len(boards)} clean and lively boards{wish} could be made")
        return iter(boards)

    def keys(self, boards: Sequence[Board]) -> Iterator[list[str]]:
        """For each board, its words in alphabetical order."""
        solver, language = self._counter, self._variant.language
        if self._key_words is not self._counted_words:
            solver = self._solver(self._key_words)
        for start in range(0, len(boards), BATCH):
            for found in solver.solve([board.spec for board in boards[start : start + BATCH]]):
                spellings = {language.fold(word): word for word in [*self._asked, *found]}
                yield dictionary.clean((spellings[word] for word in sorted(spellings)), language)

    def _solver(self, words: WordList) -> TrieSolver:
        return TrieSolver(words, self._variant.shortest, self._variant.reuse)

    def _word_counts(self, level: str | None) -> range:
        random = Random(0)  # so that a level means the same for every seed
        rolls = [self._box.roll(random) for _ in range(3 * BATCH)]
        counts = sorted(words for words, _ in self._counter.score(rolls))
        # With a small list or a long shortest word, most boards would be duds.
        least = min(self._variant.lively, counts[len(counts) // 2])
        lively = [count for count in counts if count >= least]
        bounds = [least, lively[len(lively) // 3], lively[2 * len(lively) // 3], 10**9]
        if level is None:
            return range(0 if self._asked else least, bounds[-1])
        return range(*bounds[LEVELS.index(level) :][:2])

    def _specs(self, word_counts: range, random: Random) -> Iterator[str]:
        seen, fruitless = set(), 0
        while fruitless < FRUITLESS_BATCHES:
            self._find_layouts(random)
            specs = [self._roll(random) for _ in range(BATCH)]
            fruitless += 1
            scores = zip(specs, self._counter.score(specs), self._censor.score(specs), strict=True)
            for spec, (words, _), (rude, _) in scores:
                if words in word_counts and not rude and spec not in seen:
                    seen.add(spec)
                    fruitless = 0
                    yield spec

    def _find_layouts(self, random: Random) -> None:
        """Some more. Where they are hard to find, those that there are must serve again."""
        failures, found = 0, 0
        while (
            self._asked and found < BATCH // 4 and failures < (5 if self._layouts else FIRST_TRIES)
        ):
            if (layout := Layout(self._variant, random)).place(self._asked):
                self._layouts = [layout.cubes, *self._layouts[: BATCH // 4]]
                found += 1
            else:
                failures += 1
        if self._asked and not self._layouts:
            size = f"{self._variant.rows}x{self._variant.columns}"
            raise ParlorError(f"no way was found to fit those words on a {size} board together")

    def _roll(self, random: Random) -> str:
        spec = self._box.roll(random)
        if not self._layouts:
            return spec
        pairs = zip(random.choice(self._layouts), spec.replace("/", ""), strict=True)
        return spec_of("".join(fixed or rolled for fixed, rolled in pairs), self._variant.columns)
