"""A list of words, folded into a language's alphabet."""

from collections.abc import Callable, Iterable, Iterator
from io import BufferedIOBase, IOBase, TextIOBase
from os import PathLike

from gameparlor.boggle.rules.language import Language, language_of
from gameparlor.boggle.words.reader import MAX_BYTES, Reader, fold_entries
from gameparlor.errors import ParlorError, describe


class WordList:
    """Lower-case words in the list's order.

    They are held in `blocks`, so that work on a long list can be done a little at a time. A block
    is two strings with newlines around each word, for a regex to sift: the words folded, and the
    same words as the list spells them.
    """

    __slots__ = ("blocks", "language")

    def __init__(self, words: Iterable[str] | IOBase = (), language: str = "en") -> None:
        """From strings or an open file. Entries that are not all letters are left out."""
        self.language: Language = language_of(language)
        if isinstance(words, IOBase):
            self._take(Reader("the word list", self.language).parts(_content_of(words)))
            return
        if isinstance(words, (str, bytes, PathLike)) or not isinstance(words, Iterable):
            raise ParlorError("a word list is made of strings: for a path, use WordList.load")
        entries = list(words)
        if not all(isinstance(entry, str) for entry in entries):
            raise ParlorError("each word of a list must be a string")
        single = [word for entry in entries if (word := entry.strip()) and "\n" not in word]
        self._take([fold_entries(single, self.language)])

    def __repr__(self) -> str:
        return f"<WordList of {len(self):,} {self.language.name} words>"

    def __iter__(self) -> Iterator[str]:
        return (word for _, spelled in self.blocks for word in spelled.split())

    def __len__(self) -> int:
        return sum(len(folded.split()) for folded, _ in self.blocks)

    def __contains__(self, word: object) -> bool:
        if not (isinstance(word, str) and word.isalpha()):
            return False
        line = f"\n{self.language.fold(word)}\n"
        return any(line in folded for folded, _ in self.blocks)

    @classmethod
    def load(
        cls,
        path: str | PathLike[str],
        *,
        language: str = "en",
        encoding: str = "utf-8",
        ignore_case: bool = False,
        letters: str | None = None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> WordList:
        reader = Reader(str(path), language_of(language), encoding, ignore_case, letters, warn)
        try:
            with open(path, "rb") as file:
                return cls.read(file, reader)
        except OSError as error:
            raise ParlorError(describe(error)) from None

    @classmethod
    def read(cls, file: BufferedIOBase, reader: Reader) -> WordList:
        words = cls((), reader.language.code)
        words._take(reader.parts(_content_of(file)))
        return words

    def _take(self, parts: Iterable[tuple[str, str]]) -> None:
        self.blocks: list[tuple[str, str]] = []
        for folded, spelled in parts:
            lines = f"\n{folded}\n"
            self.blocks.append((lines, lines if spelled == folded else f"\n{spelled}\n"))


def _content_of(file: IOBase) -> bytes:
    try:
        content = file.read(MAX_BYTES + 1)
    except ValueError as error:  # it is closed, or its text does not decode
        raise ParlorError(f"the word list cannot be read: {error}") from None
    data: bytes = content.encode(errors="replace") if isinstance(file, TextIOBase) else content
    return data
