"""Times how long a server keeps a table waiting, until its standard input ends.

It is a process of its own, so that the work of the crowd that loads the server is not counted.
"""

import asyncio
import secrets
import sys
from pathlib import Path
from typing import Any

from bench.crowd import Player, latencies, play, until
from bench.report import spread
from gameparlor.core import messages

# One connection may send 100 messages a second. Between them, these send one every 2 ms.
PROBES, PERIOD = 6, 0.012


class Probe(Player):
    def receive(self, message: dict[str, Any]) -> None:
        if message["t"] == "Ping":
            self.answered()
        super().receive(message)

    def take_turn(self) -> None:
        if not self.sent_at:
            self.timed(messages.Ping())


async def main(socket: Path) -> None:
    loop = asyncio.get_running_loop()
    probes = [Probe(name := secrets.token_hex(4), name) for _ in range(PROBES)]
    for probe in probes:
        await loop.create_unix_connection(lambda probe=probe: probe, str(socket))
    await until(lambda: all(probe.view for probe in probes))
    print("seated", flush=True)
    await play(probes, PERIOD, loop.run_in_executor(None, sys.stdin.read).done)
    await until(lambda: not any(probe.sent_at for probe in probes))
    print(spread(latencies(probes)))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
