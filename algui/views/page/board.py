"""The data that a page needs to play on a pool. The page's script only filters its labelings."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from algui.arrays import Bools, Floats
from algui.errors import InputError, TooLargeError
from algui.files.items import row_id, row_summary
from algui.geometry.regions import middle_line
from algui.pools.labelings import Table
from algui.progress import Progress, silent
from algui.search.grow import tree_table
from algui.session.state import State
from algui.views.canvas.placement import PlotKind
from algui.views.drawing.pool import WIDTH, plot_of
from algui.views.tree.diagram import shortened
from algui.views.verdict import separator
from algui.views.wording import has_words, row_name

MOST_POINTS, MOST_LABELINGS = 100, 10_000
_FLAT = (PlotKind.PLANE, PlotKind.CIRCLE, PlotKind.LINE)

Json = dict[str, Any]


def playable_table(state: State) -> Table:
    """The labelings before any answer, or an ``InputError`` that says why a page cannot play."""
    TooLargeError.check(len(state.pool.points), MOST_POINTS, "points for a page", "Use fewer.")
    table = tree_table(state.root, MOST_LABELINGS, "a page")
    if len(table) < 2:
        raise InputError("This pool has only one labeling, so there is nothing to ask.")
    return table


def board_of(state: State, progress: Progress = silent) -> Json:
    """A pool's points, and its labelings with their masses and their lines."""
    pool, table = state.pool, playable_table(state)
    rows, total = pool.first_row.tolist(), Fraction(sum(table.weights.tolist()))
    words = has_words(pool)
    board: Json = {
        "classes": state.classes,
        "hidden": {"table": "hypothesis"}.get(state.hypotheses, separator(state).split()[-1]),
        "rows": rows,
        "names": [shortened(row_name(pool, row), 200) for row in rows],
        "labels": [shortened(row_id(pool, row), 130) if pool.table else "" for row in rows],
        "items": [shortened(row_summary(pool, row), 900) if words else "" for row in rows],
        "labelings": [cells.tobytes().decode() for cells in table.matrix + np.uint8(ord("0"))],
        "hypotheses": table.names,
        "masses": [float(Fraction(weight) / total) for weight in table.weights.tolist()],
        "uniform": bool((table.weights == table.weights[0]).all()),
        "positiveFirst": state.hypotheses == "thresholds",
        "plot": None,
    }
    if pool.table is None:
        plot, lines = plot_of(pool), []
        for done, labeling in enumerate(table.matrix if plot.kind in _FLAT else ()):
            progress(done / len(table))
            lines.append(_line(plot.pixels, labeling))
        board["plot"] = {
            "size": [WIDTH, plot.height],
            "places": plot.pixels.round(1).tolist(),
            "radius": round(plot.radius, 1),
            "crowded": bool(plot.nearest < 1.5 * plot.radius),
            "circle": plot.circle,
            "axis": plot.kind is PlotKind.LINE,
            "lines": lines,
            "caption": plot.caption,
        }
    return board


def _line(pixels: Floats, labeling: Bools) -> str | None:
    """An SVG transform that takes the y axis to the line, and x > 0 to its positive side."""
    if labeling.all() or not labeling.any():
        return None
    a, b, c = middle_line(pixels[labeling], pixels[~labeling])
    return f"rotate({math.degrees(math.atan2(b, a)):.2f}) translate({-c:.1f})"
