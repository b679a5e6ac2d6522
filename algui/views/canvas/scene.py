"""What there is to draw of a state, whatever the view. It is worked out off the GUI thread."""

import math
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from algui.arrays import UNKNOWN, Bools, Floats, Indices
from algui.geometry import regions
from algui.geometry.separator import Separator
from algui.lab.targets import Target
from algui.session.outcome import Status
from algui.session.state import State
from algui.spaces.build import hypotheses_of
from algui.views.canvas.lines import hidden_line, line_of, widest_line
from algui.views.canvas.placement import Placement, PlotKind
from algui.views.canvas.viewport import Viewport

MAX_LINES = 36
MAX_TIES = 60
"""With more equally good queries than this, rings would only hide the points."""

_DIRECTIONS = 96
_DISPUTED_SAMPLE = 60
_NO_POINTS = np.empty(0, np.intp)


class Mark(IntEnum):
    """How a point is drawn, from the lowest to the topmost. Odd marks from 3 on are positive."""

    OPEN = 0
    SKIPPED = 1
    PREDICTED_NEGATIVE = 2
    PREDICTED_POSITIVE = 3
    INFERRED_NEGATIVE = 4
    INFERRED_POSITIVE = 5
    ASKED_NEGATIVE = 6
    ASKED_POSITIVE = 7

    @property
    def word(self) -> str:
        return self.name.partition("_")[0].lower()

    @property
    def positive(self) -> bool | None:
        return None if self <= Mark.SKIPPED else bool(self % 2)


Marks = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Certainty:
    """What the answers prove of the plane. Pairs are indexed by class: negative, then positive."""

    hulls: tuple[Floats, Floats]
    steps: Floats | None
    """The ``extreme_pairs`` from negative to positive, once both have been seen."""
    rising: bool
    """The class is thresholds, so all that lies right of a positive point is positive."""
    lines: Floats
    """Some surviving lines, as (a, b, c) in the unit coordinates of ``frame``."""
    frame: Viewport


@dataclass(frozen=True, eq=False)
class Scene:
    """What there is to draw of a state. Its points are those of ``state.pool``."""

    state: State
    marks: Marks
    ties: Indices = field(default_factory=_NO_POINTS.copy)
    conflict: Indices = field(default_factory=_NO_POINTS.copy)
    exceptions: Indices = field(default_factory=_NO_POINTS.copy)
    settled: Indices = field(default_factory=_NO_POINTS.copy)
    """In a preview, the points that it labels and the current state does not."""
    certainty: Certainty | None = None
    result: Separator | None = None
    hidden: Separator | None = None
    highlight: Bools | None = None
    highlight_line: Separator | None = None
    blind: bool = False

    @cached_property
    def ranking(self) -> tuple[Indices, int]:
        """A table's hypotheses with those that fit the answers first, and how many those are."""
        table = self.state.pool.table
        assert table is not None
        mistakes = table.mistakes(() if self.blind else self.state.space.answers)
        return np.argsort(mistakes, kind="stable"), int(np.count_nonzero(mistakes == 0))


def blind_scene(state: State) -> Scene:
    """A scene that gives no label away."""
    return Scene(state, np.zeros(len(state.pool.points), np.uint8), blind=True)


def scene_of(
    state: State, layout: Placement, *, current: State | None = None, suggesting: bool = True
) -> Scene:
    """The scene of a state, or of a preview that stands in for the ``current`` one."""
    pool, outcome = state.pool, state.outcome
    marks, ties, settled = marks_of(state), _NO_POINTS, _NO_POINTS
    if suggesting and outcome.status is Status.ASKING and state.settings.strategy == "greedy":
        ties = state.space.split.best(outcome.askable)
    if current is not None and current is not state:
        labeled = Mark.INFERRED_NEGATIVE
        settled = np.flatnonzero((marks >= labeled) & (marks_of(current) < labeled))
    return Scene(
        state,
        marks,
        ties=ties if len(ties) <= MAX_TIES else _NO_POINTS,
        conflict=pool.point_of_row[list(outcome.conflict)],
        exceptions=pool.point_of_row[[a.row for a in state.answers if a.exception]],
        settled=settled,
        certainty=_certainty(state, layout),
    )


def with_lines(
    scene: Scene, layout: Placement, target: Target | None = None, highlight: Bools | None = None
) -> Scene:
    """The scene with its lines, which can take much longer than the rest."""
    pool, space, status = scene.state.pool, scene.state.space, scene.state.outcome.status
    result = None
    if status is Status.IDENTIFIED and not space.tolerant:
        result = widest_line(pool, layout, space.forced == 1, space.forced != UNKNOWN)
    elif status in (Status.STOPPED, Status.IDENTIFIED):
        result = widest_line(pool, layout, space.guess)
    marks = scene.marks
    if highlight is not None:
        # A line can pass too close to a point for its side to show.
        supposed = highlight + np.uint8(Mark.PREDICTED_NEGATIVE)
        marks = np.where(marks >= Mark.ASKED_NEGATIVE, marks, supposed)
    return replace(
        scene,
        marks=marks,
        result=result,
        hidden=None if target is None else hidden_line(pool, layout, target),
        highlight=highlight,
        highlight_line=None if highlight is None else line_of(pool, layout, highlight),
    )


def marks_of(state: State) -> Marks:
    """Each point's mark. Guesses show only where nothing better is coming."""
    pool, outcome = state.pool, state.outcome
    labels = outcome.labels[pool.first_row]
    marks = np.where(labels == UNKNOWN, Mark.OPEN, labels + Mark.INFERRED_NEGATIVE).astype(np.uint8)
    settling = outcome.status is Status.ASKING and state.space.infers
    if state.answers and not settling and outcome.status is not Status.CONFLICT:
        guesses = outcome.predictions[pool.first_row] + Mark.PREDICTED_NEGATIVE
        marks = np.where(labels == UNKNOWN, guesses, marks).astype(np.uint8)
    skipped = pool.point_of_row[list(state.skips)]
    marks[skipped[labels[skipped] == UNKNOWN]] = Mark.SKIPPED
    for answer in (*state.spot_checks, *state.answers):
        marks[pool.point_of_row[answer.row]] = Mark.ASKED_NEGATIVE + answer.positive
    return marks


def _certainty(state: State, layout: Placement) -> Certainty | None:
    space = state.space
    rising = hypotheses_of(state.pool, state.settings.hypotheses) == "thresholds"
    drawable = layout.kind is PlotKind.LINE if rising else layout.editable
    if not drawable or space.empty or space.tolerant:
        return None
    facts = np.array(space.answers, np.intp).reshape(-1, 2)
    negative, positive = (regions.hull(layout.points[facts[facts[:, 1] == s, 0]]) for s in (0, 1))
    both = len(negative) and len(positive)
    steps = regions.extreme_pairs(positive, negative) if both else None
    frame = layout.frame
    disputed = np.flatnonzero(space.open)
    if state.outcome.status is Status.IDENTIFIED or not space.answers:
        lines = np.empty((0, 3))
    elif layout.kind is PlotKind.LINE:
        lines = _surviving_cuts(frame.unit(layout.points)[:, 0], space.forced)
    else:
        low, high = 0.0, math.tau
        if steps is not None:
            first, last = regions.fan(frame.unit(steps))
            low, high = last - math.pi / 2, first + math.pi / 2
        angles = low + (high - low) * (np.arange(_DIRECTIONS) + 0.5) / _DIRECTIONS
        sample = layout.points[disputed[:: 1 + len(disputed) // _DISPUTED_SAMPLE]]
        above, below, between = map(frame.unit, (positive, negative, sample))
        lines = regions.surviving_lines(above, below, between, angles, MAX_LINES)
    return Certainty((negative, positive), steps, rising, lines, frame)


def _surviving_cuts(x: Floats, forced: NDArray[np.int8]) -> Floats:
    """Upright lines through the gaps where the label may still change, if there are few."""
    if np.count_nonzero(forced == UNKNOWN) > 2 * MAX_LINES:
        return np.empty((0, 3))
    order = np.argsort(x)
    x, forced = x[order], forced[order]
    possible = (forced[1:] != forced[:-1]) | (forced[1:] == UNKNOWN)
    cuts = ((x[1:] + x[:-1]) / 2)[possible]
    return np.column_stack([np.ones(len(cuts)), np.zeros(len(cuts)), -cuts])
