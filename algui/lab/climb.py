"""One run of simulated annealing over pools of integer points.

A climb depends only on its seed and its length: not on where it runs, nor on when it pauses.
"""

import math
import time
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from algui.lab.objectives import Objective, Score, score
from algui.pools.pool import Pool
from algui.spaces.build import version_space

Points = NDArray[np.int64]

HOT, COLD = 0.004, 0.001
"""The temperature at the start and at the end, as a share of the score."""

_MIRRORS = ((1, 1), (-1, -1), (-1, 1))
"""Climbs take turns: no symmetry, a half turn, a reflection. Symmetry breeds ties."""
_SYMMETRIC_SHARE = 0.6
_IDLE_MOVES = 30
_REACH = 1.5
_CROWDING = 1.5


@dataclass(frozen=True)
class Peak:
    """The best pool of a climb, with coordinates from 0, just as it was scored."""

    points: Points
    score: Score


class Climb:
    """Picklable, so that it can go to a worker and come back further on."""

    def __init__(
        self, size: int, objective: Objective, prior: str, *, seed: int, number: int, length: int
    ) -> None:
        self.number = number
        self.length = length
        self.steps = 0
        self.peak: Peak | None = None
        self._objective, self._prior = objective, prior
        self._rng = np.random.default_rng([seed, number])
        self._reach = round(_REACH * size)
        self._mirror = np.array(_MIRRORS[number % len(_MIRRORS)])
        self._points = self._scattered(size)
        self._rank = 0.0

    def advance(self, seconds: float) -> "Climb":
        """Take at least one step, and go on until the time or the climb is over."""
        deadline = time.monotonic() + seconds
        self._step()
        while self.steps < self.length and time.monotonic() < deadline:
            self._step()
        return self

    def _step(self) -> None:
        """Score one new pool, and move there if it is good enough."""
        points = self._proposal()
        temperature = HOT * (COLD / HOT) ** (self.steps / self.length)
        # With the bar drawn first, most pools fail it long before their optimum is known.
        bar = self._rank * math.exp(-temperature * self._rng.exponential())
        placed = points - points.min(axis=0)
        table = version_space(Pool(placed), prior=self._prior).table()
        found = score(table, self._objective, bar)
        self.steps += 1
        if found is None:
            return
        self._points, self._rank = points, found.rank
        if self.peak is None or found.rank > self.peak.score.rank:
            self.peak = Peak(placed, found)

    def _proposal(self) -> Points:
        """A neighbour. Under the uniform prior, moves that change no labeling are made for free."""
        if self.steps and self.peak is None:
            # No gap is proven yet, and a neighbour would be as slow. Inner points shorten proofs.
            return self._scattered(len(self._points), _CROWDING)
        if self._prior != "uniform" or not self.steps:
            return self._moved()
        turns = _turns(self._points)
        for _ in range(_IDLE_MOVES):
            points = self._moved()
            if not np.array_equal(_turns(points), turns):
                break
            self._points = points
        return points

    def _moved(self) -> Points:
        rng, size = self._rng, len(self._points)
        while True:
            points = self._points.copy()
            row = int(rng.integers(size))
            stride = (2 * self._reach) ** rng.random() / 2
            points[row] += np.rint(rng.normal(0, stride, 2)).astype(np.int64)
            if self.steps < _SYMMETRIC_SHARE * self.length:
                self._copy_to_twin(points, row)
            if np.abs(points).max() <= self._reach and _distinct(points):
                return points

    def _scattered(self, size: int, crowding: float = 0) -> Points:
        while True:
            points = self._rng.integers(-self._reach, self._reach + 1, (size, 2))
            if crowding:
                points = np.rint(points * self._rng.random((size, 1)) ** crowding).astype(np.int64)
            for row in range(0, size, 2):
                self._copy_to_twin(points, row)
            if _distinct(points):
                return points

    def _copy_to_twin(self, points: Points, row: int) -> None:
        """Rows pair off as 0 and 1, 2 and 3, and so on. An odd one out goes where it likes."""
        if (self._mirror < 0).any() and row ^ 1 < len(points):
            points[row ^ 1] = points[row] * self._mirror


def _distinct(points: Points) -> bool:
    return len(set(map(tuple, points.tolist()))) == len(points)


def _turns(points: Points) -> Points:
    """Which way each triple of points turns: the pool's order type."""
    dx, dy = (axis[None, :] - axis[:, None] for axis in points.T)
    turns: Points = np.sign(dx[:, :, None] * dy[:, None, :] - dy[:, :, None] * dx[:, None, :])
    return turns
