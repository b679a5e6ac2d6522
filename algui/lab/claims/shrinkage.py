"""Lemmas 6 and 7 and Corollary 8, on every set of labelings of small instances, in integers."""

from collections.abc import Callable

import numpy as np

from algui.arrays import Indices
from algui.lab.claims.claim import CaseResult, Claim, Instance, claim

_SPECS = ("circle,m=4", "claim4,n=16,k=4", "claim5,n=6")

Sides = tuple[Indices, Indices]
"""The lesser and the greater side of an inequality, with its denominators multiplied out."""


class _Subsets:
    """Arrays with a row for each set S of two or more labelings; the last is the whole class.

    With π(S) = ``mass`` / W, a query shrinks (S, π) by ``parted`` / (``mass`` W), and
    1 − CP(S) = ``distinct`` / ``mass``².
    """

    def __init__(self, instance: Instance) -> None:
        matrix, weights = instance.table.matrix, instance.table.weights
        members = np.arange(2 ** len(weights))[:, None] >> np.arange(len(weights)) & 1
        held = members[members.sum(axis=1) > 1] * weights
        self.mass = held.sum(axis=1, keepdims=True)
        self.distinct = self.mass**2 - (held**2).sum(axis=1, keepdims=True)
        self.parted = 2 * (held @ matrix) * (held @ ~matrix)
        """A column for each query."""
        trees = (instance.optimal, instance.greedy)
        self.cost = held @ np.column_stack([tree.depth[tree.leaf_of] for tree in trees])
        """Q(T, π on S) times ``mass``, with a column for each tree T."""


def lemma6() -> Claim:
    statement = "No query shrinks a set of labelings by more than it shrinks the whole class."
    return _checked(
        "Lemma 6", statement, lambda s: ((s.parted * s.mass[-1])[:-1], s.parted[-1] * s.mass[:-1])
    )


def lemma7() -> Claim:
    statement = (
        "If no query shrinks the class by more than Δ, every tree has a Q of at least "
        "π(S)(1 − collision probability) / Δ on each set S."
    )
    return _checked(
        "Lemma 7", statement, lambda s: (s.distinct * s.mass[-1], s.cost * s.parted[-1].max())
    )


def corollary8() -> Claim:
    statement = "Some query shrinks each set S by at least (1 − collision probability) / Q."
    return _checked(
        "Corollary 8",
        statement,
        lambda s: (s.distinct * s.mass, s.cost * s.parted.max(axis=1, keepdims=True)),
    )


def _checked(name: str, statement: str, sides: Callable[[_Subsets], Sides]) -> Claim:
    def on(spec: str) -> tuple[Instance, CaseResult]:
        instance = Instance(spec)
        lesser, greater = sides(_Subsets(instance))
        return instance, (
            "ratio of the sides at most 1",
            f"at most {(lesser / greater).max():.4g} over {len(lesser):,} sets",
            bool((lesser <= greater).all()),
        )

    return claim(name, statement, map(on, _SPECS))
