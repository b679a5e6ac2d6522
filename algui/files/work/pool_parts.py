"""Stores a pool in the file, and reads it back: its coordinates, items and description."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from algui.arrays import Floats
from algui.files.paths import found_path, stored_path
from algui.files.work import schema
from algui.files.work.pieces import PartReader, Pieces, array_pieces, json_piece
from algui.pools.encoders.fitted import Encoding
from algui.pools.items import Items
from algui.pools.labelings import Table, as_masses
from algui.pools.pool import About, Pool, Shape
from algui.pools.rows import PackedRows

_VALUES_AT_ONCE = 2**18


def changed_pool_parts(old: Pool | None, new: Pool, folder: Path) -> Iterator[tuple[str, Pieces]]:
    """The parts that differ. Paths are stored relative to ``folder``."""
    if new is old:
        return
    if old is None or any(
        getattr(new, n) != getattr(old, n) for n in ("about", "columns", "notes")
    ):
        source = new.about.source and stored_path(new.about.source, folder)
        given = {"source": source, "columns": new.columns, "notes": new.notes}
        yield "about", [json_piece("about", new.about, **given)]
    if old is None or new.encoding is not old.encoding:
        yield "encoding", () if new.encoding is None else _encoding_pieces(new.encoding)
    if old is None or not same_coordinates(new, old):
        yield "coordinates", array_pieces(new.coordinates, _smallest_type(new.coordinates))
    if old is None or new.items is not old.items:
        pictures = new.items.pictures if new.items else None
        yield "items", _item_pieces(new.items, folder) if new.items else ()
        yield "pictures", () if pictures is None else array_pieces(pictures, "u1")
    if old is None or new.table is not old.table:
        yield "table", () if new.table is None else _table_pieces(new.table)


def same_coordinates(one: Pool, other: Pool) -> bool:
    first, second = one.coordinates, other.coordinates
    return first is second or np.array_equal(first, second, equal_nan=True)


def stored_pool(reader: PartReader) -> Pool:
    return Pool(
        stored_coordinates(reader),
        items=stored_items(reader),
        table=stored_table(reader),
        encoding=stored_encoding(reader),
        **stored_description(reader),
    )


def stored_description(reader: PartReader) -> dict[str, Any]:
    """The pool's ``about``, ``columns`` and ``notes``."""
    if (fields := reader.record("about")) is None:
        raise ValueError("the pool's description is missing")
    others = {name: fields.pop(name) for name in ("columns", "notes")}
    fields |= {"shape": Shape(fields["shape"]), "classes": tuple(fields["classes"])}
    fields["source"] = _path(fields["source"], reader.folder)
    return {"about": About(**fields), **others}


def stored_encoding(reader: PartReader) -> Encoding | None:
    pieces = reader.pieces("encoding")
    if (head := reader.record("encoding", pieces)) is None:
        return None
    arrays = {
        name: np.frombuffer(piece, array["type"]).reshape(array["shape"])
        for (name, array), piece in zip(head["arrays"].items(), pieces, strict=True)
    }
    return Encoding.from_plain(head["fields"], arrays)


def stored_coordinates(reader: PartReader) -> Floats:
    if (coordinates := reader.array(reader.pieces("coordinates"), "<f8")) is None:
        raise ValueError("the coordinates are missing")
    return coordinates


def stored_items(reader: PartReader) -> Items | None:
    pieces = reader.pieces("items")
    if (fields := reader.record("items", pieces)) is None:
        return None
    rows = PackedRows(zip(fields.pop("counts"), pieces, strict=True))
    fields = {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}
    fields["folder"] = _path(fields["folder"], reader.folder)
    return Items(rows=rows, pictures=reader.array(reader.pieces("pictures"), "u1"), **fields)


def stored_table(reader: PartReader) -> Table | None:
    pieces = reader.pieces("table")
    if (fields := reader.record("table", pieces)) is None:
        return None
    if (matrix := reader.array(pieces, "?")) is None:
        raise ValueError("the table is missing")
    names = fields["names"] and tuple(fields["names"])
    return Table(matrix, as_masses(fields["weights"]), names, fields["exact"])


def _smallest_type(values: Floats) -> str:
    """float32 if that loses nothing, as with an encoder's vectors. It halves the file."""
    flat = values.reshape(-1)
    blocks = (flat[n : n + _VALUES_AT_ONCE] for n in range(0, len(flat), _VALUES_AT_ONCE))
    with np.errstate(all="ignore"):
        exact = all(np.array_equal(b.astype("<f4"), b, equal_nan=True) for b in blocks)
    return "<f4" if exact else "<f8"


def _item_pieces(items: Items, folder: Path) -> Pieces:
    blocks = PackedRows.of(items.rows, len(items.header)).blocks
    pictures_folder = items.folder and stored_path(items.folder, folder)
    yield json_piece("items", items, folder=pictures_folder, counts=[count for count, _ in blocks])
    yield from (block for _, block in blocks)


def _encoding_pieces(encoding: Encoding) -> Pieces:
    fields, arrays = encoding.to_plain()
    types = {name: array.dtype.newbyteorder("<").str for name, array in arrays.items()}
    listed = {n: schema.record("array", array, type=types[n]) for n, array in arrays.items()}
    yield json_piece("encoding", fields=fields, arrays=listed)
    yield from (array.astype(types[name], copy=False).tobytes() for name, array in arrays.items())


def _table_pieces(table: Table) -> Pieces:
    yield json_piece("table", table, weights=table.weights.tolist())
    yield from array_pieces(table.matrix, "?")


def _path(text: str | None, folder: Path) -> Path | None:
    return None if text is None else Path(os.path.normpath(found_path(text, folder)))
