"""Makes Dicey's sounds: speech by espeak-ng, and the rest by synthesis.

Usage: python -m tools.sounds
"""

import io
import subprocess
import wave

import numpy as np
from numpy.typing import NDArray

from gameparlor.dicey.files import sounds
from gameparlor.dicey.rules.cues import Cue

RATE = 11025
RANDOM = np.random.default_rng(2001)

type Samples = NDArray[np.float64]


def speech(text: str, pitch: int = 50, speed: int = 160) -> Samples:
    command = ["espeak-ng", "-v", "en-us", "-p", str(pitch), "-s", str(speed), "--stdout", text]
    with wave.open(io.BytesIO(subprocess.check_output(command))) as file:
        step = file.getframerate() // RATE
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2").astype(float)
    return np.trim_zeros(np.convolve(samples, np.ones(step))[::step])


def knocks(seconds: float, count: int, pitches: tuple[int, int], noise: float) -> Samples:
    """Short ringing taps at random moments, dying away."""
    samples, time = np.zeros(int(seconds * RATE)), np.arange(400) / RATE
    for at in RANDOM.integers(0, len(samples) - len(time), count):
        ring = np.sin(2 * np.pi * RANDOM.uniform(*pitches) * time)
        tap = (ring + noise * RANDOM.normal(size=len(time))) * np.exp(-time * 200)
        samples[at : at + len(time)] += (
            tap * RANDOM.uniform(0.4, 1) * (1 - at / len(samples)) ** 0.5
        )
    return samples


def crowd(seconds: float, glide: list[float], formants: tuple[int, int]) -> Samples:
    """A dozen voices on one vowel, whose pitch follows `glide`."""
    along = np.linspace(0, 1, int(seconds * RATE))
    contour = np.interp(along, np.linspace(0, 1, len(glide)), glide)
    samples = np.zeros(len(along))
    for base in RANDOM.uniform(120, 280, 12):
        pitch = base * contour * (1 + 0.015 * np.sin(along * RANDOM.uniform(30, 50)))
        phase = 2 * np.pi * pitch.cumsum() / RATE
        for harmonic in range(1, 12):
            gain = sum(1 / (1 + ((harmonic * pitch - formant) / 110) ** 2) for formant in formants)
            samples += gain * np.sin(harmonic * phase) / harmonic
    return samples * np.sin(np.pi * along) ** 0.6 / 8


def applause(seconds: float) -> Samples:
    return knocks(seconds, int(110 * seconds), (700, 1600), noise=2.5)


def main() -> None:
    made = {
        Cue.ROLLDICE: knocks(0.45, 16, (1500, 3200), noise=0.4),
        Cue.CLAP: applause(1.8),
        Cue.AWWW: crowd(1.3, [1.15, 1.2, 0.95, 0.75], (620, 920)),
        Cue.OOH: crowd(1.2, [0.9, 1.3, 1.35, 1.0], (320, 800)),
        Cue.BIGCHEER: crowd(1.6, [1.1, 1.7, 1.75, 1.5], (600, 1900)) + applause(1.6) / 8,
        Cue.BUMMER: speech("Bummer.", pitch=20, speed=120),
        Cue.DOH: speech("Doe!", pitch=70, speed=200),
        Cue.YES: speech("Yes!", pitch=80),
    }
    for cue in Cue:
        samples = made[cue] if cue in made else speech(cue.value)
        with wave.open(str(sounds.BUNDLED / f"{cue.name.lower()}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples / abs(samples).max() * 22000).astype("<i2").tobytes())


if __name__ == "__main__":
    main()
