"""Reads formats whose records name their own columns: JSON, JSON Lines and Parquet."""

import datetime
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from algui.errors import InputError, TooLargeError
from algui.files.tables.options import Layout
from algui.files.tables.sheet_data import MAX_FILE_BYTES, MAX_FILE_COLUMNS, Sheet
from algui.files.tables.text import wrong_encoding
from algui.pools.cells import quoted
from algui.pools.items import Cell
from algui.pools.pool import MAX_ROWS, MAX_VALUES
from algui.pools.rows import Block, PackedRows, batches, pack
from algui.progress import Progress

MAX_NESTING = 32

_BETWEEN = r"(?:\s+|```\w*|//.*)*+"
"""What may stand between values: space, a comment, or the fence of a code block."""
_JSON_START = re.compile(_BETWEEN + r'(\[\s*)?(\{\s*"|\[\s*\[\s*[-\d"])')
_JSON_NAME = re.compile(r".*\.(jsonl?|ndjson)(\.gz)?", re.IGNORECASE | re.DOTALL)
_JSON_LINE = re.compile(r'^[ \t]*[\[{"]', re.MULTILINE)
_SPACE = re.compile(_BETWEEN)
_PLAIN = (str, bool, datetime.date, datetime.time, datetime.timedelta)


def is_json(data: bytes, name: str, layout: Layout) -> bool:
    """Whether a text starts as records in JSON do, or is named so and holds a bracket or quote."""
    head = data[:4_096].decode(layout.encoding or "utf_8", "ignore").lstrip("\ufeff")
    head = head.split("\n", min(layout.skip or 0, len(head)))[-1]
    return bool(_JSON_START.match(head) or (_JSON_NAME.fullmatch(name) and _JSON_LINE.search(head)))


def json_sheet(data: bytes, name: str, layout: Layout, progress: Progress) -> Sheet:
    """One JSON value on each line, or one array of them."""
    try:
        text = data.decode(layout.encoding or "utf_8").lstrip("\ufeff")
    except UnicodeError:
        raise wrong_encoding(name, layout) from None
    starts = data.count(b"\n{") + 1
    TooLargeError.check(starts, MAX_ROWS, f"records in {name}")
    try:
        return _sheet(_json_records(text, name, layout.skip or 0, progress), name, layout)
    except RecursionError:
        raise _too_deep(name) from None


def parquet_sheet(data: bytes, name: str, layout: Layout, progress: Progress) -> Sheet:
    """A Parquet file, through the optional pyarrow."""
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise InputError(
            f"{name} is a Parquet file, and reading it needs pyarrow: pip install 'algui[parquet]'."
        ) from None

    def records(file: Any) -> Iterator[Any]:
        done = 0
        for batch in file.iter_batches(1_024):
            progress((done := done + len(batch)) / file.metadata.num_rows)
            # A float32's 0.1 means 0.1.
            columns = [
                c.cast("string").cast("double") if c.type == pyarrow.float32() else c for c in batch
            ]
            yield from pyarrow.record_batch(columns, names=batch.schema.names).to_pylist()

    try:
        file = ParquetFile(io.BytesIO(data))
        about = file.metadata
        size = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        TooLargeError.check(about.num_rows, MAX_ROWS, f"rows in {name}")
        TooLargeError.check(about.num_rows * about.num_columns, MAX_VALUES, f"cells in {name}")
        TooLargeError.check(size, MAX_FILE_BYTES, f"bytes in {name} when it is unpacked")
        return _sheet(records(file), name, layout)
    except (pyarrow.ArrowException, OSError, OverflowError, UnicodeError) as error:
        raise InputError(f"{name} is damaged, or is not a Parquet file ({error}).") from None


def _json_records(text: str, name: str, skip: int, progress: Progress) -> Iterator[Any]:
    decoder, count, start = json.JSONDecoder(strict=False), 0, 0
    for _ in range(min(skip, len(text))):
        start = text.find("\n", start) + 1 or len(text)
    while (start := _SPACE.match(text, start).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, start = decoder.raw_decode(text, start)
        except ValueError as error:
            line = getattr(error, "lineno", None) or text.count("\n", 0, start) + 1
            cause = getattr(error, "msg", "a number is too long")
            message = f"{name}, line {line} is not valid JSON: {cause}."
            if not count and text[start] not in "[{" and (first := _JSON_LINE.search(text, start)):
                above = text.count("\n", 0, first.start())
                message += f" If the records start below it, say so (--skip {above})."
            raise InputError(message) from None
        if not (count := count + 1) % 1024:
            progress(start / len(text))
        records = _rows_of(value) if count == 1 and _SPACE.fullmatch(text, start) else [value]
        TooLargeError.check(len(records), MAX_ROWS, f"records in {name}")
        yield from records


def _rows_of(document: Any) -> list[Any]:
    """The records in a file's only value: an array, an object around one, or one of columns."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    match document:
        case {"columns": list(names), "data": list(rows)} if all(
            isinstance(row, list) and len(row) == len(names) for row in rows
        ):  # As pandas writes with orient="split".
            return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    values = list(document.values())
    lists = [value for value in values if isinstance(value, list)]
    if len(tables := [v for v in lists if v and isinstance(v[0], dict)]) == 1:
        return tables[0]
    if len(lists) == len(values) and len({*map(len, lists)}) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
    if values and all(isinstance(v, dict) and v.keys() == values[0].keys() for v in values):
        if all(map(str.isdecimal, values[0])):  # As pandas writes by default.
            return [{name: cells[row] for name, cells in document.items()} for row in values[0]]
        return [{"id": name, **record} for name, record in document.items()]
    return [document]


def _sheet(records: Iterable[Any], name: str, layout: Layout) -> Sheet:
    """Columns come in the order in which their keys first appear."""
    header: dict[str, None] = {}
    blocks: list[tuple[int, Block]] = []
    count = size = 0
    for batch in batches(records, 32):
        rows = [_cells(record, f"{name}, record {count + n}") for n, record in enumerate(batch, 1)]
        header |= dict.fromkeys(column for row in rows for column in row)
        count += len(rows)
        TooLargeError.check(count, MAX_ROWS, f"records in {name}")
        TooLargeError.check(len(header), MAX_FILE_COLUMNS, f"different keys in {name}")
        TooLargeError.check(count * len(header), MAX_VALUES, f"cells in {name}")
        columns = [[row.get(column, "") for row in rows] for column in header or [""]]
        blocks.append((len(columns), pack(columns)))
        size += len(blocks[-1][1][1])  # Parquet stores a value that repeats only once.
        TooLargeError.check(size, 2 * MAX_FILE_BYTES, f"bytes in the cells of {name}")
    if not header:
        raise InputError(f"{name} is empty.")

    def widened(width: int, block: Block) -> Block:
        if width == len(header):
            return block
        [(_, columns)] = PackedRows([block]).chunks()
        return pack(columns + [[""] * block[0]] * (len(header) - width))

    return Sheet(
        name=name,
        header=tuple(header),
        rows=PackedRows(widened(*block) for block in blocks),
        lines=range(1, count + 1),
        layout=Layout(encoding=layout.encoding, decimal=layout.decimal, skip=layout.skip),
        keyed=True,
    )


def _cells(record: Any, place: str) -> dict[str, Cell]:
    """A record's values by column. The keys of nested objects are joined with dots."""
    if isinstance(record, list):
        record = {f"column {n}": value for n, value in enumerate(record, 1)}
    cells: dict[str, Cell] = {}

    def add(column: str, value: Any, depth: int) -> None:
        if depth > MAX_NESTING or (type(value) is list and _is_deeper(value, MAX_NESTING - depth)):
            raise _too_deep(place)
        if isinstance(value, dict):
            for name, inner in value.items():
                add(f"{column}.{name}" if depth else name, inner, depth + 1)
        elif column in cells:
            raise InputError(f"{place} has two values for the column {quoted(column)}.")
        else:
            cells[column] = _cell(value)

    add("text" if isinstance(record, str) else "value", record, 0)
    return cells


def _is_deeper(values: Any, levels: int) -> bool:
    """Whether a list or an object has more than these levels, with its own."""
    inner = values.values() if isinstance(values, dict) else values
    if not levels or {list, dict}.isdisjoint(map(type, inner)):
        return not levels
    return any(isinstance(v, list | dict) and _is_deeper(v, levels - 1) for v in inner)


def _cell(value: Any) -> Cell:
    if isinstance(value, _PLAIN) or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, float):
        return value if value == value else ""
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False, default=str) if value else ""
    return "" if value is None or isinstance(value, bytes) else str(value)


def _too_deep(place: str) -> TooLargeError:
    return TooLargeError(f"{place} is nested past the limit of {MAX_NESTING} levels.")
