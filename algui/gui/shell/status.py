"""The status line: counts of the run, short messages, and where the work is saved."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from algui.gui.core.applies import at_desk, is_smooth
from algui.gui.core.store import Store
from algui.gui.kit.widgets import ElidedLabel, View, button, hbox, label, literal, set_role
from algui.session.outcome import Source, Status
from algui.session.state import State
from algui.spaces.build import prior_of
from algui.views.wording import amount, counted, percent

_REMARK_MS = 6000
_BUSY_AFTER_MS = 300


class StatusLine(View):
    """A message replaces the counts for a few seconds, or until the state changes."""

    def __init__(self, store: Store, trigger: Callable[[str], None]) -> None:
        super().__init__(store)
        self.figures, self.saved = ElidedLabel("muted"), label(role="caption")
        self.figures.setAccessibleName("Status")
        self._remark = ""
        self._bar = QProgressBar()
        self._bar.setRange(0, 0)
        self._bar.setFixedWidth(90)
        self._bar.setAccessibleName("Working")
        self._cancel = button("Cancel", store.undo, "quiet")
        tip = "This name is recorded with your answers. Click to change it."
        self.person = button("", partial(trigger, "run.name"), "quiet", tip)
        self.watch(store.view.person.changed)
        row = hbox(self.figures, self._bar, self._cancel, self.person, self.saved)
        row.setContentsMargins(6, 0, 6, 0)
        row.setStretch(0, 1)
        self.setLayout(row)
        self._fade, self._wait = QTimer(self), QTimer(self)
        for timer, delay in ((self._fade, _REMARK_MS), (self._wait, _BUSY_AFTER_MS)):
            timer.setSingleShot(True)
            timer.setInterval(delay)
        self._fade.timeout.connect(self._drop_remark)
        self._wait.timeout.connect(self._show_busy)
        store.changed.connect(self._drop_remark)
        store.busy.changed.connect(self._follow_busy)
        self._show_busy()

    def remark(self, text: str) -> None:
        self._remark = text
        self._fade.start()
        self.invalidate()

    def refresh(self) -> None:
        self.figures.show_text(self._remark or " · ".join(figures(self.store)))
        set_role(self.figures, "remark" if self._remark else "muted")
        name = self.store.view.person.value
        self.person.setText(literal(f"Answering as {name[:24]}" if name else "Add your name"))
        self.person.setVisible(at_desk(self.store.state))
        self.setFixedHeight(self.store.view.theme.value.px(28))

    def _drop_remark(self) -> None:
        if self._remark:
            self._remark = ""
            self.invalidate()

    def _follow_busy(self) -> None:
        if self.store.busy.value:
            self._wait.start()
        else:
            self._show_busy()

    def _show_busy(self) -> None:
        self._bar.setVisible(self.store.busy.value)
        self._cancel.setVisible(self.store.busy.value and self.store.can_cancel)


def figures(store: Store) -> list[str]:
    """The parts of the status line."""
    state = store.state
    if is_smooth(state):
        return _smooth_figures(state, blind=store.view.blind)
    pool, space, outcome = state.pool, state.space, state.outcome
    parts = [counted(len(pool.points), "point")]
    if not pool.has_geometry:
        parts = [f"{len(pool):,} {'query' if len(pool) == 1 else 'queries'}"]
    elif len(pool) != len(pool.points):
        unusable = len(pool.unusable_rows)
        parts.insert(0, counted(len(pool), "row") + f" ({unusable:,} unusable)" * bool(unusable))
    if not len(pool.points):
        return parts
    parts.append(_fitting(state))
    parts.append(f"{outcome.count(Source.ASKED):,} asked")
    if space.empty:
        return parts
    if space.infers:
        parts.append(f"{outcome.count(Source.INFERRED):,} inferred")
    if state.skips:
        parts.append(f"{len(state.skips):,} skipped")
    if outcome.status is Status.ASKING:
        # A lesson may ask the students for this number, so it is left out there.
        parts.append("" if store.borrowed.value else _to_go(state))
    elif predicted := outcome.count(Source.PREDICTED):
        parts.append(f"{predicted:,} predicted")
    return list(filter(None, parts))


def _smooth_figures(state: State, *, blind: bool) -> list[str]:
    pool, budget, count = state.pool, state.settings.budget, len(state.classes)
    parts = [counted(len(pool), "point" if pool.items is None else "row")]
    parts += [f"{count:,} {'class' if count == 1 else 'classes'}", f"{len(state.said):,} answered"]
    if state.skips:
        parts.append(f"{len(state.skips):,} skipped")
    if unlabeled := len(pool) - state.labeled_rows:
        parts.append(f"{unlabeled:,} unusable")
    if budget is not None and state.outcome.status is Status.ASKING:
        parts.append(f"at most {budget - len(state.answers):,} to go")
    if state.answers and state.outcome.status is Status.ASKING and not blind:
        parts.append(f"last answer: {state.classes[state.answers[-1].label]}")
    return parts


def _fitting(state: State) -> str:
    space, root = state.space, state.root
    if space.empty:
        return "no labeling fits"
    if space.tolerant:
        return f"tolerating {percent(state.settings.error_rate)} wrong answers"
    if not (space.size and root.size):
        return "labelings estimated"
    whole = f"{amount(root.size, root.exact)} labelings"
    if not space.answers:
        return whole
    return f"{amount(space.size, space.exact)} of {whole} still fit{'s' * (space.size == 1)}"


def _to_go(state: State) -> str:
    """How many answers are to come: log2 of the labelings, where each answer halves them."""
    space, settings = state.space, state.settings
    most = None if settings.budget is None else settings.budget - len(state.answers)
    halves = settings.strategy in ("greedy", "optimal")
    halves &= prior_of(state.pool, settings.prior) == "uniform"
    if (
        halves
        and space.size
        and space.infers
        and settings.within is settings.confidence is settings.accuracy is None
    ):
        halvings = max(1, round(math.log2(space.size)))
        return f"about {min(halvings, most or halvings):,} to go"
    return "" if most is None else f"at most {most:,} to go"
