"""solo.json: a player's recent rounds, their bests, and the untimed boards that they have left."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, NotRequired, TypedDict

from gameparlor import storing
from gameparlor.errors import ParlorError
from gameparlor.ui.text import chart, tabulate

FILE_NAME = "solo.json"
VERSION = 1
RECENT = 30


class Record(TypedDict):
    rounds: int
    best_points: int
    most_words: int
    recent: list[int]  # points


class Unfinished(TypedDict):
    board: str
    words: list[str]
    hints: int
    could_be_known: NotRequired[bool]  # it was given or seeded, and so sets no best
    challenge: NotRequired[int | None]  # where the challenge cube is


class Records(TypedDict):
    """Each part is by the name of a variant.

    `unfinished[variant]` is the board to resume. Any later ones wait under `variant #2` and so on,
    which version 2.0.0 preserves.
    """

    version: int
    records: dict[str, Record]
    unfinished: dict[str, Unfinished]


class Score(NamedTuple):
    words: int
    points: int
    may_be_a_best: bool


def read(folder: Path) -> Records:
    path = folder / FILE_NAME
    if not path.exists():
        return Records(version=VERSION, records={}, unfinished={})
    import msgspec  # a first round need not wait for it to load

    try:
        fields = json.loads(path.read_bytes())
        if isinstance(fields, dict) and fields.get("version", 0) > VERSION:
            raise ParlorError(f"{path} was written by a newer version of gameparlor")
        return msgspec.convert(fields, Records)
    except ValueError, TypeError, RecursionError, msgspec.ValidationError:
        raise ParlorError(f"{path} cannot be read: mend it, or remove it to start afresh") from None


def keep_unfinished(folder: Path, variant: str, board: Unfinished) -> Unfinished:
    """Save `board`, and return it merged with what an earlier or concurrent sitting saved of it."""

    def change(records: Records) -> Unfinished:
        with _edit_saved_boards(records, variant) as saved_boards:
            old = saved_boards.get(board["board"])
            merged = _merge_progress(old, board) if old else board
            # A given or seeded board can be dealt again, so it queues only once there is progress.
            is_reproducible = merged.get("could_be_known") and not merged["words"]
            if merged["hints"] or not (is_reproducible and saved_boards):
                saved_boards[board["board"]] = merged
        return merged

    return _update(folder, change)


def _merge_progress(old: Unfinished, new: Unfinished) -> Unfinished:
    return Unfinished(
        board=new["board"],
        words=list(dict.fromkeys(old["words"] + new["words"])),
        hints=max(old["hints"], new["hints"]),
        could_be_known=any(one.get("could_be_known") for one in (old, new)),
        challenge=old.get("challenge", new.get("challenge")),
    )


@contextmanager
def _edit_saved_boards(records: Records, variant: str) -> Iterator[dict[str, Unfinished]]:
    """The saved boards of `variant` by boardspec, oldest first. Changes go back into `records`."""
    unfinished = records["unfinished"]
    keys = [key for key in unfinished if key.partition(" #")[0] == variant]
    keys.sort(key=lambda key: (len(key), key))
    saved_boards = {board["board"]: board for board in map(unfinished.pop, keys)}
    yield saved_boards
    for number, board in enumerate(saved_boards.values(), 1):
        unfinished[variant if number == 1 else f"{variant} #{number}"] = board


def add_round(folder: Path, variant: str, board: str, score: Score) -> str:
    """Gives a word of praise, if a best has fallen."""

    def change(records: Records) -> str:
        with _edit_saved_boards(records, variant) as saved_boards:
            saved_boards.pop(board, None)
        blank = Record(rounds=0, best_points=0, most_words=0, recent=[])
        record, praise = records["records"].setdefault(variant, blank), ""
        if score.may_be_a_best:
            if score.points > record["best_points"] > 0:
                praise = f"★ Your best score yet! It was {record['best_points']}."
            elif score.words > record["most_words"] > 0:
                praise = f"★ Your most words yet! It was {record['most_words']}."
            record["best_points"] = max(record["best_points"], score.points)
            record["most_words"] = max(record["most_words"], score.words)
        record["rounds"] += 1
        record["recent"] = [*record["recent"], score.points][-RECENT:]
        return praise

    return _update(folder, change)


def report(folder: Path) -> str:
    rows = [["game", "rounds", "best", "most words", "recent points"]]
    records = read(folder)["records"]
    for variant, one in sorted(records.items(), key=lambda item: -item[1]["rounds"]):
        figures = one["rounds"], one["best_points"], one["most_words"]
        rows.append([variant, *map(str, figures), chart(one["recent"])])
    return "\n".join(map(str.rstrip, tabulate(rows, "<>>><"))) if rows[1:] else "No rounds yet."


def _update[R](folder: Path, change: Callable[[Records], R]) -> R:
    with storing.locked(folder):
        records = read(folder)
        result = change(records)
        storing.replace(folder / FILE_NAME, json.dumps(records, indent=1).encode())
    return result
