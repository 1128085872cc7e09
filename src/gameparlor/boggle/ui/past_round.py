"""A round from the history, as a page to read."""

import json

from gameparlor.boggle.rules.board import spell_out
from gameparlor.boggle.rules.boardspec import shape_of
from gameparlor.boggle.rules.multiplayer import SCORING, Verdict, judge
from gameparlor.boggle.rules.points import fibonacci_points
from gameparlor.core.lobby_messages import PastMatch
from gameparlor.ui.text import wrap

WIDTH = 72


def describe(match: PastMatch, detail: str) -> str:
    round = json.loads(detail)
    spec = round["letters"]
    faces = [f"{spell_out(one).title():3}" for one in spec if one != "/"]
    _, columns = shape_of(spec)
    lines = ["  " + "".join(faces[at : at + columns]) for at in range(0, len(faces), columns)]
    doubtful = {word: Verdict(verdict) for word, verdict in round["doubtful"].items()}
    # The detail has the names of that time, and the match has today's, in the same order.
    words_by_name = dict(zip((p.name for p in match.players), round["words"].values(), strict=True))
    groups: dict[str, list[str]] = {name: [] for name in words_by_name}
    for word, (finders, verdict) in sorted(judge(words_by_name, doubtful).items()):
        if verdict in SCORING:
            groups[finders[0]].append(f"{word}\u00a0{fibonacci_points(word)}")
        else:
            groups.setdefault(verdict.capitalize(), []).append(word)
    for title, words in groups.items():
        lines += ["", f"# {title}", *wrap("  ".join(words), WIDTH)] if words else []
    return "\n".join(lines)
