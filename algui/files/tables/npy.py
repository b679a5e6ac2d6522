"""Reads NumPy's ``.npy`` arrays. Pickles are never loaded."""

import tokenize
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algui.errors import InputError
from algui.files.atomic import explained

_WINDOWS_CANNOT_MAP = 8
"""Windows says "not enough memory" when it is asked to map more bytes than a file has."""


def is_npy(path: str | Path) -> bool:
    """Whether a file is an array, by its name or its first bytes."""
    if Path(path).suffix.casefold() == ".npy":
        return True
    with explained(path, "read"):
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            return file.read(6) == np.lib.format.MAGIC_PREFIX


def open_npy(path: str | Path) -> NDArray[Any]:
    """A (rows, columns) array of real numbers, mapped but not yet read."""
    try:
        with explained(path, "read"):
            array = _mapped(path)
    except InputError:
        raise
    except (ValueError, OverflowError, SyntaxError, tokenize.TokenError) as error:
        if "Python objects" in str(error):
            raise InputError(
                f"{path} holds pickled Python objects, which could run code and are never loaded. "
                "Save a plain array of numbers."
            ) from None
        raise InputError(f"{path} is damaged, or is not an npy array ({error}).") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{path} holds {array.dtype}; features must be real numbers.")
    if array.ndim not in (1, 2):
        raise InputError(f"{path} has the shape {array.shape}; it must be (rows, features).")
    return array[:, None] if array.ndim == 1 else array


def _mapped(path: str | Path) -> NDArray[Any]:
    try:
        return np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        if getattr(error, "winerror", None) == _WINDOWS_CANNOT_MAP:
            raise ValueError("it is shorter than its header says") from None
        raise
