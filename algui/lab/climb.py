"""One run of simulated annealing over pools of integer points.

A climb depends only on its seed and its length: not on where it runs, nor on when it pauses.
"""

import hashlib
import math
import time
from dataclasses import dataclass

import numpy as np

from algui.lab import moves
from algui.lab.moves import Points
from algui.lab.objectives import Objective, Score, own_score, score
from algui.pools.pool import About, Pool
from algui.spaces.build import version_space

HOT, COLD = 0.004, 0.0012
"""The temperature at the start and at the end, as a share of the score."""

_SYMMETRIES = (
    moves.HALF_TURN,
    moves.TWO_MIRRORS,
    moves.MIRROR,
    moves.HALF_TURN,
    moves.TWO_MIRRORS,
    moves.NO_SYMMETRY,
)
"""Climbs take these in turn. Pools with more symmetry than this were rarely hard."""
_BEST_TIES_SYMMETRIES = (moves.MIRROR, moves.THIRD_TURN, moves.MIRROR, moves.NO_SYMMETRY)
_BEST_TIES_HEAT = 0.4
"""Gaps under the best ties are small, and so are the differences between them."""
_START_HEAT = 0.5
_SYMMETRIC_SHARE = 0.8
_IDLE_MOVES = 30
_LEAST_REACH = 5
_CROWDING = 1.5
_NEW_POINTS_SHARE = 0.3
"""When a climb adds points to its start, the share of its steps in which only those move."""


@dataclass(frozen=True)
class BestPool:
    """The best pool of a climb, with coordinates from 0, just as it was scored."""

    points: Points
    score: Score


class Climb:
    """A climb in progress. It can be pickled, sent to a worker, and continued there."""

    def __init__(
        self,
        size: int,
        objective: Objective,
        prior: str,
        *,
        seed: int,
        number: int,
        length: int,
        start: Points | None = None,
    ) -> None:
        self.number, self.length, self.steps = number, length, 0
        self.best: BestPool | None = None
        self._objective, self._prior = objective, prior
        self._rng = rng = np.random.default_rng([seed, number])
        self._by_labelings = prior == "uniform" and objective.function is None
        """Whether the score depends on nothing but the labelings."""
        self._heat = _BEST_TIES_HEAT if objective.ties == "best" else 1.0
        symmetries = _BEST_TIES_SYMMETRIES if objective.ties == "best" else _SYMMETRIES
        self._symmetry = symmetries[number % len(symmetries)]
        self._reach = round(max(_LEAST_REACH, size / 3) * (1 + rng.random()))
        self._from_start = start is not None
        self._rank = -math.inf
        self._scored: dict[bytes, tuple[Score | None, float]] = {}
        if start is None:
            self._points, self._orbits = moves.random_pool(size, self._symmetry, self._reach, rng)
            self._free_from = _SYMMETRIC_SHARE * length
            return
        centred = start - (start.min(axis=0) + start.max(axis=0)) // 2
        if self._by_labelings and np.abs(centred).max() <= 2 * self._reach:
            centred *= 1 + number % 2  # A finer grid has more room between the points.
        self._reach = max(self._reach, math.ceil(1.25 * np.abs(centred).max()))
        self._points = moves.with_points_added(centred, size, self._reach, rng)
        self._orbits = moves.single_orbits(size)[len(start) :]
        self._free_from = _NEW_POINTS_SHARE * length if self._orbits else 0
        self._heat *= _START_HEAT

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
        temperature = self._heat * HOT * (COLD / HOT) ** (self.steps / self.length)
        # The score to beat is drawn first, since most pools are quickly shown to miss it.
        bar = self._rank - abs(self._rank) * temperature * self._rng.exponential()
        found = self._score(points, bar)
        self.steps += 1
        if found is None or found.rank < bar - 1e-12:
            return
        self._points, self._rank = points, found.rank
        if self.best is None or found.rank > self.best.score.rank:
            self.best = BestPool(points - points.min(axis=0), found)

    def _score(self, points: Points, bar: float) -> Score | None:
        """The score, which may be None if it is below ``bar``. Pools repeat, so it is cached."""
        placed = points - points.min(axis=0)
        if self._objective.function is not None:
            return own_score(Pool(placed, about=About(prior=self._prior)), self._objective)
        decisive = moves.order_type(points) if self._by_labelings else placed
        key = hashlib.blake2b(decisive.tobytes(), digest_size=12).digest()
        found, tried_bar = self._scored.get(key, (None, math.inf))
        if found is None and bar < tried_bar:
            if self._by_labelings and self._objective.ties:
                firsts = moves.distinct_under(self._symmetry, points)
                found = score(moves.line_labelings(points), self._objective, bar, firsts)
            else:
                table = version_space(Pool(placed), prior=self._prior).table()
                found = score(table, self._objective, bar)
            self._scored[key] = found, bar
        return found

    def _proposal(self) -> Points:
        """The next pool to score. Moves that cannot change the score are made without scoring."""
        size, rng = len(self._points), self._rng
        if not self.steps:
            return self._points
        if self.best is None and not self._from_start:
            # No gap is proven yet, and a neighbour would be as slow. Inner points shorten proofs.
            self._points, self._orbits = moves.random_pool(
                size, self._symmetry, self._reach, rng, _CROWDING
            )
            return self._points
        orbits = self._orbits if self.steps < self._free_from else moves.single_orbits(size)
        if not self._by_labelings:
            return moves.with_orbit_moved(self._points, orbits, self._reach, rng)
        turns = moves.order_type(self._points)
        for _ in range(_IDLE_MOVES):
            points = moves.with_orbit_moved(self._points, orbits, self._reach, rng)
            if not np.array_equal(moves.order_type(points), turns):
                break
            self._points = points
        return points
