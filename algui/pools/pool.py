"""The pool: the rows to be labeled, and the distinct points among them."""

import copy
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algui.arrays import Floats, Indices, frozen
from algui.display import Displayed
from algui.errors import InputError, TooLargeError
from algui.pools.coordinates import as_coordinates
from algui.pools.duplicates import first_equal_row
from algui.pools.items import Items
from algui.pools.labelings import Table
from algui.progress import Progress, silent

if TYPE_CHECKING:
    from algui.pools.encoders.embedding import Encoder
    from algui.pools.encoders.fitted import Encoding

MAX_ROWS = 5_000_000
MAX_COLUMNS = 4_096
MAX_VALUES = 400_000_000

_Value = TypeVar("_Value")
_Scalar = TypeVar("_Scalar", bound=np.generic)


class Shape(StrEnum):
    """Where a pool's points may be placed while it is edited."""

    PLANE = "plane"
    CIRCLE = "circle"
    LINE = "line"


@dataclass(frozen=True, kw_only=True)
class About:
    """A pool's name, its origin, and its default settings."""

    name: str = ""
    note: str = ""
    """A sentence or two for the user, such as a credit or what an example shows."""
    shape: Shape = Shape.PLANE
    classes: tuple[str, ...] = ("negative", "positive")
    hypotheses: str | None = None
    """The class to use when the settings name none."""
    prior: str | None = None
    """The prior to use when the settings name none."""
    source: Path | None = None
    """The table that the pool was read from, as an absolute path. Nothing may overwrite it."""


class Pool(Displayed):
    """The rows to label, as coordinates. Immutable.

    A row with a missing coordinate (NaN or None) is unusable and keeps its place. Rows at one
    position are one point. Points are numbered in the order of their first rows.

    Parameters
    ----------
    points : array-like of shape (rows, features)
        Real numbers, which are stored as 64-bit floats. If that rounds one, a warning says so.
    columns : sequence of str, optional
        A name for each feature.
    about, items, table, encoding, notes : optional
        Set by `read_pool` and the ``from_`` methods.

    Attributes
    ----------
    coordinates : ndarray of shape (rows, features)
        Read-only.
    columns : tuple of str
        A name for each coordinate.
    encoding : Encoding or None
        How texts, pictures or mixed columns became coordinates. None if they are plain numbers.
    notes : tuple of str
        What was left out or guessed when the pool was made.

    See Also
    --------
    from_texts, from_images, from_table, read_pool

    Examples
    --------
    >>> pool = Pool([[0, 0], [1, None], [2, 1], [0, 0]])
    >>> len(pool), len(pool.points), pool.unusable_rows.tolist()
    (4, 2, [1])
    """

    def __init__(
        self,
        points: ArrayLike,
        columns: Sequence[str] | None = None,
        *,
        about: About | None = None,
        items: Items | None = None,
        table: Table | None = None,
        encoding: "Encoding | None" = None,
        notes: Iterable[str] = (),
    ) -> None:
        self.coordinates = frozen(as_coordinates(points, check_pool_size))
        self._describe(columns, about, items, table, encoding, notes)

    def _describe(
        self,
        columns: Sequence[str] | None,
        about: About | None,
        items: Items | None,
        table: Table | None,
        encoding: "Encoding | None",
        notes: Iterable[str],
    ) -> None:
        rows, width = self.coordinates.shape
        if table is None and not width:
            raise InputError("A pool needs at least one column.")
        if columns is None:
            columns = default_columns(width)
        if len(columns) != width:
            raise InputError(f"There are {width} columns but {len(columns)} column names.")
        if items is not None and len(items.rows) != rows:
            raise InputError(f"There are {rows:,} rows of features but {len(items.rows):,} items.")
        if encoding is not None and sum(part.width for part in encoding.parts) != width:
            raise InputError(f"The encoding does not fit the pool's {width} columns.")
        self.columns = tuple(columns)
        self.about = about or About()
        self.items = items
        self.table = table
        """The hypothesis class of a pool without geometry, whose rows are the table's queries."""
        self.encoding = encoding
        self.notes = tuple(notes)

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str | None],
        *,
        encoder: "Encoder" = None,
        missing: str | None = None,
        executor: Executor | None = None,
        progress: Progress = silent,
    ) -> "Pool":
        """Make a pool with a row for each text.

        Parameters
        ----------
        texts : iterable of str
            Of any length. None and blank texts are missing.
        encoder : str, path or callable, optional
            By default all-MiniLM-L6-v2, which knows English and is downloaded once (91 MB).
            ``"words"`` needs no download and suits any language. Also an ONNX model's name on the
            Hugging Face Hub or its folder, or a function from a list of texts to an array.
        missing : {"fill", "skip"}, optional
            A missing text gets the mean vector or, with ``"skip"``, makes its row unusable.
        executor : concurrent.futures.Executor, optional
            Where to encode, such as a Dask client's ``get_executor()``. By default, on all cores.
        progress : callable, optional
            Called with the share done, from 0 to 1. It may raise, which cancels the work.

        Returns
        -------
        Pool

        Examples
        --------
        >>> pool = Pool.from_texts(["good food", "slow service", "good food"], encoder="words")
        >>> len(pool), len(pool.points)
        (3, 2)
        """
        from algui.pools.frames import pool_of_list
        from algui.pools.kinds import ColumnKind

        options = {"missing": missing, "executor": executor, "progress": progress}
        return pool_of_list(texts, ColumnKind.TEXT, encoder=encoder, **options)

    @classmethod
    def from_images(
        cls,
        paths: Iterable[str | os.PathLike[str] | None],
        *,
        encoder: "Encoder" = None,
        missing: str | None = None,
        executor: Executor | None = None,
        progress: Progress = silent,
    ) -> "Pool":
        """Make a pool with a row for each picture.

        Parameters
        ----------
        paths : iterable of str or path
            A picture that cannot be read is named in `notes` and a warning. Its row is unusable.
        encoder : str, path or callable, optional
            By default DINOv2-small, which is downloaded once (88 MB). ``"pixels"`` needs no
            download. Also an ONNX model's name on the Hugging Face Hub or its folder, or a function
            from a list of paths to an array.
        missing, executor, progress : optional
            As in `from_texts`.

        Returns
        -------
        Pool
        """
        from algui.pools.frames import pool_of_list
        from algui.pools.kinds import ColumnKind

        options = {"missing": missing, "executor": executor, "progress": progress}
        return pool_of_list(paths, ColumnKind.PICTURE, encoder=encoder, **options)

    @classmethod
    def from_table(
        cls,
        table: Any,
        columns: Sequence[str] | None = None,
        *,
        encoder: "Encoder" = None,
        missing: str | None = None,
        executor: Executor | None = None,
        progress: Progress = silent,
    ) -> "Pool":
        """Make a pool of numbers, categories, booleans, dates, texts, picture paths and vectors.

        Parameters
        ----------
        table : pandas.DataFrame, dict of columns, or list of dicts
        columns : sequence of str, optional
            The columns to learn from. By default, all that are not ids or empty: leave out any that
            holds the answers.
        missing : {"fill", "skip"}, optional
            Whether a gap is filled, or makes its row unusable. By default it is filled, unless all
            the columns are numbers.
        encoder, executor, progress : optional
            As in `from_texts` and `from_images`.

        Returns
        -------
        Pool

        Examples
        --------
        >>> Pool.from_table({"age": [31, None, 58], "member": [True, False, True]}).columns
        ('age', 'age is missing', 'member=false', 'member=true')
        """
        from algui.pools.frames import pool_of_table

        options = {"missing": missing, "executor": executor, "progress": progress}
        return pool_of_table(table, columns, encoder=encoder, **options)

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
        """Make a copy with some things changed.

        Parameters
        ----------
        points : array-like, optional
            Other coordinates. Without them, the copy shares this pool's.
        **changes
            Other values for the constructor's keywords.

        Returns
        -------
        Pool
        """
        names = ("columns", "about", "items", "table", "encoding", "notes")
        fields = {name: getattr(self, name) for name in names} | changes
        if points is not None or fields["table"] is not self.table:
            return Pool(self.coordinates if points is None else points, **fields)
        twin = copy.copy(self)
        twin._describe(**fields)
        return twin

    @property
    def has_geometry(self) -> bool:
        """Whether the rows have positions. The queries of a table of hypotheses have none."""
        return self.table is None

    @property
    def is_real_data(self) -> bool:
        """Whether the rows stand for real items, unlike drawn points or a table of hypotheses."""
        return self.has_geometry and (self.items is not None or self.about.source is not None)

    def check_movable(self) -> None:
        """Raise `InputError` if the coordinates were encoded, since no cell could follow a move."""
        if self.encoding is not None:
            raise InputError(
                "These points cannot be moved or added by hand, since their coordinates were "
                "computed from the rows' cells."
            )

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
        leader = first_equal_row(self.coordinates) if self.table is None else rows
        leads = leader == rows
        leads[self.unusable_rows] = False
        point_of_row = (np.cumsum(leads) - 1)[leader]
        point_of_row[self.unusable_rows] = -1
        return frozen(np.flatnonzero(leads)), frozen(point_of_row)


def default_columns(width: int) -> tuple[str, ...]:
    """The names of an array's columns."""
    return tuple("xyz"[:width] if width <= 3 else [str(n + 1) for n in range(width)])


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
