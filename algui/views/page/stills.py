"""A page's fixed pictures: whole trees, the analysis, the dual view and charts."""

from collections.abc import Callable, Sequence

import numpy as np

from algui.errors import InputError
from algui.lab.duel import spaces_so_far
from algui.lab.generalization import generalization
from algui.lab.lessons.numbers import SEARCH_SECONDS
from algui.progress import Progress
from algui.search.analysis import Analysis, analyse
from algui.search.bounds import format_range
from algui.search.grow import tree_table
from algui.search.solve import Solution
from algui.session.state import State
from algui.spaces.base import AnySpace
from algui.views.drawing import charts
from algui.views.drawing.dual import draw_dual
from algui.views.drawing.markup import element, table
from algui.views.drawing.pool import draw_state
from algui.views.drawing.sheet import Drawing
from algui.views.drawing.tree import draw_trees
from algui.views.drawing.tree_fit import Fit, LabeledTree, fit
from algui.views.page.document import PAGE_COLORS
from algui.views.paper_layout import paper_boxes
from algui.views.ticks import power_ticks, whole_ticks
from algui.views.tree.paper import TitledTree, labeled_tree, node_labels, titled_tree
from algui.views.tree.run_tree import run_tree

_SIDE_WIDTH, _TYPE = 375.0, 7.5


def figure(sheet: Drawing, caption: str = "") -> str:
    return f"<figure>{sheet.svg()}{element('figcaption', caption) if caption else ''}</figure>"


def tree_still(state: State, tree: TitledTree) -> str:
    return _scrolled(fit([labeled_tree(state, tree)], _SIDE_WIDTH, None, least_type=_TYPE), state)


def pool_still(state: State, query: int | None, marked: Sequence[int]) -> str:
    sheet, caption = draw_state(state, PAGE_COLORS, query, marked)
    return figure(sheet, caption)


def _scrolled(fitted: Fit, state: State, kind: str = "") -> str:
    """As large as its type needs: a phone scrolls it, and does not shrink it."""
    drawing = draw_trees(fitted, PAGE_COLORS, state.classes).svg("pt")
    return f'<div class="scrolled {kind}" tabindex="0">{drawing}</div>'


class Stills:
    """Draws the views that a lesson's steps name, and remembers the slow searches."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._analyses: dict[AnySpace, Analysis] = {}

    def view(self, name: str, state: State, query: int | None) -> tuple[str, str]:
        """A heading and HTML; both are empty if the view does not apply to this state."""
        views: dict[str, tuple[str, Callable[[State, int | None], str]]] = {
            "tree": ("Query tree", self._run_tree),
            "whole tree": ("The whole query tree", self._whole_tree),
            "analysis": ("Analysis", self._analysis),
            "dual": ("Dual view", _dual),
            "scores": ("How each query splits the mass", _scores),
            "progress": ("Progress", _progress),
            "generalization": ("Error on fresh points", _generalization),
            "layout": ("The paper's figure", _layout),
        }
        if name not in views:
            return "", ""
        try:
            html = views[name][1](state, query)
        except InputError as error:
            html = element("p", str(error))
        return views[name][0], html

    def _run_tree(self, state: State, query: int | None) -> str:
        diagram, _, current = run_tree(state, query)
        labels = node_labels(diagram, state.pool, lambda: state.root.table(), names=False)
        tree = LabeledTree(diagram, "", "", labels, current)
        fitted = fit([tree], None, diagram.levels, upright=True)
        return _scrolled(fitted, state, "run")

    def _whole_tree(self, state: State, query: int | None) -> str:
        return tree_still(state, titled_tree(state, progress=self._progress))

    def _analysis(self, state: State, query: int | None) -> str:
        if state.root not in self._analyses:
            labelings = tree_table(state.root)
            found = analyse(labelings, seconds=SEARCH_SECONDS, progress=self._progress)
            self._analyses[state.root] = found
        analysis = self._analyses[state.root]
        ratio, proven = analysis.ratio, analysis.optimal.proven
        facts = [
            (
                "Greedy's mean number of answers, Q",
                f"{float(analysis.greedy.expected_queries):.2f}",
            ),
            ("With its best ties", _least(analysis.best_ties)),
            ("The optimal tree's Q", _least(analysis.optimal)),
            (
                "Greedy over the optimum",
                f"{ratio[0]:.3f}" if proven else format_range(*ratio, 3, " to "),
            ),
            ("Theorem 3 allows a factor of", f"{analysis.guarantee:.1f}"),
            ("Greedy's worst case", str(analysis.greedy.worst_queries)),
            ("Labelings", f"{analysis.labelings:,}"),
        ]
        return f'<div class="facts">{table(facts)}</div>'


def _least(solution: Solution) -> str:
    found = solution.tree.expected_queries
    return (
        f"{float(found):.2f}"
        if solution.proven
        else format_range(solution.lower_bound, found, 2, " to ")
    )


def _dual(state: State, query: int | None) -> str:
    caption = "The near half of the sphere. A circle for each point, and a cell for each labeling."
    return figure(draw_dual(state, PAGE_COLORS, query), caption)


def _scores(state: State, query: int | None) -> str:
    if not state.outcome.open.any():
        raise InputError("No query is open.")
    return figure(charts.draw_splits(state, PAGE_COLORS, query), "The most even splits come first.")


def _progress(state: State, query: int | None) -> str:
    if not state.learner.can.count:
        raise InputError("These labelings cannot be counted.")
    bits = np.log2([float(space.size or 1) for space in spaces_so_far(state.space)])
    curve = charts.DrawnCurve("labelings left", np.arange(len(bits)), bits)
    ticks = whole_ticks(max(1, len(bits) - 1), 8), power_ticks(max(1, bits[0]))
    return figure(charts.draw_curves("Labelings left", [curve], "answers", *ticks, PAGE_COLORS))


def _generalization(state: State, query: int | None) -> str:
    measured = generalization(state.pool)
    x, errors = np.log2(measured.labels), (100 * measured.active, 100 * measured.passive)
    curves = [
        charts.DrawnCurve(n, x, e) for n, e in zip(("active", "passive"), errors, strict=True)
    ]
    across = [tick for tick in power_ticks(x[-1]) if tick[0] >= x[0]]
    up = [(value, f"{text}%") for value, text in whole_ticks(max(1, np.max(errors)), 6)]
    return figure(charts.draw_curves("Error", curves, "answers", across, up, PAGE_COLORS))


def _layout(state: State, query: int | None) -> str:
    boxes = paper_boxes(state.pool)
    if boxes is None:
        raise InputError("Only the hypotheses of Claims 4 and 5 have this figure.")
    caption = "Area is mass. Grey boxes are ruled out."
    caption += " Those marked + say yes to the marked query." * (query is not None)
    return figure(charts.draw_boxes(state, boxes, PAGE_COLORS, query), caption)
