"""The card while there is a question."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from algui.arrays import UNKNOWN
from algui.files.items import row_id
from algui.gui.card.parts import AnswerButton, is_terse, needs_room, yielding_item_view
from algui.gui.core.questions import unseen_count
from algui.gui.core.store import Store
from algui.gui.core.values import Asking, Question
from algui.gui.kit.pictures import has_pictures
from algui.gui.kit.widgets import ElidedLabel, button, hbox, label, vbox
from algui.session import checks, edits
from algui.session.checks import SPOT_CHECKS_A_ROUND
from algui.session.outcome import Source
from algui.session.state import State
from algui.views.verdict import confidence, likelihood
from algui.views.wording import amount, class_name, counted, row_name

_TURNS_TO_DRAIN = 2
"""Keys pressed while a question was being prepared are delivered only after it is painted. A whole
turn of the event loop, which lies between two timers, lets them by."""


class AskingPage(QWidget):
    """The question, the item behind it, and the two answers."""

    def __init__(self, store: Store, trigger: Callable[[str], None]) -> None:
        super().__init__()
        self._store = store
        self._showing: Question | None = None
        self._turns_unseen = _TURNS_TO_DRAIN
        self._turn = QTimer(self, singleShot=True)
        self._turn.timeout.connect(self._count_turn)
        self._previewed: State | None = None
        self._pointed_at: bool | None = None
        self.title, self.why = ElidedLabel("title"), ElidedLabel("caption")
        self.note = label(role="caption", wrap=True)
        self.item = yielding_item_view()
        self.buttons = [AnswerButton(side, partial(self.answer, side)) for side in (False, True)]
        self.skip_button = button("Skip  S", self.skip, "quiet", "Leave this one for later")
        self.skip_button.setAccessibleName("Skip")
        self.back = button("", partial(trigger, "run.back"), "quiet")
        foot = hbox(self.note, self.back, self.skip_button, gap=2)
        foot.setStretch(0, 1)
        self._page = vbox(
            vbox(self.why, self.title, gap=1), self.item, None, hbox(*self.buttons, gap=10), foot
        )
        self.setLayout(self._page)
        for positive, answer in enumerate(self.buttons):
            answer.hovered.connect(partial(self._point_at, bool(positive)))
        store.view.outlook.changed.connect(self._show_outlook)

    @property
    def shows_item(self) -> bool:
        return needs_room(self._store.state.pool) or self._store.view.plot_hidden.value

    def answer(self, positive: bool) -> None:
        """Answer the question, provided that the person has been shown it."""
        if self._seen() and can_answer(self._store):
            self._store.view.playing.set(False)
            self._pointed_at = None
            self._store.answer(positive)

    def skip(self) -> None:
        if self._showing and self._seen() and can_skip(self._store):
            self._store.apply(partial(edits.skip, row=self._showing.row))

    def refresh(self) -> None:
        store, question = self._store, self._store.view.question.value
        if question != self._showing:
            self._showing, self._turns_unseen = question, _TURNS_TO_DRAIN
            self._turn.stop()
            self.update()
        if question is None:
            self._point_at(False, False)
            return
        pool = store.state.pool
        self.why.show_text(_why(store, question))
        self.title.show_text(_title(store.state, question.row))
        self.item.setVisible(self.shows_item)
        self.item.show_row(pool, question.row if self.shows_item else None)
        self._page.setStretch(1, int(self.shows_item))
        self._page.setStretch(2, int(not self.shows_item))
        self.note.setText(_note(store, question))
        terse = is_terse(store)
        self.why.setHidden(terse)
        self.note.setHidden(terse)
        self.skip_button.setVisible(can_skip(store) and not terse)
        self.back.setText("Deselect" if question.why is Asking.SELECTION else "Stop checking")
        self.back.setVisible(question.why is not Asking.QUERY and not terse)
        for answer in self.buttons:
            answer.setFixedHeight(store.view.theme.value.px(48 if terse else 58))
            answer.setEnabled(can_answer(store))
            answer.key.setHidden(store.view.presenting.value)
        self._show_outlook()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._turns_unseen and not self._turn.isActive():
            self._turn.start()

    def _count_turn(self) -> None:
        self._turns_unseen -= 1
        if self._turns_unseen:
            self._turn.start()

    def _seen(self) -> bool:
        store = self._store
        ready = not self._turns_unseen or store.patience is None
        current = self._showing == store.view.question.value and not store.busy.value
        return ready and current and not self.item.loading

    def _forecasts(self) -> bool:
        """Figures that could sway an answer stay away from checks, and go with the plot."""
        store, question = self._store, self._store.view.question.value
        asks = question is not None and question.why in (Asking.QUERY, Asking.SELECTION)
        return asks and store.view.suggesting.value and not store.view.plot_hidden.value

    def _show_outlook(self) -> None:
        store = self._store
        for positive, answer in enumerate(self.buttons):
            leaves = _leaves(store, bool(positive)) if self._forecasts() else None
            answer.show_words(store.state.pool.about.classes[positive], leaves)
        self._preview()

    def _point_at(self, positive: bool, inside: bool) -> None:
        self._pointed_at = positive if inside else None
        self._preview()

    def _preview(self) -> None:
        store, outlook, old = self._store, self._store.view.outlook.value, self._previewed
        self._previewed = None
        if outlook and self._pointed_at is not None and self._forecasts():
            self._previewed = outlook[self._pointed_at]
        if self._previewed is not None or store.view.preview.value is old:
            store.view.preview.set(self._previewed)


def can_answer(store: Store) -> bool:
    """Whoever picks the queries against a hidden target does not answer them too."""
    duel = not store.view.suggesting.value and store.view.target.value is not None
    return store.view.question.value is not None and not duel


def can_skip(store: Store) -> bool:
    """Only an open point. A skipped spot check would spoil the random draw."""
    question, state = store.view.question.value, store.state
    if question is None or question.why not in (Asking.QUERY, Asking.SELECTION):
        return False
    return can_answer(store) and bool(state.outcome.askable[state.pool.point_of_row[question.row]])


def _title(state: State, row: int) -> str:
    pool = state.pool
    name = "this" if has_pictures(pool) else row_id(pool, row) or row_name(pool, row)
    if pool.about.classes == ("negative", "positive"):
        return f"Is {name} positive?"
    return "Is {} “{}” or “{}”?".format(name, *pool.about.classes)


def _why(store: Store, question: Question) -> str:
    state = store.state
    if question.why is Asking.SPOT_CHECK:
        done = len(state.spot_checks) % SPOT_CHECKS_A_ROUND
        left = unseen_count(state)
        why = f"Spot check {done + 1} of {min(SPOT_CHECKS_A_ROUND, done + left)}"
    elif question.why is Asking.DOUBLE_CHECK:
        why = f"Double-check · {len(checks.unconfirmed_rows(state))} to go"
    elif question.why is Asking.SELECTION:
        why = "Your selection"
    else:
        why = f"Question {len(state.answers) + 1:,}"
        if store.view.check.value is Asking.DOUBLE_CHECK:
            why += " · following up your correction"
    parts = [why]
    name, pictured = row_id(state.pool, question.row), has_pictures(state.pool)
    if name and pictured:
        parts.append(name)
    if name or pictured:
        parts.append(row_name(state.pool, question.row))
    if (rows := state.pool.multiplicity[state.pool.point_of_row[question.row]]) > 1:
        parts.append(f"{rows:,} rows lie here")
    return " · ".join(parts)


def _note(store: Store, question: Question) -> str:
    state, space = store.state, store.state.space
    if question.why is Asking.SPOT_CHECK:
        return "Drawn at random, with the labels hidden."
    if question.why is Asking.DOUBLE_CHECK:
        return "The result rests on this one. Your first answer is hidden."
    if not can_answer(store):
        return "Press Space to ask about it."
    if question.why is Asking.SELECTION:
        known = int(state.outcome.labels[question.row])
        if known == UNKNOWN or store.view.plot_hidden.value:
            return ""
        source = "Answered" if state.outcome.sources[question.row] == Source.ASKED else "Inferred"
        return f"{source}: {class_name(state.pool, bool(known))}"
    if not space.infers:
        how = "Tolerant mode" if space.tolerant else "Estimated"
        if space.tolerant and not space.exact:
            how += ", estimated" if space.size is None else ", from a sample"
        return f"{how} · confidence so far {confidence(space.agreement)}"
    if space.size is None:
        return "Chosen by an estimate. Inferred labels are proven."
    return "" if space.exact else "Chosen from a sample. Inference stays exact."


def _leaves(store: Store, positive: bool) -> str:
    if store.view.outlook.value is None:
        return ""
    now, spaces = store.state.space, [state.space for state in store.view.outlook.value]
    after = spaces[positive]
    if after.empty:
        return "leaves none: a conflict"
    if after.size is not None and not after.tolerant:
        if after.exact and after.size < 1000 and not store.view.presenting.value:
            return f"leaves {counted(after.size, 'labeling')}"
        return f"leaves {amount(after.size, after.exact)}"
    assert store.view.question.value is not None
    chance = (
        0.5 if now.empty else now.chance(int(now.pool.point_of_row[store.view.question.value.row]))
    )
    return likelihood(chance if positive else 1 - chance)
