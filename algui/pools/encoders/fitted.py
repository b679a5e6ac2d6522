"""How a pool's columns became its coordinates, kept so that new rows get the same treatment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algui.errors import InputError
from algui.pools.kinds import ColumnKind

EncoderFunction = Callable[[list[Any]], ArrayLike]
"""From a list of texts, or of pictures' paths, to a vector for each."""

WORDS, PIXELS, FUNCTION = "words", "pixels", "function"
_VERSION = 1


@dataclass(frozen=True, eq=False, kw_only=True)
class EncodedColumns:
    """The encoding of one column, or of all the columns of numbers."""

    kind: ColumnKind
    columns: tuple[str, ...]
    """The names of the columns in the table."""
    width: int
    """How many coordinates they become."""
    weight: float = 1.0
    """The factor that gives those coordinates their share of the distance between rows."""
    values: tuple[str, ...] = ()
    """The categories that have a coordinate, or a date's format."""
    encoder: str = ""
    """For texts and pictures: words, pixels, function, or a model's name or folder."""
    fingerprint: str = ""
    """A hash of the model's files."""
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """What was learned from the first rows, such as medians or a projection."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Encoding:
    """The parts whose coordinates stand side by side in an encoded pool."""

    parts: tuple[EncodedColumns, ...]
    fills_gaps: bool = True
    """If not, a row with a missing value is unusable."""
    function: EncoderFunction | None = None
    """The user's own encoder. It is never saved, nor sent to another process with the pool."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the table's columns that are encoded."""
        return tuple(name for part in self.parts for name in part.columns)

    @property
    def summary(self) -> str:
        """Such as "3 numbers; channel (category); text (words)"."""
        return "; ".join(
            f"{len(part.columns):,} numbers"
            if len(part.columns) > 1
            else f"{part.columns[0]} ({part.encoder or part.kind})"
            for part in self.parts
        )

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"function": None}

    def to_plain(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """Fields that JSON can hold, and named arrays of numbers."""
        parts = [
            {
                "kind": str(part.kind),
                "columns": list(part.columns),
                "width": part.width,
                "weight": part.weight,
                "values": list(part.values),
                "encoder": part.encoder,
                "fingerprint": part.fingerprint,
                "arrays": list(part.arrays),
            }
            for part in self.parts
        ]
        arrays = {
            f"{number}.{name}": array
            for number, part in enumerate(self.parts)
            for name, array in part.arrays.items()
        }
        return {"version": _VERSION, "fills_gaps": self.fills_gaps, "parts": parts}, arrays

    @classmethod
    def from_plain(
        cls, fields: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
    ) -> "Encoding":
        """Undo ``to_plain``."""
        try:
            newer = fields["version"] > _VERSION
            parts = tuple(
                EncodedColumns(
                    kind=ColumnKind(part["kind"]),
                    columns=tuple(map(str, part["columns"])),
                    width=int(part["width"]),
                    weight=float(part["weight"]),
                    values=tuple(map(str, part["values"])),
                    encoder=str(part["encoder"]),
                    fingerprint=str(part["fingerprint"]),
                    arrays={n: np.asarray(arrays[f"{number}.{n}"]) for n in part["arrays"]},
                )
                for number, part in enumerate([] if newer else fields["parts"])
            )
            if not newer:
                return cls(parts=parts, fills_gaps=bool(fields["fills_gaps"]))
        except (KeyError, TypeError, ValueError):
            raise InputError("The saved encoding of the rows is damaged.") from None
        raise InputError("These rows were encoded by a newer algui. Update algui to open them.")
