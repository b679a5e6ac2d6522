"""The first rows of a file, as the import dialog shows them."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QImage, QPalette
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QWidget

from algui.gui.kit.thumbnails import Thumbnails
from algui.gui.label.import_work import Content
from algui.pools.items import Cell, Items
from algui.pools.pool import Pool

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_LEARNED = "learned from"
_PICTURE_PIXELS = 44
_NARROW_COLUMN, _WIDEST_COLUMN, _ROOM = 100, 220, 510
"""A long column is wider than the widest only where few others share the room."""


class Preview(QTableView):
    """Each column has its use under its name. Those that are learned from are tinted."""

    def __init__(self) -> None:
        super().__init__()
        self._content: Content | None = None
        self.setProperty("role", "cells")
        self.setAccessibleName("Preview of the rows")
        self.setWordWrap(False)
        self.cells = _Cells(self)
        self.setModel(self.cells)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setToolTip("Click a column to learn from it, or to leave it out")
        self.setCornerWidget(QWidget())
        self.cells.thumbnails.arrived.connect(self.viewport().update)

    def show_content(self, content: Content | None) -> None:
        titles = (content.titles or [name for name, _ in content.candidates]) if content else []
        cells, rows = self.cells, content.preview if content else []
        cells.beginResetModel()
        self._content, cells.titles, cells.rows = content, titles, rows
        cells.uses, cells.pictures = {}, None
        cells.endResetModel()
        width = self.fontMetrics().horizontalAdvance
        widest = max(_WIDEST_COLUMN, _ROOM - _NARROW_COLUMN * (len(titles) - 1))
        for place, title in enumerate(titles[:100]):
            texts = [_LEARNED, title, *(str(row[place])[:100] for row in rows[:20])]
            self.setColumnWidth(place, min(widest, max(map(width, texts)) + 14))
        self._set_row_height()

    def show_roles(
        self, learned: Collection[int], others: Mapping[int, str], pictures: int | None
    ) -> None:
        cells, sheet = self.cells, self._content and self._content.sheet
        cells.uses = {**others, **dict.fromkeys(learned, _LEARNED)}
        if pictures != cells.picture_column:
            cells.pictures = None
            if sheet and pictures is not None:
                items = Items(
                    header=sheet.header, rows=cells.rows, image_column=pictures, folder=sheet.folder
                )
                cells.pictures = Pool(np.zeros((len(cells.rows), 1)), items=items)
                self.setColumnWidth(pictures, self.columnWidth(pictures) + 2 * _PICTURE_PIXELS)
            self._set_row_height()
        self.horizontalHeader().viewport().update()
        self.viewport().update()

    def _set_row_height(self) -> None:
        height = self.fontMetrics().height() if self.cells.pictures is None else _PICTURE_PIXELS
        self.verticalHeader().setDefaultSectionSize(height + 10)


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.titles: Sequence[str] = ()
        self.rows: Sequence[tuple[Cell, ...]] = ()
        self.uses: Mapping[int, str] = {}
        self.pictures: Pool | None = None
        """The rows as a pool, which is what pictures are loaded from."""
        self.thumbnails = Thumbnails(self)

    @property
    def picture_column(self) -> int | None:
        items = None if self.pictures is None else self.pictures.items
        return items.image_column if items else None

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.DisplayRole:
            return " ".join(str(self.rows[index.row()][index.column()])[:200].split())
        if role == _Role.BackgroundRole and self.uses.get(index.column()) == _LEARNED:
            tint = QColor(QApplication.palette().color(QPalette.ColorRole.Accent))
            tint.setAlphaF(0.1)
            return tint
        if role == _Role.DecorationRole and index.column() == self.picture_column:
            return self._thumbnail(index.row())
        return None

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if role != _Role.DisplayRole:
            return None
        if side is Qt.Orientation.Vertical:
            return str(section)
        return f"{' '.join(self.titles[section].split())}\n{self.uses.get(section, ' ')}"

    def _thumbnail(self, row: int) -> QImage | None:
        assert self.pictures is not None
        picture = self.thumbnails.get(self.pictures, row)
        if not isinstance(picture, QImage):
            return None
        fit, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        return picture.scaled(_PICTURE_PIXELS, _PICTURE_PIXELS, fit, smooth)
