"""What a person is shown of a row. Known labels are never part of it."""

import os
from pathlib import Path

from algui.files.paths import found_path
from algui.files.tables.columns import Header
from algui.pools.cells import ADDED_COLUMNS, is_blank, is_number, key
from algui.pools.pool import Pool

_MAX_FEATURES_SHOWN = 24


def has_item(pool: Pool) -> bool:
    """Whether rows have more to show than their coordinates."""
    items = pool.items
    if items is None:
        return False
    return items.pictures is not None or bool(set(_visible(pool)) - set(items.features))


def row_id(pool: Pool, row: int) -> str:
    """The row's id, if any. A bare number gets its column's name, so that it reads as an id."""
    name, items = _cell(pool, row, "id_column").strip(), pool.items
    if items is None or items.id_column is None or not name.isdecimal():
        return name
    title = items.header[items.id_column].strip()
    return f"{title if title[:1].isalpha() and len(title) <= 20 else 'id'} {name}"


def row_title(pool: Pool, row: int) -> str:
    """Such as "Row 17 · N1A1"."""
    return " · ".join(filter(None, [f"Row {row}", row_id(pool, row)]))


def row_text(pool: Pool, row: int) -> str:
    """The row's cell in the text column; empty if there is none."""
    return _cell(pool, row, "text_column")


def image_path(pool: Pool, row: int) -> Path | None:
    """Where the row's image should be; None if it names none."""
    items = pool.items
    name = _cell(pool, row, "image_column").strip()
    if items is None or not name:
        return None
    folder = items.folder or Path()
    path = found_path(name, folder)
    # A table made on Windows has backslashes, which elsewhere could be part of a name.
    return path if os.path.lexists(path) else found_path(name.replace("\\", "/"), folder)


def row_fields(pool: Pool, row: int, *, features: bool = True) -> list[tuple[str, str]]:
    """The names and values of a row's other filled cells, or of its coordinates if it has none."""
    items = pool.items
    if items is None:
        values = (repr(value).removesuffix(".0") for value in pool.coordinates[row].tolist())
        return list(zip(pool.columns, values, strict=True))[:_MAX_FEATURES_SHOWN]
    elsewhere = {items.id_column, items.text_column, items.image_column}
    elsewhere |= set(items.features[_MAX_FEATURES_SHOWN if features else 0 :])
    header, cells = Header(items.header, ""), items.rows[row]
    shown = (p for p in _visible(pool) if p not in elsewhere and not is_blank(cells[p]))
    return [(header.title(place), str(cells[place]).strip()) for place in shown]


def row_summary(pool: Pool, row: int) -> str:
    """One line that helps to recognise a row."""
    # Words speak for themselves; a number or a "yes" needs its column's name.
    fields = ", ".join(
        f"{name}: {value}" if len(value) < 4 or is_number(value) else value
        for name, value in row_fields(pool, row)[:8]
    )
    image = image_path(pool, row)
    return " ".join((row_text(pool, row)[:400] or (image.name if image else fields)).split())


def _visible(pool: Pool) -> list[int]:
    assert pool.items is not None
    names = enumerate(pool.items.header)
    return [
        p for p, name in names if p != pool.items.label_column and key(name) not in ADDED_COLUMNS
    ]


def _cell(pool: Pool, row: int, role: str) -> str:
    column = getattr(pool.items, role, None)
    if pool.items is None or column is None or column == pool.items.label_column:
        return ""
    return str(pool.items.rows[row][column])
