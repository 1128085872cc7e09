"""Frames: a four-byte length, then a msgpack map whose `t` names a typed message."""

from collections.abc import Callable, Mapping
from typing import Any

import msgpack
import msgspec

from gameparlor.errors import ParlorError

HEADER_BYTES = 4


class WireError(ParlorError):
    """The other end sent something that is not a message."""


class Message(msgspec.Struct, tag_field="t", tag=True, frozen=True):
    pass


def tagged_for(game: str) -> Callable[[str], str]:
    """The `tag` for a game's messages, which keeps them apart from those of other games."""
    return lambda class_name: f"{game}.{class_name}"


type Vocabulary = Mapping[str, type[Message]]


def vocabulary(*kinds: type[Message]) -> dict[str, type[Message]]:
    # Looking a class up by its tag is twenty times faster than converting to a union.
    return {str(kind.__struct_config__.tag): kind for kind in kinds}


_packer = msgpack.Packer()


def encode(message: Message) -> bytes:
    body: bytes = _packer.pack(msgspec.to_builtins(message, builtin_types=(bytes,)))
    return len(body).to_bytes(HEADER_BYTES) + body


def body_size(header: bytes | bytearray, limit: int) -> int:
    size = int.from_bytes(header)
    if size > limit:
        raise WireError(f"a message of {size} bytes is over the limit of {limit}")
    return size


def decode(body: bytes | bytearray, expected: Vocabulary) -> Message:
    try:
        fields = msgpack.unpackb(body, max_array_len=min(len(body), 20_000), max_map_len=256)
    except ValueError, TypeError:
        fields = None
    return typed(fields, expected)


def typed(fields: Any, expected: Vocabulary) -> Message:
    try:
        return msgspec.convert(fields, expected[fields["t"]], builtin_types=(bytes,))
    except TypeError, KeyError, msgspec.ValidationError:
        raise WireError("a message was malformed or out of place") from None
