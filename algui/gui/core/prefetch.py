"""Computes a state's cached results in the background, so that drawing it never waits."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer

from algui.gui.core.applies import has_labelings
from algui.gui.core.jobs import Job
from algui.gui.core.values import Value
from algui.session import checks, edits
from algui.session.outcome import Status
from algui.session.state import State
from algui.workers import Reporter

_MOST_ANSWERS = 10


def warm(state: State) -> State:
    """Compute what views read, so that reading it costs nothing. May take long, or refuse.

    While the smooth class asks, the question must not wait for a prediction of every row. Views
    that show those work them out in a job of their own.
    """
    outcome = state.outcome
    _ = outcome.query, outcome.labels, outcome.sources, outcome.conflict, outcome.essential_rows
    _ = outcome.certificate, state.pool.multiplicity
    if has_labelings(state) or outcome.status is not Status.ASKING:
        _ = outcome.predictions
    if has_labelings(state):
        space = state.space
        _ = space.size, state.root.size
        if not space.empty:
            _ = space.split, space.mass
            if not space.infers:
                _ = space.agreement
    if state.spot_checks:
        _ = state.learner.guess
    if outcome.status is not Status.ASKING:
        _ = outcome.confidences, checks.unconfirmed_rows(state)
    return state


class Outlook(Value[tuple[State, State] | None]):
    """Prefetches the states that an answer to the question may lead to, the likeliest first.

    Under a version space, its value is the warm states after a negative and after a positive
    answer, once both are known. Under the smooth class it stays None.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(None, parent)
        self._asked: tuple[State, int] | None = None
        self._ready: list[State] = []
        self._job = Job(self)
        self._job.done.connect(self.set)
        # To begin at once would compete with the painting of the new question.
        self._painted = QTimer(self, singleShot=True)
        self._painted.timeout.connect(self.begin)

    def plan(self, state: State, row: int) -> None:
        """Work out the answers about a row, from the next turn of the event loop on."""
        self._asked = state, row
        self._painted.start()

    def begin(self) -> None:
        if self._asked:
            self._ready = []
            self._job.start(partial(_work_out_answers, *self._asked, self._ready))
            self._asked = None

    def wait(self) -> None:
        self.begin()
        self._job.wait()

    def cancel(self) -> None:
        self._asked, self._ready = None, []
        self._job.cancel()

    def reuse_for(self, state: State) -> None:
        """Give a new state the cached results of an equal one that was prefetched."""
        for ready in (*self._ready, *(self.value or ())):
            if ready == state and ready is not state:
                # They differ only in who answered and when, on which no result depends.
                shared = ("first_learner", "learner", "audit", "outcome")
                vars(state).update({name: getattr(ready, name) for name in shared})


def _work_out_answers(
    state: State, row: int, ready: list[State], report: Reporter
) -> tuple[State, State] | None:
    for label in _likeliest_answers(state, row):
        report.check()
        ready.append(warm(edits.answer(state, row, label)))
    return (ready[0], ready[1]) if has_labelings(state) else None


def _likeliest_answers(state: State, row: int) -> list[int]:
    point, count = state.pool.point_of_row[row], len(state.classes)
    if has_labelings(state) or point < 0 or count < 2:
        return list(range(min(count, 2)))
    chances = state.learner.chances(np.array([point]))[0]
    return list(np.argsort(-chances, kind="stable")[:_MOST_ANSWERS].tolist())
