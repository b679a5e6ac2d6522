"""The card's page for two classes under a version space: each answer, and what it would leave."""

from collections.abc import Callable
from functools import partial

from algui.arrays import UNKNOWN
from algui.files.items import has_pictures, row_id
from algui.gui.card.parts import SMOOTH_TIP, AnswerButton, is_terse
from algui.gui.card.question_page import QuestionPage, can_answer, why_asked
from algui.gui.core.applies import has_labelings
from algui.gui.core.store import Store
from algui.gui.kit.widgets import ElidedLabel, button, hbox, label, vbox
from algui.session.outcome import Source
from algui.session.questions import Asking, Question, hides_guess
from algui.session.state import State
from algui.spaces.build import prior_of
from algui.views.verdict import confidence, goal_progress, is_unmeasured, likelihood
from algui.views.wording import amount, counted, named_class, percent, row_name


class AskingPage(QuestionPage):
    """The question, the item behind it, and the two answers."""

    def __init__(self, store: Store, trigger: Callable[[str], None]) -> None:
        super().__init__(store, trigger)
        self._previewed: State | None = None
        self._pointed_at: bool | None = None
        self.title, self.why = ElidedLabel("title"), ElidedLabel("caption")
        self.note = label(role="caption", wrap=True)
        self.buttons = [AnswerButton(side, partial(self.answer, side)) for side in (False, True)]
        self.smooth_button = button(
            "Checks failed. Allow any boundary", partial(trigger, "run.smooth"), tip=SMOOTH_TIP
        )
        foot = hbox(self.note, self.back, self.note_button, self.skip_button, gap=2)
        foot.setStretch(0, 1)
        head, answers = vbox(self.why, self.title, gap=1), hbox(*self.buttons, gap=10)
        self._page = vbox(head, self.item, None, self.note_field, self.smooth_button, answers, foot)
        self.setLayout(self._page)
        for positive, answer in enumerate(self.buttons):
            answer.hovered.connect(partial(self._point_at, bool(positive)))
        store.view.outlook.changed.connect(self._show_outlook)

    def answer(self, label: int) -> bool:
        if self._ready():
            self._pointed_at = None
        return super().answer(label)

    def refresh(self, question: Question | None) -> None:
        store, state = self._store, self._store.state
        self._show_question(question)
        if question is None:
            self._point_at(False, False)
            return
        self.why.show_text(_why(store, question))
        self.title.show_text(_title(state, question.row))
        self._page.setStretch(1, int(self.shows_item))
        self._page.setStretch(2, int(not self.shows_item))
        self.note.setText(_note(store, question))
        self.smooth_button.setVisible(_checks_have_failed(state))
        terse = is_terse(store)
        self.why.setHidden(terse)
        self.note.setHidden(terse)
        if terse:
            for extra in (self.note_button, self.skip_button, self.back):
                extra.hide()
        for answer in self.buttons:
            answer.setFixedHeight(store.view.theme.value.px(48 if terse else 58))
            answer.setEnabled(can_answer(store))
            answer.key.setHidden(store.view.presenting.value)
        self._show_outlook()

    def _forecasts(self) -> bool:
        """Whether to show what each answer would leave.

        That could sway the answer, so it is left out during checks and while the plot is hidden.
        """
        view, question = self._store.view, self._store.view.question.value
        asks = question is not None and question.why in (Asking.QUERY, Asking.SELECTION)
        shown = view.suggesting.value and not view.plot_hidden.value
        return asks and shown and not hides_guess(self._store.state)

    def _show_outlook(self) -> None:
        store = self._store
        if has_labelings(store.state):
            for positive, answer in enumerate(self.buttons):
                leaves = _leaves(store, bool(positive)) if self._forecasts() else None
                answer.show_words(store.state.classes[positive], leaves)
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


def _checks_have_failed(state: State) -> bool:
    """Whether random checks have spoken against the line, and no new ones have begun."""
    tried = any(past.answered < len(state.answers) for past in state.spent)
    measuring = state.settings.accuracy is not None and state.pool.has_geometry
    return measuring and tried and state.outcome.checks is None


def _title(state: State, row: int) -> str:
    pool = state.pool
    name = "this" if has_pictures(pool) else row_id(pool, row) or row_name(pool, row)
    if state.classes == ("negative", "positive"):
        return f"Is {name} positive?"
    return "Is {} “{}” or “{}”?".format(name, *state.classes)


def _why(store: Store, question: Question) -> str:
    pool, parts = store.state.pool, [why_asked(store, question)]
    name, pictured = row_id(pool, question.row), has_pictures(pool)
    if name and pictured:
        parts.append(name)
    if (name or pictured) and pool.has_geometry:
        parts.append(row_name(pool, question.row))
    if (point := pool.point_of_row[question.row]) >= 0 and (rows := pool.multiplicity[point]) > 1:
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
        if state.outcome.sources[question.row] == Source.ASKED:
            return f"Answered: {named_class(state, known)}"
        return "" if hides_guess(state) else f"Inferred: {named_class(state, known)}"
    if progress := goal_progress(state):
        return progress
    if not space.infers:
        how = "Tolerant mode" if space.tolerant else "Estimated"
        if space.tolerant and not space.exact:
            how += ", from a sample" if state.learner.can.count else ", estimated"
        if is_unmeasured(state):
            return f"{how} · accuracy not measured"
        return f"{how} · confidence so far {confidence(space.agreement)}"
    if not state.learner.can.count:
        return "Chosen by an estimate. Inferred labels are proven."
    return "" if space.exact else "Chosen from a sample. Inference stays exact."


def _leaves(store: Store, positive: bool) -> str:
    state, outlook, question = store.state, store.view.outlook.value, store.view.question.value
    if outlook is None or question is None:
        return ""
    now, after = state.space, outlook[positive].space
    if after.empty:
        return "leaves none: a conflict"
    point = int(state.pool.point_of_row[question.row])
    counts = after.size is not None and not after.tolerant
    if (
        after.size is not None
        and counts
        and prior_of(state.pool, state.settings.prior) == "uniform"
    ):
        if after.exact and after.size < 1000 and not store.view.presenting.value:
            return f"leaves {counted(after.size, 'labeling')}"
        return f"leaves {amount(after.size, after.exact)}"
    if point < 0:
        return ""
    chance = 0.5 if now.empty else now.chance(point)
    chance = chance if positive else 1 - chance
    # Counts would contradict the even split, which is one of mass.
    of_what = "" if store.view.presenting.value else " of the mass"
    return f"leaves {percent(chance)}{of_what}" if counts else likelihood(chance)
