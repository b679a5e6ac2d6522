"""Counts and lists the labelings of a sweep that fit some answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from algui.arrays import Bools, Floats, Indices, Labels
from algui.geometry.sweep import HalfTurns, Sweep
from algui.pools.labelings import Labelings
from algui.progress import Progress, silent
from algui.spaces.base import PointAnswers

_BLOCK_CELLS = 2**20

Counts = NDArray[np.int32]
Weigh = Callable[[Indices], Floats]
"""Tolerant mode's weight for each number of mistakes."""


@dataclass(frozen=True, eq=False)
class Totals:
    """Totals over the labelings of a sweep. Arrays follow the sweep's order of points."""

    everything: int
    """How many labelings there are, whether or not they fit."""
    total: float
    positive: Floats
    fewest_mistakes: int = 0
    """Tolerant weights are relative to a labeling with this many, so as not to underflow."""


class AnsweredSweep:
    """A sweep, and answers about some of its points. It counts the labelings that fit them."""

    def __init__(self, sweep: Sweep, answers: PointAnswers) -> None:
        self.sweep = sweep
        self._ascending = np.argsort(sweep.points)
        points, positive = np.array(answers, np.intp).reshape(-1, 2).T
        places = self.places(points)
        self._answers = len(answers)
        self._positives = int(positive.sum())
        self._costs = np.bincount(places, 1 - 2 * positive, len(sweep)).astype(np.int32)

    def places(self, points: Indices) -> Indices:
        """Where points of the pool stand in the sweep; -1 for those that it leaves out."""
        if not len(self.sweep):
            return np.full(len(points), -1)
        found = np.searchsorted(self.sweep.points, points, sorter=self._ascending)
        places = self._ascending.take(found, mode="clip")
        return np.where(self.sweep.points[places] == points, places, -1)

    def mistakes(self, progress: Progress = silent) -> Iterator[tuple[HalfTurns, Counts, Counts]]:
        """For each batch of half turns, the answers that each labeling and its opposite miss."""
        for turns in self.sweep.half_turns(progress):
            named = turns.sums(self._costs)
            named += self._positives
            yield turns, named, self._answers - named

    def totals(self, progress: Progress = silent) -> Totals:
        """Count the labelings that fit every answer."""
        everything, total, positive = 0, 0, np.zeros(len(self.sweep))
        for turns, named, complement in self.mistakes(progress):
            fits = turns.stops & (named == 0), turns.stops & (complement == 0)
            everything += 2 * int(np.count_nonzero(turns.stops))
            total += sum(int(np.count_nonzero(each)) for each in fits)
            positive += turns.positive_mass(*fits)
        return Totals(everything, total, positive)

    def tolerant_totals(self, weigh: Weigh) -> Totals:
        """Weigh every labeling by its mistakes."""
        weights = weigh(np.arange(self._answers + 1))
        everything, total, positive = 0, 0.0, np.zeros(len(self.sweep))
        fewest = self._answers
        for turns, *both in self.mistakes():
            least = int(np.minimum(*both).min(where=turns.stops, initial=fewest))
            total, positive = total * weights[fewest - least], positive * weights[fewest - least]
            fewest = least
            masses = [weights.take(each - fewest, mode="clip") * turns.stops for each in both]
            everything += 2 * int(np.count_nonzero(turns.stops))
            total += sum(each.sum() for each in masses)
            positive += turns.positive_mass(*masses)
        return Totals(everything, float(total), positive.clip(0, total), fewest)

    def radius(self, centre: Bools, rows: Indices) -> int:
        """The most rows on which a fitting labeling differs from ``centre``; both are by point."""
        centre, rows = centre[self.sweep.points], rows[self.sweep.points]
        costs = np.where(centre, -rows, rows).astype(np.int32)
        farthest = 0
        for turns, named, complement in self.mistakes():
            distance = turns.sums(costs) + rows[centre].sum()
            for each, mistakes in ((distance, named), (rows.sum() - distance, complement)):
                farthest = each.max(where=turns.stops & (mistakes == 0), initial=farthest)
        return int(farthest)


class SweptLabelings(Labelings):
    """Labelings stored as a pivot and a stop: a few bytes each, plus two per pair of points."""

    def __init__(
        self,
        answered_sweep: AnsweredSweep,
        rest: Labels,
        *,
        tolerant: bool,
        progress: Progress = silent,
    ) -> None:
        """``rest`` labels the points that the sweep leaves out."""
        self._answered_sweep, self._rest = answered_sweep, rest
        count = len(answered_sweep.sweep)
        self._rank = np.empty((count, count), np.int16)
        found = []
        for turns, *both in answered_sweep.mistakes(progress):
            self._rank[turns.pivots[:, None], turns.order] = np.arange(count)
            mistakes = np.stack(both, axis=2)
            kept = np.nonzero(turns.stops[:, :, None] & (tolerant | (mistakes == 0)))
            row, stop, flipped = kept
            names = [turns.pivots[row], stop, turns.order[row, stop], flipped, mistakes[kept]]
            found.append(np.array(names, np.int16))
        self._pivot, self._stop, self._met, self._flipped, self.errors = np.hstack(found)

    def __len__(self) -> int:
        return len(self._pivot)

    def cells(self, which: Indices | None = None, points: Indices | None = None) -> Bools:
        which = np.arange(len(self)) if which is None else which
        points = np.arange(len(self._rest)) if points is None else points
        places = self._answered_sweep.places(points)
        ranks, left_out = self._rank[:, places[places >= 0]], places < 0
        cells = np.empty((len(which), len(points)), np.bool_)
        cells[:, left_out] = self._rest[points[left_out]] == 1
        swept = ~left_out if left_out.any() else slice(None)
        step = 1 + _BLOCK_CELLS // max(1, len(points))
        for start in range(0, len(which), step):
            some = which[start : start + step]
            pivot = self._pivot[some]
            unmet = ranks[pivot] > self._stop[some, None]
            higher = places[swept].astype(np.int16) > pivot[:, None]
            cells[start : start + step, swept] = unmet ^ higher ^ (self._flipped[some, None] == 0)
        return cells

    def lines(self, which: Indices, approximations: Floats) -> Floats:
        """A (which, 3) array of lines that nearly realize these labelings of the sweep's points."""
        lines = np.cross(approximations.T[self._pivot[which]], approximations.T[self._met[which]])
        lines[self._pivot[which] == len(self._rank) - 1] = 0, 0, 1
        return np.where(self._flipped[which, None], -lines, lines)
