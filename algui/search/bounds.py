"""Lower bounds on the Q of every tree, and Theorem 3's upper bound on greedy's."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

import numpy as np

from algui.arrays import Indices
from algui.pools.labelings import Table
from algui.progress import Progress, silent
from algui.search.grow import is_uniform, point_totals
from algui.search.tree import Queries


@dataclass(frozen=True)
class Bounds:
    """No tree for the table has a smaller Q than any of these."""

    entropy: float
    huffman: Queries
    """The optimum if every subset of the labelings could be asked about. At least the entropy."""
    lemma7: Queries
    """(1 − collision probability) / the largest shrinkage of any query."""

    @property
    def best(self) -> Queries:
        return max(self.huffman, self.lemma7)


def lower_bounds(table: Table, progress: Progress = silent) -> Bounds:
    """The three bounds, exact where the weights are."""
    weights = whole_weights(table)
    total = sum(weights)
    shares = [weight / total for weight in weights if weight]
    entropy = math.fsum(-share * math.log2(share) for share in shares if share)
    return Bounds(
        entropy, as_queries(table, huffman_cost(weights), total), _lemma7(table, progress)
    )


def guarantee(table: Table) -> float:
    """Theorem 3's factor, 4 ln(1 / least prior); infinite if a labeling has no weight."""
    weights = whole_weights(table)
    return 4 * (math.log(sum(weights)) - math.log(min(weights))) if all(weights) else math.inf


def format_bound(bound: Queries, places: int, *, up: bool) -> str:
    """A bound as a decimal that is still true: rounded up if it is an upper bound, else down."""
    scaled = Fraction(bound) * 10**places
    return f"{(math.ceil(scaled) if up else math.floor(scaled)) / 10**places:.{places}f}"


def format_range(low: Queries, high: Queries, places: int, between: str = "–") -> str:
    """A lower and an upper bound as decimals, each rounded so that it is still true."""
    return f"{format_bound(low, places, up=False)}{between}{format_bound(high, places, up=True)}"


def whole_weights(table: Table) -> list[int]:
    """Integers in exactly the proportions of the weights, even if those are floats."""
    if is_uniform(table):
        return [1] * len(table)
    weights: list[int] = table.weights.tolist()
    if table.weights.dtype.kind != "f":
        return weights
    ratios = [weight.as_integer_ratio() for weight in weights]
    scale = max(denominator for _, denominator in ratios)
    return [numerator * (scale // denominator) for numerator, denominator in ratios]


def as_queries(table: Table, cost: int, total: int) -> Queries:
    """Turn a sum of whole weights times depths into a Q of the table's kind."""
    total = total or 1
    return cost / total if table.weights.dtype.kind == "f" else Fraction(cost, total)


def cost_of(weights: Iterable[int], depths: Indices) -> int:
    """The sum of whole weights times their leaves' depths."""
    return sum(map(mul, weights, depths.tolist()))


def huffman_cost(weights: Iterable[int]) -> int:
    """The least sum of weights times depths of any binary tree with these leaves."""
    leaves = sorted(weights)
    end = sum(leaves) + 1
    merged = [end] * len(leaves)
    leaves.append(end)
    leaf = node = 0
    # Merged weights come out ascending, so two queues do the work of a heap.
    for place in range(len(merged) - 1):
        if leaves[leaf] <= merged[node]:
            weight = leaves[leaf]
            leaf += 1
        else:
            weight = merged[node]
            node += 1
        if leaves[leaf] <= merged[node]:
            merged[place] = weight + leaves[leaf]
            leaf += 1
        else:
            merged[place] = weight + merged[node]
            node += 1
    return sum(merged) - end


def balanced_cost(leaves: int) -> int:
    """The sum of leaf depths of a balanced tree: ``huffman_cost`` for weights of one."""
    depth = leaves.bit_length()
    return leaves * (depth + 1) - (1 << depth) if leaves else 0


def _lemma7(table: Table, progress: Progress) -> Queries:
    uniform = is_uniform(table)
    weights = np.ones(len(table), np.int64) if uniform else table.weights
    _, positive, negative = point_totals(
        table, np.arange(len(table)), lambda: progress(1), uniform=uniform
    )
    # Both are sums over pairs of labelings: those that differ, and those that one query splits.
    pairs = (weights[1:].astype(object) * np.cumsum(weights)[:-1].astype(object)).sum()
    parted = max(positive.astype(object) * negative.astype(object), default=0)
    return as_queries(table, pairs, parted)
