"""Paints the sphere of separators."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyqtgraph as pg
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from algui.arrays import Floats
from algui.geometry.sphere import front_arc, front_region
from algui.gui.canvas import marks, pens
from algui.gui.core.theme import Theme, faded
from algui.views.canvas.scene import Mark
from algui.views.dual import Dual, SphereCamera

_SAMPLES = 90_000
"""The cells' colours are computed at about so many spots."""


@dataclass(frozen=True, eq=False)
class Globe:
    """The sphere of separators, projected into a rectangle for painting."""

    dual: Dual
    camera: SphereCamera
    rect: QRectF
    theme: Theme

    @property
    def radius(self) -> float:
        return 0.47 * min(self.rect.width(), self.rect.height()) * self.camera.zoom

    def separator_at(self, pixel: QPointF) -> Floats | None:
        """The point of the sphere under a pixel."""
        offset = (pixel - self.rect.center()) / self.radius
        x, y = offset.x(), -offset.y()
        depth = 1 - x * x - y * y
        return self.camera.axes @ (x, y, math.sqrt(depth)) if depth > 0 else None

    def paint(self, painter: QPainter) -> None:
        """The cells, from blue where all points are negative to orange where all are positive."""
        theme, dual, centre = self.theme, self.dual, self.rect.center()
        self._paint_cells(painter)
        with pens.saved(painter):
            count = len(dual.cells.poles)
            thin = pens.pen(faded(theme.text, float(np.interp(count, (10, 100), (0.45, 0.2)))))
            for point in range(count):
                self.paint_circle(painter, point, thin)
            if dual.answers:
                self._paint_version_space(painter)
        pens.shade_ball(painter, theme, centre, self.radius)

    def paint_circle(self, painter: QPainter, point: int, line: QPen) -> None:
        """The front of a point's great circle."""
        arc = self._arc(point)
        if len(arc) > 1:
            painter.strokePath(pg.arrayToQPath(*arc.T), line)

    def paint_question(self, painter: QPainter, row: int) -> None:
        """A row's circle, with its number and the sign that each side would give it."""
        theme, point = self.theme, self.dual.pool.point_of_row[row]
        self.paint_circle(painter, point, pens.pen(theme.accent, 2.6 * theme.scale))
        pole = self.dual.cells.poles[point] @ self.camera.axes
        across = math.hypot(pole[0], pole[1])
        if across > 0.2:
            towards = np.array([pole[0], -pole[1]]) / across
            reach = 0.65 * math.asin(min(1, 1 / self.camera.zoom))
            arc = front_arc(pole)
            spot = self._pixels(arc[round((len(arc) - 1) * (0.5 + reach / math.pi))])
            pens.chip(painter, theme, str(row), QPointF(*spot), self.rect, theme.accent)
            for mark, step in ((Mark.ASKED_NEGATIVE, -25), (Mark.ASKED_POSITIVE, 25)):
                at = QPointF(*(spot + theme.px(step) * towards))
                marks.draw_mark(painter, theme, mark, at, theme.px(7))

    def paint_cell(self, painter: QPainter, cell: int) -> None:
        painter.setPen(pens.pen(self.theme.accent, 2))
        painter.setBrush(faded(self.theme.accent, 0.55))
        painter.drawPath(self._path(self._region(self.dual.cells.sides(cell))))

    def _paint_cells(self, painter: QPainter) -> None:
        theme, poles, radius = self.theme, self.dual.cells.poles, self.radius
        whole = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(self.rect.center())
        box = whole.intersected(self.rect)
        step = max(1, math.sqrt(box.width() * box.height() / _SAMPLES))
        x = (np.arange(box.left() + step / 2, box.right(), step) - whole.center().x()) / radius
        y = (whole.center().y() - np.arange(box.top() + step / 2, box.bottom(), step)) / radius
        x, y = np.meshgrid(x.astype(np.float32), y.astype(np.float32))
        spots = np.stack([x, y, np.sqrt(np.maximum(0, 1 - x * x - y * y))]).reshape(3, -1)
        positives = np.zeros(x.size, np.uint8)
        for pole in (poles @ self.camera.axes).astype(np.float32):
            positives += pole @ spots > 0
        ends = [theme.tint(theme.negative, 0.55), theme.raised, theme.tint(theme.positive, 0.55)]
        shares = np.linspace(0, 1, len(poles) + 1)
        channels = [np.interp(shares, (0, 0.5, 1), c) for c in np.array([*map(pens.rgb, ends)]).T]
        palette = np.column_stack([*channels, np.full(len(shares), 255)]).astype(np.uint8)
        with pens.saved(painter):
            painter.setClipPath(self._path(self._disc), Qt.ClipOperation.IntersectClip)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, pens.image(palette[positives.reshape(x.shape)]))

    def _paint_version_space(self, painter: QPainter) -> None:
        """Veil what the answers rule out, and colour their circles."""
        theme, dual = self.theme, self.dual
        left = self._region(dual.sides) if dual.fitting.any() else shapely.Polygon()
        veil = faded(theme.surface, 0.45 if dual.tolerant else 0.72)
        painter.fillPath(self._path(shapely.difference(self._disc, left)), veil)
        painter.fillPath(self._path(left), faded(theme.accent, 0.24 if theme.dark else 0.15))
        for point, positive in dual.answers:
            self.paint_circle(painter, point, pens.pen(theme.of_class(positive), 1.7 * theme.scale))

    @cached_property
    def _disc(self) -> shapely.Geometry:
        """The sphere's outline, as far as it is in view."""
        x, y = (
            size / 2 / self.radius + 0.02 / self.camera.zoom for size in self.rect.size().toTuple()
        )
        return shapely.clip_by_rect(shapely.Point(0, 0).buffer(1, 48), -x, -y, x, y)

    def _region(self, poles: Floats) -> shapely.Geometry:
        return shapely.intersection(front_region(poles @ self.camera.axes), self._disc)

    def _arc(self, point: int) -> Floats:
        arc = front_arc(self.dual.cells.poles[point] @ self.camera.axes)
        if self.camera.zoom < 2:
            return self._pixels(arc[::4])
        reach = math.hypot(self.rect.width(), self.rect.height()) / 2 / self.radius + math.pi / 256
        return self._pixels(arc[np.hypot(*arc.T) < reach])

    def _pixels(self, disc: Floats) -> Floats:
        centre = self.rect.center()
        pixels: Floats = disc * (self.radius, -self.radius) + (centre.x(), centre.y())
        return pixels

    def _path(self, region: shapely.Geometry) -> QPainterPath:
        path = QPainterPath()
        for ring in shapely.get_rings(shapely.get_parts(region)):
            path.addPolygon(pens.polygon(self._pixels(shapely.get_coordinates(ring))))
        return path
