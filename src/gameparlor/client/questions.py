"""The commands that ask the server something, print the answer and exit."""

from argparse import Namespace

import msgspec

from gameparlor.arguments import Parser
from gameparlor.client import arguments, key_commands, reports
from gameparlor.client.connection import Connection
from gameparlor.client.key_commands import Connect, Prompt
from gameparlor.core import lobby_messages as lobby
from gameparlor.core import messages
from gameparlor.core.game import Game
from gameparlor.core.names import check_name
from gameparlor.errors import ParlorError

VISITORS_MAY_USE = ("name", "who", "history", "link", "unlink", "keys", "revoke", "json")


def lobby_parser() -> Parser:
    parser = Parser("parlor", "See who is about, and join them at any game.")
    arguments.add_server_to(parser)
    parser.add_argument("--name", help="come in as NAME")
    parser.add_argument("--json", action="store_true", help="print --who or --history as JSON")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--who", action="store_true", help="print the tables and who is idle, and exit")
    add("--history", nargs="?", const="", metavar="NAME", help="print the latest matches, and exit")
    add("--link", nargs="?", const="", metavar="CODE", help="make one account of two keys")
    add("--unlink", action="store_true", help="take this key out of its account")
    add("--keys", action="store_true", help="list your account's keys, and exit")
    add("--revoke", metavar="FINGERPRINT", help="take that key out of your account")
    return parser


def is_about_game(args: Namespace) -> bool:
    return bool(args.list or args.top or args.release is not None)


def is_about_parlor(args: Namespace) -> bool:
    if args.json and not (args.who or args.history is not None):
        raise ParlorError("--json needs --who or --history")
    has_operand = any(value is not None for value in (args.history, args.link, args.revoke))
    return bool(args.who or args.unlink or args.keys or has_operand)


async def about_game(server: Connection, game: Game, args: Namespace) -> str:
    if args.release is not None:
        released = await server.ask(messages.Release(check_name(args.release)), messages.Released)
        return f'"{released.name}" now goes to the next player who uses it'
    if args.top:
        return reports.leaders(await server.ask(messages.ListLeaders(game.name), messages.Leaders))
    return reports.tables(await server.ask(messages.ListTables(game.name), messages.Tables))


async def about_parlor(
    server: Connection,
    args: Namespace,
    connect: Connect,
    prompt: Prompt,
    *,
    is_terminal: bool = True,
) -> str:
    if args.who:
        who = await _who(server)
        return _json({"tables": who.tables, "idle": who.idle}) if args.json else reports.who(who)
    if args.history is not None:
        name = check_name(args.history) if args.history else None
        matches = (await server.ask(lobby.AskHistory(name), lobby.History)).matches
        return _json(matches) if args.json else reports.history(matches)
    if args.keys:
        return await key_commands.list_keys(server)
    if args.unlink or args.revoke is not None:
        return await key_commands.revoke_key(
            server, args.revoke, connect, prompt if is_terminal else None
        )
    if args.link:
        return await key_commands.link_keys(server, args.link, connect, prompt)
    return await key_commands.create_link_code(server)


async def _who(server: Connection) -> lobby.Who:
    whole = part = await server.ask(lobby.AskWho(), lobby.Who)
    while part.has_more:
        part = await server.ask(lobby.AskWho(len(whole.tables)), lobby.Who)
        whole.tables.extend(part.tables)
    return whole


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
