"""A drawing in SVG as a figure, which keeps its size on paper in every format."""

from dataclasses import dataclass

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from algui.gui.figures.figure import Figure
from algui.views.drawing.sheet import FONTS, Drawing

_PIXELS_PER_POINT = 96 / 72
_PRINT_SHARPNESS = 300 / 96
_INCHES_PER_METRE = 1 / 0.0254


@dataclass(frozen=True, kw_only=True)
class DrawnFigure(Figure):
    """Its SVG is the sheet's own, and its PNG has 300 pixels to the inch."""

    source: bytes

    def image(self, ratio: float = _PRINT_SHARPNESS) -> QImage:
        image = super().image(ratio)
        density = round(96 * image.devicePixelRatio() * _INCHES_PER_METRE)
        image.setDotsPerMeterX(density)
        image.setDotsPerMeterY(density)
        return image

    def svg(self) -> bytes:
        return self.source


def drawn_figure(sheet: Drawing, background: str) -> DrawnFigure:
    """The figure of a sheet whose lengths are in points."""
    source = sheet.svg("pt").encode()
    # Qt takes a list of fonts for the name of one.
    for_qt = source.replace(FONTS.encode(), FONTS.split(",")[0].encode(), 1)
    width, height = (round(side * _PIXELS_PER_POINT) for side in (sheet.width, sheet.height))

    def paint(painter: QPainter) -> None:
        QSvgRenderer(QByteArray(for_qt)).render(painter, QRectF(0, 0, width, height))

    return DrawnFigure(sheet.title, width, height, background, paint, source=source)
