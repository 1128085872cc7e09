"""What a solo player aims for, and the hints that help them there."""

import math
import re
from collections import Counter
from collections.abc import Collection

from gameparlor.boggle.rules.language import ENGLISH, Language
from gameparlor.boggle.words.definitions import define

# Each from so many hundredths of the goal.
RANKS = {0: "Beginner", 15: "Warming up", 35: "Good", 55: "Sharp", 80: "Great", 100: "Champion"}
SHARE, WORDS_A_MINUTE = 0.3, 8  # of the common words, but no more than this, against the clock


class Goal:
    def __init__(self, common: Collection[str], seconds: int | None, language: Language) -> None:
        """With no clock, the goal is all the common words."""
        self._common, self._language = frozenset(map(language.fold, common)), language
        self.words = len(self._common)
        if seconds:
            self.words = min(
                math.ceil(SHARE * self.words), math.ceil(WORDS_A_MINUTE * seconds / 60)
            )
        self._hinted, self._letters_given = "", 0

    def progress(self, found: Collection[str]) -> int:
        return len(self._common.intersection(found))

    def rank(self, progress: int) -> tuple[str, tuple[str, int] | None]:
        """The rank, and the next with how many more words it takes."""
        needs = {math.ceil(self.words * share / 100): name for share, name in RANKS.items()}
        now = needs[max(need for need in needs if need <= progress)]
        ahead = min((need for need in needs if need > progress), default=None)
        return now, None if ahead is None else (needs[ahead], ahead - progress)

    def left_by_length(self, found: Collection[str]) -> list[tuple[int, int]]:
        return sorted(Counter(map(len, self._common.difference(found))).items())

    def hint(self, found: Collection[str]) -> str:
        """A little more of one word each time: its start, and after that its meaning."""
        if not (left := self._common.difference(found)):
            return ""
        if self._hinted not in left:
            # Of middling length, and no plural if there is a choice.
            self._hinted = min(left, key=lambda word: (abs(len(word) - 5), word[-1] == "s", word))
            self._letters_given = 0
        word = self._hinted
        self._letters_given = min(self._letters_given + 1, len(word))
        pattern = " ".join(word[: self._letters_given].upper().ljust(len(word), "_"))
        meaning = define(word) if self._letters_given > 1 and self._language is ENGLISH else None
        return f"{pattern}  {re.sub(r'^\(\w+\) ', '', meaning or '')}".rstrip()
