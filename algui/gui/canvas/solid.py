"""Draws the cube or the ball of a pool of three columns, and the planes that cut it."""

from itertools import combinations, product

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from algui.arrays import Floats
from algui.geometry import regions
from algui.geometry.separator import Separator
from algui.gui.canvas import pens
from algui.gui.core.theme import Theme, faded
from algui.views.canvas.placement import Cube
from algui.views.canvas.viewport import Viewport

MAX_STEMS, MAX_SHADOWS = 40, 1_000

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_EDGES = np.array([(a, b) for a, b in combinations(_CORNERS, 2) if (a != b).sum() == 1])
_TURN = np.linspace(0, 2 * np.pi, 97)


def draw_ball(painter: QPainter, theme: Theme, cube: Cube, view: Viewport) -> None:
    """The unit sphere as glass, with its equator, its axis and some meridians."""
    centre = QPointF(*_pixels(cube, view, np.zeros(3)).tolist())
    pens.shade_ball(painter, theme, centre, 1 / view.pixel[0], 0.45)
    x, y, z = np.eye(3)
    equator = _circle(x, y)
    pens.fill(painter, _pixels(cube, view, equator), faded(theme.neutral, 0.12))
    meridians = [_circle(level, z) for level in equator[:48:12]]
    for circle, opacity in ((equator, 0.9), *((meridian, 0.28) for meridian in meridians)):
        steps = np.stack([circle[:-1], circle[1:]], axis=1)
        near = steps.mean(axis=1) @ cube.axes[:, 2] >= 0
        for some, share in ((near, 1), (~near, 0.4)):
            line = pens.pen(theme.tint(theme.neutral, opacity * share + 0.15), theme.scale)
            pens.stroke(painter, _pixels(cube, view, steps[some]), line)
    axis = pens.pen(faded(theme.neutral, 0.6), theme.scale, (2, 4))
    pens.stroke(painter, _pixels(cube, view, np.array([[-z, z]])), axis)


def draw_cube(
    painter: QPainter, theme: Theme, cube: Cube, names: tuple[str, ...], view: Viewport
) -> None:
    """The three far walls, and each point's shadow on the floor, which shows its height."""
    far = np.where(cube.axes[:, 2] > 0, -1.0, 1.0)
    for axis in range(3):
        wall = _pixels(cube, view, _CORNERS[_CORNERS[:, axis] == far[axis]])
        pens.fill(painter, regions.hull(wall), faded(theme.neutral, 0.13 if axis == 2 else 0.05))
    behind = (_EDGES.mean(axis=1) == far).any(axis=1)
    pens.stroke(painter, _pixels(cube, view, _EDGES[behind]), pens.pen(faded(theme.neutral, 0.45)))
    if len(cube.points) <= MAX_SHADOWS:
        stems = np.stack([cube.points, cube.points * (1, 1, 0) - (0, 0, 1)], axis=1)
        if len(stems) <= MAX_STEMS:
            pens.stroke(painter, _pixels(cube, view, stems), pens.pen(faded(theme.neutral, 0.4)))
        painter.setPen(pens.pen(faded(theme.neutral, 0.4), 4))
        painter.drawPoints(pens.polygon(_pixels(cube, view, stems[:, 1])))
    painter.setFont(theme.font(12))
    painter.setPen(QColor(theme.muted))
    width, height = theme.px(160), theme.px(18)
    spots = [(0, -far[1], -1), (-far[0], 0, -1), (far[0], -far[1], 0)]
    for name, spot in zip(names, np.array(spots), strict=True):
        outwards = spot @ cube.axes[:, :2] * (1, -1)
        x, y = _pixels(cube, view, spot) + outwards / (np.hypot(*outwards) or 1) * theme.px(26)
        left = outwards[0] < 0
        rect = QRectF(x - left * width, y - height / 2, width, height)
        pens.write(painter, rect, name, pens.RIGHT if left else pens.LEFT)


def draw_plane(
    painter: QPainter, cube: Cube, view: Viewport, separator: Separator, line: QPen
) -> None:
    """The part of a separating plane that lies in the cube, or in the ball."""
    if cube.ball:
        within = np.linalg.svd(separator.normal[None])[2][1:]
        radius = np.sqrt(max(0, 1 - separator.offset**2))
        corners = _circle(*within) * radius - separator.offset * separator.normal
    else:
        heights = (_EDGES * cube.half + cube.centre) @ separator.normal + separator.offset
        cut = (heights[:, 0] > 0) != (heights[:, 1] > 0)
        shares = heights[cut, :1] / (heights[cut, :1] - heights[cut, 1:])
        corners = _EDGES[cut, 0] + shares * (_EDGES[cut, 1] - _EDGES[cut, 0])
    painter.setPen(line)
    painter.setBrush(faded(line.color().name(), 0.08))
    painter.drawPolygon(pens.polygon(regions.hull(_pixels(cube, view, corners))))


def _circle(first: Floats, second: Floats) -> Floats:
    """The great circle through two directions at right angles."""
    return np.outer(np.cos(_TURN), first) + np.outer(np.sin(_TURN), second)


def _pixels(cube: Cube, view: Viewport, points: Floats) -> Floats:
    return view.pixels(points @ cube.axes[:, :2])
