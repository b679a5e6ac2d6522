"""A scene as seen through a viewport: how it is painted, and what lies under a pixel."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from algui.arrays import Floats, Indices
from algui.gui.canvas import legend, pens, plane
from algui.gui.core.layers import HeatMap
from algui.gui.core.theme import Theme
from algui.views.canvas.placement import Placement
from algui.views.canvas.scene import Mark, Scene
from algui.views.canvas.viewport import Pair, Viewport
from algui.views.wording import counted, named_class, row_name


@dataclass(frozen=True)
class Style:
    """The theme, and the layers that are on."""

    theme: Theme
    shading: bool = True
    lines: bool = True
    legend: bool = True
    lattice: bool = False
    """Whether to show the spots that points snap to."""
    heat: HeatMap | None = None
    reserved: float = 0
    """Pixels at the right of the legend's strip that belong to buttons."""
    marked: tuple[int, ...] = ()
    """The rows that wear a halo."""
    hatched: bool = False
    """Whether the positive region is hatched, for a figure that may be printed in grey."""


@dataclass(frozen=True)
class Cues:
    """What follows the question and the pointer. It is painted over a cached picture."""

    asked: int | None = None
    """The row that wears the ring."""
    hovered: int | None = None
    """A row."""
    item: QImage | str = ""
    """The hovered row's picture or words."""
    swell: float = 0
    """Runs from 1 to 0 as a new ring closes in on its point."""
    banner: str = ""
    hint: str = ""
    """What the mouse can do here. Figures have none."""
    ghost: Pair | None = None
    """The pixel where a point is about to land."""
    spread: float = 0
    """How many pixels from the ``ghost`` it may stray."""
    stroke: tuple[Pair, Pair] | None = None
    """The pixels at the ends of the line that is being drawn."""

    def without_ring(self) -> "Cues":
        return replace(self, asked=None)


@dataclass(frozen=True, eq=False)
class Picture(ABC):
    """It paints plain shapes in pixels, so the screen and every kind of figure look alike."""

    scene: Scene
    layout: Placement
    view: Viewport
    style: Style

    @property
    def theme(self) -> Theme:
        return self.style.theme

    @property
    @abstractmethod
    def area(self) -> QRectF:
        """The part of the view that the legend and the axes leave free."""

    @abstractmethod
    def pick(self, pixel: Floats) -> int | None:
        """The point under a pixel."""

    @abstractmethod
    def _paint_body(self, painter: QPainter) -> None: ...

    @abstractmethod
    def _paint_asked(self, painter: QPainter, row: int, swell: float) -> None: ...

    @abstractmethod
    def _paint_hovered(self, painter: QPainter, row: int, cues: Cues) -> None: ...

    def _legends(self) -> Iterator[list[legend.Entry]]:
        """The legend, and then shorter ones for where it does not fit."""
        yield list(legend.entries(self.scene))

    @property
    def _marked_points(self) -> Indices:
        pool = self.scene.state.pool
        points = pool.point_of_row[[row for row in self.style.marked if row < len(pool)]]
        return np.unique(points[points >= 0])

    def paint(self, painter: QPainter) -> None:
        """Everything but the cues."""
        painter.fillRect(QRectF(0, 0, *self.view.size), QColor(self.theme.surface))
        with pens.saved(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_body(painter)
            if self.style.legend and len(self.scene.marks):
                width = self.view.size[0] - self.style.reserved
                legend.draw_legend(painter, self.theme, self._legends(), width)

    def paint_cues(self, painter: QPainter, cues: Cues) -> None:
        with pens.saved(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if cues.asked is not None:
                self._paint_asked(painter, cues.asked, cues.swell)
            if cues.hovered is not None:
                self._paint_hovered(painter, cues.hovered, cues)
            if cues.ghost is not None:
                outline = pens.pen(self.theme.muted, 1.3, (1.5, 2.5))
                radius = cues.spread or self.theme.px(7)
                pens.circle(painter, QPointF(*cues.ghost), radius, outline)
            if cues.stroke is not None:
                self._paint_stroke(painter, *cues.stroke)
            if cues.hint:
                painter.setFont(self.theme.font(12))
                painter.setPen(QColor(self.theme.muted))
                corner = self.area.adjusted(self.theme.px(12), 0, 0, 0)
                corner.setTop(corner.bottom() - self.theme.px(30))
                pens.write(painter, corner, cues.hint)
            if cues.banner:
                self._paint_banner(painter, cues.banner)

    def _paint_banner(self, painter: QPainter, text: str) -> None:
        """It takes the legend's place, where it hides no point."""
        theme, width = self.theme, self.view.size[0] - self.style.reserved
        if not len(self.scene.marks):
            pens.chip(painter, theme, text, self.area.center(), self.area)
            return
        strip = QRectF(0, 0, width, theme.px(legend.HEIGHT))
        painter.fillRect(strip, QColor(theme.surface))
        strip.setLeft(theme.px(10))
        pens.chip(painter, theme, text, QPointF(0, strip.center().y()), strip, theme.accent)

    def _paint_stroke(self, painter: QPainter, start: Pair, end: Pair) -> None:
        """The whole line through two pixels, with its positive side on the left."""
        ends = self.view.unit(self.view.position(np.array([start, end])))
        line = np.cross(*np.c_[ends, (1, 1)])
        with pens.saved(painter):
            painter.setClipRect(self.area)
            plane.draw_sides(painter, self.theme, self.view, line)
            plane.draw_lines(painter, self.view, line[None], legend.hidden_pen(self.theme))

    def describe(self, row: int) -> str:
        """A row in words: its name, its position and how it is marked."""
        pool = self.scene.state.pool
        point = pool.point_of_row[row]
        parts = [row_name(pool, row)]
        if pool.multiplicity[point] > 1:
            parts[0] += f" and {counted(pool.multiplicity[point] - 1, 'more row')}"
        if not pool.has_geometry and pool.items is not None:
            parts.append(str(pool.items.rows[row][0]))
        if 0 < len(pool.columns) <= 3:
            parts.append(f"({', '.join(map(self._number, pool.points[point].tolist()))})")
        mark = Mark(self.scene.marks[point])
        if mark.positive is not None:
            parts.append(f"{mark.word} {named_class(self.scene.state, mark.positive)}")
        elif not self.scene.blind:
            parts.append(mark.word)
        return " · ".join(parts)

    def _number(self, value: float) -> str:
        """Six digits, or as many as tell two pixels apart."""
        fine = math.log10(abs(value) or 1) - math.log10(min(self.view.pixel))
        digits = min(15, max(6, math.ceil(fine) + 1)) if self.layout.editable else 10
        return f"{value:.{digits}g}".replace("-", "−")
