"""Runs a command on this machine: a question to the server, a seat at a table, or the lobby."""

import asyncio
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from functools import partial

from gameparlor.client import arguments, questions
from gameparlor.client.address import Address
from gameparlor.client.connection import Connection
from gameparlor.client.discovery import ServerFinder
from gameparlor.client.identity import load_key
from gameparlor.client.key_commands import Connect
from gameparlor.client.player import Player
from gameparlor.core.game import Game, SoloGame
from gameparlor.core.names import check_name
from gameparlor.errors import ParlorError, printable
from gameparlor.program import encode_output


def run(game: Game, args: Namespace, player: Player) -> None:
    address = _address(args)
    if questions.is_about_game(args):
        _print_answer(address, lambda server, _: questions.about_game(server, game, args))
        return
    if report := arguments.command_of(game).own_report(args, player):
        print(report)
        return
    game, seating = arguments.seating_of(game, args)
    from gameparlor.frontends.tty import online  # a question need not wait for it to load

    online.play_game(game, seating, player, address)


def run_lobby(games: Sequence[Game], solo_games: Sequence[SoloGame], player: Player) -> None:
    args = questions.lobby_parser().parse_args()
    address = _address(args)
    if args.json:
        encode_output("utf-8")
    if questions.is_about_parlor(args):
        ask = partial(questions.about_parlor, is_terminal=os.isatty(0))
        _print_answer(address, lambda server, again: ask(server, args, again, prompt))
        return
    name = None if args.name is None else check_name(args.name)
    from gameparlor.frontends.tty import online

    online.play_lobby(games, solo_games, name, player, address)


async def prompt(question: str) -> str:
    """On the terminal as it is, before any game has taken it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # asyncio's own would put ^C off
    print(printable(question), end="", file=sys.stderr, flush=True)
    if not (answer := sys.stdin.readline()):
        raise ParlorError("no answer was given")
    return answer


def _address(args: Namespace) -> Address | None:
    given = args.server
    if given is None:
        given = os.environ.get("PARLOR_SERVER") or None
    return None if given is None else Address.parse(given)


def _print_answer(
    address: Address | None, ask: Callable[[Connection, Connect], Awaitable[str]]
) -> None:
    async def answer() -> str:
        finder = ServerFinder(address, load_key())
        with closing(await finder.connect()) as server:
            return await ask(server, finder.connect)

    print(asyncio.run(answer()))
