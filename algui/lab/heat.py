"""What an objective would be if one point stood elsewhere, over a raster of positions."""

import itertools
import time
from collections.abc import Callable, Iterator

import numpy as np

from algui.arrays import Floats, Indices
from algui.errors import InputError, TooLargeError
from algui.geometry.regions import Box
from algui.lab.objectives import Objective, Score, own_score, score
from algui.pools.pool import About, Pool
from algui.progress import Progress, silent
from algui.session.settings import Settings
from algui.spaces.build import prior_of, version_space

_FEW_POINTS = 14
_FINE, _COARSE = 384, 48
_FIRST_SAMPLES = 6
_LINES_A_WORD = 32
_SHOW_SECONDS = 0.15
_SAMPLE_AT = (0.5 + 1e-3 * 2**0.5, 0.5 + 1e-3 * 3**0.5)
"""Just off a pixel's centre, which in a symmetric view could lie on a line through two points."""


def check_heat_map(pool: Pool, settings: Settings, objective: Objective) -> None:
    """Raise an ``InputError`` that says why, if this pool can have no heat map."""
    if len(pool.columns) != 2:
        raise InputError("A heat map needs points in the plane.")
    if not isinstance(prior_of(pool, settings.prior), str):
        raise InputError(
            "A heat map needs a named prior, since each position has its own labelings."
        )
    TooLargeError.check(len(pool.points), objective.max_points, "points for this heat map")


def heat_map(
    pool: Pool,
    settings: Settings,
    row: int,
    objective: Objective,
    box: Box,
    *,
    side: int | None = None,
    show: Callable[[Floats], None] = lambda values: None,
    progress: Progress = silent,
) -> Floats:
    """The objective with ``row`` at each pixel of the box, as (y, x) from the bottom left.

    It sharpens from a few samples, and ``show`` gets the picture now and then. Under the uniform
    prior the value changes only where the point crosses a line through two others, so each cell
    of those lines is scored once. A gap that takes too long to prove is NaN.
    """
    check_heat_map(pool, settings, objective)
    prior = prior_of(pool, settings.prior)
    usable = np.flatnonzero(pool.point_of_row >= 0)
    rows = np.union1d(pool.first_row, usable[pool.point_of_row[usable] == pool.point_of_row[row]])
    points, moving = pool.coordinates[rows], int(np.searchsorted(rows, row))
    flat = prior == "uniform" and objective.function is None
    side = side or (_FINE if flat and len(pool.points) <= _FEW_POINTS else _COARSE)
    x, y = np.meshgrid(*_samples(box, side))
    cells = np.arange(x.size).reshape(x.shape)
    if flat:
        cells = _cells(np.unique(np.delete(points, moving, axis=0), axis=0), x, y)
    values, rough = np.full(cells.max() + 1, np.nan), np.full(x.shape, np.nan)
    scored, shown = np.zeros(len(values), np.bool_), time.monotonic()
    for j, i, stride in _coarse_to_fine(side):
        if not scored[cell := cells[j, i]]:
            points[moving] = x[j, i], y[j, i]
            if found := _score(points, settings, str(prior), objective):
                values[cell] = found.value
            scored[cell] = True
            progress(np.count_nonzero(scored) / len(scored))
        rough[j : j + stride, i : i + stride] = values[cell]
        if time.monotonic() - shown > _SHOW_SECONDS:
            show(np.where(scored[cells], values[cells], rough))
            shown = time.monotonic()
    finished: Floats = values[cells]
    return finished


def _score(points: Floats, settings: Settings, prior: str, objective: Objective) -> Score | None:
    if objective.function is not None:
        return own_score(Pool(points, about=About(prior=prior)), objective)
    space = version_space(Pool(points), hypotheses=settings.hypotheses, prior=prior)
    return score(space.table(), objective)


def _samples(box: Box, side: int) -> list[Floats]:
    return [
        low + (np.arange(side) + offset) * (high - low) / side
        for low, high, offset in zip(box[:2], box[2:], _SAMPLE_AT, strict=True)
    ]


def _cells(others: Floats, x: Floats, y: Floats) -> Indices:
    """Number the cells that lines through pairs of ``others`` make, and give each position's."""
    cells = np.zeros(x.size, np.intp)
    lines = list(itertools.combinations(others.tolist(), 2))
    for first in range(0, len(lines), _LINES_A_WORD):
        for (ax, ay), (bx, by) in lines[first : first + _LINES_A_WORD]:
            cells = 2 * cells + ((bx - ax) * (y - ay) > (by - ay) * (x - ax)).ravel()
        cells = np.unique(cells, return_inverse=True)[1]
    return cells.reshape(x.shape)


def _coarse_to_fine(side: int) -> Iterator[tuple[int, int, int]]:
    """Pixels on ever finer lattices, each with its lattice's spacing. The last has them all."""
    for power in reversed(range(max(1, side // _FIRST_SAMPLES).bit_length())):
        lattice = range(0, side, 2**power)
        yield from itertools.product(lattice, lattice, [2**power])
