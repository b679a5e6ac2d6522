"""Small charts: curves, a bar for each query's split, and the paper's boxes of hypotheses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algui.arrays import Floats
from algui.session.state import State
from algui.views.colors import Colors
from algui.views.drawing.sheet import Drawing, ems
from algui.views.tree.diagram import shortened
from algui.views.wording import row_name

_WIDTH, _HEIGHT = 400, 280
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 386, 34, 236
_MOST_BARS = 16

Ticks = Sequence[tuple[float, str]]


@dataclass(frozen=True)
class DrawnCurve:
    """A named line through points."""

    name: str
    x: ArrayLike
    y: ArrayLike


def draw_curves(
    title: str,
    curves: Sequence[DrawnCurve],
    axis: str,
    x_ticks: Ticks,
    y_ticks: Ticks,
    colors: Colors,
) -> Drawing:
    """One or two curves from 0 upwards, of which the second is dashed. ``axis`` names x."""
    sheet = Drawing(title, _WIDTH, _HEIGHT)
    xs = np.concatenate([np.ravel(curve.x) for curve in curves])
    top = max(float(np.max(np.asarray(curve.y))) for curve in curves) or 1

    def place(x: ArrayLike, y: ArrayLike) -> Floats:
        across = np.interp(np.ravel(x), (xs.min(), max(xs.max(), xs.min() + 1)), (_LEFT, _RIGHT))
        return np.column_stack([across, np.interp(np.ravel(y), (0, top), (_BOTTOM, _TOP))])

    for value, text in y_ticks:
        y = place(0, value)[0, 1]
        sheet.line([(_LEFT, y), (_RIGHT, y)], colors.border)
        sheet.text(_LEFT - 6, y, text, 12, colors.muted, "end")
    for value, text in x_ticks:
        sheet.text(place(value, 0)[0, 0], _BOTTOM + 13, text, 12, colors.muted)
    sheet.text((_LEFT + _RIGHT) / 2, _HEIGHT - 10, axis, 12, colors.muted)
    left: float = _LEFT
    for curve, color, dashes in zip(
        curves, (colors.accent, colors.muted), ("none", "6 4"), strict=False
    ):
        for points in (place(curve.x, curve.y).tolist(), [(left, 12), (left + 22, 12)]):
            sheet.line(points, color, 2.5, stroke_dasharray=dashes)
        sheet.text(left + 28, 12, curve.name, 12, colors.text, "start")
        left += 48 + 12 * ems(curve.name)
    return sheet


def draw_splits(state: State, colors: Colors, query: int | None) -> Drawing:
    """The open points that split the mass most evenly, each with the chances of its answers."""
    pool, points = state.pool, np.flatnonzero(state.outcome.open)
    chances = state.space.chances
    points = points[np.argsort(np.abs(chances[points] - 0.5).round(9), kind="stable")][:_MOST_BARS]
    rows = pool.first_row[points].tolist()
    names = [shortened(row_name(pool, row), 130) for row in rows]
    left = 10 + 14 * max(map(ems, names), default=0)
    sheet, room = Drawing("The splits", _WIDTH, 24 * len(rows) + 4), _WIDTH - left - 88
    for place, (row, name, chance) in enumerate(zip(rows, names, chances[points], strict=True)):
        y, lit, cut = 24 * place + 14, row == query, room * (1 - chance)
        sheet.text(left - 6, y, name, 12, colors.accent if lit else colors.text, "end", bold=lit)
        sheet.text(left + 40, y, f"− {1 - chance:.0%}", 12, colors.negative, "end")
        sheet.add("rect", x=left + 44, y=y - 7, width=cut, height=14, fill=colors.negative)
        sheet.add(
            "rect", x=left + 44 + cut, y=y - 7, width=room - cut, height=14, fill=colors.positive
        )
        sheet.text(left + 48 + room, y, f"+ {chance:.0%}", 12, colors.positive, "start")
    sheet.line([(left + 44 + room / 2, 2), (left + 44 + room / 2, sheet.height)], colors.text)
    return sheet


def draw_boxes(state: State, boxes: Floats, colors: Colors, query: int | None) -> Drawing:
    """A box for each of a table's hypotheses. Those that say yes to the query are filled."""
    table, sheet = state.pool.table, Drawing("The hypotheses", _WIDTH, _HEIGHT)
    assert table is not None
    fitting = table.mistakes([(answer.row, answer.positive) for answer in state.learned]) == 0
    scaled = boxes * np.tile([_WIDTH - 2, _HEIGHT - 2], 2) + (1, 1, 0, 0)
    for place, (x, y, width, height) in enumerate(scaled.tolist()):
        yes = bool(fitting[place] and query is not None and table.matrix[place, query])
        fill = colors.positive if yes else colors.negative if fitting[place] else colors.neutral
        opacity = 0.12 if fill == colors.negative else 0.4
        style: dict[str, str | float] = {"fill": fill, "fill_opacity": opacity}
        sheet.add("rect", x=x, y=y, width=width, height=height, stroke=colors.neutral, **style)
        name = table.names[place] if table.names else ""
        texts = (f"{name} +", "+") if yes else (name,)
        if height > 13 and (text := next((t for t in texts if 12 * ems(t) < width), "")):
            sheet.text(x + width / 2, y + height / 2, text, 12, colors.text)
    return sheet
