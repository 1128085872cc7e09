"""Makes asyncssh accept two inputs that it rejects before any of its callbacks can explain why.

It has no option for either. Both patches replace private names, and tests with `ssh` cover them.
"""

import asyncssh.connection
from asyncssh import SSHServerChannel
from asyncssh.packet import SSHPacket
from asyncssh.saslprep import SASLPrepError, saslprep


def apply_patches() -> None:
    asyncssh.connection.saslprep = _normalize_username  # type: ignore[attr-defined, assignment]
    SSHServerChannel._process_exec_request = _process_exec_request  # type: ignore[method-assign, assignment]


def _normalize_username(username: str) -> str:
    """SASLprep rejects characters newer than Unicode 3.2. Here a user name identifies nobody."""
    try:
        return saslprep(username)
    except SASLPrepError:
        return username


def _process_exec_request(self: SSHServerChannel[bytes], packet: SSHPacket) -> bool:
    """Pass bytes that are not UTF-8 to the session as surrogates, as `sys.argv` does."""
    command = packet.get_string().decode(errors="surrogateescape")
    packet.check_end()
    return self._start_session(command=command)
