"""Two moons: classes that no line separates, for the smooth class."""

import numpy as np

from algui.pools.items import Cell, Items
from algui.pools.pool import About, Pool

_CLASSES = ("upper", "lower")


def moons(m: int, noise: float, seed: int) -> Pool:
    """Two half circles that reach into each other. The column ``moon`` has each point's own."""
    rng = np.random.default_rng(seed)
    lower, angles = rng.permutation(m) % 2 == 1, rng.uniform(0, np.pi, m)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    points = np.where(lower[:, None], (1, 0.5) - arc, arc) + rng.normal(0, noise, (m, 2))
    points = points.round(4)
    rows: list[tuple[Cell, ...]] = [
        (repr(x), repr(y), _CLASSES[side])
        for (x, y), side in zip(points.tolist(), lower.tolist(), strict=True)
    ]
    items = Items(header=("x", "y", "moon"), rows=rows, features=(0, 1), label_column=2)
    return Pool(points, about=About(classes=_CLASSES, hypotheses="smooth"), items=items)
