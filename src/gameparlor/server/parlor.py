"""The whole server, as a connection sees it: it sends each request where it belongs."""

from collections.abc import Awaitable, Sequence

from gameparlor.core import keys, messages, wire
from gameparlor.core import lobby_messages as lobby
from gameparlor.core.game import Game
from gameparlor.server.admission import Admission
from gameparlor.server.client import Client
from gameparlor.server.floor import Floor
from gameparlor.server.joining import JoinHandler
from gameparlor.server.linking import KeyLinker
from gameparlor.server.lobby import Lobby
from gameparlor.server.outbox import Outbox
from gameparlor.server.registry import Registry
from gameparlor.server.services import Services
from gameparlor.server.storage import accounts, history, matches

REQUESTS = messages.REQUESTS | lobby.REQUESTS

type Answer = wire.Message | Awaitable[wire.Message | None] | None


class Parlor:
    def __init__(self, games: Sequence[Game], services: Services, casual_host: str | None) -> None:
        self.services, self.casual_host = services, casual_host
        self.clients: set[Client] = set()
        self.outbox = Outbox()
        self.admission = Admission(services, games)
        self.floor = Floor(games, services)
        self.registry = Registry(services, self.clients, self.admission, self.floor)
        self.linker = KeyLinker(services, self.clients, self.admission, self.floor)
        self.join_handler = JoinHandler(services, self.registry, self.floor)
        self.lobby = Lobby(services, self.registry, self.floor)
        # What a client may say once it has asked to join a game.
        self.vocabularies = {
            game.name: {**REQUESTS, **messages.TABLE_TALK, **game.requests} for game in games
        }

    def answer(self, client: Client, request: wire.Message) -> Answer:
        """For anything that is not for the client's table."""
        submit, key = self.services.database.submit, client.key
        match request:
            case messages.Ping():
                return request
            case messages.Join():
                return self._join(client, request)
            case messages.Leave(keep_seat) if client.runner:
                client.runner.unseat(client, for_good=not keep_seat)
            case messages.Leave():
                pass  # it may have been put out meanwhile
            case messages.ListTables(game):
                return self.lobby.list_tables(game)
            case messages.ListLeaders(game):
                return submit(lambda db: messages.Leaders(matches.leaders(db, game), game))
            case messages.Release(name):
                return self.registry.release(client, name)
            case messages.Ignore(name, ignored):
                return self.registry.ignore(client, name, ignored=ignored)
            case lobby.EnterLobby():
                return self.lobby.enter(client, request)
            case lobby.TurnToPage(page):
                self.lobby.turn_to(client, page)
            case lobby.SayInLobby(text):
                return self.lobby.say(client, text)
            case lobby.AskWho(after):
                return self.lobby.who(after)
            case lobby.AskHistory(name, before):
                return submit(
                    lambda db: lobby.History(
                        history.page(db, accounts.of_key(db, key), name, before)
                    )
                )
            case lobby.AskMatch(match_id):
                return submit(lambda db: history.detail(db, accounts.of_key(db, key), match_id))
            case lobby.AskLinkCode():
                return self.linker.create_code(client)
            case lobby.Link():
                return self.linker.link(client, request)
            case lobby.AskKeys():
                return self.linker.list_keys(client)
            case lobby.Unlink():
                return self.linker.revoke(client, keys.get_fingerprint(key))
            case lobby.Revoke(fingerprint):
                return self.linker.revoke(client, fingerprint)
            case _:
                return messages.Notice("You are not at a table.")
        return None

    def say_goodbye(self, client: Client) -> None:
        self.clients.discard(client)
        self.admission.remove_client(client)
        self.lobby.leave(client)
        if client.runner:
            client.runner.unseat(client, for_good=False)

    async def _join(self, client: Client, join: messages.Join) -> None:
        await self.join_handler.join(client, join)
        runner = client.runner
        if runner and client.names and runner.is_listed and not client.lobby_name:
            self.lobby.tell_whoever_is_alone(client, f"{client.names[0]} is at the {runner}.")
