"""Turns scores into probabilities, calibrated on held-out answers."""

import numpy as np

from algui.arrays import Floats, Indices
from algui.learners.smooth.graph import Singles
from algui.learners.smooth.regression import Scores

_USUAL_SHARPNESS = 4.0
_LOG_FACTORS = np.linspace(-3, 2, 21)
_LOG_SPREAD = 0.5
_MOST_HELD_OUT = 1_000
_SURPRISE = 4e-4
"""The chance that is spread evenly over the classes, whatever the scores."""


def chances_of(scores: Scores, sharpness: float) -> Singles:
    """As (classes, points). Each class's is above 0."""
    odds: Singles = scores.mean - scores.mean.max(axis=0)
    odds *= sharpness / np.sqrt(scores.variance)
    np.exp(np.maximum(odds, -30, out=odds), out=odds)
    odds *= (1 - _SURPRISE) / odds.sum(axis=0)
    odds += _SURPRISE / len(odds)
    return odds


def sharpness_of(held_out: Scores, labels: Indices) -> float:
    """The factor on the scores under which they foretell the held-out answers best."""
    some = slice(None, None, 1 + len(labels) // _MOST_HELD_OUT)
    scores = Scores(held_out.mean[:, some], held_out.variance[some])
    given = labels[some], np.arange(len(scores.variance))
    options: Floats = _USUAL_SHARPNESS * np.exp(_LOG_FACTORS)
    fit = np.array([np.log(chances_of(scores, float(s))[given]).sum() for s in options])
    fit = fit - (_LOG_FACTORS / _LOG_SPREAD) ** 2 / 2
    return float(np.exp(np.average(np.log(options), weights=np.exp(fit - fit.max()))))


def misfit_of(held_out: Scores, labels: Indices) -> Floats:
    """By how many standard deviations the other answers prefer another class to each one's."""
    given = labels, np.arange(len(labels))
    rivals = held_out.mean.astype(np.float64)
    rivals[given] = -1
    return np.asarray((rivals.max(axis=0) - held_out.mean[given]) / np.sqrt(held_out.variance))
