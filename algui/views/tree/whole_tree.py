"""Work on whole trees, in a form that can be sent to a process. Free of Qt."""

from collections.abc import Iterable
from dataclasses import dataclass

from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.search.analysis import Analysis, analyse, whole_tree
from algui.search.grow import check_tree, tree_table
from algui.search.tree import Queries, QueryTree
from algui.session.state import State
from algui.views.tree.diagram import Diagram
from algui.workers import Reporter


@dataclass(frozen=True)
class Drawn:
    """A whole tree's diagram, and its Q."""

    diagram: Diagram
    expected_queries: Queries


def bare(state: State) -> State:
    """A warm state's pool and settings alone, light enough to send to a process.

    Refuses at once what has no whole tree, so that a million points are never sent.
    """
    check_tree(state.root)
    return State(state.pool.replace(items=None), state.settings)


def build_whole(state: State, progress: Progress = silent) -> QueryTree:
    """The tree that the state's strategy follows from the start, for every target."""
    return whole_tree(state.root, state.settings.strategy, progress=progress).tree


def draw_whole(state: State, progress: Progress = silent) -> Drawn:
    tree = build_whole(state, progress)
    return Drawn(Diagram.of_tree(tree, state.pool, state.settings), tree.expected_queries)


def analyse_pool(state: State, seconds: float, progress: Progress = silent) -> Analysis:
    """Greedy against the optimum, from the start."""
    return analyse(tree_table(state.root), seconds=seconds, progress=progress)


def search_pool(state: State, seconds: float, start: Analysis, report: Reporter) -> Analysis:
    """Improve on an analysis, and hand over what is found on the way."""
    table = tree_table(state.root)
    return analyse(table, seconds=seconds, start=start, on_round=report.partial, progress=report)


def diagrams(trees: Iterable[QueryTree], pool: Pool, progress: Progress = silent) -> list[Diagram]:
    return [Diagram.of_tree(tree, pool) for tree in trees]


def is_quick(state: State) -> bool:
    """Whether the greedy tree takes less time to build than a process takes to start."""
    size = state.root.size
    return size is not None and size * len(state.pool.points) <= 250_000
