"""Where a user's state lives."""

import getpass
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def data_dir() -> Path:
    return platformdirs.user_data_path("gameparlor")


def make_private(folder: Path) -> None:
    """Create a folder for its owner's eyes only, if it is not there."""
    for part in (data_dir(), folder) if folder.is_relative_to(data_dir()) else (folder,):
        part.mkdir(mode=0o700, parents=True, exist_ok=True)


def login_name() -> str:
    try:
        return getpass.getuser()
    except OSError:  # a container may run under a number with no name
        return f"user{os.getuid()}"


@contextmanager
def socket_address(path: Path) -> Iterator[str]:
    """A way to a Unix socket that fits the kernel's limit of about 100 bytes."""
    if len(os.fsencode(path)) < 100:
        yield str(path)
        return
    folder = os.open(path.parent, os.O_PATH)
    try:
        yield f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)
