"""What the user may say about a table. None always means: work it out."""

import codecs
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from algui.errors import InputError

SPACES = " "
"""The delimiter that stands for any run of white space."""
NO_DELIMITER = "\x1f"
"""The delimiter of a file with one column: a control character that texts do not hold."""
DELIMITERS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "space": SPACES,
    "bar": "|",
    "none": NO_DELIMITER,
}

Column = str | int
"""A header, or a number from 1. For text, a header match wins."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How the file is written."""

    encoding: str | None = None
    delimiter: str | None = None
    """One character, or a name from ``DELIMITERS``, which becomes its character."""
    quotes: bool | None = None
    """Whether double quotes enclose cells. If not, they are text like any other."""
    decimal: str | None = None
    skip: int | None = None
    """How many lines come before the table. A ``header`` among them is still used."""
    header: int | None = None
    """The line of the header, from 1; 0 if there is none."""
    footer: int | None = None
    """How many of the last rows are not data."""
    sheet: str | int | None = None
    """A workbook's sheet, by name or by number from 1."""

    def __post_init__(self) -> None:
        if self.encoding is not None:
            try:
                codecs.lookup(self.encoding)
                "a".encode(self.encoding)  # Some codecs, such as base64, are not for text.
            except (LookupError, TypeError, ValueError):
                raise InputError(
                    f"There is no encoding {self.encoding!r}. Try utf-8, cp1252 or shift_jis."
                ) from None
        if self.delimiter is not None:
            given = str(self.delimiter)
            delimiter = DELIMITERS.get(given.casefold(), given.replace("\\t", "\t"))
            if len(delimiter) != 1 or delimiter in '"\r\n':
                raise InputError(
                    f"A delimiter is one character or one of {', '.join(DELIMITERS)}, "
                    f"not {self.delimiter!r}."
                )
            object.__setattr__(self, "delimiter", delimiter)
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")
        for name in ("skip", "header", "footer"):
            value = getattr(self, name)
            if value is not None and (not isinstance(value, int) or value < 0):
                raise InputError(f"The {name} must be a whole number, 0 or more, not {value!r}.")


@dataclass(frozen=True, kw_only=True)
class Roles:
    """What the columns are for. The empty text says that no column has a role."""

    columns: Sequence[Column] | None = None
    """The features. One text may list several, with commas between them."""
    id_column: Column | None = None
    text_column: Column | None = None
    image_column: Column | None = None
    label_column: Column | None = None
    positive: str | None = None
    """The value in ``label_column`` that means positive. Every other value means negative."""
    unlabeled: Sequence[str] | None = None
    """Values in ``label_column`` that mean no label, as an empty cell does."""
    classes: tuple[str, ...] | None = None
    """The names of the classes, in order. Of two, the second is the positive one."""
    answered: bool = True
    """Whether the labels become answers. If not, they are only kept out of sight."""
    encoder: str | Callable[..., Any] | None = None
    """What turns texts or pictures into numbers."""
    missing: str | None = None
    """For a row that lacks a feature: "fill" in a value, or "skip" the row."""
    numbers_only: bool = False
    """Whether the features must be numbers, as for a saved line."""

    def __post_init__(self) -> None:
        if self.missing not in (None, "fill", "skip"):
            raise InputError(f"For missing values, choose 'fill' or 'skip', not {self.missing!r}.")
        if isinstance(self.unlabeled, str):
            object.__setattr__(self, "unlabeled", tuple(self.unlabeled.split(",")))
