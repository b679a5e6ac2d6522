"""The pool: the rows to be labeled, and the distinct points among them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algui.arrays import Floats, Indices, frozen, rectangular
from algui.display import Displayed
from algui.errors import InputError, TooLargeError
from algui.pools.items import Items
from algui.pools.labelings import Table

MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_024
MAX_VALUES = 250_000_000
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)

_Value = TypeVar("_Value")
_Scalar = TypeVar("_Scalar", bound=np.generic)


class Shape(StrEnum):
    """Where a pool's points may be placed while it is edited."""

    PLANE = "plane"
    CIRCLE = "circle"
    LINE = "line"


@dataclass(frozen=True, kw_only=True)
class About:
    """What a pool says of itself."""

    name: str = ""
    note: str = ""
    """A sentence or two for the user, such as a credit or what an example shows."""
    shape: Shape = Shape.PLANE
    classes: tuple[str, str] = ("negative", "positive")
    hypotheses: str | None = None
    """The class to use when the settings name none."""
    prior: str | None = None
    """The prior to use when the settings name none."""
    source: Path | None = None
    """The table that the pool was read from, as an absolute path. Nothing may overwrite it."""


class Pool(Displayed):
    """Rows of coordinates, from any (rows, features) array-like. Immutable.

    A row with a missing coordinate (NaN or None) is unusable and keeps its place. Rows at one
    position are one point. Points are numbered in the order of their first rows.

    >>> pool = Pool([[0, 0], [1, None], [2, 1], [0, 0]])
    >>> len(pool), len(pool.points), pool.unusable_rows.tolist()
    (4, 2, [1])
    """

    def __init__(
        self,
        points: ArrayLike,
        *,
        columns: Sequence[str] | None = None,
        about: About | None = None,
        items: Items | None = None,
        table: Table | None = None,
    ) -> None:
        self.coordinates = frozen(_coordinates(points))
        rows, width = self.coordinates.shape
        if table is None and not width:
            raise InputError("A pool needs at least one column.")
        if columns is None:
            columns = "xyz"[:width] if width <= 3 else [str(n + 1) for n in range(width)]
        if len(columns) != width:
            raise InputError(f"There are {width} columns but {len(columns)} column names.")
        if items is not None and len(items.rows) != rows:
            raise InputError(f"There are {rows:,} rows of features but {len(items.rows):,} items.")
        self.columns = tuple(columns)
        self.about = about or About()
        self.items = items
        self.table = table
        """The hypothesis class of a pool without geometry, whose rows are the table's queries."""

    @classmethod
    def of_table(
        cls, table: Table, queries: Sequence[str] | None = None, about: About | None = None
    ) -> "Pool":
        """A pool without geometry: one row for each of the table's columns."""
        items = None
        if queries is not None:
            items = Items(header=("query",), rows=[(name,) for name in queries], id_column=0)
        return cls(np.empty((table.matrix.shape[1], 0)), about=about, items=items, table=table)

    def replace(self, points: ArrayLike | None = None, **changes: Any) -> "Pool":
        """A copy with other coordinates, or other values for the constructor's keywords."""
        kept = {name: getattr(self, name) for name in ("columns", "about", "items", "table")}
        return Pool(self.coordinates if points is None else points, **(kept | changes))

    def __len__(self) -> int:
        return len(self.coordinates)

    def __repr__(self) -> str:
        return f"<Pool of {len(self):,} rows and {len(self.columns)} columns>"

    @cached_property
    def unusable_rows(self) -> Indices:
        """The rows that lack a coordinate."""
        cells = np.flatnonzero(np.isnan(self.coordinates))
        return frozen(np.unique(cells // max(1, len(self.columns))))

    @property
    def first_row(self) -> Indices:
        """For each point, the lowest row that lies there."""
        return self._grouping[0]

    @property
    def point_of_row(self) -> Indices:
        """For each row, its point; -1 for an unusable row."""
        return self._grouping[1]

    @cached_property
    def points(self) -> Floats:
        """The distinct usable positions, as (points, features)."""
        if len(self.first_row) == len(self):
            return self.coordinates
        return frozen(self.coordinates[self.first_row])

    @cached_property
    def multiplicity(self) -> Indices:
        """For each point, how many rows lie there."""
        return frozen(np.bincount(self.point_of_row[self.point_of_row >= 0]))

    @cached_property
    def _grouping(self) -> tuple[Indices, Indices]:
        rows = np.arange(len(self))
        leader = _first_twin(self.coordinates) if self.table is None else rows
        leads = leader == rows
        leads[self.unusable_rows] = False
        point_of_row = (np.cumsum(leads) - 1)[leader]
        point_of_row[self.unusable_rows] = -1
        return frozen(np.flatnonzero(leads)), frozen(point_of_row)


def per_pool(work: Callable[[Pool], _Value]) -> Callable[[Pool], _Value]:
    """Remember a result for as long as its pool lives."""
    known: WeakKeyDictionary[Pool, _Value] = WeakKeyDictionary()

    @wraps(work)
    def remembered(pool: Pool) -> _Value:
        if pool not in known:
            known[pool] = work(pool)
        return known[pool]

    return remembered


def by_row(pool: Pool, by_point: NDArray[_Scalar], unusable: float) -> NDArray[_Scalar]:
    """A new array with each point's value at each of its rows, along the last axis."""
    if by_point.shape[-1] == len(pool):
        return by_point.copy()
    # An unusable row's point is -1, which picks the appended value.
    last = np.full((*by_point.shape[:-1], 1), unusable, by_point.dtype)
    return np.concatenate([by_point, last], axis=-1).take(pool.point_of_row, axis=-1)


def check_pool_size(rows: int, columns: int) -> None:
    """Refuse a pool that is too large, before it is read or copied."""
    TooLargeError.check(rows, MAX_ROWS, "rows")
    TooLargeError.check(columns, MAX_COLUMNS, "feature columns")
    TooLargeError.check(rows * columns, MAX_VALUES, "values (rows times columns)")


def _coordinates(points: ArrayLike) -> Floats:
    if hasattr(points, "toarray"):
        raise InputError("A sparse matrix cannot be a pool. Pass its .toarray() instead.")
    given = rectangular(points)
    if given.ndim == 1:
        given = given.reshape(-1, 1) if len(given) else np.empty((0, 2))
    if given.ndim != 2:
        raise InputError(f"Points must be (rows, features), but their shape is {given.shape}.")
    check_pool_size(*given.shape)
    if given.dtype.kind in "cmMV":
        raise InputError(f"Coordinates must be real numbers, not {given.dtype}.")
    if given.dtype == object and hasattr(points, "isna"):  # pandas has its own missing value.
        given = np.where(np.reshape(points.isna(), given.shape), np.nan, given)
    try:
        values = np.array(given, np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise _first_bad_cell(given) from None
    if isinstance(points, np.ma.MaskedArray):
        values[np.ma.getmaskarray(points).reshape(values.shape)] = np.nan
    if np.isinf(values).any():
        row, column = np.argwhere(np.isinf(values))[0]
        raise InputError(f"Row {row}, column {column + 1} is infinite; coordinates must be finite.")
    values += 0.0  # Turns -0.0 into 0.0, so that equal positions have equal bytes.
    return values


def _first_bad_cell(given: np.ndarray[Any, Any]) -> InputError:
    for (row, column), cell in np.ndenumerate(given):
        try:
            float(np.nan if cell is None else cell)
        except (TypeError, ValueError, OverflowError):
            return InputError(f"Row {row}, column {column + 1} is {str(cell)!r}, not a number.")
    return InputError("Coordinates must be numbers.")


def _first_twin(values: Floats) -> Indices:
    """For each row, the lowest row with the same bytes."""
    words = values.view(np.uint64)
    hashes = np.zeros(len(values), np.uint64)
    factors = np.random.default_rng(0).integers(2**63, size=words.shape[1], dtype=np.uint64) * 2 + 1
    step = 1 + 2**16 // words.shape[1]
    for start in range(0, len(words), step):
        block = words[start : start + step]
        hashes[start : start + step] = (block ^ (block >> 32)) @ factors
    leader = np.empty(len(values), np.intp)
    waiting = np.arange(len(values), dtype=np.int32)
    # A hash table is far quicker than a sort. The lowest row in each slot leads its twins, and
    # the rows that merely share the slot wait for another round, with other slots.
    while len(waiting):
        hashes *= _GOLDEN
        bits = len(waiting).bit_length() + 1
        slots = (hashes >> 64 - bits).view(np.int64)
        lowest = np.full(2**bits, len(values), np.int32)
        np.minimum.at(lowest, slots, waiting)
        leader[waiting] = leaders = lowest[slots]
        led = np.flatnonzero(leaders != waiting)
        differ = np.zeros(len(led), np.bool_)
        for start in range(0, len(led), step):
            some = led[start : start + step]
            pairs = words.take(waiting[some], axis=0), words.take(leaders[some], axis=0)
            differ[start : start + step] = np.not_equal(*pairs).any(axis=1)
        waiting, hashes = waiting[led[differ]], hashes[led[differ]]
    return leader
