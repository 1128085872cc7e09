"""How a computer player's round goes: which words it finds, and when."""

from random import Random
from typing import NamedTuple

from gameparlor.boggle.rules.multiplayer import TableRules
from gameparlor.boggle.table.round import Tray
from gameparlor.core import limits
from gameparlor.core.names import BotLevel


class Skill(NamedTuple):
    words_a_minute: float
    most: float  # of the tray's common words
    per_letter: float  # how much likelier, or less, each further letter makes a find
    rare: float  # the same for a word that is not common


SKILLS = {
    BotLevel.EASY: Skill(words_a_minute=1.7, most=0.10, per_letter=0.2, rare=0.0),
    BotLevel.MEDIUM: Skill(words_a_minute=5.5, most=0.25, per_letter=0.5, rare=0.02),
    BotLevel.HARD: Skill(words_a_minute=14.0, most=0.60, per_letter=0.95, rare=0.12),
}


def plan(level: BotLevel, tray: Tray, rules: TableRules, random: Random) -> list[tuple[float, str]]:
    """(seconds into the round, word), in order."""
    skill, seconds, fold = SKILLS[level], rules.seconds, rules.variant.language.fold
    common, rare = fold(tray.common).split(), fold(tray.rare).split() if skill.rare else []
    pace = skill.words_a_minute * seconds / 60 * random.uniform(0.75, 1.25)
    count = max(1, round(min(pace, skill.most * len(common), limits.WORDS_PER_ROUND)))
    # Each word comes to mind after a random time, and the first few are the ones found.
    noticed = {
        word: random.expovariate(ease * skill.per_letter ** len(word))
        for words, ease in ((common, 1), (rare, skill.rare))
        for word in words
    }
    found = sorted(noticed, key=noticed.__getitem__)[:count]
    # People slow down as the easy words run out.
    times = sorted(seconds * (0.02 + 0.96 * random.random() ** 1.3) for _ in found)
    return list(zip(times, found, strict=True))
