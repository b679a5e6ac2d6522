"""Scores a person's own queries against those of the greedy and the optimal tree."""

from dataclasses import dataclass

from algui.lab.targets import Oracle
from algui.progress import Progress, silent
from algui.search.analysis import whole_tree
from algui.search.tree import Queries, QueryTree
from algui.session import edits
from algui.session.state import State
from algui.spaces.base import AnySpace

SECONDS = 5.0
"""The longest search for the optimal tree."""


@dataclass(frozen=True)
class Rival:
    """How one tree fares against the opponent."""

    left: tuple[int, ...]
    """The labelings left, before the first answer and after each."""
    expected_queries: Queries

    @property
    def answers(self) -> int:
        return len(self.left) - 1


@dataclass(frozen=True)
class Rivals:
    """Both trees against one opponent."""

    greedy: Rival
    optimal: Rival
    proven: bool
    """If not, ``optimal`` is only the best tree that was found in time."""


def rivals(start: State, oracle: Oracle, progress: Progress = silent) -> Rivals:
    """Play both trees from a state without answers, whatever its strategy and stopping rules."""
    greedy = whole_tree(start.root, "greedy", progress=progress)
    optimal = whole_tree(start.root, "optimal", seconds=SECONDS, progress=progress)
    return Rivals(
        _follow(greedy.tree, start, oracle),
        _follow(optimal.tree, start, oracle),
        optimal.proven_optimal,
    )


def spaces_so_far(space: AnySpace) -> list[AnySpace]:
    """The version space before any answer, and after each of this space's answers."""
    return [space.given(space.answers[:length]) for length in range(len(space.answers) + 1)]


def greedy_moves(space: AnySpace) -> int:
    """How many of the queries so far split the mass as evenly as any could have."""
    before = spaces_so_far(space)[:-1]
    return sum(
        point in earlier.split.best()
        for earlier, (point, _) in zip(before, space.answers, strict=True)
    )


def _follow(tree: QueryTree, state: State, oracle: Oracle) -> Rival:
    node, left = 0, [int(tree.count[0])]
    while left[-1] > 1:
        row = int(state.pool.first_row[tree.point[node]])
        positive = bool(oracle(state, row))
        state = edits.answer(state, row, positive)
        node = int(tree.children[node, int(positive)])
        left.append(int(tree.count[node]))
    return Rival(tuple(left), tree.expected_queries)
