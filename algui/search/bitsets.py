"""A table in the form that the exact searches work on: sets of labelings as Python integers."""

from collections.abc import Callable, Iterable
from itertools import compress
from operator import itemgetter

import numpy as np

from algui.arrays import Indices
from algui.pools.labelings import Table
from algui.search.bounds import whole_weights
from algui.search.grow import is_uniform
from algui.search.tree import NONE, QueryTree
from algui.spaces.base import FLOAT_TIE

Cut = tuple[int, int]
"""What a query does to a set: the lighter of its two sides, and that side's mass."""

_DIGITS_AS_BYTES = bytes.maketrans(b"01", b"\0\1")
_MASS = itemgetter(1)
_TIE = round(1 / FLOAT_TIE)


class Bitsets:
    """The labelings of a table as bits, so that a set of them is one integer.

    Masses are whole numbers, and the *cost* of a tree is its sum of masses times depths.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self.uniform = is_uniform(table)
        self._order, self._half = _mirror_order(table)
        matrix = table.matrix
        self.points = np.flatnonzero(matrix.any(axis=0) & ~matrix.all(axis=0))
        packed = np.packbits(matrix.T[self.points].take(self._order, 1), 1, bitorder="little")
        self.columns = [int.from_bytes(column.tobytes(), "little") for column in packed]
        """For each open point, the set that calls it positive."""
        self.everything = (1 << len(table)) - 1
        weights = whole_weights(table)
        self._weights = [weights[place] for place in self._order.tolist()]
        self.mass: Callable[[int], int] = int.bit_count if self.uniform else self._mass
        self.total = sum(weights)

    def weights(self, members: int) -> Iterable[int]:
        """The weights of a set's labelings."""
        return compress(self._weights, bin(members)[:1:-1].encode().translate(_DIGITS_AS_BYTES))

    def mirror(self, members: int) -> int:
        """The set with the classes swapped, which costs the same; itself if there is none."""
        upper = members >> self._half
        return upper | (members ^ upper << self._half) << self._half

    def cuts(self, members: int, total: int, sides: Iterable[int]) -> dict[int, int]:
        """The distinct cuts that ``sides`` make in a set of mass ``total``, in their order."""
        cuts = {}
        weigh = self.mass
        for side in sides:
            side &= members
            if side and side != members:
                mass = weigh(side)
                if mass + mass > total:
                    cuts[side ^ members] = total - mass
                else:
                    cuts[side] = mass
        return cuts

    def evenest(self, cuts: dict[int, int]) -> list[Cut]:
        """The cuts that the greedy rule may choose from, in their order."""
        top = max(cuts.values())
        if self.table.weights.dtype.kind == "f":
            top -= top // _TIE
        return [cut for cut in cuts.items() if cut[1] >= top]

    def tree(self, choose: Callable[[int, list[int]], int]) -> QueryTree:
        """Build a tree. ``choose`` gets a set and one side of each query, and picks a side."""
        points, counts = [], []
        order: list[int] = []
        asked = list(zip(self.points.tolist(), self.columns, strict=True))
        waiting = [(self.everything, asked)]
        while waiting:
            members, columns = waiting.pop()
            counts.append(members.bit_count())
            if counts[-1] == 1:
                points.append(NONE)
                order.append(members.bit_length() - 1)
                continue
            columns = [
                (p, side) for p, column in columns if 0 != (side := column & members) != members
            ]
            chosen = choose(members, [side for _, side in columns])
            point, positive = next(c for c in columns if c[1] in (chosen, chosen ^ members))
            points.append(point)
            waiting += [(positive, columns), (positive ^ members, columns)]
        return QueryTree(np.array(points), np.array(counts), self._order[order], self.table.weights)

    def _mass(self, members: int) -> int:
        return sum(self.weights(members))


def by_evenness(cuts: dict[int, int]) -> list[Cut]:
    """The cuts, the most even first."""
    return sorted(cuts.items(), key=_MASS, reverse=True)


def _mirror_order(table: Table) -> tuple[Indices, int]:
    """An order that puts each labeling half the table away from its opposite, and that distance.

    The distance is 0 unless every labeling has an opposite of the same weight.
    """
    matrix, half = table.matrix, len(table) // 2
    if len(table) % 2 == 0 and np.count_nonzero(matrix[:, 0]) == half:
        keys = np.packbits(matrix ^ matrix[:, :1], axis=1)
        order = np.lexsort((*keys.T, matrix[:, 0]))
        lower, upper = order[:half], order[half:]
        weights = table.weights
        if (keys[lower] == keys[upper]).all() and (weights[lower] == weights[upper]).all():
            return order, half
    return np.arange(len(table)), 0
