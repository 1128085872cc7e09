"""Real sessions in this process, each on a terminal emulator of its own."""

import asyncio
import re

import pyte
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gameparlor.client.address import Address
from gameparlor.client.discovery import ServerFinder
from gameparlor.client.player import Player
from gameparlor.client.session import Session
from gameparlor.client.table_app import Seating
from gameparlor.frontends.driver import StreamDriver


class Visitor:
    def __init__(self, port, folder, size=(80, 24), unicode=True, emulate=True, **environment):
        """The folder's name is their login."""
        self.screen, self.output = pyte.Screen(*size), b""
        self._stream = pyte.ByteStream(self.screen) if emulate else None
        self.driver = StreamDriver(self._write, environment, unicode=unicode)
        self.driver.resize(*size)
        finder = ServerFinder(Address("127.0.0.1", port), Ed25519PrivateKey.generate())
        self.session = Session(self.driver, Player(folder.name, folder, folder), finder.connect)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def new_app(self, game, *names, table="t", **settings):
        seating = Seating(table, game.settings(**settings), names)
        return game.app_class()(self.session, self.session.player, seating)

    def run(self, app):
        self.app, self.task = app, asyncio.create_task(self.session.run(app))
        return self

    def play(self, game, *names, **options):
        return self.run(self.new_app(game, *names, **options))

    def type(self, keys):
        self.driver.feed(keys.encode())

    def click(self, text):
        x, y = next(
            (row.index(text), y) for y, row in enumerate(self.screen.display) if text in row
        )
        self.type(f"\x1b[<0;{x + 1};{y + 1}M")

    async def sees(self, pattern):
        for _ in range(3000):
            if re.search(pattern, self.text):
                return
            if self.task.done():
                self.task.result()
            await asyncio.sleep(0.01)
        raise TimeoutError(f"waited for {pattern}, and the screen is:\n{self.text}")

    def _write(self, data):
        if self._stream:
            self.output += data
            self._stream.feed(data)
