"""The base of the card's two question pages: the item, the note, and when an answer is taken."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from algui.gui.card.parts import asks_about_items, shrinkable_item_view
from algui.gui.core.store import Store
from algui.gui.kit.widgets import button
from algui.session import checks, edits
from algui.session.checks import SPOT_CHECKS_A_ROUND
from algui.session.questions import Asking, Question, unseen_count

_TURNS_TO_DRAIN = 2
"""Keys pressed while a question was being prepared are delivered only after it is painted. A whole
turn of the event loop, which lies between two timers, lets them by."""


class NoteField(QLineEdit):
    """The note that will go with the answer. Enter or Escape gives the keys back."""

    left = Signal()

    def __init__(self) -> None:
        super().__init__(placeholderText="A note to go with your answer. Enter, then answer")
        self.setAccessibleName("Note")
        self.hide()

    def event(self, event: QEvent) -> bool:
        leaving = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
        if not (isinstance(event, QKeyEvent) and event.key() in leaving):
            return super().event(event)
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self.left.emit()
        return True


class QuestionPage(QWidget):
    """Takes an answer only to a question that the person has been shown."""

    def __init__(self, store: Store, trigger: Callable[[str], None]) -> None:
        super().__init__()
        self._store = store
        self._showing: Question | None = None
        self._turns_unseen = _TURNS_TO_DRAIN
        self._turn = QTimer(self, singleShot=True)
        self._turn.timeout.connect(self._count_turn)
        self._drafts: dict[int, str] = {}
        """Notes that were typed for rows that have no answer yet."""
        self.item, self.note_field = shrinkable_item_view(), NoteField()
        self.note_button = button("Note  F2", self.edit_note, "quiet", "Add a note to this answer")
        self.note_button.setAccessibleName("Note")
        self.skip_button = button("Skip  S", self.skip, "quiet", "Leave this one for later")
        self.skip_button.setAccessibleName("Skip")
        self.back = button("", partial(trigger, "run.back"), "quiet")
        self.note_field.left.connect(self._leave_note)
        store.loaded.connect(self._forget)

    @property
    def shows_item(self) -> bool:
        return asks_about_items(self._store.state) or self._store.view.plot_hidden.value

    def answer(self, label: int) -> bool:
        """Answer the question; False if it is not on screen yet, or is not the person's."""
        if not self._ready():
            return False
        self._store.view.playing.set(False)
        return self._store.answer(label, note=self.note_field.text().strip())

    def skip(self) -> None:
        if self._showing and self._seen() and can_skip(self._store):
            self._store.apply(partial(edits.skip, row=self._showing.row))

    def edit_note(self) -> None:
        self.note_field.show()
        self.note_field.setFocus()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._turns_unseen and not self._turn.isActive():
            self._turn.start()

    def _show_question(self, question: Question | None) -> None:
        """Bring the shared parts up to date."""
        store = self._store
        if question != self._showing:
            self._swap_note(question)
            self._showing, self._turns_unseen = question, _TURNS_TO_DRAIN
            self._turn.stop()
            self.update()
        if question is not None:
            self.item.setVisible(self.shows_item)
            self.item.show_row(store.state.pool, question.row if self.shows_item else None)
            self.note_button.setVisible(can_note(store))
            self.skip_button.setVisible(can_skip(store))
            self.back.setText("Deselect" if question.why is Asking.SELECTION else "Stop checking")
            self.back.setVisible(question.why is not Asking.QUERY)

    def _swap_note(self, question: Question | None) -> None:
        if self._showing and self.note_field.isModified():
            self._drafts[self._showing.row] = self.note_field.text()
        note = ""
        if question and question.why in (Asking.QUERY, Asking.SELECTION):
            saved = self._saved_note(question.row)
            note = self._drafts.get(question.row, "") if saved is None else saved
        self.note_field.setText(note)
        self.note_field.setVisible(bool(note))

    def _saved_note(self, row: int) -> str | None:
        """None if the row has no answer."""
        state = self._store.state
        return next((a.note for a in state.answers if a.row == row), None)

    def _leave_note(self) -> None:
        question, note = self._showing, self.note_field.text().strip()
        self.setFocus()
        self.note_field.setVisible(bool(note))
        selected = question is not None and question.why is Asking.SELECTION
        if question and selected and self._saved_note(question.row) not in (None, note):
            self._store.apply(partial(edits.annotate, row=question.row, note=note))

    def _forget(self) -> None:
        self._showing = None
        self._drafts.clear()

    def _count_turn(self) -> None:
        self._turns_unseen -= 1
        if self._turns_unseen:
            self._turn.start()

    def _ready(self) -> bool:
        return self._seen() and can_answer(self._store)

    def _seen(self) -> bool:
        store = self._store
        painted = not self._turns_unseen or store.patience is None
        if not self.isVisible():
            # Where another panel fills the window, only a drawn point can still be judged.
            painted = not asks_about_items(store.state)
        current = self._showing == store.view.question.value and not store.busy.value
        return painted and current and not self.item.loading


def can_answer(store: Store) -> bool:
    """Whether the person may answer now. In a duel they pick the queries, and a target answers."""
    duel = not store.view.suggesting.value and store.view.target.value is not None
    return store.view.question.value is not None and not duel


def can_skip(store: Store) -> bool:
    """A query, or a selected point that is open. A skipped spot check would spoil the draw."""
    question, state = store.view.question.value, store.state
    if question is None or not can_answer(store):
        return False
    if question.why is Asking.SELECTION:
        point = state.pool.point_of_row[question.row]
        return bool(point >= 0 and state.outcome.askable[point])
    return question.why is Asking.QUERY


def can_note(store: Store) -> bool:
    question = store.view.question.value
    recorded = question is not None and question.why is not Asking.SPOT_CHECK
    return recorded and can_answer(store) and asks_about_items(store.state)


def why_asked(store: Store, question: Question) -> str:
    """Such as "Question 84". A random check for the certificate reads like any other question."""
    state = store.state
    if question.why is Asking.SPOT_CHECK:
        done = len(state.spot_checks) % SPOT_CHECKS_A_ROUND
        return f"Spot check {done + 1} of {min(SPOT_CHECKS_A_ROUND, done + unseen_count(state))}"
    if question.why is Asking.DOUBLE_CHECK:
        rows = store.view.rows_to_ask_again or checks.unconfirmed_rows(state)
        return f"Double-check · {len(rows)} to go"
    if question.why is Asking.SELECTION:
        return "Your selection"
    following = store.view.check.value is Asking.DOUBLE_CHECK
    return f"Question {len(state.answers) + 1:,}" + " · following up your correction" * following
