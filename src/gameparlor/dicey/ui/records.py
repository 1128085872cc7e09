"""Files the cards that the table delivers, and fills the stat board."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from gameparlor.core.names import unmarked
from gameparlor.core.wire import Message
from gameparlor.dicey import messages as m
from gameparlor.dicey.files import scorefile
from gameparlor.dicey.rules import cues
from gameparlor.dicey.rules.records import PlayerStats
from gameparlor.dicey.ui import coaching
from gameparlor.dicey.ui.model import Ending
from gameparlor.dicey.ui.sounds import Sounds
from gameparlor.ui.worker import Worker


class Records:
    def __init__(
        self,
        data_dir: Path,
        worker: Worker,
        sounds: Sounds,
        send: Callable[[Message], None],
        warn: Callable[[str], None],
    ) -> None:
        self._data_dir, self._worker, self._sounds = data_dir, worker, sounds
        self._send, self._warn = send, warn

    def file(self, card: m.CardResult) -> None:
        """If the write fails, the table keeps the card and delivers it at the next visit."""
        write = partial(scorefile.record, self._data_dir, replace(card, name=unmarked(card.name)))
        self._worker.run(write, lambda _: self._send(m.Filed(card.card_id)))

    def when_filed(self, callback: Callable[[], None]) -> None:
        self._worker.after(callback)

    def read_ahead(self, names: Iterable[str]) -> None:
        """Have the score files parsed by the time that the stat board needs them."""
        for name in set(names):
            self._worker.run(partial(scorefile.stats, self._data_dir, unmarked(name), ()))

    def sum_up(self, summary: m.Summary, mine: list[str]) -> Ending:
        ending = Ending(summary, mine)
        for name in dict.fromkeys(mine):
            if cards := [card for card in summary.cards if card.name == name]:
                ids = [card.id for card in cards]
                read = partial(scorefile.stats, self._data_dir, unmarked(name), ids)
                self._worker.run(read, partial(self._show_stats, ending, cards))
        self._worker.after(partial(self._sounds.play, cues.Cue.TYFPD))
        for card_id, decisions in summary.decisions.items():
            show = partial(ending.reviews.__setitem__, card_id)
            self._worker.run(partial(coaching.review, decisions), show)
        return ending

    def _show_stats(
        self, ending: Ending, cards: list[m.PlayerCard], read: tuple[PlayerStats, list[str]]
    ) -> None:
        stats, problems = read
        stats = replace(stats, name=cards[0].name)  # which is marked, if it is a guest's
        ending.stats[stats.name] = stats
        self._send(m.SharedStats(stats))
        if problems:
            more = f" (and {len(problems) - 1} more)" if problems[1:] else ""
            self._warn(problems[0] + more)
        for card in cards:
            self._sounds.play(*cues.for_finish(card.boxes, None if card.coached else stats.before))
