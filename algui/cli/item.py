"""The item behind a row, as the terminal shows it."""

import numpy as np
from numpy.typing import NDArray
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from algui.cli.output import facts, printable
from algui.files.items import image_path, row_fields, row_text
from algui.pools.pool import Pool

_MAX_TEXT = 4_000
_MAX_FIELD = 300
_SHADES = " ░▒▓█"


def item(pool: Pool, row: int) -> RenderableType:
    """A row's built-in picture, or else the path of its image, its text and its fields."""
    if pool.items and pool.items.pictures is not None:
        return _shaded(pool.items.pictures[row])
    parts: list[RenderableType] = []
    if path := image_path(pool, row):
        parts.append(Text(printable(str(path)), "dim", overflow="fold"))
    if text := row_text(pool, row):
        parts.append(Text(printable(_cut(text, _MAX_TEXT))))
    if fields := row_fields(pool, row):
        parts.append(facts((name, _cut(value, _MAX_FIELD)) for name, value in fields))
    return Padding(Group(*parts), (0, 0, 0, 2), expand=False)


def _shaded(picture: NDArray[np.uint8]) -> Text:
    """Two characters for each pixel, which makes it about square."""
    levels = (picture.astype(int) * len(_SHADES) // 256).tolist()
    return Text("\n".join("  " + "".join(2 * _SHADES[level] for level in line) for line in levels))


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}… ({len(text) - length:,} more)"
