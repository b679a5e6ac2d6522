"""Twins: the unanswered rows of a point that has answers. They get its commonest answer."""

import numpy as np

from algui.arrays import Floats, Indices
from algui.learners.smooth.posterior import Forecast


def doubt_with_twins(
    doubt: Floats, forecast: Forecast, answered: Indices, labels: Indices
) -> Floats:
    """A copy of ``doubt`` in which each answered point has the chance that a twin is wrong.

    With one answer at the point, that chance comes from the scores. Further answers lower it if
    they agree, and raise it if they differ.
    """
    doubt = doubt.copy()
    places = np.flatnonzero(np.isin(forecast.points, answered))
    points, numbers = np.unique(answered, return_inverse=True)
    votes = np.zeros((len(points), len(forecast.scores.mean)))
    np.add.at(votes, (numbers, labels), 1)
    votes = votes[np.searchsorted(points, forecast.points[places])]
    best, most = forecast.scores.mean[:, places].argmax(axis=0), votes.max(axis=1)
    agrees = votes[np.arange(len(places)), best] == most
    by_scores, answers = np.where(agrees, doubt[places], 1 - doubt[places]), votes.sum(axis=1)
    doubt[places] = (by_scores + answers - most) / answers
    return doubt
