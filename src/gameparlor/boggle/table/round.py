"""One round's words, from the first that is typed to each one's verdict."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import chain

from msgspec import Struct

from gameparlor.boggle.rules.language import Language
from gameparlor.boggle.rules.multiplayer import SCORING, TableRules, Verdict
from gameparlor.boggle.rules.points import fibonacci_points
from gameparlor.boggle.words import dictionary
from gameparlor.core.match import Member
from gameparlor.core.seats import rename_key


class Tray(Struct, frozen=True):
    """A board and its listed words, as spelled. Each list is one string, to save memory."""

    letters: str = ""
    common: str = ""
    rare: str = ""

    def words(self, language: Language) -> set[str]:
        return set(language.fold(f"{self.common} {self.rare}").split())

    def without(self, words: Collection[str], language: Language) -> Tray:
        if not words:
            return self
        common, rare = (
            " ".join(word for word in text.split() if language.fold(word) not in words)
            for text in (self.common, self.rare)
        )
        return Tray(self.letters, common, rare)


class Player(Struct):
    member: Member | None  # None for a computer
    words: list[str] = []  # a set would take several times the memory
    done: bool = False
    back_at: float = 0.0  # when they last came back after a drop, by the table's clock
    plan: list[tuple[float, str]] = []  # a computer's words to come, by the same


class Round(Struct):
    number: int = 0
    tray: Tray = Tray()
    rolled: bool = True  # as against given by a player
    standard: bool = False
    started_at: float = 0.0
    rules: TableRules = TableRules()
    players: dict[str, Player] = {}
    # These are filled in when the round ends.
    doubtful: dict[str, Verdict] = {}  # words that one player found, and no dictionary knows
    unshared: dict[str, list[str]] = {}  # each player's words that nobody else found
    checked: bool = False  # the spell checker has had its say
    is_below_min_duration: bool = False  # it ended too soon to raise a rating

    def rename_player(self, old_name: str, new_name: str) -> None:
        self.players = rename_key(self.players, old_name, new_name)
        self.unshared = rename_key(self.unshared, old_name, new_name)

    def compare(self, house_words: Mapping[str, bool]) -> None:
        """Cancel shared words, and doubt the rest unless the house or the tray's list has them."""
        finders = Counter(chain.from_iterable(player.words for player in self.players.values()))
        self.unshared = {
            name: sorted(word for word in player.words if finders[word] == 1)
            for name, player in self.players.items()
        }
        listed = self.tray.words(self.rules.variant.language)
        unlisted = (w for words in self.unshared.values() for w in words if w not in listed)
        self.doubtful = dict.fromkeys(unlisted, Verdict.PENDING)
        for word, allowed in house_words.items():
            if allowed:
                self.doubtful.pop(word, None)
            elif finders[word] == 1:
                self.doubtful[word] = Verdict.DENIED

    def pending(self) -> list[str]:
        return [word for word, verdict in self.doubtful.items() if verdict is Verdict.PENDING]

    def dictionary_words(self, name: str) -> list[str]:
        return [word for word in self.unshared[name] if word not in self.doubtful]

    def points(self, name: str) -> int:
        verdict_on = self.doubtful.get
        words = (w for w in self.unshared[name] if verdict_on(w, Verdict.AWARDED) in SCORING)
        return sum(map(fibonacci_points, words))

    def best_word(self, name: str) -> str:
        """For the leaderboard, which everyone sees: a word of the dictionary that may be shown."""
        words = dictionary.clean(self.dictionary_words(name), self.rules.variant.language)
        return max(words, key=len, default="")
