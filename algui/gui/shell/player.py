"""Answers from a column, a hidden line or an adversary, one at a time or on a timer."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer

from algui.gui.core.applies import has_labelings
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.core.values import Value
from algui.gui.shell.answerers import Answerer, answerer_of
from algui.lab.targets import Oracle, Target, adversary, column_target, random_target
from algui.pools.pool import Pool
from algui.session import edits
from algui.session.answer import Origin
from algui.session.questions import Asking, Question
from algui.session.state import State
from algui.views.canvas.lines import carried_target
from algui.workers import Reporter

BEAT_MS = 700


class Player(QObject):
    """Takes answers from ``ViewState.target``. A hidden line is kept when the pool is edited."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self.answerer = Value(Answerer.ME, self)
        self._pool = store.state.pool
        self._hidden: tuple[Pool, Target] | None = None
        self._draws = 0
        self._choosing, self._asking = Job(self), Job(self)
        self._clock = QTimer(self)
        self._clock.setInterval(BEAT_MS)
        self._clock.timeout.connect(self.step)
        self._choosing.done.connect(store.view.target.set)
        self._choosing.failed.connect(self._on_failure)
        self._asking.done.connect(self._record)
        self._asking.failed.connect(self._on_failure)
        store.loaded.connect(self._forget)
        store.changed.connect(self._follow_pool)
        store.view.target.changed.connect(self._follow_target)
        store.view.playing.changed.connect(self._start_or_stop_clock)
        store.view.question.changed.connect(self._stop_at_the_end)
        self._follow_target()

    @property
    def can_step(self) -> bool:
        return (
            self._store.view.target.value is not None
            and self._store.view.question.value is not None
        )

    def choose(self, answerer: Answerer) -> None:
        """Let someone else answer. Each choice of the hidden line draws a new one."""
        self._choosing.cancel()
        self._hidden = None
        self._store.view.playing.set(False)
        if answerer is Answerer.HIDDEN:
            self._draw_hidden_line()
        elif answerer is Answerer.COLUMN:
            self._read_column()
        else:
            self._store.view.target.set(adversary if answerer is Answerer.ADVERSARY else None)
            self.answerer.set(answerer)
        if answerer in (Answerer.HIDDEN, Answerer.ADVERSARY) and self._store.state.pool.items:
            self._store.say("These answers know nothing of the items, and are marked as simulated.")

    def step(self) -> None:
        """Have the target answer the question on the card."""
        store = self._store
        oracle, question = store.view.target.value, store.view.question.value
        if oracle is None or question is None:
            store.view.playing.set(False)
        elif not (store.busy.value or store.in_gesture or self._asking.running):
            self._asking.start(partial(_ask, oracle, store.state, question))
            self._asking.wait(store.patience)

    def click(self, direction: int) -> None:
        """Called when a presentation remote steps forward (+1) or back (-1)."""
        store = self._store
        store.view.playing.set(False)
        if store.view.stepper.value is not None:
            store.view.stepper.value(direction)
        elif direction < 0:
            store.undo()
        elif self.can_step:
            self.step()
        elif store.can_redo:
            store.redo()
        elif store.view.question.value is not None:
            hint = "Answer with P or N, or take the answers from a hidden line."
            store.say(hint if has_labelings(store.state) else "Answer with a class's key.")

    def _read_column(self) -> None:
        state = self._store.state
        self._choosing.start(lambda report: column_target(state))
        self._choosing.wait(self._store.patience)

    def _draw_hidden_line(self) -> None:
        state = self._store.state
        seed, self._draws = state.settings.seed + self._draws, self._draws + 1
        self._choosing.start(partial(_hidden_target, state, self._hidden, seed))
        self._choosing.wait(self._store.patience)

    def _record(self, reply: tuple[State, Question, int | None]) -> None:
        (state, question, label), store = reply, self._store
        if state is not store.state or question != store.view.question.value:
            return
        if label is not None and isinstance(target := store.view.target.value, Target):
            store.answer(label, origin=target.origin, by=target.name)
        elif label is not None:
            store.answer(label, origin=Origin.SIMULATION, by="")
        elif question.why is Asking.QUERY:
            store.apply(partial(edits.skip, row=question.row))
        else:
            store.view.playing.set(False)
            store.say(f"No answer is known for row {question.row}.")

    def _on_failure(self, problem: str) -> None:
        self.choose(Answerer.ME)
        self._store.warn(problem)

    def _forget(self) -> None:
        self._choosing.cancel()
        self._hidden, self._draws = None, 0
        self.answerer.set(Answerer.ME)

    def _follow_pool(self) -> None:
        store = self._store
        if store.state.pool is not self._pool:
            self._choosing.cancel()
        self._pool = store.state.pool
        if not has_labelings(store.state):
            self._hidden = None
        lost = self._hidden is not None and store.view.target.value is None
        if lost and not (store.in_gesture or self._choosing.running):
            self._draw_hidden_line()

    def _follow_target(self) -> None:
        target, pool = self._store.view.target.value, self._store.state.pool
        if target is None and self._hidden and (self._choosing.running or self._store.in_gesture):
            return  # The pool has changed, and the line is still to be carried over.
        who = answerer_of(target)
        hidden = who is Answerer.HIDDEN
        self._hidden = (pool, target) if hidden and isinstance(target, Target) else None
        self.answerer.set(who)

    def _start_or_stop_clock(self) -> None:
        if self._store.view.playing.value:
            self._clock.start()
        else:
            self._clock.stop()

    def _stop_at_the_end(self) -> None:
        if self._store.view.question.value is None:
            self._store.view.playing.set(False)


def _ask(
    oracle: Oracle, state: State, question: Question, report: Reporter
) -> tuple[State, Question, int | None]:
    return state, question, oracle(state, question.row)


def _hidden_target(
    state: State, before: tuple[Pool, Target] | None, seed: int, report: Reporter
) -> Target:
    """The earlier target's line laid over this pool, if it had one; otherwise a random target."""
    pool = state.pool
    if before is not None and before[0].columns == pool.columns:
        old, target = before
        if np.array_equal(old.coordinates, pool.coordinates, equal_nan=True):
            return target
        if carried := carried_target(target, old, pool):
            return carried
    return random_target(state, seed)
