"""Where a server is: `HOST[:PORT]`, `tls://HOST[:PORT]` or `unix:PATH`."""

import re
from pathlib import Path
from typing import NamedTuple

from gameparlor.core.messages import PORT
from gameparlor.errors import ParlorError

_ADDRESS = re.compile(r"(tls://)?(?:\[([\w:.%]+)\]|([\w.-]+))(?::([0-9]{1,5}))?")


class Address(NamedTuple):
    host: str  # or a socket's path
    port: int | None = PORT  # None for a socket
    tls: bool = False

    @classmethod
    def parse(cls, text: str) -> Address:
        if text.startswith("unix:") and (path := text.removeprefix("unix:")):
            return cls.of_socket(path)
        match = _ADDRESS.fullmatch(text)
        if not match or not 0 < int(match[4] or PORT) < 2**16:
            raise ParlorError(f'the address "{text}" is not [tls://]HOST[:PORT] or unix:PATH')
        return cls(match[2] or match[3], int(match[4] or PORT), bool(match[1]))

    @classmethod
    def of_socket(cls, path: str | Path) -> Address:
        return cls(str(Path(path).absolute()), None)

    def __str__(self) -> str:
        if self.port is None:
            return f"unix:{self.host}"
        host = f"[{self.host}]" if ":" in self.host else self.host
        scheme = "tls://" if self.tls else ""
        return f"{scheme}{host}:{self.port}"
