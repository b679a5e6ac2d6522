"""Each class's mark: a shape in its colour. No two of the first 200 classes share both."""

import math
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPixmap, QPolygonF

from algui.gui.core.theme import Theme

SHAPES = 8
_ICON_PIXELS = 48
_STARS = (
    # The number of corners, their radii in turn, and the first corner's angle in degrees.
    (32, (0.9,), 0),
    (4, (1.12,), 45),
    (3, (1.15,), -90),
    (4, (1.1,), 0),
    (10, (1.15, 0.55), -90),
    (3, (1.15,), 90),
    (12, (1.08, 1.08, 0.42), -15),
    (12, (1.08, 1.08, 0.42), 30),
)


@cache
def class_shape(index: int) -> QPainterPath:
    """The outline of a class's mark, around (0, 0) and with a radius of about 1."""
    corners, radii, start = _STARS[index % SHAPES]
    points = []
    for corner in range(corners):
        angle = math.radians(start + 360 * corner / corners)
        points.append(QPointF(math.cos(angle), math.sin(angle)) * radii[corner % len(radii)])
    path = QPainterPath()
    path.addPolygon(QPolygonF(points))
    path.closeSubpath()
    return path


def draw_class_mark(
    painter: QPainter, centre: QPointF, radius: float, index: int, theme: Theme
) -> None:
    """Fill a class's shape with its colour."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre)
    painter.scale(radius, radius)
    painter.fillPath(class_shape(index), QColor(theme.of_class(index)))
    painter.restore()


@lru_cache(maxsize=512)
def class_icon(index: int, theme: Theme) -> QIcon:
    """A class's mark as an icon, for lists, menus and buttons."""
    pixmap = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        middle = _ICON_PIXELS / 2
        draw_class_mark(painter, QPointF(middle, middle), 0.72 * middle, index, theme)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
