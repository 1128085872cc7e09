"""boggle's command line. It uses getopt, as argparse takes as long to load as a board to solve."""

import getopt
import sys

from gameparlor.boggle.rules.boardspec import check_boardspec, parse_size, shape_of
from gameparlor.boggle.rules.language import ENGLISH, language_of
from gameparlor.boggle.rules.variant import Reuse, Variant
from gameparlor.boggle.words import dictionary
from gameparlor.boggle.words.reader import Reader
from gameparlor.boggle.words.wordlist import WordList
from gameparlor.errors import ParlorError, printable

HELP = """\
usage: boggle [-Bcdi] [-s seed] [-t time] [-w length] [options] [+[+]] [boardspec]
       boggle -b [-Bdi] [-w length] [options] [+[+]] boardspec | --boards FILE  < dict
       boggle --make N [--with WORD] [--level LEVEL] [-s seed] [options]
       boggle --define WORD

Find words on a board of lettered cubes, or have them found for you.

  boardspec         the first board, row by row, with q for Qu and . for a blank:
                    9, 16, 25 or 36 letters, or rows with / between them
  +                 a word may use a cube again, though not twice running
  ++                a word may use a cube again, even twice running
  -B                play on a 5x5 board
  -b                batch: print the board's words from the list on standard input
  -c                put the challenge cube in each rolled board
  -d                report what the search did
  -i                count Capitalised and UPPER entries of the word list too
  -s seed           roll the same boards each time
  -t time           seconds in a round (default 180)
  -w length         the shortest word (default 3, or 4 above 20 cubes)
  --size RxC        rows and columns, from 3x3 to 6x6
  --language CODE   en (the default), fr, es, de, it, nl, pt, sv or bg
  --untimed         play with no clock; quitting keeps the board for next time
  --stats           print your bests and recent rounds
  --dict FILE       use this word list
  --encoding NAME   that of the word list (default UTF-8)
  --builtin         use the language's own word list, not standard input
  --score           batch: print the board, its number of words and its points
  --boards FILE     batch: solve each board in FILE (- is standard input)
  --common          batch: only the English words that an adult would know
  --clean           batch: no slurs or obscenities
  --format FORMAT   text or json; with --make, html too
  --make N          print N different boards
  --with WORD       hide this word in each, or several with commas between them
  --level LEVEL     easy, medium or hard, by how many common words there are
  --define WORD     print what an English word means
  -h, --help        show this help
  --version         show the version
"""
MAX_SECONDS = 86_400

_SHORT = "Bbcdhis:t:w:"
_LONG = [
    *("boards=", "builtin", "clean", "common", "define=", "dict=", "encoding=", "format=", "help"),
    *("language=", "level=", "make=", "score", "size=", "stats", "untimed", "version", "with="),
]
_REUSE = {"+": Reuse.LATER, "++": Reuse.ALWAYS}


class Options:
    def __init__(self, arguments: list[str], allowed: tuple[str, ...] | None = None) -> None:
        try:
            pairs, operands = getopt.gnu_getopt(arguments, _SHORT, _LONG)
        except getopt.GetoptError as error:
            raise ParlorError(f"{error} (try --help)") from None
        self._flags = flags = dict(pairs)
        for flag in flags:
            if allowed and flag not in allowed:
                raise ParlorError(f"{flag} cannot be used over SSH")
        self.help = "-h" in flags or "--help" in flags
        self.version = "--version" in flags
        self.batch = "-b" in flags
        self.challenge = "-c" in flags
        self.debug = "-d" in flags
        self.score = "--score" in flags
        self.untimed = "--untimed" in flags
        self.stats = "--stats" in flags
        self.dictionary = flags.get("--dict")
        self.boards = flags.get("--boards")
        self.format = flags.get("--format", "text")
        self.define = flags.get("--define")
        self.make = self._number("--make", least=1)
        lists = (words for flag, words in pairs if flag == "--with")
        self.hidden_words = [w for words in lists for w in words.replace(",", " ").split() or [""]]
        self.level = flags.get("--level")
        self.language = language_of(flags.get("--language", "en"))
        self.seed = self._number("-s")
        self.seconds = self._number("-t", least=1)
        self.min_length = self._number("-w", least=3)
        self.reuse = max((_REUSE[o] for o in operands if o in _REUSE), default=Reuse.NEVER)
        self._shape = parse_size(flags["--size"]) if "--size" in flags else None
        if "-B" in flags:
            self._shape = self._shape or (5, 5)
        boardspecs = [operand for operand in operands if operand not in _REUSE]
        if len(boardspecs) > 1:
            raise ParlorError("give one board, in quotes if it has spaces; or use -b --boards FILE")
        self.boardspec = self.check_board(boardspecs[0]) if boardspecs else None
        if not (self.help or self.version):
            self._check_together()

    def variant(self, boardspec: str | None = None) -> Variant:
        boardspec = boardspec or self.boardspec
        shape = shape_of(boardspec) if boardspec else self._shape or (4, 4)
        return Variant(shape, self.language, self.min_length, self.reuse)

    def check_board(self, boardspec: str) -> str:
        spec = check_boardspec(boardspec, self.language)
        if self._shape and shape_of(spec) != self._shape:
            wish = (
                "--size is {}x{}".format(*self._shape) if "--size" in self._flags else "-B needs 25"
            )
            raise ParlorError('the board "{}" is {}x{}, but {}'.format(spec, *shape_of(spec), wish))
        return spec

    def load_words(self, letters: str | None = None) -> WordList:
        words = self._read_words(letters)
        if "--common" in self._flags:
            return WordList(dictionary.by_commonness(words, ENGLISH)[0])
        if "--clean" in self._flags:
            return WordList(dictionary.clean(words, self.language), self.language.code)
        return words

    def _read_words(self, letters: str | None) -> WordList:
        path, flags = self.dictionary, self._flags
        has_input = self.batch and sys.stdin is not None and not sys.stdin.isatty()
        if path is None and ("--builtin" in flags or not has_input):
            return dictionary.load(self.language, letters)
        name = "standard input" if path is None else path
        encoding = flags.get("--encoding", "UTF-8")
        reader = Reader(name, self.language, encoding, "-i" in flags, letters, _warn)
        with open(0 if path is None else path, "rb", closefd=path is not None) as file:
            return WordList.read(file, reader)

    def _number(self, flag: str, least: int | None = None) -> int | None:
        if flag not in self._flags:
            return None
        try:
            number = int(self._flags[flag])
        except ValueError:
            raise ParlorError(f'{flag} needs a whole number, not "{self._flags[flag]}"') from None
        if least is not None and number < least:
            raise ParlorError(f"{flag} must be at least {least}")
        return number

    def _check_together(self) -> None:
        flags, many = self._flags, self.boards is not None
        builtin, filters = "--builtin" in flags, "--common" in flags or "--clean" in flags
        formats = ("text", "json", "html") if self.make else ("text", "json")
        faults = {
            f"-t must be at most {MAX_SECONDS}": (self.seconds or 0) > MAX_SECONDS,
            "--score, --boards, --common and --clean need -b": (
                not self.batch and (self.score or many or filters)
            ),
            "-b needs a boardspec, or --boards FILE": self.batch and not (self.boardspec or many),
            "give a boardspec or --boards, not both": self.boardspec and many,
            "give --dict or --builtin, not both": builtin and self.dictionary is not None,
            "--boards - takes standard input, so it needs --dict FILE or --builtin": (
                self.boards == "-" and not builtin and self.dictionary is None
            ),
            "-c, --common and --define are for English only": (
                self.language is not ENGLISH
                and ("--common" in flags or self.challenge or self.define)
            ),
            "give -t or --untimed, not both": self.untimed and self.seconds,
            "--with and --level need --make": not self.make and (self.hidden_words or self.level),
            "--make takes no -b and no boardspec": self.make and (self.batch or self.boardspec),
            f"--format must be one of {', '.join(formats)}": self.format not in formats,
            "--format needs -b or --make": "--format" in flags and not (self.batch or self.make),
            "give --score or --format json, not both": self.score and self.format == "json",
        }
        for message, fault in faults.items():
            if fault:
                raise ParlorError(message)


def _warn(cause: str) -> None:
    print(f"boggle: {printable(cause)}", file=sys.stderr)
