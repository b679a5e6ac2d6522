"""Where a pool's points lie, in the four views that the smooth class compares them in.

The *plain* view is the coordinates on a common scale. The *whitened* view shrinks the directions
in which neighbours differ most. The *smoothed* view draws each point towards its neighbours, which
tightens clusters. The *graph* view calls two points alike if many short paths of neighbours join
them. Views are worked out from a few thousand *landmarks*, which are all the points of a small
pool. Any other point is placed by its nearest landmarks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algui.arrays import Floats, Indices
from algui.learners.smooth.graph import Singles, graph_similarity, mixer
from algui.pools.pool import Pool, per_pool
from algui.pools.scale import centre_and_spread

Nearest = tuple[NDArray[np.int16], Singles]
"""Each point's nearest landmarks and their weights, as in ``Places.near`` and ``shares``."""

MOST_LANDMARKS = 4_096
MOST_PROBES = 1_536
_MOST_COLUMNS_TO_WEIGH = 300
"""More columns than this are taken to be an embedding, whose distances are good as they are."""
_NEIGHBOURS = 10
_GRAPH_NEIGHBOURS = 15
_PULL = 0.8
"""The share of a smoothed position that comes from the neighbours."""
_FAR = 3.0
"""Beyond this many usual distances from the centre, a point is pulled in."""
_FARTHEST = 1e15
_FEW_POINTS = 256
_VALUES_AT_A_TIME = 2**22


@dataclass(frozen=True, eq=False)
class Places:
    """Some points in the four views."""

    plain: Singles
    whitened: Singles
    smoothed: Singles
    near: NDArray[np.int16]
    """The nearest landmarks of each point, by their numbers among the landmarks."""
    shares: Singles
    """How much of the point each of those stands for. Each point's shares sum to 1."""

    def __len__(self) -> int:
        return len(self.plain)

    def __getitem__(self, some: Indices | slice) -> "Places":
        return Places(*(array[some] for array in self.arrays))

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return self.plain, self.whitened, self.smoothed, self.near, self.shares

    @cached_property
    def lengths(self) -> tuple[Singles, ...]:
        """The squared lengths of the plain, the whitened and the smoothed positions."""
        return tuple(np.einsum("ij,ij->i", view, view) for view in self.arrays[:3])

    @cached_property
    def on_landmarks(self) -> bool:
        return not self.shares[:, 1:].any()

    @classmethod
    def joined(cls, parts: Sequence["Places"]) -> "Places":
        return cls(*map(np.concatenate, zip(*(part.arrays for part in parts), strict=True)))


class PoolLayout:
    """The landmarks of a pool that has at least one point, and the way to place other points."""

    def __init__(self, pool: Pool) -> None:
        from sklearn.neighbors import NearestNeighbors

        self.points = points = pool.points
        order = np.random.default_rng(0).permutation(len(points))
        self.landmarks: Indices = np.sort(order[:MOST_LANDMARKS])
        count = len(self.landmarks)
        probes = order[count : count + MOST_PROBES]
        self.core: Indices = np.concatenate([self.landmarks, probes])
        """The landmarks, then a random sample of the other points, which stands for all of them."""
        self.number_of = np.full(len(points), -1, np.int32)
        """Each point's number in the core, or -1."""
        self.number_of[self.core] = np.arange(len(self.core))
        self.is_whole = len(self.core) == len(points)
        """Whether the core is the whole pool."""
        self.rows = pool.multiplicity[self.core].astype(np.float64)
        """How many rows each point of the core stands for."""
        self.rows[count:] *= (len(points) - count) / max(1, len(probes))
        self.is_embedding = points.shape[1] > _MOST_COLUMNS_TO_WEIGH

        self._centre, self._spread = _scale(pool)
        values = points[self.landmarks]
        plain = self.plain(values)
        self.variances: Singles = plain.var(axis=0)
        """The variance of each column in the plain view."""
        two_valued = ((values == values.min(axis=0)) | (values == values.max(axis=0))).all(axis=0)
        self.share_of_categories = self.variances[two_valued].sum() / (self.variances.sum() or 1)
        """The share of the variance in columns of two values, which is how categories look."""
        self._width = min(_NEIGHBOURS, count)
        self._search = NearestNeighbors().fit(plain)
        if count > 1:
            distances, neighbours = self._search.kneighbors(None, min(_GRAPH_NEIGHBOURS, count - 1))
        else:
            distances, neighbours = np.zeros((1, 1)), np.zeros((1, 1), np.intp)
        closest = neighbours[:, :_NEIGHBOURS]
        links = mixer(closest, np.full(closest.shape, 1 / closest.shape[1]), count)

        no_view = np.zeros((plain.shape[1], 0), np.float32)
        self._whitener = no_view if self.is_embedding else _whitener(plain, closest)
        self._pulled = _PULL * (links @ (_PULL * (links @ plain) + (1 - _PULL) * plain))
        smoothed = self._pulled + (1 - _PULL) * plain
        self._stretch = float(smoothed.var(axis=0).sum() or 1) ** -0.5
        self.graph = graph_similarity(distances, neighbours)
        """The similarity of each two landmarks in the graph view. It is 1 on the diagonal."""

        itself = np.repeat(np.arange(count, dtype=np.int16)[:, None], self._width, axis=1)
        whole = np.zeros(itself.shape, np.float32)
        whole[:, 0] = 1
        self.places = Places(plain, plain @ self._whitener, smoothed * self._stretch, itself, whole)
        """Where the core's points lie in each view."""
        if len(probes):
            self.places = Places.joined([self.places, self.locate(points[probes])])

    def plain(self, coordinates: Floats) -> Singles:
        """Positions in the plain view, where the pool's mean squared length is about 1."""
        with np.errstate(over="ignore"):
            scaled = (coordinates - self._centre) / self._spread
        np.clip(scaled, -_FARTHEST, _FARTHEST, out=scaled)
        # A wild value must neither rule a straight boundary nor spoil the rounding of distances.
        excess = np.maximum(np.sqrt(np.einsum("ij,ij->i", scaled, scaled)) / _FAR, 1)
        scaled *= ((2 - 1 / excess) / excess)[:, None]
        return scaled.astype(np.float32)

    def locate(self, coordinates: Floats) -> Places:
        """The places of any positions. One that is next to a landmark gets nearly its place."""
        return self.place(coordinates, self.nearest(coordinates))

    def nearest(self, coordinates: Floats) -> Nearest:
        """The nearest landmarks of some positions, and their shares."""
        near = np.empty((len(coordinates), self._width), np.int16)
        shares = np.empty(near.shape, np.float32)
        for some in blocks(len(coordinates), 2 * coordinates.shape[1] + 4 * self._width):
            distances, near[some] = self._search.kneighbors(
                self.plain(coordinates[some]), self._width
            )
            closeness = (distances.astype(np.float64) + 1e-9) ** -4
            shares[some] = closeness / closeness.sum(axis=1, keepdims=True)
        return near, shares

    def nearest_of_points(self, points: Indices) -> Nearest:
        """``nearest`` for some of the pool's points. If they are many, all are worked out once."""
        if len(points) <= _FEW_POINTS:
            return self.nearest(self.points[points])
        near, shares = self._nearest_of_all
        return near[points], shares[points]

    @cached_property
    def _nearest_of_all(self) -> Nearest:
        return self.nearest(self.points)

    def place(self, coordinates: Floats, nearest: Nearest) -> Places:
        """The places of positions whose nearest landmarks are known."""
        plain = self.plain(coordinates)
        smoothed = mixer(*nearest, len(self.landmarks)) @ self._pulled + (1 - _PULL) * plain
        return Places(plain, plain @ self._whitener, smoothed * self._stretch, *nearest)

    @cached_property
    def plane_fitter(self) -> Singles:
        """Turns values at the landmarks into the slopes of a plane through them, by ridge."""
        plain = self.places.plain[: len(self.landmarks)]
        scatter = (plain.T @ plain).astype(np.float64) + np.eye(plain.shape[1])
        return np.asarray(np.linalg.solve(scatter, plain.T), np.float32)

    def of_points(self, points: Indices) -> Places:
        """The places of some of the pool's points."""
        numbers = self.number_of[points].astype(np.intp)
        places = self.places[numbers]
        if len(others := np.flatnonzero(numbers < 0)):
            found = self.locate(self.points[points[others]])
            for array, part in zip(places.arrays, found.arrays, strict=True):
                array[others] = part
        return places

    def graph_between(self, few: Places, many: Places) -> Singles:
        """Similarities in the graph view, as (few, many)."""
        if len(few) > len(many):
            return self.graph_between(many, few).T
        if few.on_landmarks and many.on_landmarks:
            return self.graph[few.near[:, 0]].take(many.near[:, 0], axis=1)
        rows = mixer(few.near, few.shares, len(self.graph)) @ self.graph
        return np.asarray(mixer(many.near, many.shares, len(self.graph)) @ rows.T).T


layout_of = per_pool(PoolLayout)


def blocks(count: int, width: int) -> Iterator[slice]:
    """Slices of ``count`` rows, each of which makes a small array at this width."""
    step = max(64, _VALUES_AT_A_TIME // max(1, width))
    return (slice(start, start + step) for start in range(0, count, step))


def _scale(pool: Pool) -> tuple[Floats, Floats]:
    """What to subtract from each column, and what to divide it by."""
    points = pool.points
    centre, spread = centre_and_spread(points)
    if pool.encoding is not None:  # Its columns have their shares of the distance already.
        spread = np.ones_like(spread)
    parts = ((points[some] - centre) / spread for some in blocks(*points.shape))
    mean_square = sum(float(np.vdot(part, part)) for part in parts) / len(points)
    return centre, spread * np.sqrt(mean_square or 1)


def _whitener(plain: Singles, neighbours: Indices) -> Singles:
    """The matrix from the plain view to the whitened one.

    Neighbours mostly share a class, so the ways in which they differ say little about it.
    """
    steps = np.vstack([plain - plain[some] for some in neighbours.T[::-5]]).astype(np.float64)
    sizes, directions = np.linalg.eigh(steps.T @ steps)
    whitener = directions * (sizes / (sizes.mean() or 1) + 0.1) ** -0.5
    return np.asarray(whitener / np.sqrt((plain @ whitener).var(axis=0).sum() or 1), np.float32)
