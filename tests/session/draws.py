"""Every order in which a small pool can be drawn."""

from itertools import combinations

import numpy as np


def orders(population, wrong):
    """Each way in which the wrong rows can be spread over the draws. All are equally likely."""
    for places in combinations(range(population), wrong):
        yield np.isin(np.arange(population), places)
