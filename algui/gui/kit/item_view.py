"""The thing behind a point: its picture, its text, or its fields."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QBoxLayout, QWidget

from algui.files.items import has_pictures
from algui.gui.core.jobs import Job
from algui.gui.kit.item_text import ItemText, ItemWords, words_of
from algui.gui.kit.pictures import load_picture
from algui.gui.kit.widgets import hbox, set_tip
from algui.pools.pool import Pool

ZOOM_STEP = 1.5

_PICTURE_PIXELS, _ZOOMED_PIXELS = 900, 4000
_MOST_ZOOM = 16
_PATIENCE_SECONDS = 0.05
_STACKING_HEIGHT = 340


class ItemView(QWidget):
    """Shows one row, and never its known label. It makes use of whatever room it is given."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.picture, self.words = ItemPicture(), ItemText()
        self._shown: tuple[Pool, int | None] | None = None
        self._job, self._detail = Job(self), Job(self)
        self._job.done.connect(self.picture.show_image)
        self._job.failed.connect(self.picture.show_reason)
        self._detail.done.connect(self.picture.sharpen)
        self.picture.zoomed.connect(self._load_detail)
        self._sides = hbox(self.picture, self.words, gap=12)
        self.setLayout(self._sides)
        self.setAccessibleName("The item")

    @property
    def loading(self) -> bool:
        """Whether the picture is still to come, so that an answer would be a blind one."""
        return self._job.running

    def set_large(self, large: bool) -> None:
        self.words.large = large

    def show_row(self, pool: Pool, row: int | None) -> None:
        """Show this row; None clears the view."""
        if self._shown == (pool, row):
            return
        self._shown = pool, row
        self._job.cancel()
        self._detail.cancel()
        pictured = row is not None and has_pictures(pool)
        words = ItemWords() if row is None else words_of(pool, row)
        self.picture.setVisible(pictured)
        self.words.setVisible(bool(words))
        self.words.show_words(words)
        if row is not None and pictured:
            self._job.start(lambda report: load_picture(pool, row, _PICTURE_PIXELS))
            if not self._job.wait(_PATIENCE_SECONDS):
                self.picture.show_reason("Loading the picture…")

    def sizeHint(self) -> QSize:
        return QSize(320, 180)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Words go below the picture where there is height for both, and otherwise beside it."""
        tall, way = self.height() >= _STACKING_HEIGHT, QBoxLayout.Direction
        self._sides.setDirection(way.TopToBottom if tall else way.LeftToRight)
        self._sides.setStretch(0, 7 if tall else 3)
        self._sides.setStretch(1, 2)

    def _load_detail(self) -> None:
        image = self.picture.image
        reduced = image is not None and max(image.width(), image.height()) == _PICTURE_PIXELS
        if reduced and self._shown and not self._detail.running:
            pool, row = self._shown
            if row is not None and pool.items is not None and pool.items.pictures is None:
                self._detail.start(lambda report: load_picture(pool, row, _ZOOMED_PIXELS))


class ItemPicture(QWidget):
    """A picture that the wheel or a double click zooms, and a drag pans."""

    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.reason = ""
        self.zoom = 1.0
        self._shift, self._grabbed = QPointF(), QPointF()
        self.setMinimumSize(64, 64)
        set_tip(self, "Scroll or double-click to zoom, and drag to move")

    def show_image(self, image: QImage) -> None:
        self._show(image, "")

    def show_reason(self, reason: str) -> None:
        self._show(None, reason)

    def sharpen(self, image: QImage) -> None:
        """Replace the picture with a larger copy of itself."""
        self.image = image
        self.update()

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        """Zoom about a place in the widget, or about its middle."""
        zoom = min(max(1.0, self.zoom * factor), _MOST_ZOOM)
        anchor = QPointF() if at is None else at - QRectF(self.rect()).center()
        shift, self.zoom = anchor + (self._shift - anchor) * (zoom / self.zoom), zoom
        self._move_to(shift)
        if zoom > 1:
            self.zoomed.emit()

    def sizeHint(self) -> QSize:
        return QSize(180, 180)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 240), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()
        self.zoom_by(3 if self.zoom == 1 else 1 / self.zoom, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move_to(self._shift + event.position() - self._grabbed)
        self._grabbed = event.position()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image is None:
                painter.setPen(self.palette().color(QPalette.ColorRole.PlaceholderText))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                # Lets a long path break at its slashes.
                painter.drawText(self.rect(), flags, self.reason.replace("/", "/\u200b"))
            elif self.zoom == 1:
                draw_picture(painter, QRectF(self.rect()), self.image)
            else:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(self._zoomed_place().translated(self._shift), self.image)

    def _show(self, image: QImage | None, reason: str) -> None:
        self.image, self.reason, self.zoom = image, reason, 1.0
        self.setAccessibleName(reason or "The item's picture")
        self._move_to(QPointF())

    def _zoomed_place(self) -> QRectF:
        room = QRectF(self.rect())
        place = QRectF() if self.image is None else _fitted(self.image, room)
        place.setSize(place.size() * self.zoom)
        place.moveCenter(room.center())
        return place

    def _move_to(self, shift: QPointF) -> None:
        """Pan, but never so far that an edge comes in from the side."""
        place = self._zoomed_place()
        across, down = max(0.0, -place.left()), max(0.0, -place.top())
        self._shift = QPointF(
            min(max(shift.x(), -across), across), min(max(shift.y(), -down), down)
        )
        cursors = Qt.CursorShape
        self.setCursor(cursors.OpenHandCursor if self.zoom > 1 else cursors.ArrowCursor)
        self.update()


def draw_picture(painter: QPainter, room: QRectF, image: QImage) -> None:
    """Draw an image as large as fits, centred, with round corners."""
    place, outline = _fitted(image, room), QPainterPath()
    outline.addRoundedRect(place, 6, 6)
    ratio = painter.device().devicePixelRatioF()
    fitted = image.scaled(
        (place.size() * ratio).toSize().expandedTo(QSize(1, 1)),
        mode=Qt.TransformationMode.SmoothTransformation,
    )
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    painter.drawImage(place, fitted)
    painter.restore()


def _fitted(image: QImage, room: QRectF) -> QRectF:
    place = QRectF(room)
    place.setSize(image.size().toSizeF().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(room.center())
    return place
