"""Pools in the plane, made from a few numbers. All but the grid and the line lie near (0, 0)."""

import numpy as np

from algui.arrays import Floats
from algui.pools.pool import About, Pool, Shape

CIRCLE_DECIMALS = 14
"""Among 5,000,000 points on the unit circle, each stands 8e-13 outside its neighbours' chord, so
rounding this finely keeps every circle that a pool can hold in strictly convex position."""


def line(m: int) -> Pool:
    """The points 0, 1, ..., m - 1, in one column."""
    return Pool(np.arange(m)[:, None], about=About(shape=Shape.LINE))


def circle(m: int) -> Pool:
    """Evenly spaced points of the unit circle, anticlockwise from (1, 0)."""
    return Pool(_ring(m), about=About(shape=Shape.CIRCLE))


def square(m: int, seed: int) -> Pool:
    """Uniform random points with both coordinates between -1 and 1."""
    return Pool(_rounded(np.random.default_rng(seed).uniform(-1, 1, (m, 2))))


def grid(n: int) -> Pool:
    """The n by n integer grid, row by row."""
    y, x = np.divmod(np.arange(n * n), n)
    return Pool(np.column_stack([x, y]))


def rings(m: int, k: int, twist: float) -> Pool:
    """m points shared among k concentric circles, each turned by ``twist`` of a step."""
    sizes = (m + np.arange(k)[::-1]) // k
    circles = [_ring(size, 1 - ring / k, ring * twist) for ring, size in enumerate(sizes.tolist())]
    return Pool(np.vstack(circles))


def clusters(m: int, k: int, spread: float, seed: int) -> Pool:
    """Gaussian clusters around k evenly spaced centres on the unit circle."""
    noise = np.random.default_rng(seed).normal(0, spread, (m, 2))
    return Pool(_rounded(_ring(k)[np.arange(m) % k] + noise))


def near_collinear(m: int, noise: float, seed: int) -> Pool:
    """Evenly spaced points of the x axis, each moved up or down by at most ``noise``."""
    heights = np.random.default_rng(seed).uniform(-noise, noise, m)
    return Pool(np.column_stack([np.linspace(-1, 1, m), heights]).round(CIRCLE_DECIMALS))


def circle_with_inner(m: int, inner: int, radius: float, seed: int) -> Pool:
    """A circle of m points around ``inner`` random ones, within ``radius`` of the centre."""
    area, turn = np.random.default_rng(seed).random((2, inner))
    inside = radius * np.sqrt(area)[:, None] * _on_unit_circle(turn)
    return Pool(np.vstack([_ring(m), _rounded(inside)]))


def _ring(m: int, radius: float = 1, shift: float = 0) -> Floats:
    return (radius * _on_unit_circle((np.arange(m) + shift) / max(m, 1))).round(CIRCLE_DECIMALS)


def _on_unit_circle(turns: Floats) -> Floats:
    return np.column_stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])


def _rounded(points: Floats) -> Floats:
    """Round to readable decimals, but keep enough that three points are seldom collinear."""
    return points.round(3 + 2 * len(str(len(points))))
