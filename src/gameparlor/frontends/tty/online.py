"""Runs a session with a server, on this process's terminal."""

import asyncio
import shlex
from collections.abc import Callable, Sequence

from gameparlor.client import bookmarks
from gameparlor.client.address import Address
from gameparlor.client.bookmarks import Bookmark
from gameparlor.client.discovery import ServerFinder
from gameparlor.client.identity import load_key
from gameparlor.client.player import Player
from gameparlor.client.session import Session
from gameparlor.client.table_app import Seating
from gameparlor.core.game import Game, SoloGame
from gameparlor.frontends.tty import resume
from gameparlor.frontends.tty.driver import TtyDriver, require_terminal
from gameparlor.ui.app import App


def play_game(game: Game, seating: Seating, player: Player, address: Address | None) -> None:
    def make_app(session: Session, mark: Bookmark | None) -> App:
        wanted = Seating(mark.table, game.settings(), mark.names) if mark else seating
        app: App = game.app_class()(session, session.player, wanted)
        return app

    _play(make_app, [] if seating.watch else [game.name], player, address)


def play_lobby(
    games: Sequence[Game],
    solo_games: Sequence[SoloGame],
    name: str | None,
    player: Player,
    address: Address | None,
) -> None:
    from gameparlor.client.lobby.app import LobbyApp

    def make_app(session: Session, _: Bookmark | None) -> App:
        return LobbyApp(session, session.player, games, solo_games, name)

    _play(make_app, [game.name for game in games], player, address)


def _play(
    make_app: Callable[[Session, Bookmark | None], App],
    games: Sequence[str],
    player: Player,
    address: Address | None,
) -> None:
    require_terminal()
    finder = ServerFinder(address, load_key())

    def bookmark(game: str, table: str, names: list[str]) -> None:
        assert finder.server
        bookmarks.write(finder.server, game, table, names)

    async def run() -> None:
        connection, mark = await resume.connect(finder, games)
        server = f" --server {shlex.quote(str(address))}" if address else ""
        local = player._replace(bookmark=bookmark, invitation=("", server))
        session = Session(TtyDriver(), local, finder.connect)
        await session.run(make_app(session, mark), connection)

    asyncio.run(run())
