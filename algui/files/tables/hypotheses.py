"""Hypothesis classes and priors from files."""

from fractions import Fraction
from pathlib import Path

import numpy as np

from algui.arrays import Floats
from algui.errors import InputError
from algui.files.tables.columns import Header
from algui.files.tables.numbers import decimal_marks, read_numbers
from algui.files.tables.options import Layout
from algui.files.tables.sheet import read_sheet
from algui.files.tables.sheet_data import Sheet
from algui.pools.cells import is_missing, quoted
from algui.pools.labelings import Table, check_table_size
from algui.pools.pool import About, Pool
from algui.progress import Progress, silent


def table_pool(
    sheet: Sheet, columns: list[int] | None, about: About, progress: Progress = silent
) -> Pool:
    """A row for each hypothesis, a column for each query, and optional names and weights."""
    header = Header(sheet.header, sheet.name)
    name, weight = header.named("name"), header.named("weight")
    if name is None and (not sheet.header[0].strip() or 0 not in sheet.numeric) and weight != 0:
        name = 0
    if columns is None:
        others = (p for p in range(len(sheet.header)) if p not in (name, weight))
        columns = [p for p in others if sheet.header[p].strip() or p in sheet.numeric]
    if not columns or not sheet.rows:
        raise InputError(
            f"{sheet.name} needs a row for each hypothesis and a column for each query."
        )
    check_table_size(len(sheet.rows), len(columns))
    matrix = _numbers(sheet, columns, progress)
    for row, place in np.argwhere((matrix != 0) & (matrix != 1))[:1]:
        cell = sheet.rows[row][columns[place]]
        found = f"{quoted(cell)} is neither" if cell != "" else "the row is short or the cell empty"
        raise InputError(f"{sheet.place(row, columns[place])}: a table holds 0 or 1, and {found}.")
    table = Table.merged(
        matrix,
        None if weight is None else _weights(sheet, weight),
        None if name is None else [str(row[name]).strip() for row in sheet.rows],
    )
    queries = [header.title(place) for place in columns] if sheet.is_headed else None
    return Pool.of_table(table, queries, about)


def read_weights(path: str | Path) -> tuple[Fraction, ...]:
    """A custom prior: the ``weight`` column of a file, or its only column."""
    sheet = read_sheet(path, Layout())
    if len(sheet.header) > 1:
        return _weights(sheet, Header(sheet.header, sheet.name).find("weight"))
    return _weights(sheet, 0)


def _numbers(sheet: Sheet, columns: list[int], progress: Progress = silent) -> Floats:
    return read_numbers(sheet, columns, decimal_marks(sheet, columns), progress)


def _weights(sheet: Sheet, column: int) -> tuple[Fraction, ...]:
    """Decimals mean what was typed, and a fraction such as 1/3 is exact."""
    cells = [row[column] for row in sheet.rows]
    if any("/" in str(cell) and not is_missing(cell) for cell in cells):
        weights = [_fraction(str(cell)) for cell in cells]
    else:
        weights = [_fraction(repr(value)) for value in _numbers(sheet, [column])[:, 0].tolist()]
    valid = []
    for row, weight in enumerate(weights):
        if weight is None or weight < 0:
            raise InputError(
                f"{sheet.place(row, column)}: {quoted(cells[row])} is "
                f"{'not a number' if weight is None else 'negative'}; a weight is 0 or more."
            )
        valid.append(weight)
    if not any(valid):
        raise InputError(f"{sheet.name} has no weight above zero.")
    return tuple(valid)


def _fraction(text: str) -> Fraction | None:
    try:
        return Fraction(text if "/" in text else repr(float(text)))
    except (ValueError, ZeroDivisionError):
        return None
