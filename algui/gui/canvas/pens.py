"""Small painting helpers. All lengths are pixels."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QRadialGradient,
)

from algui.arrays import Floats
from algui.gui.core.theme import Theme, faded

NO_PEN = QPen(Qt.PenStyle.NoPen)
NO_BRUSH = Qt.BrushStyle.NoBrush
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter

_PADDING = 8
_ELIDE = Qt.TextElideMode.ElideRight
_BALL_PIXELS = 256


def pen(color: str | QColor, width: float = 1, dashes: tuple[float, ...] = ()) -> QPen:
    """A pen with round ends; ``dashes`` are in widths."""
    result = QPen(QColor(color), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashes:
        result.setDashPattern(dashes)
    return result


def polygon(corners: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in corners.tolist()])


def corners_of(rect: QRectF) -> Floats:
    """The top left and the bottom right."""
    return np.array([[rect.left(), rect.top()], [rect.right(), rect.bottom()]])


def fill(painter: QPainter, corners: Floats, color: QColor) -> None:
    painter.setPen(NO_PEN)
    painter.setBrush(color)
    painter.drawPolygon(polygon(corners))


def stroke(painter: QPainter, segments: Floats, line: QPen) -> None:
    """Draw (segments, 2, 2) ends."""
    painter.setPen(line)
    for ends in segments.reshape(-1, 4).tolist():
        painter.drawLine(QLineF(*ends))


def circle(painter: QPainter, centre: QPointF, radius: float, line: QPen) -> None:
    painter.setPen(line)
    painter.setBrush(NO_BRUSH)
    painter.drawEllipse(centre, radius, radius)


def shade_ball(
    painter: QPainter, theme: Theme, centre: QPointF, radius: float, strength: float = 1
) -> None:
    """The light and shadow that make a disc look round."""
    disc = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(centre)
    outline = QPainterPath()
    outline.addEllipse(disc)
    with saved(painter):
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(disc, _light(theme.dark, strength))
    circle(painter, centre, radius, pen(theme.neutral))


@cache
def _light(dark: bool, strength: float) -> QImage:
    """An image, because a PDF makes a translucent gradient opaque."""
    side = _BALL_PIXELS
    light = QRadialGradient(0.35 * side, 0.3 * side, 0.75 * side)
    for stop, color, opacity in (
        (0, "#ffffff", 0.12 if dark else 0.47),
        (0.5, "#80808c", 0),
        (1, "#000014", 0.5 if dark else 0.3),
    ):
        light.setColorAt(stop, faded(color, opacity * strength))
    result = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    result.fill(Qt.GlobalColor.transparent)
    with QPainter(result) as painter:
        painter.fillRect(result.rect(), light)
    return result


def write(painter: QPainter, rect: QRectF, text: str, align: Qt.AlignmentFlag = LEFT) -> None:
    """One line of plain text, cut short if it does not fit."""
    metrics = QFontMetricsF(painter.font())
    short = metrics.elidedText(" ".join(text.split()), _ELIDE, rect.width() + 1)
    painter.drawText(rect, align | Qt.TextFlag.TextDontClip, short)


def text_width(painter: QPainter, text: str) -> float:
    return QFontMetricsF(painter.font()).horizontalAdvance(text)


def chip_rect(painter: QPainter, theme: Theme, text: str, *, bold: bool) -> QRectF:
    """The size of a ``chip``, whose font this sets."""
    painter.setFont(theme.font(12, bold=bold))
    return QRectF(0, 0, text_width(painter, text) + 2 * theme.px(_PADDING), theme.px(21))


def chip(
    painter: QPainter, theme: Theme, text: str, at: QPointF, within: QRectF, color: str = ""
) -> None:
    """A label in a pill that is centred on ``at`` as nearly as fits; filled if it has a colour."""
    rect, padding = chip_rect(painter, theme, text, bold=bool(color)), theme.px(_PADDING)
    rect.setWidth(min(rect.width(), within.width()))
    rect.moveCenter(at)
    rect.moveLeft(max(within.left(), min(rect.left(), within.right() - rect.width())))
    rect.moveTop(max(within.top(), min(rect.top(), within.bottom() - rect.height())))
    painter.setPen(NO_PEN if color else pen(theme.border))
    painter.setBrush(QColor(color) if color else faded(theme.surface, 0.94))
    painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)
    painter.setPen(QColor(theme.surface if color else theme.text))
    write(painter, rect.adjusted(padding, 0, -padding, 0), text, CENTRE)


def rgb(color: str) -> NDArray[np.float32]:
    parts = QColor(color)
    return np.array([parts.red(), parts.green(), parts.blue()], np.float32)


def image(rgba: NDArray[np.uint8]) -> QImage:
    """A copy of (rows, columns, 4) bytes."""
    rows, columns, _ = rgba.shape
    return QImage(rgba.tobytes(), columns, rows, 4 * columns, QImage.Format.Format_RGBA8888).copy()


@contextmanager
def saved(painter: QPainter) -> Iterator[None]:
    painter.save()
    try:
        yield
    finally:
        painter.restore()
