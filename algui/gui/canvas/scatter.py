"""The picture of a pool that has positions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from algui.arrays import Bools, Floats, Indices
from algui.geometry.separator import Separator
from algui.gui.canvas import legend, marks, pens, plane, solid
from algui.gui.canvas.pens import pen
from algui.gui.canvas.picture import Cues, Picture
from algui.gui.core.theme import Theme, faded
from algui.views.canvas.placement import Placement, PlotKind
from algui.views.canvas.scene import Mark
from algui.views.canvas.viewport import Pair, Viewport

MAX_NUMBERED = 40
"""Up to so many points in view show their row numbers."""
MAX_HALOS = 300

_CAPTION_ROOM = 26
_BUTTON_ROOM = 20
"""Below a map, where the button that shows the predictions lies."""
_SIDES: tuple[Pair, ...] = ((0, 1), (0, -1), (1, 0), (-1, 0))


def fitted_view(layout: Placement, size: Pair, theme: Theme) -> Viewport:
    """The view that shows the pool clear of the legend and the axes, with room for the ring."""
    air = min(theme.px(44), max(theme.px(26), min(size) / 12))
    extra = theme.px(_CAPTION_ROOM) * bool(layout.caption) / 2
    if layout.kind is PlotKind.MAP:
        air, extra = theme.px(20), max(extra, theme.px(_BUTTON_ROOM))
    left, bottom = 0.0, 0.0
    for _ in range(2):  # The axes' room depends on their values, which depend on the view.
        margins = (left + air, bottom + air + extra, air, theme.px(legend.HEIGHT) + air)
        view = Viewport.fitting(layout.box, size, margins, equal=layout.equal)
        left, bottom = plane.gutters(layout, view, theme)
    return view


@dataclass(frozen=True, eq=False)
class Scatter(Picture):
    """Points in the plane, in a turned cube, or in a projection."""

    @cached_property
    def area(self) -> QRectF:
        left, bottom = plane.gutters(self.layout, self.view, self.theme)
        width, height = self.view.size
        return QRectF(QPointF(left, self.theme.px(legend.HEIGHT)), QPointF(width, height - bottom))

    @cached_property
    def radius(self) -> float:
        """Of a mark: as large as the crowd allows."""
        count, (width, height) = max(1, len(self._visible[0])), self.view.size
        track = {PlotKind.LINE: width, PlotKind.CIRCLE: 2.4 * min(width, height)}.get(
            self.layout.kind
        )
        room = 0.45 * track / count if track else 0.15 * math.sqrt(width * height / count)
        return min(marks.LARGEST_RADIUS * self.theme.scale, max(2.0, room))

    def pick(self, pixel: Floats) -> int | None:
        if not self.area.contains(*pixel):
            return None
        points, x, y = self._visible
        reach = self._ring
        near = np.flatnonzero((x > pixel[0] - reach) & (x < pixel[0] + reach))
        distances = np.hypot(x[near] - pixel[0], y[near] - pixel[1])
        # An asked point is drawn large and on top, so it wins wherever it covers others.
        on_top = self._on_top(points[near])
        distances[on_top & (distances <= self.theme.px(7))] -= reach
        if not len(near) or distances.min() > reach:
            return None
        return int(points[near[distances.argmin()]])

    def spot(self, point: int) -> QPointF:
        """Where a point is drawn."""
        return QPointF(*self.view.pixels(self.layout.points[point]).tolist())

    def _on_top(self, points: Indices) -> Bools:
        return self.scene.marks[points] >= Mark.ASKED_NEGATIVE

    @property
    def _numbered(self) -> bool:
        return len(self._visible[0]) <= MAX_NUMBERED

    @property
    def _ring(self) -> float:
        return max(self.radius, self.theme.px(6)) + self.theme.px(4)

    @property
    def _halo(self) -> float:
        return self._ring + self.theme.px(6)

    @cached_property
    def _visible(self) -> tuple[Indices, Floats, Floats]:
        """The points in view, and their pixels."""
        x, y = (self.view.along(axis, self.layout.points[:, axis]) for axis in (0, 1))
        inside = (x >= 0) & (x < self.view.size[0]) & (y >= 0) & (y < self.view.size[1])
        points = np.flatnonzero(inside)
        return (points, x, y) if len(points) == len(x) else (points, x[points], y[points])

    def _paint_body(self, painter: QPainter) -> None:
        theme, layout = self.theme, self.layout
        if layout.editable:
            plane.draw_axes(painter, theme, layout, self.view, self.area)
        with pens.saved(painter):
            painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
            if layout.cube is not None and layout.cube.ball:
                solid.draw_ball(painter, theme, layout.cube, self.view)
            elif layout.cube is not None:
                solid.draw_cube(painter, theme, layout.cube, layout.names, self.view)
            elif layout.editable:
                self._paint_ground(painter)
            self._paint_line(painter, self.scene.hidden, legend.hidden_pen(theme))
            self._paint_line(painter, self.scene.result, legend.result_pen(theme))
            self._paint_line(painter, self.scene.highlight_line, legend.highlight_pen(theme))
            for point in self._marked_points.tolist():
                marks.draw_halo(painter, theme, self.spot(point), self._halo)
            self._paint_points(painter)
            if self.style.heat is not None and layout.editable and not self.scene.blind:
                plane.draw_heat_scale(painter, theme, self.style.heat, self.area)
        if layout.caption:
            at = QPointF(self.area.center().x(), self.area.bottom() - theme.px(_CAPTION_ROOM - 8))
            if layout.kind is PlotKind.MAP:
                at.setX(0)  # A button has the other corner.
            pens.chip(painter, theme, layout.caption, at, self.area.adjusted(4, 0, -4, 0))

    def _paint_ground(self, painter: QPainter) -> None:
        theme, scene, view, style = self.theme, self.scene, self.view, self.style
        if style.heat is not None and not scene.blind:
            plane.draw_heat(painter, style.heat, view)
        elif (line := scene.highlight_line) is not None:
            plane.draw_sides(painter, theme, view, view.unit_line(line.normal, line.offset))
        elif scene.highlight is not None and len(set(scene.highlight.tolist())) == 1:
            painter.fillRect(self.area, faded(theme.of_class(scene.highlight[0]), plane.SHADE))
        elif scene.certainty is not None:
            if style.shading:
                plane.draw_shading(painter, theme, scene.certainty, self.layout, view)
            if style.shading and style.hatched:
                positive = plane.certain_polygons(scene.certainty, self.layout, view)[1]
                plane.draw_hatching(painter, theme, view, positive)
            if style.lines:
                plane.draw_survivors(painter, theme, scene.certainty, view)
        if scene.result is not None:
            plane.draw_margin(painter, theme, view, scene.result)
        if style.lattice and self.layout.kind is not PlotKind.CIRCLE:
            plane.draw_lattice(painter, theme, self.layout, view)
        plane.draw_track(painter, theme, self.layout, view)
        if len(clash := scene.conflict):
            pixels = view.pixels(self.layout.points[clash])
            plane.draw_clash(painter, theme, pixels, scene.marks[clash] == Mark.ASKED_POSITIVE)

    def _paint_line(self, painter: QPainter, separator: Separator | None, line: QPen) -> None:
        if separator is not None and self.layout.cube is not None:
            solid.draw_plane(painter, self.layout.cube, self.view, separator, line)
        elif separator is not None:
            plane.draw_separator(painter, self.view, separator, line)

    def _paint_points(self, painter: QPainter) -> None:
        theme, scene = self.theme, self.scene
        points, x, y = self._visible
        kinds = scene.marks if len(points) == len(scene.marks) else scene.marks[points]
        if len(points) > marks.MAX_GLYPHS:
            marks.draw_mark_density(painter, theme, kinds, x, y, self.view.size)
            special = (kinds >= Mark.ASKED_NEGATIVE) | (kinds == Mark.SKIPPED)
            kept = np.flatnonzero(special)[: marks.MAX_GLYPHS]
            kinds, x, y = kinds[kept], x[kept], y[kept]
        if len(scene.settled) <= MAX_HALOS:
            for point in scene.settled.tolist():
                color = faded(theme.of_class(bool(scene.marks[point] % 2)), 0.3)
                pens.circle(painter, self.spot(point), self.radius + 1, pen(color, self.radius))
        for draw, some in (
            (marks.draw_tie, scene.ties),
            (marks.draw_conflict, scene.conflict),
            (marks.draw_exception, scene.exceptions),
        ):
            for point in some.tolist():
                draw(painter, theme, self.spot(point), self._ring)
        marks.draw_marks(painter, theme, kinds, np.c_[x, y], self.radius)

    def paint_cues(self, painter: QPainter, cues: Cues) -> None:
        if self._numbered:
            self._paint_numbers(painter, cues.asked)
        super().paint_cues(painter, cues)

    def _paint_numbers(self, painter: QPainter, asked: int | None) -> None:
        """Each number takes a free side of its point, off the lines if it can, or is left out."""
        points, x, y = self._visible
        size, pool = 2 * self.radius, self.scene.state.pool
        corners = (np.c_[x, y] - self.radius).tolist()
        taken = [QRectF(left, top, size, size) for left, top in corners]
        spots = dict(zip(points.tolist(), taken, strict=True))
        if asked is not None and (ringed := spots.pop(pool.point_of_row[asked], None)):
            room = self.theme.px(8)
            taken += [ringed.adjusted(-room, -room, room, room), self._tag(painter, asked)]
        marked = set(self._marked_points.tolist())
        painter.setFont(self.theme.font(11))
        painter.setPen(QColor(self.theme.muted))
        for point, spot in spots.items():
            text = self._name(pool.first_row[point])
            rect = QRectF(0, 0, pens.text_width(painter, text), self.theme.px(12))
            clear = self._ring * (1.3 if point in self.scene.conflict else 1) + 2
            clear = max(clear, (self._halo + 2) * (point in marked))
            places = self._places(point, spot.center(), rect, clear)
            for place in sorted(places, key=self._struck):
                if self.area.contains(place) and not any(map(place.intersects, taken)):
                    if self._struck(place):
                        painter.fillRect(place.adjusted(-1, 0, 1, 0), QColor(self.theme.surface))
                    pens.write(painter, place, text, pens.CENTRE)
                    taken.append(place.adjusted(-2, 0, 2, 0))
                    break

    @cached_property
    def _unit_lines(self) -> list[Floats]:
        """The result's line, the hidden one and a highlighted one, as far as they are drawn."""
        scene = self.scene
        lines = (scene.result, scene.hidden, scene.highlight_line) if self.layout.editable else ()
        return [self.view.unit_line(s.normal, s.offset) for s in lines if s is not None]

    def _struck(self, place: QRectF) -> bool:
        """Whether one of the lines runs through a label."""
        if not self._unit_lines:
            return False
        view = self.view
        (left, top), (right, bottom) = pens.corners_of(place.adjusted(-2, -2, 2, 2))
        pixels = np.array([(left, top), (left, bottom), (right, top), (right, bottom)])
        corners = np.c_[view.unit(view.position(pixels)), np.ones(4)]
        sides = (corners @ line > 0 for line in self._unit_lines)
        return any(side.any() and not side.all() for side in sides)

    def _name(self, row: int) -> str:
        """A row's number. In a drawn pool, where twins are put on purpose, also how many."""
        pool = self.scene.state.pool
        rows = pool.multiplicity[pool.point_of_row[row]]
        return f"{row} (×{rows:,})" if rows > 1 and pool.items is None else str(row)

    def _places(self, point: int, at: QPointF, rect: QRectF, clear: float) -> Iterator[QRectF]:
        """Where a label could stand, best first. Round a circle, that is outside it."""
        sides = _SIDES[: 2 if self.layout.kind is PlotKind.LINE else None]
        if self.layout.kind is PlotKind.CIRCLE:
            x, y = self.layout.points[point].tolist()
            sides = ((x, y), (-x, -y))
        for x, y in sides:
            x, y = np.divide((x, y), np.hypot(x, y) or 1).tolist()
            step = QPointF(x, -y) * (clear + (abs(x) * rect.width() + abs(y) * rect.height()) / 2)
            yield rect.translated(at + step - rect.center())

    def _tag(self, painter: QPainter, row: int) -> QRectF:
        """Where the ring's number stands: on the side that hides the fewest points."""
        point, (_, x, y) = self.scene.state.pool.point_of_row[row], self._visible
        rect = pens.chip_rect(painter, self.theme, self._name(row), bold=True)
        places = list(self._places(point, self.spot(point), rect, self._ring + self.theme.px(5)))

        def hidden(place: QRectF) -> int:
            if len(x) > marks.MAX_GLYPHS:
                return 0
            across = np.abs(x - place.center().x()) < place.width() / 2 + self.radius
            down = np.abs(y - place.center().y()) < place.height() / 2 + self.radius
            return int(np.count_nonzero(across & down))

        return min(filter(self.area.contains, places), key=hidden, default=places[0])

    def _paint_asked(self, painter: QPainter, row: int, swell: float) -> None:
        theme, point = self.theme, self.scene.state.pool.point_of_row[row]
        at, radius = self.spot(point), self._ring + theme.px(2)
        if self.area.contains(at):
            self._paint_lit_point(painter, point, max(self.radius, theme.px(6)))
            marks.draw_ring(painter, theme, at, radius * (1 + 2 * swell))
        tag = self._tag(painter, row).center()
        pens.chip(painter, theme, self._name(row), tag, self.area, theme.accent)

    def _paint_lit_point(self, painter: QPainter, point: int, radius: float) -> None:
        at, mark = self.spot(point), Mark(self.scene.marks[point])
        if mark.word == "predicted" and self.scene.highlight is None:
            # A guess under the ring would sway the answer.
            mark = Mark.OPEN
            pens.circle(painter, at, radius / 2, pen(self.theme.surface, radius + 2))
        marks.draw_mark(painter, self.theme, mark, at, radius)

    def _paint_hovered(self, painter: QPainter, row: int, cues: Cues) -> None:
        at = self.spot(self.scene.state.pool.point_of_row[row])
        if self.area.contains(at):
            pens.circle(painter, at, self._ring, pen(self.theme.text, 1.5 * self.theme.scale))
        step = QPointF(0, self._ring + self.theme.px(16))
        below = at + step if self.area.contains(at + step * 1.3) else at - step
        pens.chip(painter, self.theme, self.describe(row), below, self.area)
