"""The options that all clients share."""

from argparse import Namespace
from collections.abc import Collection
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from gameparlor.arguments import Parser, between
from gameparlor.client.player import Player
from gameparlor.core import codes, limits
from gameparlor.core.game import Game
from gameparlor.core.names import LOUNGE, BotLevel, check_table_name
from gameparlor.errors import ParlorError

if TYPE_CHECKING:  # a report need not wait for the apps to load
    from gameparlor.client.table_app import Seating

# What an SSH visitor may use. Every other option is refused, including any that is added later.
VISITORS_MAY_USE = ("table", "private", "code", "watch", "bots", "level", "list", "top", "release")


class GameCommand(Protocol):
    """A module that reads a game's command line."""

    VISITORS_MAY_USE: Collection[str]  # beside those above

    def parser(self) -> Parser: ...

    def choose(self, args: Namespace) -> tuple[Game, Struct, list[str]]:
        """What to play, with which settings, and under which names."""

    def own_report(self, args: Namespace, player: Player) -> str | None:
        """If one is asked for that comes from the player's own files."""


def command_of(game: Game) -> GameCommand:
    command: GameCommand = resolve_name(game.command)
    return command


def made_up_table() -> str:
    return f"table-{codes.new_code(4)}"


def seating_of(game: Game, args: Namespace) -> tuple[Game, Seating]:
    from gameparlor.client.table_app import Seating

    game, settings, names = command_of(game).choose(args)
    if args.watch and (args.private or args.bots):
        raise ParlorError("--watch cannot go with --private or --bots")
    if args.code and args.table is None:
        raise ParlorError("--code needs the --table that it is for")
    default = made_up_table() if args.private else LOUNGE
    table = default if args.table is None else check_table_name(args.table)
    bots = [BotLevel(args.level)] * args.bots
    names = [] if args.watch else names
    return game, Seating(table, settings, names, bots, args.private, args.code, args.watch)


def add_server_to(parser: Parser) -> None:
    forms = "[tls://]HOST[:PORT] or unix:PATH (default: $PARLOR_SERVER, or here)"
    parser.add_argument("--server", metavar="ADDRESS", help=forms)


def add_to(parser: Parser) -> None:
    add_server_to(parser)
    add = parser.add_argument
    add("--table", help=f"the table to join or open (default: {LOUNGE})")
    add("--private", action="store_true", help="open a table that takes a code")
    add("--code", default="", help="the code of a private table")
    add("--watch", action="store_true", help="follow the game without a seat")
    bots = between(0, limits.BOTS_PER_TABLE)
    add("--bots", type=bots, default=0, metavar="N", help="seat N computer players")
    levels = list(map(str, BotLevel))
    add(
        "--level",
        choices=levels,
        default=BotLevel.MEDIUM,
        help="how well they play (default: medium)",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--list", action="store_true", help="list the open tables, and exit")
    add("--top", action="store_true", help="print the leaderboard, and exit")
    add("--release", metavar="NAME", help="let go of one of your names, and exit")
