"""The cubes in the box, and how they fall."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from gameparlor.boggle.rules.board import faces
from gameparlor.boggle.rules.boardspec import spec_of
from gameparlor.boggle.rules.variant import Variant

# Faces in a box that follows letter frequencies. A letter needs 1 / 2000 of the sampled letters to
# be sure of a face, which leaves a margin for sampling error below the guaranteed 0.1%.
MIN_FACE_COUNT = 2000
CHALLENGE_CUBE = "iklmqu"


class Box:
    def __init__(self, variant: Variant, blocks: Sequence[tuple[str, str]] = ()) -> None:
        """A word list's blocks are needed only for a language with no published cubes."""
        self._variant, language = variant, variant.language
        sets = language.cubes, language.big_cubes, language.big_cubes + language.cubes
        published = next((cubes for cubes in sets if len(cubes) >= variant.cubes), None)
        self.cubes: Sequence[str] = published or _by_frequency(variant, blocks)

    def roll(self, random: Random, challenge: int | None = None) -> str:
        """A boardspec. If `challenge` is given, the challenge cube lands in that place."""
        cubes = random.sample(self.cubes, self._variant.cubes)
        if challenge is not None:
            cubes[challenge] = CHALLENGE_CUBE
        return spec_of("".join(map(random.choice, cubes)), self._variant.columns)


def _by_frequency(variant: Variant, blocks: Sequence[tuple[str, str]]) -> list[str]:
    counts = Counter[str]()
    for folded, _ in blocks:
        sample = faces(folded)[:: max(1, len(blocks) // 2) | 1]
        counts.update(filter(variant.language.letters.__contains__, sample))
    by_frequency = "".join(letter * count for letter, count in counts.most_common())
    by_frequency = by_frequency or variant.language.alphabet
    # Half of each cube is frequent faces and half rarer ones, so that no roll is all of one kind.
    half_size = MIN_FACE_COUNT // (2 * variant.cubes) + 1
    total = 2 * half_size * variant.cubes
    all_faces = "".join(by_frequency[n * len(by_frequency) // total] for n in range(total))
    halves = [all_faces[start : start + half_size] for start in range(0, total, half_size)]
    return [halves[n] + halves[variant.cubes + n] for n in range(variant.cubes)]
