"""What some answers imply in many dimensions, by linear feasibility programs.

An answer is a unit vector z, and a separator w fits it if z·w > 0. By Gordan's theorem, nothing
fits a set of answers exactly when the origin lies in their convex hull. SciPy's non-negative least
squares finds the evidence either way, many times faster than its simplex.

A result in floats is trusted only if it holds by more than rounding could explain. The rest is
decided again in integers, unless that would take more than about a second.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from algui.arrays import Bools, Floats, Indices
from algui.geometry.simplex import ConeTest, Integers, decide, estimated_cost
from algui.spaces.frame import blocks
from algui.spaces.gaussian import Gaussian

_TINY = 1e-12
_WORK = 5e9
"""Roughly how many operations a search may spend on making a correct result smaller."""
_WORK_TO_START = 2e6
_EXACT_EFFORT = 1e9
_FEW_ANSWERS = 100
_TRIES_AMONG_MANY = 8


@dataclass(frozen=True, eq=False)
class SignedPoints:
    """Points of a pool, each negated if it is called negative."""

    floats: Floats
    """Unit vectors, each within ``error`` of the true direction, a product's rounding included."""
    error: float
    points: Indices
    positive: Bools
    integer_vector: Callable[[int], list[int]]

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, places: Indices | slice) -> "SignedPoints":
        floats, points, positive = self.floats[places], self.points[places], self.positive[places]
        return replace(self, floats=floats, points=points, positive=positive)

    def __neg__(self) -> "SignedPoints":
        return replace(self, floats=-self.floats, positive=~self.positive)

    def integers(self) -> Integers:
        """The exact vectors. They are in the input's units, so they do not mix with the floats."""
        vectors = np.array(list(map(self.integer_vector, self.points.tolist())), object)
        vectors[~self.positive] *= -1
        return vectors


@dataclass(frozen=True, eq=False)
class NearestPoint:
    """The point of some answers' convex hull that is nearest to the origin."""

    point: Floats
    """Unless this is the origin, it is the separator with the widest margin."""
    support: Indices
    """The answers that it is a weighted mean of. Each of them is needed."""

    @property
    def at_origin(self) -> bool:
        """Whether the point is the origin as far as floats can tell. This is not a proof."""
        return bool(np.linalg.norm(self.point) <= _TINY)


def nearest(answers: Floats) -> NearestPoint:
    """The point of the answers' convex hull that is nearest to the origin."""
    from scipy.optimize import nnls

    system = np.vstack([answers.T, np.ones(len(answers))])
    target = np.zeros(len(system))
    target[-1] = 1
    weights = nnls(system, target, maxiter=100 * sum(system.shape))[0]
    weights /= weights.sum()
    return NearestPoint(weights @ answers, np.flatnonzero(weights > _TINY / len(system)))


def fits(answers: SignedPoints, separators: Floats) -> Bools:
    """Whether a separator, or each row of a matrix of them, fits every answer beyond doubt."""
    margins = (separators @ answers.floats.T).min(axis=-1, initial=np.inf)
    return np.asarray(margins > answers.error * np.linalg.norm(separators, axis=-1))


def contradiction(answers: SignedPoints) -> Indices | None:
    """The indices of some answers that nothing fits, each of them needed; None if all fit.

    Where integers would take too long, a gap too thin for floats counts as no gap.
    """
    found = nearest(answers.floats)
    if fits(answers, found.point):
        return None
    proposed = answers[found.support]
    if _inside_cone(proposed[:-1], -proposed[-1:])[0]:
        return found.support
    everyone = np.arange(len(answers))
    for places in (found.support, everyone):
        # With a 1 appended to each vector, a sum is a mean.
        edges = np.column_stack([answers[places].integers(), np.ones(len(places), object)])
        if estimated_cost(edges) > _EXACT_EFFORT:
            return found.support if found.at_origin else None
        support = decide(edges, np.array([0] * (edges.shape[1] - 1) + [1], object)).support
        if support is not None:
            return places[support]
    return None


def smallest_conflict(answers: SignedPoints) -> Indices:
    """The indices of a small set of answers that nothing fits. The whole set must conflict.

    Each is needed, so there are at most one more than a vector has entries. The fewest are
    NP-hard to find, and in general position all such sets are equally large: the search is
    exhaustive among few answers, and otherwise settles for the best of a few tries.
    """
    best = contradiction(answers)
    assert best is not None
    # Any other conflict leaves out one of this one's answers.
    waiting: deque[frozenset[int]] = deque([frozenset()])
    seen = set(waiting)
    # Among many answers the search could never finish, and hardly ever finds a smaller set.
    for _ in range(_calls_allowed(answers) if len(answers) <= _FEW_ANSWERS else _TRIES_AMONG_MANY):
        if not waiting:
            break
        dropped = waiting.popleft()
        kept = np.delete(np.arange(len(answers)), list(dropped))
        if (found := nearest(answers.floats[kept])).at_origin:
            conflict = kept[found.support]
            if len(conflict) < len(best):
                if (confirmed := contradiction(answers[conflict])) is None:
                    break  # Floats are too imprecise for these answers.
                best = conflict[confirmed]
            fresh = [d for place in conflict.tolist() if (d := dropped | {place}) not in seen]
            seen.update(fresh)
            waiting.extend(fresh)
    return best


def essential(answers: SignedPoints, gaussian: Gaussian) -> Bools:
    """For each answer, whether it could be flipped alone without a contradiction.

    Those that ``_WORK`` leaves unexamined or unproven count as essential too: a double-check then
    asks more than it must, and misses nothing.
    """
    floats, flippable = answers.floats, np.ones(len(answers), np.bool_)
    count, columns = floats.shape
    # Older NumPy refuses the rank of an empty matrix.
    if not count or (count <= columns and np.linalg.matrix_rank(floats) == count):
        return flippable  # Independent vectors can be given any signs.
    safest_first = np.argsort(-(floats @ gaussian.mean) / gaussian.deviations(floats))
    budget = _calls_allowed(answers)
    for place in safest_first.tolist():
        if not flippable[place]:
            continue
        if (budget := budget - 1) < 0:
            break
        # An answer that the others imply adds nothing to later programs.
        kept = np.flatnonzero(flippable)
        others = kept[kept != place]
        found = nearest(np.vstack([floats[others], -floats[place]]))
        if found.at_origin:
            implying = others[found.support[:-1]]
            spare = np.setdiff1d(kept, implying)
            flippable[spare] = ~_inside_cone(answers[implying], answers[spare])
            if flippable[place]:
                claim = answers[place : place + 1].integers()[0]
                decision = _decide_exactly(
                    answers[implying], answers[others], claim, _WORK / len(answers)
                )
                if decision is None:
                    break
                flippable[place] = decision.support is None
    return flippable


def implied(answers: SignedPoints, claims: SignedPoints, gaussian: Gaussian) -> Bools:
    """For each claim, whether all separators that fit the answers are proven to agree to it."""
    proven, doubtful = np.zeros(len(claims), np.bool_), {}
    waiting = np.flatnonzero(~_clearly_not_implied(answers, claims.floats, gaussian))
    while len(waiting):
        place = int(waiting[0])
        found = nearest(np.vstack([answers.floats, -claims.floats[place]]))
        implying = found.support[found.support < len(answers)]
        # The evidence about one claim often settles many more.
        if fits(answers, found.point):
            products = claims.floats[waiting] @ found.point
            waiting = waiting[products > -claims.error * np.linalg.norm(found.point)]
        elif len(implying) == answers.floats.shape[1]:
            proven[waiting] = _inside_cone(answers[implying], claims[waiting])
            waiting = waiting[~proven[waiting]]
        if len(waiting) and waiting[0] == place:
            doubtful[place], waiting = implying, waiting[1:]
    places = np.array(list(doubtful), np.intp)
    proven[places] = _implied_exactly(answers, claims[places], list(doubtful.values()))
    return proven


def _implied_exactly(answers: SignedPoints, claims: SignedPoints, proposed: list[Indices]) -> Bools:
    """``implied`` in integers. ``proposed`` has, for each claim, the answers to try first."""
    proven, waiting = np.zeros(len(claims), np.bool_), np.arange(len(claims))
    vectors = claims.integers()
    while len(waiting):
        place, waiting = waiting[0], waiting[1:]
        decision = _decide_exactly(answers[proposed[place]], answers, vectors[place], _EXACT_EFFORT)
        if decision is not None:
            settled = decision.covers(vectors[waiting])
            proven[place] = proven[waiting[settled]] = decision.support is not None
            waiting = waiting[~settled]
    return proven


def _decide_exactly(
    proposed: SignedPoints, answers: SignedPoints, claim: Integers, limit: float
) -> ConeTest | None:
    """Whether the proposed answers, or else all, imply a claim; None if it would take too long."""
    for some in (proposed, answers):
        edges = some.integers().reshape(-1, len(claim))
        if estimated_cost(edges) > limit:
            return None
        if (decision := decide(edges, claim)).support is not None:
            break
    return decision


def _clearly_not_implied(answers: SignedPoints, claims: Floats, gaussian: Gaussian) -> Bools:
    """A quick test for claims that the answers do not imply.

    For each claim it takes the likeliest separator that denies it, and checks that one fits.
    """
    plain = np.zeros(len(claims), np.bool_)
    for block in blocks(len(claims), len(answers)):
        some = claims[block]
        reach = 1.01 * (some @ gaussian.mean) / gaussian.deviations(some) ** 2
        denying = gaussian.mean - reach[:, None] * gaussian.covariances(some)
        plain[block] = fits(answers, denying) & (np.einsum("pc,pc->p", some, denying) < 0)
    return plain


def _inside_cone(edges: SignedPoints, claims: SignedPoints) -> Bools:
    """Whether each claim is surely a positive sum of the edges. They must form a basis."""
    basis, error = edges.floats, edges.error
    within = np.zeros(len(claims), np.bool_)
    if len(basis) != basis.shape[1]:
        return within
    # The true edges shrink no vector by more than this, which bounds the weights' errors.
    least = np.linalg.svd(basis, compute_uv=False)[-1] - len(basis) * error
    if least <= 0:
        return within
    weights = np.linalg.solve(basis.T, claims.floats.T).T
    inside = np.flatnonzero((weights > 0).all(axis=1))
    weights = weights[inside]
    residues = np.linalg.norm(weights @ basis - claims.floats[inside], axis=1)
    within[inside] = weights.min(axis=1) * least > residues + error * (1 + weights.sum(axis=1))
    return within


def _calls_allowed(answers: SignedPoints) -> int:
    """How many calls of ``nearest`` on these answers fit within ``_WORK``; at least one."""
    floats = answers.floats
    return 1 + int(_WORK / (_WORK_TO_START + floats.size * min(floats.shape)))
