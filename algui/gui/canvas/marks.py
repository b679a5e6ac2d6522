"""Draws points: one by one as glyphs, or as an image where there are very many."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPixmap

from algui.arrays import Floats
from algui.gui.canvas.pens import NO_PEN, circle, image, pen, rgb, saved
from algui.gui.core.theme import Theme, faded
from algui.views.canvas.scene import Mark, Marks
from algui.views.canvas.viewport import Pair

MAX_GLYPHS = 10_000
"""More points than this in view are drawn as an image."""
LARGEST_RADIUS = 8.5

_Kind = TypeVar("_Kind", bound=Hashable)
_Glyph = Callable[[QPainter, Theme, _Kind, QPointF, float], None]

_FEW = 40
_SMALLEST_DISC, _SMALLEST_DASHED = 4.25, 6
_SIDES = np.array([0 if mark.positive is None else 1 + mark.positive for mark in Mark], np.int32)


def draw_mark(painter: QPainter, theme: Theme, mark: Mark, at: QPointF, radius: float) -> None:
    """Asked points are solid, inferred ones lighter and predicted ones dashed, each with a sign."""
    if mark is Mark.OPEN:
        painter.setPen(pen(theme.surface, 1) if radius >= _SMALLEST_DISC else NO_PEN)
        painter.setBrush(faded(theme.neutral, 1 if radius >= _SMALLEST_DISC else 0.8))
        painter.drawEllipse(at, 0.68 * radius, 0.68 * radius)
        return
    if mark.positive is None:
        reach = 0.75 * max(radius, 6)
        circle(painter, at, reach, pen(theme.muted, 1.4))
        painter.drawLine(QLineF(-reach, reach, reach, -reach).translated(at))
        return
    color, asked = theme.of_class(mark.positive), mark >= Mark.ASKED_NEGATIVE
    inferred = mark >= Mark.INFERRED_NEGATIVE
    arm, sign = radius * 0.46, pen(theme.surface if asked else color, radius * 0.22)
    if radius < _SMALLEST_DISC:
        arm, sign = (
            radius * 0.9,
            pen(faded(color, 0.85 if inferred else 0.65), max(1, radius * 0.4)),
        )
    else:
        if asked:
            painter.setPen(pen(theme.surface, 1.5))
        else:
            dashes = () if inferred or radius < _SMALLEST_DASHED else (1.2, 2.4)
            painter.setPen(pen(theme.tint(color, 0.6 if inferred or dashes else 0.3), 1.1, dashes))
        painter.setBrush(QColor(theme.tint(color, 1 if asked else 0.2 if inferred else 0)))
        size = radius * (1.08 if asked else 0.9)
        painter.drawEllipse(at, size, size)
    painter.setPen(sign)
    painter.drawLine(QLineF(-arm, 0, arm, 0).translated(at))
    if mark.positive:
        painter.drawLine(QLineF(0, -arm, 0, arm).translated(at))


def draw_marks(
    painter: QPainter, theme: Theme, marks: Marks, pixels: Floats, radius: float
) -> None:
    """Draw points as glyphs, the more certain on top. Asked ones stay large in a crowd."""
    for mark in map(Mark, np.unique(marks).tolist()):
        size = max(radius, theme.px(7)) if mark >= Mark.ASKED_NEGATIVE else radius
        spots = pixels[marks == mark]
        if len(marks) > _FEW and mark < Mark.ASKED_NEGATIVE:
            draw_many(painter, theme, draw_mark, mark, spots, size)
        else:
            for x, y in spots.tolist():
                draw_mark(painter, theme, mark, QPointF(x, y), size)


def draw_many(
    painter: QPainter, theme: Theme, draw: _Glyph[_Kind], kind: _Kind, spots: Floats, radius: float
) -> None:
    """Draw one glyph at many pixels: as copies of an image on screen, and as shapes in vectors."""
    if painter.paintEngine().type() == QPaintEngine.Type.Raster:
        ratio = abs(painter.deviceTransform().m11()) or 1
        _stamp(painter, _sprite(theme, draw, kind, round(radius * 4) / 4, ratio), spots, ratio)
    else:
        for x, y in spots.tolist():
            draw(painter, theme, kind, QPointF(x, y), radius)


def draw_mark_density(
    painter: QPainter, theme: Theme, marks: Marks, x: Floats, y: Floats, size: Pair
) -> None:
    colors = theme.neutral, theme.negative, theme.positive
    draw_density(painter, colors, _SIDES.take(marks), x, y, size)


def draw_density(
    painter: QPainter, colors: Sequence[str], kinds: NDArray[Any], x: Floats, y: Floats, size: Pair
) -> None:
    """Draw points as an image, darker where they are dense. ``kinds`` are places in ``colors``."""
    cell = 2 if len(kinds) > 4 * MAX_GLYPHS else 3
    columns, rows = (int(length // cell) + 1 for length in size)
    slots = y.astype(np.intp) // cell * columns + x.astype(np.intp) // cell
    palette, cells = np.array([rgb(color) for color in colors], np.float64), rows * columns
    if len(colors) <= 3:  # One count is three times as fast as the sums below.
        counts = np.bincount(slots * len(colors) + kinds, minlength=len(colors) * cells)
        counts = counts.reshape(cells, -1).astype(np.float32)
        totals, sums = (
            counts @ np.ones(len(colors), np.float32),
            counts @ palette.astype(np.float32),
        )
    else:
        totals = np.bincount(slots, minlength=cells)
        sums = np.column_stack([np.bincount(slots, part.take(kinds), cells) for part in palette.T])
    rgba = np.empty((cells, 4), np.uint8)
    rgba[:, :3] = sums / np.maximum(totals, 1)[:, None]
    rgba[:, 3] = (totals > 0) * (80 + 100 * np.log1p(totals) / math.log1p(max(4, totals.max())))
    target = QRectF(0, 0, columns * cell, rows * cell)
    painter.drawImage(target, image(rgba.reshape(rows, columns, 4)))


def draw_ring(painter: QPainter, theme: Theme, at: QPointF, radius: float) -> None:
    """The ring of the point that is asked about."""
    width = 2.6 * theme.scale
    circle(painter, at, radius + 1.5 * width, pen(faded(theme.accent, 0.2), 2.6 * width))
    circle(painter, at, radius, pen(theme.surface, width + 2))
    circle(painter, at, radius, pen(theme.accent, width))


def draw_halo(painter: QPainter, theme: Theme, at: QPointF, radius: float) -> None:
    """The glow behind a point that a lesson points at. Its edge is dashed, unlike the query's."""
    painter.setPen(pen(theme.text, 1.4 * theme.scale, (2, 2.5)))
    painter.setBrush(faded(theme.marker, 0.55))
    painter.drawEllipse(at, radius, radius)


def draw_tie(painter: QPainter, theme: Theme, at: QPointF, radius: float) -> None:
    circle(painter, at, radius, pen(faded(theme.accent, 0.4), 1.2 * theme.scale))


def draw_conflict(painter: QPainter, theme: Theme, at: QPointF, radius: float) -> None:
    """A diamond round one of the answers that no line fits."""
    painter.setPen(pen(theme.danger, 2.2 * theme.scale))
    painter.setBrush(faded(theme.danger, 0.1))
    corners = [(radius, 0), (0, radius), (-radius, 0), (0, -radius)]
    painter.drawPolygon([at + QPointF(x, y) * 1.25 for x, y in corners])


def draw_exception(painter: QPainter, theme: Theme, at: QPointF, radius: float) -> None:
    """A square round an answer that stands although the line need not fit it."""
    painter.setPen(pen(theme.text, 1.3 * theme.scale))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    corner = QPointF(radius, radius) * 0.85
    painter.drawRoundedRect(QRectF(at - corner, at + corner), 2, 2)


def _stamp(painter: QPainter, sprite: QImage, spots: Floats, ratio: float) -> None:
    """In one call, since each call into Qt must win the interpreter back from the workers."""
    side, fragments = sprite.width(), PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(spots))
    fields = fragments.ndarray()
    fields[:, :2] = np.rint(spots * ratio - side / 2) + side / 2
    fields[:, 2:] = 0, 0, side, side, 1, 1, 0, 1  # The source, scale, rotation and opacity.
    with saved(painter):
        painter.scale(1 / ratio, 1 / ratio)
        first, count = fragments.drawargs()
        painter.drawPixmapFragments(first, count, QPixmap.fromImage(sprite))


@lru_cache(maxsize=1024)
def _sprite(theme: Theme, draw: _Glyph[Any], kind: Hashable, radius: float, ratio: float) -> QImage:
    side = math.ceil(2 * (max(radius * 1.3, 6.6) + 2) * ratio)
    sprite = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    sprite.setDevicePixelRatio(ratio)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(painter, theme, kind, QPointF(side, side) / ratio / 2, radius)
    sprite.setDevicePixelRatio(1)
    return sprite
