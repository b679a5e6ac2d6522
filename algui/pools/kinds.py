"""Tells what kind of thing a column holds."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from pathlib import PurePath

import numpy as np

from algui.arrays import Floats
from algui.pools.cells import is_missing, is_number, key
from algui.pools.dates import date_formats
from algui.pools.encoders.pictures import PICTURE_SUFFIXES, picture_path
from algui.pools.items import Cell, Items
from algui.pools.rows import PackedRows, by_column

TRUTH_VALUES = dict.fromkeys(("true", "yes", "t", "y"), "true") | dict.fromkeys(
    ("false", "no", "f", "n"), "false"
)
_ID_NAME = re.compile(r"(?:.*[\W_])?(?i:id|uuid|guid)|.*[a-z](?:Id|ID)|(?i:index|unnamed: 0)")
_SAMPLE_ROWS = 2_000
_NEARLY_ALL = 0.95
_FEWEST_WITHOUT_BRACKETS = 8
_MOST_CATEGORIES = 100


class ColumnKind(StrEnum):
    """What a column holds, which decides how it is encoded."""

    NUMBER = "number"
    BOOLEAN = "boolean"
    CATEGORY = "category"
    DATE = "date"
    TEXT = "text"
    PICTURE = "picture"
    VECTOR = "vector"
    ID = "id"
    EMPTY = "empty"

    @property
    def is_feature(self) -> bool:
        """Whether such a column is worth learning from."""
        return self not in (ColumnKind.ID, ColumnKind.EMPTY)


def kind_of(cells: Sequence[Cell], name: str = "") -> ColumnKind:
    """The kind of a column, from its name and a sample of its cells.

    >>> [str(kind_of(cells)) for cells in (["1", "NA"], ["a", "b", "a"], ["[1, 2]"], ["a.png"])]
    ['number', 'category', 'vector', 'picture']
    """
    filled = [cell for cell in cells if not is_missing(cell)]
    filled = filled[:: 1 + len(filled) // _SAMPLE_ROWS]
    if not filled:
        return ColumnKind.EMPTY

    def mostly(test: Callable[[Cell], object], share: float = _NEARLY_ALL) -> bool:
        sample = filled[:: 1 + len(filled) // 200]
        return sum(bool(test(cell)) for cell in sample) >= share * len(sample)

    if mostly(_is_picture_path, 0.8):
        return ColumnKind.PICTURE
    values = {key(cell) for cell in filled}
    if _ID_NAME.fullmatch(name.strip()) and len(values) >= _NEARLY_ALL * len(filled):
        return ColumnKind.ID
    if mostly(is_number):
        return ColumnKind.NUMBER
    initials = {value[:1] for value in values}  # F and N are two categories, not both "false".
    if values <= TRUTH_VALUES.keys() and (initials <= {"t", "f"} or initials <= {"y", "n"}):
        return ColumnKind.BOOLEAN
    if date_formats(filled):
        return ColumnKind.DATE
    if mostly(lambda cell: vector(cell) is not None):
        return ColumnKind.VECTOR
    return _kind_of_words(values, len(filled))


def kinds_of(items: Items, places: Iterable[int] | None = None) -> dict[int, ColumnKind]:
    """The kinds of these columns, or of all. A named text or picture column is taken as that."""
    sample, width = _sample(items), len(items.header)
    named = {items.text_column: ColumnKind.TEXT, items.image_column: ColumnKind.PICTURE}
    return {
        place: named.get(place) or kind_of(sample[place] if sample else [], items.header[place])
        for place in (range(width) if places is None else places)
    }


def absent_pictures(items: Items, kinds: Mapping[int, ColumnKind]) -> list[int]:
    """The columns to leave out by default because none of their pictures is found.

    None is left out if that would leave nothing to learn from: the error then names the paths.
    """
    places = [place for place, kind in kinds.items() if kind is ColumnKind.PICTURE]
    sample = _sample(items) if places else []

    def has_picture(cells: Sequence[Cell]) -> bool:
        some = cells[:: 1 + len(cells) // _SAMPLE_ROWS]
        paths = (picture_path(str(cell), items.folder) for cell in some)
        return any(map(os.path.isfile, paths))

    absent = [place for place in places if sample and not has_picture(sample[place])]
    return absent if len(absent) < sum(kind.is_feature for kind in kinds.values()) else []


def vector(cell: Cell) -> Floats | None:
    """The numbers of a cell such as ``[0.1, 0.2]``; None if it is no such list."""
    text = cell.strip() if isinstance(cell, str) else ""
    in_brackets = text[:1] + text[-1:] in ("[]", "()", "{}")
    text = text[1:-1].replace('"', "") if in_brackets else text
    parts = text.replace(",", " ").replace(";", " ").split()
    if len(parts) < (1 if in_brackets else _FEWEST_WITHOUT_BRACKETS):
        return None
    try:
        numbers = np.array(parts, np.float64)
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None


def _sample(items: Items) -> list[list[Cell]]:
    """By column, the cells of rows from all over the table."""
    rows = items.rows
    if isinstance(rows, PackedRows):
        return rows.sample()
    return by_column(rows[:: 1 + len(rows) // _SAMPLE_ROWS])


def _is_picture_path(cell: Cell) -> bool:
    """Whether the cell names a picture's file. A web address does not: nothing is fetched."""
    text = str(cell).strip()
    return "://" not in text and PurePath(text).suffix.lower() in PICTURE_SUFFIXES


def _kind_of_words(values: set[str], cells: int) -> ColumnKind:
    """Values that repeat are categories, codes that do not are ids, and the rest are texts."""
    # Chinese, Japanese and Thai put no spaces between words, which are about two letters long.
    words = np.mean([1 + v.count(" ") + sum(c >= "\u0e00" for c in v[:40]) / 2 for v in values])
    repeated = len(values) <= cells / 2
    if words >= 4:
        is_choice = len(values) <= min(cells / 10, 20) and words < 8
        return ColumnKind.CATEGORY if is_choice else ColumnKind.TEXT
    are_codes = words < 2 and np.mean([bool(re.search(r"\d|@|://", v)) for v in values]) > 0.5
    if repeated and (len(values) <= _MOST_CATEGORIES or words < 2):
        return ColumnKind.CATEGORY
    if are_codes:
        return ColumnKind.ID
    return ColumnKind.CATEGORY if words < 2 and len(values) <= 10 else ColumnKind.TEXT
