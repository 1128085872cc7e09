"""The parlor-admin command."""

import argparse
import re
import socket
import sys
from collections.abc import Iterator
from itertools import batched
from pathlib import Path

from msgspec.structs import replace

from gameparlor import paths
from gameparlor.arguments import OneLineParser, Parser, between
from gameparlor.core import limits, messages, wire
from gameparlor.errors import ParlorError, printable, reason
from gameparlor.program import encode_output, run_command
from gameparlor.server.admin.messages import AdminReply, AdminRequest

SYSTEM_DATA_DIR = Path("/var/lib/gameparlor")
PATIENCE_SECONDS = 60

# Each with its arguments, and what it does.
COMMANDS = {
    "status": ("", "show how the server is doing"),
    "who": ("", "list everyone who is connected"),
    "tables": ("", "list the open tables, private ones too"),
    "events": ("", "list the latest joins, refusals and acts of moderation"),
    "announce": ("TEXT...", "tell everyone something"),
    "kick": ("NAME|#ID|ADDRESS", "put a player out, who may come back"),
    "mute": ("NAME|#ID|ADDRESS", "stop a player's chat"),
    "ban": ("NAME|#ID|ADDRESS", "put a player out, and keep them out"),
    "pardon": ("NAME|#ID|ADDRESS", "lift a ban or a mute"),
    "rename": ("OLD NEW", "move a name's record to another name"),
    "release": ("NAME", "let anyone claim a name"),
    "allow": ("WORD...", "have words score in mboggle, whatever the dictionary says"),
    "deny": ("WORD...", "have words score nothing"),
    "export": ("", "write every match to standard output, as CSV"),
    "new-season": ("", "start the leaderboards afresh"),
    "backup": ("FILE", "copy the server's data to FILE, or - for standard output"),
    "restore": ("FILE", "replace the server's data with a backup"),
}
_HEADINGS = {
    "who": ["name", "account", "from", "at"],
    "tables": ["game", "table", "state", "owner", "players"],
}
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_WORDS_AT_ONCE = 50


def _duration(text: str) -> int:
    if not (match := re.fullmatch(r"([1-9][0-9]{0,3})([smhdw])", text)):
        raise argparse.ArgumentTypeError(f'"{text}" is not a time such as 30m, 1h or 7d')
    return int(match[1]) * _UNITS[match[2]]


def _parse_target(text: str) -> Path:
    return Path("/dev/stdout" if text == "-" else text)


def parser() -> Parser:
    parser = Parser("parlor-admin", "Look after a running parlor-server.")
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="the server's data directory")
    parser.set_defaults(seconds=None, count=100, arguments=[])
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", required=True, parser_class=OneLineParser
    )
    for name, (operands, purpose) in COMMANDS.items():
        epilog = "Quote an account id for the shell: '#12'." if "#ID" in operands else None
        command = commands.add_parser(name, help=purpose, description=purpose, epilog=epilog)
        add = command.add_argument
        for operand in operands.split():
            many = "+" if operand.endswith("...") else 1
            if operand == "FILE":
                add("file", metavar=operand, type=_parse_target if name == "backup" else Path)
            else:
                add("arguments", metavar=operand.rstrip("."), nargs=many, action="extend")
        if name in ("mute", "ban"):
            add("--for", dest="seconds", type=_duration, metavar="TIME", help="such as 1h or 7d")
        elif name == "events":
            add("-n", dest="count", type=between(1, 2000), default=100, help="default: 100")
        elif name == "export":
            add = command.add_mutually_exclusive_group().add_argument
            add("--json", action="store_true", help="as one JSON object a line")
            add("--bom", action="store_true", help="start with a byte order mark, for Excel")
    return parser


def main() -> int:
    return run_command("parlor-admin", lambda: _run(parser().parse_args()))


def _run(args: argparse.Namespace) -> None:
    own = paths.data_dir() / "server"
    folder = args.data_dir or (
        SYSTEM_DATA_DIR if SYSTEM_DATA_DIR.exists() and not own.exists() else own
    )
    if args.command in ("export", "backup", "restore"):
        _work_on_the_file(args, folder)
        return
    parts = [args.arguments]
    if args.command == "announce":
        parts = [[" ".join(args.arguments)]]
        if len(parts[0][0]) > limits.CHAT_LENGTH:
            raise ParlorError(f"an announcement has at most {limits.CHAT_LENGTH} characters")
    elif args.command in ("allow", "deny"):
        parts = list(map(list, batched(args.arguments, _WORDS_AT_ONCE, strict=False)))
    requests = (AdminRequest(args.command, part, args.seconds, count=args.count) for part in parts)
    rows = [row for request in requests for row in _ask(folder, request)]
    if args.command in _HEADINGS:
        rows = [_HEADINGS[args.command], *sorted(rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("  ".join(map(str.ljust, row, widths, strict=True)).rstrip()))


def _work_on_the_file(args: argparse.Namespace, folder: Path) -> None:
    from gameparlor.server.admin import export, files  # the other commands need not load these

    if args.command == "export":
        encode_output("utf-8")
        export.export_matches(folder, sys.stdout, as_json=args.json, with_bom=args.bom)
    elif args.command == "backup":
        files.backup(folder, args.file)
    elif kept := files.restore(folder, args.file):
        print(f"what was there is now in {kept}")


def _ask(folder: Path, request: AdminRequest) -> Iterator[list[str]]:
    expected = wire.vocabulary(messages.Greeting, messages.Refused, AdminReply)
    with socket.socket(socket.AF_UNIX) as server, server.makefile("rb") as replies:
        server.settimeout(PATIENCE_SECONDS)
        try:
            with paths.socket_address(folder / messages.PRIVATE_SOCKET) as address:
                server.connect(address)
        except FileNotFoundError, ConnectionRefusedError:
            raise ParlorError(f"no server is running on {folder} (see --data-dir)") from None
        except OSError as error:
            cause = f"{folder}: {reason(error)}: only the server's user and root may do this"
            raise ParlorError(cause) from None
        server.sendall(wire.encode(request))
        while header := replies.read(wire.HEADER_BYTES):
            match wire.decode(replies.read(int.from_bytes(header)), expected):
                case messages.Refused(cause):
                    raise ParlorError(cause)
                case AdminReply(rows, has_more):
                    yield from rows
                    if not has_more:
                        return
                    request = replace(request, after=request.after + len(rows))
                    server.sendall(wire.encode(request))
    raise ParlorError("the server hung up")
