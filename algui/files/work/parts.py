"""A pool and its settings as named runs of bytes: what the session file stores besides answers."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algui.files.paths import found_path, stored_path
from algui.pools.items import Items
from algui.pools.labelings import Table, as_masses
from algui.pools.pool import About, Pool, Shape
from algui.pools.rows import PackedRows
from algui.session.settings import Settings
from algui.session.state import State

Pieces = Iterable[bytes]
Reader = Callable[[str], Iterator[bytes]]
"""Gives the pieces of the part with this name; none if it is absent."""

_PIECE_BYTES = 2**22
_PLAIN_FIELDS = (
    "id_column",
    "text_column",
    "image_column",
    "label_column",
    "delimiter",
    "decimal_mark",
)


def changed_parts(old: State | None, new: State, folder: Path) -> Iterator[tuple[str, Pieces]]:
    """The parts that differ. Paths are stored relative to ``folder``."""
    pool, before = new.pool, old.pool if old else None
    if old is None or new.settings != old.settings:
        prior = new.settings.prior
        weights = {"prior": list(map(str, prior))} if isinstance(prior, tuple) else {}
        yield "settings", [_json(vars(new.settings) | weights)]
    if pool is before:
        return
    source = pool.about.source and stored_path(pool.about.source, folder)
    yield "about", [_json(asdict(pool.about) | {"source": source, "columns": pool.columns})]
    if before is None or not same_coordinates(pool, before):
        yield "coordinates", _array_pieces(pool.coordinates, "<f8")
    if before is None or pool.items is not before.items:
        yield "items", _item_pieces(pool.items, folder)
        yield "pictures", _array_pieces(pool.items.pictures if pool.items else None, "u1")
    if before is None or pool.table is not before.table:
        yield "table", _table_pieces(pool.table)


def same_coordinates(one: Pool, other: Pool) -> bool:
    first, second = one.coordinates, other.coordinates
    return first.shape == second.shape and np.array_equal(first, second, equal_nan=True)


def stored_settings(read: Reader) -> Settings:
    fields = json.loads(next(read("settings")))
    if isinstance(fields["prior"], list):
        fields["prior"] = tuple(map(Fraction, fields["prior"]))
    return Settings(**fields)


def stored_pool(read: Reader, folder: Path) -> Pool:
    about = json.loads(next(read("about")))
    columns = about.pop("columns")
    about |= {"shape": Shape(about["shape"]), "classes": tuple(about["classes"])}
    about["source"] = _path(about["source"], folder)
    coordinates = _array(read("coordinates"), "<f8")
    if coordinates is None:
        raise ValueError("the coordinates are missing")
    return Pool(
        coordinates,
        columns=columns,
        about=About(**about),
        items=_items(read, folder),
        table=_table(read("table")),
    )


def _json(value: object) -> bytes:
    return json.dumps(value).encode()


def _array_pieces(array: NDArray[Any] | None, dtype: str) -> Pieces:
    if array is not None:
        yield _json({"shape": array.shape})
        flat = np.ascontiguousarray(array, dtype).reshape(-1).view(np.uint8)
        for start in range(0, len(flat), _PIECE_BYTES):
            yield flat[start : start + _PIECE_BYTES].tobytes()


def _array(pieces: Iterator[bytes], dtype: str) -> NDArray[Any] | None:
    if (first := next(pieces, None)) is None:
        return None
    data = bytearray()
    for piece in pieces:
        data += piece
    return np.frombuffer(data, dtype).reshape(json.loads(first)["shape"])


def _item_pieces(items: Items | None, folder: Path) -> Pieces:
    if items is not None:
        blocks = PackedRows.of(items.rows, len(items.header)).blocks
        yield _json(
            {name: getattr(items, name) for name in _PLAIN_FIELDS}
            | {
                "header": items.header,
                "features": items.features,
                "folder": items.folder and stored_path(items.folder, folder),
                "counts": [count for count, _ in blocks],
            }
        )
        yield from (block for _, block in blocks)


def _items(read: Reader, folder: Path) -> Items | None:
    pieces = read("items")
    if (first := next(pieces, None)) is None:
        return None
    fields = json.loads(first)
    return Items(
        header=tuple(fields["header"]),
        rows=PackedRows(zip(fields["counts"], pieces, strict=True)),
        features=tuple(fields["features"]),
        folder=_path(fields["folder"], folder),
        pictures=_array(read("pictures"), "u1"),
        **{name: fields[name] for name in _PLAIN_FIELDS},
    )


def _path(text: str | None, folder: Path) -> Path | None:
    return None if text is None else Path(os.path.normpath(found_path(text, folder)))


def _table_pieces(table: Table | None) -> Pieces:
    if table is not None:
        yield _json({"weights": table.weights.tolist(), "names": table.names, "exact": table.exact})
        yield from _array_pieces(table.matrix, "?")


def _table(pieces: Iterator[bytes]) -> Table | None:
    if (first := next(pieces, None)) is None:
        return None
    fields, matrix = json.loads(first), _array(pieces, "?")
    if matrix is None:
        raise ValueError("the table is missing")
    names = fields["names"] and tuple(fields["names"])
    return Table(matrix, as_masses(fields["weights"]), names, fields["exact"])
