"""The user's key, which holds their names. It is made on first use."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gameparlor import paths
from gameparlor.errors import ParlorError


def load_key() -> Ed25519PrivateKey:
    path = paths.data_dir() / "key"
    if not path.exists():
        _create(path)
    if path.stat().st_mode & 0o077:  # copying it from another machine may have opened it up
        path.chmod(0o600)
    try:
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(path.read_text("utf-8-sig")))
    except ValueError:
        raise ParlorError(
            f"{path} is not a key: restore it, or remove it to start afresh"
        ) from None


def _create(path: Path) -> None:
    paths.make_private(path.parent)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        print(Ed25519PrivateKey.generate().private_bytes_raw().hex(), file=draft, flush=True)
        os.fsync(draft.fileno())
        with suppress(FileExistsError):  # of two first runs at once, both use the winner's key
            os.link(draft.name, path)
