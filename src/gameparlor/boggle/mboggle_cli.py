"""The mboggle command."""

from argparse import Namespace

from gameparlor.arguments import Parser, between
from gameparlor.boggle.game import DAILY, MBOGGLE
from gameparlor.boggle.messages import MOST_ROUNDS, Settings
from gameparlor.boggle.rules.boardspec import check_boardspec, parse_size
from gameparlor.boggle.rules.language import language_of
from gameparlor.client import arguments
from gameparlor.client.player import Player
from gameparlor.core import limits
from gameparlor.core.game import Game
from gameparlor.core.names import check_name
from gameparlor.errors import ParlorError
from gameparlor.frontends.tty import command
from gameparlor.frontends.tty.player import local_player
from gameparlor.program import run_command

VISITORS_MAY_USE = ("name", "t", "board", "size", "w", "language", "rounds", "daily")


def parser() -> Parser:
    parser = Parser("mboggle", "Play Boggle at a table with other people, or computers.")
    add = parser.add_argument
    add("--name", help="play as NAME, without being asked")
    add("--daily", action="store_true", help="play today's board, alone and once")
    arguments.add_to(parser)
    add = parser.add_argument_group("for a table that you open").add_argument
    seconds = between(1, limits.ROUND_SECONDS)
    add("-t", type=seconds, metavar="SECONDS", help="the length of a round (default: 180)")
    add("--rounds", type=between(1, MOST_ROUNDS), metavar="N", help="play a series of N rounds")
    add("--size", metavar="RxC", help="rows and columns, from 3x3 to 6x6 (default: 5x5)")
    add("-w", type=between(3, 12), metavar="LENGTH", help="the shortest word")
    add("--language", metavar="CODE", help="one that the server has a word list for (default: en)")
    add("--board", metavar="BOARDSPEC", help="the first tray, row by row, with q for Qu")
    return parser


def main() -> int:
    return run_command("mboggle", _run)


def choose(args: Namespace) -> tuple[Game, Settings, list[str]]:
    names = [] if args.name is None else [check_name(args.name)]
    size = None if args.size is None else "{}x{}".format(*parse_size(args.size))
    language = language_of(args.language or "en")
    board = None if args.board is None else check_boardspec(args.board, language)
    settings = Settings(args.t, board, size, args.w, args.language, args.rounds)
    if size not in (None, settings.rules().size):
        raise ParlorError(f'the board "{board}" is {settings.rules().size}, but --size is {size}')
    if args.daily and (
        settings != Settings() or args.table or args.private or args.watch or args.bots
    ):
        raise ParlorError("--daily is the same for everyone, and is played alone")
    return DAILY if args.daily else MBOGGLE, settings, names


def own_report(args: Namespace, player: Player) -> str | None:
    return None


def _run() -> None:
    command.run(MBOGGLE, parser().parse_args(), local_player(MBOGGLE.name))
