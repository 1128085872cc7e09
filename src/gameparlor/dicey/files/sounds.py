"""The sound for each cue."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from gameparlor.dicey.files.folder import find
from gameparlor.dicey.rules.cues import Cue
from gameparlor.errors import ParlorError

BUNDLED = Path(__file__).with_name("wav")
MAX_BYTES = 20 * 2**20
MAX_SECONDS = 10
SAMPLE_RATES = range(4000, 384_001)


def load(cue: Cue, media_dir: Path | None, rate: int) -> bytes:
    """Mono 16-bit samples, from the player's own file if there is one."""
    import miniaudio

    name = f"{cue.name.lower()}.wav"
    path = find(media_dir, name) or BUNDLED / name
    with suppress(miniaudio.MiniaudioError, StopIteration), path.open("rb") as file:
        data = file.read(MAX_BYTES)
        if miniaudio.wav_get_info(data).sample_rate in SAMPLE_RATES:
            stream = miniaudio.stream_memory(
                data, nchannels=1, sample_rate=rate, frames_to_read=rate
            )
            if samples := b"".join(islice(stream, MAX_SECONDS)):
                return samples
    raise ParlorError(f"{path.name} cannot be played")
