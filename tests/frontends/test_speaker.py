import queue

import miniaudio
import pytest

from gameparlor.dicey.files import sounds
from gameparlor.dicey.rules.cues import Cue
from gameparlor.frontends.tty.speaker import Speaker
from gameparlor.ui.host import SAMPLE_RATE


@pytest.fixture
def started(monkeypatch):
    """Real playback, to a device that makes no noise."""
    for name in ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"):
        monkeypatch.delenv(name, raising=False)
    started = queue.Queue()

    class Silent(miniaudio.PlaybackDevice):
        def __init__(self, **options):
            super().__init__(**options, backends=[miniaudio.Backend.NULL])

        def start(self, stream):
            started.put(stream.send(100))
            super().start(stream)

    monkeypatch.setattr(miniaudio, "PlaybackDevice", Silent)
    return started


def test_sounds_play_in_order_but_never_over_ssh(started, monkeypatch):
    doh, yes, clap = (sounds.load(cue, None, SAMPLE_RATE) for cue in (Cue.DOH, Cue.YES, Cue.CLAP))
    speaker = Speaker()
    with monkeypatch.context() as over_ssh:
        over_ssh.setenv("SSH_CONNECTION", "somewhere")
        speaker.play(clap)
    speaker.play(doh)
    speaker.play(yes)
    assert [started.get(timeout=30) for _ in range(2)] == [doh[:200], yes[:200]]
