"""How a request is turned down."""

from enum import StrEnum, auto

from gameparlor.errors import ParlorError


class RefusalKind(StrEnum):
    """What a client can do about a refusal."""

    FINAL = auto()  # nothing
    NAME = auto()  # choose another name
    SEATED = auto()  # the same, or move the seat from the user's other terminal
    LATER = auto()  # connect again


class RefusalError(ParlorError):
    def __init__(self, reason: str, kind: RefusalKind = RefusalKind.FINAL) -> None:
        super().__init__(reason)
        self.kind = kind
