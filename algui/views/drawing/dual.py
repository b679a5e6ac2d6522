"""Draws the sphere of separators."""

import numpy as np
import shapely

from algui.geometry.sphere import front_arc, front_region
from algui.session.state import State
from algui.views.colors import Colors
from algui.views.drawing.sheet import Drawing, outline
from algui.views.dual import Dual, SphereCamera

_SIZE, _RADIUS = 380, 178


def draw_dual(state: State, colors: Colors, query: int | None) -> Drawing:
    """A circle for each point, the version space between them, and the circle of a row."""
    dual = Dual.of(state)
    axes = dual.best_view(SphereCamera.whole()).axes
    sheet, middle = Drawing("The sphere of separators", _SIZE, _SIZE), _SIZE / 2
    scale = np.array([_RADIUS, -_RADIUS])
    sheet.add("circle", cx=middle, cy=middle, r=_RADIUS, fill=colors.raised, stroke=colors.neutral)
    if dual.answers and dual.fitting.any():
        sides = dual.sides @ axes
        left = shapely.intersection(front_region(sides), shapely.Point(0, 0).buffer(1, 48))
        for ring in shapely.get_rings(shapely.get_parts(left)):
            path = outline(shapely.get_coordinates(ring) * scale + middle)
            sheet.add("path", d=path, fill=colors.accent, fill_opacity=0.3)
    pens = {point: (colors.of_class(said), 2.0) for point, said in dual.answers}
    if query is not None:
        pens[int(state.pool.point_of_row[query])] = colors.accent, 3.0
    arcs = [front_arc(pole)[::4] * scale + middle for pole in dual.cells.poles @ axes]
    for point in sorted(range(len(arcs)), key=pens.__contains__):
        sheet.line(arcs[point].tolist(), *pens.get(point, (colors.neutral, 1.0)))
    for point, arc in enumerate(arcs):
        if point in pens or len(arcs) <= 12:
            (x, y), color = arc[10], pens.get(point, (colors.muted,))[0]
            sheet.add("circle", cx=x, cy=y, r=11, fill=colors.surface, stroke=color)
            sheet.text(x, y, str(state.pool.first_row[point]), 12, colors.text)
    return sheet
