"""The stat board without a game: `dicey --stats`."""

from pathlib import Path

from gameparlor.dicey.files import namefile, scorefile
from gameparlor.ui.text import chart, tabulate


def report(folder: Path, names: list[str]) -> str:
    """For these players, or else for everyone in the Name File."""
    known, problems = namefile.read(folder)
    rows = [["player", "games", "wins", "average", "high", "low", "recent"]]
    for name in names or known:
        stats, unread = scorefile.stats(folder, name, ())
        problems += unread
        if stats.games:
            figures = stats.games, stats.wins, f"{stats.after:.1f}", stats.high, stats.low
            rows.append([name, *map(str, figures), chart(stats.recent[-30:])])
    lines = [line.rstrip() for line in tabulate(rows, "<>>>>><")] if rows[1:] else ["No games yet."]
    return "\n".join(lines + problems[:5])
