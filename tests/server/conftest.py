import asyncio
import inspect
import logging
import re
from contextlib import closing
from types import SimpleNamespace

import pytest
import uvloop

from gameparlor.games import GAMES
from gameparlor.server import serve
from gameparlor.server.config import Config
from tests.server.simulation import Simulation


@pytest.fixture
def simulation(tmp_path, monkeypatch):
    """A test that expects the server to log errors clears `simulation.errors`."""
    with closing(Simulation(tmp_path, monkeypatch)) as simulation:
        yield simulation
        assert not simulation.errors


@pytest.fixture
def with_server(tmp_path, caplog):
    """Runs a script against a server in this process, whose limits a test can change."""
    caplog.set_level(logging.INFO)

    async def both(script, games, casual_host=None, **options):
        config, folder = Config(port=0, **options), tmp_path / "data"
        serving = asyncio.create_task(serve.serve(lambda: config, folder, games, casual_host))
        while (
            not (port := re.search(r"(?s)port (\d+).* open\n", caplog.text)) and not serving.done()
        ):
            await asyncio.sleep(0.01)
        server = SimpleNamespace(port=int(port[1]), data_dir=folder)
        if inspect.iscoroutinefunction(script):
            await script(server)
        else:
            await asyncio.to_thread(script, server)
        if casual_host:
            await asyncio.wait_for(serving, 30)

    def run(script, games=GAMES, **options):
        loop = asyncio if inspect.iscoroutinefunction(script) else uvloop  # as clients use
        loop.run(both(script, games, **options))

    return run
