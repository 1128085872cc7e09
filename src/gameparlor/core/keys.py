"""How a player's public key is known, whichever door it came by."""

import base64
import hashlib
from collections.abc import Iterable

_ED25519 = b"\0\0\0\x0bssh-ed25519\0\0\0\x20"
ED25519_BYTES = 32


def key_of_ssh_blob(blob: bytes) -> bytes:
    """An Ed25519 key is its own 32 bytes, as a local client's is. Any other is hashed."""
    if blob.startswith(_ED25519) and len(blob) == len(_ED25519) + ED25519_BYTES:
        return blob.removeprefix(_ED25519)
    return b"ssh:" + hashlib.sha256(blob).digest()


def get_fingerprint(key: bytes) -> str:
    """Return the key's SHA-256 fingerprint, as `ssh-keygen -l` prints it."""
    is_ed25519 = len(key) == ED25519_BYTES
    digest = hashlib.sha256(_ED25519 + key).digest() if is_ed25519 else key.removeprefix(b"ssh:")
    return format_fingerprint(digest)


def format_fingerprint(digest: bytes) -> str:
    return f"SHA256:{base64.b64encode(digest).decode().rstrip('=')}"


def as_authorized_key(key: bytes) -> str | None:
    if len(key) != ED25519_BYTES:
        return None
    return f"ssh-ed25519 {base64.b64encode(_ED25519 + key).decode()}"


def format_non_member_refusal(refused_keys: Iterable[bytes], detail: str = "") -> str:
    line = next(filter(None, map(as_authorized_key, refused_keys)), "your public key")
    return f"this parlor is for members{detail}: ask its host to add {line}"
