"""The pools and hypothesis classes that the paper constructs."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from algui.errors import InputError, TooLargeError
from algui.lab import generators
from algui.pools.labelings import Table, check_table_size, exact_weights
from algui.pools.pool import About, Pool, Shape

MAX_HYPOTHESES = 400_000


def figure1(m: int) -> Pool:
    """Thresholds on m points of a line."""
    return generators.line(m).replace(about=About(shape=Shape.LINE, hypotheses="thresholds"))


def sphere(m: int) -> Pool:
    """Figure 2(b): m points on the equator, and then m rows at the pole."""
    equator = np.pad(generators.circle(m).coordinates, ((0, 0), (0, 1)))
    return Pool(np.vstack([equator, np.tile([0, 0, 1], (m, 1))]), about=About(prior="uniform"))


def claim2(m: int, d: int) -> Pool:
    """Every labeling of m points that has exactly d positives."""
    if d > m:
        raise InputError(f"In the example claim2, d must be at most m, but {d} > {m}.")
    count = math.comb(m, d)
    TooLargeError.check(count, MAX_HYPOTHESES, f"ways to choose {d} of {m} points")
    check_table_size(count, m)
    matrix = np.zeros((count, m), bool)
    for labeling, positives in zip(matrix, combinations(range(m), d), strict=True):
        labeling[list(positives)] = True
    return Pool.of_table(Table.uniform(matrix), [f"x{point + 1}" for point in range(m)])


def claim4(n: int, k: int) -> Pool:
    """n hypotheses in k columns.

    The queries are the row intervals, then the columns, then the bisections of each column. The
    intervals may tie with the columns, so they stand first for greedy to take the paper's path.
    """
    if k >= n or n % k:
        raise InputError(f"In the example claim4, k must divide n and be smaller: not {k} of {n}.")
    rows = n // k
    check_table_size(n, n + rows - 1)
    column, row = np.divmod(np.arange(n), rows)
    queries = {_span("row", span): np.isin(row, span) for span in _prefixes(rows, k)}
    queries |= {f"column {c + 1}": column == c for c in range(k)}
    halves = {_span("row", span): np.isin(row, span) for span in _prefixes(rows, 2)}
    for c in range(k):
        queries |= {
            f"column {c + 1}, {name}": half & (column == c) for name, half in halves.items()
        }
    names = tuple(f"h({c + 1}, {r + 1})" for c in range(k) for r in range(rows))
    matrix = np.column_stack(list(queries.values()))
    return Pool.of_table(Table(matrix, np.ones(n, np.int64), names), [f"q({q})" for q in queries])


def claim5(n: int) -> Pool:
    """h0 with half of the mass, and two columns of n hypotheses whose weights halve.

    The queries q3 only tie with q1 and q2, so they stand first for greedy to take the paper's path.
    """
    column, level = np.r_[0, [1] * n, [2] * n], np.r_[0, 1 : n + 1, 1 : n + 1]
    matrix = np.column_stack([level[:, None] == np.arange(1, n + 1), column == 1, column == 2])
    halving = [2 ** (n - 1 - i) for i in range(1, n)] + [1]
    weights = exact_weights([2**n, *halving, *halving], 2 * n + 1)
    names = ("h0", *(f"h({c}, {i})" for c in (1, 2) for i in range(1, n + 1)))
    queries = [*(f"q(3, {i})" for i in range(1, n + 1)), "q1", "q2"]
    return Pool.of_table(Table(matrix, weights, names), queries)


def _prefixes(length: int, parts: int) -> Iterator[range]:
    """In preorder, the queries that keep cutting the first of so many parts off an interval."""
    waiting = [range(length)]
    while waiting:
        span = waiting.pop()
        if len(span) > 1:
            cut = -(-len(span) // parts)
            yield span[:cut]
            waiting += [span[cut:], span[:cut]]


def _span(noun: str, span: range) -> str:
    first, last = span[0] + 1, span[-1] + 1
    return f"{noun} {first}" if first == last else f"{noun}s {first} to {last}"
