"""What a person is shown of a row. Known labels are never part of it."""

import os
from pathlib import Path

from algui.files.paths import found_path
from algui.files.tables.columns import Header
from algui.pools.cells import is_added, is_blank, is_number, is_vector
from algui.pools.pool import Pool, per_pool

_MAX_FEATURES_SHOWN = 24
_ROWS_SAMPLED = 50
_SENTENCE_WORDS = 3


def has_pictures(pool: Pool) -> bool:
    """Whether rows have pictures, as files or in memory."""
    items = pool.items
    return items is not None and (items.image_column is not None or items.pictures is not None)


def has_item(pool: Pool) -> bool:
    """Whether rows have more to show than their coordinates."""
    items = pool.items
    if items is None:
        return False
    if items.pictures is not None or pool.encoding is not None:
        return True
    return bool(set(_visible(pool)) - set(items.features))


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
    """The row's text; empty if there is none. Several texts become paragraphs under their names."""
    places = _text_columns(pool)
    if pool.items is None or len(places) < 2:
        return str(pool.items.rows[row][places[0]]) if pool.items and places else ""
    header, cells = Header(pool.items.header, ""), pool.items.rows[row]
    filled = (place for place in places if not is_blank(cells[place]))
    return "\n\n".join(f"{header.title(place)}: {str(cells[place]).strip()}" for place in filled)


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
    elsewhere = {items.id_column, items.image_column, *_text_columns(pool)}
    elsewhere |= set(items.features[_MAX_FEATURES_SHOWN if features else 0 :])
    header, cells = Header(items.header, ""), items.rows[row]
    shown = (p for p in _visible(pool) if p not in elsewhere and not is_blank(cells[p]))
    return [(header.title(p), str(cells[p]).strip()) for p in shown if not is_vector(cells[p])]


def row_summary(pool: Pool, row: int) -> str:
    """One line that helps to recognise a row."""
    # Words speak for themselves; a number or a "yes" needs its column's name.
    fields = ", ".join(
        f"{name}: {value}" if len(value) < 4 or is_number(value) else value
        for name, value in row_fields(pool, row)[:8]
    )
    image = image_path(pool, row)
    return " ".join((row_text(pool, row)[:400] or (image.name if image else fields)).split())


@per_pool
def shown_columns(pool: Pool) -> list[int]:
    """The columns that a list of rows shows and searches: the texts, and then the other fields."""
    items = pool.items
    if items is None:
        return []
    texts, first = _text_columns(pool), items.rows[0] if len(pool) else ()
    left_out = {*texts, *items.features[_MAX_FEATURES_SHOWN if items.pictures is None else 0 :]}
    left_out |= {place for place, cell in enumerate(first) if is_vector(cell)}
    return texts + [place for place in _visible(pool) if place not in left_out]


@per_pool
def _text_columns(pool: Pool) -> list[int]:
    """The text column, and every other feature that holds sentences, in the table's order."""
    items = pool.items
    if items is None:
        return []
    places = {items.text_column}
    if pool.encoding is not None:
        rows = [items.rows[row] for row in range(min(len(pool), _ROWS_SAMPLED))]
        for place in set(items.features) - {items.image_column}:
            texts = [
                str(r[place]) for r in rows if not is_blank(r[place]) and not is_vector(r[place])
            ]
            if sum(len(text.split()) for text in texts) > _SENTENCE_WORDS * len(texts):
                places.add(place)
    return [place for place in _visible(pool) if place in places]


def _visible(pool: Pool) -> list[int]:
    assert pool.items is not None
    names = enumerate(pool.items.header)
    return [p for p, name in names if p != pool.items.label_column and not is_added(name)]


def _cell(pool: Pool, row: int, role: str) -> str:
    column = getattr(pool.items, role, None)
    if pool.items is None or column is None or column == pool.items.label_column:
        return ""
    return str(pool.items.rows[row][column])
