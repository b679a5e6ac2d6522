"""The thing behind a point: its picture, its text, or its fields."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import (
    QImage,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextLength,
    QTextTableFormat,
)
from PySide6.QtWidgets import QBoxLayout, QTextEdit, QWidget

from algui.files.items import row_fields, row_text
from algui.gui.core.jobs import Job
from algui.gui.kit.pictures import has_pictures, load_picture
from algui.gui.kit.widgets import hbox
from algui.pools.pool import Pool

_PICTURE_PIXELS = 900
_PATIENCE_SECONDS = 0.05
_STACKING_HEIGHT = 340
_MAX_TEXT = 20_000
_MAX_FIELDS = 60
_MAX_FIELD_TEXT = 500


class ItemView(QWidget):
    """Shows one row, and never its known label. It makes use of whatever room it is given."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.picture, self.words = _Picture(), _Words()
        self._shown: tuple[Pool, int | None] | None = None
        self._job = Job(self)
        self._job.done.connect(self.picture.show_image)
        self._job.failed.connect(self.picture.show_reason)
        self._sides = hbox(self.picture, self.words, gap=12)
        self.setLayout(self._sides)
        self.setAccessibleName("The item")

    @property
    def loading(self) -> bool:
        """Whether the picture is still to come, so that an answer would be a blind one."""
        return self._job.running

    def show_row(self, pool: Pool, row: int | None) -> None:
        """Show this row; None clears the view."""
        if self._shown == (pool, row):
            return
        self._shown = pool, row
        self._job.cancel()
        pictured = row is not None and has_pictures(pool)
        text = "" if row is None else row_text(pool, row)
        # Beside a picture or a text, coordinates would only take room and sway the answer.
        fields = []
        if row is not None and (text or not pictured):
            fields = row_fields(pool, row, features=not text)
        self.picture.setVisible(pictured)
        self.words.setVisible(bool(text or fields))
        self.words.show_item(text, fields)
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


class _Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.reason = ""
        self.setMinimumSize(64, 64)

    def show_image(self, image: QImage) -> None:
        self.image, self.reason = image, ""
        self.setAccessibleName("The item's picture")
        self.update()

    def show_reason(self, reason: str) -> None:
        self.image, self.reason = None, reason
        self.setAccessibleName(reason)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(180, 180)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image is not None:
                draw_picture(painter, QRectF(self.rect()), self.image)
            else:
                painter.setPen(self.palette().color(QPalette.ColorRole.PlaceholderText))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                # Lets a long path break at its slashes.
                painter.drawText(self.rect(), flags, self.reason.replace("/", "/\u200b"))


class _Words(QTextEdit):
    """The text in large type, and below it the fields, in as many columns as fit."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self._item: tuple[str, list[tuple[str, str]]] = ("", [])
        self._across = 1
        # With the focus it would take the arrow keys, which answer.
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("The item's text and fields")
        self.setMinimumSize(64, 48)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)

    def show_item(self, text: str, fields: list[tuple[str, str]]) -> None:
        self._item = text, fields[:_MAX_FIELDS]
        self._write()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitting() != self._across:
            self._write()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._write()

    def _fitting(self) -> int:
        width = self.fontMetrics().horizontalAdvance
        widest = max((max(width(n), min(width(v), 150)) for n, v in self._item[1]), default=0)
        return max(1, min(len(self._item[1]), 4, (self.width() - 12) // (widest + 8)))

    def _write(self) -> None:
        text, fields = self._item
        self._across = self._fitting()
        self.clear()
        cursor = QTextCursor(self.document())
        if text:
            cursor.insertText(_cut(text, _MAX_TEXT), self._format(1.25 if len(text) < 400 else 1.1))
        if fields:
            self._write_fields(cursor, fields, below_text=bool(text))
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _write_fields(
        self, cursor: QTextCursor, fields: list[tuple[str, str]], *, below_text: bool
    ) -> None:
        shape = QTextTableFormat()
        shape.setBorder(0)
        shape.setCellSpacing(0)
        shape.setCellPadding(2)
        shape.setTopMargin(8 * below_text)
        share = QTextLength(QTextLength.Type.PercentageLength, 100 / self._across)
        shape.setColumnWidthConstraints([share] * self._across)
        table = cursor.insertTable(-(-len(fields) // self._across), self._across, shape)
        muted = self._format(0.9)
        muted.setForeground(self.palette().color(QPalette.ColorRole.PlaceholderText))
        for place, (name, value) in enumerate(fields):
            cell = table.cellAt(*divmod(place, self._across)).firstCursorPosition()
            cell.insertText(_cut(name, _MAX_FIELD_TEXT) + "\n", muted)
            cell.insertText(_cut(value, _MAX_FIELD_TEXT), self._format(1.1))

    def _format(self, scale: float) -> QTextCharFormat:
        style = QTextCharFormat()
        pixels = round(self.fontInfo().pixelSize() * scale)
        style.setProperty(QTextFormat.Property.FontPixelSize, pixels)
        return style


def draw_picture(painter: QPainter, room: QRectF, image: QImage) -> None:
    """Draw an image as large as fits, centred, with round corners."""
    place = QRectF(room)
    place.setSize(image.size().toSizeF().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(room.center())
    outline = QPainterPath()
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


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}… ({len(text) - length:,} more)"
