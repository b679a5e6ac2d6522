"""A grid of items that makes only the tiles in view, and loads pictures as they are needed."""

import numpy as np
from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QResizeEvent, QTextOption
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from algui.arrays import Indices
from algui.files.items import row_summary, row_title
from algui.gui.core.store import Store
from algui.gui.kit.item_view import draw_picture
from algui.gui.kit.pictures import has_pictures
from algui.gui.kit.thumbnails import Thumbnails
from algui.gui.kit.widgets import plain_tip
from algui.pools.pool import Pool

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_PAGE = 300


class Tiles(QListView):
    """Rows of one class. The current tile is the store's selection."""

    def __init__(self, store: Store, *, positive: bool) -> None:
        super().__init__(uniformItemSizes=True, isWrapping=True)
        self.store, self.positive, self.pool = store, positive, store.state.pool
        self.rows = _TileModel(self)
        self.thumbnails = Thumbnails(self)
        self.thumbnails.arrived.connect(self._repaint)
        self.setAccessibleName(f"{'Positive' if positive else 'Negative'} rows to review")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setModel(self.rows)
        self.setItemDelegate(_TilePainter(self))
        self.clicked.connect(self._select)
        self.selectionModel().selectionChanged.connect(lambda: self._select(self.currentIndex()))
        store.view.selected.changed.connect(self._repaint)

    def show_rows(self, pool: Pool, rows: Indices) -> None:
        """Show other rows. Within one pool the view keeps its place."""
        place = self.verticalScrollBar().value() if pool is self.pool else 0
        self.pool = pool
        self.rows.show(rows)
        self._fit()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(place)

    def content(self, row: int) -> QImage | str:
        """A row's picture, or the reason for none; without pictures, a line of its words."""
        if has_pictures(self.pool):
            picture = self.thumbnails.get(self.pool, row)
            return "" if picture is None else picture
        return row_summary(self.pool, row)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Share the width evenly among as many tiles as fit."""
        px, room = self.store.view.theme.value.px, self.viewport().width() - 2
        pictured, drawn = has_pictures(self.pool), self.pool.items and self.pool.items.pictures
        least = px(190 if not pictured else 80 if drawn is None else 60)
        width = max(1, room // max(1, room // least))
        self.setGridSize(QSize(width, width if pictured else px(64)))

    def _select(self, index: QModelIndex) -> None:
        if index.isValid() and self.pool is self.store.state.pool:
            self.store.view.selected.set(self.rows.at(index))

    def _repaint(self) -> None:
        self.viewport().update()


class _TileModel(QAbstractListModel):
    """Grows by a page whenever the view reaches its end."""

    def __init__(self, tiles: Tiles) -> None:
        super().__init__(tiles)
        self._tiles = tiles
        self._rows: Indices = np.empty(0, np.intp)
        self._count = 0

    def show(self, rows: Indices) -> None:
        self.beginResetModel()
        self._rows, self._count = rows, min(len(rows), max(_PAGE, self._count))
        self.endResetModel()

    def at(self, index: _Index) -> int:
        return int(self._rows[index.row()])

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def canFetchMore(self, parent: _Index) -> bool:  # noqa: N802
        return self._count < len(self._rows)

    def fetchMore(self, parent: _Index) -> None:  # noqa: N802
        count = min(len(self._rows), self._count + _PAGE)
        self.beginInsertRows(_ROOT, self._count, count - 1)
        self._count = count
        self.endInsertRows()

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        if role not in (_Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        pool, row = self._tiles.pool, self.at(index)
        content = self._tiles.content(row)
        words = f"{row_title(pool, row)}\n{content if isinstance(content, str) else ''}".strip()
        return plain_tip(words) if role == _Role.ToolTipRole else words


class _TilePainter(QStyledItemDelegate):
    def __init__(self, tiles: Tiles) -> None:
        super().__init__(tiles)
        self._tiles = tiles

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return self._tiles.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        tiles = self._tiles
        theme, row = tiles.store.view.theme.value, tiles.rows.at(index)
        tile, color = QRectF(option.rect).adjusted(2, 2, -2, -2), theme.of_class(tiles.positive)
        chosen = row == tiles.store.view.selected.value
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.accent), 2.5) if chosen else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(theme.tint(color, 0.14)))
        painter.drawRoundedRect(tile, 8, 8)
        picture = tiles.content(row)
        if isinstance(picture, QImage):
            draw_picture(painter, tile.adjusted(3, 3, -3, -3), picture)
        else:
            self._write(painter, tile.adjusted(8, 5, -8, -3), row, picture)
        painter.restore()

    def _write(self, painter: QPainter, room: QRectF, row: int, words: str) -> None:
        theme, cut = self._tiles.store.view.theme.value, Qt.TextElideMode.ElideRight
        painter.setFont(theme.font(11))
        painter.setPen(QColor(theme.muted))
        metrics, title = painter.fontMetrics(), row_title(self._tiles.pool, row)
        painter.drawText(room, metrics.elidedText(title, cut, int(room.width())))
        room.setTop(room.top() + metrics.height() + 2)
        painter.setFont(theme.font(12))
        painter.setPen(QColor(theme.text))
        metrics = painter.fontMetrics()
        lines = int(room.height() // metrics.lineSpacing())
        room.setHeight(lines * metrics.lineSpacing())
        painter.setClipRect(room, Qt.ClipOperation.IntersectClip)
        shown = metrics.elidedText(words, cut, int(room.width() * (lines - 0.25)))
        painter.drawText(room, shown, QTextOption())
