"""The things behind the points: the input's cells, kept as typed."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from algui.arrays import Floats

Cell = str | int | float | bool | datetime.date | datetime.time | datetime.timedelta
"""Text files give text. Workbooks give values. An empty cell is ``""``."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Items:
    """One tuple of cells for each row of a pool, and what the columns are for."""

    header: tuple[str, ...]
    rows: Sequence[tuple[Cell, ...]]
    features: tuple[int, ...] = ()
    """The columns that the coordinates come from; empty if they came from elsewhere.

    Without an encoding there is one for each coordinate. With one, a column may become many.
    """
    id_column: int | None = None
    text_column: int | None = None
    image_column: int | None = None
    label_column: int | None = None
    """Known labels. They are never shown beside a question."""
    folder: Path | None = None
    """The absolute folder that image paths start from."""
    pictures: NDArray[np.uint8] | None = None
    """Grey pictures held in memory, as (rows, height, width) with 255 for full ink."""
    delimiter: str = ","
    decimal_mark: str = "."

    def placed(self, rows: Sequence[int], coordinates: Floats) -> "Items":
        """The items after ``rows`` have moved. Rows past the end are new, and otherwise blank."""
        added = max(0, max(rows, default=0) + 1 - len(self.rows))
        cells = [*self.rows, *[("",) * len(self.header)] * added]
        for row, position in zip(rows, coordinates.tolist(), strict=True):
            typed = {
                column: repr(value).replace(".", self.decimal_mark)
                for column, value in zip(self.features, position, strict=False)
            }
            cells[row] = tuple(typed.get(column, cell) for column, cell in enumerate(cells[row]))
        pictures = self.pictures
        if pictures is not None:
            pictures = np.pad(pictures, ((0, added), (0, 0), (0, 0)))
        return replace(self, rows=cells, pictures=pictures)
