"""The picture of a run under the smooth class: each point in the shape and colour of its class."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from algui.arrays import UNKNOWN, Bools, Floats, Indices
from algui.gui.canvas import legend, marks, pens, plane
from algui.gui.canvas.hover_card import draw_hover_card
from algui.gui.canvas.picture import Cues
from algui.gui.canvas.scatter import Scatter
from algui.gui.core.theme import Theme, faded
from algui.gui.kit.class_marks import class_shape
from algui.views.canvas.map_scene import MapScene
from algui.views.canvas.placement import PlotKind
from algui.views.canvas.scene import Mark
from algui.views.wording import counted, row_name

_MOST_LARGE_ANSWERS = 300
_FAR_PIXELS = 1e6
_LONGEST_NAME = 130


@dataclass(frozen=True, eq=False)
class ClassMap(Scatter):
    """Answers are large and solid, and guesses small and pale."""

    scene: MapScene

    @cached_property
    def radius(self) -> float:
        return min(super().radius, 7 * self.theme.scale)

    def describe(self, row: int) -> str:
        state = self.scene.state
        point = state.pool.point_of_row[row]
        name = row_name(state.pool, row)
        if (rows := state.pool.multiplicity[point]) > 1:
            name += f" and {counted(rows - 1, 'more row')}"
        if (label := self.scene.labels[point]) != UNKNOWN:
            kind = "answered" if self.scene.answered[point] else "predicted"
            return f"{name} · {kind} {state.classes[label]}"
        if self.scene.answered[point]:
            return f"{name} · answered"
        return f"{name} · skipped" if self.scene.marks[point] == Mark.SKIPPED else name

    def paint_cues(self, painter: QPainter, cues: Cues) -> None:
        # A scene that was made for another question might give this one's class away.
        super().paint_cues(painter, cues if cues.asked == self.scene.lit else cues.without_ring())

    @cached_property
    def _visible(self) -> tuple[Indices, Floats, Floats]:
        points, x, y = super()._visible
        if self.scene.left_out is None:
            return points, x, y
        kept = points != self.scene.left_out
        return points[kept], x[kept], y[kept]

    def _on_top(self, points: Indices) -> Bools:
        return self.scene.answered[points]

    def _legends(self) -> Iterator[list[legend.Entry]]:
        scene = self.scene
        if scene.blind:
            return
        kinds = []
        if scene.withheld:
            kinds.append(legend.Entry("not asked", (partial(_draw_swatch, UNKNOWN, False),)))
            if (scene.labels[scene.answered] == UNKNOWN).any():
                kinds.append(legend.Entry("answer hidden", (partial(_draw_swatch, UNKNOWN, True),)))
        elif scene.names:
            kinds += [legend.Entry("solid: answered", ()), legend.Entry("pale: predicted", ())]
        if scene.marks.any():
            kinds.append(legend.Entry("skipped", (legend.mark_swatch(Mark.SKIPPED),)))
        classes = [
            legend.Entry(name, (partial(_draw_swatch, label, True),))
            for label, name in enumerate(scene.state.classes)
        ]
        # Where room is short the classes go first, since their buttons show the same marks.
        yield from (classes + kinds, kinds)

    def _paint_ground(self, painter: QPainter) -> None:
        theme = self.theme
        for region in self.scene.regions if self.style.shading else ():
            path = QPainterPath()
            for ring in region.rings:
                path.addPolygon(
                    pens.polygon(self.view.pixels(ring).clip(-_FAR_PIXELS, _FAR_PIXELS))
                )
                path.closeSubpath()
            painter.setPen(pens.pen(faded(theme.text, 0.3)))
            painter.setBrush(faded(theme.of_class(region.label), plane.SHADE))
            painter.drawPath(path)
        if self.style.lattice and self.layout.kind is not PlotKind.CIRCLE:
            plane.draw_lattice(painter, theme, self.layout, self.view)
        plane.draw_track(painter, theme, self.layout, self.view)

    def _paint_points(self, painter: QPainter) -> None:
        theme, scene, (points, x, y) = self.theme, self.scene, self._visible
        labels, answered = scene.labels[points], scene.answered[points]
        if len(points) > marks.MAX_GLYPHS:
            colors = [theme.neutral, *map(theme.of_class, range(len(scene.state.classes)))]
            marks.draw_density(painter, colors, labels + 1, x, y, self.view.size)
        else:
            self._draw_each_class(painter, np.flatnonzero(~answered), self.radius, solid=False)
        skipped = np.flatnonzero(scene.marks[points])[: marks.MAX_GLYPHS]
        spots = np.c_[x[skipped], y[skipped]]
        marks.draw_marks(painter, theme, scene.marks[points[skipped]], spots, self.radius)
        given = np.flatnonzero(answered)
        large = max(self.radius, theme.px(5 if len(given) <= _MOST_LARGE_ANSWERS else 3.5))
        self._draw_each_class(
            painter, given[:: 1 + len(given) // marks.MAX_GLYPHS], large, solid=True
        )
        self._paint_names(painter)

    def _draw_each_class(
        self, painter: QPainter, among: Indices, radius: float, *, solid: bool
    ) -> None:
        points, x, y = (each[among] for each in self._visible)
        labels = self.scene.labels[points.astype(np.intp)]
        for label in np.unique(labels).tolist():
            spots = np.c_[x, y][labels == label]
            marks.draw_many(painter, self.theme, _draw_point, (label, solid), spots, radius)

    def _paint_names(self, painter: QPainter) -> None:
        """Write each class's name on its points, where it hides no name and few answers."""
        theme, scene = self.theme, self.scene
        if self._numbered or not self.style.legend:
            return
        taken, many = [], len(scene.names) > 20
        answers = self.view.pixels(self.layout.points[scene.answered][: marks.MAX_GLYPHS])
        if scene.lit is not None:
            ring = self.spot(scene.state.pool.point_of_row[scene.lit])
            reach = QPointF(1, 1) * (self._ring + theme.px(6))
            taken += [QRectF(ring - reach, ring + reach), self._tag(painter, scene.lit)]
        painter.setFont(theme.font(10 if many else 12, bold=True))
        height, air = painter.fontMetrics().height(), theme.px(10 if many else 1)
        for label, position in scene.names:
            name = scene.state.classes[label]
            width = min(pens.text_width(painter, name), theme.px(_LONGEST_NAME)) + 8
            x, y = self.view.pixels(position).tolist()
            left = min(max(x - width / 2, self.area.left()), self.area.right() - width)
            places = [QRectF(left, y + rise * height, width, height) for rise in (-0.5, -1.7, 0.7)]
            for place in sorted(places, key=partial(_covered, answers)):
                if self.area.contains(x, y) and not any(map(place.intersects, taken)):
                    taken.append(place.adjusted(-air, -air, air, air))
                    painter.setPen(pens.NO_PEN)
                    painter.setBrush(faded(theme.surface, 0.82))
                    painter.drawRoundedRect(place, 4, 4)
                    painter.setPen(QColor(theme.of_class(label)))
                    pens.write(painter, place.adjusted(4, 0, -4, 0), name, pens.CENTRE)
                    break

    def _paint_lit_point(self, painter: QPainter, point: int, radius: float) -> None:
        at, label = self.spot(point), int(self.scene.labels[point])
        pens.circle(painter, at, radius / 2, pens.pen(self.theme.surface, radius + 2))
        if label == UNKNOWN:
            marks.draw_mark(painter, self.theme, Mark.OPEN, at, radius)
        else:
            _draw_point(painter, self.theme, (label, True), at, radius)

    def _paint_hovered(self, painter: QPainter, row: int, cues: Cues) -> None:
        pool = self.scene.state.pool
        if pool.items is None:
            super()._paint_hovered(painter, row, cues)
        elif self.area.contains(at := self.spot(pool.point_of_row[row])):
            pens.circle(painter, at, self._ring, pens.pen(self.theme.text, 1.5 * self.theme.scale))
            within = QRectF(0, 0, *self.view.size)
            draw_hover_card(painter, self.theme, self.describe(row), cues.item, at, within)


def _covered(pixels: Floats, place: QRectF) -> int:
    low, high = pens.corners_of(place.adjusted(-3, -3, 3, 3))
    return int(((low < pixels) & (pixels < high)).all(axis=1).sum())


def _draw_point(
    painter: QPainter, theme: Theme, kind: tuple[int, bool], at: QPointF, radius: float
) -> None:
    """``kind`` is the class, and whether it is an answer. An answer without a class is a ring."""
    label, solid = kind
    if label == UNKNOWN and solid:
        painter.setPen(pens.pen(theme.muted, 0.4 * radius))
        painter.setBrush(QColor(theme.surface))
        painter.drawEllipse(at, 0.65 * radius, 0.65 * radius)
    elif label == UNKNOWN:
        painter.setPen(pens.NO_PEN)
        painter.setBrush(faded(theme.neutral, 0.55))
        painter.drawEllipse(at, 0.68 * radius, 0.68 * radius)
    else:
        size, color = radius * (1.1 if solid else 0.85), theme.of_class(label)
        with pens.saved(painter):
            painter.translate(at)
            painter.scale(size, size)
            if solid:
                painter.strokePath(class_shape(label), pens.pen(theme.surface, 2 / size))
            painter.fillPath(class_shape(label), faded(color, 1 if solid else 0.5))


def _draw_swatch(
    label: int, solid: bool, painter: QPainter, theme: Theme, at: QPointF, radius: float
) -> None:
    _draw_point(painter, theme, (label, solid), at, 0.75 * radius)
