"""The live lobby: who is idle, their chat, and the page of tables that each is looking at.

A few times a second, each is sent those parts of the screen that have changed since they last were.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import batched, islice
from sqlite3 import Connection

from msgspec.structs import replace

from gameparlor.core import lobby_messages as m
from gameparlor.core import messages, wire
from gameparlor.core.names import LOUNGE, unmarked
from gameparlor.errors import printable
from gameparlor.server.chat import TOO_MUCH, ArrivalLimit, ChatLimit
from gameparlor.server.client import Client
from gameparlor.server.floor import Floor
from gameparlor.server.registry import Registry
from gameparlor.server.runner import TableRunner
from gameparlor.server.services import Services
from gameparlor.server.storage import matches, tables

LOOK_SECONDS = 0.5  # between looks at the tables
PAUSE_SECONDS = 0.05  # at least, between one sending and the next
LEADERS_SECONDS = 2  # between queries of the leaderboards
IDLE_NAMES = 30
REMARKS_AT_ONCE = 10
CLIENTS_AT_ONCE = 200  # before the tables get a turn
LISTED_TABLES = 200  # in one answer
LISTED_IDLE = 10_000


@dataclass(slots=True)
class _Screen:
    """What one client in the lobby is looking at, and was last sent."""

    page: int = 0
    sent: list[object] = field(default_factory=lambda: [None, None, None])


class Lobby:
    def __init__(self, services: Services, registry: Registry, floor: Floor) -> None:
        self._services, self._registry, self._floor = services, registry, floor
        self._present: dict[Client, _Screen] = {}  # those at tables too, who will be back
        self._chat = ChatLimit()
        self._remarks: list[tuple[int | None, bytes]] = []  # each with its speaker's account
        self._changed = asyncio.Event()
        self._leaderboards = b""  # as frames
        self._arrival_limit = ArrivalLimit()

    async def enter(self, client: Client, request: m.EnterLobby) -> m.InLobby:
        """When a client first comes, and again when it is back from a table."""
        name = await self._registry.name_for_lobby(client, request.name, insist=request.insist)
        is_new = client not in self._present
        client.lobby_name, self._present[client] = name, _Screen()
        if is_new:
            self.tell_whoever_is_alone(client, f"{name} has come into the lobby.")
        self._present[client].sent[-1] = self._leaderboards  # it asks for newer ones itself
        self._changed.set()
        return m.InLobby(name, await self._load_unfinished(client.account))

    async def rename_player(self, account: int, old_name: str, new_name: str) -> None:
        clients = [
            client
            for client in self._present
            if client.account == account and client.lobby_name.casefold() == old_name.casefold()
        ]
        for client in clients:
            client.lobby_name = new_name
        self._changed.set()
        reply = m.InLobby(new_name, await self._load_unfinished(account))
        for client in clients:
            client.send(reply)

    def leave(self, client: Client) -> None:
        self._present.pop(client, None)

    def turn_to(self, client: Client, page: int) -> None:
        if client in self._present:
            self._present[client] = _Screen(page)
            self._changed.set()

    async def say(self, client: Client, text: str) -> messages.Notice | None:
        if client not in self._present:
            return messages.Notice("You are not in the lobby.")
        if not client.may_chat():
            return None
        speaker = client.peer.origin if client.is_guest else client.key
        now = self._services.clock.now()
        if len(self._remarks) >= REMARKS_AT_ONCE or not self._chat.allows(speaker or client, now):
            return messages.Notice(TOO_MUCH)
        # To speak under a name is to take it, so that it can be ignored or banned.
        (name,), _ = await self._registry.claim(client, [unmarked(client.lobby_name)])
        self._remarks.append((client.account, wire.encode(m.SaidInLobby(name, printable(text)))))
        self._changed.set()
        return None

    def tell_whoever_is_alone(self, newcomer: Client, text: str) -> None:
        if len(self._present) > 2 or len(self._floor.runners) > 20:
            return
        seated = (
            one for runner in self._floor.runners.values() for one in runner.audience.everyone()
        )
        others = {*self._present, *seated} - {newcomer}
        if len(others) != 1:
            return
        (alone,) = others
        is_apart = not (alone.runner and alone.runner is newcomer.runner)
        is_another = not (alone.key and alone.key == newcomer.key)
        if is_apart and is_another and newcomer.account not in alone.ignored:
            pair = alone.key or alone.account, newcomer.key or newcomer.peer.address
            if self._arrival_limit.allows(pair, self._services.clock.now()):
                alone.send(messages.Arrived(text))

    def idle(self) -> list[Client]:
        return [client for client in self._present if not client.runner]

    def who(self, after: int) -> m.Who:
        runners = self._floor.public_tables()[after:]
        idle = [] if after else [client.lobby_name for client in self.idle()[:LISTED_IDLE]]
        return m.Who(_listings(runners[:LISTED_TABLES]), idle, len(runners) > LISTED_TABLES)

    def list_tables(self, game: str) -> messages.Tables:
        runners = (runner for runner in self._floor.public_tables() if runner.game == game)
        return messages.Tables(_listings(list(islice(runners, LISTED_TABLES))))

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS if self._present else None):
                    await self._changed.wait()
            self._changed.clear()
            await self._send_changes()
            await asyncio.sleep(PAUSE_SECONDS + len(self._present) / 10_000)

    async def poll_leaderboards(self) -> None:
        games = [game.name for game in self._floor.games.values() if not game.is_personal]

        def load_leaderboards(database: Connection) -> list[messages.Leaders]:
            return [messages.Leaders(matches.leaders(database, game), game) for game in games]

        while True:
            await asyncio.sleep(LEADERS_SECONDS)
            boards = (
                await self._services.database.submit(load_leaderboards) if self._present else []
            )
            self._leaderboards = b"".join(map(wire.encode, boards))

    async def _load_unfinished(self, account: int | None) -> list[m.Unfinished]:
        return await self._services.database.submit(lambda db: tables.unfinished_of(db, account))

    async def _send_changes(self) -> None:
        idle, remarks, self._remarks = self.idle(), self._remarks, []
        if not idle:
            return
        public = self._floor.public_tables()
        playing = sum(len(runner.audience.by_name) for runner in public)
        latest = [client.lobby_name for client in idle[-IDLE_NAMES:]]
        company = wire.encode(m.Company(playing, len(idle), latest))
        lounges = _listings([runner for runner in public if runner.name == LOUNGE])
        others = [runner for runner in public if runner.name != LOUNGE]
        last_page = max(0, len(others) - 1) // m.TABLES_ON_A_PAGE
        pages: dict[int, tuple[bytes, bytes]] = {}
        for clients in batched(idle, CLIENTS_AT_ONCE, strict=False):
            for client in clients:
                if client.runner or not (screen := self._present.get(client)):
                    continue
                if (number := min(screen.page, last_page)) not in pages:
                    start = number * m.TABLES_ON_A_PAGE
                    listed = _listings(others[start : start + m.TABLES_ON_A_PAGE])
                    pages[number] = _frames(m.TablePage(number, last_page + 1, listed, lounges))
                frames = [frame for account, frame in remarks if account not in client.ignored]
                parts = pages[number], (company, company), (self._leaderboards,) * 2
                for part, (gist, frame) in enumerate(parts):
                    if screen.sent[part] != gist:
                        screen.sent[part] = gist
                        frames.append(frame)
                if frames:
                    client.write(b"".join(frames))
            await asyncio.sleep(0)


def _listings(runners: list[TableRunner]) -> list[messages.Listing]:
    return [listing for runner in runners if (listing := runner.listing()).players]


def _frames(page: m.TablePage) -> tuple[bytes, bytes]:
    """A page less its clocks, which clients count down for themselves; and the page whole."""

    def timeless(listings: list[messages.Listing]) -> list[messages.Listing]:
        return [replace(one, seconds_left=one.seconds_left and 1) for one in listings]

    gist = replace(page, tables=timeless(page.tables), lounges=timeless(page.lounges))
    return wire.encode(gist), wire.encode(page)
