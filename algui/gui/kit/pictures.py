"""A row's picture as an image, or the true reason why there is none. Safe in any thread."""

import struct
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from PySide6.QtGui import QImage

from algui.errors import InputError
from algui.files.items import image_path
from algui.pools.encoders.pictures import readable_formats
from algui.pools.pool import Pool

MAX_PIXELS = 80_000_000

# Pillow's own limit would refuse huge JPEGs, which can be decoded at an eighth of their size.
Image.MAX_IMAGE_PIXELS = None


def load_picture(pool: Pool, row: int, size: int) -> QImage:
    """The picture, upright and at most ``size`` pixels across. ``InputError`` says why not."""
    if pool.items is not None and pool.items.pictures is not None:
        ink = Image.fromarray(255 - np.pad(pool.items.pictures[row], 1))
        return _as_qt(ImageOps.contain(ink, (size, size), Image.Resampling.BICUBIC))
    path = image_path(pool, row)
    if path is None:
        raise InputError("This row names no image.")
    try:
        return _as_qt(_decoded(path, size))
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"The image is missing: {path}") from None
    except UnidentifiedImageError:
        kinds = "PNG, JPEG, GIF, BMP, TIFF, WebP, AVIF or PPM"
        raise InputError(f"{path.name} is damaged, or is not a {kinds} image.") from None
    except (OSError, ValueError, SyntaxError, EOFError, struct.error) as error:
        if cause := getattr(error, "strerror", None):
            raise InputError(f"Cannot read {path}: {cause.lower()}.") from None
        raise InputError(f"{path.name} is damaged: {error}.") from None


def _decoded(path: Path, size: int) -> Image.Image:
    with Image.open(path, formats=readable_formats()) as file:
        width, height = file.size
        file.draft(None, (size, size))
        if file.width * file.height > MAX_PIXELS:
            raise InputError(
                f"{path.name} is too large to show: {width:,} × {height:,} pixels, and the limit "
                f"is {MAX_PIXELS // 10**6} million."
            )
        image = ImageOps.exif_transpose(file)
    if image.mode[0] in "IF":
        image = _stretched(image)
    if image.mode in ("1", "P"):
        image = image.convert("RGBA")
    image.thumbnail((size, size), Image.Resampling.LANCZOS)
    return image


def _stretched(image: Image.Image) -> Image.Image:
    """Deep grey over its own range. A plain conversion would clip nearly all of it to white."""
    values = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0, neginf=0)
    values -= values.min()
    values *= 255 / (values.max() or 1)
    return Image.fromarray(values.round().astype(np.uint8))


def _as_qt(image: Image.Image) -> QImage:
    """On white, so that dark strokes on a clear ground show in the dark theme too."""
    flat = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return QImage(flat.tobytes(), flat.width, flat.height, QImage.Format.Format_RGBA8888).copy()
