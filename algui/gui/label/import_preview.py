"""The rows of a file, as the import dialog shows them."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QWidget

from algui.pools.items import Cell

PREVIEW_ROWS = 200
FEATURE = "Feature"

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class Preview(QTableView):
    """The first rows, with each column's role under its name and the features tinted."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "cells")
        self.setAccessibleName("Preview of the rows")
        self.setWordWrap(False)
        self.cells = _Cells(self)
        self.setModel(self.cells)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setMaximumSectionSize(240)
        self.horizontalHeader().setToolTip("Click a column to make it a feature, or no longer one")
        self.setCornerWidget(QWidget())

    def show_rows(self, titles: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
        self.cells.beginResetModel()
        self.cells.titles, self.cells.rows, self.cells.roles = titles, rows, {}
        self.cells.endResetModel()
        width = self.fontMetrics().horizontalAdvance
        for place, title in enumerate(titles[:100]):
            texts = [f"as {FEATURE}", title, *(str(row[place])[:60] for row in rows[:20])]
            self.setColumnWidth(place, max(map(width, texts)) + 22)

    def show_roles(self, roles: Mapping[int, str]) -> None:
        self.cells.roles = roles
        self.horizontalHeader().viewport().update()
        self.viewport().update()


class _Cells(QAbstractTableModel):
    titles: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    roles: Mapping[int, str] = {}

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.DisplayRole:
            return " ".join(str(self.rows[index.row()][index.column()])[:200].split())
        if role == _Role.BackgroundRole and self.roles.get(index.column()) == FEATURE:
            tint = QColor(QApplication.palette().color(QPalette.ColorRole.Accent))
            tint.setAlphaF(0.1)
            return tint
        return None

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if role != _Role.DisplayRole:
            return None
        if side is Qt.Orientation.Vertical:
            return str(section)
        use = f"as {self.roles[section].lower()}" if section in self.roles else " "
        return f"{' '.join(self.titles[section].split())}\n{use}"
