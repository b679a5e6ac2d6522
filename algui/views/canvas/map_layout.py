"""Where a pool's points lie under the smooth class: in their own plane, or on a map."""

from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from algui.arrays import Floats
from algui.pools.encoders.fitted import EncodedColumns
from algui.pools.kinds import ColumnKind
from algui.pools.pool import Pool, per_pool
from algui.views.canvas.embedding import first_positions, neighbour_positions
from algui.views.canvas.placement import Placement, PlotKind, lay_out
from algui.workers import Reporter, Work

FEWEST_TO_ARRANGE = 100
"""Fewer points have too few neighbours for t-SNE, and keep their principal components."""

_arranged: WeakKeyDictionary[Pool, Placement] = WeakKeyDictionary()


def map_layout(pool: Pool) -> Placement:
    """The best layout that is at hand: a projection, until ``arrange_map`` has finished."""
    return _arranged.get(pool) or _first_layout(pool)


def awaits_arranging(pool: Pool) -> bool:
    """Whether ``arrange_map`` would give a better layout."""
    return not is_flat(pool) and len(pool.points) >= FEWEST_TO_ARRANGE and pool not in _arranged


def arrange_map(
    pool: Pool, report: Reporter, run: Callable[[Work], Work] = lambda work: work
) -> Placement:
    """The final layout. It takes seconds, and is kept for as long as the pool lives."""
    if awaits_arranging(pool):
        _arranged[pool] = Placement(PlotKind.MAP, neighbour_positions(pool, report, run))
    return map_layout(pool)


def coordinates_at(pool: Pool, positions: Floats) -> Floats:
    """The coordinates that rows would have at some positions in a flat pool's picture."""
    part = _two_numbers(pool)
    if part is None:
        return positions[:, : len(pool.columns)]
    scaled = (positions - part.arrays["centre"]) / part.arrays["spread"] * part.weight
    return np.pad(scaled, ((0, 0), (0, part.width - 2)))


@per_pool
def _first_layout(pool: Pool) -> Placement:
    if part := _two_numbers(pool):
        # The axes show the table's own units.
        values = pool.points[:, :2] / part.weight * part.arrays["spread"] + part.arrays["centre"]
        return Placement(PlotKind.PLANE, np.asfortranarray(values), part.columns)
    if is_flat(pool):
        return lay_out(pool)
    layout = Placement(PlotKind.MAP, first_positions(pool))
    return replace(layout, caption="Putting like rows together…" * awaits_arranging(pool))


def is_flat(pool: Pool) -> bool:
    """Whether the pool is shown in its own plane, and needs no map."""
    return len(pool.columns) <= 2 if pool.encoding is None else _two_numbers(pool) is not None


def _two_numbers(pool: Pool) -> EncodedColumns | None:
    """The encoding of a pool whose only features are two columns of numbers."""
    if pool.encoding is None or len(pool.encoding.parts) != 1:
        return None
    (part,) = pool.encoding.parts
    return part if part.kind is ColumnKind.NUMBER and len(part.columns) == 2 else None
