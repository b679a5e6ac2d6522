"""Encodes numbers, dates, categories and vectors. Each column gets a variance of about 1."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algui.arrays import Bools, Floats
from algui.errors import InputError, TooLargeError
from algui.pools.cells import is_blank, is_missing, key, number, quoted
from algui.pools.dates import ISO, date_formats, seconds
from algui.pools.encoders.fitted import EncodedColumns
from algui.pools.items import Cell
from algui.pools.kinds import TRUTH_VALUES, ColumnKind, vector
from algui.pools.pool import MAX_COLUMNS, check_pool_size
from algui.pools.scale import centre_and_spread

_MOST_VALUES = 100
_ALWAYS_KEPT = 10
_LEAST_VARIANCE = 0.25
"""A category in which nearly all rows agree is not stretched further than this allows."""
_CYCLES = {86_400: "day", 604_800: "week", 31_556_952: "year"}
_CYCLE_RADIUS = 0.4


def parsed_numbers(cells: Sequence[Cell], decimal_mark: str) -> Floats:
    """A column's numbers, with NaN for any other cell."""
    return np.array([number(cell, decimal_mark) for cell in cells], np.float64)


def fit_numbers(names: Sequence[str], values: Floats) -> EncodedColumns:
    """Standardise (rows, columns) numbers. A gap gets the median, and a coordinate that says so."""
    centre, spread = centre_and_spread(values)
    median = np.array([np.median(c) if len(c) else 0 for c in (c[c == c] for c in values.T)])
    flagged = np.asarray(np.isnan(values).any(axis=0))
    if len(names) + flagged.sum() > MAX_COLUMNS:
        flagged[:] = False
    return EncodedColumns(
        kind=ColumnKind.NUMBER,
        columns=tuple(names),
        width=len(names) + int(flagged.sum()),
        arrays={"centre": centre, "spread": spread, "median": median, "flagged": flagged},
    )


def encode_numbers(part: EncodedColumns, values: Floats) -> tuple[Floats, Bools]:
    """The coordinates, and which rows have a gap."""
    gaps, arrays = ~np.isfinite(values), part.arrays
    scaled = np.where(gaps, arrays["median"], values)
    scaled -= arrays["centre"]
    scaled /= arrays["spread"]
    flags = gaps[:, arrays["flagged"].astype(bool)]
    return np.hstack([scaled, flags]), np.asarray(gaps.any(axis=1))


def fit_dates(name: str, cells: Sequence[Cell], notes: list[str]) -> EncodedColumns:
    """A date is its place in time, and in each cycle that the column spans twice."""
    formats = date_formats([cell for cell in cells if not is_missing(cell)]) or [ISO]
    if {"%m", "%d"} <= {found[:2] for found in formats}:
        first = "month" if formats[0].startswith("%m") else "day"
        notes.append(f"The dates in {name} were read with the {first} first.")
    times = _times(cells, formats[0])
    known = times[times == times]
    span = np.ptp(known) if len(known) else 0
    cycles = np.array([c for c in _CYCLES if span >= 2 * c and np.ptp(known % c) > 0], np.float64)
    part = fit_numbers([name], times)
    return replace(
        part,
        kind=ColumnKind.DATE,
        width=part.width + 2 * len(cycles),
        values=(formats[0],),
        arrays={**part.arrays, "cycles": cycles},
    )


def encode_dates(part: EncodedColumns, cells: Sequence[Cell]) -> tuple[Floats, Bools]:
    times = _times(cells, part.values[0])
    scaled, gaps = encode_numbers(part, times)
    angles = 2 * np.pi * times / part.arrays["cycles"]
    circles = np.nan_to_num(np.hstack([np.sin(angles), np.cos(angles)]))
    return np.hstack([scaled, _CYCLE_RADIUS * circles]), gaps


def fit_categories(name: str, kind: ColumnKind, cells: Sequence[Cell]) -> EncodedColumns:
    """One coordinate for each common value. Rare and new values share the origin."""
    counts = Counter(_category(cell, kind) for cell in cells).most_common()
    kept = counts[:_MOST_VALUES]
    if len(counts) > _ALWAYS_KEPT:
        kept = [pair for pair in kept if pair[1] > 1] or kept
    shares = np.array([count for _, count in kept]) / max(1, len(cells))
    return EncodedColumns(
        kind=kind,
        columns=(name,),
        width=len(kept),
        weight=float(max(shares @ (1 - shares), _LEAST_VARIANCE) ** -0.5),
        values=tuple(sorted(value for value, _ in kept)),
    )


def encode_categories(part: EncodedColumns, cells: Sequence[Cell]) -> tuple[Bools, Bools]:
    places = {value: place for place, value in enumerate(part.values)}
    found = np.array([places.get(_category(cell, part.kind), -1) for cell in cells], np.intp)
    # "None" and "NA" may well be categories, so only a blank cell is a gap.
    gaps = np.array([is_blank(cell) for cell in cells], np.bool_)
    return found[:, None] == np.arange(part.width), gaps


def parsed_vectors(name: str, cells: Sequence[Cell], width: int | None = None) -> Floats:
    """A row for each cell, of NaN if it holds no vector."""
    if width is None:
        width = next((len(found) for found in map(vector, cells) if found is not None), 0)
        TooLargeError.check(width, MAX_COLUMNS, f"numbers in each vector of {name}")
    check_pool_size(len(cells), width)
    values = np.full((len(cells), width), np.nan)
    for row, cell in enumerate(cells):
        if (found := vector(cell)) is None:
            continue
        if len(found) != width:
            raise InputError(
                f"The vectors in {name} have {width} numbers, but that of row {row} has "
                f"{len(found)}: {quoted(cell)}."
            )
        values[row] = found
    return values


def coordinate_names(part: EncodedColumns) -> list[str]:
    """Names such as "age", "age is missing", "sex=male" and "text 17"."""
    name = part.columns[0]
    if part.kind in (ColumnKind.CATEGORY, ColumnKind.BOOLEAN):
        return [f"{name}={value}" if value else f"{name} is missing" for value in part.values]
    if part.kind not in (ColumnKind.NUMBER, ColumnKind.DATE):
        return [f"{name} {place + 1}" for place in range(part.width)]
    flagged = np.flatnonzero(part.arrays["flagged"])
    cycles = [_CYCLES[int(length)] for length in part.arrays.get("cycles", ())]
    return [
        *part.columns,
        *(f"{part.columns[place]} is missing" for place in flagged),
        *(f"{name} in its {cycle} ({wave})" for wave in ("sine", "cosine") for cycle in cycles),
    ]


def _times(cells: Sequence[Cell], date_format: str) -> Floats:
    known = {cell: seconds(cell, date_format) for cell in set(cells)}
    return np.array([known[cell] for cell in cells], np.float64).reshape(-1, 1)


def _category(cell: Cell, kind: ColumnKind) -> str:
    value = key(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    if kind is ColumnKind.BOOLEAN:
        return (TRUTH_VALUES | {"1": "true", "0": "false"}).get(value, "")
    return value
