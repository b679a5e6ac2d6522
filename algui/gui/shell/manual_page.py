"""Shows one Markdown page of the manual."""

import re
from collections.abc import Iterator

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from algui.assets import MANUAL
from algui.gui.core.store import Store

_PAGE_MARGIN = 18
_COMMENT = re.compile(r"^<!--.*?-->\n", re.MULTILINE | re.DOTALL)
_TITLED_CODE = re.compile(r'^(```\w*) title="(.+?)"', re.MULTILINE)
_CODE_FONTS = ["DejaVu Sans Mono", "Menlo", "Consolas", "monospace"]


class ManualPage(QTextBrowser):
    """Nothing is wider than the view: code wraps, and pictures shrink."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._theme, self._markdown, self._wanted = store.view.theme, "", ""
        self._matches: list[QTextCursor] = []
        self._match = self._picture_width = 0
        self.setAccessibleName("Page of the manual")
        self.setOpenLinks(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.document().setDocumentMargin(_PAGE_MARGIN)
        self.document().setIndentWidth(22)
        self._theme.changed.connect(self._draw_again)

    def show_page(self, markdown: str) -> None:
        self._markdown, self._picture_width = markdown, self.viewport().width() - 2 * _PAGE_MARGIN
        self.document().clear()  # That drops the pictures, which were made for another width.
        self.setMarkdown(_TITLED_CODE.sub(r"`\2`\n\n\1", _COMMENT.sub("", markdown)))
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for block in self.blocks():
            self._style(block)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                cells = table.format()
                cells.setCellPadding(5)
                cells.setBorderBrush(QColor(self._theme.value.border))
                cells.setTopMargin(6)
                cells.setBottomMargin(10)
                table.setFormat(cells)
        cursor.endEditBlock()

    def blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def scroll_to(self, anchor: str) -> None:
        """Go to the heading that a link names in this way; with none, to the top."""
        self.verticalScrollBar().setValue(0)
        for block in self.blocks():
            name = re.sub(r"[^\w\- ]", "", block.text().lower()).replace(" ", "-")
            if anchor and block.blockFormat().headingLevel() and name == anchor:
                self._scroll_to(block, 8)
                return

    def highlight(self, wanted: str) -> None:
        """Mark each place that has these words, and show the first."""
        self._wanted, self._matches, self._match = wanted, [], 0
        found = self.document().find(wanted)
        while not found.isNull():
            self._matches.append(found)
            found = self.document().find(wanted, found)
        self._show_matches()

    def next_match(self) -> bool:
        """Show the next marked place; False if there is none."""
        if self._match + 1 >= len(self._matches):
            return False
        self._match += 1
        self._show_matches()
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.viewport().width() - 2 * _PAGE_MARGIN != self._picture_width:
            self._draw_again()

    def loadResource(self, type: int, name: QUrl | str) -> object:  # noqa: N802
        if type != QTextDocument.ResourceType.ImageResource.value:
            return None
        picture = QImage(str(MANUAL / QUrl(name).path()))
        if picture.width() > self._picture_width > 0:
            width = int(self._picture_width * self.devicePixelRatio())
            picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(self.devicePixelRatio())
        return picture

    def _draw_again(self) -> None:
        top = self.cursorForPosition(self.viewport().rect().topLeft()).blockNumber()
        self.show_page(self._markdown)
        self.highlight(self._wanted)
        if top:
            self._scroll_to(self.document().findBlockByNumber(top), 0)

    def _scroll_to(self, block: QTextBlock, room_above: int) -> None:
        layout = self.document().documentLayout()
        layout.blockBoundingRect(self.document().lastBlock())  # Lays out the whole page.
        self.verticalScrollBar().setValue(round(layout.blockBoundingRect(block).top()) - room_above)

    def _show_matches(self) -> None:
        theme, marks = self._theme.value, []
        for number, cursor in enumerate(self._matches):
            mark, look = QTextEdit.ExtraSelection(), QTextCharFormat()
            look.setBackground(QColor(theme.tint(theme.accent, 0.25)))
            if number == self._match:
                look.setBackground(QColor(theme.accent))
                look.setForeground(QColor(theme.surface))
            mark.cursor, mark.format = cursor, look
            marks.append(mark)
        self.setExtraSelections(marks)
        if self._matches:
            self._scroll_to(self._matches[self._match].block(), self.height() // 3)

    def _style(self, block: QTextBlock) -> None:
        style, is_code = block.blockFormat(), _language(block) is not None
        if style.headingLevel():
            style.setTopMargin(20 if block.position() else 0)
            style.setBottomMargin(6)
        elif is_code:
            style.setNonBreakableLines(False)
            style.setBackground(QColor(self._theme.value.raised))
            style.setTopMargin(0 if _language(block.previous()) == _language(block) else 8)
            style.setBottomMargin(0 if _language(block.next()) == _language(block) else 8)
        elif not QTextCursor(block).currentTable():
            gap = 4 if block.textList() else 9
            style.setTopMargin(gap)
            style.setBottomMargin(gap)
        QTextCursor(block).setBlockFormat(style)
        code = QTextCharFormat()
        code.setFontFamilies(_CODE_FONTS)
        code.setProperty(QTextFormat.Property.FontPixelSize, self._theme.value.px(12))
        for span in block.textFormats():
            if is_code or (span.format.fontFixedPitch() and not style.headingLevel()):
                cursor = QTextCursor(block)
                cursor.setPosition(block.position() + span.start)
                cursor.setPosition(cursor.position() + span.length, cursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(code)


def _language(block: QTextBlock) -> object:
    """That of a line of code, which may be empty; None for any other block."""
    return block.blockFormat().property(QTextFormat.Property.BlockCodeLanguage)
