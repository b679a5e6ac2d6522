"""Draws plain text with a search's matches highlighted."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTextCharFormat, QTextLayout, QTextOption

from algui.gui.core.theme import Theme
from algui.views.item_search import match_spans

_LEAD_IN = 24
_MOST_CHARACTERS = 1_000


def draw_found_text(
    painter: QPainter, theme: Theme, room: QRectF, text: str, terms: Sequence[str] = ()
) -> None:
    """Draw as many lines as fit, in the painter's font and pen. The first match stays in sight."""
    metrics = painter.fontMetrics()
    lines = max(1, int(room.height() // metrics.lineSpacing()))
    length = int(room.width() * (lines - 0.15 * (lines > 1)))
    if spans := match_spans(text, terms):
        start, end = spans[0]
        if end > _MOST_CHARACTERS or metrics.horizontalAdvance(text[:end] + "…") > length:
            lead_in = min(_LEAD_IN, length // (4 * metrics.averageCharWidth()), start)
            text = "…" * (start > lead_in) + text[start - lead_in :]
    text = metrics.elidedText(text[:_MOST_CHARACTERS], Qt.TextElideMode.ElideRight, length)
    if lines == 1 and not spans:
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
        return
    layout, option = QTextLayout(text, painter.font()), QTextOption()
    wrap = QTextOption.WrapMode
    option.setWrapMode(wrap.WrapAtWordBoundaryOrAnywhere if lines > 1 else wrap.NoWrap)
    layout.setTextOption(option)
    style = QTextCharFormat()
    style.setBackground(QColor(theme.marker))
    style.setForeground(QColor(theme.text))
    layout.setFormats([_highlight(style, text, *span) for span in match_spans(text, terms)])
    layout.beginLayout()
    while layout.lineCount() < lines and (line := layout.createLine()).isValid():
        line.setLineWidth(room.width())
        line.setPosition(QPointF(0, line.lineNumber() * metrics.lineSpacing()))
    layout.endLayout()
    spare = room.height() - layout.lineCount() * metrics.lineSpacing()
    layout.draw(painter, room.topLeft() + QPointF(0, spare / 2))


def _highlight(style: QTextCharFormat, text: str, start: int, end: int) -> QTextLayout.FormatRange:
    part = QTextLayout.FormatRange()
    part.start, part.length = _qt_length(text[:start]), _qt_length(text[start:end])
    part.format = style
    return part


def _qt_length(text: str) -> int:
    """Qt counts an emoji as two characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
