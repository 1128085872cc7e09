"""What both games ask of a typed word, and how long they allow for it."""

import math
from collections.abc import Collection
from typing import NamedTuple

ROUND_SECONDS = 180
FINISH_SECONDS = 10  # for the word that a player is in when the bell goes


class WordRules(NamedTuple):
    shortest: int
    surface: str = "board"  # what the game calls its board
    most: float = math.inf  # words from one player in a round

    def refusal(self, word: str, taken: Collection[str], *, traced: bool) -> str:
        """Why a word cannot join those taken, or nothing if it can."""
        if not traced:
            return f"is not on the {self.surface}"
        if len(word) < self.shortest:
            return f"is too short: {self.shortest} letters at least"
        if word in taken:
            return "is already used"
        if len(taken) >= self.most:
            return f"is past the limit of {self.most} words"
        return ""
