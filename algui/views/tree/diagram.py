"""A tree that is ready to be drawn: its nodes, their numbers and their places. Free of Qt."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from algui.arrays import Bools, Floats, Indices
from algui.pools.pool import Pool
from algui.search.tree import NONE, QueryTree
from algui.views.tree.layout import least_spread, tidy

Step = tuple[int, bool]
"""An answer as the tree sees it: (row, positive)."""

# Lengths are in pixels, at a zoom of 1.
NODE_HEIGHT = 26
LEAF_SIZE = 16
_GAP = 12
_CHARACTER = 7.6
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class NodeKind(IntEnum):
    """What a node is."""

    QUERY = 0
    STUB = 1
    """Its query is not shown."""
    LEAF = 2
    """One labeling is left."""
    END = 3
    """Several are left, but nothing more is asked."""
    EMPTY = 4
    """None is left."""


@dataclass(eq=False, kw_only=True)
class Diagram:
    """Arrays per node, level by level from the left, so a positive answer leads to an even node."""

    kind: Indices
    row: Indices
    """The row that is asked, or ``NONE``. Just the nodes with a row have children."""
    count: Indices
    """How many labelings reach the node; ``NONE`` if that is unknown or means nothing."""
    exact: Bools
    mass: Floats
    """NaN where it is unknown, like the next two."""
    shrinkage: Floats
    collision: Floats
    first_child: Indices = field(init=False)
    """Where a negative answer leads. A positive one leads to the node after that."""
    parent: Indices = field(init=False)
    depth: Indices = field(init=False)
    width: Floats = field(init=False)
    x: Floats = field(init=False)
    least_spread: Floats = field(init=False)
    """How far ``x`` may be squeezed before the node, drawn in full, would touch a neighbour."""

    def __post_init__(self) -> None:
        inner = np.flatnonzero(self.row != NONE)
        self.first_child = np.full(len(self), NONE)
        self.first_child[inner] = 1 + 2 * np.arange(len(inner))
        self.parent = np.r_[NONE, np.repeat(inner, 2)]
        starts = [0]
        while starts[-1] < len(self):
            starts.append(1 + 2 * int(np.searchsorted(inner, starts[-1])))
        self.depth = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        self.width = np.full(len(self), float(LEAF_SIZE))
        for node in np.flatnonzero(self.kind != NodeKind.LEAF).tolist():
            lead = self.badge_width(node) + (14 if self.kind[node] == NodeKind.STUB else 0)
            self.width[node] = max(lead + 16 + _CHARACTER * len(self.note(node)), NODE_HEIGHT)
        self.x = tidy(self.first_child, self.width, _GAP)
        self.least_spread = least_spread(self.x, self.depth, self.width, _GAP / 3)
        self.left = float((self.x - self.width / 2).min())
        self.right = float((self.x + self.width / 2).max())
        self.heaviest: Floats = np.maximum.reduceat(np.nan_to_num(self.mass), starts[:-1])
        """Per level: the greatest mass."""

    @classmethod
    def of_tree(cls, tree: QueryTree, pool: Pool) -> "Diagram":
        """The diagram of a whole tree of this pool."""
        order = np.argsort(tree.depth, kind="stable")
        point = tree.point[order]
        return cls(
            kind=np.where(point == NONE, NodeKind.LEAF, NodeKind.QUERY),
            row=np.append(pool.first_row, NONE)[point],
            count=tree.count[order],
            exact=np.ones(len(tree), np.bool_),
            mass=tree.mass[order],
            shrinkage=np.where(point == NONE, np.nan, tree.shrinkage[order]),
            collision=tree.collision[order],
        )

    def __len__(self) -> int:
        return len(self.kind)

    @property
    def levels(self) -> int:
        return len(self.heaviest)

    def badge_width(self, node: int) -> float:
        """The part of a node that shows its row."""
        row = int(self.row[node])
        return 0 if row == NONE else max(NODE_HEIGHT - 4, 10 + _CHARACTER * len(str(row)))

    def note(self, node: int) -> str:
        """The number on a node: its count, or else its mass, with "≈" before an estimate."""
        count, mass, exact = int(self.count[node]), float(self.mass[node]), self.exact[node]
        if count != NONE:
            return f"{count:,}" if exact else f"≈{_rounded(count)}"
        return "…" if math.isnan(mass) else ("" if exact else "≈") + share(mass, 2)

    def ancestry(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def path(self, node: int) -> tuple[Step, ...]:
        """The answers that lead to a node."""
        return tuple((int(self.row[self.parent[n]]), n % 2 == 0) for n in self.ancestry(node)[1:])

    def follow(self, steps: Iterable[Step]) -> int:
        """The last node that answers reach while each is to the query of its turn."""
        node = 0
        for row, positive in steps:
            if row != self.row[node]:
                break
            node = int(self.first_child[node]) + positive
        return node


def share(value: float, digits: int = 3) -> str:
    """A share however small, as in "12.5%" and "3.1×10⁻⁷"."""
    if value >= 1e-4 or value <= 0:
        return f"{float(f'{100 * value:.{digits}g}'):g}%"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa}×10{str(int(exponent)).translate(_RAISED)}"


def _rounded(count: int) -> str:
    rounded = float(f"{count:.2g}")
    thousands = min(4, (len(f"{rounded:.0f}") - 1) // 3)
    return f"{rounded / 1000**thousands:g}{' kMBT'[thousands]}".strip()
