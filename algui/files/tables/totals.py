"""Finds rows that sum up other rows. Their numbers decide, since a name alone may be data."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from algui.arrays import Floats
from algui.files.tables.edges import TAIL_ROWS, has_gap
from algui.files.tables.sheet_data import Sheet
from algui.pools.cells import is_missing, is_number, key, number
from algui.pools.rows import Row

_MOST_ROWS = 100_000
"""Longer tables are written by programs, and are searched for totals only at their end."""
_MOST_COLUMNS = 6
_TOTAL = r"(sub-?|grand )?totals?\b.{0,20}|sum|(zwischen)?summe|(ins)?gesamt"
_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    _TOTAL: np.sum,
    r"mean|average|avg": np.mean,
    r"median": np.median,
    r"sd|std|st\.? ?dev": lambda v: [v.std(), v.std(ddof=1)],
    r"se": lambda v: v.std(ddof=1) / len(v) ** 0.5,
    r"variance": lambda v: [v.var(), v.var(ddof=1)],
    r"min(imum)?": np.min,
    r"max(imum)?": np.max,
    r"count|n": len,
}
_FIRST_NAMES = list(_STATISTICS)[:3]
"""Max may be a person with the largest values, so the others count only below one of these."""


def find_totals(sheet: Sheet) -> tuple[list[int], list[int]]:
    """The rows whose numbers show them to be totals or statistics, and those that only look so."""
    rows, last = sheet.rows, len(sheet.rows) - 1
    if last < 2 or not sheet.numeric:
        return [], []
    searched = {*range(max(2, last - TAIL_ROWS), last + 1)}
    searched |= {*rows.holding(("total", "summe", "gesamt"))} if last < _MOST_ROWS else set()
    names = {row: name for row in sorted(searched) if (name := _name(rows[row], sheet))}
    doubtful = {row for row, name in names.items() if name in _FIRST_NAMES}
    end = [(sheet.lines[row], list(rows[row])) for row in range(last - 2, last + 1)]
    set_off = [has_gap(*pair) for pair in pairwise(end)] == [False, True]
    sparse = sum(map(is_missing, rows[last])) > sum(map(is_missing, rows[last - 1]))
    unnamed = {last: ""} if (set_off or sparse) and last < _MOST_ROWS else {}
    found: list[int] = []
    for mark in ".," if doubtful or unnamed else "":
        found = found or _confirmed(sheet, unnamed | names, mark)
    return found, sorted((doubtful | ({last} if set_off else set())).difference(found))


def _name(cells: Row, sheet: Sheet) -> str | None:
    """The statistic that a row of numbers is named after."""
    words = [(p, c) for p, c in enumerate(cells) if not is_missing(c) and not is_number(c)]
    if len(words) != 1:
        return None
    [(place, word)] = words
    name = next((name for name in _STATISTICS if re.fullmatch(f"({name})[.:]?", key(word))), None)
    if name in (None, _TOTAL):
        return name
    # A row that is rated "Average" may well hold the mean. A rating recurs, or follows the numbers.
    return (
        None if any(map(is_number, cells[:place])) or sheet.sample[place].count(word) > 1 else name
    )


def _confirmed(sheet: Sheet, suspects: dict[int, str], mark: str) -> list[int]:
    """The suspects that hold their statistic of the rows since the last suspect, or of all."""
    places, found = sheet.numeric[:_MOST_COLUMNS], [-2]
    values = np.array([[number(cells[p], mark) for p in places] for cells in sheet.rows], float)
    for before, row in pairwise([-1, *sorted(suspects)]):
        name = suspects[row]
        starts = {before + 1, 0} if row + TAIL_ROWS >= len(values) else {before + 1}
        may_count = name in ("", *_FIRST_NAMES) or row - 1 == found[-1]
        # Under the wrong decimal mark, only the whole numbers would be compared.
        may_count &= sum(is_number(sheet.rows[row][p]) for p in places) == sum(values[row] < np.inf)
        if may_count and any(_holds(name, values[row], values[start:row]) for start in starts):
            found.append(row)
            values[row] = np.nan
    return found[1:]


def _holds(name: str, shown: Floats, above: Floats) -> bool:
    """Whether each shown number is the statistic of its column, as far as it shows digits."""
    for value, column in zip(shown[~np.isnan(shown)], above.T[~np.isnan(shown)], strict=True):
        terms = column[np.isfinite(column)]
        # Without a name, a sum of few terms may well be chance: 1, 2, 3.
        if np.count_nonzero(terms) < (2 if name else 4) and (value or len(terms) < 2):
            return False
        digits = len(repr(float(value)).partition(".")[2].rstrip("0"))
        slack = abs(value) * (0.002 if name == _TOTAL else 1e-9) + 0.51 * 10.0**-digits * (
            digits > 0
        )
        with np.errstate(all="ignore"):
            if not np.any(np.abs(value - np.array(_STATISTICS[name or _TOTAL](terms))) <= slack):
                return False
    return bool(np.nan_to_num(shown).any())
