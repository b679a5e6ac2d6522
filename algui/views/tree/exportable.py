"""The whole trees that can be exported, built by name."""

from algui.progress import Progress
from algui.search.analysis import DEFAULT_SECONDS, whole_tree
from algui.search.tree import QueryTree
from algui.session.state import State

TREES = {
    "tree": "The current strategy's",
    "worst-ties": "Greedy's, with its worst ties",
    "best-ties": "Greedy's, with its best ties",
    "optimal": "The optimal one",
}
"""Each one's name for a file, and for a menu."""


def named_tree(state: State, name: str, progress: Progress) -> tuple[QueryTree, bool]:
    """One of ``TREES``, and False if the search for it ran out of time."""
    if name == "tree":
        return whole_tree(state.root, state.settings.strategy, progress=progress).tree, True
    if name == "optimal":
        whole = whole_tree(state.root, name, seconds=DEFAULT_SECONDS, progress=progress)
        return whole.tree, whole.proven_optimal
    whole = whole_tree(state.root, ties=name.removesuffix("-ties"), progress=progress)
    return whole.tree, whole.ties_proven
