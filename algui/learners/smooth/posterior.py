"""The scores after any list of answers, at a small cost for each further answer.

Learning from scratch happens only at *checkpoints*, which are fixed numbers of answers. The few
answers since the last checkpoint are then added exactly. The arithmetic thus depends on the answers
alone, and not on what was computed before: caches save time, and never change a digit.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algui.arrays import Floats, Indices
from algui.learners.base import PointAnswer
from algui.learners.smooth.calibration import calibrate
from algui.learners.smooth.graph import Singles
from algui.learners.smooth.hints import Hints
from algui.learners.smooth.kernel_choice import choose_kernel
from algui.learners.smooth.layout import Places, PoolLayout, blocks
from algui.learners.smooth.regression import (
    MOST_EXACT,
    ClassScores,
    Predictor,
    Regression,
    covariance_of,
    inverse_root,
    lead,
    regress,
    targets_of,
)

_SCREENED_FOR_EACH_ANSWER = 64
_MOST_SCREENED = 8_192
_KEPT_FROM_SCREENING = 256


def last_checkpoint(answers: int) -> int:
    """The greatest checkpoint that is at most this number of answers."""
    return answers - answers % _stride(answers)


def _stride(answers: int) -> int:
    """The distance between the checkpoints here: a power of two, up to a quarter of the answers."""
    return min(1 << max(1, answers.bit_length() - 3), 64 if answers < MOST_EXACT else 128)


def split(answers: tuple[PointAnswer, ...]) -> tuple[Indices, Indices]:
    """The points and the classes."""
    points, labels = np.array(answers, np.intp).reshape(-1, 2).T
    return points, labels


@dataclass(frozen=True, eq=False)
class PoolView:
    """Some points, as a checkpoint sees them."""

    points: Indices
    places: Places
    scores: ClassScores
    explained: Singles
    """See ``Regression.at``."""


class Checkpoint:
    """What is learned from scratch from some answers."""

    def __init__(
        self,
        layout: PoolLayout,
        classes: int,
        hints: Hints | None,
        answers: tuple[PointAnswer, ...],
    ) -> None:
        self.layout, self.classes, self.count = layout, classes, len(answers)
        self._answers = answers
        points, labels = split(answers)
        places = layout.of_points(points)
        self.kernel = choose_kernel(layout, places, labels, classes)
        self.regression = regress(self.kernel, hints, places, labels, classes)
        self.calibration = calibrate(self.regression.held_out, labels)
        self._columns: dict[int, tuple[PoolView, Singles]] = {}

    def view(self, points: Indices, places: Places) -> PoolView:
        return PoolView(points, places, *self.regression.at(places))

    @cached_property
    def watched(self) -> PoolView:
        """The points whose scores follow each answer: the core, then some doubtful others."""
        layout = self.layout
        if layout.is_whole:
            return self.view(layout.core, layout.places)
        count = min(_SCREENED_FOR_EACH_ANSWER * _stride(self.count), _MOST_SCREENED)
        points = np.unique(np.random.default_rng(self.count).choice(len(layout.points), count))
        points = points[layout.number_of[points] < 0]
        places = layout.of_points(points)
        leads = np.empty(len(points))
        for some in blocks(len(points), len(self.regression.root)):
            mean = self.regression.predictor.mean(places[some])
            leads[some] = lead(mean)
        kept = np.argsort(leads)[:_KEPT_FROM_SCREENING]
        return self.view(
            np.concatenate([layout.core, points[kept]]),
            Places.joined([layout.places, places[kept]]),
        )

    @cached_property
    def halfway_guess(self) -> Indices:
        """The likeliest class at each point of the core, from the first half of the answers."""
        points, labels = split(self._answers[: self.count // 2])
        places, hints = self.layout.of_points(points), self.regression.predictor.hints
        predictor = regress(self.kernel, hints, places, labels, self.classes).predictor
        return np.asarray(predictor.mean(self.layout.places).argmax(axis=0))

    def covariance(self, few: PoolView, many: PoolView) -> Singles:
        """The covariance left after the answers, as a (few, many) array, without the noise."""
        return self.kernel.between(few.places, many.places) - few.explained @ many.explained.T

    def column(self, point: int) -> tuple[PoolView, Singles]:
        """The view of one point, and its covariance with each watched point."""
        if (known := self._columns.get(point)) is None:
            if len(self._columns) > 4 * _stride(self.count):
                self._columns = {}  # Trees and undo try ever other points.
            view = _part(self.watched, np.flatnonzero(self.watched.points == point))
            if not len(view.points):
                view = self.view(np.array([point]), self.layout.of_points(np.array([point])))
            known = self._columns[point] = view, self.covariance(view, self.watched)[0]
        return known


class Posterior:
    """A checkpoint, brought up to date with the answers since."""

    def __init__(self, checkpoint: Checkpoint, recent: tuple[PointAnswer, ...]) -> None:
        self.checkpoint = checkpoint
        points, labels = split(recent)
        views, columns = (
            zip(*map(checkpoint.column, points.tolist()), strict=True) if recent else ((), ())
        )
        watched = checkpoint.watched
        self._recent = recent_view = _joined([_part(watched, points[:0]), *views])
        covariance = covariance_of(checkpoint.kernel, recent_view.places)
        covariance -= recent_view.explained @ recent_view.explained.T
        root = inverse_root(covariance)
        surprise = root @ (targets_of(labels, checkpoint.classes) - recent_view.scores.mean.T)
        self._root, self._surprise = root.astype(np.float32), surprise.astype(np.float32)
        self.watched = self._updated(
            watched, np.array(columns, np.float32).reshape(len(points), len(watched.points))
        )

    def at(self, points: Indices) -> "Forecast":
        """The forecast of any of the pool's points."""
        view = self.checkpoint.view(points, self.checkpoint.layout.of_points(points))
        return self._updated(view, self.checkpoint.covariance(self._recent, view))

    @cached_property
    def predictor(self) -> Predictor:
        regression: Regression = self.checkpoint.regression
        before = regression.predictor
        recent = self._surprise.T @ self._root
        earlier = before.weights - recent @ self._recent.explained @ regression.root
        basis = Places.joined([before.basis, self._recent.places])
        return replace(before, basis=basis, weights=np.hstack([earlier, recent]))

    def _updated(self, view: PoolView, covariance: Singles) -> "Forecast":
        explained = self._root @ covariance
        variance = view.scores.variance - np.einsum("ij,ij->j", explained, explained)
        mean = view.scores.mean + self._surprise.T @ explained
        scores = ClassScores(mean, np.maximum(variance, self.checkpoint.kernel.noise))
        return Forecast(self.checkpoint, view, scores, explained)


@dataclass(frozen=True, eq=False)
class Forecast:
    """Some points after all the answers."""

    checkpoint: Checkpoint
    before: PoolView
    scores: ClassScores
    explained: Singles
    """What the answers since the checkpoint explain, as (answers, points)."""

    @property
    def points(self) -> Indices:
        return self.before.points

    @cached_property
    def doubt(self) -> Floats:
        """For each point, an estimate of the chance that its likeliest class is wrong."""
        best = self.checkpoint.calibration.chances(self.scores.mean).max(axis=0)
        return np.asarray(1 - best, np.float64)

    def covariance(self, few: Indices, many: Indices) -> Singles:
        """Between some of the points and others, given by their numbers here."""
        before = self.checkpoint.covariance(_part(self.before, few), _part(self.before, many))
        return before - self.explained[:, few].T @ self.explained[:, many]


def _part(view: PoolView, some: Indices) -> PoolView:
    scores = ClassScores(view.scores.mean[:, some], view.scores.variance[some])
    return PoolView(view.points[some], view.places[some], scores, view.explained[some])


def _joined(views: list[PoolView]) -> PoolView:
    return PoolView(
        np.concatenate([view.points for view in views]),
        Places.joined([view.places for view in views]),
        ClassScores(
            np.hstack([view.scores.mean for view in views]),
            np.concatenate([view.scores.variance for view in views]),
        ),
        np.concatenate([view.explained for view in views]),
    )
