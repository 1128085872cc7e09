"""One client's connection: frames in and out, proof of its key, and its limits."""

import asyncio
import secrets
from collections.abc import Awaitable
from time import perf_counter
from typing import cast

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from gameparlor.core import limits, messages, wire
from gameparlor.core.messages import CheckMember, Hello, Refused, Vouch
from gameparlor.core.refusal import RefusalError, RefusalKind
from gameparlor.core.token_bucket import TokenBucket
from gameparlor.server import peer
from gameparlor.server.admin import commands
from gameparlor.server.admin.messages import AdminRequest
from gameparlor.server.client import Client
from gameparlor.server.faults import FAULT_NOTICE
from gameparlor.server.parlor import REQUESTS, Answer, Parlor
from gameparlor.server.storage import tables
from gameparlor.server.usage import too_many

_OPENINGS = wire.vocabulary(Hello)
_TRUSTED_OPENINGS = wire.vocabulary(Hello, Vouch, CheckMember, AdminRequest)
_NOT_FOR_A_TABLE = frozenset(REQUESTS.values())


class Connection(Client, asyncio.Protocol):
    """A listener makes it once it has let the client in, and has counted them."""

    __slots__ = (
        *("_bucket", "_certificate", "_challenge", "_expected", "_heard_at", "_is_admitted"),
        *("_is_counted", "_parlor", "_pending", "_time_share", "_transport", "_unread"),
    )

    def __init__(self, parlor: Parlor, who: peer.Peer, certificate: bytes) -> None:
        super().__init__(who)
        self._parlor, self._certificate = parlor, certificate
        self._heard_at = parlor.services.clock.now()
        self._bucket = TokenBucket(limits.MESSAGES_PER_SECOND, limits.MESSAGE_BURST, self._heard_at)
        self._time_share = parlor.services.usage.time_share(who.origin)
        self._expected: wire.Vocabulary = _TRUSTED_OPENINGS if who.is_trusted else _OPENINGS
        self._unread = b""
        self._pending: asyncio.Future[wire.Message | None] | None = None  # later frames wait for it
        self._challenge = secrets.token_bytes(32)
        self._is_counted, self._is_admitted = True, False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(limits.UNSENT_BYTES)
        self._parlor.clients.add(self)
        self.send(messages.Greeting(messages.VERSION, self._challenge, self._parlor.casual_host))

    def connection_lost(self, exc: Exception | None) -> None:
        if self._pending:
            self._pending.cancel()
        if self._is_counted:  # a failed handshake may be reported twice
            self._is_counted = False
            self._parlor.services.usage.exit(self.peer.origin)
            self._parlor.say_goodbye(self)

    def data_received(self, data: bytes) -> None:
        self._unread += data
        if not self._pending:
            self._read_frames()
        elif len(self._unread) > limits.REQUEST_BYTES:
            self._transport.pause_reading()

    def pause_writing(self) -> None:
        self._parlor.services.note("refusal", self, "does not read what it is sent")
        self._transport.abort()

    @property
    def is_closing(self) -> bool:
        return self._transport.is_closing()

    def write(self, frame: bytes) -> None:
        self._parlor.outbox.put(self._transport, frame)

    def hang_up(self, reason: str, kind: RefusalKind = RefusalKind.FINAL) -> None:
        if self._pending:  # or a join that is under way would seat it
            self._pending.cancel()
        self.send(Refused(reason, kind))
        self._parlor.outbox.close(self._transport)

    def check_pulse(self, now: float) -> None:
        allowed = limits.SILENT_SECONDS if self._is_admitted else limits.HELLO_SECONDS
        if now < self._heard_at + allowed:
            return
        if self._transport.is_closing():  # and it has not even read why
            self._transport.abort()
        else:
            reason = "you were silent for too long" if self._is_admitted else "no hello came"
            self.hang_up(reason, RefusalKind.LATER)

    def _read_frames(self) -> None:
        unread, start = self._unread, 0
        try:
            while len(unread) >= (body := start + wire.HEADER_BYTES):
                end = body + wire.body_size(unread[start:body], limits.REQUEST_BYTES)
                if len(unread) < end or self._pending or self._transport.is_closing():
                    break
                # Those who are spared the quotas of an address share their table's time.
                share = self._time_share
                if self.runner and not self.peer.origin:
                    share = self.runner.time_share
                began = perf_counter()
                if (wait := share.wait(began)) > 0:
                    self._transport.pause_reading()
                    self._wait_for(asyncio.sleep(wait))
                    break
                start = end
                message = wire.decode(unread[body:end], self._expected)
                self._heard_at = self._parlor.services.clock.now()
                if not self._bucket.spend(self._heard_at):
                    raise RefusalError(f"more than {limits.MESSAGES_PER_SECOND} messages a second")
                self._handle(message)
                share.charge(began, perf_counter())
        except (wire.WireError, RefusalError) as fault:
            self._turn_away(str(fault))
        self._unread = unread[start:]

    def _turn_away(self, reason: str, kind: RefusalKind = RefusalKind.FINAL) -> None:
        self._parlor.services.note("refusal", self, f"was turned away: {reason}")
        self.hang_up(reason, kind)

    def _handle(self, message: wire.Message) -> None:
        try:
            if self.runner and type(message) not in _NOT_FOR_A_TABLE:
                self.runner.receive(self, message, self._heard_at)
                return
            if isinstance(message, messages.Join) and not self.runner:
                self._expected = self._parlor.vocabularies.get(message.game, self._expected)
            answer = (
                self._parlor.answer(self, message) if self._is_admitted else self._open(message)
            )
        except Exception as error:
            self._fail_request(error)
            return
        if isinstance(answer, wire.Message):
            self.send(answer)
        elif answer:
            self._wait_for(answer)

    def _open(self, message: wire.Message) -> Answer:
        match message:
            case AdminRequest():
                return commands.run(self._parlor, f"{self.peer.login} (the host)", message)
            case CheckMember(key, address):
                ssh_peer = peer.from_address(address, spare_loopback=False)
                return self._parlor.admission.check_member(key, ssh_peer)
            case Vouch(key, address):
                self._become(address)
                self.key = key
            case Hello():
                self._check_proof(message)
                self.key = message.key
        return self._admit()

    async def _admit(self) -> messages.Admitted:
        admitted = await self._parlor.admission.admit(self)
        if self.peer.origin and self.peer.is_over_quota:
            submit = self._parlor.services.database.submit
            if not await submit(lambda database: tables.has_seat_or_game(database, self.account)):
                raise RefusalError(too_many("connections", self.peer.origin), RefusalKind.LATER)
        self._is_admitted, self._expected = True, REQUESTS
        return admitted

    def _become(self, address: str) -> None:
        """From here on this is the visitor's connection, with their quotas and no trust."""
        services = self._parlor.services
        ssh_peer = peer.from_address(address, spare_loopback=not services.policy.config.socket)
        is_over_quota = services.usage.enter(ssh_peer.origin)
        ssh_peer = ssh_peer._replace(is_over_quota=is_over_quota, is_ssh=True)
        services.usage.exit(self.peer.origin)
        self.peer, self._time_share = ssh_peer, services.usage.time_share(ssh_peer.origin)

    def _check_proof(self, hello: Hello) -> None:
        if hello.version != messages.VERSION:
            raise RefusalError(
                f"the server speaks protocol {messages.VERSION}, not {hello.version}"
            )
        signed = messages.to_sign(self._challenge, self._certificate)
        try:
            Ed25519PublicKey.from_public_bytes(hello.key).verify(hello.signature, signed)
        except InvalidSignature, ValueError:
            raise RefusalError("the key was not proven") from None

    def _fail_request(self, error: Exception) -> None:
        if isinstance(error, RefusalError):
            self._refuse(error)
            return
        self._parlor.services.log_fault(f"a request from {self}", error)
        if self.runner:  # a refusal would make the client leave its game
            self.send(FAULT_NOTICE)
        else:
            self._refuse(RefusalError("a fault in the server: its log says more"))

    def _refuse(self, refusal: RefusalError) -> None:
        if self._is_admitted:
            self._parlor.services.note("refusal", self, f"was refused: {refusal}")
            self.send(Refused(str(refusal), refusal.kind))
        else:
            self._turn_away(str(refusal), refusal.kind)

    def _wait_for(self, answer: Awaitable[wire.Message | None]) -> None:
        self._pending = asyncio.ensure_future(answer)
        self._pending.add_done_callback(self._finish_request)

    def _finish_request(self, request: asyncio.Future[wire.Message | None]) -> None:
        self._pending = None
        if request.cancelled():
            return
        began = perf_counter()
        try:
            if reply := request.result():
                self.send(reply)
        except Exception as error:
            self._fail_request(error)
        self._time_share.charge(began, perf_counter())
        self._read_frames()
        if not self._pending and not self._transport.is_closing():
            self._transport.resume_reading()
