"""Orders a state's labelings for the Labelings panel, and says how each thumbnail is drawn."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algui.arrays import Bools, Indices
from algui.errors import InputError, TooLargeError
from algui.gui.canvas import marks, pens, plane
from algui.gui.core.theme import Theme, faded
from algui.pools.labelings import Labelings, Table
from algui.progress import Progress
from algui.session.state import State
from algui.views.canvas.lines import MAX_SKETCHED_POINTS, sketched_line
from algui.views.canvas.placement import Placement, PlotKind, lay_out
from algui.views.canvas.scene import Mark
from algui.views.canvas.viewport import Viewport
from algui.views.wording import amount, counted, percent

MAX_LISTED = 300_000

_MOST_DOTS = 120
_MOST_CELLS = 900


@dataclass(frozen=True, eq=False)
class Listing:
    """Labelings ranked by how many answers they disagree with. A *place* is such a rank."""

    state: State
    layout: Placement
    labelings: Labelings
    order: Indices
    mistakes: Indices
    """By place."""
    whole: bool
    """Whether those that are ruled out are listed too."""

    def __len__(self) -> int:
        return len(self.order)

    def __getitem__(self, place: int) -> Bools:
        return self.labelings[self.order[place]]

    @cached_property
    def fitting(self) -> int:
        return int(np.count_nonzero(self.mistakes == 0))

    def find(self, labeling: Bools) -> int | None:
        """The place of a labeling, if it is listed."""
        places = np.arange(len(self))
        for points in np.array_split(np.arange(len(labeling)), min(32, 1 + len(labeling) // 8)):
            agree = self.labelings.cells(self.order[places], points) == labeling[points]
            places = places[agree.all(axis=1)]
        return int(places[0]) if len(places) else None

    def summary(self) -> str:
        if not self.state.space.answers:
            return f"All {counted(len(self), 'labeling')}. Click one to see it on the canvas."
        if not self.whole:
            return f"{counted(len(self), 'labeling')} left. Those ruled out are too many to list."
        rest = "less likely" if self.state.space.tolerant else "ruled out"
        return f"{self.fitting:,} of {len(self):,} fit every answer. The faded ones are {rest}."

    def describe(self, place: int) -> str:
        index, table, mistakes = self.order[place], self.labelings, int(self.mistakes[place])
        parts = [f"{counted(int(self[place].sum()), 'point')} positive"]
        if isinstance(table, Table):
            parts[:0] = [table.names[index]] if table.names else []
            parts.append(
                f"{percent(table.weights[index] / table.weights.sum())} of the mass listed"
            )
        parts.append(f"disagrees with {counted(mistakes, 'answer')}" if mistakes else "still fits")
        return " · ".join(parts)

    def sketch(self, painter: QPainter, theme: Theme, place: int, side: float) -> None:
        """Paint a labeling into the square from the origin to (side, side)."""
        if self.layout.kind is PlotKind.MATRIX:
            _sketch_cells(painter, theme, self[place], side)
            return
        air = side / 8
        view = Viewport.fitting(self.layout.box, (side, side), (air,) * 4, equal=self.layout.equal)
        labeling = self[place]
        if self.layout.editable and len(labeling) <= MAX_SKETCHED_POINTS:
            _sketch_line(painter, theme, view, self.layout, labeling)
        shown = slice(None, None, 1 + len(labeling) // _MOST_DOTS)
        kinds = labeling[shown] + np.uint8(Mark.INFERRED_NEGATIVE)
        radius = float(np.clip(0.16 * side / math.sqrt(max(1, len(kinds))), 1.3, 3))
        marks.draw_marks(painter, theme, kinds, view.pixels(self.layout.points[shown]), radius)


def list_labelings(state: State, earlier: Listing | None, progress: Progress) -> Listing:
    """Every labeling if they are few enough, or else those that are left.

    What an ``earlier`` listing of the same pool has worked out is used again.
    """
    root, space = state.root, state.space
    whole = root.size is not None and root.size <= MAX_LISTED
    if not whole and space.empty:
        raise InputError("No labeling fits the answers.")
    if not whole and (space.size is None or space.size > MAX_LISTED):
        left = "" if space.size is None else f": {amount(space.size, space.exact)} are left"
        soon = "" if space.size is None or space.tolerant else " They appear after more answers."
        raise TooLargeError(f"There are too many labelings to list{left}.{soon}")
    if earlier is not None and earlier.whole and earlier.state.root is root:
        layout, labelings = earlier.layout, earlier.labelings
    else:
        layout, labelings = lay_out(state.pool), (root if whole else space).labelings(progress)
    mistakes = labelings.mistakes(space.answers if whole or space.tolerant else ())
    order = np.argsort(mistakes, kind="stable")
    return Listing(state, layout, labelings, order, mistakes[order], whole)


def _sketch_line(
    painter: QPainter, theme: Theme, view: Viewport, layout: Placement, labeling: Bools
) -> None:
    separator = sketched_line(layout, labeling)
    if separator is None:
        shade = faded(theme.of_class(bool(labeling.any())), plane.SHADE)
        painter.fillRect(QRectF(0, 0, *view.size), shade)
        return
    line = view.unit_line(separator.normal, separator.offset)
    plane.draw_sides(painter, theme, view, line)
    plane.draw_lines(painter, view, line[None], pens.pen(theme.muted, 1.2))


def _sketch_cells(painter: QPainter, theme: Theme, labeling: Bools, side: float) -> None:
    """A table's row, wrapped like text. In a long one, a cell is positive if any of its run is."""
    run = 1 + len(labeling) // _MOST_CELLS
    cells = np.logical_or.reduceat(labeling, np.arange(0, len(labeling), run))
    across = math.ceil(math.sqrt(len(cells)))
    size = 0.84 * side / max(1, across)
    top = (side - math.ceil(len(cells) / max(1, across)) * size) / 2
    colors = faded(theme.negative, 0.22), faded(theme.positive, 0.9)
    for index, positive in enumerate(cells.tolist()):
        row, column = divmod(index, across)
        cell = QRectF(0.08 * side + column * size, top + row * size, 0.9 * size, 0.9 * size)
        painter.fillRect(cell, colors[positive])
