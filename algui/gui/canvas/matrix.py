"""The picture of a class without geometry: a row for each hypothesis, a column for each query."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from algui.arrays import Floats, Indices
from algui.gui.canvas import legend, marks, pens
from algui.gui.canvas.picture import Cues, Picture
from algui.gui.core.theme import Theme, faded
from algui.pools.labelings import Table
from algui.views.canvas.scene import Scene
from algui.views.canvas.viewport import Pair, Viewport, round_step
from algui.views.wording import percent

_NAMES, _HEADER, _FOOTER, _EDGE = 132, 60, 28, 12
_LARGEST_CELL = (92, 36)
_FEWEST_ROWS = 16
_READABLE = 13
"""Cells of so many pixels show their sign."""
_SAMPLES = 4
"""The most cells that one pixel averages along each axis."""


def fitted_view(scene: Scene, size: Pair, theme: Theme) -> Viewport:
    """Every query, the hypotheses that are left, and about as many of those ruled out."""
    rows, columns = _table(scene).matrix.shape
    area = _area(size, theme)
    legible = max(_FEWEST_ROWS, area.height() // theme.px(_READABLE + 3))
    high = max(
        min(rows, max(2 * scene.ranking[1], legible)), area.height() / theme.px(_LARGEST_CELL[1])
    )
    wide = max(columns, area.width() / theme.px(_LARGEST_CELL[0]))
    margins = (area.left(), size[1] - area.bottom(), size[0] - area.right(), area.top())
    return Viewport.fitting((0, -high, wide, 0), size, margins, equal=False)


@dataclass(frozen=True, eq=False)
class Matrix(Picture):
    """Hypothesis i of the scene's ``ranking`` lies from y = -i down to -i - 1."""

    @cached_property
    def area(self) -> QRectF:
        return _area(self.view.size, self.theme)

    def pick(self, pixel: Floats) -> int | None:
        column = math.floor(self.view.position(pixel)[0])
        within = self._with_header.contains(*pixel) and 0 <= column < len(self.scene.marks)
        return column if within else None

    @property
    def _with_header(self) -> QRectF:
        return self.area.adjusted(0, -self.theme.px(_HEADER), 0, 0)

    @property
    def _cell(self) -> Pair:
        return 1 / self.view.pixel[0], 1 / self.view.pixel[1]

    @cached_property
    def _ranges(self) -> tuple[range, range]:
        """The columns and the rows in view."""
        area, (rows, columns) = self.area, _table(self.scene).matrix.shape
        corners = pens.corners_of(area)
        (left, top), (right, bottom) = (self.view.position(corners) * (1, -1)).round(6).tolist()
        return (
            range(max(0, math.floor(left)), min(columns, math.ceil(right))),
            range(max(0, math.floor(top)), min(rows, math.ceil(bottom))),
        )

    def _rect(self, columns: range, rows: range) -> QRectF:
        corners = np.array([[columns.start, -rows.start], [columns.stop, -rows.stop]], float)
        first, last = self.view.pixels(corners).tolist()
        return QRectF(QPointF(*first), QPointF(*last))

    def _paint_body(self, painter: QPainter) -> None:
        columns, rows = self._ranges
        if columns and rows:
            with pens.saved(painter):
                painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
                self._paint_cells(painter, columns, rows)
            self._paint_names(painter, rows)
            self._paint_header(painter, columns)
        table, theme = _table(self.scene), self.theme
        text = f"A row for each of {len(table):,} hypotheses, a column for each query."
        if self.scene.state.space.answers and not self.scene.blind:
            left = self.scene.ranking[1]
            text += (
                " On top: the one that fits." if left == 1 else f" On top: the {left:,} that fit."
            )
        painter.setFont(theme.font(12))
        painter.setPen(QColor(theme.muted))
        footer = QRectF(0, self.area.bottom(), self.view.size[0], theme.px(_FOOTER))
        pens.write(painter, footer, text, pens.CENTRE)

    def _paint_cells(self, painter: QPainter, columns: range, rows: range) -> None:
        theme, (order, left), whole = self.theme, self.scene.ranking, self._rect(columns, rows)
        shown = order[rows.start : rows.stop]
        shares = self._shares(shown, columns)
        low, high = (
            pens.rgb(theme.tint(theme.negative, 0.2)),
            pens.rgb(theme.tint(theme.positive, 0.7)),
        )
        # The root lets a lone positive cell show among the many that share its pixel.
        palette = np.c_[low + np.sqrt(np.linspace(0, 1, 256))[:, None] * (high - low), [255] * 256]
        painter.drawImage(whole, pens.image(palette.astype(np.uint8)[shares]))
        width, height = self._cell
        gap = QColor(theme.surface)
        for column in columns if width >= 6 else ():
            x = whole.left() + (column - columns.start) * width
            painter.fillRect(QRectF(round(x), whole.top(), 1, whole.height()), gap)
        for row in rows if height >= 6 else ():
            y = whole.top() + (row - rows.start) * height
            painter.fillRect(QRectF(whole.left(), round(y), whole.width(), 1), gap)
        if min(width, height) >= theme.px(_READABLE) - 3:
            painter.setFont(theme.font(_READABLE if height > theme.px(18) else 10))
            painter.setPen(QColor(theme.text))
            for (row, column), share in np.ndenumerate(shares):
                cell = QRectF(column * width, row * height, width, height)
                painter.drawText(
                    cell.translated(whole.topLeft()), pens.CENTRE, "+" if share else "−"
                )
        if left < rows.stop:
            ruled_out = self._rect(columns, range(max(left, rows.start), rows.stop))
            painter.fillRect(ruled_out, faded(theme.surface, 0.78))
        if self.scene.highlight is not None:
            for row in np.flatnonzero(
                (_table(self.scene).matrix[shown] == self.scene.highlight).all(1)
            ).tolist():
                self._outline(painter, self._rect(columns, rows[row : row + 1]), theme.accent, 2)

    def _shares(self, shown: Indices, columns: range) -> NDArray[np.uint8]:
        """The positive share, out of 255, of the cells under each pixel."""
        down, across = (max(1, math.floor(1 / size)) for size in self._cell[::-1])
        skips = [math.ceil(each / _SAMPLES) for each in (down, across)]
        matrix = _table(self.scene).matrix[:, columns.start : columns.stop : skips[1]]
        cells = matrix[shown[:: skips[0]]].view(np.uint8)
        down, across = math.ceil(down / skips[0]), math.ceil(across / skips[1])
        cells = np.pad(cells, ((0, -len(cells) % down), (0, -cells.shape[1] % across)), "edge")
        sums = sum(
            cells[row::down, column::across] for row in range(down) for column in range(across)
        )
        return np.asarray(sums * np.uint8(255 // (down * across)), np.uint8)

    def _paint_names(self, painter: QPainter, rows: range) -> None:
        theme, (order, left), table = self.theme, self.scene.ranking, _table(self.scene)
        line, total = theme.px(14), table.weights.sum()
        weighted = len(set(table.weights.tolist())) > 1
        painter.setFont(theme.font(11))
        for row in rows[:: math.ceil(line / self._cell[1])]:
            y = self._rect(range(1), range(row, row + 1)).center().y()
            if self.area.top() <= y <= self.area.bottom():
                index = order[row]
                rect = QRectF(theme.px(_EDGE), y - line / 2, theme.px(_NAMES - _EDGE - 8), line)
                painter.setPen(QColor(theme.text if row < left else theme.neutral))
                if weighted:
                    pens.write(painter, rect, percent(table.weights[index] / total), pens.RIGHT)
                    rect.adjust(0, 0, -theme.px(42), 0)
                pens.write(
                    painter, rect, table.names[index] if table.names else f"h{index}", pens.RIGHT
                )

    def _paint_header(self, painter: QPainter, columns: range) -> None:
        theme, scene, width = self.theme, self.scene, self._cell[0]
        x = self.view.along(0, self.layout.points[:, 0])
        y, line = self.area.top() - theme.px(13), theme.px(16)
        inside = (x >= self.area.left()) & (x <= self.area.right())
        radius = min(7.0 * theme.scale, max(2.0, 0.42 * width))
        spots = np.c_[x, np.full(len(x), y)]
        for point in self._marked_points[inside[self._marked_points]].tolist():
            marks.draw_halo(painter, theme, QPointF(x[point], y), radius + theme.px(5))
        marks.draw_marks(painter, theme, scene.marks[inside], spots[inside], radius)
        for draw, some in ((marks.draw_tie, scene.ties), (marks.draw_conflict, scene.conflict)):
            for point in some[inside[some]].tolist():
                draw(painter, theme, QPointF(x[point], y), radius + 3)
        painter.setFont(theme.font(11))
        painter.setPen(QColor(theme.muted))
        step = math.ceil(round_step((pens.text_width(painter, str(columns.stop)) + 8) / width))
        for column in columns[-columns.start % step :: step]:
            if inside[column]:
                rect = QRectF(x[column] - step * width / 2, y - 1.75 * line, step * width, line)
                pens.write(painter, rect, str(column), pens.CENTRE)
        items = scene.state.pool.items
        if items is None or width < theme.px(_READABLE):
            return
        names = {column: str(items.rows[column][0]) for column in np.flatnonzero(inside).tolist()}
        # Names cut short would all look alike. A hover gives each in full.
        if all(pens.text_width(painter, name) <= width - 4 for name in names.values()):
            painter.setPen(QColor(theme.text))
            for column, name in names.items():
                rect = QRectF(x[column] - width / 2, y - 3 * line, width, line)
                pens.write(painter, rect, name, pens.CENTRE)

    def _paint_asked(self, painter: QPainter, row: int, swell: float) -> None:
        rect = self._column(row)
        if rect.intersects(self.area):
            self._outline(
                painter, rect.adjusted(-8 * swell, 0, 8 * swell, 0), self.theme.accent, 2.4
            )
            at = QPointF(rect.center().x(), self.area.top() - self.theme.px(35))
            pens.chip(painter, self.theme, str(row), at, self._with_header, self.theme.accent)

    def _paint_hovered(self, painter: QPainter, row: int, cues: Cues) -> None:
        rect = self._column(row)
        if rect.intersects(self.area):
            self._outline(painter, rect, self.theme.text, 1)
            at = QPointF(rect.center().x(), rect.bottom() + self.theme.px(14))
            (order, left), text = self.scene.ranking, self.describe(row)
            positives = _table(self.scene).matrix[order[:left], row].sum()
            text += f" · positive in {positives:,} of the {left:,} left"
            pens.chip(painter, self.theme, text, at, self.area)

    def _column(self, column: int) -> QRectF:
        rect = self._rect(range(column, column + 1), self._ranges[1])
        rect.setTop(self.area.top() - self.theme.px(24))
        rect.setBottom(min(rect.bottom(), self.area.bottom()))
        spare = max(0, 3 - rect.width() / 2)
        return rect.adjusted(-spare, 0, spare, 0)

    def _outline(self, painter: QPainter, rect: QRectF, color: str, width: float) -> None:
        painter.setPen(pens.pen(color, width * self.theme.scale))
        painter.setBrush(pens.NO_BRUSH)
        painter.drawRoundedRect(rect, 3, 3)


def _table(scene: Scene) -> Table:
    assert scene.state.pool.table is not None
    return scene.state.pool.table


def _area(size: Pair, theme: Theme) -> QRectF:
    left, top = theme.px(_NAMES), theme.px(legend.HEIGHT + _HEADER)
    width, height = size[0] - left - theme.px(_EDGE), size[1] - top - theme.px(_FOOTER)
    return QRectF(left, top, max(1, width), max(1, height))
