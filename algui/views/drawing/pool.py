"""Draws a pool: its points with what is known of them, or a table's hypotheses."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from algui.arrays import UNKNOWN, Floats, Indices, Labels
from algui.files.items import row_id
from algui.pools.labelings import Table
from algui.pools.pool import Pool
from algui.session.questions import hides_guess
from algui.session.state import State
from algui.views.canvas.placement import PlotKind, lay_out
from algui.views.canvas.viewport import Viewport
from algui.views.colors import Colors
from algui.views.drawing.sheet import Drawing, ems
from algui.views.tree.diagram import shortened

WIDTH, HEIGHT = 400, 340
MOST_DRAWN = 1_500
_LINE_HEIGHT, _MARGIN = 120, 26
_LARGEST_RADIUS, _NUMBERED_FROM = 13.0, 7.0
_MOST_NUMBERED = 100
_MOST_ROWS, _MOST_COLUMNS = 24, 32


@dataclass(frozen=True, eq=False)
class DrawnPool:
    """Where some of a pool's points lie on a sheet that is ``WIDTH`` wide."""

    kind: PlotKind
    points: Indices
    pixels: Floats
    height: float
    radius: float
    """Of a point's mark."""
    nearest: float
    """The least distance between two of the points."""
    circle: tuple[float, float, float] | None
    """The centre and the radius of the circle that they lie on."""
    caption: str


def plot_of(pool: Pool, wanted: Collection[int] = ()) -> DrawnPool:
    """Places for all points, or for a sample of a large pool and the ``wanted`` ones."""
    points, shown, caption = np.arange(len(pool.points)), pool, ""
    if len(points) > MOST_DRAWN:
        sample = np.random.default_rng(0).choice(len(points), MOST_DRAWN, replace=False)
        points = np.union1d(sample, np.array(list(wanted), np.intp)[-MOST_DRAWN:])
        shown = Pool(pool.points[points], pool.columns, about=pool.about)
        caption = f"A sample of {len(points):,} points. "
    layout = lay_out(shown)
    height = _LINE_HEIGHT if layout.kind is PlotKind.LINE else HEIGHT
    view = Viewport.fitting(layout.box, (WIDTH, height), (_MARGIN,) * 4, equal=layout.equal)

    def place(positions: Floats) -> Floats:
        return np.asarray((view.unit(positions) * (1, -1) + 1) * (WIDTH / 2, height / 2))

    pixels, circle = place(layout.points), None
    if layout.kind is PlotKind.CIRCLE:
        (x, y), (right, _) = place(np.array([[0.0, 0.0], [1.0, 0.0]])).tolist()
        circle = x, y, right - x
    gaps = np.array([WIDTH])
    if len(pixels) > 1:
        from scipy.spatial import KDTree  # Slow to import, and every command loads this module.

        gaps = np.asarray(KDTree(pixels).query(pixels, 2)[0])[:, 1]
    least = _NUMBERED_FROM if len(points) <= _MOST_NUMBERED else 2.0
    radius = float(np.clip(0.46 * np.quantile(gaps, 0.2), least, _LARGEST_RADIUS))
    if len(pool.columns) > 2:
        caption += f"A flat view of {len(pool.columns):,} columns."
    elif len(layout.names) == 2:
        caption += f"Across: {layout.names[0]}. Up: {layout.names[1]}."
    return DrawnPool(
        layout.kind, points, pixels, height, radius, gaps.min(), circle, caption.strip()
    )


def draw_pool(pool: Pool, colors: Colors) -> tuple[Drawing, str]:
    """A pool without labels, and a caption."""
    unknown = np.full(len(pool.points), UNKNOWN, np.int8)
    return _draw(pool, colors, unknown, [], None, ())


def draw_state(
    state: State, colors: Colors, query: int | None, marked: Collection[int] = ()
) -> tuple[Drawing, str]:
    """A pool with its answers, a ring round the ``query`` row, and a caption.

    Guesses show only where no label is proven, and never while a blind check may come.
    """
    pool, outcome = state.pool, state.outcome
    guessing = not state.learner.can.prove or state.settings.error_rate > 0
    labels = outcome.predictions if guessing and state.answers else outcome.labels
    if hides_guess(state):
        labels = np.full_like(labels, UNKNOWN)
    labels = labels[pool.first_row]
    asked = [int(point) for point in pool.point_of_row[list(state.said)] if point >= 0]
    labels[asked] = [c for row, c in state.said.items() if pool.point_of_row[row] >= 0]
    lit = None if query is None else int(pool.point_of_row[query])
    return _draw(pool, colors, labels, asked, lit, pool.point_of_row[list(marked)].tolist())


def _draw(
    pool: Pool,
    colors: Colors,
    labels: Labels,
    asked: list[int],
    query: int | None,
    marked: Collection[int],
) -> tuple[Drawing, str]:
    if pool.table is not None:
        return _draw_table(pool, pool.table, colors, {p: labels[p] for p in asked}, query)
    plot = plot_of(pool, [*asked, *marked, *([] if query is None else [query])])
    sheet, radius = Drawing("The pool", WIDTH, plot.height), plot.radius
    if plot.circle:
        x, y, size = plot.circle
        sheet.add("circle", cx=x, cy=y, r=size, fill="none", stroke=colors.border)
    elif plot.kind is PlotKind.LINE:
        sheet.line([(4, plot.height / 2), (WIDTH - 4, plot.height / 2)], colors.border)
    places, answered = (
        dict(zip(plot.points.tolist(), plot.pixels.tolist(), strict=True)),
        set(asked),
    )
    for point, (x, y) in sorted(places.items(), key=lambda item: item[0] in answered):
        label = int(labels[point])
        color = colors.neutral if label == UNKNOWN else colors.of_class(label)
        solid = point in answered
        size = max(radius, 4.5) if solid else radius
        opacity = 1 if solid else 0.22 if radius >= _NUMBERED_FROM else 0.5
        style: dict[str, str | float] = {"fill": color, "fill_opacity": opacity}
        style |= {"stroke": colors.surface} if solid else {}
        if label % 2 == 1 and label != UNKNOWN:  # Colour is never the only sign of a class.
            side = 1.8 * size
            sheet.add("rect", x=x - side / 2, y=y - side / 2, width=side, height=side, **style)
        else:
            sheet.add("circle", cx=x, cy=y, r=size, **style)
        if radius >= _NUMBERED_FROM:
            text = str(pool.first_row[point])
            ink = colors.surface if solid else colors.text
            sheet.text(x, y, text, min(12, 1.75 * radius / ems(text)), ink)
    rings = dict.fromkeys(marked, (colors.danger, 2.2, 1.1))
    rings |= {} if query is None else {query: (colors.accent, 6.0, 2.5)}
    for ringed, (color, gap, width) in rings.items():
        if ringed in places:
            x, y = places[ringed]
            sheet.add(
                "circle", cx=x, cy=y, r=radius + gap, fill="none", stroke=color, stroke_width=width
            )
    return sheet, plot.caption


def _draw_table(
    pool: Pool, table: Table, colors: Colors, answers: dict[int, int], query: int | None
) -> tuple[Drawing, str]:
    cells = table.matrix[:_MOST_ROWS, :_MOST_COLUMNS]
    rows, columns = cells.shape
    names = [shortened(name, 110) for name in (table.names or ())[:rows]]
    heads = [shortened(row_id(pool, column) or str(column), 110) for column in range(columns)]
    left, top = (8 + 10 * max(map(ems, texts), default=0) for texts in (names, heads))
    fits = table.take(np.arange(rows)).mistakes([(p, bool(c)) for p, c in answers.items()]) == 0
    sheet = Drawing("The table of hypotheses", left + 14 * columns, top + 14 * rows)
    for column, head in enumerate(heads):
        x, color = left + 14 * column + 6, colors.accent if column == query else colors.muted
        turn = f"translate({x + 3.5:.1f} {top - 4:.1f}) rotate(-90)"
        sheet.text(0, -3.5, head, 10, color, "start", bold=column == query, transform=turn)
    for row in range(rows):
        y, opacity = top + 14 * row, 1 if fits[row] else 0.25
        if names:
            sheet.text(left - 5, y + 6, names[row], 10, colors.muted, "end")
        for column, says in enumerate(cells[row]):
            fill = colors.positive if says else colors.border
            x = left + 14 * column
            sheet.add("rect", x=x, y=y, width=12, height=12, rx=2, fill=fill, fill_opacity=opacity)
    caption = "A row for each hypothesis, filled where it says yes."
    if cells.shape != table.matrix.shape:
        caption += f" Only the first {rows} hypotheses and {columns} queries are shown."
    return sheet, caption
