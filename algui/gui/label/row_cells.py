"""What Review draws of one row: a line of cells, or a tile."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from algui.arrays import UNKNOWN
from algui.files.items import has_pictures, row_fields, row_title, shown_columns
from algui.gui.core.store import Store
from algui.gui.kit.class_marks import draw_class_mark
from algui.gui.kit.item_view import draw_picture
from algui.gui.kit.thumbnails import Thumbnails
from algui.gui.label.found_text import draw_found_text
from algui.views.item_lines import cached_summary, shown_cells
from algui.views.item_search import match_spans
from algui.views.review import ReviewRows, Standing, hidden_point
from algui.views.wording import named_class

TITLES = ("Row", "Class", "Source")
ROW, CLASS, SOURCE = range(len(TITLES))
CHANCE_TIP = "A prediction comes with an estimate (est.) of the chance that it is right."

_ROWS_KEPT = 600


@dataclass(frozen=True)
class RowStatus:
    """What is said of a row's class."""

    label: int
    source: str
    chance: str


class RowCells(QObject):
    """The texts and pictures of a listing's rows. Those of the items are fetched only once."""

    def __init__(self, store: Store, listing: ReviewRows, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self.listing, self.terms = store, listing, listing.filter.terms
        self.thumbnails = Thumbnails(self)
        self.item_cells = lru_cache(_ROWS_KEPT)(self._item_cells)

    def show(self, listing: ReviewRows) -> None:
        if listing.state.pool is not self.listing.state.pool:
            self.item_cells.cache_clear()
        self.listing, self.terms = listing, listing.filter.terms

    @property
    def titles(self) -> tuple[str, ...]:
        pool = self.listing.state.pool
        if pool.items is not None:
            return (*TITLES, *(pool.items.header[column] for column in shown_columns(pool)))
        return (*TITLES, *(name for name, _ in (row_fields(pool, 0) if len(pool) else ())))

    def status(self, row: int) -> RowStatus:
        listing, now = self.listing, self._store.state
        standing = Standing(listing.standings[row])
        # The listing may be a moment older than the question.
        same_pool = now.pool is listing.state.pool
        if same_pool and row not in now.said and now.pool.point_of_row[row] == hidden_point(now):
            return RowStatus(UNKNOWN, Standing.BEING_ASKED.words, "")
        skipped = row in listing.state.skips
        source = "skipped" if skipped and standing is Standing.NO_LABEL else standing.words
        return RowStatus(int(listing.labels[row]), source, listing.chance(row))

    def text(self, row: int, column: int) -> str:
        if column >= len(TITLES):
            return self.item_cells(row)[column - len(TITLES)]
        status = self.status(row)
        name = "" if status.label == UNKNOWN else named_class(self.listing.state, status.label)
        source = f"{status.source}, est. {status.chance}" if status.chance else status.source
        return (str(row), name, source)[column]

    def description(self, row: int) -> str:
        """A whole row in words, for a tooltip or a screen reader."""
        pool, status = self.listing.state.pool, self.status(row)
        chance = status.chance and f"estimated chance {status.chance}"
        about = filter(None, [row_title(pool, row), self.text(row, CLASS), status.source, chance])
        content = self.content(row)
        words = content if isinstance(content, str) and content else cached_summary(pool, row)
        return f"{' · '.join(about)}\n{words}".strip()

    def content(self, row: int) -> QImage | str:
        """A row's picture, or the reason for none; without pictures, a line of its words."""
        pool = self.listing.state.pool
        if has_pictures(pool):
            picture = self.thumbnails.get(pool, row)
            return "" if picture is None else picture
        return cached_summary(pool, row)

    def paint_cell(
        self, painter: QPainter, rect: QRectF, row: int, column: int, *, chosen: bool
    ) -> None:
        theme = self._store.view.theme.value
        if chosen:
            painter.fillRect(rect, QColor(theme.tint(theme.accent, 0.17)))
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), QColor(theme.raised))
        room = rect.adjusted(3, 2, -8, -2)
        if column == CLASS:
            self._paint_class(painter, room, row, 13)
            return
        in_item = column >= len(TITLES)
        painter.setFont(theme.font())
        painter.setPen(QColor(theme.text if in_item else theme.muted))
        draw_found_text(painter, theme, room, self.text(row, column), self.terms * in_item)

    def paint_tile(
        self, painter: QPainter, rect: QRectF, row: int, *, chosen: bool, captioned: bool
    ) -> None:
        """``captioned`` writes the class and the chance under the picture."""
        theme, status, content = self._store.view.theme.value, self.status(row), self.content(row)
        color = theme.neutral if status.label == UNKNOWN else theme.of_class(status.label)
        tile, line = rect.adjusted(2, 2, -2, -2), theme.px(16)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.accent), 2.5) if chosen else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(
            QColor(theme.tint(theme.accent, 0.3) if chosen else theme.tint(color, 0.14))
        )
        painter.drawRoundedRect(tile, 8, 8)
        tile.adjust(3, 3, -3, -3)
        if captioned:
            tile.setBottom(tile.bottom() - 2 * line)
            caption = QRectF(tile.left() + 2, tile.bottom() + 1, tile.width() - 4, line)
            self._paint_class(painter, caption, row, 12)
            remark = self._found_cell(row) or (status.chance and f"est. {status.chance}")
            painter.setFont(theme.font(11))
            painter.setPen(QColor(theme.muted))
            below = caption.translated(0, line)
            draw_found_text(painter, theme, below, remark or status.source, self.terms)
        if isinstance(content, QImage):
            draw_picture(painter, tile, content)
            return
        tile.adjust(5, 0, -5, 0)
        painter.setFont(theme.font(11))
        painter.setPen(QColor(theme.muted))
        title = QRectF(tile.left(), tile.top(), tile.width(), line)
        draw_found_text(painter, theme, title, row_title(self.listing.state.pool, row))
        painter.setFont(theme.font(12))
        painter.setPen(QColor(theme.text))
        draw_found_text(painter, theme, tile.adjusted(0, line, 0, 0), content)

    def _paint_class(self, painter: QPainter, room: QRectF, row: int, size: int) -> None:
        theme, label = self._store.view.theme.value, self.status(row).label
        if label != UNKNOWN:
            radius = theme.px(size) * 0.36
            draw_class_mark(
                painter, QPointF(room.left() + radius + 1, room.center().y()), radius, label, theme
            )
            painter.setFont(theme.font(size, bold=row in self.listing.state.said))
            painter.setPen(QColor(theme.text))
            name = room.adjusted(2 * radius + 6, 0, 0, 0)
            name.setHeight(painter.fontMetrics().lineSpacing())
            name.moveCenter(QPointF(name.center().x(), room.center().y()))
            draw_found_text(painter, theme, name, self.text(row, CLASS))

    def _found_cell(self, row: int) -> str:
        cells = self.item_cells(row) if self.terms else []
        return next((cell for cell in cells if match_spans(cell, self.terms)), "")

    def _item_cells(self, row: int) -> list[str]:
        return shown_cells(self.listing.state.pool, row)
