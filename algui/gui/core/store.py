"""Holds the window's state: applies edits, keeps the undo history, and saves each change."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from algui.errors import InputError
from algui.gui.core.jobs import Job
from algui.gui.core.prefetch import warm
from algui.gui.core.values import Value
from algui.gui.core.view_state import ViewState
from algui.session.answer import Origin
from algui.session.edits import Edit
from algui.session.history import History, is_change
from algui.session.questions import reply
from algui.session.state import State
from algui.workers import Reporter

PATIENCE_SECONDS = 0.04
Keeper = Callable[[State], None]
_Work = tuple[History, Keeper | None]


class Store(QObject):
    """Turns edits into states. Every state that it hands to a view is ``warm``.

    A change that is ready within ``patience`` seconds shows before the call returns. A slower one
    shows later, and the store is ``busy`` meanwhile. With no limit, every call is synchronous.
    """

    changed = Signal()
    """``state`` is new. Every other value already agrees with it."""
    loaded = Signal()
    """Other work was opened, with a new history. Comes just before its ``changed``."""
    message = Signal(str, bool)
    """A message to show, and whether it reports a problem."""

    def __init__(self, state: State, patience: float | None = PATIENCE_SECONDS) -> None:
        super().__init__()
        self.patience = patience
        self.keeper: Keeper | None = None
        """Saves each state, off the GUI thread and before it shows. Loading replaces it."""
        self.borrowed = Value(False, self)
        """Whether a temporary state, such as a lesson's, is shown. See ``borrow``."""
        self.busy = Value(False, self)

        self._history = History(warm(state))
        self._state = state
        self._pending: list[State] = []
        self._loading: tuple[_Work, bool] | None = None
        self._suspended: _Work | None = None
        self._unsaved_steps = 0
        self._gesture_base: State | None = None
        self._draft: State | None = None
        self._drafted: State | None = None
        self._job = Job(self)
        self._job.done.connect(self._on_ready)
        self._job.failed.connect(self._on_failure)
        self._slow_edit = Job(self)
        self._slow_edit.done.connect(self._take_slow_edit)
        self._slow_edit.failed.connect(self._on_failure)
        self.view = ViewState(state, self._is_changing, self, synchronous=patience is None)
        """What is selected, previewed or shown. None of it is saved or undone."""
        self.changed.connect(self.view.highlighter.release)
        self.view.prefetch()

    @property
    def state(self) -> State:
        """The current state; during a gesture, its latest draft."""
        return self._state

    @property
    def in_gesture(self) -> bool:
        return self._gesture_base is not None

    @property
    def can_undo(self) -> bool:
        return self._history.can_undo or self.can_cancel

    @property
    def can_cancel(self) -> bool:
        """Whether an undo would drop a change that is still being worked out."""
        return bool(self._pending or self._loading or self._slow_edit.running)

    @property
    def can_redo(self) -> bool:
        return self._history.can_redo and not self._pending

    def say(self, text: str) -> None:
        """Show a message in the status line for a few seconds."""
        self.message.emit(text, False)

    def warn(self, text: str) -> None:
        """Show a problem in a banner."""
        self.message.emit(text, True)

    def apply(self, edit: Edit) -> bool:
        """Make an edit as one undo step. If it is refused, say why and change nothing."""
        self.end_gesture()
        state = self._edited(self._head, edit)
        if state is not None:
            self._commit(state)
        return state is not None

    def apply_slowly(self, edit: Edit) -> None:
        """Like ``apply``, for an edit that may take a while, such as one that loads a model."""
        self.end_gesture()
        base = self._head
        self._slow_edit.start(lambda report: (base, edit(base)))
        if not self._slow_edit.wait(self.patience):
            self.busy.set(True)

    def answer(
        self, label: int, *, origin: Origin = Origin.PERSON, by: str | None = None, note: str = ""
    ) -> bool:
        """Answer the question on the card; False if there is none, or it is about to change.

        ``by`` defaults to the name of the person at the window.
        """
        question = self.view.question.value
        if question is None or self._is_changing():
            return False
        name = self.view.person.value if by is None else by
        return self.apply(
            lambda state: reply(state, question, label, origin=origin, by=name, note=note)
        )

    def draft(self, edit: Edit) -> None:
        """Show ``edit`` of the state in which this gesture began, without an undo step."""
        base = self._gesture_base or self._head
        state = self._edited(base, edit)
        if state is None:
            return
        self._gesture_base, self._draft = base, state
        if not self._job.running:
            self._show(state)

    def end_gesture(self) -> None:
        """Make the last draft one undo step."""
        draft, self._gesture_base, self._draft = self._draft, None, None
        if draft is not None:
            self._commit(draft)

    def cancel_gesture(self) -> None:
        """Go back to the state in which the gesture began."""
        if self.in_gesture:
            self._gesture_base = self._draft = None
            self._show(self._head)

    def undo(self) -> None:
        """Step back. A change that is still being worked out is simply dropped."""
        if self.in_gesture:
            self.cancel_gesture()
            return
        self.view.playing.set(False)
        if self._slow_edit.running:
            self._slow_edit.cancel()
        elif self._loading:
            self._loading = None
        elif self._pending:
            self._pending.pop()
        elif self._history.undo():
            self._unsaved_steps -= 1
        else:
            return
        self._show(self._head)

    def redo(self) -> None:
        if self.can_redo and not (self.in_gesture or self._loading) and self._history.redo():
            self._unsaved_steps += 1
            self._show(self._head)

    def load(self, state: State, keeper: Keeper | None = None) -> None:
        """Open other work, with a new history. If it is refused, the open work stays."""
        self._switch((History(state), keeper), borrowing=False)

    def borrow(self, state: State) -> None:
        """Show a temporary state that is never saved. ``give_back`` restores the open work."""
        self._switch((History(state), None), borrowing=True)

    def give_back(self) -> None:
        """Return to the work that was put aside, if there is any."""
        if self._suspended:
            self._switch(self._suspended, borrowing=False)
        elif self._loading and self._loading[1]:
            self.undo()

    def settle(self, seconds: float | None = None) -> None:
        """Block until the latest change has arrived. With no limit, wait for prefetching too."""
        self._slow_edit.wait(seconds)
        self._job.wait(seconds)
        if seconds is None:
            self.view.outlook.wait()

    def _is_changing(self) -> bool:
        return self.in_gesture or self._job.running or self._slow_edit.running

    def _switch(self, work: _Work, *, borrowing: bool) -> None:
        self._gesture_base = self._draft = None
        self._slow_edit.cancel()
        self._loading = work, borrowing
        self._show(work[0].state)

    @property
    def _head(self) -> State:
        return self._pending[-1] if self._pending else self._history.state

    def _edited(self, state: State, edit: Edit) -> State | None:
        # An edit names rows as they are on screen, which must still be the same rows.
        if self._loading or (len(state.pool) < len(self._state.pool) and not self.in_gesture):
            self.say("One moment: the last change is still being worked out.")
            return None
        try:
            return edit(state)
        except InputError as error:
            self.warn(str(error))
            return None

    def _take_slow_edit(self, states: tuple[State, State]) -> None:
        base, edited = states
        if base is self._head and not self.in_gesture:
            self._commit(edited)
        else:
            self.busy.set(self._job.running)
            self.warn("The work changed meanwhile, so the last step was not made. Try it again.")

    def _commit(self, state: State) -> None:
        self.view.outlook.reuse_for(state)
        if is_change(self._head, state):
            self._pending.append(state)
        self._show(self._head)

    def _show(self, state: State) -> None:
        keeper = None if self.in_gesture or self._loading else self.keeper
        self.view.outlook.cancel()
        self._drafted = self._draft
        self._job.start(partial(_prepare, state, keeper))
        if not self._job.wait(self.patience):
            self.busy.set(True)

    def _on_ready(self, state: State) -> None:
        loading, self._loading, self._unsaved_steps = self._loading, None, 0
        if loading:
            work, borrowing = loading
            self._suspended = (
                (self._suspended or (self._history, self.keeper)) if borrowing else None
            )
            (self._history, self.keeper), self._pending = work, []
        elif not self.in_gesture:
            for step in self._pending:
                self._history.push(step)
            self._pending = []
        self._publish(state, loaded=bool(loading))
        if self._draft is not self._drafted and self._draft is not None:
            self._show(self._draft)

    def _on_failure(self, problem: str) -> None:
        steps, self._unsaved_steps = self._unsaved_steps, 0
        went_ahead = self._pending or self._loading or self.in_gesture or steps
        for _ in range(abs(steps)):
            (self._history.undo if steps > 0 else self._history.redo)()
        self._pending, self._loading, self._gesture_base, self._draft = [], None, None, None
        self.busy.set(False)
        self.view.playing.set(False)
        if went_ahead:
            self._show(self._head)
        self.warn(problem)

    def _publish(self, state: State, *, loaded: bool) -> None:
        self._state = state
        changed = self.view.follow(state, loaded=loaded)
        if loaded and self.borrowed.put(self._suspended is not None):
            changed.append(self.borrowed)
        if self.busy.put(False):
            changed.append(self.busy)
        if loaded:
            self.loaded.emit()
        self.changed.emit()
        for value in changed:
            value.changed.emit()
        self.view.prefetch()


def _prepare(state: State, keeper: Keeper | None, report: Reporter) -> State:
    warm(state)
    report.check()
    if keeper:
        keeper(state)
    return state
