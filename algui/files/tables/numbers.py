"""Turns columns of cells into numbers, without guessing where a comma or a point is in doubt."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from algui.arrays import Floats
from algui.errors import InputError
from algui.files.tables.sheet_data import Sheet
from algui.pools.cells import is_infinite, is_missing, is_number, number, quoted
from algui.pools.items import Cell
from algui.progress import Progress, silent

_PLAIN = {mark: re.compile(f"[-+0-9eE {mark}]*") for mark in ".,"}
_MARK_NAMES = {".": "point", ",": "comma"}


def decimal_marks(sheet: Sheet, columns: Sequence[int]) -> list[str]:
    """Each column's decimal mark: as given, or as the column shows, or as the others show."""
    if sheet.layout.decimal:
        return [sheet.layout.decimal] * len(columns)
    shown = {column: _shown_mark(sheet.sample[column]) for column in {*sheet.numeric, *columns}}
    doubtful: dict[int, int] = {}
    unsettled = {column for column in columns if not shown[column]}
    for start, cells in sheet.rows.chunks() if unsettled else ():
        for column in list(unsettled):
            if mark := _shown_mark(cells[column]):
                shown[column] = mark
                unsettled.remove(column)
            elif (row := _doubtful_row(cells[column], sheet.layout.delimiter)) is not None:
                doubtful.setdefault(column, start + row)
    others = {mark for mark in shown.values() if mark}
    if len(others) != 1:
        for column in sorted(unsettled & doubtful.keys()):
            cell = sheet.rows[doubtful[column]][column]
            raise InputError(
                f"{sheet.place(doubtful[column], column)}: {quoted(cell)} could mean "
                f"{number(cell, '.'):g} or {number(cell, ','):g}. Set the decimal mark (--decimal)."
            )
    default = others.pop() if len(others) == 1 else "."
    return [shown[column] or default for column in columns]


def read_numbers(
    sheet: Sheet, columns: Sequence[int], marks: Sequence[str], progress: Progress = silent
) -> Floats:
    """The (rows, columns) values, with NaN for the missing ones."""
    values = np.empty((len(sheet.rows), len(columns)))
    for start, chunk in sheet.rows.chunks():
        progress(start / len(values))
        for place, (column, mark) in enumerate(zip(columns, marks, strict=True)):
            cells = chunk[column]
            values[start : start + len(cells), place] = _plain(cells, mark) or [
                _value(sheet, row, column, cell, mark) for row, cell in enumerate(cells, start)
            ]
    return values


def _plain(cells: list[Any], mark: str) -> list[float] | None:
    """The quick way, for text that ``float`` reads as it was meant."""
    with suppress(TypeError, ValueError):
        if _PLAIN[mark].fullmatch("".join(cells)):
            pointed = cells if mark == "." else (cell.replace(",", ".") for cell in cells)
            values = [float(cell or "nan") for cell in pointed]
            return None if math.inf in values or -math.inf in values else values
    return None


def _value(sheet: Sheet, row: int, column: int, cell: Cell, mark: str) -> float:
    value = number(cell, mark)
    if value is not None and math.isfinite(value):
        return value
    if is_missing(cell):
        return math.nan
    if value is not None or is_infinite(cell):
        cause = "is infinite, and only finite numbers will do."
    elif is_number(cell):
        cause = (
            f"is not a number with a decimal {_MARK_NAMES[mark]}. "
            "Correct it, or set the decimal mark (--decimal)."
        )
    else:
        cause = f"is not a number. {_advice(sheet, row, column)}".strip()
    raise InputError(f"{sheet.place(row, column)}: {quoted(cell)} {cause}")


def _advice(sheet: Sheet, row: int, column: int) -> str:
    """The option that leaves out a row of words, if it stands at an edge of the table."""
    if sheet.keyed or column not in sheet.numeric or any(map(is_number, sheet.rows[row][column:])):
        return "Correct it, or choose other features (--columns)."
    rest, header = len(sheet.rows) - row, sheet.layout.header
    first = next((n for n, cells in enumerate(sheet.rows) if any(map(is_number, cells))), 0)
    if row < first and not header:
        return f"If this line is the header, say so (--header {sheet.lines[row]})."
    if row < first:
        start = sheet.lines[first]
        return f"If the rows start at line {start}, say so (--header {header} --skip {start - 1})."
    if rest == 1 or (row and sheet.lines[row] > sheet.lines[row - 1] + 1):
        return f"If the table ends above this line, say so (--footer {rest + sheet.footer})."
    return "Correct it, or choose other features (--columns)."


def _marked(cells: list[Cell]) -> Iterable[tuple[int, str]]:
    return ((n, c) for n, c in enumerate(cells) if type(c) is str and ("," in c or "." in c))


def _shown_mark(cells: list[Cell]) -> str | None:
    """The mark of the first cell that is a number under only one of the two."""
    for _, cell in _marked(cells):
        fitting = [mark for mark in ".," if number(cell, mark) is not None]
        if len(fitting) == 1:
            return fitting[0]
    return None


def _doubtful_row(cells: list[Cell], delimiter: str | None) -> int | None:
    """1,234 is always in doubt; 1.234 only between semicolons and beside whole numbers."""
    doubts_points = delimiter == ";" and any(str(cell).strip().isdecimal() for cell in cells)
    marked = _marked(cells)
    return next((n for n, c in marked if ("," in c or doubts_points) and is_number(c)), None)
