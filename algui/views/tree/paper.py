"""Figures of whole trees for papers: which trees, what they are called, and how large."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from algui.arrays import Bools
from algui.errors import InputError
from algui.files.items import row_id
from algui.pools.labelings import Table
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.search.analysis import DEFAULT_SECONDS, WholeTree, whole_tree
from algui.search.own_strategy import OwnStrategy, strategy_name
from algui.search.strategies import STRATEGIES
from algui.search.tree import NONE, Queries
from algui.session.state import State
from algui.views.colors import Colors
from algui.views.drawing.sheet import Drawing
from algui.views.drawing.tree import draw_trees
from algui.views.drawing.tree_fit import LEAST_WIDTH, MOST_NODES, MOST_WIDTH, Fit, LabeledTree, fit
from algui.views.tree.diagram import Diagram, NodeKind, shortened
from algui.views.tree.explored import steps_of

TREE_NAMES = (*STRATEGIES, "best-ties", "worst-ties")
"""The trees that can stand beside another."""
POINTS_PER = {"pt": 1.0, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72.0, "px": 0.75}

_LENGTH = re.compile(rf"\s*(\d+(?:[.,]\d*)?|\.\d+)\s*({'|'.join(POINTS_PER)})?\s*", re.IGNORECASE)
_QUERY_WIDTH, _LEAF_WIDTH = 130, 230


@dataclass(frozen=True, eq=False)
class TitledTree:
    """A whole tree, with its diagram and what a figure says of it."""

    whole: WholeTree
    diagram: Diagram
    title: str

    @property
    def caption(self) -> str:
        tree = self.whole.tree
        return f"{q_text(self.whole)}, worst case {tree.worst_queries}"


@dataclass(frozen=True, kw_only=True)
class PaperOptions:
    """The shape of a figure."""

    width: float | None = None
    """In points. None is as wide as the trees need."""
    depth: int | None = None
    """How many queries deep it is drawn. None is as deep as fits."""
    names: bool | None = None
    """Whether leaves are named. None names them if the hypotheses have names of their own."""


def parse_width(text: str) -> float:
    """A length such as "12cm" in points, which is also the unit of a bare number."""
    match = _LENGTH.fullmatch(text)
    if not match:
        raise InputError(f"{text!r} is no width. Write it as 12cm, 120mm, 5.5in, 345pt or 800px.")
    points = float(match[1].replace(",", ".")) * POINTS_PER[(match[2] or "pt").lower()]
    if not LEAST_WIDTH <= points <= MOST_WIDTH:
        hint = (
            ""
            if match[2]
            else f" A bare number means points; {match[1]}cm or {match[1]}in would not."
        )
        raise InputError(
            f"A figure is {LEAST_WIDTH:g} to {MOST_WIDTH:,g} pt wide, not {points:,g}.{hint}"
        )
    return points


def titled_tree(
    state: State,
    name: str | None = None,
    *,
    ties: str = "first",
    seconds: float = DEFAULT_SECONDS,
    progress: Progress = silent,
) -> TitledTree:
    """One of ``TREE_NAMES``, or else the tree of the state's strategy, from the first query on."""
    strategy = name or state.settings.strategy
    if name and name.endswith("-ties"):
        strategy, ties = "greedy", name.removesuffix("-ties")
    # A run of the optimal strategy follows the tree that is found without a time limit.
    limit = None if name is None and strategy == "optimal" else seconds
    whole = whole_tree(state.root, strategy, ties=ties, seconds=limit, progress=progress)
    title = tree_title(strategy)
    if strategy == "optimal" and not whole.proven_optimal:
        title = "Best found, not proven optimal"
    elif ties != "first":
        title += f", {ties} ties" + ("" if whole.ties_proven else " found")
    return TitledTree(whole, Diagram.of_tree(whole.tree, state.pool, state.settings), title)


def tree_title(strategy: str | OwnStrategy) -> str:
    return strategy.capitalize() if isinstance(strategy, str) else strategy_name(strategy)


def paper_figure(
    state: State, trees: Sequence[TitledTree], options: PaperOptions, colors: Colors
) -> tuple[Drawing, Fit]:
    """The trees side by side. The path of the state's answers stands out."""
    labeled = [labeled_tree(state, tree, options.names) for tree in trees]
    fitted = fit(labeled, options.width, options.depth)
    return draw_trees(fitted, colors, state.classes, colors.surface), fitted


def labeled_tree(state: State, tree: TitledTree, names: bool | None = None) -> LabeledTree:
    pool, diagram = state.pool, tree.diagram
    steps = [(int(pool.first_row[pool.point_of_row[row]]), said) for row, said in steps_of(state)]
    labels = node_labels(diagram, pool, state.root.table, names)
    current = diagram.follow(steps) if steps else NONE
    return LabeledTree(diagram, tree.title, tree.caption, labels, current)


def node_labels(
    diagram: Diagram, pool: Pool, table: Callable[[], Table], names: bool | None
) -> list[str]:
    """The names of the queries and, if wanted, of the leaves, as far as a figure can reach."""
    if names is None:
        names = pool.table is not None and pool.table.names is not None
    labelings = table() if names else None
    reaching = {0: np.arange(len(labelings or ()))}
    labels = []
    for node in range(min(len(diagram), MOST_NODES)):
        row, here = int(diagram.row[node]), reaching.pop(node, None)
        name = ""
        if row != NONE:
            own = row_id(pool, row) if pool.table is not None else ""
            name = shortened(own, _QUERY_WIDTH) or str(row)
        if labelings is not None and here is not None:
            for child in diagram.children(node):
                says = labelings.matrix[here, pool.point_of_row[row]]
                reaching[child] = here[says == diagram.label[child]]
            if diagram.kind[node] == NodeKind.LEAF:
                own = labelings.names[here[0]] if labelings.names else ""
                name = shortened(own or _positives(labelings[here[0]], pool), _LEAF_WIDTH)
        labels.append(name)
    return labels


def q_text(whole: WholeTree) -> str:
    """As in "Q = 352/58 = 6.069", or with "≈" if the prior's masses were sampled."""
    return q_of(whole.expected_queries, whole.tree.weights.sum(), exact=whole.exact)


def q_of(queries: Queries, total: int | float, *, exact: bool = True) -> str:
    """The fraction keeps the total weight below its bar, so that two trees' can be compared."""
    if not exact:
        return f"Q ≈ {float(queries):.2f}"
    decimal = f"{float(queries):.3f}".removesuffix(".000")
    if isinstance(queries, Fraction) and 1 < total < 10**6:
        return f"Q = {queries * int(total)}/{total} = {decimal}"
    return f"Q = {decimal}"


def _positives(labeling: Bools, pool: Pool) -> str:
    """The set of the positive rows, as in "{0–3, 7}"."""
    rows = pool.first_row[labeling]
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    parts = (f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return "{" + ", ".join(parts) + "}"
