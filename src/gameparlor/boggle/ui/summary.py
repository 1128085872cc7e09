"""Who won a round or a series, and why, in a few words."""

from collections.abc import Mapping

from gameparlor.boggle.messages import View
from gameparlor.boggle.rules.multiplayer import Verdict
from gameparlor.boggle.rules.points import fibonacci_points
from gameparlor.boggle.ui.model import Model
from gameparlor.core.names import short_name
from gameparlor.ui.style import ACCENT, FAINT, NOTE, Line
from gameparlor.ui.text import counted, cut, width_of


def series_is_over(view: View) -> bool:
    return view.series_played >= view.rules.rounds > 1


def headline(model: Model, width: int) -> str:
    """A tie is given as a count if it has more than two players, or their names exceed `width`."""

    def describe_tie(names: list[str], with_names: str, with_count: str) -> str:
        return with_names if len(names) == 2 and width_of(with_names) <= width else with_count

    view, points = model.view, model.points
    if series_is_over(view):
        champions, best = _leaders(view.series)
        if len(champions) == 1:
            return f"★ {champions[0]} is champion with {best} ★"
        return describe_tie(
            champions,
            f"★ {' and '.join(champions)} are champions with {best} ★",
            f"★ {len(champions)} players tie the series with {best} ★",
        )
    if not points:
        return ""
    winners, best = _leaders(points)
    if len(points) == 1:
        return f"{winners[0]} scores {best}"
    if not best:
        return "nobody scores"
    if len(winners) == 1:
        return f"{winners[0]} takes the round with {best}"
    return describe_tie(
        winners,
        f"{' and '.join(winners)} share the round with {best}",
        f"{len(winners)} players tie with {best}",
    )


def reasons(model: Model) -> list[Line]:
    """The best word, what was cancelled, and how the series stands."""
    finds, lines = model.finds, list[Line]()
    dictionary_words = (word for word in finds if finds[word].verdict is Verdict.AWARDED)
    if best := max(dictionary_words, key=len, default=""):
        finder = f" {fibonacci_points(best)} ({_name(finds[best].finders[0])})"
        lines.append([("best word: ", FAINT), (best, NOTE), finder])
    if shared := [word for word in finds if finds[word].verdict is Verdict.CANCELLED]:
        lost = sum(fibonacci_points(word) for word in shared if model.me in finds[word].finders)
        cost = f", which cost you {lost}" if lost else ""
        lines.append([("cancelled: ", FAINT), f"{counted(len(shared), 'word')}{cost}"])
    if series := model.view.series:
        standings = " · ".join(f"{_name(name)} {points}" for name, points in series.items())
        lines.append([("series: ", FAINT), (standings, ACCENT)])
    return lines


def _leaders(points: Mapping[str, int]) -> tuple[list[str], int]:
    best = max(points.values(), default=0)
    return [_name(name) for name in points if points[name] == best], best


def _name(name: str) -> str:
    return cut(short_name(name), 14)
