"""The small card that shows the item under the pointer."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QTextOption

from algui.gui.canvas import pens
from algui.gui.core.theme import Theme
from algui.gui.kit.item_view import draw_picture

_WIDTH, _PICTURE, _PADDING, _CLEARANCE = 260, 112, 8, 16
_LINES = 4


def draw_hover_card(
    painter: QPainter, theme: Theme, title: str, item: QImage | str, at: QPointF, within: QRectF
) -> None:
    """A title over a picture or a few lines of text, below a point or else above it."""
    padding, font = theme.px(_PADDING), theme.font(13)
    widest, metrics = min(theme.px(_WIDTH), within.width() - 3 * padding), QFontMetricsF(font)
    if isinstance(item, QImage):
        body = QSizeF(theme.px(_PICTURE), theme.px(_PICTURE))
    else:
        item = metrics.elidedText(item, Qt.TextElideMode.ElideRight, widest * (_LINES - 0.7))
        room = QRectF(0, 0, widest, 0)
        flags = Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextWrapAnywhere
        wrapped = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, item)
        if wrapped.width() > widest:
            wrapped = metrics.boundingRect(room, flags, item)
        body = wrapped.size() if item else QSizeF(0, 0)
    painter.setFont(theme.font(11))
    line = theme.px(18)
    width = min(widest, max(body.width() + 1, pens.text_width(painter, title)))
    card = QRectF(0, 0, width + 2 * padding, line + body.height() + 1.5 * padding)
    card.moveCenter(at + QPointF(0, card.height() / 2 + theme.px(_CLEARANCE)))
    if card.bottom() > within.bottom():
        card.moveBottom(max(at.y() - theme.px(_CLEARANCE), within.top() + card.height()))
    card.moveLeft(max(within.left() + 2, min(card.left(), within.right() - card.width() - 2)))
    painter.setPen(pens.pen(theme.neutral))
    painter.setBrush(QColor(theme.surface))
    painter.drawRoundedRect(card, 8, 8)
    inside = card.adjusted(padding, padding / 2, -padding, -padding)
    painter.setPen(QColor(theme.muted))
    pens.write(painter, QRectF(inside.topLeft(), QSizeF(width, line)), title)
    inside.setTop(inside.top() + line)
    if isinstance(item, QImage):
        draw_picture(painter, inside, item)
    else:
        painter.setFont(font)
        painter.setPen(QColor(theme.text))
        painter.drawText(inside, item, QTextOption())
