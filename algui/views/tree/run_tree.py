"""A run's own tree with all its numbers, for figures and animations. It may take a while."""

from collections.abc import Hashable, Sequence

from algui.session.settings import SMOOTH
from algui.session.state import State
from algui.views.tree.class_tree import MOST_QUESTIONS, ClassTree
from algui.views.tree.diagram import Diagram
from algui.views.tree.explored import Explored, findings

Grown = tuple[Diagram, Sequence[Hashable], int]
"""A diagram, a lasting key for each of its nodes, and the current node."""


class RunTree:
    """Follows one run from state to state, under any class of hypotheses."""

    def __init__(self, state: State) -> None:
        self._tree = ClassTree(state) if state.hypotheses == SMOOTH else Explored(state)

    def at(self, state: State, asked: int | None) -> Grown:
        """The tree of a state in which this row is asked next."""
        tree = self._tree
        if isinstance(tree, ClassTree):
            tree.follow(state, asked)
            for question, task in tree.tasks(relearn=MOST_QUESTIONS):
                tree.record(question, task())
            return tree.diagram()
        tree.follow(state, suggesting=asked is not None or state.outcome.query is None)
        if asked is not None and not state.outcome.checks:
            tree.current.query = asked
        tree.record(findings(state, tree.tasks()))
        diagram, nodes = tree.diagram()
        return diagram, nodes, nodes.index(tree.current)


def run_tree(state: State, asked: int | None) -> Grown:
    return RunTree(state).at(state, asked)
