"""SSH visitors on loopback, with the server and its workers all counted."""

import asyncio
import random
import re
import resource
import statistics
import subprocess
import tempfile
import time
from argparse import Namespace
from pathlib import Path

import asyncssh
import uvloop

from bench.report import report, spread
from tools.harness import Server, Terminal, cpu_seconds, environment, memory_mib

KEYS = b"tear lean plane stone pride mo"  # three a second
TABLE_SIZE = 8


class Visitor(asyncssh.SSHClientSession[bytes]):
    def __init__(self) -> None:
        self.seen, self.size = b"", 0
        self.awaited: tuple[bytes, float] | None = None
        self.waits: list[float] = []

    def connection_made(self, chan: asyncssh.SSHClientChannel[bytes]) -> None:
        self.channel = chan

    def data_received(self, data: bytes, datatype: object) -> None:
        self.seen, self.size = self.seen[-4000:] + data, self.size + len(data)
        if self.awaited and self.awaited[0] in re.sub(rb"\x1b[\[(][0-?]*[@-~]", b"", data):
            self.waits.append(time.perf_counter() - self.awaited[1])
            self.awaited = None

    async def type(self) -> None:
        await asyncio.sleep(random.random() / 3)
        for key in KEYS:
            self.awaited = None if key == ord(" ") else (bytes([key]), time.perf_counter())
            self.channel.write(bytes([key]))
            await asyncio.sleep(1 / 3)


async def _enter(port: int, name: str, command: str) -> Visitor:
    key = asyncssh.generate_private_key("ssh-ed25519")
    connection = await asyncssh.connect(
        "127.0.0.1",
        port,
        username=name,
        known_hosts=None,
        config=None,
        agent_path=None,
        client_keys=[key],
    )
    _, visitor = await connection.create_session(
        Visitor, command, term_type="xterm-256color", term_size=(80, 24), encoding=None
    )
    return visitor


async def _all_press(visitors: list[Visitor], key: bytes, until: bytes) -> float:
    began = time.perf_counter()
    for visitor in visitors if key else ():
        visitor.seen = b""
        visitor.channel.write(key)
    async with asyncio.timeout(120):
        while not all(until in visitor.seen for visitor in visitors):
            await asyncio.sleep(0.02)
    return time.perf_counter() - began


async def crowd(server: Server, count: int) -> None:
    pids = [server.process.pid, *server.worker_pids]
    idle = sum(map(memory_mib, pids))
    visitors = [
        await _enter(server.ssh_port, f"p{n}", f"mboggle --table t{n // TABLE_SIZE} --name p{n}")
        for n in range(count)
    ]
    await _all_press(visitors, b"", b"Ready?")
    report(
        f"{count:,} visitors: their rounds start",
        f"{await _all_press(visitors, b'y', b'enter word'):.2f} s",
    )
    cpu, size = sum(map(cpu_seconds, pids)), sum(visitor.size for visitor in visitors)
    await asyncio.gather(*(visitor.type() for visitor in visitors))
    keys = count * len(KEYS)
    report("  key to echo", spread([wait for visitor in visitors for wait in visitor.waits]))
    report("  CPU for a key", f"{(sum(map(cpu_seconds, pids)) - cpu) / keys * 1e6:.0f} µs")
    report("  bytes for a key", f"{(sum(one.size for one in visitors) - size) / keys:.0f}")
    report(
        "  memory for a visitor", f"{(sum(map(memory_mib, pids)) - idle) / count * 1024:.0f} KiB"
    )
    took = await _all_press(visitors, b"\x15\x04", b"Missed")
    report("  their rounds end", f"{took:.2f} s")


async def beside_a_rude_visitor(server: Server) -> None:
    typist = await _enter(server.ssh_port, "typist", "boggle")
    rude = await _enter(server.ssh_port, "rude", "boggle -B ++")
    await _all_press([typist, rude], b"", b"Press")
    await _all_press([typist, rude], b" ", b"enter word")

    async def flood() -> None:
        while True:
            rude.channel.write(b"\x0c" * 200 + b"\x04")
            rude.channel.change_terminal_size(random.randrange(400, 500), 200)
            await asyncio.sleep(0.6)
            rude.channel.write(b"\r\x1b[200~" + b"tea " * 2000 + b"\x1b[201~")

    flooding = asyncio.create_task(flood())
    await typist.type()
    flooding.cancel()
    report("key to echo, beside one who floods and deals rich boards", spread(typist.waits))


def to_the_lobby(server: Server) -> None:
    key = server.folder / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    command = ["ssh", "-F", "/dev/null", "-p", str(server.ssh_port), "-i", str(key)]
    command += ["-oUserKnownHostsFile=/dev/null", "-oStrictHostKeyChecking=no", "ann@127.0.0.1"]

    def once() -> float:
        began = time.perf_counter()
        with Terminal(command, environment(server.folder)) as terminal:
            terminal.wait_until(lambda: b"you are" in terminal.output)
            return time.perf_counter() - began

    report("from ssh to the lobby", f"{statistics.median(once() for _ in range(7)) * 1000:.0f} ms")


def run(_: Namespace) -> None:
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    for scenario in (
        to_the_lobby,
        lambda server: uvloop.run(beside_a_rude_visitor(server)),
        lambda server: uvloop.run(crowd(server, 300)),
        lambda server: uvloop.run(crowd(server, 1000)),
    ):
        with (
            tempfile.TemporaryDirectory() as name,
            Server(Path(name), "--ssh", "127.0.0.1:0") as server,
        ):
            time.sleep(2)  # the server and its worker are still loading
            scenario(server)
