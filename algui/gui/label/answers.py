"""The Answers panel: everything that was said, and the means to change any of it."""

import time
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QHeaderView, QTableView

from algui.files.items import row_id, row_summary
from algui.gui.core.store import Store
from algui.gui.kit.pictures import has_pictures
from algui.gui.kit.thumbnails import Thumbnails
from algui.gui.kit.widgets import GAP, View, button, hbox, label, vbox
from algui.session import edits
from algui.session.answer import Answer
from algui.session.state import State
from algui.views.wording import class_name, counted

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_TITLES = ("Row", "Answer", "Item", "Note", "When")
_ROW, _ANSWER, _ITEM, _NOTE, _WHEN = range(len(_TITLES))


@dataclass(frozen=True)
class _Entry:
    """A skip if it has no answer."""

    row: int
    answer: Answer | None = None
    spot_check: bool = False


class AnswersPanel(View):
    """Skipped rows come first, then the spot checks and the answers, the latest on top."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._said = _Said(self)
        self._row: int | None = None
        self.table = QTableView(wordWrap=False, showGrid=False)
        self.table.setAccessibleName("Answers")
        self.table.setProperty("role", "cells")
        self.table.setModel(self._said)
        self._said.thumbnails.arrived.connect(self.table.viewport().update)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setSectionResizeMode(_ITEM, QHeaderView.ResizeMode.Stretch)
        self.table.selectionModel().selectionChanged.connect(self._pick)
        self.table.clicked.connect(self._pick)
        self.empty = label("Your answers will be listed here, and you can change any.", "muted")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count = label(role="muted")
        self.change = button("Change", self._flip, "quiet", "Give the other answer")
        self.forget = button("Forget", self._retract, "quiet", "Take this answer back")
        tip = "An exception keeps its label, but nothing is inferred from it"
        self.exception = button("Make exception", self._toggle_exception, "quiet", tip)
        self.revisit = button("Revisit", self._revisit, "quiet", "Let skipped rows be asked again")
        tools = hbox(
            self.count, None, self.change, self.exception, self.forget, self.revisit, gap=2
        )
        page = vbox(self.table, self.empty, tools, margin=GAP, gap=2)
        page.setStretch(1, 1)
        self.setLayout(page)
        store.loaded.connect(self._drop_choice)
        store.view.selected.changed.connect(self._follow)

    def refresh(self) -> None:
        state = self.store.state
        if len(state.pool) < len(self._said.state.pool):
            self._row = None  # The rows have new numbers.
        scrolled = self.table.verticalScrollBar().value()
        self._said.show(state)
        self.table.verticalScrollBar().setValue(scrolled)
        self.table.setVisible(bool(self._said.rowCount()))
        self.empty.setVisible(not self._said.rowCount())
        counts = {"answer": state.answers, "spot check": state.spot_checks, "skip": state.skips}
        self.count.setText(" · ".join(counted(len(n), noun) for noun, n in counts.items() if n))
        self._fit_columns()
        self._mark()

    def _fit_columns(self) -> None:
        metrics, said = self.table.fontMetrics(), self._said
        height = 2 * metrics.height() + 6 if has_pictures(said.state.pool) else metrics.height() + 9
        self.table.verticalHeader().setDefaultSectionSize(height)
        self.table.setIconSize(QSize(height - 4, height - 4))
        for column in (_ROW, _ANSWER, _NOTE, _WHEN):
            texts = [said.text(place, column) for place in range(min(said.rowCount(), 100))]
            widest = max(map(metrics.horizontalAdvance, [_TITLES[column], *texts]))
            self.table.setColumnWidth(column, min(widest, 14 * metrics.height()) + 24)

    @property
    def _entry(self) -> _Entry | None:
        place = self._said.place_of(self._row)
        return None if place is None else self._said.entry(place)

    def _mark(self) -> None:
        """Select the chosen row's entry, and offer what can be done with it."""
        place, entry = self._said.place_of(self._row), self._entry
        with QSignalBlocker(self.table.selectionModel()):
            if place is None:
                self.table.clearSelection()
            else:
                self.table.selectRow(place)
        self.table.viewport().update()
        answer, skips = entry and entry.answer, self._said.state.skips
        self.change.setEnabled(answer is not None)
        # To drop the spot checks that one dislikes would make their bound a lie.
        for tool in (self.forget, self.exception):
            tool.setEnabled(bool(entry and answer and not entry.spot_check))
        self.exception.setText("End exception" if answer and answer.exception else "Make exception")
        self.revisit.setVisible(bool(skips))
        self.revisit.setText("Revisit" if entry and not answer else "Revisit all")

    def _pick(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            self._row = self._said.entry(index.row()).row
            self.store.view.selected.set(self._row)
            self._mark()

    def _follow(self) -> None:
        row = self.store.view.selected.value
        if row not in (None, self._row) and self.isVisible():
            self._row = row
            self._mark()
            self.table.scrollTo(self.table.currentIndex())

    def _drop_choice(self) -> None:
        self._row = None

    def _flip(self) -> None:
        if (entry := self._entry) and entry.answer:
            record = edits.spot_check if entry.spot_check else edits.answer
            self.store.apply(partial(record, row=entry.row, positive=not entry.answer.positive))

    def _retract(self) -> None:
        if entry := self._entry:
            self.store.apply(partial(edits.retract, row=entry.row))

    def _toggle_exception(self) -> None:
        if (entry := self._entry) and entry.answer:
            wanted = not entry.answer.exception
            self.store.apply(partial(edits.keep_as_exception, row=entry.row, exception=wanted))

    def _revisit(self) -> None:
        entry = self._entry
        row = entry.row if entry and entry.answer is None else None
        if self.store.apply(partial(edits.revisit, row=row)) and row is not None:
            self.store.view.selected.set(row)


class _Said(QAbstractTableModel):
    def __init__(self, panel: View) -> None:
        super().__init__(panel)
        self.thumbnails = Thumbnails(self)
        self._theme = panel.store.view.theme
        self.show(panel.store.state)

    def show(self, state: State) -> None:
        self.beginResetModel()
        self.state = state
        self._skips = sorted(state.skips)
        self._answers = (state.answers + state.spot_checks)[::-1]
        self.endResetModel()

    def entry(self, place: int) -> _Entry:
        if place < len(self._skips):
            return _Entry(self._skips[place])
        place -= len(self._skips)
        answer = self._answers[place]
        return _Entry(answer.row, answer, place < len(self.state.spot_checks))

    def place_of(self, row: int | None) -> int | None:
        rows = [*self._skips, *(answer.row for answer in self._answers)]
        return rows.index(row) if row in rows else None

    def text(self, place: int, column: int) -> str:
        entry, pool = self.entry(place), self.state.pool
        if column == _ROW:
            return " · ".join(filter(None, [str(entry.row), row_id(pool, entry.row)]))
        if column == _ITEM:
            return row_summary(pool, entry.row)
        if entry.answer is None:
            return "Skipped" if column == _ANSWER else ""
        if column == _ANSWER:
            return class_name(pool, entry.answer.positive)
        return self._note(entry, entry.answer) if column == _NOTE else _when(entry.answer.time)

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._skips) + len(self._answers)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(_TITLES)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.DisplayRole:
            return self.text(index.row(), index.column())
        pool = self.state.pool
        if role == _Role.DecorationRole and index.column() == _ITEM and has_pictures(pool):
            picture = self.thumbnails.get(pool, self.entry(index.row()).row)
            return QIcon(QPixmap.fromImage(picture)) if isinstance(picture, QImage) else None
        if role != _Role.ForegroundRole or index.column() == _ROW:
            return None
        entry, theme = self.entry(index.row()), self._theme.value
        if index.column() == _ANSWER and entry.answer:
            return QColor(theme.of_class(entry.answer.positive))
        conflicts = index.column() == _NOTE and entry.row in self.state.outcome.conflict
        return QColor(theme.danger if conflicts else theme.muted)

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        shown = role == _Role.DisplayRole and side is Qt.Orientation.Horizontal
        return _TITLES[section] if shown else None

    def _note(self, entry: _Entry, answer: Answer) -> str:
        outcome = self.state.outcome
        notes = {
            "in conflict": entry.row in outcome.conflict,
            "exception": answer.exception,
            "spot check": entry.spot_check,
            "essential": entry.row in outcome.essential_rows,
            "confirmed": answer.confirmed,
        }
        return ", ".join(note for note, applies in notes.items() if applies)


def _when(seconds: float) -> str:
    """An answer that came with the table has no time."""
    if not seconds:
        return "imported"
    moment = time.localtime(seconds)
    return time.strftime("%H:%M" if moment[:3] == time.localtime()[:3] else "%Y-%m-%d", moment)
