"""Reads word lists as people publish them, and BSD boggle's compressed dictionary.

A list is read a block at a time, so that it takes little memory and other threads get turns.
"""

import re
from collections.abc import Callable, Iterator
from io import BytesIO, TextIOWrapper

from gameparlor.boggle.rules.board import spell_out
from gameparlor.boggle.rules.language import Language
from gameparlor.errors import ParlorError

MAX_BYTES = 256 * 2**20
MAX_WORD = 1000  # letters
BLOCK = 2**16

_A_TO_Z = "abcdefghijklmnopqrstuvwxyz"
_PLAIN = f"{_A_TO_Z}\n".encode()
_CAPITALS = _A_TO_Z.upper().encode()
_COUNTS = bytes(range(32))  # in BSD's dictionary
_COMPRESSED = (b"\x1f\x8b", b"PK\x03\x04", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
# Single quotes round an entry, as against the apostrophes of tear's, dogs' and 'tis.
_SINGLE_QUOTED = r"'(?<!\w')([\w ]++)'(?!\w)"
_SAMPLES, _SAMPLE_BYTES = 40, 400  # from which a long list's use of capitals is judged
_EXPECTED = "expected plain text with one word a line, JSON, or BSD boggle's dictionary"

type Style = Callable[[str], bool]


class Reader:
    def __init__(
        self,
        name: str,
        language: Language,
        encoding: str = "utf-8",
        ignore_case: bool = False,
        letters: str | None = None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        """Words with anything but `letters` in them may be left out, where that saves time."""
        self.language, self._name, self._encoding, self._warn = language, name, encoding, warn
        self._ignore_case = ignore_case
        self._letters = "".join(set(letters or _A_TO_Z).intersection(_A_TO_Z))
        # An alphabet beyond a to z has letters of its own that can be ruled out.
        self._lacking = "".join(language.letters.difference(letters or language.letters, _A_TO_Z))
        self._is_latin = language.letters.issuperset(_A_TO_Z)
        try:
            if b"a\n".decode(encoding, "replace") != "a\n":
                raise ParlorError(f"a word list cannot be in {encoding}: save it as UTF-8")
        except LookupError:
            raise ParlorError(f'there is no encoding "{encoding}"') from None

    def parts(self, data: bytes) -> Iterator[tuple[str, str]]:
        """Lines of words: folded, and as they are spelled."""
        if len(data) > MAX_BYTES:
            raise ParlorError(f"{self._name} is larger than {MAX_BYTES // 2**20} MiB")
        if data.startswith(_COMPRESSED):
            raise ParlorError(f"{self._name} is compressed: unpack it first")
        if b"\0" in data:
            yield (text := self._bsd_words(data)), text
            return
        data = data.removeprefix(b"\xef\xbb\xbf")
        if b"\r" in data:  # Latin-1 leaves every other byte as it is
            data = TextIOWrapper(BytesIO(data), "latin-1").read().encode("latin-1")
        # Most lists start with a bare word, and need not wait for the layout's regexes to compile.
        first_line = data[:MAX_WORD].partition(b"\n")[0]
        if not first_line.isalpha() or b"word" in first_line.lower():  # which may be a header
            from gameparlor.boggle.words.list_layout import normalize_layout

            data = normalize_layout(data, self._name, self._encoding, self._warn)
        yield from self._text_parts(data)

    def _text_parts(self, data: bytes) -> Iterator[tuple[str, str]]:
        style: Style | None = None
        has_entries, undecoded = False, 0
        for block in _blocks(data):
            odd = block.translate(None, _PLAIN)
            if not odd and self._is_latin:
                has_entries = has_entries or not block.isspace()
                yield (text := block.decode()), text
                continue
            style = style or self._look_over(data)
            text = block.decode(self._encoding, "replace")
            if self._is_latin and not odd.translate(None, _CAPITALS) and style(text):
                has_entries = True
                yield (text := text.lower()), text
                continue
            text = "\n" + (re.sub(_SINGLE_QUOTED, r'"\1"', text) if "'" in text else text) + "\n"
            undecoded += len(re.findall("\n[^\n#\ufffd]*\ufffd", text)) if "\ufffd" in text else 0
            has_entries = has_entries or bool(re.search(_entry(_A_TO_Z, capitals=True), text))
            wanted = _entry(self._letters, self._lacking, capitals=style is not str.islower)
            found = re.findall(wanted, text)
            entries = [entry for entry in found if entry.islower() or style(entry)]
            yield fold_entries(entries, self.language)
        if not has_entries and re.search(rb"(?m)^[ \t]*+[^#\s]", data):
            raise ParlorError(f"{self._name} holds no words: {_EXPECTED}")
        if undecoded:
            lines = "1 entry that is" if undecoded == 1 else f"{undecoded:,} entries that are"
            self._warn(f"{self._name}: skipped {lines} not {self._encoding} (see --encoding)")

    def _look_over(self, data: bytes) -> Style:
        """Warn of a list that is not what it seems. Gives which capitals mark words, not names."""
        pieces = [data]
        if len(data) > _SAMPLES * _SAMPLE_BYTES:
            starts = range(0, len(data), len(data) // _SAMPLES)
            pieces = [
                data[at : at + _SAMPLE_BYTES].partition(b"\n")[2].rpartition(b"\n")[0]
                for at in starts
            ]
        sample = b"\n".join([b"", *pieces, b""]).decode(self._encoding, "replace")
        lines = [line for line in sample.split("\n") if line and line[0] != "#"]
        if data[:20].partition(b"\n")[0].strip().isdigit() and "/" in sample:
            self._warn(f"{self._name} is a hunspell dictionary, which has only the stems of words")
        elif 2 * sum(map(_is_prose, lines)) > len(lines) > 1:
            self._warn(
                f"{self._name} seems to be wrapped text: only each line's first word is read"
            )
        if self._ignore_case:
            return bool
        entries = re.findall(_entry(_A_TO_Z, capitals=True), sample.replace("'", '"'))
        for style in (str.isupper, str.istitle):
            if 2 * sum(map(style, entries)) > len(entries):
                return style
        return str.istitle if self.language.capitalised else str.islower

    def _bsd_words(self, data: bytes) -> str:
        """Each word is a count of the letters shared with the word before, then the rest."""
        counts = data.translate(None, _A_TO_Z.encode())
        spaced = data.translate(bytes.maketrans(_COUNTS, b" " * 32))
        rests, words, word = spell_out(spaced.decode("latin-1")).split(), [], ""
        if not (data[0] or counts.translate(None, _COUNTS) or len(counts) != len(rests)):
            for shared, rest in zip(counts, rests, strict=True):
                if shared > len(word):
                    break
                word = word[:shared] + rest
                words.append(word)
            else:
                return "\n".join(words)
        if data.startswith((b"\xff\xfe", b"\xfe\xff")) or 3 * data.count(0) > len(data):
            raise ParlorError(f"{self._name} is UTF-16: save it as UTF-8")
        raise ParlorError(f"{self._name} holds no words: {_EXPECTED}")


def fold_entries(entries: list[str], language: Language) -> tuple[str, str]:
    """As lines: folded, and as they are spelled. Those with more than letters are left out."""
    spelled = "\n".join(entries).lower()
    folded = language.fold(spelled)
    if re.search(f"[^{language.alphabet}\n]", folded):
        pairs = zip(folded.split("\n"), spelled.split("\n"), strict=True)
        kept = [pair for pair in pairs if language.letters.issuperset(pair[0])]
        return "\n".join(pair[0] for pair in kept), "\n".join(pair[1] for pair in kept)
    return folded, spelled


def _blocks(data: bytes) -> Iterator[bytes]:
    start = 0
    while (end := data.find(b"\n", start + BLOCK)) >= 0:
        yield data[start:end]
        start = end + 1
    yield data[start:]


def _entry(letters: str, lacking: str = "", *, capitals: bool) -> str:
    """A pattern for a line's first word, if it is made of these letters.

    Any letter beyond ASCII may be in it too, unless it is `lacking`.
    """
    allowed = letters + letters.upper() if capitals else letters
    banned = "".join(sorted(set(_A_TO_Z + _A_TO_Z.upper()).difference(allowed))) + lacking
    letter = rf"[^\0-@\[-`{{-\xbf\u2000-\u206f\ufeff{banned}]"
    return rf"""(?x)
        \n  # The rest implies this look ahead, which only fails sooner.
        (?= [^A-Za-z\n]*+ [{allowed}eE]*+ [^A-Za-z] )  # the e is that of a count such as 1e5
        [ \t\xa0\ufeff]*+
        (?: "? [-+]? \d++ (?: [.,_]\d++ )*+ (?: [eE][-+]?\d++ )?+ [.):"%]? [ \t,;|]++ | )  # a count
        ["“]?+ ( {letter}++ ) (?= [\n \t\xa0"”,;|/:] )
    """


def _is_prose(line: str) -> bool:
    words = line.split(" ", 5)
    if len(words) > 4 and words[0].isalpha() and words[1].rstrip(",.").isalpha():
        return True
    cells = line.replace(",", "\t").split()  # words in columns, as `column` prints them
    return len(cells) > 4 and all(map(str.isalpha, cells))
