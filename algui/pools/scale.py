"""Puts columns of numbers on a common scale, so that distances between rows make sense."""

import numpy as np

from algui.arrays import Floats

_FEWEST_ON_ONE_SCALE = 16
_FEWEST_WITH_DEAD_COLUMNS = 64
_SAME_SCALE_WITHIN = 4
_VALUES_AT_A_TIME = 2**20


def centre_and_spread(values: Floats) -> tuple[Floats, Floats]:
    """What to subtract from each column of (rows, columns) numbers, and what to divide it by.

    Columns are standardised, except that many columns on one scale, such as pixels or an embedding,
    share one spread. Either way the mean variance of the columns that vary becomes 1. NaN is
    ignored, and every spread is positive.

    >>> centre_and_spread(np.array([[0, 10, 7], [2, 30, 7], [np.nan, np.nan, 7]]))
    (array([ 1., 20.,  7.]), array([ 1., 10.,  1.]))
    """
    low = np.fmin.reduce(values, axis=0, initial=np.inf)
    high = np.fmax.reduce(values, axis=0, initial=-np.inf)
    low, high = (np.where(np.isfinite(end), end, 0) for end in (low, high))
    middle, reach = low / 2 + high / 2, high / 2 - low / 2
    varies = reach > 0
    unit = np.where(varies, reach, 1)

    # Sums are taken between -1 and 1, where neither huge nor tiny numbers overflow when squared.
    count, total, squares = np.zeros((3, values.shape[1]))
    step = 1 + _VALUES_AT_A_TIME // max(1, values.shape[1])
    for start in range(0, len(values), step):
        block = (values[start : start + step] - middle) / unit
        missing = np.isnan(block)
        block[missing] = 0
        count += len(block) - missing.sum(axis=0)
        total += block.sum(axis=0)
        squares += np.einsum("ij,ij->j", block, block)
    mean = total / np.maximum(count, 1)
    spread = unit * np.sqrt(np.maximum(squares / np.maximum(count, 1) - mean**2, 0))
    varies &= spread > 0

    if _on_one_scale(reach[varies], spread[varies]):
        widest = spread.max()
        spread = np.full_like(spread, widest * np.sqrt(np.mean((spread[varies] / widest) ** 2)))
    else:
        spread[~varies] = 1
    return middle + mean * unit, spread


def _on_one_scale(reach: Floats, spread: Floats) -> bool:
    if len(reach) < _FEWEST_ON_ONE_SCALE:
        return False
    if (spread[1:] <= spread[:-1] + spread[:-1] / 20).all():
        return True  # Principal components, whose falling spread is their importance.
    usual = np.sort(reach)[len(reach) // 2]
    # A picture's corners and some of an embedding's coordinates hardly vary.
    none_tiny = len(reach) >= _FEWEST_WITH_DEAD_COLUMNS or reach.min() >= usual / _SAME_SCALE_WITHIN
    like_pixels = np.mean(reach == reach.max()) >= 0.5 and np.mean(reach >= usual / 16) == 1
    return bool(reach.max() / _SAME_SCALE_WITHIN <= usual and (none_tiny or like_pixels))
