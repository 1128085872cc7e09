"""What a visitor may ask for: the lobby, a game or a report, with the options that are listed."""

import asyncio
import shlex
from argparse import Namespace
from collections.abc import Callable, Collection
from pkgutil import resolve_name

from gameparlor.arguments import Parser
from gameparlor.client import arguments, questions
from gameparlor.client.connection import Connection
from gameparlor.client.key_commands import Connect, Prompt
from gameparlor.client.lobby.app import LobbyApp
from gameparlor.client.player import Player
from gameparlor.core.names import check_name
from gameparlor.errors import ParlorError
from gameparlor.frontends.ssh import limits
from gameparlor.frontends.ssh.door import Door
from gameparlor.ui.app import App
from gameparlor.ui.host import Host

LOBBY = "parlor"

type MakeApp = Callable[[Host], App]


def split(command: str) -> list[str]:
    if len(command) > limits.COMMAND_LENGTH:
        raise ParlorError(f"a command has at most {limits.COMMAND_LENGTH} characters")
    try:
        command.encode()
        return shlex.split(command) or [LOBBY]
    except UnicodeEncodeError:
        raise ParlorError("the command contains bytes that are not UTF-8") from None
    except ValueError:
        raise ParlorError("a quote or a backslash escape in the command is not closed") from None


def programs(door: Door) -> list[str]:
    return [
        LOBBY,
        *(game.name for game in door.games if game.command),
        *(game.name for game in door.solo_games),
    ]


async def carry_out(
    door: Door,
    words: list[str],
    player: Player,
    server: Connection,
    connect: Connect,
    prompt: Prompt,
    *,
    is_terminal: bool,
) -> str | MakeApp:
    """Gives a report to print, or the app to run."""
    program, *given = words
    if program == LOBBY:
        args = _parse(questions.lobby_parser(), given, questions.VISITORS_MAY_USE)
        if questions.is_about_parlor(args):
            return await questions.about_parlor(
                server, args, connect, prompt, is_terminal=is_terminal
            )
        name = None if args.name is None else check_name(args.name)
        return lambda host: LobbyApp(host, player, door.games, door.solo_games, name)
    for game in door.games:
        if program == game.name and game.command:
            command = arguments.command_of(game)
            allowed = (*arguments.VISITORS_MAY_USE, *command.VISITORS_MAY_USE)
            args = _parse(command.parser(), given, allowed)
            if questions.is_about_game(args):
                return await questions.about_game(server, game, args)
            if report := await asyncio.to_thread(
                command.own_report, args, player.for_game(program)
            ):
                return report
            chosen, seating = arguments.seating_of(game, args)
            app_class = chosen.app_class()
            return lambda host: app_class(host, player.for_game(program), seating)
    for solo in door.solo_games:
        if program == solo.name:
            prepare: Callable[[list[str], Player], MakeApp] = resolve_name(solo.prepare)
            return await asyncio.to_thread(prepare, given, player.for_game(program))
    raise ParlorError(f"there is no shell here. The commands are {', '.join(programs(door))}")


def _parse(parser: Parser, given: list[str], allowed: Collection[str]) -> Namespace:
    args = parser.parse_args(given)
    for name, value in vars(args).items():
        if name not in allowed and value != parser.get_default(name):
            raise ParlorError(f"--{name.replace('_', '-')} cannot be used over SSH")
    return args
