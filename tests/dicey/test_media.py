"""Pictures and sounds come from outside, so they are bounded before they are decoded."""

import wave
from pathlib import Path

import pytest
from PIL import Image, ImageFile

from gameparlor.dicey.files import pictures, sounds
from gameparlor.dicey.rules.cues import Cue
from gameparlor.errors import ParlorError


def test_a_photo_is_shown_whatever_its_exif_holds():
    assert pictures.load(Path(__file__).with_name("samples"), "odd-exif", 20, 10)


def test_a_huge_jpeg_is_decoded_small(tmp_path):
    Image.new("L", (16384, 12288), 99).save(tmp_path / "ann.jpg")
    assert pictures.load(tmp_path, "Ann", 4, 4)[0][0][0] == (99, 99, 99)


def test_a_huge_png_is_refused_before_it_is_decoded(tmp_path, monkeypatch):
    Image.new("1", (13000, 13000)).save(tmp_path / "ann.jpg", "PNG")
    monkeypatch.delattr(ImageFile.ImageFile, "load")
    with pytest.raises(ParlorError, match=r"ann\.jpg is too large"):
        pictures.load(tmp_path, "Ann", 4, 4)


def test_postscript_is_not_opened(tmp_path, monkeypatch):
    from PIL import EpsImagePlugin

    handed = []
    monkeypatch.setattr(EpsImagePlugin, "Ghostscript", lambda *given: handed.append(given))
    Image.new("RGB", (9, 9)).save(tmp_path / "ann.jpg", "EPS")
    with pytest.raises(ParlorError, match="cannot be read as a picture"):
        pictures.load(tmp_path, "Ann", 4, 4)
    assert not handed


def write_wav(path, rate, frames):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(b"\1\1" * frames)


def test_a_sound_is_cut_at_ten_seconds_and_an_absurd_rate_is_refused(tmp_path):
    write_wav(tmp_path / "doh.wav", 8000, 8000 * 60)
    assert len(sounds.load(Cue.DOH, tmp_path, 22050)) == 10 * 22050 * 2
    write_wav(tmp_path / "doh.wav", 1, 10_000)
    with pytest.raises(ParlorError, match=r"doh\.wav cannot be played"):
        sounds.load(Cue.DOH, tmp_path, 22050)
