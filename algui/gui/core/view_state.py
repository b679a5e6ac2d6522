"""What the window shows of the state: the selection, previews, the question, the workspace."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from algui.arrays import Bools
from algui.gui.core.applies import has_labelings
from algui.gui.core.highlighter import Highlighter
from algui.gui.core.layers import Layers
from algui.gui.core.prefetch import Outlook
from algui.gui.core.theme import LIGHT, Theme
from algui.gui.core.values import Tool, Value, Workspace
from algui.lab.plugins import Plugin
from algui.lab.targets import Oracle, Target
from algui.session.answer import Answer
from algui.session.questions import (
    Asking,
    Question,
    check_is_over,
    hides_guess,
    is_blind,
    question_of,
    same_row,
)
from algui.session.state import State


class ViewState(QObject):
    """The values that panels share. None of them is saved or undone.

    ``is_changing`` tells whether the store is about to replace the state. If ``synchronous``,
    prefetching blocks until it is done.
    """

    panel_requested = Signal(str)
    """Anyone may emit a panel's id, to have the window show that panel."""

    def __init__(
        self, state: State, is_changing: Callable[[], bool], parent: QObject, *, synchronous: bool
    ) -> None:
        super().__init__(parent)
        self._state, self._is_changing, self._synchronous = state, is_changing, synchronous
        self.selected = Value[int | None](None, self)
        self.hovered = Value[int | None](None, self)
        self.preview = Value[State | None](None, self)
        """A warm state of the same pool, to draw in place of the current one."""
        self.highlight = Value[Bools | None](None, self)
        """A labeling of the pool's points, whose line is to be drawn."""
        self.highlighter = Highlighter(self.highlight)
        self.layers = Layers(self)
        self.whole_tree = Value(False, self)
        """Whether the tree panel shows the whole tree, and not only the path so far."""
        self.check = Value[Asking | None](None, self)
        """The check that is under way."""
        self.asking_again = Value[tuple[Answer, ...]]((), self)
        """Answers that are asked for once more, blind and before any other question."""
        self.suggesting = Value(True, self)
        """False while the person is to pick the queries, so that nothing may show greedy's."""
        self.question = Value[Question | None](self._question(), self)
        self.outlook = Outlook(self)
        self.target = Value[Oracle | None](None, self)
        """Who answers on Step and Play; None for the person. A ``Target`` fits the pool."""
        self.playing = Value(False, self)
        """While True the target answers, one query after another."""
        self.stepper = Value[Callable[[int], None] | None](None, self)
        """Called when a presentation remote steps forward (+1) or back (-1).

        While it is None, those keys step and undo.
        """
        self.person = Value("", self)
        """The name that is recorded with the answers given by hand."""
        self.plugin = Value(Plugin(), self)
        """The user's own strategies and objectives, from ``--plugin``."""
        self.snap = Value(False, self)
        self.tool = Value(Tool.ADD, self)
        self.workspace = Value(Workspace.LABEL, self)
        self.presenting = Value(False, self)
        self.plot_hidden = Value(False, self)
        self.maximised = Value[str | None](None, self)
        """The id of the panel that fills the window, or "card"."""
        self.featured = Value[str | None](None, self)
        """The id of the panel that a lesson's step is about. A presentation hides the others."""
        self.theme = Value[Theme](LIGHT, self)
        for value in (self.selected, self.check, self.asking_again, self.suggesting):
            value.changed.connect(self._update_question)

    @property
    def shown(self) -> State:
        """The state to draw: the preview if there is one."""
        return self.preview.value or self._state

    @property
    def blind(self) -> bool:
        """Whether a check has the card, during which nothing may reveal a label."""
        state = self._state
        # A line's regions would tell the class of a row that was drawn for the certificate.
        drawn = has_labelings(state) and hides_guess(state) and state.outcome.checks is not None
        return drawn or bool(self.rows_to_ask_again) or is_blind(state, self.check.value)

    @property
    def rows_to_ask_again(self) -> list[int]:
        """The rows of ``asking_again`` that have had no new answer yet."""
        wanted = self.asking_again.value
        standing = {(a.row, a.time, a.confirmed) for a in self._state.answers} if wanted else ()
        return [a.row for a in wanted if (a.row, a.time, a.confirmed) in standing]

    def follow(self, state: State, *, loaded: bool) -> list[Value[Any]]:
        """Reset what does not hold for a new state, and return the values that changed.

        Their signals are left to the caller, so that no view sees a half-updated set.
        """
        old, self._state = self._state, state
        resets: list[tuple[Value[Any], object]] = [(self.preview, None), (self.outlook, None)]
        if loaded or state.pool is not old.pool:
            resets += [(self.highlight, None), (self.playing, False)]
            if loaded or isinstance(self.target.value, Target) or not has_labelings(state):
                resets.append((self.target, None))
        elif _classes_changed(old, state):
            resets += [(self.highlight, None), (self.playing, False), (self.target, None)]
        for value in (self.selected, self.hovered):
            if loaded or not same_row(old, state, value.value):
                resets.append((value, None))
        if (state.answers, state.skips) != (old.answers, old.skips) or self.blind:
            resets.append((self.selected, None))
        if loaded or check_is_over(self.check.value, old, state):
            resets.append((self.check, None))
        if self.asking_again.value and (
            state.pool is not old.pool or loaded or not self.rows_to_ask_again
        ):
            resets.append((self.asking_again, ()))
        if loaded:
            resets += [(self.suggesting, True), (self.maximised, None)]
        changed = [value for value, new in resets if value.put(new)]
        if self.question.put(self._question()):
            changed.append(self.question)
        return changed

    def prefetch(self) -> None:
        """Start working out the states that the next answer may lead to."""
        self.outlook.cancel()
        question = self.question.value
        if question and question.why is not Asking.SPOT_CHECK and not self._is_changing():
            self.outlook.plan(self._state, question.row)
            if self._synchronous:
                self.outlook.wait()

    def _update_question(self) -> None:
        if self.question.put(self._question()):
            self.outlook.set(None)
            self.question.changed.emit()
            self.prefetch()

    def _question(self) -> Question | None:
        if rows := self.rows_to_ask_again:
            return Question(rows[0], Asking.DOUBLE_CHECK)
        check, selected = self.check.value, self.selected.value
        return question_of(self._state, check, selected, suggesting=self.suggesting.value)


def _classes_changed(old: State, new: State) -> bool:
    """Whether labels that were worked out for the old state may mean nothing in the new one."""
    if has_labelings(old) and has_labelings(new):
        return False
    return old.classes != new.classes or old.hypotheses != new.hypotheses
