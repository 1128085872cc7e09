"""What parlor-admin and the server say to each other, on the private socket."""

from gameparlor.core.wire import Message


class AdminRequest(Message, frozen=True):
    command: str
    arguments: list[str] = []
    seconds: int | None = None  # of a ban or a mute, which otherwise lasts until it is lifted
    after: int = 0  # so many rows, for an answer that comes in parts
    count: int = 100  # of events


class AdminReply(Message, frozen=True):
    rows: list[list[str]]
    has_more: bool = False
