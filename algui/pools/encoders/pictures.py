"""Opens pictures as a viewer would show them, and makes the small copies of ``pixels``."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".pbm", ".pgm", ".png", ".ppm", ".tif"}
    | {".tiff", ".webp"}
)
# Pillow knows more formats, but hands some of them to other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "PPM", "AVIF")
_SMALL_SIDE = 28
_NEARLY_WHITE = 230


def picture_path(cell: str, folder: Path | None) -> Path:
    """Where a cell's picture should be. Names on disk are taken for UTF-8."""
    folder, name = folder or Path.cwd(), os.fsdecode(cell.strip().encode(errors="surrogateescape"))
    # A table made on Windows has backslashes, which elsewhere could be part of a name.
    if "\\" in name and not os.path.lexists(folder / name):
        name = name.replace("\\", "/")
    return folder / name


def file_hashes(paths: Sequence[Path]) -> list[bytes | None]:
    """A hash of each picture's file; None for a file that is absent or is no picture."""
    return [_file_hash(path) for path in paths]


def open_picture(path: Path, side: int) -> "Image | None":
    """The picture, upright and in RGB; None if it is broken.

    A large JPEG is decoded at a smaller scale that leaves it at least twice ``side`` across.
    """
    from PIL import ImageOps

    try:
        with _opened(path) as picture:
            picture.draft("RGB", (2 * side, 2 * side))
            picture.load()
            with suppress(Exception):  # Damaged EXIF data does not spoil the pixels.
                ImageOps.exif_transpose(picture, in_place=True)
            return _in_rgb(picture)
    except Exception:  # Pillow's decoders raise many kinds of error on damaged files.
        return None


@dataclass(frozen=True)
class SmallCopies:
    """Encodes a picture as the bytes of a small square copy."""

    cache_key = f"pixels {_SMALL_SIDE}"
    dtype = np.uint8
    batch_size = 32

    def __call__(self, paths: Sequence[Path]) -> list[NDArray[Any] | None]:
        opened = (open_picture(path, _SMALL_SIDE) for path in paths)
        small = (p and p.resize((_SMALL_SIDE, _SMALL_SIDE), reducing_gap=3) for p in opened)
        return [None if picture is None else np.asarray(picture).ravel() for picture in small]


def readable_formats() -> list[str]:
    """Pillow's names for the formats that algui opens, of those that this Pillow has."""
    from PIL import Image

    Image.init()
    return [name for name in _FORMATS if name in Image.OPEN]


def _opened(path: Path) -> "Image":
    from PIL import Image

    if not path.is_file():  # Reading a pipe or a device might never end.
        raise FileNotFoundError(path)
    return Image.open(path, formats=readable_formats())


def _file_hash(path: Path) -> bytes | None:
    try:
        with _opened(path), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except Exception:  # As in open_picture.
        return None


def _in_rgb(picture: "Image") -> "Image":
    from PIL import Image, ImageStat

    if picture.mode[0] in "IF":
        # Scanners and microscopes fill only a part of 16 or 32 bits, and Pillow would clip them.
        values = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0)
        values = values - min(values.min(), 0)
        values *= 255 / (values.max() or 1)
        picture = Image.fromarray(values.round().astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    picture = picture.convert("RGBA")
    opacity = picture.getchannel("A")
    is_light = ImageStat.Stat(picture.convert("L"), opacity).extrema[0][0] > _NEARLY_WHITE
    backdrop = Image.new("RGB", picture.size, "black" if is_light else "white")
    backdrop.paste(picture, mask=opacity)
    return backdrop
