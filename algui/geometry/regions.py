"""Regions and lines for drawing. They are floats, and never decide a label.

A box is ``(left, bottom, right, top)``. Polygons are (corners, 2) arrays, empty if they have no
area in the box.
"""

import math

import numpy as np
import shapely

from algui.arrays import Floats
from algui.geometry.exact import ExactPoints

Box = tuple[float, float, float, float]

_NOTHING = np.empty((0, 2))
_Vector = tuple[int, int]


def hull(points: Floats) -> Floats:
    """The corners of the convex hull: none, one or two where it has no area."""
    if not len(points):
        return _NOTHING
    # Scaling by a power of two loses nothing, and keeps products from overflowing or vanishing.
    _, exponents = np.frexp(np.abs(points).max(axis=0))
    shape = shapely.convex_hull(shapely.multipoints(np.ldexp(points, -exponents)))
    corners = np.ldexp(shapely.get_coordinates(shape), exponents)
    return corners[:-1] if len(corners) > 2 else corners


def extreme_pairs(inside: Floats, outside: Floats) -> Floats:
    """The most clockwise and the most anticlockwise step from ``outside`` to ``inside``.

    The result is indexed (step, from or to, coordinate). The sets must be separable and not empty.
    Across a thin gap the two steps are all but opposite, and a rounding error would swap them, so
    they are compared exactly.
    """
    corners = np.vstack([hull(inside), others := hull(outside)])
    x, y, _ = zip(*ExactPoints(corners).vectors(np.arange(len(corners))), strict=True)
    split = len(corners) - len(others)
    steps = {
        (start, end): (x[end] - x[start], y[end] - y[start])
        for end in range(split)
        for start in range(split, len(corners))
    }
    right = left = (split, 0)
    for pair, step in steps.items():
        if _cross(steps[right], step) < 0:
            right = pair
        if _cross(steps[left], step) > 0:
            left = pair
    return corners.take([right, left], axis=0)


def fan(pairs: Floats) -> tuple[float, float]:
    """The angles, ascending and at most a half turn apart, of the steps from ``extreme_pairs``."""
    steps = pairs[:, 1] - pairs[:, 0]
    first, last = np.arctan2(steps[:, 1], steps[:, 0]).tolist()
    return first, first + abs(math.remainder(last - first, math.tau))


def certain_region(inside: Floats, angles: tuple[float, float] | None, box: Box) -> Floats:
    """Where every line that fits the answers agrees with the class of ``inside``.

    That is the hull of ``inside``, swept along the ``fan`` of steps from the other class. With no
    answer of the other class, ``angles`` is None.
    """
    corners = hull(inside)
    if angles is not None and len(corners):
        far = 4 * (np.abs(corners).max() + np.abs(box).max())
        turns = np.linspace(*angles, 3)
        rays = np.c_[np.cos(turns), np.sin(turns)] * far
        corners = hull(np.vstack([corners, (corners[:, None] + rays).reshape(-1, 2)]))
    if len(corners) < 3:
        return _NOTHING
    visible = shapely.intersection(shapely.MultiPoint(corners).convex_hull, shapely.box(*box))
    sliver = visible.area <= 1e-12 * visible.length**2
    return _NOTHING if sliver else shapely.get_coordinates(visible)[:-1]


def middle_line(positive: Floats, negative: Floats) -> Floats:
    """An (a, b, c) line between separable sets, midway in both direction and offset."""
    angle = sum(fan(extreme_pairs(positive, negative))) / 2
    normal = np.array([math.cos(angle), math.sin(angle)])
    return np.append(normal, -((positive @ normal).min() + (negative @ normal).max()) / 2)


def half_plane(line: Floats, box: Box) -> Floats:
    """The part of the box where ``line``, as (a, b, c), has a x + b y + c > 0."""
    corners = shapely.get_coordinates(shapely.box(*box))[:-1]
    ends = clip_lines(line[None], box).reshape(-1, 2)
    polygon = hull(np.vstack([corners[corners @ line[:2] + line[2] > 0], ends]))
    return polygon if len(polygon) > 2 else _NOTHING


def clip_lines(lines: Floats, box: Box) -> Floats:
    """The (segments, 2, 2) parts of the (a, b, c) lines that cross the box."""
    centre, reach = np.add(box[:2], box[2:]) / 2, math.dist(box[:2], box[2:])
    lengths = np.hypot(lines[:, 0], lines[:, 1])
    heights = lines[:, :2] @ centre + lines[:, 2]
    near = np.abs(heights) < reach * lengths
    normals = lines[near, :2] / lengths[near, None]
    feet = centre - normals * (heights[near] / lengths[near])[:, None]
    along = normals[:, ::-1] * [-reach, reach]
    long = shapely.linestrings(np.stack([feet - along, feet + along], axis=1))
    clipped = np.asarray(shapely.clip_by_rect(long, *box))
    return shapely.get_coordinates(clipped[shapely.length(clipped) > 0]).reshape(-1, 2, 2)


def surviving_lines(
    positive: Floats, negative: Floats, disputed: Floats, angles: Floats, limit: int
) -> Floats:
    """Up to ``limit`` (a, b, c) lines that fit the answers and split ``disputed`` differently.

    ``angles`` are the directions of the normals to try. Of the lines that give one labeling, the
    one with most room is kept.
    """
    normals = np.c_[np.cos(angles), np.sin(angles)]
    low = (normals @ negative.T).max(axis=1, initial=-np.inf)[:, None]
    high = (normals @ positive.T).min(axis=1, initial=np.inf)[:, None]
    heights = normals @ disputed.T
    order = np.argsort(heights, axis=1)
    stops = np.clip(np.c_[low, np.take_along_axis(heights, order, axis=1), high], low, high)
    with np.errstate(invalid="ignore"):
        room = np.diff(stops, axis=1)
    # A sum of random numbers is a hash of the set of points below a line.
    words = np.random.default_rng(0).integers(2**63, size=len(disputed), dtype=np.uint64)
    names = np.pad(np.cumsum(words[order], axis=1), ((0, 0), (1, 0)))
    turn, gap = np.nonzero(np.isfinite(room) & (room > 0))
    roomiest = np.argsort(-room[turn, gap])
    _, first = np.unique(names[turn, gap][roomiest], return_index=True)
    kept = roomiest[first[:limit]]
    turn, gap = turn[kept], gap[kept]
    return np.column_stack([normals[turn], -(stops[turn, gap] + room[turn, gap] / 2)])


def _cross(first: _Vector, second: _Vector) -> int:
    return first[0] * second[1] - first[1] * second[0]
