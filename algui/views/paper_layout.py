"""Lays hypotheses out as the paper's Figures 4 and 5 do: in columns, with area for mass."""

import re

import numpy as np

from algui.arrays import Floats
from algui.pools.pool import Pool, per_pool

MOST_HYPOTHESES = 1_024

_NAME = re.compile(r"h0|h\((\d+), \d+\)")


@per_pool
def paper_boxes(pool: Pool) -> Floats | None:
    """Each hypothesis's (left, top, width, height) in the unit square.

    None unless all are named ``h(column, row)`` or ``h0``, as those of Claims 4 and 5 are.
    """
    table = pool.table
    if table is None or not table.names or len(table) > MOST_HYPOTHESES or not table.weights.all():
        return None
    matches = [match for name in table.names if (match := _NAME.fullmatch(name))]
    if len(matches) < len(table):
        return None
    columns = np.array([int(match[1] or 0) for match in matches])
    mass = np.asarray(table.weights / table.weights.sum(), np.float64)
    boxes, left = np.empty((len(table), 4)), 0.0
    for column in np.unique(columns):
        inside = columns == column
        width = mass[inside].sum()
        heights = mass[inside] / width
        boxes[inside] = [
            (left, top, width, h)
            for top, h in zip(heights.cumsum() - heights, heights, strict=True)
        ]
        left += width
    return boxes
