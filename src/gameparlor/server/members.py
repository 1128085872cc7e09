"""The members' file: OpenSSH's authorized_keys format, with `from` and `expiry-time` applied."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gameparlor.core import addresses, keys
from gameparlor.errors import ParlorError
from gameparlor.server.log import log

if TYPE_CHECKING:
    from asyncssh.auth_keys import _SSHAuthorizedKeyEntry as Entry

_FROM_HOST_NAME = re.compile(r'(?:^|,)from="[^"]*[g-z]', re.IGNORECASE)


class Members:
    def __init__(self, entries_by_key: Mapping[bytes, Sequence[Entry]]) -> None:
        self._entries_by_key = entries_by_key

    @classmethod
    def load(cls, path: Path) -> Members:
        entries_by_key: dict[bytes, list[Entry]] = {}
        # asyncssh rejects a line that is not ASCII, even if only its comment is not.
        text = path.read_text("utf-8-sig", "replace").encode("ascii", "backslashreplace").decode()
        for line_number, line in enumerate(map(str.strip, text.split("\n")), 1):
            if not line or line.startswith("#"):
                continue
            location = f"{path}, line {line_number}"
            entry = _parse_entry(line, location)
            if _FROM_HOST_NAME.search(line):
                log.warning("%s: a host name in `from` matches nobody: give an address", location)
            if "cert-authority" in entry.options:
                log.warning("%s: cert-authority is not supported, and admits nobody", location)
            elif entry.key is None:
                log.warning("%s: a certificate is not supported, and admits nobody", location)
            else:
                key = keys.key_of_ssh_blob(entry.key.public_data)
                entries_by_key.setdefault(key, []).append(entry)
        return cls(entries_by_key)

    def is_listed(self, key: bytes) -> bool:
        return key in self._entries_by_key

    def admits(self, key: bytes, host: str) -> bool:
        """Return whether a line lists `key`, has not expired, and allows the IP address `host`.

        There is no DNS lookup, so a host name in `from` matches nothing, as with `UseDNS no`.
        """
        return any(
            entry.match_options("", str(addresses.parse_address(host)), None)
            for entry in self._entries_by_key.get(key, ())
        )


def _parse_entry(line: str, location: str) -> Entry:
    # The public `import_authorized_keys` skips invalid lines silently, and cannot list its keys.
    from asyncssh import KeyImportError
    from asyncssh.auth_keys import _SSHAuthorizedKeyEntry

    try:
        return _SSHAuthorizedKeyEntry(line)
    except KeyImportError:
        raise ParlorError(f"{location}: this is not a public key") from None
    except ValueError as error:
        raise ParlorError(f"{location}: this is not a public key line: {error}") from None
