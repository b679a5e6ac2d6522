"""Gives each column of an export one type, for the formats that have types."""

import datetime
import json
import math
import re
from collections.abc import Iterator
from typing import Any

from algui.files.exports.table import LabeledTable
from algui.pools.cells import CONFIDENCE, is_missing
from algui.pools.items import Cell

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
# Not 007, and no more digits than a float keeps: those are codes, and must stay as typed.
_NUMBER = {
    mark: re.compile(rf"-?(?:0|[1-9][0-9]{{0,14}})([{mark}][0-9]+)?([eE][-+]?[0-9]{{1,2}})?")
    for mark in ".,"
}


class TypedTable:
    """A table whose text is read as numbers or vectors, in the columns where all of it can be.

    An empty cell is None. So is a mark such as NA, outside columns of text.
    """

    def __init__(self, table: LabeledTable) -> None:
        self._table = table
        suffixes = set(map(str.casefold, table.source.suffixes if table.source else ()))
        self.from_json = bool(suffixes & _JSON_SUFFIXES)
        self._text_is_meant = self.from_json or ".parquet" in suffixes
        self.header = _distinct(table.header)
        found: list[set[type]] = [set() for _ in table.header]
        for columns in table.blocks(0.0, 0.4):
            for place, cells in enumerate(columns):
                if str not in found[place]:
                    found[place].update(type(self._value(place, cell)) for cell in cells)
        self.types = [_common(types - {type(None)}) for types in found]
        """For each column: str, bool, int, float, list (of numbers), or a type of ``datetime``."""
        if CONFIDENCE in table.header:
            self.types[table.header.index(CONFIDENCE)] = float

    def blocks(self) -> Iterator[list[list[Any]]]:
        """Some rows at a time, by column. A column of type str keeps its cells as they are."""
        for columns in self._table.blocks(0.4, 1.0):
            yield [
                [None if cell == "" else cell for cell in cells]
                if self.types[place] is str
                else [self._value(place, cell) for cell in cells]
                for place, cells in enumerate(columns)
            ]

    def _value(self, place: int, cell: Cell) -> object:
        table = self._table
        if type(cell) is int and abs(cell) >= 2**63:
            return str(cell)
        if not isinstance(cell, str) or not cell:
            return None if cell == "" else cell
        if place not in table.may_be_numbers:
            return cell
        found = _NUMBER[table.items.decimal_mark].fullmatch(cell.strip())
        if found and not self._text_is_meant and (place in table.features or not found[2]):
            return float(found[0].replace(",", ".")) if found[1] or found[2] else int(found[0])
        if cell.startswith("["):
            return _vector(cell) or cell
        return None if is_missing(cell) else cell


def _vector(text: str) -> list[float] | None:
    try:
        values = json.loads(text)
        numeric = all(type(value) in (int, float) and math.isfinite(value) for value in values)
    except (ValueError, RecursionError, OverflowError):
        return None
    return values if numeric else None


def _common(types: set[type]) -> type:
    if types == {int, float}:
        return float
    if types == {datetime.date, datetime.datetime}:
        return datetime.datetime
    return types.pop() if len(types) == 1 else str


def _distinct(header: tuple[str, ...]) -> list[str]:
    """Keys must differ, so a name that comes again gets its column's number."""
    names: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        while name in names or not name:
            name = f"{name} {number}" if name else f"column {number}"
        names[name] = None
    return list(names)
