"""Fits trees into a width with legible type: downwards, else sideways, else cut off."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algui.arrays import Floats
from algui.errors import InputError, TooLargeError
from algui.views.drawing.sheet import ems
from algui.views.tree.diagram import Diagram, NodeKind, Shown
from algui.views.tree.layout import tidy

# Sizes of type and of the page are in points.
SMALLEST_TYPE, USUAL_TYPE = 7.0, 9.0
LEAST_WIDTH, MOST_WIDTH = 100.0, 9_000.0
MOST_NODES = 4_000
_PAGE_HEIGHT = 600.0
_WIDTH_PER_TYPE = 60

# Sizes within a tree are in ems.
PILL, LEAF, TRIANGLE, BETWEEN_TREES = 1.2, 0.42, 0.9, 1.5
TEXT_LINE = 1.2
_GAP_ACROSS, _GAP_STACKED = 0.3, 0.06
_STEP_DOWN, _EDGE_SIDEWAYS = 3.0, 0.8


@dataclass(frozen=True, eq=False)
class LabeledTree:
    """A diagram, and all the words that go with it."""

    diagram: Diagram
    title: str
    caption: str
    labels: Sequence[str]
    """For each node that can be drawn: a query's name, or a leaf's name if it is to have one."""
    current: int = -1
    """The node whose path stands out."""


@dataclass(frozen=True, eq=False)
class Placed:
    """A tree's first levels in one direction. All lengths are in ems."""

    tree: LabeledTree
    depth: int
    sideways: bool
    numbers: bool
    """Whether the queries show their counts or masses too."""

    def __len__(self) -> int:
        return nodes_to(self.tree.diagram, self.depth)

    def is_cut(self, node: int) -> bool:
        diagram = self.tree.diagram
        return bool(diagram.depth[node] == self.depth and diagram.branches[node])

    def is_end(self, node: int) -> bool:
        """Whether the node is a leaf or a cut-off subtree. Those are marks; the rest are pills."""
        return self.is_cut(node) or self.tree.diagram.kind[node] == NodeKind.LEAF

    def texts(self, node: int) -> tuple[str, str]:
        """A node's name and its number. Either may be empty."""
        diagram, label = self.tree.diagram, self.tree.labels[node]
        if self.is_cut(node):
            return "", diagram.note(node)
        if diagram.kind[node] == NodeKind.LEAF:
            weighed = self.numbers and diagram.shown is Shown.MASS
            return label, diagram.note(node) if weighed else ""
        return label, diagram.note(node) if self.numbers or not label else ""

    @cached_property
    def sizes(self) -> Floats:
        """Each node's width and height."""
        return np.array([self._size(node) for node in range(len(self))])

    @cached_property
    def across(self) -> Floats:
        """Each node's centre within its level, from 0."""
        diagram, count = self.tree.diagram, len(self)
        branches = diagram.branches[:count] * (diagram.depth[:count] < self.depth)
        breadths = self.sizes[:, int(self.sideways)]
        gap = _GAP_STACKED if self.sideways else _GAP_ACROSS
        centres = tidy(diagram.first_child[:count], branches, breadths, gap)
        return np.asarray(centres - (centres - breadths / 2).min())

    @property
    def step(self) -> float:
        """The least distance between the starts of two levels."""
        before_last = nodes_to(self.tree.diagram, self.levels - 2)
        if not self.sideways:
            least = 2.2 if self.tree.diagram.of_classes else _STEP_DOWN
            return max(least, float(self.sizes[:before_last, 1].max(initial=0)) + 0.9)
        return float(self.sizes[:before_last, 0].max(initial=0)) + _EDGE_SIDEWAYS

    @property
    def levels(self) -> int:
        return min(self.depth + 1, self.tree.diagram.levels)

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The least width and height."""
        side = int(self.sideways)
        breadth = float((self.across + self.sizes[:, side] / 2).max())
        starts = self.tree.diagram.depth[: len(self)] * self.step
        length = float((starts + self.sizes[:, 1 - side]).max())
        return (length, breadth) if self.sideways else (breadth, length)

    def _size(self, node: int) -> tuple[float, float]:
        name, number = self.texts(node)
        if not self.is_end(node):
            return max(PILL, pill_width(name) + pill_width(number)), PILL
        mark = TRIANGLE if self.is_cut(node) else LEAF
        widths = [ems(text) + 0.3 for text in (name, number) if text]
        if not widths:
            return mark, mark
        if self.sideways:
            return mark + sum(widths), 1.1
        return max(mark, *widths), (PILL + mark) / 2 + TEXT_LINE * len(widths)


@dataclass(frozen=True)
class Fit:
    """Trees that share a direction, a depth and a type size."""

    trees: tuple[Placed, ...]
    type_size: float
    width: float

    @property
    def depth(self) -> int | None:
        """The level at which a tree is cut off; None if all are whole."""
        first = self.trees[0]
        return first.depth if any(t.tree.diagram.levels > t.depth + 1 for t in self.trees) else None


def pill_width(text: str) -> float:
    return max(PILL, 1.04 * ems(text) + 0.4) if text else 0


def nodes_to(diagram: Diagram, depth: int) -> int:
    """How many nodes lie at this depth or above it."""
    return int(np.searchsorted(diagram.depth, depth, "right"))


def fit(
    trees: Sequence[LabeledTree],
    width: float | None,
    depth: int | None,
    *,
    least_type: float = SMALLEST_TYPE,
    deepest: int | None = None,
    upright: bool = False,
) -> Fit:
    """Fit trees side by side into ``width`` points, or into the room that they need.

    Without a ``depth`` they are cut off where a page would not hold more, and with one they are as
    tall as they must be. ``deepest`` is a limit that need not be reached. If ``upright``, they
    never turn sideways.
    """
    bottom = max(tree.diagram.levels for tree in trees) - 1
    deepest = bottom if deepest is None else min(deepest, bottom)
    room = width or MOST_WIDTH
    largest = max(least_type, USUAL_TYPE, (width or 0) / _WIDTH_PER_TYPE)

    def attempt(levels: int, height: float) -> Fit | None:
        if max(nodes_to(tree.diagram, levels) for tree in trees) > MOST_NODES:
            return None
        for sideways in (False, True)[: 2 - upright]:
            for numbers in (True, False):
                placed = tuple(Placed(tree, levels, sideways, numbers) for tree in trees)
                wide, high = np.max([each.extent for each in placed], axis=0).tolist()
                wide = len(trees) * (wide + BETWEEN_TREES) - BETWEEN_TREES + 0.4
                size = min(largest, room / wide, height / high)
                if size >= least_type:
                    return Fit(placed, size, width or max(wide, 30) * size)
        return None

    def most_levels(height: float) -> int:
        return bisect_left(range(1, deepest + 1), True, key=lambda n: not attempt(n, height))

    if depth is not None:
        nodes = max(nodes_to(tree.diagram, depth) for tree in trees)
        TooLargeError.check(nodes, MOST_NODES, "nodes in a figure", "Use a smaller depth.")
        if found := attempt(min(depth, deepest), np.inf):
            return found
        raise InputError(
            f"{min(depth, deepest):,} levels do not fit into {room:.0f} pt with type of at least "
            f"{least_type:g} pt. Make the figure wider, or its depth at most {most_levels(np.inf)}."
        )
    page = max(_PAGE_HEIGHT * least_type / SMALLEST_TYPE, 1.3 * room)
    # A tree that is cut off anyway should not take a whole page.
    if found := attempt(deepest, page) or attempt(most_levels(0.8 * room), page):
        return found
    raise InputError(f"Not even the root fits into {room:.0f} pt. Make the figure wider.")
