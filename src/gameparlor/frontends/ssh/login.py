"""One SSH connection: who is on it, and that it gets sessions and nothing else.

asyncssh refuses every kind of forwarding unless it is told otherwise, and nothing here tells it.
"""

import asyncio

import asyncssh

from gameparlor.client.connection import Connection
from gameparlor.core import keys
from gameparlor.core.messages import CheckMember
from gameparlor.errors import ParlorError
from gameparlor.frontends.ssh import limits
from gameparlor.frontends.ssh.door import Door
from gameparlor.frontends.ssh.visit import Visit


class Login(asyncssh.SSHServer):
    def __init__(self, door: Door) -> None:
        self._door = door
        self._offered = self._key = b""
        self._membership_checks: dict[bytes, asyncio.Task[bool]] = {}  # by offered key
        self._refused_keys: list[bytes] = []
        self._admitted_sessions: set[Visit] = set()
        self._deadline: asyncio.TimerHandle | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._wait_for_a_command()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()

    def begin_auth(self, username: str) -> bool:
        return True

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Refuse a key that is not a member's, so that the client offers its next.

        This is also called for a key that is only offered, and never signs.
        """
        offered_key, checks = keys.key_of_ssh_blob(key.public_data), self._membership_checks
        if offered_key not in checks:
            if len(checks) >= limits.AUTH_ATTEMPTS:  # asyncssh does not count abandoned attempts
                return False
            checks[offered_key] = asyncio.create_task(self._check_membership(offered_key))
        if not await asyncio.shield(checks[offered_key]):
            self._refused_keys.append(offered_key)
            return False
        self._offered = offered_key
        return True

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """A client with no key falls back on this, and is let in as a guest with no question."""
        self._offered = b""
        return True

    def auth_completed(self) -> None:
        self._key = self._offered  # that of the attempt that has just succeeded

    def session_requested(self) -> Visit:
        refusal = self._get_refusal()
        return Visit(self._door, self._key, refusal, self._add_session, self._remove_session)

    async def _check_membership(self, key: bytes) -> bool:
        request = CheckMember(key, self._connection.get_extra_info("peername")[0])
        try:
            return await Connection.check_member(self._door.server, request)
        except ParlorError:
            return True  # the session's own admission decides, and reports the error

    def _get_refusal(self) -> str | None:
        """Return the error for a client whose keys were all refused, and that became a guest.

        Those keys never signed, so the error does not say whether the members' file lists them.
        """
        if self._key or not self._refused_keys:
            return None
        detail = ", and your key is unlisted, expired or not for this address"
        return keys.format_non_member_refusal(self._refused_keys, detail)

    def _add_session(self, session: Visit) -> None:
        self._admitted_sessions.add(session)
        self._stop_waiting()

    def _remove_session(self, session: Visit) -> None:
        self._admitted_sessions.discard(session)
        if not self._admitted_sessions:
            self._wait_for_a_command()

    def _wait_for_a_command(self) -> None:
        """A connection that runs nothing is not known to the server, so it is limited here."""
        self._stop_waiting()
        connection = self._connection
        address = connection.get_extra_info("peername")
        if connection.is_closed():
            return
        if address and self._door.arrive(connection, self._door.origin_of(address[0])):
            loop = asyncio.get_running_loop()
            self._deadline = loop.call_later(limits.LOGIN_SECONDS, connection.abort)
        else:
            connection.abort()

    def _stop_waiting(self) -> None:
        self._door.stop_counting(self._connection)
        if self._deadline:
            self._deadline.cancel()
