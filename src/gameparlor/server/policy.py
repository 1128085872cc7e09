"""The settings that are in force, with the files that they name. SIGHUP replaces them whole."""

from collections.abc import Mapping
from typing import NamedTuple

from gameparlor.core.limits import Quota
from gameparlor.server.config import Config
from gameparlor.server.members import Members
from gameparlor.server.tls import Tls


class Policy(NamedTuple):
    config: Config
    quotas: Mapping[str, Quota]
    members: Members | None  # if the parlor is for members only
    tls: Tls | None

    @classmethod
    def of(cls, settings: Config) -> Policy:
        cert, key, members = settings.tls_cert, settings.tls_key, settings.authorized_keys
        return cls(
            settings,
            settings.limits.quotas(),
            Members.load(members) if members else None,
            Tls.load(cert, key) if cert and key else None,
        )
