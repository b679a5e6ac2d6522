"""The curved region of each class in a plane, traced from a learner's predictions on a grid."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely

from algui.arrays import Bools, Floats, Labels
from algui.views.canvas.viewport import Viewport

_COARSE_CELLS, _HALVINGS = 48, 3
_SMOOTHING = np.hanning(13) / np.hanning(13).sum()


@dataclass(frozen=True, eq=False)
class Region:
    """Where a class is guessed. A position is inside if an odd number of the rings surround it."""

    label: int
    rings: tuple[Floats, ...]


def class_regions(predict: Callable[[Floats], Labels], frame: Viewport) -> tuple[Region, ...]:
    """The regions in and far around a frame. ``predict`` gives the classes at some positions."""
    last = _COARSE_CELLS << _HALVINGS

    def positions(cells: Floats) -> Floats:
        # The grid is fine over the points, and ever coarser beyond them.
        across = 2 * cells / last - 1
        return frame.from_unit(1.6 * across + 20 * across**9)

    labels = _grid_labels(lambda cells: predict(positions(cells)))
    return tuple(
        Region(label, tuple(positions(ring) for ring in _outlines(labels == label)))
        for label in np.unique(labels).tolist()
    )


def _grid_labels(predict: Callable[[Floats], Labels]) -> Labels:
    """Predict on a coarse grid, then halve its cells and predict where their corners differ."""
    step, side = 1 << _HALVINGS, _COARSE_CELLS + 1
    labels = predict(np.argwhere(np.ones((side, side))).astype(np.float64) * step).reshape(
        side, side
    )
    while step > 1:
        step //= 2
        fine = np.arange(2 * len(labels) - 1)
        first, *others = (
            labels[np.ix_((fine + across) // 2, (fine + up) // 2)]
            for across in (0, 1)
            for up in (0, 1)
        )
        labels, mixed = first, (first != others).any(axis=0)
        if mixed.any():
            labels[mixed] = predict(np.argwhere(mixed).astype(np.float64) * step)
    return labels


def _outlines(inside: Bools) -> list[Floats]:
    """The rings around the cells that are inside, with their staircases smoothed."""
    x, ends = np.nonzero(np.diff(inside, prepend=False, append=False))
    strips = shapely.box(x[::2] - 0.5, ends[::2] - 0.5, x[::2] + 0.5, ends[1::2] - 0.5)
    shapes = shapely.get_parts(shapely.segmentize(shapely.union_all(strips), 1))
    rings = (shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(shapes))
    return [_smoothed(ring) for ring in rings]


def _smoothed(ring: Floats) -> Floats:
    around = np.arange(len(ring))[:, None] + np.arange(len(_SMOOTHING))
    return np.asarray(_SMOOTHING @ ring[around % len(ring)])
