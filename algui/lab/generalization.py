"""How well labels generalize: the error on fresh points, for active and for passive learning."""

from dataclasses import dataclass

import numpy as np

from algui.arrays import UNKNOWN, Floats, Labels
from algui.errors import InputError, TooLargeError
from algui.geometry.separator import widest_margin
from algui.lab.targets import Target, play, random_target
from algui.pools.pool import Pool, per_pool
from algui.session.answer import Answer
from algui.session.state import State

TARGETS = 20
FEWEST_POINTS, MOST_POINTS = 20, 1_000

_PASSIVE_STEPS = 14


@dataclass(frozen=True, eq=False)
class Generalization:
    """Mean shares of wrong fresh points, over ``TARGETS`` hidden lines.

    Half of a pool's points may be asked about, and the other half are fresh. Both learners predict
    with the line of the widest margin between the labels that they know, asked or inferred.
    """

    labels: tuple[int, ...]
    """The numbers of answers at which the errors were taken. The last is the whole half."""
    active: Floats
    """With greedy queries. A run that has ended keeps its last error."""
    passive: Floats
    """With points in random order."""
    answers: float
    """The mean length of a greedy run."""

    @property
    def passive_at_equal_cost(self) -> float:
        """The passive error after as many answers as a greedy run takes."""
        return float(np.interp(self.answers, self.labels, self.passive))


@per_pool
def generalization(pool: Pool) -> Generalization:
    """Measure both learners on a pool in the plane."""
    count = len(pool.points)
    if not 1 <= len(pool.columns) <= 2 or count < FEWEST_POINTS:
        raise InputError(f"This needs at least {FEWEST_POINTS} points in the plane.")
    TooLargeError.check(count, MOST_POINTS, "points to measure generalization")
    points = np.random.default_rng(0).permutation(pool.points)
    half = count // 2
    whole, start = State(Pool(points)), State(Pool(points[:half]))
    steps = np.unique(np.geomspace(2, half, _PASSIVE_STEPS).round().astype(int)).tolist()
    active, passive, lengths = [], [], []
    for seed in range(TARGETS):
        truth = random_target(whole, seed).labels
        fresh = points[half:], truth[half:]
        run = list(play(start, Target(truth[:half])))
        answers = tuple(map(Answer, range(half), truth[:half].tolist()))
        active.append([_error(run[min(n, len(run)) - 1], *fresh) for n in steps])
        passive.append([_error(State(start.pool, answers=answers[:n]), *fresh) for n in steps])
        lengths.append(len(run))
    return Generalization(
        tuple(steps), np.mean(active, axis=0), np.mean(passive, axis=0), float(np.mean(lengths))
    )


def _error(state: State, fresh: Floats, truth: Labels) -> float:
    labels = state.outcome.labels
    known = labels != UNKNOWN
    line = widest_margin(state.pool.coordinates[known], labels[known])
    return float(np.mean((line.side(fresh) if line else labels[known][0]) != truth))
