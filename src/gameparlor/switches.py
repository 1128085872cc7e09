"""A player's choices that last: each is a file that is there while its switch is set."""

from pathlib import Path

from gameparlor import paths


def is_set(folder: Path, name: str) -> bool:
    return (folder / name).exists()


def set_switch(folder: Path, name: str, value: bool) -> None:
    paths.make_private(folder)
    if value:
        (folder / name).touch()
    else:
        (folder / name).unlink(missing_ok=True)
