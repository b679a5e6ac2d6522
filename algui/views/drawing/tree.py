"""Draws trees with a heading and a key. Answers differ by their dashes too, so grey will do."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from algui.views.colors import Colors
from algui.views.drawing.sheet import Drawing, ems
from algui.views.drawing.tree_fit import (
    BETWEEN_TREES,
    LEAF,
    PILL,
    TEXT_LINE,
    TRIANGLE,
    Fit,
    Placed,
    pill_width,
)
from algui.views.tree.diagram import NodeKind, Shown, shortened

_LINE, _BORDER = 1.4, 0.2
_MOST_STRETCH, _LONGEST_STEP = 2.5, 6.5
_SYMBOL = 2.0
_CLASS_NAME_WIDTH = 110

_Symbol = Callable[[float, float], None]


def draw_trees(fit: Fit, colors: Colors, classes: Sequence[str], background: str = "") -> Drawing:
    """The trees from left to right, above one key. Lengths are in points."""
    title = " beside ".join(placed.tree.title for placed in fit.trees)
    sheet = Drawing(title or "Query tree", fit.width, 0, background)
    pen, count = _Pen(sheet, colors, fit.type_size), len(fit.trees)
    whole = fit.width / fit.type_size - 2 * _BORDER
    room = (whole + BETWEEN_TREES) / count - BETWEEN_TREES
    lefts = [_BORDER + place * (room + BETWEEN_TREES) for place in range(count)]
    pairs = list(zip(fit.trees, lefts, strict=True))
    top = max(pen.heading(placed, left, room) for placed, left in pairs)
    # One distance between levels, so that depths can be compared across the trees.
    step = min(_step(placed, room) for placed in fit.trees)
    bottom = max(
        pen.tree(placed, left, top, room, max(step, placed.step)) for placed, left in pairs
    )
    sheet.height = (pen.key(fit, classes, bottom + 1.3, whole) + _BORDER) * fit.type_size
    return sheet


def _step(placed: Placed, room: float) -> float:
    if not placed.sideways:
        return placed.step
    return min(_LONGEST_STEP, placed.step + (room - placed.extent[0]) / max(1, placed.levels - 1))


class _Pen:
    """Draws the parts of a tree's figure. It takes lengths in ems, and writes them in points."""

    def __init__(self, sheet: Drawing, colors: Colors, size: float) -> None:
        self._sheet, self._colors, self._size = sheet, colors, size

    def heading(self, placed: Placed, left: float, room: float) -> float:
        """Write the title and the caption, and return the y at which the tree may begin."""
        y = _BORDER
        for text, bold in ((placed.tree.title, True), (placed.tree.caption, False)):
            for line in _wrapped(text, room / (1.08 if bold else 1)):
                self._write(left + room / 2, y + _LINE / 2, line, bold=bold)
                y += _LINE
        return y + 0.5

    def tree(self, placed: Placed, left: float, top: float, room: float, step: float) -> float:
        """Draw the edges and the nodes, and return the y of the tree's bottom."""
        diagram, sizes, count = placed.tree.diagram, placed.sizes, len(placed)
        along = diagram.depth[:count] * step
        if placed.sideways:
            spare = room - (along + sizes[:, 0]).max()
            x, y = left + spare / 2 + along + sizes[:, 0] / 2, top + placed.across
            starts, ends = np.c_[x + sizes[:, 0] / 2, y], np.c_[x - sizes[:, 0] / 2, y]
            bottom = top + placed.extent[1]
        else:
            centres = placed.across * min(_MOST_STRETCH, room / placed.extent[0])
            used = (centres - sizes[:, 0] / 2).min() + (centres + sizes[:, 0] / 2).max()
            x, y = left + (room - used) / 2 + centres, top + along + PILL / 2
            starts, ends = np.c_[x, y + PILL / 2], np.c_[x, y - PILL / 2]
            bottom = top + float((along + sizes[:, 1]).max())
        taken = set(diagram.ancestry(placed.tree.current)) if placed.tree.current >= 0 else set()
        for node in range(1, count):
            end = ends[node]
            if placed.is_end(node) and not placed.sideways:
                end = np.array([x[node], y[node] - (TRIANGLE if placed.is_cut(node) else LEAF) / 2])
            label = int(diagram.label[node])
            dashed = label == 0 and not diagram.of_classes
            self._edge(starts[diagram.parent[node]], end, label, dashed, heavy=node in taken)
        for node in range(count):
            if placed.is_end(node):
                self._end(placed, node, x[node], y[node])
            else:
                self._pill(x[node], y[node], *placed.texts(node), lit=node == placed.tree.current)
        return bottom

    def key(self, fit: Fit, classes: Sequence[str], y: float, room: float) -> float:
        """Draw the key in centred lines, and return the y of its bottom."""
        lines: list[list[tuple[_Symbol, float, str]]] = [[]]
        for entry in self._entries(fit, classes):
            if lines[-1] and _key_width([*lines[-1], entry]) > room:
                lines.append([])
            lines[-1].append(entry)
        for line in lines:
            x = _BORDER + max(0, room - _key_width(line)) / 2
            for symbol, width, text in line:
                symbol(x + width / 2, y)
                for place, part in enumerate(_wrapped(text, room - width - 0.4)):
                    y += _LINE * (place > 0)
                    self._write(x + width + 0.4, y, part, "start", muted=True)
                x += width + ems(text) + 1.4
            y += _LINE + 0.2
        return y - _LINE / 2

    def _entries(self, fit: Fit, classes: Sequence[str]) -> Iterator[tuple[_Symbol, float, str]]:
        first = fit.trees[0]
        diagram = first.tree.diagram
        if diagram.of_classes:
            yield (
                lambda x, y: self._pill(x, y, "i", ""),
                PILL,
                "question, then its likeliest classes",
            )
            return
        if first.numbers:
            yield lambda x, y: self._pill(x, y, "i", "n"), 2 * PILL, f"query, and {diagram.shown}"
        else:
            yield lambda x, y: self._pill(x, y, "i", ""), PILL, "query"
        for label, name in enumerate(classes):

            def edge(x: float, y: float, label: int = label) -> None:
                self._edge((x - _SYMBOL / 2, y), (x + _SYMBOL / 2, y), label, label == 0)

            yield edge, _SYMBOL, shortened(name, _CLASS_NAME_WIDTH)
        if any((t.tree.diagram.kind[: len(t)] == NodeKind.LEAF).any() for t in fit.trees):
            yield self._leaf, LEAF, "one labeling"
        if fit.depth is not None:
            what = "mass" if diagram.shown is Shown.MASS else "number of labelings"
            text = f"subtree below depth {fit.depth}, and its {what}"
            yield lambda x, y: self._triangle(x, y, first.sideways), TRIANGLE, text

    def _edge(
        self,
        start: Sequence[float],
        end: Sequence[float],
        label: int,
        dashed: bool,
        *,
        heavy: bool = False,
    ) -> None:
        size, colors = self._size, self._colors
        style = {"stroke_dasharray": f"{0.26 * size:.2f} {0.16 * size:.2f}"} if dashed else {}
        color = colors.neutral if label < 0 else colors.of_class(label)
        width = size * (0.22 if heavy else 0.085)
        self._sheet.line((np.array([start, end]) * size).tolist(), color, width, **style)

    def _pill(self, x: float, y: float, name: str, number: str, *, lit: bool = False) -> None:
        colors, named, numbered = self._colors, pill_width(name), pill_width(number)
        left = x - (named + numbered) / 2
        if number:
            self._box(left, y, named + numbered, colors.surface, colors.accent if lit else "")
            self._write(
                left + named + numbered / 2 - 0.05 * bool(name), y, number, muted=bool(name)
            )
        if name:
            self._box(left, y, named, colors.border, colors.accent if lit else "")
            self._write(left + named / 2, y, name, bold=True)

    def _box(self, left: float, y: float, width: float, fill: str, stroke: str) -> None:
        size, lit = self._size, stroke == self._colors.accent
        self._sheet.add(
            "rect",
            x=left * size,
            y=(y - PILL / 2) * size,
            width=width * size,
            height=PILL * size,
            rx=PILL / 2 * size,
            fill=fill,
            stroke=stroke or self._colors.neutral,
            stroke_width=size * (0.16 if lit else 0.05),
        )

    def _end(self, placed: Placed, node: int, x: float, y: float) -> None:
        cut, (name, number) = placed.is_cut(node), placed.texts(node)
        mark = TRIANGLE if cut else LEAF
        if placed.sideways:
            x += (mark - placed.sizes[node, 0]) / 2
        if cut:
            self._triangle(x, y, placed.sideways)
        else:
            self._leaf(x, y)
        after, below = x + mark / 2 + 0.3, y + mark / 2 + 0.7
        for text, muted in ((name, False), (number, True)):
            if text and placed.sideways:
                self._write(after, y, text, "start", muted=muted)
                after += ems(text) + 0.3
            elif text:
                self._write(x, below, text, muted=muted)
                below += TEXT_LINE

    def _leaf(self, x: float, y: float) -> None:
        left, top, side = (np.array([x - LEAF / 2, y - LEAF / 2, LEAF]) * self._size).tolist()
        self._sheet.add("rect", x=left, y=top, width=side, height=side, fill=self._colors.good)

    def _triangle(self, x: float, y: float, sideways: bool) -> None:
        corners = np.array([[0, -1], [1, 1], [-1, 1]])[:, :: -1 if sideways else 1] * TRIANGLE / 2
        points = " ".join(f"{a:.2f},{b:.2f}" for a, b in (corners + np.r_[x, y]) * self._size)
        self._sheet.add("polygon", points=points, fill=self._colors.neutral)

    def _write(
        self,
        x: float,
        y: float,
        text: str,
        anchor: str = "middle",
        *,
        bold: bool = False,
        muted: bool = False,
    ) -> None:
        color = self._colors.muted if muted else self._colors.text
        self._sheet.text(x * self._size, y * self._size, text, self._size, color, anchor, bold=bold)


def _key_width(entries: Sequence[tuple[_Symbol, float, str]]) -> float:
    return sum(width + ems(text) + 1.4 for _, width, text in entries) - 1


def _wrapped(text: str, room: float) -> list[str]:
    lines: list[str] = []
    for word in text.split(" ") if text else ():
        if lines and ems(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
