"""Looks a word up in one of the bundled files, which are sorted, without reading it all."""

import os
from functools import cache

from gameparlor.boggle.words.dictionary import FOLDER

TYPE_CHECKING = False  # as in typing, which is slow to load
if TYPE_CHECKING:
    from mmap import mmap


@cache
def _mapped(name: str) -> mmap:
    from mmap import ACCESS_READ, mmap  # here, so that `boggle -b` need not load it

    with open(os.path.join(FOLDER, f"{name}.txt"), "rb") as file:
        return mmap(file.fileno(), 0, access=ACCESS_READ)


def look_up(name: str, word: str) -> str | None:
    """What follows the word and a tab on its line, if it has a line."""
    from bisect import bisect_left

    text, wanted = _mapped(name), word.encode()

    def line_at(offset: int) -> bytes:
        return text[text.rfind(b"\n", 0, offset) + 1 : text.find(b"\n", offset)]

    offset = bisect_left(range(len(text)), wanted, key=line_at)
    found, _, rest = line_at(offset).partition(b"\t")
    return rest.decode() if offset < len(text) and found == wanted else None
