"""Turns scores into probabilities, calibrated on held-out answers."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from algui.arrays import Floats, Indices
from algui.learners.smooth.graph import Singles
from algui.learners.smooth.regression import ClassScores

_USUAL_SHARPNESS = 6.0
_LOG_FACTORS = np.linspace(-2, 1.6, 19)
_LOG_SPREAD = 0.3
_SURPRISES = np.array([4e-4, 0.02, 0.05, 0.12, 0.25, 0.5, 0.8])
_EVIDENCE_FOR_SURPRISES = 2
_MOST_HELD_OUT = 1_000


@dataclass(frozen=True)
class Calibration:
    """How scores become chances."""

    sharpness: float
    """The factor on the scores before a softmax."""
    surprise: float
    """The chance that is spread evenly over the classes, whatever the scores."""

    def chances(self, mean: Singles) -> Singles:
        """As (classes, points), like the scores. Each is above 0."""
        odds: Singles = mean - mean.max(axis=0)
        odds *= self.sharpness
        np.exp(np.maximum(odds, -30, out=odds), out=odds)
        odds *= (1 - self.surprise) / odds.sum(axis=0)
        odds += self.surprise / len(odds)
        return odds


def calibrate(held_out: ClassScores, labels: Indices) -> Calibration:
    """The calibration under which the held-out answers are foretold best."""
    some = np.arange(0, len(labels), 1 + len(labels) // _MOST_HELD_OUT)
    mean, given = held_out.mean[:, some], (labels[some], np.arange(len(some)))
    options = _USUAL_SHARPNESS * np.exp(_LOG_FACTORS)
    foretold = np.array([Calibration(float(option), 0).chances(mean)[given] for option in options])
    surprises = _SURPRISES[:, None, None]
    fit = np.log((1 - surprises) * foretold + surprises / len(mean)).sum(axis=2)
    fit -= (_LOG_FACTORS / _LOG_SPREAD) ** 2 / 2
    fit[0] += _EVIDENCE_FOR_SURPRISES
    best = np.logaddexp.reduce(fit, axis=1).argmax()
    sharpness = _USUAL_SHARPNESS * np.exp(softmax(fit[best]) @ _LOG_FACTORS)
    return Calibration(float(sharpness), float(_SURPRISES[best]))


def misfit_of(held_out: ClassScores, labels: Indices) -> Floats:
    """By how many standard deviations the other answers prefer another class to each one's."""
    given = labels, np.arange(len(labels))
    rivals = held_out.mean.astype(np.float64)
    rivals[given] = -1
    return np.asarray((rivals.max(axis=0) - held_out.mean[given]) / np.sqrt(held_out.variance))
