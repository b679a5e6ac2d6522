"""Many rows of cells in little memory."""

import datetime
import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import Any, TypeVar, overload

from algui.pools.items import Cell

Row = tuple[Cell, ...]
Record = tuple[int, list[Cell]]
"""A row as a file has it: its line, from 1, and its cells."""
Block = tuple[int, bytes]
"""A number of rows, and those rows as JSON: a list of cells for each column."""
Columns = list[list[Cell]]

_BLOCK_CELLS = 8_192
_MOMENTS: dict[str, Any] = {
    kind.__name__: kind for kind in (datetime.datetime, datetime.date, datetime.time)
}
_Item = TypeVar("_Item")


class PackedRows(Sequence[Row]):
    """Rows held as blocks of JSON: about the size of the file, where tuples take eight times that.

    >>> rows = PackedRows.of([("007", 1.5), ("", datetime.date(2020, 1, 2))], width=2)
    >>> len(rows), rows[1]
    (2, ('', datetime.date(2020, 1, 2)))
    """

    def __init__(self, blocks: Iterable[Block]) -> None:
        self.blocks = tuple(blocks)
        self._starts = [0, *accumulate(count for count, _ in self.blocks)]
        self._recent: tuple[int, Columns] = (-1, [])

    @classmethod
    def of(cls, rows: Iterable[Sequence[Cell]], width: int) -> "PackedRows":
        """These rows, packed unless they are already."""
        if isinstance(rows, cls):
            return cls(rows.blocks)
        return cls(pack(by_column(batch)) for batch in batches(rows, width))

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Row]:
        for _, block in self.blocks:
            yield from zip(*_unpack(block), strict=True)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        row = range(len(self))[index]
        number = bisect_right(self._starts, row) - 1
        recent = self._recent  # One read and one write, so that threads may share the rows.
        if recent[0] != number:
            recent = self._recent = (number, _unpack(self.blocks[number][1]))
        return tuple(cells[row - self._starts[number]] for cells in recent[1])

    def chunks(self) -> Iterator[tuple[int, Columns]]:
        """For each block, its first row and its cells by column."""
        for start, (_, block) in zip(self._starts, self.blocks, strict=False):
            yield start, _unpack(block)

    def holding(self, words: Sequence[str]) -> Iterator[int]:
        """The rows that hold one of these lower-case ASCII words, in any letter case."""
        for start, (_, block) in zip(self._starts, self.blocks, strict=False):
            lowered = block.lower()
            for word in (word for word in words if word.encode() in lowered):
                rows = enumerate(zip(*_unpack(block), strict=True), start)
                yield from (row for row, cells in rows if word in str(cells).lower())

    def sample(self) -> Columns:
        """By column, the cells of a few blocks from all over the table."""
        spread = self.blocks[:: 1 + len(self.blocks) // 8]
        unpacked = (_unpack(block) for _, block in spread)
        return [list(chain(*pieces)) for pieces in zip(*unpacked, strict=True)]


def chunks(rows: Sequence[Row], width: int) -> Iterator[tuple[int, Columns]]:
    """As ``PackedRows.chunks``, for any rows."""
    if isinstance(rows, PackedRows):
        yield from rows.chunks()
        return
    start = 0
    for batch in batches(rows, width):
        yield start, by_column(batch)
        start += len(batch)


def by_column(rows: Sequence[Sequence[Cell]]) -> Columns:
    return list(map(list, zip(*rows, strict=True)))


def batches(rows: Iterable[_Item], width: int) -> Iterator[list[_Item]]:
    """The rows in lists that each fill one block."""
    rest, size = iter(rows), 1 + _BLOCK_CELLS // max(1, width)
    while batch := list(islice(rest, size)):
        yield batch


def pack(columns: Columns) -> Block:
    """One block of these cells."""
    text = json.dumps(columns, ensure_ascii=False, separators=(",", ":"), default=_tagged)
    return len(columns[0]), text.encode(errors="surrogatepass")


def _unpack(block: bytes) -> Columns:
    columns: Columns = json.loads(block, object_hook=_untagged)
    return columns


def _tagged(cell: datetime.date | datetime.time | datetime.timedelta) -> dict[str, object]:
    if isinstance(cell, datetime.timedelta):
        return {"timedelta": [cell.days, cell.seconds, cell.microseconds]}
    name = next(name for name, kind in _MOMENTS.items() if isinstance(cell, kind))
    return {name: cell.isoformat()}


def _untagged(tagged: dict[str, Any]) -> Any:
    [(kind, value)] = tagged.items()
    if kind == "timedelta":
        return datetime.timedelta(*value)
    return _MOMENTS[kind].fromisoformat(value)
