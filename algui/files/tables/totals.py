"""Finds rows that sum up other rows. Their numbers decide, since a name alone may be data."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from algui.arrays import Floats
from algui.files.tables.edges import TAIL_ROWS, is_set_off
from algui.pools.cells import is_missing, is_number, key, number
from algui.pools.rows import PackedRows, Row

_MOST_ROWS = 100_000
"""Longer tables are written by programs, and are searched for totals only at their end."""
_MOST_COLUMNS = 6
_TOTAL = r"(sub-?|grand )?totals?\b.{0,20}|sum|(zwischen)?summe|(ins)?gesamt"
_STATISTICS: dict[str, list[Callable[[Floats], Any]]] = {
    _TOTAL: [np.sum],
    r"mean|average|avg": [np.mean],
    r"median": [np.median],
    r"sd|std|st\.? ?dev": [np.std, lambda v: v.std(ddof=1)],
    r"se": [lambda v: v.std(ddof=1) / len(v) ** 0.5],
    r"variance": [np.var, lambda v: v.var(ddof=1)],
    r"min(imum)?": [np.min],
    r"max(imum)?": [np.max],
    r"count|n": [len],
}
_FIRST_NAMES = list(_STATISTICS)[:3]
"""Max may be a person with the largest values, so the others count only below one of these."""


def find_totals(
    rows: PackedRows, lines: Sequence[int], numeric: Sequence[int]
) -> tuple[list[int], list[int]]:
    """The rows whose numbers show them to be totals or statistics, and those that only look so."""
    last = len(rows) - 1
    if last < 2 or not numeric:
        return [], []
    searched = set(range(max(2, last - TAIL_ROWS), last + 1))
    searched |= set(rows.holding(("total", "summe", "gesamt")) if last < _MOST_ROWS else ())
    names = {row: name for row in searched if (name := _name(rows[row]))}
    gap = is_set_off([(lines[row], list(rows[row])) for row in range(last - 2, last + 1)])
    sparse = sum(map(is_missing, rows[last])) > sum(map(is_missing, rows[last - 1]))
    # Without a name, a sum of few terms may well be chance: 1, 2, 3.
    unnamed = (gap or sparse) and 4 <= last < _MOST_ROWS and last not in names
    suspects = names | ({last: _TOTAL} if unnamed else {})
    found: list[int] = []
    for mark in ".," if suspects else "":
        found = found or _confirmed(rows, suspects, numeric[:_MOST_COLUMNS], mark, not unnamed)
    doubtful = {row for row in names if names[row] in _FIRST_NAMES and row >= last - TAIL_ROWS}
    doubtful |= {last} if gap and lines[last - 1] - lines[0] == last - 1 else set()
    return found, sorted(doubtful.difference(found))


def _name(cells: Row) -> str | None:
    """The statistic that a row of numbers is named after."""
    words = [key(cell) for cell in cells if not is_missing(cell) and not is_number(cell)]
    named = (name for name in _STATISTICS if re.fullmatch(f"({name})[.:]?", words[0]))
    return next(named, None) if len(words) == 1 else None


def _confirmed(
    rows: PackedRows, suspects: dict[int, str], places: Sequence[int], mark: str, named: bool
) -> list[int]:
    """The suspects that hold their statistic of all rows above, or of those since the last one."""
    values = np.array([[number(cells[p], mark) for p in places] for cells in rows], float)
    found: list[int] = []
    for row, name in sorted(suspects.items()):
        if name not in _FIRST_NAMES and row - 1 not in found[-1:]:
            continue
        shown, values[row] = values[row].copy(), np.nan
        starts = {0, found[-1] if found else 0}
        least = 2 if named or row < len(rows) - 1 else 4
        if any(_holds(name, shown, values[start:row], least) for start in starts):
            found.append(row)
        else:
            values[row] = shown
    return found


def _holds(name: str, shown: Floats, above: Floats, least_terms: int) -> bool:
    """Whether each shown number is the statistic of its column, as far as it shows digits."""
    for value, column in zip(shown.tolist(), above.T, strict=True):
        if np.isnan(value):
            continue
        terms = column[np.isfinite(column)]
        if np.count_nonzero(terms) < least_terms and (value or len(terms) < 2):
            return False
        digits = len(repr(value).partition(".")[2].rstrip("0"))
        slack = max(0.002 * abs(value), 0.51 * 10.0**-digits if digits else 0)
        with np.errstate(all="ignore"):
            if not any(abs(value - of(terms)) <= slack for of in _STATISTICS[name]):
                return False
    return bool(np.nan_to_num(shown).any())
