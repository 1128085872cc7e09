"""A word list as a compact trie in NumPy arrays, one layer for each cube of a word.

A set of faces is a uint32 with bit 0 for the alphabet's first letter. A node's children stand
together in the next layer in alphabetical order, so counting the bits below a face finds its child.
"""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gameparlor.boggle.rules.board import faces
from gameparlor.boggle.rules.language import Language
from gameparlor.boggle.words.reader import MAX_WORD
from gameparlor.boggle.words.wordlist import WordList
from gameparlor.errors import ParlorError

NO_WORD = np.iinfo(np.int32).max
END, NO_FACE = 32, 33  # as codes, beside those of the faces

type Bits = NDArray[np.uint32]
type Indexes = NDArray[np.signedinteger]


class Layer(NamedTuple):
    """The nodes at one depth. Each array has one item for each node."""

    # Low half: the faces that can come next. High half: those that every longer word needs.
    letter_masks: NDArray[np.uint64]
    first_child: Indexes
    word: Indexes  # the word that ends here, by its place in the list, or NO_WORD


def child(first_child: Indexes, children: Bits, face: Bits) -> Indexes:
    node: Indexes = first_child + np.bitwise_count(children & (face - 1))
    return node.astype(np.intp)


def face_codes(text: str, language: Language) -> NDArray[np.uint8]:
    """For each character: its letter's place in the alphabet, END for a newline, or NO_FACE."""
    characters = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    codes: NDArray[np.uint8] = _code_table(language).take(characters, mode="clip")
    return codes


@cache
def _code_table(language: Language) -> NDArray[np.uint8]:
    table = np.full(ord(max(language.alphabet)) + 2, NO_FACE, np.uint8)
    table[list(map(ord, language.alphabet))] = range(len(language.alphabet))
    table[ord("\n")] = END
    return table


def spans(is_break: NDArray[np.bool_]) -> tuple[Indexes, Indexes]:
    """Each word's start and length, between the breaks."""
    breaks = np.flatnonzero(is_break).astype(np.int32)
    lengths = np.diff(breaks) - 1
    filled = lengths > 0
    return breaks[:-1][filled] + 1, lengths[filled]


def build_trie(words: WordList) -> list[Layer]:
    parts = [face_codes(faces(folded), words.language) for folded, _ in words.blocks]
    data = np.concatenate([np.array([END], np.uint8), *parts])
    cursor, lengths = spans(data == END)
    if lengths.max(initial=0) > MAX_WORD:
        raise ParlorError(f"the word list has an entry of more than {MAX_WORD} letters")
    # `cursor`, `word` and `node` have one item for each word that has not ended yet.
    word = np.arange(len(cursor), dtype=np.int32)
    node: Indexes = np.zeros(len(cursor), np.intp)
    layers: list[Layer] = []
    nodes = 1
    while nodes:
        letter = data.take(cursor)
        ended = letter == END
        ending = np.full(nodes, NO_WORD, np.int32)
        np.minimum.at(ending, node[ended], word[ended])  # a repeated word keeps its first place
        going = np.flatnonzero(letter < END)
        cursor, word, node = cursor.take(going) + 1, word.take(going), node.take(going)
        face = letter.take(going)

        has_child = np.zeros(nodes * 32, np.bool_)
        has_child[node * 32 + face] = True
        children = np.packbits(has_child, bitorder="little").view("<u4")
        counts = np.bitwise_count(children)
        first_child = counts.cumsum(dtype=np.int32) - counts
        layers.append(Layer(children.astype(np.uint64), first_child, ending))
        node = child(first_child.take(node), children.take(node), np.uint32(1) << face)
        nodes = int(counts.sum())
    _fill_needs(layers)
    return layers


def _fill_needs(layers: list[Layer]) -> None:
    for layer, below in reversed(list(pairwise(layers))):
        parents = np.flatnonzero(layer.letter_masks)
        beyond = np.where(below.word == NO_WORD, below.letter_masks >> 32, 0)
        shared = np.bitwise_and.reduceat(beyond, layer.first_child.take(parents))
        children = layer.letter_masks.take(parents)
        needs = shared | np.where(np.bitwise_count(children) == 1, children, 0)
        layer.letter_masks[parents] = (needs << 32) | children
