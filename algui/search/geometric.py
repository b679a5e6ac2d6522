"""The strategies that look at where the points lie, and never at the prior."""

import numpy as np

from algui.arrays import UNKNOWN, Bools, Floats, Indices
from algui.errors import InputError
from algui.pools.pool import Pool, per_pool
from algui.spaces.base import AnySpace
from algui.spaces.cone import nearest
from algui.spaces.frame import Frame, blocks


def check_margin(space: AnySpace) -> None:
    if not space.pool.has_geometry:
        raise InputError("A table of hypotheses has no geometry, which the margin strategy needs.")
    if space.tolerant:
        raise InputError(
            "The margin strategy needs answers that a separator fits, so it cannot serve tolerant "
            "mode. Use the greedy strategy."
        )


def margin(space: AnySpace, askable: Bools) -> int:
    """Tong and Koller's simple margin: the point nearest to the answers' widest separator.

    As in their paper, points are unit vectors and the separator passes through the origin, so a
    single answer already gives one. The first query is the lowest row.
    """
    check_margin(space)
    if not space.answers:
        return int(np.argmax(askable))
    points, (frame, lengths) = space.pool.points, _framed(space.pool)
    answered, positive = np.array(space.answers).T
    signed = frame.lift(points[answered]) * ((2 * positive - 1) / lengths[answered])[:, None]
    distances = np.abs(frame.dot(points, nearest(signed).point)) / lengths
    return int(np.flatnonzero(askable)[distances[askable].argmin()])


def check_circle(space: AnySpace) -> None:
    if not space.pool.has_geometry:
        raise InputError("A table of hypotheses has no geometry, which the circle strategy needs.")
    if (columns := len(space.pool.columns)) != 2:
        raise InputError(f"The circle strategy needs two columns, but this pool has {columns:,}.")


def circle(space: AnySpace, askable: Bools) -> int:
    """Section 3's rule: halve the widest gap until both classes are seen, then the two boundaries.

    Gaps are the runs between answers, in the order of the angle around the pool's centre. That
    identifies any labeling in the plane, but is only quick for points in convex position.
    """
    check_circle(space)
    if not space.answers:
        return int(np.argmax(askable))
    labels = np.full(len(askable), UNKNOWN, np.int8)
    answered, positive = np.array(space.answers).T
    labels[answered] = positive
    ring = _by_angle(space.pool)
    ring = np.roll(ring, -int(np.argmax(ring == answered[0])))
    ends = labels[ring][labels[ring] != UNKNOWN]
    gap = np.cumsum(labels[ring] != UNKNOWN) - 1
    widths = np.bincount(gap[askable[ring]], minlength=len(ends))
    boundaries = widths * (ends != np.roll(ends, -1))
    widest = (boundaries if boundaries.any() else widths).argmax()
    run = ring[(gap == widest) & askable[ring]]
    return int(run[(len(run) - 1) // 2])


@per_pool
def _framed(pool: Pool) -> tuple[Frame, Floats]:
    """The frame, and each point's length in it."""
    frame, points = Frame(pool.points), pool.points
    lifted = (frame.lift(points[block]) for block in blocks(*points.shape))
    return frame, np.concatenate([np.linalg.norm(some, axis=1) for some in lifted])


@per_pool
def _by_angle(pool: Pool) -> Indices:
    """The points in order of angle round the centre. Points on one axis keep their order."""
    lifted = Frame(pool.points).lift(pool.points)
    return np.argsort(np.arctan2(lifted[:, 1], lifted[:, 0]), kind="stable")
