"""Positions in the plane that put like rows together. They are only drawn, and decide no label."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np
from numpy.typing import NDArray

from algui.arrays import Floats, Indices
from algui.pools.pool import Pool, per_pool
from algui.pools.scale import centre_and_spread
from algui.workers import Reporter, Work

SAMPLE = 3_000
"""t-SNE arranges this many points. Each other point is placed by its neighbours among them."""

_COMPONENTS = 50
_NEIGHBOURS = 4
_BLOCK = 1_000
_QUICK_TSNE = {"perplexity": 20, "max_iter": 400, "angle": 0.8}
"""Several times as fast as the defaults, and keeps classes together as well."""
_NEAR = 0.03
"""The share of the map's width within which two places count as one neighbourhood."""

_Singles = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class _Components:
    """The principal components of a sample of a pool's points."""

    sample: Indices
    centre: Floats
    spread: Floats
    axes: Floats

    def of(self, points: Floats, count: int = _COMPONENTS) -> _Singles:
        scaled = np.clip((points - self.centre) / self.spread, -1e6, 1e6)
        return np.asarray(scaled @ self.axes[:, :count], np.float32)


def first_positions(pool: Pool) -> Floats:
    """Each point's first two principal components, which take a moment even for a large pool."""
    points, positions = pool.points, np.zeros((len(pool.points), 2), order="F")
    for start in range(0, len(points), 10 * _BLOCK):
        flat = _components(pool).of(points[start : start + 10 * _BLOCK], 2)
        positions[start : start + len(flat), : flat.shape[1]] = flat
    return positions


def neighbour_positions(pool: Pool, report: Reporter, run: Callable[[Work], Work]) -> Floats:
    """Each point's place in a t-SNE map. It takes seconds. The same pool gives the same map.

    ``run`` decides where t-SNE itself runs, such as ``in_process``.
    """
    components, points = _components(pool), pool.points
    known = components.of(points[components.sample])
    places = cast(Floats, run(partial(_arrange, known))(report))
    positions = np.empty((len(points), 2), order="F")
    if len(points) > len(known):
        rng = np.random.default_rng(0)
        for start in range(0, len(points), _BLOCK):
            report.check()
            block = components.of(points[start : start + _BLOCK])
            positions[start : start + _BLOCK] = _place(block, known, places, rng)
    positions[components.sample] = places
    return positions


@per_pool
def _components(pool: Pool) -> _Components:
    count = len(pool.points)
    sample = np.sort(np.random.default_rng(0).choice(count, min(count, SAMPLE), replace=False))
    points = pool.points[sample]
    centre, spread = centre_and_spread(points)
    if pool.encoding is not None:
        spread = np.ones_like(spread)  # The encoding has given each column its weight already.
    scaled = (points - centre) / spread
    axes = np.linalg.eigh(scaled.T @ scaled)[1][:, ::-1][:, :_COMPONENTS]
    return _Components(sample, centre, spread, axes.copy())


def _arrange(points: _Singles, report: Reporter) -> Floats:
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    rng = np.random.default_rng(0)
    start = rng.normal(scale=1e-6, size=(len(points), 2))
    start[:, : points.shape[1]] += 1e-4 * points[:, :2] / (points[:, 0].std() or 1)
    model = TSNE(init=start, **_QUICK_TSNE)
    # One core leaves the others to the next question, and makes the result repeatable.
    with threadpool_limits(1, "openmp"):
        return np.asarray(model.fit_transform(points), np.float64)


def _place(points: _Singles, known: _Singles, places: Floats, rng: np.random.Generator) -> Floats:
    """Put each point among the ``places`` of the ``known`` points that are nearest to it."""
    squared = points @ (-2 * known.T)
    squared += np.einsum("ij,ij->i", known, known)
    each, nearest, distances = np.arange(len(points)), [], []
    for _ in range(_NEIGHBOURS):  # Several times as fast as one ``argpartition``.
        nearest.append(squared.argmin(axis=1))
        distances.append(squared[each, nearest[-1]] + np.einsum("ij,ij->i", points, points))
        squared[each, nearest[-1]] = np.inf
    around, width = places[np.array(nearest)], np.ptp(places, axis=0).max()
    # A neighbour in another cluster would pull the point into the empty space between the two.
    near = np.linalg.norm(around - around[0], axis=2) <= _NEAR * width
    weights = near / np.maximum(distances, 1e-12)
    middle = np.einsum("kn,knd->nd", weights / weights.sum(axis=0), around)
    # Points with the same neighbours would otherwise hide each other.
    return np.asarray(rng.normal(middle, 0.15 * _NEAR * width))
