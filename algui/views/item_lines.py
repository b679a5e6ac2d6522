"""Caches the cells that lists show of each row, so that any row can be read quickly.

A pool packs its rows in blocks, and to unpack a block of texts for one row takes milliseconds.
"""

from bisect import bisect_right
from dataclasses import dataclass
from pathlib import PureWindowsPath
from weakref import WeakKeyDictionary

import numpy as np

from algui.arrays import Indices
from algui.files.items import row_fields, row_summary, shown_columns
from algui.pools.items import Cell, Items
from algui.pools.pool import Pool, per_pool
from algui.pools.rows import chunks
from algui.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Lines:
    """Some consecutive rows, each on a line, with tabs between its cells."""

    first_row: int
    text: str
    starts: Indices
    """Where each line starts in the text, and where one more would."""


_lines: WeakKeyDictionary[Items, list[Lines]] = WeakKeyDictionary()


def item_lines(pool: Pool, progress: Progress = silent) -> list[Lines]:
    """The shown cells of all rows. They are gathered once, which can take seconds."""
    items, columns = pool.items, shown_columns(pool)
    if items is None or not columns:
        return []
    if items not in _lines:
        blocks = []
        for first, cells in chunks(items.rows, len(items.header)):
            progress(first / len(pool))
            texts = ([_cell_text(items, c, cell) for cell in cells[c]] for c in columns)
            lines = list(map("\t".join, zip(*texts, strict=True)))
            starts = np.cumsum([0, *(len(line) + 1 for line in lines)])
            blocks.append(Lines(first, "\n".join(lines), starts))
        _lines[items] = blocks
    return _lines[items]


def shown_cells(pool: Pool, row: int) -> list[str]:
    """A row's cells in the order of ``shown_columns``, or its coordinates if it has no cells."""
    items = pool.items
    if items is None:
        return [value for _, value in row_fields(pool, row)]
    if blocks := _lines.get(items):
        block = blocks[bisect_right(blocks, row, key=lambda lines: lines.first_row) - 1]
        start, end = block.starts[row - block.first_row :][:2]
        return block.text[start : end - 1].split("\t")
    cells = items.rows[row]
    return [_cell_text(items, column, cells[column]) for column in shown_columns(pool)]


def cached_summary(pool: Pool, row: int) -> str:
    """``row_summary``, worked out once for each row."""
    known = _summaries(pool)
    if row not in known:
        known[row] = row_summary(pool, row)
    return known[row]


@per_pool
def _summaries(pool: Pool) -> dict[int, str]:
    return {}


def _cell_text(items: Items, column: int, cell: Cell) -> str:
    """A cell on one line. Of a picture's path only the name shows: its folder may be its class."""
    text = " ".join(str(cell).split())
    return PureWindowsPath(text).name if column == items.image_column else text
