"""A blocking client that can say anything."""

import socket

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gameparlor.boggle import messages as boggle
from gameparlor.core import lobby_messages, messages, wire
from gameparlor.dicey import messages as dicey

ANSWERS = (messages.Greeting, messages.Admitted, messages.Released, messages.Tables)
ANSWERS += (
    lobby_messages.LinkCode,
    lobby_messages.LinkOffer,
    lobby_messages.Linked,
    lobby_messages.Who,
)


class Client:
    def __init__(self, server, key=None, *, hello=True, path=None, vouch=None):
        self.key = key or Ed25519PrivateKey.generate()
        self.socket = socket.socket(socket.AF_UNIX if path else socket.AF_INET)
        self.socket.settimeout(30)
        self.socket.connect(str(path) if path else ("127.0.0.1", server.port))
        self._file = self.socket.makefile("rb")
        self._expected = messages.REPLIES | lobby_messages.REPLIES | wire.vocabulary(*ANSWERS)
        self.greeting = self.receive()
        if hello and isinstance(self.greeting, messages.Greeting):
            self.send(vouch or self.hello(self.greeting.challenge))
            self.admission = self.receive()

    def hello(self, challenge, version=messages.VERSION, certificate=b""):
        proof = self.key.sign(messages.to_sign(challenge, certificate))
        return messages.Hello(version, self.key.public_key().public_bytes_raw(), proof)

    def send(self, *messages):
        self.socket.sendall(b"".join(map(wire.encode, messages)))

    def receive(self):
        """The next message, or None at the end."""
        if not (header := self._file.read(4)):
            return None
        return wire.decode(self._file.read(int.from_bytes(header)), self._expected)

    def expect(self, kind, condition=lambda _: True):
        while not (isinstance(message := self.receive(), kind) and condition(message)):
            assert message is not None, f"the connection ended before {kind}"
        return message

    def join(
        self,
        name,
        game="mboggle",
        table="lounge",
        terminal=b"1",
        take_over=False,
        private=False,
        code="",
        **settings,
    ):
        self._expected |= {
            "mboggle": boggle.REPLIES,
            "daily": boggle.REPLIES,
            "dicey": dicey.REPLIES,
        }.get(game, {})
        self.send(
            messages.Join(
                game,
                table,
                [name] if name is not None else [],
                terminal,
                take_over,
                settings,
                private,
                code,
            )
        )
        return self.expect((messages.Welcome, messages.Refused))

    def ask(self, request, *kinds):
        self.send(request)
        return self.expect((*kinds, messages.Refused))

    def heard(self, kind):
        """All of a kind that have come, once the server has caught up."""
        self.send(messages.ListLeaders(""))  # which waits for the commits before it
        self.send(messages.Ping())
        heard = []
        while (message := self.receive()) not in (None, messages.Ping()):
            heard += [message] if isinstance(message, kind) else []
        return heard

    def is_served(self):
        self.send(messages.Ping())
        return self.expect(messages.Ping)

    def close(self):
        self._file.close()
        self.socket.close()
