"""The greedy query: the point whose answer is expected to settle the most doubt."""

import numpy as np

from algui.arrays import Bools, Floats
from algui.learners.smooth.posterior import Outlook

_MOST_DOUBTFUL = 50
_TYPICAL = 50
_SAMPLE = 300


def most_telling(
    outlook: Outlook, allowed: Bools, own_rows: Floats, rows: Floats, rng: np.random.Generator
) -> int:
    """The number in the outlook of the best of the ``allowed`` points.

    Each point has ``own_rows`` unanswered rows, and stands for ``rows`` of the pool's.
    """
    doubt = outlook.doubt + 1e-9
    mass = doubt * rows
    # Priority sampling: with these weights, the sample's sums estimate those of the whole.
    priority = mass / (1 - rng.random(len(mass)))
    order = np.argsort(-priority)
    sample = order[:_SAMPLE]
    weights = np.maximum(mass[sample], priority[order[_SAMPLE]] if len(order) > _SAMPLE else 0)

    options = rng.permutation(np.flatnonzero(allowed))
    own = doubt * own_rows
    doubtful = options[np.argsort(-own[options], kind="stable")[:_MOST_DOUBTFUL]]
    typical = options[np.argsort(-own[options] / (1 - rng.random(len(options))))[:_TYPICAL]]
    options = np.union1d(doubtful, typical)

    variance = outlook.scores.variance
    shared = outlook.covariance(options, sample) ** 2 / variance[options, None] / variance[sample]
    shared[options[:, None] == sample] = 0
    value = (shared @ weights + own[options]) * doubt[options] ** 0.4
    return int(options[np.argmax(value)])
