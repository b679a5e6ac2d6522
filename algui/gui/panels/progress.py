"""Plots the labelings and the open points that were left after each answer."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyqtgraph as pg

from algui.gui.core.applies import has_labelings
from algui.gui.core.entries import Panel, Place
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.kit.plot import Plot
from algui.gui.kit.widgets import GAP, View, hbox, label, vbox
from algui.progress import Progress
from algui.spaces.base import AnySpace, PointAnswers
from algui.views.ticks import power_ticks, whole_ticks

MAX_STEPS = 80
"""A longer run is measured at about so many of its answers."""


@dataclass(frozen=True)
class CourseStep:
    """Where a run stood after some answers."""

    left: float
    """Labelings; or, where they are not counted down, the rows that are expected to be wrong."""
    open: int
    exact: bool


@dataclass(frozen=True, eq=False)
class Course:
    """The steps of a run, by the answers that led to each."""

    space: AnySpace
    steps: dict[PointAnswers, CourseStep]

    @property
    def counts_down(self) -> bool:
        return _counts_down(self.space)


def course_of(space: AnySpace, earlier: Course | None, progress: Progress) -> Course:
    """Measure a run up to its first conflict, apart from the steps that ``earlier`` has."""
    known = earlier.steps if earlier and earlier.space.family is space.family else {}
    count, steps, recent = len(space.answers), {}, [space]
    stride = 1 << (count // MAX_STEPS).bit_length()
    for length in (*range(0, count, stride), count):
        facts = space.answers[:length]
        if facts not in known:
            progress(length / max(1, count))
            # The space before stays alive for a turn, since the next one builds on it.
            recent = [*recent[-1:], space.given(facts)]
            if recent[-1].empty:
                break
        steps[facts] = known.get(facts) or _step(recent[-1])
    return Course(space, steps)


def _counts_down(space: AnySpace) -> bool:
    return not space.tolerant and space.size is not None


def _step(space: AnySpace) -> CourseStep:
    points = int(np.count_nonzero(space.open))
    if _counts_down(space):
        return CourseStep(space.size or 0, points, space.exact)
    return CourseStep((1 - space.agreement) * space.pool.multiplicity.sum(), points, exact=False)


class ProgressPanel(View):
    """Two plots against the number of answers."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.course: Course | None = None
        self.note = label(role="muted", wrap=True)
        self._plots = (
            Plot(store, "Labelings left per answer"),
            Plot(store, "Open points per answer"),
        )
        self._halving = self._plots[0].plot()
        self.curves = [plot.plot() for plot in self._plots]
        self.setLayout(vbox(self.note, hbox(*self._plots), margin=GAP, gap=0))
        self._job = Job(self)
        self._job.done.connect(self._show)

    def refresh(self) -> None:
        if not self.store.in_gesture:
            self._job.start(partial(course_of, self.store.state.space, self.course))
            self._job.wait(self.store.patience and self.store.patience / 4)

    def _show(self, course: Course) -> None:
        self.course, theme, counted = course, self.store.view.theme.value, course.counts_down
        answers, steps = [len(facts) for facts in course.steps], course.steps.values()
        left = [math.log2(step.left) if counted else step.left for step in steps]
        longest = max(answers[-1], math.ceil(left[0]) if counted else 5, 1)
        names = "labelings left" if counted else "rows likely wrong", "open points"
        series = left, [float(step.open) for step in steps]
        for plot, curve, name, values in zip(self._plots, self.curves, names, series, strict=True):
            look = {"symbol": "o", "symbolSize": theme.px(6), "symbolBrush": theme.accent}
            line = pg.mkPen(theme.accent, width=theme.px(2))
            curve.setData(answers, values, pen=line, symbolPen=None, antialias=True, **look)
            top = max(1, *values)
            plot.name_axes("answers", name)
            plot.setRange(xRange=(0, longest), yRange=(0, top), padding=0.07)
            plot.getAxis("bottom").setTicks([whole_ticks(longest, 8)])
            powers = counted and values is left
            plot.getAxis("left").setTicks([power_ticks(top) if powers else whole_ticks(top, 4)])
        dashed = pg.mkPen(theme.neutral, width=1, dash=(4, 4))
        self._halving.setData([0, left[0]], [left[0], 0], pen=dashed, antialias=True)
        self._halving.setVisible(counted)
        self.note.setText(_summary(course))


def _summary(course: Course) -> str:
    if not course.counts_down:
        return (
            "The rows that the best guess is expected to get wrong: an estimate, under the prior."
        )
    text = "The dashed line is what perfect halving would leave."
    if not all(step.exact for step in course.steps.values()):
        text += " The larger counts are estimates."
    return text + " The plots end where the answers conflict." * course.space.empty


ENTRIES = (
    Panel(
        "progress",
        "Progress",
        ProgressPanel,
        Place.BELOW,
        (Workspace.LABEL, Workspace.TEACH),
        50,
        has_labelings,
    ),
)
