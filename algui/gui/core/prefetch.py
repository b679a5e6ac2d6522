"""Works states out in the background, so that the window never waits while it draws them."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from algui.gui.core.jobs import Job
from algui.gui.core.values import Value
from algui.session import edits
from algui.session.outcome import Status
from algui.session.state import State
from algui.workers import Reporter


def warm(state: State) -> State:
    """Compute what views read, so that reading it costs nothing. May take long, or refuse."""
    outcome, space = state.outcome, state.space
    _ = outcome.query, outcome.labels, outcome.sources, outcome.conflict, outcome.essential_rows
    _ = outcome.predictions, space.size, state.root.size, state.pool.multiplicity
    if not space.empty:
        _ = space.split, space.mass
        if not space.infers:
            _ = space.agreement
    if state.spot_checks:
        _ = outcome.model.guess
    if outcome.status is not Status.ASKING:
        _ = outcome.confidences
    return state


class Outlook(Value[tuple[State, State] | None]):
    """The warm states after a negative and after a positive answer, once they are known."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(None, parent)
        self._asked: tuple[State, int] | None = None
        self._job = Job(self)
        self._job.done.connect(self.set)
        # To begin at once would compete with the painting of the new question.
        self._painted = QTimer(self, singleShot=True)
        self._painted.timeout.connect(self.begin)

    def plan(self, state: State, row: int) -> None:
        """Work out both answers about a row, from the next turn of the event loop on."""
        self._asked = state, row
        self._painted.start()

    def begin(self) -> None:
        if self._asked:
            self._job.start(partial(_both_answers, *self._asked))
            self._asked = None

    def wait(self) -> None:
        self.begin()
        self._job.wait()

    def cancel(self) -> None:
        self._asked = None
        self._job.cancel()

    def lend_to(self, state: State) -> None:
        """Spare a state the work that was done for its twin."""
        for twin in self.value or ():
            if twin == state and twin is not state:
                # They differ only in the time of an answer, on which no outcome depends.
                vars(state)["outcome"] = twin.outcome


def _both_answers(state: State, row: int, report: Reporter) -> tuple[State, State]:
    negative = warm(edits.answer(state, row, False))
    report.check()
    return negative, warm(edits.answer(state, row, True))
