"""The dicey command."""

from argparse import Namespace
from pathlib import Path

from gameparlor.arguments import Parser, between
from gameparlor.client import arguments
from gameparlor.client.player import Player
from gameparlor.core.game import Game
from gameparlor.dicey.game import DICEY
from gameparlor.dicey.messages import Settings
from gameparlor.dicey.rules import notation
from gameparlor.dicey.rules.card import MAX_CARDS
from gameparlor.dicey.rules.dice import ROLLS
from gameparlor.dicey.rules.names import check_player
from gameparlor.errors import ParlorError
from gameparlor.program import run_command

VISITORS_MAY_USE = ("name", "stats")


def parser() -> Parser:
    parser = Parser("dicey", "Play Dicey: one to six players, here or across the network.")
    add = parser.add_argument
    add("--name", action="append", default=[], help="add and pick NAME; repeat it for more cards")
    add("--data-dir", type=Path, metavar="DIR", help="where the Name File and score files are")
    add("--stats", action="store_true", help="print the stat board, and exit")
    arguments.add_to(parser)
    add = parser.add_argument_group("advice").add_argument
    add("--advise", metavar="DICE", help='rank the moves for dice such as "3r 3g 5b 1r 2r"')
    add("--rolls-left", type=between(0, ROLLS - 1), metavar="N", help="default: 2")
    add("--card", metavar="BOX=POINTS,...", help="the boxes filled so far, such as aces=3,dicey=0")
    add("--doubler-used", action="store_true", help="the doubler has been spent")
    return parser


def main() -> int:
    return run_command("dicey", _run)


def _run() -> None:
    args = parser().parse_args()
    if args.advise is not None:
        _advise(args)
    elif args.rolls_left is not None or args.card is not None or args.doubler_used:
        raise ParlorError("--rolls-left, --card and --doubler-used need --advise")
    else:
        _play(args)


# Each mode imports its own half of the program, so that neither waits for the other's.


def _advise(args: Namespace) -> None:
    dice = notation.parse_dice(args.advise)
    card = notation.parse_card(args.card or "", doubler_used=args.doubler_used)
    from gameparlor.dicey.coach.advice import rank

    for move, worth in rank(card, dice, ROLLS - 1 if args.rolls_left is None else args.rolls_left):
        print(f"{notation.show_move(move, dice)}\t{worth:.2f}")


def choose(args: Namespace) -> tuple[Game, Settings, list[str]]:
    names = list(map(check_player, args.name))
    if len(names) + args.bots > MAX_CARDS:
        raise ParlorError(f"a game has at most {MAX_CARDS} cards")
    return DICEY, Settings(), names


def own_report(args: Namespace, player: Player) -> str | None:
    if not args.stats:
        return None
    from gameparlor.dicey.ui import stat_report

    return stat_report.report(player.data_dir, list(map(check_player, args.name)))


def _play(args: Namespace) -> None:
    from gameparlor.frontends.tty import command
    from gameparlor.frontends.tty.player import local_player

    command.run(DICEY, args, local_player(DICEY.name, args.data_dir, media_dir=Path.cwd()))
