"""The Progress panel of the smooth class: the goal, how far off it is, and the classes' sizes."""

import time
from functools import partial

from PySide6.QtCore import QTimer

from algui.gui.core.applies import is_smooth
from algui.gui.core.entries import Panel, Place
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.kit.class_bars import ClassBars
from algui.gui.kit.fields import AccuracyField
from algui.gui.kit.widgets import MARGIN, View, button, hbox, label, set_role, vbox
from algui.session import edits
from algui.session.outcome import Status
from algui.session.state import State
from algui.views.verdict import NOT_MEASURED, class_sizes, goal_progress, is_unmeasured

STOP_TIP = "Show the result as it stands. You can go on later."

_COUNT_AFTER_MS = 150
"""Counting predicts every row, which must not compete with the painting of a new question."""


class GoalPanel(View):
    """The goal can be changed here at any time, as one undo step."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.goal, self.standing, self.bars = AccuracyField(), label(wrap=True), ClassBars()
        self.stop = button("Stop here", partial(store.apply, stop_here), "quiet", STOP_TIP)
        top = vbox(hbox(label("Goal", "heading"), self.goal, None, self.stop), self.standing, gap=6)
        page = vbox(top, self.bars, gap=4)
        page.setContentsMargins(MARGIN, 8, MARGIN - 4, 4)
        page.setStretch(1, 1)
        self.setLayout(page)
        self.goal.activated.connect(self._change_goal)
        self._counted: tuple[State, list[int]] | None = None
        self._job, self._began = Job(self), 0.0
        self._job.done.connect(self._take_count)
        self._soon = QTimer(self, singleShot=True, interval=_COUNT_AFTER_MS)
        self._soon.timeout.connect(self._count)

    def refresh(self) -> None:
        state = self.store.state
        self.goal.show_accuracy(state.settings.accuracy)
        self.stop.setVisible(can_stop(state))
        self.standing.setText(standing(state))
        set_role(self.standing, "good" if state.outcome.certificate else "muted")
        if state.outcome.status is not Status.ASKING or self.store.patience is None:
            self._counted = _counted(state)
        self._show_bars()

    def _show_bars(self) -> None:
        """Show the latest count that is of these rows and classes, and ask for a newer one."""
        state = self.store.state
        counted, sizes = self._counted or (None, [])
        if counted is None or counted.pool is not state.pool or counted.classes != state.classes:
            sizes = [0] * len(state.classes)
        self.bars.show_state(state, sizes, self.store.view.theme.value)
        if counted is not state and not self._job.running and not self._soon.isActive():
            self._soon.start()

    def _count(self) -> None:
        if self.isVisible():
            state, self._began = self.store.state, time.monotonic()
            self._job.start(lambda report: _counted(state))
        else:
            self.invalidate()

    def _take_count(self, counted: tuple[State, list[int]]) -> None:
        if self._counted is None or self._counted[0] is not self.store.state:
            self._counted = counted
        # Resting as long as it worked leaves a large pool's questions most of the processor.
        self._soon.setInterval(max(_COUNT_AFTER_MS, round(1000 * (time.monotonic() - self._began))))
        self.invalidate()

    def _change_goal(self) -> None:
        if (accuracy := self.goal.accuracy) is None:
            self.store.apply(partial(edits.configure, accuracy=None))
        elif accuracy != self.store.state.settings.accuracy:
            self.store.apply(partial(edits.measure, accuracy=accuracy))


def _counted(state: State) -> tuple[State, list[int]]:
    """With no answer and no hint, the learner's guesses mean nothing, and no row is counted."""
    return state, class_sizes(state) if state.said or state.hints else [0] * len(state.classes)


def can_stop(state: State) -> bool:
    return bool(state.answers) and state.outcome.status is Status.ASKING


def stop_here(state: State) -> State:
    """End the run by making its budget the answers so far."""
    return edits.configure(state, budget=len(state.answers))


def standing(state: State) -> str:
    """Where the run stands with its goal."""
    if state.outcome.certificate:
        return "✓ The goal is reached."
    if progress := goal_progress(state):
        return f"{progress}."
    if not is_unmeasured(state):
        return "Every row is answered."
    if state.settings.accuracy is None:
        return f"{NOT_MEASURED}. Choose a goal to measure it."
    skipped = state.outcome.status is Status.UNDETERMINED
    return f"{NOT_MEASURED}: {'too many rows were skipped' if skipped else 'the run has stopped'}."


ENTRIES = (Panel("goal", "Progress", GoalPanel, Place.SIDE, order=5, applies=is_smooth),)
