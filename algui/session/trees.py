"""Query trees as scripts see them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from algui.arrays import Indices
from algui.display import Displayed
from algui.errors import InputError
from algui.pools.labelings import Weight, exact_weights
from algui.search.analysis import whole_tree
from algui.search.grow import tree_table
from algui.search.tree import NONE, Queries, QueryTree, mean_depth
from algui.session.state import State


class Node:
    """A place in a query tree.

    Attributes
    ----------
    row : int or None
        The row that is asked; None at a leaf.
    labelings : int
        How many labelings reach the node. A leaf of a tree of fixed depth may hold several.
    mass : float
        Their share of the root's mass.
    shrinkage : float
        The mass that the query is expected to rule out.
    collision : float
        The chance that two labelings drawn here are the same.
    """

    def __init__(
        self, tree: QueryTree, rows: Indices, node: int = 0, depth: int | None = None
    ) -> None:
        self._tree, self._rows, self._node, self._depth = tree, rows, node, depth
        self._is_leaf = tree.point[node] == NONE or tree.depth[node] == depth

    def __repr__(self) -> str:
        return f"<Node row={self.row} labelings={self.labelings}>"

    @property
    def row(self) -> int | None:
        """The row that is asked; None at a leaf."""
        return None if self._is_leaf else int(self._rows[self._tree.point[self._node]])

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
        return 0.0 if self._is_leaf else float(self._tree.shrinkage[self._node])

    @property
    def collision(self) -> float:
        """The chance that two labelings drawn here are the same."""
        return float(self._tree.collision[self._node])

    def child(self, positive: bool) -> "Node | None":
        """Follow an answer.

        Parameters
        ----------
        positive : bool
            The answer to this node's query.

        Returns
        -------
        Node or None
            Where that answer leads; None at a leaf.
        """
        if self._is_leaf:
            return None
        child = int(self._tree.children[self._node, int(bool(positive))])
        return Node(self._tree, self._rows, child, self._depth)


@dataclass(frozen=True, kw_only=True, eq=False)
class Tree(Displayed):
    """A strategy's tree, and what is proven about it. `Session.tree` returns one.

    Means are fractions if the prior's weights are exact, and otherwise floats.

    Attributes
    ----------
    root : Node
        The first query.
    expected_queries : Fraction or float
        Q, the mean number of queries under the prior.
    worst_queries : int
        The most queries that any labeling needs.
    depths : ndarray of int
        How many queries each labeling needs, in the order of `Session.labelings`.
    depth : int or None
        The most queries that the tree was allowed; None for a whole tree.
    expected_wrong : Fraction or float
        The mean number of wrong rows when each leaf guesses each row's likelier label. It is 0
        for a whole tree.
    lower_bound : Fraction or float
        No tree that identifies every labeling has a smaller Q.
    proven_optimal : bool
        Whether no tree has a smaller Q or, with a `depth`, a smaller `expected_wrong`.
    proven_ties : bool
        False if the search for the best or the worst ties ran out of time.
    bounds : dict
        The lower bounds "entropy", "huffman" and "lemma7".
    guarantee : float
        Theorem 3's bound on greedy's Q over the optimal Q.
    exact : bool
        False if the masses come from sampling, so that all of this holds only for the sample.
    """

    root: Node
    expected_queries: Queries
    worst_queries: int
    depths: Indices = field(repr=False)
    depth: int | None
    expected_wrong: Queries
    lower_bound: Queries
    proven_optimal: bool
    proven_ties: bool
    bounds: dict[str, Queries]
    guarantee: float
    exact: bool
    _state: State = field(repr=False)

    def expected_under(self, prior: str | Iterable[Weight]) -> Queries:
        """Give this tree's Q when the target is drawn from another prior.

        Parameters
        ----------
        prior : {"uniform", "volume", "margin"} or sequence of numbers
            A prior's name, or a weight for each labeling in the order of `Session.labelings`.
            After answers, give weights for the labelings that were left, or for all of them.

        Returns
        -------
        Fraction or float
            The mean number of queries. The tree itself does not change.
        """
        state, table = self._state, self._state.space.table()
        if isinstance(prior, str):
            other = tree_table(replace(state, settings=replace(state.settings, prior=prior)).space)
        elif not isinstance(prior, Iterable):
            raise InputError(f"A prior is a name or a list of weights, not {prior!r}.")
        else:
            given = list(prior)
            other = state.root.table() if len(given) == state.root.size else table
            other = replace(other, weights=exact_weights(given, len(other)))
        place = {labeling.tobytes(): index for index, labeling in enumerate(other.matrix)}
        weights = other.weights[[place[labeling.tobytes()] for labeling in table.matrix]]
        if not weights.any():
            raise InputError("This prior gives no weight to any labeling that fits the answers.")
        return mean_depth(weights, self.depths)


def tree_of(state: State, *, ties: str, seconds: float | None, depth: int | None = None) -> Tree:
    """The tree of the state's strategy, from its answers on."""
    strategy = state.settings.strategy
    whole = whole_tree(state.space, strategy, ties=ties, seconds=seconds, depth=depth)
    tree, bounds = whole.tree, whole.bounds
    return Tree(
        root=Node(tree, state.pool.first_row, depth=whole.depth),
        expected_queries=whole.expected_queries,
        worst_queries=int(np.max(whole.depths)),
        depths=whole.depths,
        depth=whole.depth,
        expected_wrong=whole.expected_wrong,
        lower_bound=whole.lower_bound,
        proven_optimal=whole.proven_optimal,
        proven_ties=whole.ties_proven,
        bounds={"entropy": bounds.entropy, "huffman": bounds.huffman, "lemma7": bounds.lemma7},
        guarantee=whole.guarantee,
        exact=whole.exact,
        _state=state,
    )
