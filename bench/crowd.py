"""Thousands of thin players on loopback, who speak the real messages."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, cast

import msgpack
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gameparlor.boggle import Board, builtin
from gameparlor.boggle import messages as boggle
from gameparlor.boggle.solver.trie_search import TrieSolver
from gameparlor.core import limits, messages, wire
from gameparlor.dicey import messages as dicey
from gameparlor.dicey.rules.card import Fill, Toss

PATIENCE = 120
RICHEST_TRAY = "ligdrmanesietildsracsepes"
_NOT_NEEDED = tuple(
    b"\xa1t" + msgpack.packb(f"mboggle.{tag}") for tag in ("Counts", "Results", "Ballot", "Voted")
)


class Player(asyncio.Protocol):
    game = "mboggle"

    def __init__(self, name: str, table: str, **options: Any) -> None:
        self.name, self.table, self.options = name, table, options
        self.key = Ed25519PrivateKey.generate()
        self.view: dict[str, Any] = {}
        self.latencies: list[float] = []
        self.sent_at = self.spoke_at = 0.0
        self.unread = b""

    async def connect(self, port: int) -> None:
        self.view, self.unread = {}, b""
        await asyncio.get_running_loop().create_connection(lambda: self, "127.0.0.1", port)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def send(self, message: wire.Message) -> None:
        self.spoke_at = time.monotonic()
        if not self.transport.is_closing():
            self.transport.write(wire.encode(message))

    def join(self) -> None:
        self.send(messages.Join(self.game, self.table, [self.name], b"", False, self.options))

    def timed(self, message: wire.Message) -> None:
        self.sent_at = time.perf_counter()
        self.send(message)

    def answered(self) -> None:
        if self.sent_at:
            self.latencies.append(time.perf_counter() - self.sent_at)
            self.sent_at = 0.0

    def data_received(self, data: bytes) -> None:
        data = self.unread + data
        while len(data) >= 4 and len(data) >= (end := 4 + int.from_bytes(data[:4])):
            body, data = data[4:end], data[end:]
            if not body.startswith(_NOT_NEEDED, 1):
                self.receive(msgpack.unpackb(body))
        self.unread = data

    def receive(self, message: dict[str, Any]) -> None:
        match message["t"]:
            case "Greeting":
                proof = self.key.sign(messages.to_sign(message["challenge"], b""))
                self.send(
                    messages.Hello(
                        messages.VERSION, self.key.public_key().public_bytes_raw(), proof
                    )
                )
                self.join()
            case "mboggle.View" | "dicey.View":
                self.view = message
                self.on_view()
            case "Refused":
                raise RuntimeError(message["reason"])

    def on_view(self) -> None:
        pass

    def move(self) -> None:
        pass

    def take_turn(self) -> None:
        self.move()
        if time.monotonic() - self.spoke_at > limits.PING_SECONDS:  # as the real client does
            self.send(messages.Ping())


@cache
def _solver() -> TrieSolver:
    return TrieSolver(builtin())


@lru_cache(4096)
def words_on(letters: str) -> tuple[Board, list[str]]:
    return Board(letters), _solver().solve([letters])[0]


class WordPlayer(Player):
    rounds = 0  # to play
    typed = 0
    last_answer: tuple[int, str] | None = None

    def on_view(self) -> None:
        view = self.view
        status = next(row[1] for row in view["rows"] if row[0] == self.name)
        question = view["round"], view["phase"]
        if question == self.last_answer:  # like the real client, it answers once
            return
        if status == "invited" and view["round"] < self.rounds:
            self.typed, self.last_answer = 0, question
            self.send(boggle.Ready(True))
        elif status == "playing" and view["phase"] == "finishing":
            self.last_answer = question
            self.send(boggle.Done(view["round"]))

    def receive(self, message: dict[str, Any]) -> None:
        if message["t"] == "mboggle.Ack":
            self.answered()
        super().receive(message)

    def move(self) -> None:
        if self.view.get("phase") == "playing":
            board, words = words_on(self.view["letters"])
            word = words[(hash(self.name) + self.typed) % len(words)]
            self.typed += 1
            self.timed(boggle.Word(self.view["round"], bytes(board.trace(word) or ())))


class DailyPlayer(WordPlayer):
    game = "daily"
    standings = 0

    def receive(self, message: dict[str, Any]) -> None:
        self.standings += message["t"] == "mboggle.DailyStanding"
        super().receive(message)


class Bystander(Player):
    """Does not mind being put out."""

    def receive(self, message: dict[str, Any]) -> None:
        if message["t"] != "Refused":
            super().receive(message)


class DicePlayer(Player):
    game = "dicey"

    def on_view(self) -> None:
        self.answered()

    def move(self) -> None:
        for card_id, name, _, (points, *_), _, rolls_left, *_ in self.view["cards"]:
            if card_id == self.view["turn"] and name == self.name:
                move = Toss((0, 1)) if rolls_left else Fill(points.index(None))
                self.timed(dicey.Play(self.view["step"], move))


class Rude(Player):
    game = "dicey"
    welcomes = 0

    def join(self) -> None:
        super().join()
        self.send(dicey.Start())
        self.send(messages.Leave())

    def receive(self, message: dict[str, Any]) -> None:
        self.welcomes += message["t"] == "Welcome"
        if message["t"] == "Greeting":
            super().receive(message)


async def until(condition: Callable[[], object]) -> float:
    began = time.perf_counter()
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.005)
    return time.perf_counter() - began


async def seat(players: Sequence[Player], port: int) -> float:
    """Everyone connects at once. Gives the time until the last is seated."""
    began = time.perf_counter()
    await asyncio.gather(*(player.connect(port) for player in players))
    await until(lambda: all(player.view for player in players))
    return time.perf_counter() - began


async def start_rounds(players: Sequence[WordPlayer], rounds: int) -> float:
    for player in players:
        player.rounds = rounds
        player.on_view()
    return await until(lambda: all(p.view["phase"] == "playing" for p in players))


def rich_table(table: str, seats: int) -> list[WordPlayer]:
    return [WordPlayer(f"{table}{n}", table, seconds=4, board=RICHEST_TRAY) for n in range(seats)]


def longest_pastes(count: int) -> list[bytes]:
    """Each is as many of the richest tray's words as one player may send."""
    board, found = words_on(RICHEST_TRAY)
    frames = [wire.encode(boggle.Word(1, bytes(board.trace(word) or ()))) for word in found]
    return [b"".join(random.sample(frames, limits.WORDS_PER_ROUND)) for _ in range(count)]


def junk_pastes(count: int) -> list[bytes]:
    """Each is as many random walks on the richest tray as one player may send."""
    board = Board(RICHEST_TRAY)

    def walk() -> bytes:
        path = [random.randrange(25)]
        while len(path) < 9 and (steps := [c for c in range(25) if board.read([*path, c])]):
            path.append(random.choice(steps))
        return wire.encode(boggle.Word(1, bytes(path)))

    return [b"".join(walk() for _ in range(limits.WORDS_PER_ROUND)) for _ in range(count)]


async def play(players: Sequence[Player], period: float, over: Callable[[], bool]) -> None:
    """An open loop: each player has a turn once a period, however the server is doing."""
    began, turns = time.perf_counter(), 0
    async with asyncio.timeout(10 * PATIENCE):
        while not over():
            while turns < (time.perf_counter() - began) / period * len(players):
                players[turns % len(players)].take_turn()
                turns += 1
            await asyncio.sleep(0.001)


def after(seconds: float) -> Callable[[], bool]:
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def latencies(players: Sequence[Player]) -> list[float]:
    """Those measured since the last call."""
    measured = [latency for player in players for latency in player.latencies]
    for player in players:
        player.latencies = []
    return measured
