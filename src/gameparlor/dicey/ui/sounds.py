"""Plays the cues, and shows their captions."""

from collections.abc import Callable
from functools import partial

from gameparlor.client.player import Player
from gameparlor.client.switch import Switch
from gameparlor.dicey.files import sounds as files
from gameparlor.dicey.rules.cues import Cue
from gameparlor.ui.canvas import Canvas
from gameparlor.ui.host import SAMPLE_RATE, Host
from gameparlor.ui.worker import Worker

CAPTION_SECONDS = 2.5


class Sounds:
    def __init__(
        self, host: Host, player: Player, worker: Worker, warn: Callable[[str], None]
    ) -> None:
        self._host, self._player, self._worker, self._warn = host, player, worker, warn
        self._faults: set[str] = set()
        self._captions: dict[Cue, float | None] = {}  # when each goes, once it has been shown
        self._off = Switch(player.data_dir, "sounds-off", worker)

    @property
    def on(self) -> bool:
        return not self._off.is_set

    def switch(self) -> None:
        self._off.set(self.on)

    def play(self, *cues: Cue) -> None:
        for cue in cues:
            self._captions.pop(cue, None)
            self._captions[cue] = None
            if self.on and self._host.has_speakers:
                load = partial(files.load, cue, self._player.media_dir, SAMPLE_RATE)
                self._worker.run(load, self._sound, self._ring)

    def captions(self, canvas: Canvas, width: int) -> str:
        """As many as fit. The others wait their turn."""
        now, text = self._host.clock(), ""
        for cue, until in list(self._captions.items()):
            caption = f"♪ {cue.value} "
            if until is not None and until <= now:
                del self._captions[cue]
            elif len(text + caption) <= width:
                self._captions[cue] = until = until or now + CAPTION_SECONDS
                canvas.redraw_after(until - now)
                text += caption
        return text

    def _sound(self, samples: bytes) -> None:
        if self.on:
            self._host.play_sound(samples)

    def _ring(self, cause: str) -> None:
        self._host.ring()
        if cause not in self._faults:
            self._faults.add(cause)
            self._warn(cause)
