"""Whole query trees as scripts see them."""

from dataclasses import dataclass, field

from algui.arrays import Indices
from algui.display import Displayed
from algui.search.analysis import whole_tree
from algui.search.tree import NONE, Queries, QueryTree
from algui.session.state import State


class Node:
    """A place in a query tree."""

    def __init__(self, tree: QueryTree, rows: Indices, node: int = 0) -> None:
        self._tree, self._rows, self._node = tree, rows, node

    def __repr__(self) -> str:
        return f"<Node row={self.row} labelings={self.labelings}>"

    @property
    def row(self) -> int | None:
        """The row that is asked; None at a leaf."""
        point = self._tree.point[self._node]
        return None if point == NONE else int(self._rows[point])

    @property
    def labelings(self) -> int:
        """How many labelings reach the node."""
        return int(self._tree.count[self._node])

    @property
    def mass(self) -> float:
        """Their share of the root's mass."""
        return float(self._tree.mass[self._node])

    @property
    def shrinkage(self) -> float:
        """The mass that the query is expected to rule out."""
        return float(self._tree.shrinkage[self._node])

    @property
    def collision(self) -> float:
        """The chance that two labelings drawn here are the same."""
        return float(self._tree.collision[self._node])

    def child(self, positive: bool) -> "Node | None":
        """Where an answer leads; None at a leaf."""
        child = int(self._tree.children[self._node, int(bool(positive))])
        return None if child == NONE else Node(self._tree, self._rows, child)


@dataclass(frozen=True, kw_only=True, eq=False)
class Tree(Displayed):
    """A strategy's whole tree, and what is proven about it. Exact weights give fractions."""

    root: Node
    expected_queries: Queries
    worst_queries: int
    depths: Indices = field(repr=False)
    """How many queries each labeling needs, in the order of ``Session.labelings``."""
    lower_bound: Queries
    """No tree of any strategy has a smaller Q."""
    proven_optimal: bool
    proven_ties: bool
    """False if the search for the best or the worst ties ran out of time."""
    bounds: dict[str, Queries]
    """The lower bounds "entropy", "huffman" and "lemma7"."""
    guarantee: float
    """Theorem 3's bound on greedy's Q over the optimal Q."""
    exact: bool
    """False if the masses come from sampling, so that all of this holds only for the sample."""


def tree_of(state: State, *, ties: str, seconds: float | None) -> Tree:
    """The tree of the state's strategy, from its answers on."""
    whole = whole_tree(state.space, state.settings.strategy, ties=ties, seconds=seconds)
    tree, bounds = whole.tree, whole.bounds
    return Tree(
        root=Node(tree, state.pool.first_row),
        expected_queries=tree.expected_queries,
        worst_queries=tree.worst_queries,
        depths=tree.depth[tree.leaf_of],
        lower_bound=whole.lower_bound,
        proven_optimal=whole.proven_optimal,
        proven_ties=whole.ties_proven,
        bounds={"entropy": bounds.entropy, "huffman": bounds.huffman, "lemma7": bounds.lemma7},
        guarantee=whole.guarantee,
        exact=whole.exact,
    )
