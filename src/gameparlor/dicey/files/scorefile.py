"""NAME.DAT: one line for each of a player's cards, as `card,date,score,result`."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from functools import lru_cache
from operator import itemgetter
from pathlib import Path

from gameparlor.dicey.files import folder as files
from gameparlor.dicey.messages import CardResult
from gameparlor.dicey.rules.names import check_player
from gameparlor.dicey.rules.records import RECENT_SCORES, CardOutcome, PlayerStats

HEADER = "# card,date,score,result"
_BLOCK = 2**18

# A spreadsheet may quote the fields, separate them with semicolons or tabs, or add more.
_NEXT = r'[" ]*+[,;\t][" ]*+'
# Matches each line once, in lower case, and gives its four fields or else all of it.
_CARD = re.compile(
    rf"""^ [" \t]*+ (?:
        ([\w-]++) {_NEXT} ([^,;\t"\n]*+) {_NEXT} (\d{{1,5}}+) (?:\.0++)?+ {_NEXT}
        ((?:finished|won|aborted) (?:\ coached)?+) [" ]*+ (?:[,;\t].*)?+ $
      | \#.* | [" \t,;]*+ $ | (.++)
    )""",
    re.ASCII | re.MULTILINE | re.VERBOSE,
)


@lru_cache(200)
def _parse_block(text: str) -> list[tuple[str, ...]]:
    return _CARD.findall(text.lower())


def _parse(text: str) -> list[tuple[str, ...]]:
    """In blocks, so that a long file that has only grown at its end is not parsed again."""
    lines, start = [], 0
    while (end := text.find("\n", start + _BLOCK)) >= 0:
        lines += _parse_block(text[start:end])
        start = end + 1
    return lines + _parse_block(text[start:])


def _find_result_span(data: bytes, card_id: str) -> tuple[int, int] | None:
    """The byte offsets of the result in the first line that `stats` reads as this card."""
    # Each step preserves offsets.
    text = data.lower().replace(files.BOM, b"   ").replace(b"\r", b"\n").decode("latin-1")
    for mention in re.finditer(f"{card_id}.*", text):
        line = _CARD.match(text, text.rfind("\n", 0, mention.start()) + 1)
        if line and line[1] == card_id:
            return line.span(4)
    return None


def record(folder: Path, card: CardResult) -> None:
    """Note a card once, however often it comes. A win changes a line that says finished."""

    def change(data: bytes) -> bytes:
        if span := _find_result_span(data, card.card_id):
            start, end = span
            if card.outcome is not CardOutcome.WON:
                return data
            return data[:start] + re.sub(rb"(?i)finished", b"won", data[start:end]) + data[end:]
        date = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        result = f"{card.outcome} coached" if card.coached else card.outcome
        data = data or files.with_line(data, HEADER)
        return files.with_line(data, f"{card.card_id},{date},{card.score},{result}")

    files.update(folder, f"{check_player(card.name)}.DAT", change)


def stats(folder: Path, name: str, this_game: Collection[str]) -> tuple[PlayerStats, list[str]]:
    """A player's record, less coached cards, and a remark on each line that cannot be read."""
    rows: list[tuple[str, ...]] = []
    problems: list[str] = []
    for path in files.matching(folder, f"{name}.DAT"):
        lines = _parse(files.read_text(path))
        rows += lines
        problems += (
            f"{path.name}, line {number}, cannot be read: it is kept, but not counted"
            for number, line in enumerate(lines, 1)
            if line[4]
        )
    cards = {row[0]: row for row in rows if row[3] in ("finished", "won")}
    wins = len({row[0] for row in rows if row[3] == "won"})
    played = list(cards.values())
    # Merged files are put in order by date, unless a spreadsheet has respelled the dates.
    if all(row[1].endswith("z") for row in played):
        played.sort(key=itemgetter(1))
    scores = [int(row[2]) for row in played]
    new = [int(cards[card_id][2]) for card_id in this_game if card_id in cards]
    total, earlier = sum(scores), len(scores) - len(new)
    before = (total - sum(new)) / earlier if earlier else None
    extremes = max(scores, default=0), min(scores, default=0)
    after, recent = total / (len(scores) or 1), scores[-RECENT_SCORES:]
    return PlayerStats(name, len(scores), wins, before, after, *extremes, recent), problems
