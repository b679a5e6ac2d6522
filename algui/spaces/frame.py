"""The coordinates in which the volume prior is uniform, whatever the input's units."""

from collections.abc import Iterator

import numpy as np

from algui.arrays import Floats

HEIGHT = 0.5
"""The constant that is appended to each point, so that a separator needs no separate offset."""
_BLOCK_VALUES = 2**16


class Frame:
    """Normalised coordinates for a pool, computed without copying it.

    Constant columns are dropped, and the others are divided by their range. Then the pool is
    centred, and scaled to a root-mean-square radius of one.

    >>> points = np.array([[10.0, 7.0], [30.0, 7.0]])
    >>> Frame(points).lift(points).tolist()
    [[-1.0, 0.5], [1.0, 0.5]]
    """

    def __init__(self, points: Floats) -> None:
        low, high = points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)
        self.kept = np.flatnonzero(low < high)
        """The columns that vary."""
        low, high = low[self.kept], high[self.kept]
        # A power of two scales exactly, and keeps huge and tiny ranges within floats.
        exponents = np.clip(-np.frexp(np.maximum(np.abs(low), np.abs(high)))[1], -1000, 1000)
        self._scale = np.ldexp(1.0, exponents)
        self._low = low * self._scale
        span = high * self._scale - self._low
        sums, squares = np.zeros((2, len(self.kept)))
        for block in blocks(*points.shape):
            shifted = self._shifted(points[block])
            sums += np.ones(len(shifted)) @ shifted
            squares += np.einsum("pc,pc->c", shifted, shifted)
        self._mean = sums / len(points)
        radius = np.sqrt(np.sum((squares / len(points) - self._mean**2) / span**2))
        self._factor = 1 / (span * radius)
        # Otherwise weights in the input's units could overflow, or their products cancel.
        self._moderate_scale = bool(np.all((np.abs(exponents) < 500) & (span > 1e-4)))

    @property
    def width(self) -> int:
        """The number of coordinates that ``lift`` gives."""
        return len(self.kept) + 1

    @property
    def error(self) -> float:
        """How far rounding can move a lifted point of the pool, as a share of its length.

        It covers the step from a decimal to its float, and a product with a unit vector too.
        """
        return float(np.finfo(float).eps * (8 * np.linalg.norm(self._factor) + 2 * self.width + 8))

    def lift(self, points: Floats) -> Floats:
        """Positions in this frame, with ``HEIGHT`` appended: a separator is then one vector."""
        lifted = np.full((len(points), self.width), HEIGHT)
        shifted = self._shifted(points)
        shifted -= self._mean
        np.multiply(shifted, self._factor, out=lifted[:, :-1])
        return lifted

    def dot(self, points: Floats, separator: Floats) -> Floats:
        """``lift(points) @ separator``, in one pass and without the copy."""
        if not self._moderate_scale:
            parts = [self.lift(points[block]) @ separator for block in blocks(*points.shape)]
            return np.concatenate(parts)
        scaled = separator[:-1] * self._factor
        weights = np.zeros(points.shape[1])
        weights[self.kept] = scaled * self._scale
        products = points @ weights
        products += HEIGHT * separator[-1] - scaled @ (self._low + self._mean)
        return products

    def _shifted(self, points: Floats) -> Floats:
        varying = points if len(self.kept) == points.shape[1] else points[:, self.kept]
        shifted: Floats = varying * self._scale
        shifted -= self._low
        return shifted


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Runs of rows that are small enough to stay in the processor's cache."""
    step = max(256, _BLOCK_VALUES // max(1, columns))
    return (slice(start, start + step) for start in range(0, rows, step))
