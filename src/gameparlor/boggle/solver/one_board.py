"""Finds the words on one board, with no index."""

import re
from collections.abc import Iterable, Iterator
from io import IOBase

from gameparlor.boggle.rules.board import Board, spell_out
from gameparlor.boggle.words.reader import MAX_WORD
from gameparlor.boggle.words.wordlist import WordList
from gameparlor.errors import ParlorError

type Words = WordList | Iterable[str] | IOBase


def as_word_list(words: Words, language: str = "en") -> WordList:
    return words if isinstance(words, WordList) else WordList(words, language)


def check_min_length(min_length: object) -> None:
    if not (min_length is None or isinstance(min_length, int)):
        raise ParlorError(f"min_length must be a whole number, and not {min_length!r}")


def candidates(board: Board, words: WordList, min_length: int | None = None) -> dict[str, str]:
    """The words in which every two letters in a row are neighbours somewhere on the board.

    Each is there once, folded, with the list's first spelling of it.
    """
    shortest = board.variant.shortest if min_length is None else min_length
    if not (successors := board.successors()):
        return {}
    steps = "|".join(
        f"{spell_out(face)}(?=[{''.join(following)}\n])" for face, following in successors.items()
    )
    # The lookahead is implied by the rest, but it dismisses most words much sooner.
    letters, lengths = spell_out("".join(successors)), f"{max(1, min(shortest, 3))},{MAX_WORD}"
    sieve = re.compile(f"\n(?=[{letters}]{{{lengths}}}+\n)((?:{steps})++)(?=\n)")
    # Many of the rest need two of a letter that the board has once.
    supply = "" if board.reuse else spell_out(board.letters)
    singles = "".join(letter for letter in letters if supply.count(letter) == 1)
    overdraws = re.compile(rf"([{singles}#]).*\1").search
    found: dict[str, str] = {}
    for folded, spelled in words.blocks:
        sifted = sieve.findall(folded)
        spellings = {}
        if sifted and spelled != folded:
            spellings = dict(zip(folded.split()[::-1], spelled.split()[::-1], strict=True))
        for word in dict.fromkeys(sifted):
            if len(word) >= shortest and word not in found and not overdraws(word):
                found[word] = spellings.get(word, word)
    return found


def solve(board: Board | str, words: Words, min_length: int | None = None) -> list[str]:
    """The words on a board, once each, in the list's order and as it spells them.

    `min_length` defaults to 3 on a board of up to 20 cubes, and to 4 on a larger one.
    """
    check_min_length(min_length)
    words = as_word_list(words, board.variant.language.code if isinstance(board, Board) else "en")
    board = board if isinstance(board, Board) else Board(board, language=words.language.code)
    if board.variant.language is not words.language:
        raise ParlorError(f"the words are {words.language.name}, and the board is not")
    return [
        spelled
        for word, spelled in candidates(board, words, min_length).items()
        if board.trace(word)
    ]


def explain(board: Board, words: WordList, min_length: int | None = None) -> Iterator[str]:
    """Lines that tell what `solve` does."""
    sifted = candidates(board, words, min_length)
    yield f"{board}: {len(sifted)} of {len(words)} words are worth tracing\n"
    for word in sifted:
        path = board.trace(word)
        yield f"{word}: {'cubes ' + ' '.join(str(c + 1) for c in path) if path else 'no path'}\n"
