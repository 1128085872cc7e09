"""Delivers a backup to its target: a regular file, a link, a pipe, a device or a descriptor."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from gameparlor.errors import ParlorError, reason
from gameparlor.server.storage import datadir


def open_draft(target: Path) -> AbstractContextManager[Path]:
    """Give an empty, private file, which is delivered to `target` if the block succeeds."""
    try:
        is_regular = stat.S_ISREG(target.stat().st_mode)
    except FileNotFoundError:
        is_regular = True
    descriptor = _find_descriptor(target)
    if is_regular and descriptor is None:
        return _replace_file(target.resolve())
    return _write_stream(target, descriptor)


def _find_descriptor(path: Path) -> int | None:
    """Return the descriptor of this process that `path` leads to, as /dev/stdout does."""
    while path.is_symlink():  # a loop has already failed in stat()
        if path.parent.resolve() == Path("/proc/self/fd").resolve():
            return int(path.name)
        path = path.parent / path.readlink()
    return None


@contextmanager
def _replace_file(target: Path) -> Iterator[Path]:
    """Replace `target` atomically, so that a failure leaves the previous backup intact."""
    if not os.access(target.parent, os.W_OK):
        raise ParlorError(f"cannot write in {target.parent}")
    with tempfile.NamedTemporaryFile(
        prefix="parlor.draft.", dir=target.parent, delete_on_close=False
    ) as draft:
        yield Path(draft.name)
        os.fsync(draft.fileno())
        os.replace(draft.name, target)
    datadir.sync_path(target.parent)


@contextmanager
def _write_stream(target: Path, descriptor: int | None) -> Iterator[Path]:
    # Reopening an inherited descriptor by its path fails for a socket, or after sudo -u.
    output = (
        os.open(target, os.O_WRONLY | os.O_NOCTTY) if descriptor is None else os.dup(descriptor)
    )
    try:
        if os.isatty(output):
            raise ParlorError(f"{target} is a terminal: redirect the backup to a file or a pipe")
        if is_regular := stat.S_ISREG(os.fstat(output).st_mode):
            with suppress(PermissionError):  # another user's file will do if it is private
                os.fchmod(output, 0o600)
            if os.fstat(output).st_mode & 0o077:
                raise ParlorError(f"cannot set mode 0600 on {target}: create it with umask 077")
        # SQLite needs a seekable file. Filling the data directory's disk would stop the server.
        with tempfile.NamedTemporaryFile(prefix="parlor.draft.") as draft:
            yield Path(draft.name)
            try:
                with open(output, "wb", closefd=False) as stream:
                    shutil.copyfileobj(draft, stream)
                if is_regular:
                    os.fsync(output)
            except OSError as error:  # run_command would take a broken pipe for success
                raise ParlorError(f"{target}: {reason(error)}: the backup is incomplete") from None
    finally:
        os.close(output)
