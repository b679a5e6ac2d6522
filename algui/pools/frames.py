"""Makes pools of what a program holds: lists of texts or paths, data frames, dicts of columns."""

import datetime
import json
import math
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from algui.arrays import Floats
from algui.errors import InputError, TooLargeError
from algui.pools.cells import is_added, number
from algui.pools.coordinates import warn_if_rounded
from algui.pools.encoding import encoded_pool
from algui.pools.items import Cell, Items
from algui.pools.kinds import ColumnKind, absent_pictures, kinds_of
from algui.pools.pool import MAX_ROWS, About, Pool
from algui.pools.rows import PackedRows

_SAMPLE_ROWS = 2_000
_MOST_LEVELS = 32


def pool_of_list(values: Iterable[Any], kind: ColumnKind, **options: Any) -> Pool:
    """A pool with the one column "text" or "image"."""
    is_text = kind is ColumnKind.TEXT
    what = "texts" if is_text else "pictures' paths"
    if isinstance(values, str | bytes | os.PathLike) or not isinstance(values, Iterable):
        raise InputError(f"Pass a list of {what}. To read a file or a folder, use read_pool.")
    if getattr(values, "ndim", 1) != 1:
        raise InputError(f"Pass a flat list of {what}. For several columns, use Pool.from_table.")
    cells = []
    for row, value in enumerate(values):
        TooLargeError.check(row + 1, MAX_ROWS, "rows")
        cell = _cell(value)
        if isinstance(value, list | tuple | dict) or not (
            is_text or cell == "" or isinstance(value, str | os.PathLike)
        ):
            raise InputError(f"Pass a list of {what}, but item {row} is a {type(value).__name__}.")
        cells.append((str(cell),))
    items = Items(header=("text" if is_text else "image",), rows=cells, features=(0,))
    items = replace(items, folder=None if is_text else Path.cwd())
    return _warned(encoded_pool(items, kinds={0: kind}, **options))


def pool_of_table(table: Any, columns: Sequence[Any] | None, **options: Any) -> Pool:
    """A pool of a table's columns: those named, or all that are not ids or empty."""
    named = _named_columns(table)
    header = tuple(".".join(map(str, n)) if isinstance(n, tuple) else str(n) for n, _ in named)
    values = [_values(column) for _, column in named]
    cells = [list(map(_cell, column)) for column in values]
    if len({len(column) for column in cells}) > 1:
        lengths = ", ".join(f"{n} has {len(c):,}" for n, c in zip(header, cells, strict=True))
        raise InputError(f"The columns differ in length: {lengths}.")
    if not cells or not cells[0]:
        raise InputError("There are no rows.")
    rows = PackedRows.of(zip(*cells, strict=True), len(header))
    items = Items(header=header, rows=rows, folder=Path.cwd())
    kinds = kinds_of(items)
    for place, (_, column) in enumerate(named):
        if str(getattr(column, "dtype", "")).lower() in ("category", "categorical"):
            is_typed = kinds[place] in (ColumnKind.PICTURE, ColumnKind.EMPTY)
            kinds[place] = kinds[place] if is_typed else ColumnKind.CATEGORY

    notes = []
    if columns is None:
        features = [p for p in kinds if kinds[p].is_feature and not is_added(header[p])]
        if left_out := [name for place, name in enumerate(header) if place not in features]:
            notes.append(f"Not learned from, as ids or empty: {', '.join(left_out)}.")
        if absent := absent_pictures(items, {place: kinds[place] for place in features}):
            features = [place for place in features if place not in absent]
            names = ", ".join(header[place] for place in absent)
            notes.append(f"Not learned from, as their pictures were not found: {names}.")
    else:
        features = [_place(header, n) for n in ([columns] if isinstance(columns, str) else columns)]
        for place in features:
            if kinds[place] is ColumnKind.ID:  # Numbers stay numbers, whatever their name.
                kinds |= kinds_of(replace(items, header=("",) * len(header)), [place])
    ids = (p for p, kind in kinds.items() if kind is ColumnKind.ID and p not in features)
    numeric = [place for place in features if kinds[place] is ColumnKind.NUMBER]
    numbers = {p: array for p in numeric if (array := _as_floats(named[p][1])) is not None}
    unparsed = [place for place in numeric if place not in numbers]
    mark = _decimal_mark(cell for place in unparsed for cell in cells[place][:_SAMPLE_ROWS])
    items = replace(items, features=tuple(features), id_column=next(ids, None), decimal_mark=mark)
    about = About(hypotheses=None if numeric == features else "smooth")
    pool = encoded_pool(items, numbers=numbers, kinds=kinds, notes=notes, about=about, **options)
    if pool.encoding is None:  # The numbers are the coordinates, so exact geometry rests on them.
        given = ((row, p, value) for p in unparsed for row, value in enumerate(values[p]))
        warn_if_rounded(given, stacklevel=3)
    return _warned(pool)


def _named_columns(table: Any) -> list[tuple[Any, Any]]:
    if hasattr(table, "to_pydict"):  # Arrow
        table = table.to_pydict()
    elif hasattr(table, "get_columns"):  # Polars
        table = {column.name: column for column in table.get_columns()}
    elif isinstance(table, list) and all(isinstance(row, Mapping) for row in table):
        table = [dict(_flattened(row)) for row in table]
        names = dict.fromkeys(name for row in table for name in row)
        table = {name: [row.get(name) for row in table] for name in names}
    named = list(table.items()) if hasattr(table, "items") else None
    if named is None or any(isinstance(c, str) or not isinstance(c, Iterable) for _, c in named):
        raise InputError(
            "Pass a data frame, a dict of columns, or a list with a dict for each row."
        )
    return named


def _flattened(row: Mapping[Any, Any], path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, Any]]:
    """The row's values, each with the keys that lead to it."""
    TooLargeError.check(len(path), _MOST_LEVELS, "levels of dicts inside dicts")
    for name, value in row.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, (*path, name))
        else:
            yield (*path, name), value


def _values(column: Iterable[Any]) -> list[Any]:
    """A column as a list. An array of numbers gives Python's own, which are quicker to handle."""
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        return list(column.tolist())
    return list(column)


def _as_floats(column: Any) -> Floats | None:
    """A plain array or series of numbers as floats; None if its cells need a closer look."""
    dtype = getattr(column, "dtype", None)
    if not isinstance(dtype, np.dtype) or dtype.kind not in "iuf" or np.ma.isMaskedArray(column):
        return None
    floats = np.asarray(column, np.float64)
    return None if (np.abs(floats) >= 2**53).any() else floats


def _decimal_mark(cells: Iterable[Cell]) -> str:
    """A comma if more of the numbers that are given as text can be read with one."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    return max(".,", key=lambda mark: sum(number(text, mark) is not None for text in texts))


def _place(header: tuple[str, ...], name: object) -> int:
    if str(name) not in header:
        raise InputError(f"There is no column {name!r}. The columns are: {', '.join(header)}.")
    return header.index(str(name))


def _cell(value: Any) -> Cell:
    """Any value of Python, numpy or pandas as a cell."""
    if type(value) is str or (type(value) is float and math.isfinite(value)):
        return value
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "iuf":
        return json.dumps(value.tolist())
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = value.astype(f"{value.dtype.kind}8[us]")
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, int):
        return value if abs(value) <= sys.float_info.max else str(value)
    if isinstance(value, Real | Decimal):
        return "" if math.isnan(value) else float(value) if math.isfinite(value) else str(value)
    if isinstance(value, datetime.datetime):
        return datetime.datetime.combine(value.date(), value.timetz())
    if isinstance(value, datetime.timedelta):
        return datetime.timedelta(seconds=value.total_seconds())
    if isinstance(value, datetime.date | datetime.time):
        return value
    if isinstance(value, list | tuple):
        return json.dumps([_cell(item) for item in value], ensure_ascii=False, default=str)
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _warned(pool: Pool) -> Pool:
    if count := len(pool.unusable_rows):
        causes = [note for note in pool.notes if "could not be read" in note]
        summary = f"{count:,} of {len(pool):,} rows lack a feature, and cannot be learned from."
        warnings.warn(" ".join([summary, *causes]), stacklevel=4)
    return pool
