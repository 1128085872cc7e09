"""Runs one session on this process's terminal."""

import asyncio
from collections.abc import Callable

from gameparlor.client.player import Player
from gameparlor.client.session import Session
from gameparlor.frontends.tty.driver import TtyDriver
from gameparlor.ui.app import App


def play_alone(make_app: Callable[[Session], App], player: Player) -> None:
    async def run() -> None:
        session = Session(TtyDriver(), player)
        await session.run(make_app(session))

    asyncio.run(run())
