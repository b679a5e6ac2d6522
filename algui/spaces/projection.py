"""Projects a pool of many columns onto a plane for drawing. No label depends on it."""

from dataclasses import dataclass

import numpy as np

from algui.arrays import Floats, frozen
from algui.pools.pool import Pool, per_pool
from algui.spaces.frame import Frame, blocks

SAMPLE = 5_000
"""The axes of a larger pool come from this many of its points."""


@dataclass(frozen=True, eq=False)
class Projection:
    """A pool in its first two principal components, after each column is divided by its range."""

    points: Floats
    """An (x, y) for each of ``pool.points``."""
    shown: float
    """The share of the pool's variance that the two components hold."""


def principal_axes(centred: Floats) -> tuple[Floats, float]:
    """The two directions of most variance, as columns, and the share of the variance in them.

    Each direction's largest entry is positive. One that the data lacks is all zeros.
    """
    variances, directions = np.linalg.eigh(centred.T @ centred)
    axes = np.zeros((centred.shape[1], 2))
    for place, direction in enumerate(directions.T[::-1][:2]):
        axes[:, place] = direction * np.sign(direction[np.abs(direction).argmax()])
    return axes, float(variances[-2:].sum() / variances.sum()) if variances.any() else 1.0


@per_pool
def project(pool: Pool) -> Projection:
    """The pool's projection. It is computed once, and is the same in every run."""
    points = pool.points
    frame = Frame(points)
    sample = np.random.default_rng(0).choice(len(points), min(len(points), SAMPLE), replace=False)
    axes, shown = principal_axes(frame.lift(points[np.sort(sample)])[:, :-1])
    flat = np.empty((len(points), 2))
    for block in blocks(*points.shape):
        flat[block] = frame.lift(points[block])[:, :-1] @ axes
    return Projection(frozen(flat), shown)
