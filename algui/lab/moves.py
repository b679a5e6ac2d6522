"""The random starting pools and the moves of the simulated annealing in ``climb``.

Hard pools are mostly symmetric, since symmetry makes ties, and have collinear points, which a small
grid makes likely. So a pool is made of *orbits*: points that move together under a symmetry.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from algui.errors import InputError
from algui.pools.labelings import Table
from algui.pools.pool import Pool

Points = NDArray[np.int64]

_SAME = np.array([[[1, 0], [0, 1]]])
_THIRD, _MIRROR = np.array([[[0, -1], [1, -1]], [[-1, 0], [0, 1]]])


def _group(turn: Points, order: int, *, mirrored: bool = False) -> Points:
    turns = np.array([np.linalg.matrix_power(turn, power) for power in range(order)])
    return np.concatenate([turns, turns @ _MIRROR]) if mirrored else turns


NO_SYMMETRY = _SAME
MIRROR = _group(_SAME[0], 1, mirrored=True)
HALF_TURN = _group(-_SAME[0], 2)
THIRD_TURN = _group(_THIRD, 3)
"""A turn by 120 degrees, sheared to fit the grid. Shearing changes no labeling."""
TWO_MIRRORS = _group(-_SAME[0], 2, mirrored=True)

_ON_AN_AXIS = 0.2
_ONTO_A_LINE = 0.3
_TRIES = 50
_LARGEST_GRID = 2**24


@dataclass(frozen=True)
class Orbit:
    """Rows that move together. Each is the image of the first under one of ``maps``."""

    rows: slice
    maps: Points
    on_axis: bool = False
    """Whether the first point lies on a mirror line or at the centre, and has to stay there."""


def single_orbits(size: int) -> list[Orbit]:
    """The orbits of a pool without symmetry."""
    return [Orbit(slice(row, row + 1), NO_SYMMETRY) for row in range(size)]


def random_pool(
    size: int, symmetry: Points, reach: int, rng: np.random.Generator, crowding: float = 0
) -> tuple[Points, list[Orbit]]:
    """A random pool, as symmetric as its size allows. ``crowding`` draws points to the centre."""
    points = np.empty((0, 2), np.int64)
    orbits: list[Orbit] = []
    failures = 0
    while len(points) < size:
        group = symmetry if failures < _TRIES else NO_SYMMETRY
        first = rng.integers(-reach, reach + 1, 2)
        if crowding:
            first = np.rint(first * rng.random() ** crowding).astype(np.int64)
        if not orbits and size % len(group) % 2:
            first[:] = 0
        elif rng.random() < _ON_AN_AXIS:
            first[rng.integers(2)] = 0
        maps = group[np.sort(np.unique(group @ first, axis=0, return_index=True)[1])]
        larger = np.vstack([points, maps @ first])
        if len(larger) > size or not fits(larger, reach):
            failures += 1
            continue
        orbits.append(Orbit(slice(len(points), len(larger)), maps, len(maps) < len(group)))
        points = larger
    return points, orbits


def with_orbit_moved(
    points: Points, orbits: list[Orbit], reach: int, rng: np.random.Generator
) -> Points:
    """The pool with one orbit moved, a little or far, and often onto a line through two points."""
    while True:
        orbit = orbits[rng.integers(len(orbits))]
        old = points[orbit.rows.start]
        new = old + np.rint(rng.normal(0, (2 * reach) ** rng.random() / 2, 2)).astype(np.int64)
        if orbit.on_axis:
            new *= old != 0
        elif rng.random() < _ONTO_A_LINE:
            new = _nearest_on_line(new, *points[rng.integers(len(points), size=2)])
        changed = points.copy()
        changed[orbit.rows] = orbit.maps @ new
        if fits(changed, reach):
            return changed


def with_points_added(points: Points, size: int, reach: int, rng: np.random.Generator) -> Points:
    """The pool with random points added until it has ``size``."""
    while len(points) < size:
        larger = np.vstack([points, rng.integers(-reach, reach + 1, 2)])
        if fits(larger, reach):
            points = larger
    return points


def distinct_under(symmetry: Points, points: Points) -> list[int]:
    """One row from each set of points that a symmetry exchanges; all rows if the pool lacks it."""
    row_of = {point: row for row, point in enumerate(map(tuple, points.tolist()))}
    images = [[row_of.get(tuple(p), -1) for p in (points @ each.T).tolist()] for each in symmetry]
    lowest = set(map(min, zip(*images, strict=True)))
    return list(range(len(points))) if -1 in lowest else sorted(lowest)


def fits(points: Points, reach: int) -> bool:
    """Whether the points are distinct, and no coordinate is further than ``reach`` from 0."""
    return np.abs(points).max() <= reach and len(set(map(tuple, points.tolist()))) == len(points)


def order_type(points: Points) -> Points:
    """Which way each triple of points turns: the pool's order type, which fixes its labelings."""
    dx, dy = (axis[None, :] - axis[:, None] for axis in points.T)
    signs: Points = np.sign(dx[:, :, None] * dy[:, None, :] - dy[:, :, None] * dx[:, None, :])
    return signs


def line_labelings(points: Points) -> Table:
    """All the labelings of up to 62 points. For one small pool this is far quicker than a sweep.

    A separating line can be moved until it touches a point of each class. So it is enough to take
    the line from each point to each other, and turn it slightly just past the first. Pairing a
    point with itself gives the constant labelings.
    """
    steps, bits = points[None, :] - points[:, None], 1 << np.arange(len(points))
    sides, ahead = order_type(points), steps @ steps.transpose(0, 2, 1) > 0
    masks = ((sides > 0) | ((sides == 0) & ahead)) @ bits
    return Table.uniform(np.union1d(masks, bits.sum() - masks)[:, None] & bits != 0)


def on_grid(pool: Pool) -> Points:
    """A pool's distinct points with whole coordinates, and if possible the same labelings."""
    if not pool.has_geometry or len(pool.columns) != 2 or not len(pool.points):
        raise InputError("A hunt starts from points in the plane: a pool of two columns.")
    halves = pool.points / 2  # So that no span overflows.
    shifted = halves - halves.min(axis=0)
    for decimals in range(7):
        if shifted.max() > _LARGEST_GRID / 10**decimals:
            break
        if (pool.points == pool.points.round(decimals)).all():
            return np.asarray(np.rint(2 * shifted * 10**decimals), np.int64)
    unit = shifted / np.where(shifted.any(axis=0), shifted.max(axis=0), 1)
    finest: Points = np.rint(unit * _LARGEST_GRID).astype(np.int64)
    if not fits(finest, _LARGEST_GRID):
        raise InputError("Two points of the start are too close together for a hunt's grid.")
    grids = (np.rint(unit * 2**power).astype(np.int64) for power in range(4, 24))
    same = (
        g for g in grids if fits(g, _LARGEST_GRID) and (order_type(g) == order_type(finest)).all()
    )
    return next(same, finest)


def _nearest_on_line(point: Points, a: Points, b: Points) -> Points:
    if (a == b).all():
        return point
    step = (b - a) // math.gcd(*(b - a).tolist())
    nearest: Points = a + round(float((point - a) @ step / (step @ step))) * step
    return nearest
