"""Unpruned searches and direct sums over tables, which share no code with algui.search."""

from fractions import Fraction
from functools import cache

import numpy as np
from hypothesis import strategies as st

from algui.pools.labelings import Table

WEIGHTS = {
    "equal": st.just(1),
    "small": st.integers(0, 3),
    "wide": st.integers(1, 1000),
    "huge": st.integers(1, 4).map(lambda n: 10**20 * n + n % 2),
    "floats": st.integers(0, 64).map(lambda n: n / 64),
}


@st.composite
def tables(draw, max_points=7, max_size=20):
    """Tables with every kind of weight, and some in which each labeling has its opposite."""
    width, size = draw(st.integers(1, max_points)), draw(st.integers(1, max_size))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    matrix = rng.random((size, width)) < draw(st.sampled_from([0.2, 0.5]))
    mirrored = draw(st.booleans())
    matrix = np.unique(matrix ^ matrix[:, :1] if mirrored else matrix, axis=0)
    kind = draw(st.sampled_from(list(WEIGHTS)))
    weights = draw(st.lists(WEIGHTS[kind], min_size=len(matrix), max_size=len(matrix)))
    weights[0] = weights[0] or 1
    if mirrored:
        matrix, weights = np.vstack([matrix, ~matrix]), weights * 2
    dtype = {"huge": object, "floats": np.float64}.get(kind, np.int64)
    return Table(matrix, np.array(weights, dtype))


def prior(table):
    weights = [Fraction(weight) for weight in table.weights.tolist()]
    total = sum(weights)
    return [weight / total for weight in weights]


def splits(table, members):
    """Each open point with its negative and its positive labelings."""
    for point, column in enumerate(table.matrix.T.tolist()):
        positive = tuple(h for h in members if column[h])
        if 0 < len(positive) < len(members):
            yield point, tuple(h for h in members if not column[h]), positive


def evenest(table, members, masses):
    scored = [
        (min(sum(masses[h] for h in side) for side in split[1:]), split)
        for split in splits(table, members)
    ]
    return [split for score, split in scored if score == max(scored)[0]]


def expected_queries(table, goal):
    """Q of the optimum, or of greedy with its first, best or worst ties, by trying every tree."""
    weights = [Fraction(weight) for weight in table.weights.tolist()]
    masses = [int(weight * 64) for weight in weights]

    @cache
    def cost(members):
        if len(members) == 1:
            return 0
        allowed = splits(table, members) if goal == "optimal" else evenest(table, members, masses)
        costs = [cost(negative) + cost(positive) for _, negative, positive in allowed]
        pick = {"first": lambda costs: costs[0], "worst": max}.get(goal, min)
        return sum(masses[h] for h in members) + pick(costs)

    return Fraction(cost(tuple(range(len(table)))), sum(masses))


def check_tree(tree, table, *, greedy=False):
    """Walk every labeling to a leaf of its own, and return Q."""
    depths, reach = [], {}
    for h, labeling in enumerate(table.matrix):
        node, depth = 0, 0
        while tree.point[node] >= 0:
            reach.setdefault(node, []).append(h)
            node, depth = tree.children[node, int(labeling[tree.point[node]])], depth + 1
        assert tree.labeling[node] == h
        depths.append(depth)
    masses = prior(table)
    for node, members in reach.items():
        assert tree.count[node] == len(members)
        assert not greedy or tree.point[node] in [s[0] for s in evenest(table, members, masses)]
    return sum(mass * depth for mass, depth in zip(masses, depths, strict=True))
