"""Reads a player's photograph, and shrinks it to the cells of a terminal."""

import warnings
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from gameparlor.dicey.files.folder import find
from gameparlor.errors import ParlorError

if TYPE_CHECKING:
    from PIL.Image import Image

KEPT_PIXELS = 500  # a side: more than any terminal shows
COLOURS = 96  # few enough that their escape sequences are worked out once
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP")
MAX_DECODED_PIXELS = 50_000_000  # a plain JPEG is decoded at as little as a 64th of its size

_ORIENTATION = 0x0112
_TO_UPRIGHT = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_270",
    7: "TRANSVERSE",
    8: "ROTATE_90",
}

type Rgb = tuple[int, int, int]
type Picture = list[list[tuple[Rgb, Rgb]]]  # rows of cells, each an upper and a lower pixel


@lru_cache(8)
def _thumbnail(path: Path, _modified: int) -> Image:
    from PIL import Image  # only players with a picture wait for Pillow

    Image.MAX_IMAGE_PIXELS = None  # it goes by the size in the file, and not by what is decoded
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            if not image.info.get("progressive"):  # which is decoded whole, whatever is asked for
                image.draft("RGB", (KEPT_PIXELS, KEPT_PIXELS))
            if image.width * image.height > MAX_DECODED_PIXELS:
                raise ParlorError(f"{path.name} is too large a picture to show")
            image.thumbnail((KEPT_PIXELS, KEPT_PIXELS))
            return _upright(image).convert("RGB")
    except ParlorError:
        raise
    except Exception:  # Pillow raises all kinds on a damaged file
        raise ParlorError(f"{path.name} cannot be read as a picture") from None


def _upright(image: Image) -> Image:
    from PIL.Image import Transpose

    try:
        return image.transpose(Transpose[_TO_UPRIGHT[image.getexif()[_ORIENTATION]]])
    except Exception:  # it is upright already, or its EXIF is missing or damaged
        return image


def load(folder: Path | None, name: str, columns: int, rows: int) -> Picture:
    """The picture, upright, as large as fits. It is empty if the player has none."""
    if not (path := find(folder, f"{name}.jpg", f"{name}.jpeg")):
        return []
    image = _thumbnail(path, path.stat().st_mtime_ns)
    scale = min(columns / image.width, 2 * rows / image.height)
    width, height = max(1, round(image.width * scale)), max(1, round(image.height * scale / 2))
    data = image.resize((width, 2 * height)).quantize(COLOURS).convert("RGB").tobytes()
    pixels = list(zip(data[0::3], data[1::3], data[2::3], strict=True))
    return [
        [(pixels[at], pixels[at + width]) for at in range(start, start + width)]
        for start in range(0, len(pixels), 2 * width)
    ]
