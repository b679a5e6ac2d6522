"""A table of answers, which the Answers, Likely slips and Disagreements panels share."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QIcon, QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QTableView

from algui.files.items import has_pictures, row_id
from algui.gui.core.applies import is_smooth
from algui.gui.core.store import Store
from algui.gui.kit.class_marks import class_icon
from algui.gui.kit.thumbnails import Thumbnails
from algui.gui.kit.widgets import plain_tip
from algui.session.answer import Answer, Origin
from algui.session.state import State
from algui.views.item_lines import cached_summary
from algui.views.wording import named_class

Entry = Answer | int
"""An answer, or a row that was skipped."""

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_ROWS_MEASURED = 60
_LEAST_ITEM_SHARE, _MOST_TIP = 0.33, 2_000


@dataclass(frozen=True)
class Cell:
    text: str = ""
    label: int | None = None
    """The class whose mark and colour it has."""
    alarming: bool = False


@dataclass(frozen=True)
class AnswerColumn:
    title: str
    cell: Callable[[State, Entry], Cell]


def row_of(entry: Entry) -> int:
    return entry.row if isinstance(entry, Answer) else entry


def who(answer: Answer) -> str:
    """Who gave an answer. No other source can pass for a person."""
    by = " ".join(answer.by.split())
    if answer.origin is Origin.PERSON:
        return by or "a person"
    kind = {Origin.IMPORT: "import", Origin.ORACLE: "oracle column"}.get(
        answer.origin, "simulation"
    )
    return f"{kind} ({by})" if by else kind


def _row_cell(state: State, entry: Entry) -> Cell:
    return Cell(" · ".join(filter(None, [str(row_of(entry)), row_id(state.pool, row_of(entry))])))


def _answer_cell(state: State, entry: Entry) -> Cell:
    if isinstance(entry, Answer):
        return Cell(named_class(state, entry.label), entry.label)
    return Cell("Skipped")


def _note_cell(state: State, entry: Entry) -> Cell:
    """What is special about an answer, and then the person's own note."""
    if not isinstance(entry, Answer):
        return Cell()
    conflicts = entry.row in state.outcome.conflict
    remarks = {
        "in conflict": conflicts,
        "exception": entry.exception,
        "spot check": entry in state.spot_checks,
        "essential": entry.row in state.outcome.essential_rows,
        "confirmed": entry.confirmed,
        f"“{entry.note}”": bool(entry.note),
    }
    return Cell(", ".join(text for text, holds in remarks.items() if holds), alarming=conflicts)


def _when_cell(state: State, entry: Entry) -> Cell:
    if not isinstance(entry, Answer) or not entry.time:
        return Cell()
    moment = time.localtime(entry.time)
    today = moment[:3] == time.localtime()[:3]
    return Cell(time.strftime("%H:%M" if today else "%Y-%m-%d", moment))


ROW, ANSWER, NOTE = (
    AnswerColumn("Row", _row_cell),
    AnswerColumn("Answer", _answer_cell),
    AnswerColumn("Note", _note_cell),
)
ITEM = AnswerColumn("Item", lambda state, entry: Cell(cached_summary(state.pool, row_of(entry))))
BY = AnswerColumn("By", lambda state, entry: Cell(who(entry) if isinstance(entry, Answer) else ""))
WHEN = AnswerColumn("When", _when_cell)


class AnswerTable(QTableView):
    """A click on an entry puts its row on the card. It stays chosen when the list changes."""

    picked = Signal()

    def __init__(self, store: Store, name: str, columns: Sequence[AnswerColumn]) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self._store, self._model = store, _Model(store, columns, self)
        self._chosen: Entry | None = None
        self._widths: list[int] = []
        self.setAccessibleName(name)
        self.setProperty("role", "cells")
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setHighlightSections(False)
        self.selectionModel().selectionChanged.connect(self._pick)
        self.clicked.connect(self._pick)
        self._model.thumbnails.arrived.connect(self.viewport().update)
        store.loaded.connect(self._drop_choice)
        store.view.selected.changed.connect(self._follow)

    @property
    def chosen(self) -> Entry | None:
        place = self._chosen_place()
        return None if place is None else self._model.entries[place]

    def show_entries(self, state: State, entries: Sequence[Entry]) -> None:
        if len(state.pool) < len(self._model.state.pool):
            self._drop_choice()  # The rows have new numbers.
        scrolled = self.verticalScrollBar().value()
        self._model.show(state, entries)
        self.verticalScrollBar().setValue(scrolled)
        self._measure()
        self._mark()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _chosen_place(self) -> int | None:
        """Of the chosen entry, or else of what has become of its row."""
        if self._chosen is None:
            return None
        entries, row = self._model.entries, row_of(self._chosen)
        places = [place for place, entry in enumerate(entries) if row_of(entry) == row]
        return next((p for p in places if entries[p] is self._chosen), next(iter(places), None))

    def _measure(self) -> None:
        metrics, model = self.fontMetrics(), self._model
        pictured = has_pictures(model.state.pool)
        height = 2 * metrics.height() + 6 if pictured else metrics.height() + 9
        self.verticalHeader().setDefaultSectionSize(height)
        self.setIconSize(
            QSize(height - 4, height - 4) if pictured else QSize(1, 1) * metrics.height()
        )
        self._widths = []
        for column in model.columns:
            # Fetching a row's cells is slow, so only the first few are measured.
            entries = model.entries[
                : 0 if column is ITEM else 5 if column is ROW else _ROWS_MEASURED
            ]
            cells = [Cell(column.title), *(column.cell(model.state, entry) for entry in entries)]
            cells += [Cell(str(len(model.state.pool)))] * (column is ROW)
            marked = is_smooth(model.state) and any(cell.label is not None for cell in cells)
            widest = max(metrics.horizontalAdvance(cell.text[:100]) for cell in cells)
            self._widths.append(
                min(widest, 22 * metrics.height()) + 20 + marked * (metrics.height() + 4)
            )
        self._fit_columns()

    def _fit_columns(self) -> None:
        """The item takes what is left. Where that is too little, the widest columns give way."""
        room, item = self.viewport().width(), self._model.columns.index(ITEM)
        widths = [0 if place == item else width for place, width in enumerate(self._widths)]
        while sum(widths) > (1 - _LEAST_ITEM_SHARE) * room and max(widths) > 80:
            widths[widths.index(max(widths))] -= 4
        for place, width in enumerate(widths):
            self.setColumnWidth(place, max(80, room - sum(widths)) if place == item else width)

    def _mark(self) -> None:
        place = self._chosen_place()
        with QSignalBlocker(self.selectionModel()):
            if place is None:
                self.clearSelection()
            else:
                self.selectRow(place)
        self.viewport().update()
        self.picked.emit()

    def _pick(self) -> None:
        for index in self.selectionModel().selectedRows():
            self._chosen = self._model.entries[index.row()]
            self._store.view.selected.set(row_of(self._chosen))
            self._mark()

    def _follow(self) -> None:
        row = self._store.view.selected.value
        known = self._chosen is not None and row == row_of(self._chosen)
        if row is not None and not known and self.isVisible():
            self._chosen = row
            self._mark()
            self.scrollTo(self.currentIndex())

    def _drop_choice(self) -> None:
        self._chosen = None


class _Model(QAbstractTableModel):
    def __init__(self, store: Store, columns: Sequence[AnswerColumn], parent: QTableView) -> None:
        super().__init__(parent)
        self.columns, self.state, self._theme = columns, store.state, store.view.theme
        self.entries: Sequence[Entry] = ()
        self.thumbnails = Thumbnails(self)
        self._cells: dict[tuple[int, int], Cell] = {}

    def show(self, state: State, entries: Sequence[Entry]) -> None:
        self.beginResetModel()
        self.state, self.entries, self._cells = state, entries, {}
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        if role not in (
            _Role.DisplayRole,
            _Role.ToolTipRole,
            _Role.DecorationRole,
            _Role.ForegroundRole,
        ):
            return None
        place, theme = (index.row(), index.column()), self._theme.value
        entry, column = self.entries[place[0]], self.columns[place[1]]
        cell = self._cells.get(place) or self._cells.setdefault(
            place, column.cell(self.state, entry)
        )
        if role == _Role.DisplayRole:
            return " ".join(cell.text[:_MOST_TIP].split())
        if role == _Role.ToolTipRole:
            return plain_tip(cell.text[:_MOST_TIP])
        if role == _Role.DecorationRole:
            return self._decoration(column, entry, cell)
        if cell.label is not None:
            return QColor(theme.of_class(cell.label))
        plain = column is ROW or column is ITEM
        return QColor(theme.danger if cell.alarming else theme.text if plain else theme.muted)

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        shown = role == _Role.DisplayRole and side is Qt.Orientation.Horizontal
        return self.columns[section].title if shown else None

    def _decoration(self, column: AnswerColumn, entry: Entry, cell: Cell) -> QIcon | QPixmap | None:
        pool, theme = self.state.pool, self._theme.value
        if cell.label is not None and is_smooth(self.state):
            # A pixmap keeps its size where the icons are as large as pictures.
            return class_icon(cell.label, theme).pixmap(theme.px(14))
        picture = (
            self.thumbnails.get(pool, row_of(entry))
            if column is ITEM and has_pictures(pool)
            else None
        )
        return QIcon(QPixmap.fromImage(picture)) if isinstance(picture, QImage) else None
