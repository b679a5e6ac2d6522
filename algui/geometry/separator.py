"""The widest-margin hyperplane between two classes, for drawing and for labeling new rows.

It is computed in floats, so no label of the pool depends on it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algui.arrays import Bools, Floats, frozen

_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Separator:
    """Positive where ``points @ normal + offset > 0``, in the input's units."""

    normal: Floats
    """Of length one."""
    offset: float
    margin: float
    """The distance to the nearest point."""

    def side(self, points: Floats) -> Bools:
        """Whether each of the (rows, features) points lies on the positive side."""
        return np.asarray(points @ self.normal + self.offset > 0)


def widest_margin(points: Floats, labels: ArrayLike) -> Separator | None:
    """The hyperplane that lies farthest from both classes; a label of 1 or True is positive.

    None if a class is empty, or if no hyperplane in floats separates the two. Where the columns'
    ranges differ too much for floats, the margin is the widest after dividing by those ranges.
    """
    positive = np.asarray(labels) == 1
    if positive.all() or not positive.any():
        return None
    low, high = points.min(axis=0), points.max(axis=0)
    centre, reach = low / 2 + high / 2, high / 2 - low / 2
    if not reach.any():
        return None
    with np.errstate(all="ignore"):
        for scale in (np.ones_like(reach), np.where(reach > 0, reach / reach.max(), 1)):
            scaled = (points - centre) / reach.max() / scale
            normal = _normal(scaled[positive], scaled[~positive]) / scale
            normal /= np.abs(normal).max()
            normal /= np.linalg.norm(normal)
            heights = points @ normal
            above, below = float(heights[positive].min()), float(heights[~positive].max())
            found = Separator(frozen(normal), -above / 2 - below / 2, above / 2 - below / 2)
            if np.array_equal(found.side(points), positive):
                return found
    return None


def _normal(positives: Floats, negatives: Floats) -> Floats:
    """The shortest w with w.(p - n) >= 1 for all pairs, found by adding the worst pairs in turn.

    The result is meaningless if there is no such w.
    """
    from scipy.optimize import nnls

    width = positives.shape[1]
    batch = min(width, len(positives), len(negatives))
    normal = positives.mean(axis=0) - negatives.mean(axis=0)
    pairs, target, longest = np.empty((0, width)), np.eye(width + 1)[-1], 0.0
    while np.isfinite(normal).all():
        lowest = np.argpartition(positives @ normal, range(batch))[:batch]
        highest = np.argpartition(negatives @ -normal, range(batch))[:batch]
        worst = positives[lowest] - negatives[highest]
        if len(pairs) and worst[0] @ normal >= 1 - _TOLERANCE:
            break
        pairs = np.vstack([pairs, worst])
        system = np.vstack([pairs.T, np.ones(len(pairs))])
        pairs = pairs[nnls(system, target, maxiter=50 * (len(pairs) + width))[0] > 0]
        # Solving on the tight pairs keeps the digits that a thin margin would cancel.
        normal = np.linalg.lstsq(pairs, np.ones(len(pairs)))[0]
        # Every round lengthens w, until rounding gets in the way or the classes overlap.
        if not normal @ normal > longest:
            break
        longest = float(normal @ normal)
    return np.asarray(normal, np.float64)
