"""Draws what lies under the points of a flat pool: axes, shading and lines."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter, QPainterPath, QPen

from algui.arrays import Bools, Floats
from algui.geometry import regions
from algui.geometry.separator import Separator
from algui.gui.canvas import pens
from algui.gui.canvas.pens import pen
from algui.gui.core.layers import HeatMap
from algui.gui.core.theme import Theme, faded
from algui.views.canvas.placement import Placement, PlotKind
from algui.views.canvas.scene import Certainty
from algui.views.canvas.viewport import UNIT_BOX, Viewport

_HEAT = "viridis"
SHADE = 0.11
_NAME_ROOM = 20


def gutters(layout: Placement, view: Viewport, theme: Theme) -> tuple[float, float]:
    """The room that the axes take at the left and at the bottom."""
    if not layout.editable:
        return 0, 0
    names = theme.px(_NAME_ROOM) if layout.names else 0
    if layout.kind is PlotKind.LINE:
        return 0, theme.px(24) + names
    metrics = QFontMetricsF(theme.font(11))
    widest = max((metrics.horizontalAdvance(text) for _, text in view.ticks(1)), default=0)
    return max(widest, theme.px(22)) + theme.px(16) + names, theme.px(24) + names


def draw_axes(
    painter: QPainter, theme: Theme, layout: Placement, view: Viewport, area: QRectF
) -> None:
    """Grid lines within the area, and their values and the columns' names outside it."""
    grid, row = faded(theme.border, 1 if layout.kind is PlotKind.LINE else 0.5), theme.px(24)
    painter.setFont(theme.font(11))
    free = 0.0
    # On a line, upright grid lines would pass for the surviving thresholds.
    top = area.bottom() - theme.px(7) if layout.kind is PlotKind.LINE else area.top()
    for x, text in view.ticks(0):
        if area.left() <= x <= area.right():
            painter.fillRect(QRectF(round(x), top, 1, area.bottom() - top), grid)
            reach = pens.text_width(painter, text) / 2 + 2
            if free <= x - reach and x + reach <= view.size[0]:
                painter.setPen(QColor(theme.muted))
                pens.write(
                    painter, QRectF(x - reach, area.bottom(), 2 * reach, row), text, pens.CENTRE
                )
                free = x + reach + row / 2
    for y, text in view.ticks(1) if layout.kind is not PlotKind.LINE else ():
        if area.top() <= y <= area.bottom():
            painter.fillRect(QRectF(area.left(), round(y), area.width(), 1), grid)
            painter.setPen(QColor(theme.muted))
            pens.write(painter, QRectF(0, y - row / 2, area.left() - 6, row), text, pens.RIGHT)
    if layout.names:
        _draw_names(painter, theme, layout, area)


def _draw_names(painter: QPainter, theme: Theme, layout: Placement, area: QRectF) -> None:
    room = theme.px(_NAME_ROOM)
    painter.setFont(theme.font(12))
    painter.setPen(QColor(theme.text))
    below = QRectF(area.left(), area.bottom() + room, area.width(), room)
    pens.write(painter, below, layout.names[0], pens.CENTRE)
    if layout.kind is not PlotKind.LINE:
        with pens.saved(painter):
            painter.translate(theme.px(6), area.bottom())
            painter.rotate(-90)
            pens.write(painter, QRectF(0, 0, area.height(), room), layout.names[1], pens.CENTRE)


def draw_lattice(painter: QPainter, theme: Theme, layout: Placement, view: Viewport) -> None:
    """A dot at each spot that a point can snap to."""
    x, y = (view.along(axis, view.multiples(axis, view.lattice[axis])) for axis in (0, 1))
    size = 2
    if layout.kind is PlotKind.LINE:
        y, size = view.along(1, np.zeros(1)), 4
    painter.setPen(pen(faded(theme.neutral, 0.55), size * theme.scale))
    painter.drawPoints(pens.polygon(np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)))


def draw_track(painter: QPainter, theme: Theme, layout: Placement, view: Viewport) -> None:
    """The circle or the line that the points slide along."""
    track = pen(faded(theme.neutral, 0.55), 1.3 * theme.scale)
    if layout.kind is PlotKind.LINE:
        draw_lines(painter, view, view.unit_line(np.array([0.0, 1.0]), 0)[None], track)
    elif layout.kind is PlotKind.CIRCLE:
        # Only the arc in view is drawn, since Qt cannot stroke a circle a million pixels wide.
        distance, reach = np.hypot(*view.centre), np.hypot(*view.half)
        spread = np.arcsin(reach / distance) if reach < distance else np.pi
        angles = np.arctan2(*view.centre[::-1]) + np.linspace(-spread, spread, 181)
        if abs(distance - 1) < reach:
            painter.setPen(track)
            painter.drawPolyline(pens.polygon(view.pixels(np.c_[np.cos(angles), np.sin(angles)])))


def certain_polygons(certainty: Certainty, layout: Placement, view: Viewport) -> list[Floats]:
    """The certainly negative and the certainly positive region, in unit coordinates."""
    hulls = [view.unit(hull) for hull in certainty.hulls]
    if layout.kind is PlotKind.LINE:
        return [_band(hulls[side], hulls[1 - side], certainty.rising, side) for side in (0, 1)]
    if certainty.steps is None:
        return [regions.certain_region(hull, None, UNIT_BOX) for hull in hulls]
    first, last = regions.fan(view.unit(certainty.steps))
    fans = (first + np.pi, last + np.pi), (first, last)
    return [regions.certain_region(*each, UNIT_BOX) for each in zip(hulls, fans, strict=True)]


def _band(inside: Floats, outside: Floats, rising: bool, side: int) -> Floats:
    """On a line, what lies between answers of one class, or beyond them from the other class."""
    if not len(inside):
        return inside
    low, high = np.clip([inside[:, 0].min(), inside[:, 0].max()], -1, 1)
    if rising or len(outside):
        rightwards = side if rising else inside[0, 0] > outside[0, 0]
        low, high = (low, 1) if rightwards else (-1, high)
    return np.array([(low, -1), (high, -1), (high, 1), (low, 1)])


def draw_shading(
    painter: QPainter, theme: Theme, certainty: Certainty, layout: Placement, view: Viewport
) -> None:
    for positive, region in enumerate(certain_polygons(certainty, layout, view)):
        color, corners = theme.of_class(bool(positive)), view.unit_pixels(region)
        pens.fill(painter, corners, faded(color, SHADE))
        edges = np.stack([corners, np.roll(corners, 1, axis=0)], axis=1)
        pens.stroke(painter, edges, pen(faded(color, 0.4)))


def draw_hatching(painter: QPainter, theme: Theme, view: Viewport, region: Floats) -> None:
    """Fine diagonal lines over a polygon in unit coordinates, which tell it apart in grey."""
    outline, (width, height) = QPainterPath(), view.size
    outline.addPolygon(pens.polygon(view.unit_pixels(region)))
    starts = np.arange(0, width + height, theme.px(7), dtype=float)
    lines = np.array([(0, 0), (-height, height)]) + starts[:, None, None] * (1, 0)
    if len(region) > 2:
        with pens.saved(painter):
            painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
            pens.stroke(painter, lines, pen(faded(theme.positive, 0.22), 0.8 * theme.scale))


def draw_survivors(painter: QPainter, theme: Theme, certainty: Certainty, view: Viewport) -> None:
    lines = view.lines_from(certainty.frame, certainty.lines)
    opacity = float(np.interp(len(lines), (4, 36), (0.42, 0.15)))
    draw_lines(painter, view, lines, pen(faded(theme.neutral, opacity)))


def draw_separator(painter: QPainter, view: Viewport, separator: Separator, line: QPen) -> None:
    draw_lines(painter, view, view.unit_line(separator.normal, separator.offset)[None], line)


def draw_sides(painter: QPainter, theme: Theme, view: Viewport, line: Floats) -> None:
    """Tint both sides of an (a, b, c) line in unit coordinates."""
    for positive in (False, True):
        side = regions.half_plane(line if positive else -line, UNIT_BOX)
        pens.fill(painter, view.unit_pixels(side), faded(theme.of_class(positive), SHADE))


def draw_margin(painter: QPainter, theme: Theme, view: Viewport, separator: Separator) -> None:
    """The two lines that touch the nearest points of each class."""
    shifts = separator.offset - separator.margin, separator.offset + separator.margin
    lines = np.array([view.unit_line(separator.normal, shift) for shift in shifts])
    draw_lines(painter, view, lines, pen(faded(theme.text, 0.3), 1, (1, 4)))


def draw_clash(painter: QPainter, theme: Theme, pixels: Floats, positive: Bools) -> None:
    """Why no line fits some answers: the hulls of their two classes meet."""
    for side in (False, True):
        color = theme.of_class(side)
        painter.setPen(pen(faded(color, 0.8), 1.8 * theme.scale))
        painter.setBrush(faded(color, SHADE))
        painter.drawPolygon(pens.polygon(regions.hull(pixels[positive == side])))


def draw_heat(painter: QPainter, heat: HeatMap, view: Viewport) -> None:
    known = np.isfinite(heat.values)
    if not known.any():
        return
    low, high = heat.values[known].min(), heat.values[known].max()
    rgba = pg.colormap.get(_HEAT).map(np.where(known, heat.values - low, 0) / (high - low or 1))
    rgba[..., 3] = known * 125
    (left, bottom), (right, top) = view.pixels(np.reshape(heat.box, (2, 2))).tolist()
    painter.drawImage(QRectF(left, top, right - left, bottom - top), pens.image(rgba[::-1]))


def draw_heat_scale(painter: QPainter, theme: Theme, heat: HeatMap, area: QRectF) -> None:
    """The key to the heat map, in the area's corner."""
    known, colors = heat.values[np.isfinite(heat.values)], pg.colormap.get(_HEAT)
    if not len(known):
        return
    painter.setFont(theme.font(11))
    row, width = theme.px(16), max(theme.px(150), pens.text_width(painter, heat.label))
    key = QRectF(area.left() + row, area.bottom() - 4 * row, width, row)
    painter.setPen(pen(theme.border))
    painter.setBrush(faded(theme.surface, 0.92))
    painter.drawRoundedRect(key.adjusted(-8, -5, 8, 2 * row + 3), 6, 6)
    ramp = QLinearGradient(QPointF(key.left(), 0), QPointF(key.right(), 0))
    for share in np.linspace(0, 1, 9).tolist():
        ramp.setColorAt(share, QColor(theme.tint(colors.mapToQColor(share).name(), 0.5)))
    painter.fillRect(key.adjusted(0, row + 3, 0, row - 3), ramp)
    painter.setPen(QColor(theme.text))
    pens.write(painter, key, heat.label)
    for value, align in ((known.min(), pens.LEFT), (known.max(), pens.RIGHT)):
        pens.write(painter, key.translated(0, 2 * row), f"{value:.5g}", align)


def draw_lines(painter: QPainter, view: Viewport, lines: Floats, line: QPen) -> None:
    """Draw (a, b, c) lines in unit coordinates."""
    pens.stroke(painter, view.unit_pixels(regions.clip_lines(lines, UNIT_BOX)), line)
