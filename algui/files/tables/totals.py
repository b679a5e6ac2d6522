"""Finds rows that add up other rows. Their numbers decide, since a name alone may be data."""

import math
import re
from collections.abc import Sequence

from algui.files.tables.edges import is_set_off
from algui.pools.cells import any_number, is_missing, is_number, number
from algui.pools.items import Cell
from algui.pools.rows import PackedRows, Row

MOST_ROWS = 100_000
"""Longer tables are written by programs, and adding them up would slow their reading."""

_STEMS = ("total", "summe", "gesamt")
_NAME = re.compile(r"(sub-?|grand )?totals?\b.{0,20}|(zwischen)?summe:?|(ins)?gesamt:?")
_MOST_COLUMNS = 2
_LEAST_TERMS = 4
"""Without a name, a sum of fewer terms may well be chance: 1, 2, 3."""
_ROUNDING = 0.002
"""A total may be of values that had more digits than the file shows."""


def find_totals(
    rows: PackedRows, lines: Sequence[int], numeric: Sequence[int]
) -> tuple[list[int], list[int]]:
    """The rows that look like totals and add up, and those that do only one of the two."""
    last = len(rows) - 1
    if not 2 <= last < MOST_ROWS or not numeric:
        return [], []
    named = {row for row in rows.holding(_STEMS) if _is_named(rows[row])}
    bottom, above = rows[last], rows[last - 1]
    gap = is_set_off([(lines[row], list(rows[row])) for row in range(last - 2, last + 1)])
    set_off = gap or sum(map(is_missing, bottom)) > sum(map(is_missing, above))
    larger = sum(_size(a) > 2 * _size(b) > 0 for a, b in zip(bottom, above, strict=True)) > 1
    suspects = named | {last} if set_off or larger else named
    sums = {row for mark in ".," for row in _sums(rows, suspects, named, numeric, mark)}
    sure = sums if set_off else sums & named
    lone = {last} if gap and lines[last - 1] - lines[0] == last - 1 else set()
    return sorted(sure), sorted((sums | named | lone) - sure)


def _is_named(cells: Row) -> bool:
    """Whether a row is numbers under the name of a total."""
    words = (cell for cell in cells if not is_missing(cell) and not is_number(cell))
    return any(_NAME.fullmatch(str(cell).strip().lower()) for cell in cells) and len([*words]) == 1


def _size(cell: Cell) -> float:
    return abs(any_number(cell) or 0)


def _sums(
    rows: PackedRows, suspects: set[int], named: set[int], numeric: Sequence[int], mark: str
) -> set[int]:
    """The suspects that hold the sums since the last such row, or of all rows above them."""
    places = [p for p in numeric if any(_size(rows[row][p]) for row in suspects)][:_MOST_COLUMNS]
    if not any(number(rows[row][place], mark) for row in suspects for place in places):
        return set()
    found: set[int] = set()
    whole = section = [0.0] * len(places)
    terms = 0
    for row, cells in enumerate(rows):
        values = [number(cells[place], mark) or 0.0 for place in places]
        enough = row in suspects and all(values) and terms >= (2 if row in named else _LEAST_TERMS)
        if enough and (_same(values, section) or _same(values, whole)):
            found.add(row)
            section = [0.0] * len(places)
        else:
            terms += all(values)
            whole, section = (list(map(sum, zip(s, values, strict=True))) for s in (whole, section))
    return found


def _same(values: list[float], sums: list[float]) -> bool:
    return all(math.isclose(a, b, rel_tol=_ROUNDING) for a, b in zip(values, sums, strict=True))
