"""Where each SSH user's files are stored, and how many new directories an address may create."""

import asyncio
import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gameparlor import storing
from gameparlor.core import ssh_files
from gameparlor.core.token_bucket import TokenBucket
from gameparlor.frontends.ssh import limits


class UserDirectories:
    def __init__(self, data_directory: Path) -> None:
        self.persistent_root = data_directory / ssh_files.VISITORS
        self.temporary_root = data_directory / ssh_files.GUESTS / str(os.getpid())
        self._buckets_by_origin: dict[str, TokenBucket] = {}

    @contextmanager
    def reserve(self, key: bytes, origin: str | None) -> Iterator[Path]:
        """Yield the directory for one session. The first write creates it.

        A new directory costs `origin` a token, which is refunded if the session writes nothing.
        Without a `key` or a token, the directory is temporary.
        """
        directory = self.persistent_root / hashlib.sha256(key).hexdigest()[:32]
        if key and (origin is None or directory.exists()):
            yield directory
        elif key and origin and self._get_bucket(origin).spend(time.monotonic()):
            try:
                yield directory
            finally:
                if not directory.exists():
                    self._get_bucket(origin).charge(time.monotonic(), -1)
        else:
            directory = self.temporary_root / secrets.token_hex(8)
            try:
                yield directory
            finally:
                asyncio.get_running_loop().run_in_executor(None, shutil.rmtree, directory, True)

    def get_storage_warning(self, directory: Path) -> str | None:
        """Return why records in a key's `directory` may be lost. This reads the disk."""
        if directory.parent == self.temporary_root:
            return (
                "Your records will not be kept this time: too many new keys have stored files"
                " from your address in the last hour."
            )
        with suppress(FileNotFoundError):  # another session has just replaced a file
            if storing.count_used_bytes(directory) > limits.FILE_BYTES - storing.BLOCK_BYTES:
                return (
                    "New records may not be kept: your files on this server are at the limit"
                    f" of {limits.FILE_BYTES // 1024} KiB."
                )
        return None

    def _get_bucket(self, origin: str) -> TokenBucket:
        if origin not in self._buckets_by_origin:
            capacity, now = limits.NEW_FOLDERS_PER_HOUR, time.monotonic()
            self._buckets_by_origin = {
                other_origin: bucket
                for other_origin, bucket in self._buckets_by_origin.items()
                if bucket.left(now) < capacity
            } | {origin: TokenBucket(capacity / 3600, capacity, now)}
        return self._buckets_by_origin[origin]
