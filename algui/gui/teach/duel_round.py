"""The rules of Beat greedy: one round, from hiding the target to the score."""

import secrets
from collections import Counter
from enum import Enum, StrEnum, auto
from functools import partial

from PySide6.QtCore import QObject, Signal

from algui.errors import InputError
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.core.values import Tool, Workspace
from algui.lab.duel import Rivals, rivals
from algui.lab.targets import Oracle, Target, adversary, random_target
from algui.session import edits
from algui.session.state import State
from algui.views.tree.whole_tree import bare
from algui.views.wording import row_name
from algui.workers import in_process


class Opponent(StrEnum):
    """Who answers the student's queries."""

    RANDOM = "random"
    DRAWN = "drawn"
    ADVERSARY = "adversary"


class Phase(Enum):
    """Where a round stands."""

    IDLE = auto()
    DRAWING = auto()
    PLAYING = auto()
    OVER = auto()


class Duel(QObject):
    """Runs a round of Beat greedy, during which the strategy's query is hidden.

    A round is called off by anything that would make its score unfair: another pool, other
    settings, another answerer, an answer that is not the opponent's, or leaving Teach.
    """

    changed = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self.phase = Phase.IDLE
        self.played = store.state
        """The round's latest state."""
        self.asked: set[int] = set()
        """Rows. An undo takes none away, since its answer has been seen."""
        self.gave_up = False
        self.rivals: Rivals | None = None
        """Known only once the round is over, and perhaps a little later."""
        self.record: Counter[int] = Counter()
        """Finished rounds, by whether they were won (1), drawn (0) or lost (-1) against greedy."""
        self.job = Job(self)
        self._store, self._layers = store, store.view.layers
        self._oracle: Oracle = adversary
        self._secret: Rivals | None = None
        self._tool = store.view.tool.value
        self.job.done.connect(self._take_rivals)
        self.job.failed.connect(store.warn)
        self._layers.line_drawn.connect(self._take_line)
        self._layers.drawing.changed.connect(self._end_drawing)
        store.view.selected.changed.connect(self._take_click)
        for signal in (store.changed, store.view.target.changed, store.view.workspace.changed):
            signal.connect(self._follow)

    @property
    def under_way(self) -> bool:
        return self.phase in (Phase.DRAWING, Phase.PLAYING)

    def start(self, opponent: Opponent) -> None:
        """Clear the answers, as one undo step, and begin a round."""
        store = self._store
        try:
            _check(store.state, opponent)
        except InputError as error:
            store.warn(f"Beat greedy cannot start. {error}")
            return
        self._enter(Phase.IDLE)
        store.view.playing.set(False)
        store.view.check.set(None)
        if not store.apply(edits.restart):
            return
        store.settle()
        for value in (
            store.view.target,
            store.view.selected,
            store.view.highlight,
            store.view.preview,
        ):
            value.set(None)
        self.played, self.asked, self.gave_up = store.state, set(), False
        if opponent is Opponent.DRAWN:
            self._enter(Phase.DRAWING)
            self._layers.drawing.set(True)
        elif opponent is Opponent.RANDOM:
            self._play(random_target(store.state, secrets.randbits(62)))
        else:
            self._play(adversary)

    def stop(self) -> None:
        """Give up, which reveals the target and the rivals' scores."""
        self.gave_up = True
        self._enter(Phase.OVER if self.phase is Phase.PLAYING else Phase.IDLE)

    def ask(self, row: int) -> None:
        """Put a row to the opponent, unless its label is known already."""
        store, state = self._store, self._store.state
        if self.phase is not Phase.PLAYING or store.busy.value:
            return
        if state.outcome.open[state.pool.point_of_row[row]]:
            positive = bool(self._oracle(state, row))
            store.apply(partial(edits.answer, row=row, label=positive))
        else:
            store.view.selected.set(None)
            store.say(f"The label of {row_name(state.pool, row)} is known. Pick an open one.")

    def _play(self, oracle: Oracle) -> None:
        self._oracle = oracle
        # In this order, so that the canvas never draws the target.
        self._store.view.suggesting.set(False)
        self._store.view.target.set(oracle)
        self._enter(Phase.PLAYING)
        self.job.start(in_process(partial(rivals, bare(self.played), oracle)))

    def _enter(self, phase: Phase) -> None:
        store, was_under_way, self.phase = self._store, self.under_way, phase
        if self.under_way and not was_under_way:
            self._tool = store.view.tool.value
            store.view.tool.set(Tool.SELECT)
            store.view.suggesting.set(False)
        elif was_under_way and not self.under_way:
            self._layers.drawing.set(False)
            store.view.tool.set(self._tool)
            store.view.suggesting.set(True)
        if phase is Phase.IDLE:
            self.job.cancel()
            self.rivals = self._secret = None
        self._score()

    def _take_rivals(self, found: Rivals) -> None:
        self._secret = found
        self._score()

    def _score(self) -> None:
        if self.phase is Phase.OVER and self._secret and self.rivals is None:
            self.rivals = self._secret
            lead = -1 if self.gave_up else self.rivals.greedy.answers - len(self.asked)
            self.record[max(-1, min(lead, 1))] += 1
        self.changed.emit()

    def _take_click(self) -> None:
        # The keyboard steps through the points to reach one, so its selections wait for Step.
        row = self._store.view.selected.value
        if row is not None and row == self._store.view.hovered.value:
            self.ask(row)

    def _take_line(self) -> None:
        if self.phase is not Phase.DRAWING:
            return
        target, state = self._store.view.target.value, self._store.state
        assert isinstance(target, Target)
        labels = target.labels[state.pool.first_row].astype(bool).tolist()
        if state.root.given(enumerate(labels)).empty:
            self._store.warn("No threshold gives those labels. Draw the line the other way.")
            self._store.view.target.set(None)
            self._layers.drawing.set(True)
        else:
            self._play(target)

    def _end_drawing(self) -> None:
        cancelled = not self._layers.drawing.value and self._store.view.target.value is None
        if self.phase is Phase.DRAWING and cancelled:
            self._enter(Phase.IDLE)

    def _follow(self) -> None:
        state = self._store.state
        if self.phase is Phase.OVER and state.root is not self.played.root:
            self._enter(Phase.IDLE)
        if not self.under_way:
            return
        if reason := self._unfair(state):
            self._enter(Phase.IDLE)
            self._store.say(f"The round is off: {reason}.")
        elif self.phase is Phase.PLAYING:
            self.played = state
            self.asked |= {answer.row for answer in state.answers}
            self._enter(Phase.PLAYING if state.outcome.open.any() else Phase.OVER)

    def _unfair(self, state: State) -> str:
        store = self._store
        if store.view.workspace.value is not Workspace.TEACH:
            return "it needs the Teach workspace"
        if state.root is not self.played.root:
            return "the pool or its prior has changed"
        if self.phase is Phase.DRAWING:
            return "the answers have changed" if state.answers else ""
        if store.view.target.value is not self._oracle:
            return "someone else is answering"
        before = self.played
        shared = min(len(before.answers), len(state.answers))
        new = state.answers[shared:]
        honest = len(new) <= 1 and all(self._oracle(before, a.row) == a.positive for a in new)
        if not honest or state.space.answers[:shared] != before.space.answers[:shared]:
            return "an answer was not the opponent's"
        return ""


def _check(state: State, opponent: Opponent) -> None:
    bare(state)
    if not state.root.open.any():
        raise InputError("This pool leaves nothing to ask. Add some points.")
    if opponent is Opponent.DRAWN and len(state.pool.columns) not in (1, 2):
        raise InputError("A line can be drawn only on a pool of one or two columns.")
