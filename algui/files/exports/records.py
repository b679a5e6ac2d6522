"""Writes JSON Lines and Parquet."""

import datetime
import json
import math
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from algui.errors import InputError
from algui.files.exports.cell_types import TypedTable
from algui.files.exports.table import LabeledTable

_BLOCKS_IN_A_GROUP = 256


def write_json_lines(path: Path, table: LabeledTable) -> None:
    """An object for each row. Columns that came from nested keys are nested again."""
    typed = TypedTable(table)
    keys = _nested_keys(typed.header) if typed.from_json else [[name] for name in typed.header]
    encode = json.JSONEncoder(ensure_ascii=False, default=_moment_as_text).encode
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        for columns in typed.blocks():
            for cells in zip(*columns, strict=True):
                record: dict[str, Any] = {}
                for (*outer, last), cell in zip(keys, cells, strict=True):
                    inner = record
                    for name in outer:
                        inner = inner.setdefault(name, {})
                    # JSON has no infinity.
                    inner[last] = str(cell) if type(cell) is float and math.isinf(cell) else cell
                file.write(encode(record) + "\n")


def check_parquet(path: str | Path) -> None:
    if find_spec("pyarrow") is None:
        raise InputError(
            f"Cannot write {path}: Parquet needs the package pyarrow. Install it with "
            "`pip install pyarrow`, or export as .jsonl or .csv."
        )


def write_parquet(path: Path, table: LabeledTable) -> None:
    """Flat columns of one type each. A column that mixes types is written as text."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    typed = TypedTable(table)
    arrow_types = {
        str: pa.string(),
        bool: pa.bool_(),
        int: pa.int64(),
        float: pa.float64(),
        list: pa.list_(pa.float64()),
        datetime.date: pa.date32(),
        datetime.datetime: pa.timestamp("us"),
        datetime.time: pa.time64("us"),
        datetime.timedelta: pa.duration("us"),
    }
    names = (name.encode(errors="replace").decode() for name in typed.header)
    schema = pa.schema(zip(names, map(arrow_types.get, typed.types), strict=True))
    batches = (
        pa.record_batch(list(map(_for_arrow, columns, typed.types)), schema=schema)
        for columns in typed.blocks()
    )
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        while group := list(islice(batches, _BLOCKS_IN_A_GROUP)):
            writer.write_table(pa.Table.from_batches(group))


def _for_arrow(cells: list[Any], kind: type) -> list[Any]:
    def converted(cell: Any) -> Any:
        if kind is str:
            return str(cell).encode(errors="replace")
        if kind is datetime.datetime and type(cell) is datetime.date:
            return datetime.datetime.combine(cell, datetime.time())
        if kind is list:
            return list(map(float, cell))
        return float(cell) if kind is float else cell

    return [None if cell is None else converted(cell) for cell in cells]


def _nested_keys(header: list[str]) -> list[list[str]]:
    """Each name split at its dots, unless a column has the name of an object around it."""
    names, keys = set(header), []
    for name in header:
        parts = name.split(".")
        clash = any(".".join(parts[:length]) in names for length in range(1, len(parts)))
        keys.append([name] if clash or not all(parts) else parts)
    return keys


def _moment_as_text(cell: datetime.date | datetime.time | datetime.timedelta) -> str:
    return str(cell) if isinstance(cell, datetime.timedelta) else cell.isoformat()
