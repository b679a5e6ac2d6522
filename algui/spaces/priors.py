"""The volume and margin priors, for a table of all the labelings that half-spaces realize."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from algui.arrays import Bools, Floats
from algui.errors import TooLargeError
from algui.geometry.exact import Axis
from algui.geometry.separator import widest_margin
from algui.pools.labelings import Table
from algui.spaces.frame import HEIGHT, Frame

LEAST_MASS = 1e-16
"""The least weight of a labeling. Floats cannot measure a smaller volume or margin."""
MAX_MARGIN_LABELINGS = 20_000
"""The limit in three or more columns, where each margin is a quadratic program."""

_BLOCK_CELLS = 2**19
_FILTER_BITS = 24


def by_volume(points: Floats, matrix: Bools, seed: int) -> Table:
    """Weigh by share of the sphere of separators: in closed form in the plane, else by sampling."""
    flat = _at_least_planar(points)
    normals = np.column_stack([flat, np.full(len(flat), HEIGHT)])
    if flat.shape[1] > 2:
        return Table(matrix, _sampled_shares(normals, matrix, seed), exact=False)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    shares = np.full(len(matrix), 1 / len(matrix))
    for cells, walls in _essential_points(matrix):
        if walls.shape[1] > 1:
            inward = np.where(matrix[cells[:, None], walls, None], normals[walls], -normals[walls])
            # Gauss-Bonnet: a cell's area is a full turn less the turns at its corners.
            shares[cells] = (2 * np.pi - _perimeters(inward)) / (4 * np.pi)
    return Table(matrix, np.maximum(shares, LEAST_MASS))


def by_margin(points: Floats, matrix: Bools) -> Table:
    """Weigh by the widest margin in the volume prior's frame, so that units do not matter.

    The two constant labelings get the widest margin of any other.
    """
    flat = _at_least_planar(points)
    if flat.shape[1] > 2:
        TooLargeError.check(len(matrix), MAX_MARGIN_LABELINGS, "labelings for the margin prior")
    margins = np.zeros(len(matrix))
    mixed = np.asarray(matrix.any(axis=1) & ~matrix.all(axis=1))
    for cells, walls in _essential_points(matrix):
        cells, walls = cells[mixed[cells]], walls[mixed[cells]]
        corners, positive = flat[walls], matrix[cells[:, None], walls]
        if flat.shape[1] == 2:
            margins[cells] = _planar_margins(corners, positive)
        else:
            separators = map(widest_margin, corners, positive)
            margins[cells] = [separator.margin if separator else 0 for separator in separators]
    margins[~mixed] = margins.max() or 1
    return Table(matrix, np.maximum(margins, LEAST_MASS))


def _at_least_planar(points: Floats) -> Floats:
    """The points in the volume prior's frame, with at least two columns."""
    # Shifting the decimals themselves matters where a column's range is a few last digits.
    whole = np.array([Axis(column).integers(np.arange(len(points))) for column in points.T], object)
    whole -= whole.min(axis=1, keepdims=True)
    unit = (whole / np.maximum(whole.max(axis=1, keepdims=True), 1)).astype(np.float64).T
    flat = Frame(unit).lift(unit)[:, :-1]
    return np.pad(flat, ((0, 0), (0, max(0, 2 - flat.shape[1]))))


class _Index:
    """Finds a labeling by its hash: the sum of a random 64-bit code for each positive point."""

    def __init__(self, matrix: Bools) -> None:
        self.codes = np.random.default_rng(0).integers(2**64, size=matrix.shape[1], dtype=np.uint64)
        self.sums = self.sums_of(matrix)
        self._order = np.argsort(self.sums)
        self._sorted = self.sums[self._order]

    def sums_of(self, matrix: Bools) -> NDArray[np.uint64]:
        return np.asarray(np.einsum("hp,p->h", matrix, self.codes), np.uint64)

    def find(self, sums: NDArray[np.uint64]) -> NDArray[np.intp]:
        """The labeling with each sum, or -1."""
        found = self._order.take(np.searchsorted(self._sorted, sums), mode="clip")
        return np.where(self.sums[found] == sums, found, -1)


def _essential_points(matrix: Bools) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Labelings in groups, each with a (labelings, k) matrix of the points that can flip alone.

    Those points are the walls of the labeling's cell, and they alone decide its widest margin.
    """
    index, low = _Index(matrix), np.uint64(2**_FILTER_BITS - 1)
    plausible = np.zeros(2**_FILTER_BITS, np.bool_)  # A quick filter before the search.
    plausible[index.sums & low] = True
    step = 1 + _BLOCK_CELLS // max(1, matrix.shape[1])
    for start in range(0, len(matrix), step):
        block = slice(start, start + step)
        flipped = index.sums[block, None] + np.where(matrix[block], -index.codes, index.codes)
        walls = plausible[flipped & low]
        walls[walls] = index.find(flipped[walls]) >= 0
        counts = walls.sum(axis=1)
        for count in np.unique(counts):
            cells = np.flatnonzero(counts == count)
            yield start + cells, np.nonzero(walls[cells])[1].reshape(len(cells), count)


def _perimeters(corners: Floats) -> Floats:
    """The perimeters of convex spherical polygons, given (polygons, k, 3) corners in any order."""
    centre = corners.sum(axis=1, keepdims=True)
    centre /= np.linalg.norm(centre, axis=2, keepdims=True) + 1e-300
    around = np.cross(centre, corners)
    farthest = (around**2).sum(axis=2).argmax(axis=1)
    along = around[np.arange(len(corners)), farthest, None]
    along /= np.linalg.norm(along, axis=2, keepdims=True) + 1e-300
    x, y = (around * along).sum(axis=2), (around * np.cross(centre, along)).sum(axis=2)
    # A slight bulge keeps the corners of a flat polygon in order, whatever the rounding.
    order = np.arctan2(y + np.copysign(1e-11, y), x).argsort(axis=1)
    ring = np.take_along_axis(corners, order[:, :, None], axis=1)
    following = np.roll(ring, -1, axis=1)
    sines = np.linalg.norm(np.cross(ring, following), axis=2)
    return np.asarray(np.arctan2(sines, (ring * following).sum(axis=2)).sum(axis=1))


def _planar_margins(corners: Floats, positive: Bools) -> Floats:
    """The widest margin of each labeling in the plane, given its essential points.

    The best line is at a right angle to two points of different classes, or parallel to two points
    of one class.
    """
    best = np.zeros(len(corners))
    for first, second in combinations(range(corners.shape[1]), 2):
        normal = corners[:, first] - corners[:, second]
        like = positive[:, first] == positive[:, second]
        normal[like] = normal[like, ::-1] * [1, -1]
        normal /= np.linalg.norm(normal, axis=1, keepdims=True) + 1e-300
        for heights in np.einsum("s,ckd,cd->sck", [1.0, -1.0], corners, normal):
            above = heights.min(axis=1, where=positive, initial=np.inf)
            below = heights.max(axis=1, where=~positive, initial=-np.inf)
            best = np.maximum(best, (above - below) / 2)
    return best


def _sampled_shares(normals: Floats, matrix: Bools, seed: int) -> Floats:
    """Each labeling's share of many random separators. One never drawn counts as half a draw."""
    normals = np.linalg.qr(normals.T).R.T  # The same angles, in no more columns than rows.
    index, rng = _Index(matrix), np.random.default_rng(seed)
    hits = np.zeros(len(matrix))
    for _ in range(min(100, 20 + len(matrix) // 100)):
        sums = index.sums_of(rng.standard_normal((10_000, normals.shape[1])) @ normals.T > 0)
        found = index.find(np.concatenate([sums, index.codes.sum() - sums]))
        hits += np.bincount(found[found >= 0], minlength=len(matrix))
    hits[hits == 0] = 0.5
    return np.asarray(hits / hits.sum())
