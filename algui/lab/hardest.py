"""The targets for which a strategy needs the most answers."""

from dataclasses import dataclass

import numpy as np

from algui.arrays import Bools
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.search.analysis import whole_tree
from algui.session.settings import Settings
from algui.session.state import State


@dataclass(frozen=True, eq=False)
class HardTarget:
    """A labeling of the points, and what it costs to identify."""

    labeling: Bools
    answers: int
    mass: float
    """Its share of the prior."""


def hardest_targets(
    pool: Pool, settings: Settings, count: int, progress: Progress = silent
) -> list[HardTarget]:
    """The deepest leaves of the strategy's tree; of equal ones, the fewest positives first."""
    root = State(pool, settings).root
    tree = whole_tree(root, settings.strategy, progress=progress).tree
    matrix, leaves = root.table().matrix, tree.leaf_of
    hardest = np.lexsort((matrix.sum(axis=1), -tree.depth[leaves]))[:count]
    return [
        HardTarget(matrix[which].copy(), int(tree.depth[leaf]), float(tree.mass[leaf]))
        for which, leaf in zip(hardest, leaves[hardest], strict=True)
    ]
