"""Reads the options of parlor-server, and starts the server."""

import logging
from contextlib import closing
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path

import uvloop

from gameparlor import paths
from gameparlor.arguments import Parser, between
from gameparlor.core.messages import PORT
from gameparlor.errors import ParlorError
from gameparlor.games import GAMES
from gameparlor.server import config
from gameparlor.server.admin import commands
from gameparlor.server.serve import serve
from gameparlor.server.storage import database, datadir, schema


def parser() -> Parser:
    parser = Parser("parlor-server", "Hold the tables for mboggle and dicey.")
    add = parser.add_argument
    add("--host", help="the address to listen on (default: loopback)")
    add("--port", type=between(0, 65535), help=f"default: {PORT}")
    add("--socket", type=Path, metavar="PATH", help="listen on this Unix socket too")
    add("--ssh", metavar="[HOST:]PORT", help="let visitors in by SSH (default host: every address)")
    add("--config", type=Path, metavar="FILE", help="read settings from this TOML file")
    add("--data-dir", type=Path, metavar="DIR", help="where names, history and games are kept")
    add("--tls-cert", type=Path, metavar="FILE", help="serve TLS with this PEM certificate")
    add("--tls-key", type=Path, metavar="FILE", help="and this PEM key")
    add("--free-name", metavar="NAME", help="let anyone claim NAME, and exit")
    add("--casual", action="store_true", help="log to a file, and exit after an idle minute")
    return parser


def start_server() -> None:
    args = parser().parse_args()
    flags = {
        name: flag for name, flag in vars(args).items() if name in config.Config.__struct_fields__
    }
    read_config = partial(config.load, args.config, flags)
    data_directory = read_config().data_dir or paths.data_dir() / (
        "casual" if args.casual else "server"
    )
    if args.free_name is not None:
        _free_name(data_directory, args.free_name)
        return
    handler: logging.Handler = logging.StreamHandler()
    if args.casual:
        handler = RotatingFileHandler(data_directory / "parlor.log", "a", 2**20, 1, delay=True)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", handlers=[handler])
    uvloop.run(
        serve(read_config, data_directory, GAMES, paths.login_name() if args.casual else None)
    )


def _free_name(data_directory: Path, name: str) -> None:
    path = data_directory / database.FILE_NAME
    if not (version := database.stored_version(path)):
        raise ParlorError(f"{data_directory} holds no server's data (see --data-dir)")
    if version < len(schema.STEPS):
        with datadir.exclusive(data_directory):  # an older server must not find its file changed
            database.upgrade(data_directory, GAMES)
    with database.naming_faults(path), closing(database.connect(data_directory)) as connection:
        print(commands.release(connection, f"{paths.login_name()} (the host)", name)[1])
