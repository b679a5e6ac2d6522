"""The kinds of array that pass between packages."""

from collections.abc import Iterable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algui.errors import InputError

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Labels = NDArray[np.signedinteger[Any]]
"""Classes by number from 0, or ``UNKNOWN``. With two classes, 1 is positive and 0 is negative."""
Masses = NDArray[Any]
"""Exact as int64, or as Python integers where int64 is too small; otherwise float64."""

UNKNOWN = -1

_Array = TypeVar("_Array", bound=NDArray[Any])


def label_type(classes: int) -> type[np.signedinteger[Any]]:
    """The type of the labels of so many classes."""
    return np.int8 if classes <= 2 else np.int16


def frozen(array: _Array) -> _Array:
    """Mark an array that nobody else holds as read-only, and return it."""
    array.flags.writeable = False
    return array


def rectangular(rows: ArrayLike) -> NDArray[Any]:
    """A user's rows as an array, or an ``InputError`` that names the first of another length."""
    try:
        return np.asarray(rows)
    except ValueError:
        sizes = [np.size(np.array(row, object)) for row in cast(Iterable[object], rows)]
    odd = next((row for row, size in enumerate(sizes) if size != sizes[0]), None)
    if odd is None:
        raise InputError("Each row must be a flat list of numbers.")
    raise InputError(f"The rows differ in length: {sizes[0]} in row 0, {sizes[odd]} in row {odd}.")
