"""The lazy query tree: the run's path, and every branch that has been explored. Free of Qt."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from algui.arrays import Indices
from algui.search.tree import NONE
from algui.session import edits
from algui.session.state import State
from algui.spaces.build import prior_of
from algui.views.tree.diagram import Diagram, NodeKind, Shown, Step

_COLLISION_CELLS = 5_000_000


@dataclass(frozen=True)
class Reading:
    """The numbers of one version space. The defaults stand for unknown."""

    count: int = NONE
    exact: bool = True
    mass: float = math.nan
    collision: float = math.nan


@dataclass(eq=False)
class ExploredNode:
    """The place that some answers lead to."""

    parent: "ExploredNode | None" = None
    step: Step = (NONE, False)
    """The answer that leads here."""
    children: dict[Step, "ExploredNode"] = field(default_factory=dict)
    """For every row that was ever asked here, so that a branch returns with its query."""
    reading: Reading | None = None
    asked: int = NONE
    """The row that was last answered here."""
    opened: bool = False
    query: int | None = None
    """The strategy's row; ``NONE`` if it would ask nothing, and None until that is known."""

    def child(self, step: Step) -> "ExploredNode":
        if step not in self.children:
            self.children[step] = ExploredNode(self, step)
        return self.children[step]

    def path(self) -> tuple[Step, ...]:
        steps, node = [], self
        while node.parent:
            steps.append(node.step)
            node = node.parent
        return tuple(reversed(steps))


Task = tuple[ExploredNode, bool]
"""A node to be read, and whether its query is wanted too."""
Finding = tuple[ExploredNode, Reading, int | None]


class Explored:
    """Remembers branches for as long as the pool and the prior stay the same."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.root = self.current = ExploredNode()
        self.suggesting = True
        self.follow(state)

    def follow(self, state: State, *, suggesting: bool = True) -> None:
        """Move to a warm state. Unless ``suggesting``, no query of the strategy is shown."""
        old, self.state, self.suggesting = self.state, state, suggesting
        if state.root is not old.root:
            self.root = ExploredNode()
        elif _choices(state) != _choices(old):
            waiting = [self.root]
            while waiting:
                node = waiting.pop()
                node.query = None
                waiting += node.children.values()
        node = self.root
        for step in steps_of(state):
            node.asked = step[0]
            node = node.child(step)
        self.current = node
        node.opened, node.query = True, _query(state)

    def fold(self, node: ExploredNode) -> None:
        """Make a stub of a node that is off the run's path."""
        node.asked, node.opened = NONE, False

    def tasks(self) -> list[Task]:
        """What is still to be worked out, the deepest first, since that is in view and cheap."""
        tasks = []
        for node, row in self._shown():
            wants_query = self.suggesting and node.opened and row == NONE and node.query is None
            if wants_query or node.reading is None:
                tasks.append((node, wants_query))
        return tasks[::-1]

    def record(self, findings: Iterable[Finding]) -> None:
        for node, reading, query in findings:
            node.reading = reading
            if query is not None:
                node.query = query

    def diagram(self) -> tuple[Diagram, list[ExploredNode]]:
        """The tree as far as it is known, and the node behind each of the diagram's."""
        nodes, rows = map(list, zip(*self._shown(), strict=True))
        readings = [node.reading or Reading() for node in nodes]
        mass = np.array([reading.mass for reading in readings])
        shrinkage = np.full(len(nodes), np.nan)
        if not self.state.root.tolerant:
            both = mass[1::2] + mass[2::2]
            shrinkage[np.array(rows) != NONE] = 2 * mass[1::2] * mass[2::2] / (both + (both == 0))
        diagram = Diagram(
            kind=np.array(list(map(self._kind, nodes, rows, readings))),
            row=np.array(rows),
            count=np.array([reading.count for reading in readings]),
            exact=np.array([reading.exact for reading in readings]),
            mass=mass,
            shrinkage=shrinkage,
            collision=np.array([reading.collision for reading in readings]),
            shown=_shown_number(self.state),
            positive_first=self._answers[0],
        )
        return diagram, nodes

    @property
    def _answers(self) -> tuple[bool, bool]:
        """The answers that lead to a node's left child and to its right child."""
        return (True, False) if self.state.hypotheses == "thresholds" else (False, True)

    def _shown(self) -> list[tuple[ExploredNode, int]]:
        """The nodes, level by level, each with the row that it asks."""
        shown, answers = [(self.root, self._row(self.root))], self._answers
        for node, row in shown:
            if row != NONE:
                children = (node.child((row, positive)) for positive in answers)
                shown += [(child, self._row(child)) for child in children]
        return shown

    def _row(self, node: ExploredNode) -> int:
        if node.asked != NONE and node is not self.current:
            return node.asked
        return node.query if self.suggesting and node.opened and node.query is not None else NONE

    def _kind(self, node: ExploredNode, row: int, reading: Reading) -> NodeKind:
        if row != NONE:
            return NodeKind.QUERY
        if reading.exact and reading.count in (0, 1):
            return NodeKind.LEAF if reading.count else NodeKind.EMPTY
        ended = node.opened and node.query == NONE
        return NodeKind.END if ended or not self.suggesting else NodeKind.STUB


def origins(old: Sequence[Hashable], new: Sequence[Hashable]) -> Indices:
    """For each new node, its place among the old ones, or ``NONE``."""
    places = {node: place for place, node in enumerate(old)}
    return np.array([places.get(node, NONE) for node in new])


def steps_of(state: State) -> tuple[Step, ...]:
    """A state's path. Exceptions and random checks are no part of it, since they cut nothing."""
    return tuple((answer.row, answer.positive) for answer in state.learned)


def state_at(state: State, path: Sequence[Step]) -> State:
    """The state whose path is ``path``. The answers up to the parting stay just as they were."""
    kept = shared = 0
    for answer in state.answers:
        if not answer.exception and state.pool.point_of_row[answer.row] >= 0:
            if shared == len(path) or path[shared] != (answer.row, answer.positive):
                break
            shared += 1
        kept += 1
    if kept < len(state.answers):
        state = edits.rewind(state, kept)
    for row, positive in path[shared:]:
        state = edits.answer(edits.retract(state, row), row, positive)
    return state


def findings(state: State, tasks: Iterable[Task]) -> Iterator[Finding]:
    """Do the tasks. Each may take as long as a step of the run, and none changes a node."""
    for node, wants_query in tasks:
        there = state_at(state, node.path())
        yield node, node.reading or _read(there), _query(there) if wants_query else None


def _choices(state: State) -> object:
    """What a query depends on, besides the version space."""
    return state.settings, state.skips, {a.row for a in state.answers if a.exception}


def _query(state: State) -> int:
    query = state.outcome.query
    return NONE if query is None or state.outcome.checks else query


def _shown_number(state: State) -> Shown:
    if state.root.tolerant or state.root.size is None:
        return Shown.CHANCE
    return Shown.COUNT if prior_of(state.pool, state.settings.prior) == "uniform" else Shown.MASS


def _read(state: State) -> Reading:
    space = state.space
    if space.empty:
        return Reading(count=0, mass=0.0)
    size = space.size
    reading = Reading(exact=space.exact, mass=float(space.mass))
    if size is None:
        return reading
    if not space.tolerant:
        reading = replace(reading, count=size)
    if not space.tolerant and prior_of(state.pool, state.settings.prior) == "uniform":
        return replace(reading, collision=1 / size)
    if space.exact and size * len(state.pool.points) <= _COLLISION_CELLS:
        weights = space.table().weights
        if weights.any():
            return replace(reading, collision=float(((weights / weights.sum()) ** 2).sum()))
    return reading
