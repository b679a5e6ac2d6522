"""Icons, drawn from the SVG files in the resources and tinted to suit the theme."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from algui.assets import RESOURCES

_INK = "#8b93a2"
_SIZES = (18, 27, 36, 54, 128)


@cache
def icon(name: str, color: str = _INK) -> QIcon:
    """The icon ``resources/icons/NAME.svg``, with its grey strokes in another colour."""
    source = (RESOURCES / "icons" / f"{name}.svg").read_text("utf-8")
    renderer = QSvgRenderer(source.replace(_INK, color).encode())
    result = QIcon()
    for mode, opacity in ((QIcon.Mode.Normal, 1.0), (QIcon.Mode.Disabled, 0.3)):
        for size in _SIZES:
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            result.addPixmap(pixmap, mode)
    return result
