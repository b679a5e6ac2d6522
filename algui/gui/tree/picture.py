"""Paints a diagram. The time follows what is in view, not the size of the tree."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from algui.arrays import Indices
from algui.gui.core.theme import Theme
from algui.gui.kit.class_marks import draw_class_mark
from algui.search.tree import NONE
from algui.views.tree.camera import Camera
from algui.views.tree.diagram import BADGE_SIZE, LEAF_SIZE, NODE_HEIGHT, NodeKind
from algui.views.tree.motion import Motion

_LEGIBLE_PITCH = 32
_CURVED_FROM = 9
_THINNEST, _THICKEST = 1.1, 7.0
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


@dataclass(frozen=True)
class Marks:
    """The nodes that stand out; ``NONE`` where there is none."""

    current: int = NONE
    picked: int = NONE
    hovered: int = NONE


class TreePicture:
    """One frame: a diagram as a camera sees it."""

    def __init__(
        self, camera: Camera, theme: Theme, marks: Marks, motion: Motion | None = None
    ) -> None:
        self._camera, self._theme, self._marks = camera, theme, marks
        self._diagram = diagram = camera.diagram
        self._unit = camera.unit
        motion = motion or Motion.at_rest(diagram)
        self._x, self._y = camera.across(motion.x), camera.down(motion.depth)
        self._opacity = motion.opacity
        # Where the levels crowd, every other one still has room for its nodes.
        every = math.ceil(_LEGIBLE_PITCH * self._unit / camera.pitch)
        legible = (diagram.depth % every == 0) if every == 2 else every == 1
        self._full = (diagram.least_spread <= camera.zoom) & legible
        # A query with no room for its number may still have room for its row.
        small = (diagram.least_small_spread <= camera.zoom) & (diagram.row != NONE)
        self._small = small & legible & ~self._full
        self._widths = np.where(self._full, diagram.width, self._small * diagram.small_width)
        self._labeled = self._full | self._small
        self._taken = np.zeros(len(diagram), np.bool_)
        for node in (marks.current, marks.picked):
            if node != NONE:
                self._taken[diagram.ancestry(node)] = True

    def box(self, node: int) -> QRectF:
        """Where a node is drawn: in full, as its row alone, or as a dot."""
        width = height = 7.0
        if self._small[node]:
            width, height = float(self._widths[node]), BADGE_SIZE
        elif self._full[node]:
            width = float(self._widths[node])
            height = LEAF_SIZE if self._diagram.kind[node] == NodeKind.LEAF else NODE_HEIGHT
        box = QRectF(0, 0, width * self._unit, height * self._unit)
        box.moveCenter(QPointF(self._x[node], self._y[node]))
        return box

    def nodes(self) -> list[int]:
        """The nodes in view that have room to be more than a dot."""
        reach = self._diagram.width * self._unit
        beside = (self._x < -reach) | (self._x > self._camera.width + reach)
        beyond = (self._y < -reach) | (self._y > self._camera.height + reach)
        nodes: list[int] = np.flatnonzero(self._labeled & ~beside & ~beyond).tolist()
        return nodes

    def node_at(self, place: QPointF) -> int:
        """The node under the pointer, or ``NONE``."""
        half = self._widths * self._unit / 2
        across = np.maximum(np.abs(self._x - place.x()) - half, 0)
        down = np.abs(self._y - place.y()) - self._labeled * NODE_HEIGHT * self._unit / 2
        distance = across + np.maximum(down, 0)
        node = int(distance.argmin())
        return node if distance[node] <= 5 * self._unit else NONE

    def paint(self, painter: QPainter) -> None:
        """Draw on a painter whose origin is the view's corner. The background is the caller's."""
        painter.save()
        base = painter.opacity()
        fine, curved = self._edges()
        self._paint_fine(painter, fine)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # Widths compare with the heaviest node at the top, so they still differ 40 levels down.
        heaviest = self._diagram.heaviest
        reference = np.interp(self._camera.top, np.arange(len(heaviest)), heaviest) or 1.0
        for node in curved.tolist():
            painter.setOpacity(base * self._opacity[node])
            self._paint_edge(painter, node, float(self._diagram.mass[node] / reference))
        painter.setOpacity(base)
        self._paint_small_leaves(painter, np.r_[fine, curved])
        for node in self.nodes():
            painter.setOpacity(base * self._opacity[node])
            self._paint_node(painter, node)
        self._paint_marks(painter, base)
        painter.restore()

    def _edges(self) -> tuple[Indices, Indices]:
        """The edges in view, by their lower nodes: those drawn as hairlines, and the others."""
        above = self._diagram.parent[1:]
        x, from_x, camera = self._x[1:], self._x[above], self._camera
        seen = (np.maximum(x, from_x) > -9) & (np.minimum(x, from_x) < camera.width + 9)
        seen &= (self._y[1:] > 0) & (self._y[above] < camera.height)
        curved = (np.abs(x - from_x) >= _CURVED_FROM) | self._labeled[1:] | self._taken[1:]
        chosen = np.flatnonzero(seen & curved) + 1
        return np.flatnonzero(seen & ~curved) + 1, chosen[np.argsort(self._taken[chosen])]

    def _paint_fine(self, painter: QPainter, nodes: Indices) -> None:
        """Of edges that share their pixels, draw one; where they crowd, draw a band instead."""
        above, depth = self._diagram.parent[nodes], self._diagram.depth[nodes]
        x = self._x[nodes]
        ends = np.c_[self._x[above], self._y[above], x, self._y[nodes]]
        crowded = np.abs(x - ends[:, 0]) < 1
        color = QColor(self._theme.tint(self._theme.neutral, 0.45))
        x, depth, band = x[crowded], depth[crowded], ends[crowded]
        first = np.flatnonzero((np.diff(x, prepend=-np.inf) > 2) | (np.diff(depth, prepend=0) > 0))
        last = np.append(first[1:], len(x))[: len(first)] - 1
        bands = np.c_[x[first], band[first, 1], x[last] - x[first] + 1, band[first, 3]]
        bands[:, 3] -= bands[:, 1] + (self._camera.pitch > 8)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        painter.drawRects([QRectF(*box) for box in bands.tolist()])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        labels = self._diagram.label[nodes]
        for label in np.unique(labels).tolist():
            lines = ends[~crowded & (labels == label)].tolist()
            painter.setPen(QPen(QColor(self._theme.tint(self._color(label), 0.5)), 1))
            painter.drawLines([QLineF(*line) for line in lines])

    def _paint_small_leaves(self, painter: QPainter, nodes: Indices) -> None:
        size = min(6.0, LEAF_SIZE * self._camera.zoom * 1.3) * self._unit
        if size < 2:
            return
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self._theme.tint(self._theme.good, 0.7)))
        for node in nodes[(self._diagram.kind[nodes] == NodeKind.LEAF) & ~self._full[nodes]]:
            painter.drawEllipse(QPointF(self._x[node], self._y[node]), size / 2, size / 2)

    def _color(self, label: int) -> str:
        return self._theme.neutral if label == NONE else self._theme.of_class(label)

    def _paint_edge(self, painter: QPainter, node: int, share: float) -> None:
        theme, unit = self._theme, self._unit
        above = int(self._diagram.parent[node])
        start = QPointF(self._x[above], self._y[above])
        end = QPointF(self._x[node], self._y[node])
        if self._labeled[above]:
            start.setY(self.box(above).bottom())
        if self._labeled[node]:
            end.setY(self.box(node).top())
        middle = (start + end) / 2
        curve = QPainterPath(start)
        curve.cubicTo(QPointF(start.x(), middle.y()), QPointF(end.x(), middle.y()), end)
        strong = self._color(self._diagram.label[node])
        color = strong if self._taken[node] else theme.tint(strong, 0.5)
        width = max(_THINNEST, _THICKEST * math.sqrt(min(1.0, share)) if share > 0 else 0)
        if self._taken[node]:
            width = max(width, 2.0)
        painter.strokePath(curve, _pen(color, width * unit))
        roomy = abs(end.x() - start.x()) >= 13 * unit and end.y() - start.y() >= 20 * unit
        if roomy and self._labeled[above] and not self._diagram.of_classes:
            self._paint_sign(painter, middle, color, node)

    def _paint_sign(self, painter: QPainter, centre: QPointF, edge: str, node: int) -> None:
        theme, unit, positive = self._theme, self._unit, bool(self._diagram.label[node])
        fill, ink = theme.surface, theme.of_class(positive)
        if self._taken[node]:
            fill, ink = ink, fill
        painter.setPen(_pen(edge, unit))
        painter.setBrush(QColor(fill))
        painter.drawEllipse(centre, 6 * unit, 6 * unit)
        painter.setPen(_pen(ink, 1.4 * unit))
        for arm in (QPointF(2.8 * unit, 0), QPointF(0, 2.8 * unit))[: 1 + positive]:
            painter.drawLine(centre - arm, centre + arm)

    def _paint_node(self, painter: QPainter, node: int) -> None:
        diagram, theme, unit, box = self._diagram, self._theme, self._unit, self.box(node)
        kind, taken = diagram.kind[node], self._taken[node]
        if kind == NodeKind.LEAF:
            _pill(painter, box, theme.good if taken else theme.tint(theme.good, 0.16))
            tick = [QPointF(-3.4, 0.3), QPointF(-1, 2.7), QPointF(3.4, -2.4)]
            painter.setPen(_pen(theme.surface if taken else theme.good, 1.6 * unit))
            painter.drawPolyline([box.center() + point * unit for point in tick])
            return
        if self._small[node]:
            self._paint_badge(painter, node, box)
            return
        fill, ink, outline = theme.surface, theme.text if taken else theme.muted, theme.border
        if diagram.count[node] == 0:
            fill, ink = theme.tint(theme.danger, 0.08), theme.danger
            outline = theme.tint(theme.danger, 0.45)
        elif kind == NodeKind.STUB:
            outline = theme.neutral
        elif kind == NodeKind.END:
            fill = theme.raised
        elif kind == NodeKind.CLASS and taken:
            outline = self._color(diagram.label[node])
            fill = theme.tint(outline, 0.12)
        _pill(painter, box, fill, _pen(outline, unit, dashed=kind == NodeKind.STUB))
        text = box.adjusted(diagram.badge_width(node) * unit, 0, 0, 0)
        if kind == NodeKind.STUB:
            text.adjust(0, 0, -12 * unit, 0)
            tip = QPointF(box.right() - 13 * unit, box.center().y())
            chevron = [QPointF(-3, -1.3), QPointF(0, 1.7), QPointF(3, -1.3)]
            painter.setPen(_pen(theme.muted, 1.3 * unit))
            painter.drawPolyline([tip + point * unit for point in chevron])
        elif kind == NodeKind.QUERY:
            inset = 2 * unit
            badge = box.adjusted(inset, inset, 0, -inset)
            badge.setWidth(diagram.badge_width(node) * unit)
            self._paint_badge(painter, node, badge)
        elif kind == NodeKind.CLASS:
            text.adjust(14 * unit, 0, 0, 0)
            centre = QPointF(box.left() + 13 * unit, box.center().y())
            draw_class_mark(painter, centre, 4.6 * unit, int(diagram.label[node]), theme)
        self._write(painter, text, diagram.note(node), ink)

    def _paint_badge(self, painter: QPainter, node: int, box: QRectF) -> None:
        theme = self._theme
        fill, ink = theme.tint(theme.neutral, 0.22), theme.text
        if node == self._marks.current:
            fill, ink = theme.accent, theme.surface
        elif self._taken[node]:
            fill, ink = theme.tint(theme.text, 0.85), theme.surface
        _pill(painter, box, fill)
        self._write(painter, box, str(self._diagram.row[node]), ink, bold=True)

    def _paint_marks(self, painter: QPainter, opacity: float) -> None:
        theme, marks, unit = self._theme, self._marks, self._unit
        rings = {
            marks.hovered: _pen(theme.neutral, 1.5 * unit),
            marks.current: _pen(theme.accent, 2 * unit),
            marks.picked: _pen(theme.accent, 2 * unit, dashed=marks.picked != marks.current),
        }
        rings.pop(NONE, None)
        for node, pen in rings.items():
            painter.setOpacity(opacity * self._opacity[node])
            box, gap = self.box(node), 3 * unit
            if not self._labeled[node]:
                _pill(painter, box, pen.color().name())
            _pill(painter, box.adjusted(-gap, -gap, gap, gap), None, pen)

    def _write(
        self, painter: QPainter, box: QRectF, text: str, color: str, *, bold: bool = False
    ) -> None:
        painter.setFont(self._theme.font(12 * self._unit / self._theme.scale, bold=bold))
        painter.setPen(QColor(color))
        painter.drawText(box, _CENTRED, text)


def _pen(color: str, width: float, *, dashed: bool = False) -> QPen:
    pen = QPen(QColor(color), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
    if dashed:
        pen.setDashPattern([2.0, 2.6])
    return pen


def _pill(painter: QPainter, box: QRectF, fill: str | None, pen: QPen | None = None) -> None:
    painter.setPen(pen or Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
