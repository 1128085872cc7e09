"""The real server in this process, with its real database and sockets, on a simulated clock.

The event loop runs only inside `Simulation.run_until_idle`, so a test needs no sleeps, and sees
every consequence of a request as soon as `send` returns.
"""

import asyncio
import copy
import logging
import math
import shutil
import signal
import socket
import sqlite3
import time
from contextlib import closing, contextmanager, suppress
from itertools import count
from types import SimpleNamespace

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from gameparlor import paths
from gameparlor.boggle import messages as boggle
from gameparlor.core import limits, lobby_messages, messages, time_share, wire
from gameparlor.dicey import messages as dicey
from gameparlor.games import GAMES
from gameparlor.server import clock, serve, usage
from gameparlor.server.admin.messages import AdminReply, AdminRequest
from gameparlor.server.config import Config
from gameparlor.server.storage import days

TIMEOUT_SECONDS = 60  # of real time
START_TIME = 1_900_000_000.0  # 2030-03-17, 17:46 UTC
ADDRESS = "192.0.2.7"  # given to the server as an SSH user's; nothing is sent to it

_REPLIES = wire.vocabulary(
    AdminReply,
    *(
        value
        for module in (messages, lobby_messages, boggle, dicey)
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, wire.Message)
    ),
)


def create_key():
    return Ed25519PrivateKey.generate().public_key().public_bytes_raw()


def get_last(replies, message_type):
    return [message for message in replies if isinstance(message, message_type)][-1]


class _SimulatedLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.now = 0.0
        self.callback_count = 0
        self.executor_futures = set()
        self.signal_handlers = {}
        super().__init__()

    def time(self):
        return self.now

    def call_soon(self, *arguments, **options):
        self.callback_count += 1
        return super().call_soon(*arguments, **options)

    def run_in_executor(self, *arguments):
        future = super().run_in_executor(*arguments)
        self.executor_futures.add(future)
        future.add_done_callback(self.executor_futures.discard)
        return future

    def add_signal_handler(self, number, callback):
        self.signal_handlers[number] = callback


class _ErrorCollector(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.errors = []

    def emit(self, record):
        self.errors.append(self.format(record))


class Simulation:
    def __init__(self, directory, monkeypatch):
        self.config = Config(port=0)
        self.clients = []
        self._root, self._directory_numbers = directory, count()
        self.data_dir = self.create_directory()
        self._loop, self._serving = _SimulatedLoop(), None
        self._wall_clock_offset = START_TIME
        self._collector = _ErrorCollector()
        logging.getLogger().addHandler(self._collector)
        monkeypatch.setattr(time, "time", lambda: self._loop.now + self._wall_clock_offset)
        monkeypatch.setattr(usage, "time", SimpleNamespace(monotonic=self._loop.time))
        # A jump of the clock is neither a stall nor a client's silence.
        monkeypatch.setattr(clock, "STALL_SECONDS", math.inf)
        monkeypatch.setattr(limits, "SILENT_SECONDS", math.inf)
        monkeypatch.setattr(time_share, "BURST_SECONDS", math.inf)
        self.start()

    @property
    def errors(self):
        """What the server has logged as errors, with their tracebacks."""
        return self._collector.errors

    @property
    def is_running(self):
        return not self._serving.done()

    def create_directory(self):
        return self._root / f"data{next(self._directory_numbers)}"

    def start(self):
        self._serving = self._loop.create_task(
            serve.serve(lambda: self.config, self.data_dir, GAMES)
        )
        self.run_until_idle()
        if not self.is_running:
            self._serving.result()
        self._database = sqlite3.connect(self.data_dir / "parlor.sqlite3", autocommit=True)

    def stop(self):
        if self.is_running:
            self._loop.signal_handlers[signal.SIGTERM]()
            while self.is_running:
                self.advance_clock(0.1)
        self._database.close()
        self._serving.result()

    def restart(self, data_dir=None):
        self.stop()
        self.data_dir = data_dir or self.data_dir
        self.start()

    def crash(self):
        """Start again from the files as they are now, which is all that kill -9 would leave."""
        ignored = shutil.ignore_patterns("*.sock", "*-shm")
        self.restart(shutil.copytree(self.data_dir, self.create_directory(), ignore=ignored))

    def reload(self, **settings):
        self.config = replace(self.config, **settings)
        self._loop.signal_handlers[signal.SIGHUP]()
        self.run_until_idle()

    @contextmanager
    def run_second_server(self, data_dir):
        """Yield a simulation of another server, with this one's time and configuration."""
        second = copy.copy(self)
        second.data_dir, second.clients, second._loop = data_dir, [], _SimulatedLoop()
        second._loop.now = self._loop.now
        second.start()
        try:
            yield second
        finally:
            second._shut_down()

    def close(self):
        logging.getLogger().removeHandler(self._collector)
        self._shut_down()

    def _shut_down(self):
        for client in list(self.clients):
            client.close()
        if self.is_running:
            self.stop()
        self._database.close()
        self._loop.run_until_complete(self._loop.shutdown_default_executor())
        self._loop.close()

    def advance_clock(self, seconds):
        self._loop.now += seconds
        self.run_until_idle()

    def set_time_from_midnight(self, seconds):
        """Move the wall clock, and no table's, to `seconds` after the end of today."""
        self._wall_clock_offset += days.get_end_of_day(days.get_today()) + seconds - time.time()

    def run_until_idle(self):
        loop, idle_count, deadline = self._loop, 0, time.monotonic() + TIMEOUT_SECONDS
        loop.now += 0.001
        while idle_count < 2:
            assert time.monotonic() < deadline, "the server does not become idle"
            loop.call_soon(loop.stop)
            callback_count = loop.callback_count
            loop.run_forever()
            idle_count = idle_count + 1 if loop.callback_count == callback_count else 0
            if idle_count and loop.executor_futures:
                idle_count = 0
                time.sleep(0.0001)
        for client in list(self.clients):
            client.read_messages()

    def connect(self, key=None, address=ADDRESS, on_message=None):
        """Connect as an SSH user: with a new key by default, and as a guest if `key` is empty."""
        client = SimulatedClient(self, create_key() if key is None else key, on_message)
        client.admission = client.send(messages.Vouch(client.key, address))[-1]
        return client

    def connect_locally(self):
        """Connect with a new key as the server's own Unix user, who needs no membership."""
        client, key = SimulatedClient(self), Ed25519PrivateKey.generate()
        (greeting,) = client.send()
        signature = key.sign(messages.to_sign(greeting.challenge, b""))
        client.send(
            messages.Hello(messages.VERSION, key.public_key().public_bytes_raw(), signature)
        )
        return client

    def run_admin(self, command, *arguments, seconds=None):
        """Return the reply's text, or the reason for its refusal."""
        with closing(SimulatedClient(self)) as host:
            reply = host.send(AdminRequest(command, list(arguments), seconds))[-1]
        if isinstance(reply, messages.Refused):
            return f"refused: {reply.reason}"
        return "\n".join("  ".join(row) for row in reply.rows)

    def query(self, statement, *values):
        return self._database.execute(statement, values).fetchall()


class SimulatedClient:
    def __init__(self, simulation, key=b"", on_message=None):
        self.key, self.inbox, self.is_closed = key, [], False
        self._simulation, self._on_message, self._unread = simulation, on_message, b""
        self._socket = socket.socket(socket.AF_UNIX)
        with paths.socket_address(simulation.data_dir / messages.PRIVATE_SOCKET) as address:
            self._socket.connect(address)
        self._socket.setblocking(False)
        simulation.clients.append(self)

    def write(self, *requests):
        """Send without letting the server run, so that other clients' requests race with these."""
        with suppress(OSError):  # the server has disconnected this client
            self._socket.sendall(b"".join(map(wire.encode, requests)))

    def send(self, *requests):
        """Return all that this client receives as a consequence."""
        start = len(self.inbox)
        self.write(*requests)
        self._simulation.run_until_idle()
        return self.inbox[start:]

    def ask(self, request, reply_type):
        return get_last(self.send(request), (reply_type, messages.Refused))

    def join(self, name, game="mboggle", table="lounge", *, private=False, code="", **settings):
        names = [name] if isinstance(name, str) else list(name)
        join = messages.Join(game, table, names, b"1", False, settings, private, code)
        return self.ask(join, messages.Welcome)

    def get_last(self, message_type):
        return get_last(self.inbox, message_type)

    def get_all(self, message_type):
        return [message for message in self.inbox if isinstance(message, message_type)]

    def read_messages(self):
        is_at_end = False
        try:
            while data := self._socket.recv(2**16):
                self._unread += data
            is_at_end = True
        except BlockingIOError:
            pass
        except ConnectionError:
            is_at_end = True
        while len(self._unread) >= (end := 4 + int.from_bytes(self._unread[:4])):
            message, self._unread = wire.decode(self._unread[4:end], _REPLIES), self._unread[end:]
            self.inbox.append(message)
            if self._on_message:
                self._on_message(message)
        if is_at_end:
            self.close()

    def close(self):
        if not self.is_closed:
            self.is_closed = True
            self._socket.close()
            self._simulation.clients.remove(self)

    def drop(self):
        self.close()
        self._simulation.run_until_idle()
