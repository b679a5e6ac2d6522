"""Turns the numbers that a caller gives into a pool's coordinates, or says what is wrong."""

import math
import warnings
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algui.arrays import Floats, rectangular
from algui.errors import InputError

_EXACT = (int, np.integer, Fraction, Decimal)


class _Adopted(np.ndarray[Any, np.dtype[np.float64]]):
    """Marks coordinates that a pool may keep without a copy."""


def adopted(coordinates: Floats) -> Floats:
    """Hand a new array over to the pool that is made of it, which saves a copy."""
    return coordinates.view(_Adopted)


def as_coordinates(points: ArrayLike, check_size: Callable[[int, int], None]) -> Floats:
    """A new (rows, features) array of finite floats, with NaN for what is missing.

    ``check_size`` gets that shape, and may refuse it before anything is copied.
    """
    if hasattr(points, "toarray"):
        raise InputError("A sparse matrix cannot be a pool. Pass its .toarray() instead.")
    given = rectangular(points)
    if given.ndim == 1:
        given = given.reshape(-1, 1) if len(given) else np.empty((0, 2))
    if given.ndim != 2:
        raise InputError(f"Points must be (rows, features), but their shape is {given.shape}.")
    check_size(*given.shape)
    if given.dtype.kind in "cmMV":
        raise InputError(f"Coordinates must be real numbers, not {given.dtype}.")
    if given.dtype == object and hasattr(points, "isna"):  # pandas has its own missing value.
        given = np.where(np.reshape(points.isna(), given.shape), np.nan, given)
    try:
        values = np.array(
            given, np.float64, order="C", copy=not isinstance(points, _Adopted) or None
        )
    except (TypeError, ValueError, OverflowError):
        raise _first_bad_cell(given) from None
    if isinstance(points, np.ma.MaskedArray):
        values[np.ma.getmaskarray(points).reshape(values.shape)] = np.nan
    if np.isinf(values).any():
        row, column = np.argwhere(np.isinf(values))[0]
        raise InputError(f"Row {row}, column {column + 1} is infinite; coordinates must be finite.")
    if given.dtype == object:
        warn_if_rounded(((r, c, cell) for (r, c), cell in np.ndenumerate(given)), stacklevel=3)
    elif given.dtype.kind in "iu":
        large = np.argwhere(np.abs(values) >= 2**53)
        warn_if_rounded(((row, column, given[row, column]) for row, column in large), stacklevel=3)
    values += 0.0  # Turns -0.0 into 0.0, so that equal positions have equal bytes.
    return values


def warn_if_rounded(cells: Iterable[tuple[int, int, Any]], stacklevel: int) -> None:
    """Warn of the first exact number that is neither its float nor that float's short decimal.

    Each cell comes as (row, column, value). ``stacklevel`` counts from the caller.
    """
    for row, column, cell in cells:
        if type(cell) is float or not isinstance(cell, _EXACT):
            continue
        exact = int(cell) if isinstance(cell, np.integer) else cell
        try:
            value = float(exact)
        except OverflowError:
            continue
        if math.isfinite(value) and exact != value and Fraction(exact) != Fraction(repr(value)):
            warnings.warn(
                f"Row {row}, column {column + 1}: {cell} was rounded to {value!r}, so points "
                "that lay on one line may no longer do so. Scale them to small whole numbers.",
                stacklevel=stacklevel + 1,
            )
            return


def _first_bad_cell(given: np.ndarray[Any, Any]) -> InputError:
    for (row, column), cell in np.ndenumerate(given):
        try:
            float(np.nan if cell is None else cell)
        except (TypeError, ValueError, OverflowError):
            return InputError(f"Row {row}, column {column + 1} is {str(cell)!r}, not a number.")
    return InputError("Coordinates must be numbers.")
