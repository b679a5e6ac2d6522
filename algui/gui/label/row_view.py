"""Rows as a table or as tiles. Only those in view are ever touched, so any number scroll alike."""

from enum import Enum, auto

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QFontMetrics, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from algui.arrays import Indices
from algui.files.items import has_pictures
from algui.gui.core.store import Store
from algui.gui.kit.widgets import plain_tip
from algui.gui.label.row_cells import CHANCE_TIP, CLASS, ROW, SOURCE, TITLES, RowCells
from algui.gui.label.selection import Selection

_Index = QModelIndex | QPersistentModelIndex
_Role, _Key, _Modifier = Qt.ItemDataRole, Qt.Key, Qt.KeyboardModifier
_ROOT = QModelIndex()
_ROWS_MEASURED = 40
_WIDEST_CLASS, _WIDEST_FIELD, _LEAST_TEXT = 190, 200, 220
_LONG_TEXT = 110


class Look(Enum):
    TABLE = auto()
    CAPTIONED_TILES = auto()
    """Pictures, each with its class."""
    TILES = auto()
    """Items of one class, which a heading names."""


class RowView(QTableView):
    """A click selects a row, Ctrl adds one, and Shift or a drag takes a range."""

    opened = Signal()
    """A row was double-clicked."""

    def __init__(self, store: Store, cells: RowCells, selection: Selection, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.store, self.cells, self.selection = store, cells, selection
        self.rows: Indices = np.empty(0, np.intp)
        self.look, self.across = Look.TABLE, 1
        self._model = _Model(self)
        self._anchor = self._cursor = self._cursor_row = -1
        self._measured: object = None
        self._widths: list[int] = []
        self._text_lines = 1
        self.setAccessibleName(name)
        self.setProperty("role", "cells")
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setCornerWidget(QWidget())
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionsClickable(False)
        for signal in (cells.thumbnails.arrived, selection.changed, store.changed):
            signal.connect(self.viewport().update)

    def show_rows(self, rows: Indices, look: Look, *, from_top: bool) -> None:
        self.rows, self.look = rows, look
        if from_top:
            self._anchor = self._cursor = -1
        self._fit()
        if from_top:
            self.scrollToTop()

    def place_of(self, index: _Index) -> int | None:
        """The place in ``rows`` of what a cell shows."""
        place = index.row() * self.across + index.column() * (self.look is not Look.TABLE)
        return place if index.isValid() and place < len(self.rows) else None

    def index_of(self, place: int) -> QModelIndex:
        return self._model.index(*divmod(place, self.across))

    def go_to(self, place: int, modifiers: Qt.KeyboardModifier = _Modifier.NoModifier) -> None:
        """Move the cursor, and select as a click with these keys held would."""
        if not len(self.rows) or self.cells.listing.state.pool is not self.store.state.pool:
            return
        place = min(max(0, place), len(self.rows) - 1)
        row, chosen = int(self.rows[place]), self.rows[place : place + 1]
        if not self.selection.count:
            self._anchor = self._cursor if abs(place - self._cursor) <= self.across else -1
        ranged = modifiers & _Modifier.ShiftModifier and self._anchor >= 0
        if ranged:
            chosen = self.rows[min(place, self._anchor) : max(place, self._anchor) + 1]
        else:
            self._anchor = place
        if modifiers & _Modifier.ControlModifier:
            chosen = (np.union1d if ranged else np.setxor1d)(self.selection.rows, chosen)
        self._put_cursor(place)
        self.selection.set(chosen, row)

    def reveal(self, row: int) -> None:
        """Bring a row that was picked elsewhere into view, if it is listed."""
        if row != self._cursor_row and len(places := np.flatnonzero(self.rows == row)):
            self._anchor = int(places[0])
            self._put_cursor(self._anchor)

    def selectAll(self) -> None:  # noqa: N802
        if self.cells.listing.state.pool is self.store.state.pool:
            self.selection.set(self.rows, self.store.view.selected.value)

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and self._step(event) is not None:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.selectAll()
        elif (step := self._step(event)) is not None:
            # When the cursor's row has left the list, the next one has taken its place.
            gone = self._cursor_row not in self.rows[max(0, self._cursor) : self._cursor + 1]
            place = self._cursor + (0 if gone and 0 < step <= self.across else step)
            self.go_to(place, event.modifiers() & _Modifier.ShiftModifier)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and place is not None:
            self.go_to(place, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position().toPoint())
        if event.buttons() & Qt.MouseButton.LeftButton and place not in (None, self._cursor):
            assert place is not None
            self.go_to(place, event.modifiers() | _Modifier.ShiftModifier)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if not event.modifiers() and self._place_at(event.position().toPoint()) is not None:
            self.opened.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
        if self.selection.count and 0 <= self._cursor < len(self.rows):
            self._put_cursor(self._cursor)  # The card may have taken room to show that row.

    def _place_at(self, pixel: QPoint) -> int | None:
        return self.place_of(self.indexAt(pixel))

    def _put_cursor(self, place: int) -> None:
        self._cursor, self._cursor_row = place, int(self.rows[place])
        across = self.horizontalScrollBar().value()
        self.setCurrentIndex(self.index_of(place))
        self.scrollTo(self.index_of(place))
        self.horizontalScrollBar().setValue(across)

    def _step(self, event: QKeyEvent) -> int | None:
        """How many places a key moves the cursor."""
        page = self.across * max(
            1, self.viewport().height() // self.verticalHeader().defaultSectionSize()
        )
        steps = {
            _Key.Key_Down: self.across,
            _Key.Key_PageDown: page,
            _Key.Key_End: len(self.rows) + 1,
        }
        steps |= {_Key.Key_Up: -self.across, _Key.Key_PageUp: -page, _Key.Key_Home: -len(self.rows)}
        steps |= {_Key.Key_Right: 1, _Key.Key_Left: -1}
        return steps.get(_Key(event.key()))

    def _fit(self) -> None:
        """Share the width among the columns, or among as many tiles as fit."""
        px, room = self.store.view.theme.value.px, self.viewport().width() - 1
        pool, table = self.cells.listing.state.pool, self.look is Look.TABLE
        if table:
            self.across, widths = 1, self._column_widths(room)
            height = self._text_lines * QFontMetrics(
                self.store.view.theme.value.font()
            ).lineSpacing() + px(10)
        else:
            captioned, pictured = self.look is Look.CAPTIONED_TILES, has_pictures(pool)
            small = pool.items is not None and pool.items.pictures is not None
            least = px(190 if not pictured else (60 if small else 80) + 20 * captioned)
            self.across = max(1, room // least)
            widths = [max(1, room // self.across)] * self.across
            height = widths[0] + px(32) * captioned if pictured else px(64)
        self.horizontalHeader().setVisible(table)
        self.verticalHeader().setDefaultSectionSize(height)
        scrolled = self.verticalScrollBar().value()
        self._model.reshape(
            -(-len(self.rows) // self.across), self.cells.titles if table else ("",) * self.across
        )
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def _column_widths(self, room: int) -> list[int]:
        """Each column is as wide as its first cells need, and the widest takes what is left."""
        state, theme = self.cells.listing.state, self.store.view.theme.value
        if self._measured != (shape := (state.pool, state.classes, theme.scale)):
            self._measured = shape
            self._measure()
        widths = [min(width, theme.px(_WIDEST_FIELD)) for width in self._widths]
        widths[CLASS] = min(widths[CLASS], theme.px(_WIDEST_CLASS), room // 4)
        if len(widths) > len(TITLES):
            main = len(TITLES) + int(np.argmax(self._widths[len(TITLES) :]))
            least = min(self._widths[main], theme.px(_LEAST_TEXT))
            is_text = self._widths[main] > widths[main]
            main = main if is_text else -1
            widths[main] = max(
                least if is_text else widths[main], room - sum(widths) + widths[main]
            )
        return widths

    def _measure(self) -> None:
        state, font = self.cells.listing.state, self.store.view.theme.value.font()
        measure = QFontMetrics(font).horizontalAdvance
        sample = [self.cells.item_cells(row) for row in range(min(len(state.pool), _ROWS_MEASURED))]
        columns = [[title] for title in self.cells.titles]
        columns[ROW].append(str(len(state.pool)))
        columns[CLASS] += (f"MMM{name}" for name in state.classes)
        columns[SOURCE].append("predicted, est. >99%")
        for column, cells in enumerate(zip(*sample, strict=True), len(TITLES)):
            columns[column] += cells
        self._widths = [max(measure(text[:200]) for text in texts) + 16 for texts in columns]
        longest = [max(map(len, cells), default=0) for cells in sample]
        self._text_lines = 2 if longest and np.median(longest) > _LONG_TEXT else 1


class _Model(QAbstractTableModel):
    def __init__(self, view: RowView) -> None:
        super().__init__(view)
        self._view, self._lines = view, 0
        self._titles: tuple[str, ...] = ()

    def reshape(self, lines: int, titles: tuple[str, ...]) -> None:
        if (lines, titles) != (self._lines, self._titles):
            self.beginResetModel()
            self._lines, self._titles = lines, titles
            self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._lines

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._titles)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        view = self._view
        roles = _Role.DisplayRole, _Role.AccessibleTextRole, _Role.ToolTipRole
        if role not in roles or (place := view.place_of(index)) is None:
            return None
        row = int(view.rows[place])
        if role == _Role.ToolTipRole:
            return plain_tip(view.cells.description(row))
        table = view.look is Look.TABLE
        return view.cells.text(row, index.column()) if table else view.cells.description(row)

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if side is not Qt.Orientation.Horizontal or section >= len(self._titles):
            return None
        if role == _Role.ToolTipRole and section == SOURCE:
            return plain_tip(CHANCE_TIP)
        return self._titles[section] if role == _Role.DisplayRole else None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: RowView) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        view = self._view
        if (place := view.place_of(index)) is None:
            return
        row, rect = int(view.rows[place]), QRectF(option.rect)
        chosen, captioned = row in view.selection, view.look is Look.CAPTIONED_TILES
        painter.save()
        if view.look is Look.TABLE:
            view.cells.paint_cell(painter, rect, row, index.column(), chosen=chosen)
        else:
            view.cells.paint_tile(painter, rect, row, chosen=chosen, captioned=captioned)
        painter.restore()
