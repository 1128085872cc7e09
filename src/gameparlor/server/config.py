"""The host's settings: a TOML file, if there is one, under the command line's flags."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from gameparlor.core import limits, messages
from gameparlor.errors import ParlorError

type Positive = Annotated[int, Meta(ge=1, le=10**9)]

_SSH_ADDRESS = re.compile(r"(?:\[(.+)\]:|([^:]+):)?([0-9]{1,5})")


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """A quota's figures are those that differ from the defaults."""

    tables: Positive = limits.TABLES
    idle_minutes: Positive = 30
    account: dict[str, Any] = {}
    user: dict[str, Any] = {}
    address: dict[str, Any] = {}

    def quotas(self) -> dict[str, limits.Quota]:
        quotas = {}
        for kind, default in limits.QUOTAS.items():
            for name, figure in (changes := getattr(self, kind)).items():
                if name not in default.__struct_fields__:
                    raise ParlorError(f"there is no setting limits.{kind}.{name}")
                if type(figure) is not int or figure < 1:
                    raise ParlorError(f"limits.{kind}.{name} must be a whole number above 0")
            quotas[kind] = msgspec.structs.replace(default, **changes)
        return quotas


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = messages.PORT
    socket: Path | None = None
    ssh: str | int | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    data_dir: Path | None = None
    public_host: str = ""
    message_of_the_day: Annotated[str, Meta(max_length=400)] = ""
    reserved_names: tuple[str, ...] = ("root", "admin")
    guests: bool = True
    authorized_keys: Path | None = None
    limits: Limits = Limits()

    def ssh_address(self) -> tuple[str, int] | None:
        """An empty host is every address."""
        if self.ssh is None:
            return None
        match = _SSH_ADDRESS.fullmatch(str(self.ssh))
        if not match or int(match[3]) > 65535:
            raise ParlorError(f'ssh: "{self.ssh}" is not [HOST:]PORT')
        return match[1] or match[2] or "", int(match[3])

    def listeners(self) -> tuple[object, ...]:
        """What only a restart can change."""
        return self.host, self.port, self.socket, self.ssh, self.data_dir, bool(self.tls_cert)


def load(path: Path | None, flags: Mapping[str, Any]) -> Config:
    config = _read(path) if path else Config()
    config = msgspec.structs.replace(config, **{k: v for k, v in flags.items() if v is not None})
    if bool(config.tls_cert) != bool(config.tls_key):
        raise ParlorError("--tls-cert and --tls-key go together")
    config.ssh_address()
    return config


def _read(path: Path) -> Config:
    def beside_the_file(_: type, value: Any) -> Path:
        if not isinstance(value, str):
            raise TypeError("Expected a path in quotes")
        return path.absolute().parent / value

    try:
        fields = tomllib.loads(path.read_text("utf-8-sig"))
        config = msgspec.convert(fields, Config, dec_hook=beside_the_file)
        config.limits.quotas()
    except UnicodeDecodeError:
        raise ParlorError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except (ValueError, msgspec.ValidationError, ParlorError) as error:
        cause = str(error).replace("Object contains unknown field", "there is no setting")
        raise ParlorError(f"{path}: {cause.replace(' - at `$.', ' for `')}") from None
    return config
