"""Why this point? How evenly each open point would split what is left."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    QTimer,
)
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from algui.arrays import Indices
from algui.gui.canvas import pens
from algui.gui.core.applies import has_labelings
from algui.gui.core.entries import Panel, Place
from algui.gui.core.store import Store
from algui.gui.core.theme import faded
from algui.gui.kit.widgets import GAP, View, label, plain_tip, vbox
from algui.session.state import State
from algui.spaces.build import prior_of
from algui.views.wording import named_class, percent, row_name

_ROOT = QModelIndex()
_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_BAR = 1
_COLUMN = 88
_DRAG_MS = 150
"""During a drag the table follows no oftener than can be read, and leaves the canvas its time."""
_TIPS = (
    "Click a row to answer that point.",
    "The two masses, with a mark at the even split.",
    "The mass that would be left if the answer were negative.",
    "The mass that would be left if the answer were positive.",
    "The lesser mass. Greedy asks where it is greatest.",
    "The mass that the answer is expected to rule out: twice the masses' product over their sum.",
)


@dataclass(frozen=True, eq=False)
class Scores:
    """A state's split, ranked from the most even."""

    state: State
    order: Indices
    """Places in the split."""
    best: frozenset[int]
    """Points."""

    @classmethod
    def of(cls, state: State) -> "Scores":
        split, outcome = state.space.split, state.outcome
        best = split.best(outcome.askable)
        order = np.argsort(-split.smaller, kind="stable")
        order = order[outcome.open[split.points[order]]]
        # Float masses that tie may differ in their last digits.
        tied = np.flatnonzero(np.isin(split.points, best))
        return cls(state, np.r_[tied, order[~np.isin(order, tied)]], frozenset(best.tolist()))

    @property
    def counts(self) -> bool:
        """Whether masses are numbers of labelings."""
        state = self.state
        uniform = prior_of(state.pool, state.settings.prior) == "uniform"
        return uniform and state.space.split.exact and not state.space.tolerant

    def point(self, rank: int) -> int:
        return int(self.state.space.split.points[self.order[rank]])

    def row(self, rank: int) -> int:
        return int(self.state.pool.first_row[self.point(rank)])

    def chance(self, rank: int) -> float:
        return float(self.state.space.split.chances[self.order[rank]])

    def text(self, rank: int, column: int) -> str:
        split, place, chance = self.state.space.split, self.order[rank], self.chance(rank)
        if column == 0:
            skipped = not self.state.outcome.askable[self.point(rank)]
            return row_name(self.state.pool, self.row(rank)) + " (skipped)" * skipped
        if column == _BAR:
            return ""
        if column == len(_TIPS) - 1:
            share = 2 * chance * (1 - chance)
            total = split.negative[place] + split.positive[place]
            return f"{share * total:,.1f}" if self.counts else percent(share)
        if self.counts:
            return f"{(split.negative, split.positive, split.smaller)[column - 2][place]:,}"
        return percent((1 - chance, chance, min(chance, 1 - chance))[column - 2])

    def summary(self) -> str:
        space = self.state.space
        unit = "labelings" if self.counts else "shares of the mass left"
        text = f"Greedy asks the point with the largest minimum, in bold. Masses are {unit}"
        if len(space.split.points) < np.count_nonzero(space.open):
            return f"{text}, estimated for {len(space.split.points):,} of the open points."
        return f"{text}." if space.split.exact else f"{text}, estimated."


class _ScoreModel(QAbstractTableModel):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.scores: Scores | None = None

    def reset(self, scores: Scores | None) -> None:
        self.beginResetModel()
        self.scores = scores
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.scores.order) if self.scores else 0

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(_TIPS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        state = self._store.state
        if orientation is not Qt.Orientation.Horizontal or not has_labelings(state):
            return None
        if role == _Role.DisplayRole:
            classes = named_class(state, 0), named_class(state, 1)
            return ("Open", "Split", *classes, "Minimum", "Shrinkage")[section]
        if role == _Role.TextAlignmentRole:
            return _alignment(section)
        return plain_tip(_TIPS[section]) if role == _Role.ToolTipRole else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        scores = self.scores
        if scores and role in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return scores.text(index.row(), index.column())
        return None


class ScoresTable(QTableView):
    """Hovering over a row lights its point, and a click or Enter selects it."""

    def __init__(self, store: Store) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName("Scores")
        self.setTabKeyNavigation(False)
        self.store, self.rows = store, _ScoreModel(store)
        self.setModel(self.rows)
        self.setItemDelegate(_ScorePainter(self))
        # A click must leave the arrow keys to the card.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.entered.connect(lambda index: store.view.hovered.set(self._row(index)))
        for signal in (self.clicked, self.activated):
            signal.connect(lambda index: store.view.selected.set(self._row(index)))
        self.selectionModel().currentChanged.connect(lambda *_: self.viewport().update())
        for value in (store.view.hovered, store.view.question):
            value.changed.connect(self.viewport().update)

    @property
    def focused_rank(self) -> int | None:
        """Where the keyboard is."""
        return self.currentIndex().row() if self.hasFocus() else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the headers would be cut short, the bar and then the shrinkage give way."""
        super().resizeEvent(event)
        room = self.width() // self.store.view.theme.value.px(_COLUMN)
        self.setColumnHidden(_BAR, room < len(_TIPS))
        self.setColumnHidden(len(_TIPS) - 1, room < len(_TIPS) - 1)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.store.view.hovered.set(None)

    def _row(self, index: QModelIndex) -> int | None:
        return self.rows.scores.row(index.row()) if self.rows.scores else None


class _ScorePainter(QStyledItemDelegate):
    """Draws text and bars, and tints the rows that are asked about or pointed at."""

    def __init__(self, table: ScoresTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        scores, store = self._table.rows.scores, self._table.store
        assert scores is not None
        theme, question, row = (
            store.view.theme.value,
            store.view.question.value,
            scores.row(index.row()),
        )
        cell = QRectF(self._table.visualRect(index))
        if question is not None and row == question.row:
            painter.fillRect(cell, faded(theme.accent, 0.13))
        elif row == store.view.hovered.value or index.row() == self._table.focused_rank:
            painter.fillRect(cell, faded(theme.text, 0.07))
        if index.column() != _BAR:
            # Qt's own painting asks the model seven questions a cell, too slow for a drag.
            painter.setFont(theme.font(bold=scores.point(index.row()) in scores.best))
            painter.setPen(QColor(theme.text))
            text, align = scores.text(index.row(), index.column()), _alignment(index.column())
            pens.write(painter, cell.adjusted(GAP, 0, -GAP, 0), text, align)
            return
        bar = cell.adjusted(GAP, 0.34 * cell.height(), -GAP, -0.34 * cell.height())
        positive = scores.chance(index.row()) * bar.width()
        painter.fillRect(bar.adjusted(0, 0, -positive, 0), faded(theme.negative, 0.75))
        painter.fillRect(bar.adjusted(bar.width() - positive, 0, 0, 0), faded(theme.positive, 0.75))
        painter.fillRect(
            QRectF(bar.center().x(), bar.top() - 3, 1, bar.height() + 6), QColor(theme.text)
        )


class ScoresPanel(View):
    """The table, under a line that says how to read it."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.note, self.table = label(role="muted", wrap=True), ScoresTable(store)
        self.setLayout(vbox(self.note, self.table, margin=GAP, gap=2))
        self.watch(store.view.suggesting.changed, store.view.check.changed)
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.setInterval(_DRAG_MS)
        self._pause.timeout.connect(self._fill)

    def refresh(self) -> None:
        if not self.store.in_gesture:
            self._pause.stop()
            self._fill()
        elif not self._pause.isActive():
            self._pause.start()

    def _fill(self) -> None:
        state, scores = self.store.state, None
        if self.store.view.blind:
            self.note.setText("The scores are hidden during spot checks.")
        elif not self.store.view.suggesting.value:
            self.note.setText("The scores are hidden while you pick the queries.")
        elif state.space.empty:
            self.note.setText("No labeling fits the answers, so there is nothing to score.")
        elif not state.outcome.open.any():
            self.note.setText("No point is open, so there is nothing to score.")
        else:
            scores = Scores.of(state)
            self.note.setText(scores.summary())
        self.table.verticalHeader().setDefaultSectionSize(self.store.view.theme.value.px(24))
        self.table.horizontalHeader().setVisible(scores is not None)
        self.table.rows.reset(scores)


def _alignment(column: int) -> Qt.AlignmentFlag:
    return {0: pens.LEFT, _BAR: pens.CENTRE}.get(column, pens.RIGHT)


ENTRIES = (Panel("scores", "Scores", ScoresPanel, Place.BELOW, order=20, applies=has_labelings),)
