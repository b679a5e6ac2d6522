"""The Labelings panel: a thumbnail of every labeling, with those that fit the answers first."""

from functools import lru_cache, partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from algui.arrays import Bools
from algui.gui.canvas import pens
from algui.gui.core.applies import has_labelings
from algui.gui.core.entries import Panel, Place
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.core.theme import Theme
from algui.gui.kit.widgets import GAP, View, label, vbox
from algui.gui.panels.listing import Listing, list_labelings

LIVE_POINTS = 24
"""A larger pool's thumbnails wait for the end of a drag, so that the drag stays smooth."""

_TILE, _GAP = 70, 6
_ROOT = QModelIndex()
_Index = QModelIndex | QPersistentModelIndex


class _Tiles(QAbstractTableModel):
    """A listing wrapped into rows. Qt's tables, unlike its lists, lay out only what shows."""

    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self.across = 1

    def reset(self, listing: Listing | None, across: int) -> None:
        self.beginResetModel()
        self.listing, self.across = listing, across
        self.endResetModel()

    def place(self, index: _Index) -> int | None:
        place = index.row() * self.across + index.column()
        return place if index.isValid() and place < len(self.listing or ()) else None

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return -(-len(self.listing or ()) // self.across)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return self.across

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if self.listing is None or (place := self.place(index)) is None:
            return None
        return self.listing.describe(place) if role == Qt.ItemDataRole.AccessibleTextRole else None


class Gallery(QTableView):
    """Hovering shows a labeling on the canvas. A click or the arrow keys pin it."""

    lit_changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName("Labelings")
        self.setTabKeyNavigation(False)
        # A click must leave the arrow keys to the card.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.store, self.tiles = store, _Tiles()
        self.lit: int | None = None
        """The place of the labeling that the canvas shows."""
        self._highlighter = store.view.highlighter
        self._thumbnail = lru_cache(maxsize=512)(_thumbnail)
        self.setModel(self.tiles)
        self.setItemDelegate(_LabelingPainter(self))
        self.setMouseTracking(True)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.entered.connect(self._hover)
        self.clicked.connect(self._click)
        store.view.highlight.changed.connect(self._follow)

    def show_listing(self, listing: Listing | None) -> None:
        """Tiles grow a little past their least size, so that each row is full."""
        # The scroll bar always has its room, or its coming and going would change the rows.
        width = self.maximumViewportSize().width() - self.verticalScrollBar().sizeHint().width()
        across = max(1, width // self.store.view.theme.value.px(_TILE + _GAP))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setDefaultSectionSize(width // across)
        if listing is not self.tiles.listing:
            self._thumbnail.cache_clear()
        if listing is not self.tiles.listing or across != self.tiles.across:
            self.tiles.reset(listing, across)
        self._follow()

    def paint_tile(self, painter: QPainter, rect: QRectF, place: int) -> None:
        listing, theme = self.tiles.listing, self.store.view.theme.value
        assert listing is not None
        side, ratio = round(rect.width()) - _GAP, self.devicePixelRatioF()
        with pens.saved(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(rect.left() + _GAP / 2, rect.top() + _GAP / 2)
            lit = place == self.lit
            painter.setOpacity(1 if lit or not listing.mistakes[place] else 0.3)
            painter.setPen(pens.pen(theme.accent, 2.5) if lit else pens.pen(theme.border))
            painter.setBrush(QBrush(self._thumbnail(listing, theme, place, side, ratio)))
            painter.drawRoundedRect(QRectF(0.5, 0.5, side - 1, side - 1), 7, 7)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.show_listing(self.tiles.listing)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        super().keyPressEvent(event)
        if (
            self.currentIndex() != before
            and (labeling := self._at(self.currentIndex())) is not None
        ):
            self._highlighter.pin(labeling)

    def event(self, event: QEvent) -> bool:
        sideways = isinstance(event, QKeyEvent) and event.key() in (
            Qt.Key.Key_Left,
            Qt.Key.Key_Right,
        )
        if sideways and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()  # While the gallery has the focus, these keys browse and do not answer.
            return True
        return super().event(event)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._highlighter.hover(None)

    def _current(self) -> Listing | None:
        listing = self.tiles.listing
        return listing if listing and listing.state.pool is self.store.state.pool else None

    def _at(self, index: QModelIndex) -> Bools | None:
        listing, place = self._current(), self.tiles.place(index)
        return None if listing is None or place is None else listing[place]

    def _hover(self, index: QModelIndex) -> None:
        self._highlighter.hover(self._at(index))

    def _click(self, index: QModelIndex) -> None:
        if (labeling := self._at(index)) is not None:
            self._highlighter.toggle(labeling)

    def _follow(self) -> None:
        listing, labeling = self._current(), self.store.view.highlight.value
        self.lit = listing.find(labeling) if listing and labeling is not None else None
        if self.lit is not None:
            index = self.tiles.index(*divmod(self.lit, self.tiles.across))
            # A tile that shows in part may be under the pointer, and must not slide away from it.
            if not self.visualRect(index).intersects(self.viewport().rect()):
                self.scrollTo(index)
        self.viewport().update()
        self.lit_changed.emit()


class _LabelingPainter(QStyledItemDelegate):
    def __init__(self, gallery: Gallery) -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        if (place := self._gallery.tiles.place(index)) is not None:
            self._gallery.paint_tile(painter, QRectF(self._gallery.visualRect(index)), place)


class LabelingsPanel(View):
    """The gallery, under a line that says what it holds."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.note, self.gallery = label(role="muted", wrap=True), Gallery(store)
        self.setLayout(vbox(self.note, self.gallery, margin=GAP, gap=4))
        self._job = Job(self)
        self._job.done.connect(self.gallery.show_listing)
        self._job.failed.connect(self._refuse)
        self.gallery.lit_changed.connect(self._tell)
        self.watch(store.view.check.changed)

    def refresh(self) -> None:
        state = self.store.state
        if self.store.view.blind:
            self._job.cancel()
            self._refuse("The labelings are hidden during spot checks.")
            return
        if self.store.in_gesture and len(state.pool.points) > LIVE_POINTS:
            self._job.cancel()
            self.note.setText("The thumbnails follow when you let go.")
            return
        self._job.start(partial(list_labelings, state, self.gallery.tiles.listing))
        if not self._job.wait(self.store.patience and self.store.patience / 4):
            self.note.setText("Listing the labelings…")

    def _tell(self) -> None:
        listing, lit = self.gallery.tiles.listing, self.gallery.lit
        if listing is not None and listing.state is self.store.state:
            self.note.setText(listing.summary() if lit is None else listing.describe(lit))

    def _refuse(self, reason: str) -> None:
        self.note.setText(reason)
        self.gallery.show_listing(None)


def _thumbnail(listing: Listing, theme: Theme, place: int, side: int, ratio: float) -> QPixmap:
    pixmap = QPixmap(round(side * ratio), round(side * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(QColor(theme.surface))
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        listing.sketch(painter, theme, place, side)
    return pixmap


ENTRIES = (
    Panel("labelings", "Labelings", LabelingsPanel, Place.BELOW, order=10, applies=has_labelings),
)
