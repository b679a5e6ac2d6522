"""The greedy query: the point whose answer is expected to settle the most doubt."""

import numpy as np
from scipy.special import expit

from algui.arrays import Bools, Floats, Indices
from algui.learners.smooth.posterior import Forecast
from algui.learners.smooth.regression import ClassScores, lead

_OPTIONS = 50
"""So many of the most doubtful points are weighed, and as many typical doubtful ones."""
_SAMPLE = 300
_STEEPNESS = 3.5
_EXPLORING_ANSWERS = 3
"""For each class."""
_MOST_FOCUS = 2


def division(scores: ClassScores, labels: Indices) -> Floats:
    """How divided each point is between its two best classes, up to one half.

    A class that is not among ``labels`` yet competes wherever no other class has a claim.
    """
    unseen = np.bincount(labels, minlength=len(scores.mean)) == 0
    mean = scores.mean
    if unseen.any():
        mean = np.vstack([mean[~unseen], np.maximum(mean[unseen], 0)])
    return np.asarray(expit(-_STEEPNESS * lead(mean) / np.sqrt(scores.variance)), np.float64) + 1e-9


def most_telling(
    forecast: Forecast,
    doubt: Floats,
    answers: int,
    allowed: Bools,
    own_rows: Floats,
    rows: Floats,
    rng: np.random.Generator,
) -> int:
    """The number in the forecast of the best of the ``allowed`` points, after so many ``answers``.

    Each point has ``own_rows`` rows, and stands for ``rows`` of the pool's unanswered ones. An
    answer settles its own rows, and a share of each other row's doubt: their squared correlation.
    """
    sample, weights = _sample(doubt * rows, rng)
    options = rng.permutation(np.flatnonzero(allowed))
    own = doubt * own_rows
    options = np.union1d(
        options[_largest(own[options], _OPTIONS)],
        options[_largest(own[options] / (1 - rng.random(len(options))), _OPTIONS)],
    )
    variance = forecast.scores.variance
    shared = forecast.covariance(options, sample) ** 2 / variance[options, None] / variance[sample]
    shared[options[:, None] == sample] = 0
    # The first answers map the pool. Later, one that can be foreseen teaches little.
    progress = answers / (_EXPLORING_ANSWERS * (len(forecast.scores.mean) + 2))
    focus = min(_MOST_FOCUS, progress**2)
    return int(options[np.argmax((shared @ weights + own[options]) * doubt[options] ** focus)])


def _sample(mass: Floats, rng: np.random.Generator) -> tuple[Indices, Floats]:
    """A priority sample, and the weights with which its sums estimate those of the whole mass."""
    if len(mass) <= _SAMPLE:
        return np.arange(len(mass)), mass
    priority = mass / (1 - rng.random(len(mass)))
    chosen = _largest(priority, _SAMPLE + 1)
    return chosen[1:], np.maximum(mass[chosen[1:]], priority[chosen[0]])


def _largest(values: Floats, count: int) -> Indices:
    """Where the ``count`` largest values are, beginning with the least of them."""
    start = max(0, len(values) - count)
    return np.argpartition(values, start)[start:]
