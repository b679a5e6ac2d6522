"""The Review panel: the rows that nobody has looked at, by class, the doubtful ones first."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from algui.arrays import Indices
from algui.errors import InputError
from algui.files.exports.line import line_of
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.kit.widgets import GAP, MARGIN, View, hbox, label, vbox
from algui.gui.label.tiles import Tiles
from algui.session.outcome import Source, Status
from algui.session.state import State
from algui.views.wording import class_name
from algui.workers import Reporter

_PATIENCE_SECONDS = 0.03
_NONE_YET = "Rows that get their label without being asked will show here."


def review_order(state: State) -> tuple[Indices, Indices]:
    """The negative and the positive rows to review, nearest the boundary first.

    Predictions are among them where they are what the run will deliver.
    """
    outcome = state.outcome
    shown = outcome.sources == Source.INFERRED
    if state.answers and (outcome.status is not Status.ASKING or not state.space.infers):
        shown |= outcome.sources == Source.PREDICTED
    rows = np.flatnonzero(shown)
    if len(rows):
        try:
            distances = np.abs(line_of(state).heights(state.pool.coordinates))
        except InputError:
            distances = outcome.confidences
        rows = rows[np.argsort(distances[rows], kind="stable")]
    positive = outcome.predictions[rows] == 1
    return rows[~positive], rows[positive]


class ReviewPanel(View):
    """A click puts a row on the card, where it can be answered like any other."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.grids = Tiles(store, positive=False), Tiles(store, positive=True)
        self.headings = label(role="heading"), label(role="heading")
        self.empty = label(_NONE_YET, "muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._classes = QWidget()
        sides = (vbox(*side, gap=4) for side in zip(self.headings, self.grids, strict=True))
        hint = label("Nearest the boundary first. Click a wrong one, and answer it.", "caption")
        self._classes.setLayout(vbox(hbox(*sides, gap=MARGIN), hint, gap=4))
        for heading in self.headings:
            heading.setMinimumWidth(1)  # A long class name must not widen the window.
        self.setLayout(vbox(self._classes, self.empty, margin=GAP))
        self._job = Job(self)
        self._job.done.connect(self._show)
        self._job.failed.connect(store.warn)

    def refresh(self) -> None:
        state = self.store.state
        if self.store.in_gesture:
            return
        if state.pool is not self.grids[0].pool:
            self._show((state, (np.empty(0, np.intp),) * 2))
        self._job.start(partial(_ordered, state))
        self._job.wait(self.store.patience and _PATIENCE_SECONDS)

    def _show(self, result: tuple[State, tuple[Indices, ...]]) -> None:
        state, sides = result
        for positive, rows in enumerate(sides):
            predicted = int(np.count_nonzero(state.outcome.sources[rows] == Source.PREDICTED))
            counts = {"inferred": len(rows) - predicted, "predicted": predicted}
            told = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
            name = class_name(state.pool, bool(positive))
            self.headings[positive].setText(f"{name} · {told or 'none yet'}")
            self.grids[positive].show_rows(state.pool, rows)
        anything = any(map(len, sides))
        self._classes.setVisible(anything)
        self.empty.setVisible(not anything)


def _ordered(state: State, report: Reporter) -> tuple[State, tuple[Indices, Indices]]:
    return state, review_order(state)
