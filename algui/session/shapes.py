"""Where points may be placed: anywhere in the plane, on the unit circle, or on a line."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algui.arrays import Floats
from algui.errors import InputError, TooLargeError
from algui.pools.pool import Pool, Shape, by_row
from algui.session.state import State

CIRCLE_GAP = 0.002
"""The least angle between points. One stands 2e-6 clear of its neighbours' chord."""
CIRCLE_DECIMALS = 8
"""Rounding moves a point by at most 1e-8, so convex position is safe."""
MAX_CIRCLE_POINTS = 2_000

_SWITCH_GAP = 0.12
"""Switching to the circle spreads points this far, where there is room, to keep them apart."""


@dataclass(frozen=True)
class Grain:
    """How finely a hand places points: the length of a pixel along each column, and the grid."""

    pixel: tuple[float, ...]
    grid: tuple[float, ...] | None = None


def shape_of(pool: Pool) -> Shape:
    """The shape in force. A pool of one column is a line, whatever it says of itself."""
    return Shape.LINE if len(pool.columns) == 1 else pool.about.shape


def can_reshape(pool: Pool) -> bool:
    """Whether the pool is a mere drawing, whose positions stand for no measurement."""
    return pool.items is None and len(pool.columns) in (1, 2)


def place(
    pool: Pool,
    position: Floats,
    grain: Grain | None = None,
    *,
    moving: int | None = None,
    beside: Sequence[Floats] = (),
) -> Floats:
    """The allowed position nearest to ``position``, for a new row or the one that is ``moving``.

    With a grain the coordinates are the shortest decimals that look the same on screen. Without,
    they were typed, and only the circle changes them. ``beside`` are positions that are about to
    join the pool.
    """
    if shape_of(pool) is Shape.CIRCLE:
        others = (
            pool.points if moving is None else np.delete(pool.points, pool.point_of_row[moving], 0)
        )
        return _on_circle(np.vstack([others, *beside]), math.atan2(position[1], position[0]), grain)
    free = 1 if shape_of(pool) is Shape.LINE else len(pool.columns)
    values = position[:free].tolist()
    if grain is not None:
        if grain.grid is not None:
            values = [
                round(value / grain.grid[i]) * grain.grid[i] for i, value in enumerate(values)
            ]
        values = list(map(_rounded, values, grain.grid or grain.pixel))
    return np.pad(values, (0, len(pool.columns) - free))


def reshape(state: State, shape: Shape) -> State:
    """Move every point onto the shape, keeping the answers and the order of the points."""
    pool = state.pool
    if shape is shape_of(pool):
        return state
    if not can_reshape(pool):
        raise InputError("Only a pool drawn on the canvas can change its shape.")
    points = pool.points
    if shape is Shape.LINE:
        ranks = np.argsort(np.lexsort(points.T[::-1]))
        points = np.c_[ranks, np.zeros(len(points))]
    elif shape is Shape.CIRCLE:
        TooLargeError.check(len(points), MAX_CIRCLE_POINTS, "points for the circle")
        points = _unit_circle(_spread(_bearings(points)))
    elif len(pool.columns) == 1:
        points = np.c_[points, np.zeros(len(points))]
    coordinates = by_row(pool, points.T, np.nan).T
    about = replace(pool.about, shape=shape, hypotheses=None, note="")
    prior = state.settings.prior if isinstance(state.settings.prior, str) else None
    return replace(
        state,
        pool=Pool(coordinates, about=about),
        settings=replace(state.settings, hypotheses=None, prior=prior),
    )


def _rounded(value: float, step: float) -> float:
    return round(value, -math.floor(math.log10(step)))


def _on_circle(others: Floats, angle: float, grain: Grain | None) -> Floats:
    if grain is not None and grain.grid is not None:
        degrees = 15 if grain.grid[0] > 0.1 else 5 if grain.grid[0] > 0.02 else 1
        angle = math.radians(round(math.degrees(angle) / degrees) * degrees)
    taken = np.sort((np.arctan2(others[:, 1], others[:, 0]) - angle) % math.tau)
    if len(taken):
        # Angles count from the wanted one. Each gap that has room offers its nearest spot.
        lows = np.r_[taken[-1] - math.tau, taken[:-1]] + CIRCLE_GAP
        highs = taken - CIRCLE_GAP
        spots = np.r_[np.clip(0, lows, highs), np.clip(math.tau, lows, highs) - math.tau]
        spots = spots[np.tile(lows <= highs, 2)]
        if not len(spots):
            raise InputError("The circle is full: another point would crowd its neighbours.")
        angle += spots[np.abs(spots).argmin()]
    position: Floats = _unit_circle(np.array([angle]))[0]
    return position


def _unit_circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)]).round(CIRCLE_DECIMALS)


def _bearings(points: Floats) -> Floats:
    """Each point's angle as seen from the middle of the pool. A line is bent round clockwise."""
    if not len(points):
        return np.empty(0)
    low, high = points.min(axis=0) / 2, points.max(axis=0) / 2
    unit: Floats = (points - (low + high)) / np.where(high > low, high - low, 1)
    if points.shape[1] == 1 or low[1] == high[1]:
        return math.pi / 2 - unit[:, 0] * math.pi * (1 - 1 / len(points))
    return np.asarray(np.arctan2(unit[:, 1], unit[:, 0]))


def _spread(angles: Floats) -> Floats:
    """The angles in the same cyclic order, with every gap widened to a least size."""
    if len(angles) < 2:
        return angles
    order = np.argsort(angles, kind="stable")
    gaps = np.diff(angles[order], append=angles[order[0]] + math.tau)
    least = min(_SWITCH_GAP, 0.75 * math.tau / len(angles))
    spare = np.maximum(gaps - least, 0)
    gaps = least + spare * (math.tau - least * len(angles)) / spare.sum()
    spread = np.empty_like(angles)
    spread[order] = angles[order[0]] + np.cumsum(gaps) - gaps
    return spread
