"""`make`, for Python. It loads NumPy only when it is used, as that is slow."""

from collections.abc import Iterable

from gameparlor.boggle.rules.board import Board
from gameparlor.boggle.rules.boardspec import parse_size
from gameparlor.boggle.rules.language import language_of
from gameparlor.boggle.rules.variant import Variant
from gameparlor.errors import ParlorError


def make(
    count: int = 1,
    with_words: Iterable[str] | str = (),
    level: str | None = None,
    seed: int | None = None,
    size: str = "4x4",
    language: str = "en",
) -> list[Board]:
    """Different boards, each hiding the words. The same seed gives the same ones."""
    from gameparlor.boggle.puzzles.maker import Maker

    words = [with_words] if isinstance(with_words, str) else list(with_words)
    if not (isinstance(count, int) and all(isinstance(word, str) for word in words)):
        raise ParlorError("make takes a number of puzzles, and words as strings")
    variant = Variant(parse_size(str(size)), language_of(language))
    return list(Maker(variant, words).boards(count, level, seed))
