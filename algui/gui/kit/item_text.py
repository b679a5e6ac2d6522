"""An item's words: its title, its texts and its short fields."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import (
    QFont,
    QPalette,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextLength,
    QTextTableFormat,
)
from PySide6.QtWidgets import QTextEdit

from algui.files.items import has_pictures, row_fields, row_text
from algui.pools.pool import Pool

_MAX_TEXT = 20_000
_MAX_FIELDS = 60
_LONGEST_FIELD = 80
"""A longer cell is shown as a paragraph."""
_TITLES = {"title", "subject", "headline", "heading"}

Field = tuple[str, str]


@dataclass(frozen=True)
class ItemWords:
    """What is written of one row."""

    title: str = ""
    paragraphs: tuple[Field, ...] = ()
    """Each with its column's name, but for the main text."""
    fields: tuple[Field, ...] = ()

    @property
    def length(self) -> int:
        return len(self.title) + sum(len(text) for _, text in self.paragraphs)

    def __bool__(self) -> bool:
        return bool(self.title or self.paragraphs or self.fields)


def words_of(pool: Pool, row: int) -> ItemWords:
    """Sort a row's cells into its title, its paragraphs and its short fields."""
    text, items, cells = row_text(pool, row), pool.items, list[Field]()
    # Beside a picture or a text, coordinates would only take room and sway the answer.
    encoded = getattr(pool, "encoding", None) is not None
    if text or not has_pictures(pool) or encoded:
        cells = row_fields(pool, row, features=encoded or not text)[:_MAX_FIELDS]
    title = next((cell for cell in cells if cell[0].casefold() in _TITLES), None)
    rest = [cell for cell in cells if cell is not title]
    long = [cell for cell in rest if len(cell[1]) > _LONGEST_FIELD]
    heading, main = title[1] if title else "", [("", text)] * bool(text)
    column = "" if items is None or items.text_column is None else items.header[items.text_column]
    if not title and column.strip().casefold() in _TITLES:
        heading, main = text, []
    return ItemWords(heading, (*main, *long), tuple(cell for cell in rest if cell not in long))


class ItemText(QTextEdit):
    """The title, the texts, and the fields in as many columns as fit.

    Where the texts are too long to leave the fields in sight, the fields come before them.
    """

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.large = False
        """Whether the type grows to make use of a large card."""
        self._words = ItemWords()
        # With the focus it would take the arrow keys, which answer.
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("The item's text and fields")
        self.setMinimumSize(64, 48)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self._written_for = self.size()

    def show_words(self, words: ItemWords) -> None:
        self._words = words
        self._write()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.size() != self._written_for:
            self._write()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._write()

    def _write(self) -> None:
        """Use the largest type in which everything is in sight, or else the smallest."""
        self._written_for, words = self.size(), self._words
        length = words.length
        scales = [1.25 if length < 400 else 1.1]
        if self.large:
            most = ((2.1, 160), (1.8, 400), (1.5, 900), (1.25, _MAX_TEXT))
            scales = [scale for scale, longest in most if length <= longest] + [1.15]
        for scale in scales:
            self._write_at(scale, fields_first=False)
            if (spare := self.viewport().height() - self.document().size().height()) >= 0:
                self._lower(0.42 * spare * self.large)
                return
        if words.paragraphs and words.fields:
            self._write_at(scales[-1], fields_first=True)

    def _lower(self, pixels: float) -> None:
        """Leave room above, so that a short item is near the middle."""
        page = self.document().rootFrame()
        shape = page.frameFormat()
        shape.setTopMargin(int(pixels))
        page.setFrameFormat(shape)

    def _write_at(self, scale: float, *, fields_first: bool) -> None:
        words = self._words
        self.clear()
        self._lower(0)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        if words.title:
            self._paragraph(cursor, words.title, self._format(1.1 * scale, bold=True))
        if fields_first:
            self._table(cursor, scale)
        for name, text in words.paragraphs:
            named = bool(name) and len(words.paragraphs) > 1
            if named:
                self._paragraph(cursor, name, self._caption())
            self._paragraph(cursor, text, self._format(scale), spaced=not named)
        if words.fields and not fields_first:
            self._table(cursor, scale)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _paragraph(
        self, cursor: QTextCursor, text: str, style: QTextCharFormat, *, spaced: bool = True
    ) -> None:
        block = QTextBlockFormat()
        block.setTopMargin(8 * (spaced and not cursor.atStart()))
        block.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        cursor.setBlockFormat(block) if cursor.atBlockStart() else cursor.insertBlock(block)
        cursor.insertText(_cut(text.strip()), style)

    def _table(self, cursor: QTextCursor, scale: float) -> None:
        fields, alone = self._words.fields, not (self._words.paragraphs or self._words.title)
        size = (min(scale, 1.8) if alone else min(scale, 1.25)) if self.large else 1.1
        width = self.fontMetrics().horizontalAdvance
        widest = max(
            max(width(name), min(width(value), 150) * size / 1.1) for name, value in fields
        )
        across = max(
            1, min(len(fields), 4, int((self.width() - 12) // (widest + 8 + 12 * self.large)))
        )
        shape = QTextTableFormat()
        shape.setBorder(0)
        shape.setCellSpacing(0)
        shape.setCellPadding(0)
        shape.setTopMargin(0 if alone else 8 * size)
        share = QTextLength(QTextLength.Type.PercentageLength, 100 / across)
        if alone or not self.large:
            shape.setColumnWidthConstraints([share] * across)
        table = cursor.insertTable(-(-len(fields) // across), across, shape)
        for place, (name, value) in enumerate(fields):
            cell = table.cellAt(*divmod(place, across))
            padded = cell.format().toTableCellFormat()
            padded.setRightPadding(32 if self.large and not alone else 8)
            padded.setBottomPadding(10 * size * size / 2 if self.large else 4)
            cell.setFormat(padded)
            inside = cell.firstCursorPosition()
            inside.insertText(name[:_LONGEST_FIELD] + "\n", self._caption())
            inside.insertText(value, self._format(size))
        cursor.movePosition(QTextCursor.MoveOperation.End)

    def _caption(self) -> QTextCharFormat:
        style = self._format(1 if self.large else 0.9)
        color = self.palette().color(QPalette.ColorRole.Text)
        color.setAlphaF(0.68)
        style.setForeground(color)
        return style

    def _format(self, scale: float, *, bold: bool = False) -> QTextCharFormat:
        style = QTextCharFormat()
        pixels = round(self.fontInfo().pixelSize() * scale)
        style.setProperty(QTextFormat.Property.FontPixelSize, pixels)
        style.setFontWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return style


def _cut(text: str) -> str:
    over = len(text) - _MAX_TEXT
    return text if over <= 0 else f"{text[:_MAX_TEXT]}… ({over:,} more)"
