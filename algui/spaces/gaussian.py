"""A Gaussian in place of the cone of separators that fit some answers: expectation propagation.

A separator is a vector w with a standard normal prior, so its direction is uniform. An answer is a
unit vector z. It weighs w by a probit in z·w, which rises from e / (1 - e) to 1 for the error rate
e. Each probit is replaced by a Gaussian *site*, and the sites are adjusted until each has the
effect on the mean and the variance that its answer would have. Nothing is random.
"""

import math
from dataclasses import dataclass

import numpy as np

from algui.arrays import Floats

LEAST_BLUR = 1e-6
"""The width of a nearly sharp step. It keeps the fit finite even if the answers conflict."""
MAX_SWEEPS = 200
SETTLED = 1e-3
"""The fit ends when no answer would move its own mean by more standard deviations than this."""


@dataclass(frozen=True, eq=False)
class CompactMatrix:
    """A square matrix: ``left`` itself, or the identity plus ``left @ right`` to save memory."""

    left: Floats
    right: Floats | None = None

    @classmethod
    def within(cls, basis: Floats, matrix: Floats) -> "CompactMatrix":
        """Acts as ``matrix`` in the span of orthonormal columns, and changes nothing outside it."""
        width, count = basis.shape
        right = (matrix - np.eye(count)) @ basis.T
        return cls(basis, right) if 2 * count < width else cls(np.eye(width) + basis @ right)

    def transposed(self) -> "CompactMatrix":
        return (
            CompactMatrix(self.left.T)
            if self.right is None
            else CompactMatrix(self.right.T, self.left.T)
        )

    def __call__(self, vectors: Floats) -> Floats:
        """The product of rows with this matrix."""
        product = vectors @ self.left
        if self.right is not None:
            product = product @ self.right
            product += vectors
        return product


@dataclass(frozen=True, eq=False)
class Gaussian:
    """The distribution of ``mean`` + S·u for a standard normal u. By default, that is the prior."""

    mean: Floats
    factors: tuple[CompactMatrix, ...] = ()
    """Their product is S."""
    log_mass: float = 0.0
    """The logarithm of the prior's share that fits the answers, or of their mean weight."""

    def whitened(self, vectors: Floats) -> Floats:
        """For each vector x, the vector whose product with u is x·(w - mean)."""
        for factor in self.factors:
            vectors = factor(vectors)
        return vectors

    def offsets(self, normal: Floats) -> Floats:
        """For each row u, its w - mean."""
        for factor in reversed(self.factors):
            normal = factor.transposed()(normal)
        return normal

    def deviations(self, vectors: Floats) -> Floats:
        """For each vector x, the standard deviation of x·w."""
        return np.sqrt(_squares(self.whitened(vectors)))

    def covariances(self, vectors: Floats) -> Floats:
        """For each vector x, the covariance of w with x·w."""
        return self.offsets(self.whitened(vectors))

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """Random separators, one in each row."""
        return self.mean + self.offsets(rng.standard_normal((count, len(self.mean))))


def blur_for(error_rate: float) -> float:
    """The width of the probit. With no width, a fit to conflicting answers would oscillate."""
    return max(error_rate / 2, LEAST_BLUR)


def fit(answers: Floats, error_rate: float = 0.0, start: Gaussian | None = None) -> Gaussian:
    """The Gaussian for these unit vectors, each of which should have a positive product with w.

    ``start`` stands for earlier answers, whose sites are then left as they are.
    """
    count, width = answers.shape
    start = start or Gaussian(np.zeros(width))
    vectors, leads, basis = start.whitened(answers), answers @ start.mean, None
    if count < width:
        # Nothing changes outside the span of the answers.
        basis, triangle = np.linalg.qr(vectors.T)
        vectors = triangle.T
    sites, change = np.zeros((2, 2, count))
    step, last = 0.7, np.zeros(count)
    for _ in range(MAX_SWEEPS):
        sites = sites + step * change
        root, mean = _posterior(vectors, sites)
        means, variances = vectors @ mean, _squares(vectors @ root)
        wanted, log_terms = _matched(sites, means, variances, leads, error_rate)
        change = wanted - sites
        moves = (change[1] - change[0] * means) * np.sqrt(variances)
        if np.abs([moves, change[0] * variances]).max(initial=0) < SETTLED:
            break
        # All sites move at once, so similar answers overshoot together: slow down if they do.
        step = max(step * 0.7, 0.05) if moves @ last < 0 else min(step * 1.1, 0.8)
        last = moves
    log_mass = log_terms.sum() + np.log(np.diag(root)).sum() + sites[1] @ means / 2
    shift = start.offsets(mean if basis is None else basis @ mean)
    factor = CompactMatrix(root) if basis is None else CompactMatrix.within(basis, root)
    return Gaussian(
        start.mean + shift, (*start.factors, factor), start.log_mass + min(float(log_mass), 0.0)
    )


def _posterior(vectors: Floats, sites: Floats) -> tuple[Floats, Floats]:
    """A triangular root of the covariance, and the mean. Sites hold 1/variance, mean/variance."""
    weighted = vectors * np.sqrt(sites[0])[:, None]
    precision = weighted.T @ weighted
    # Beside huge precisions, rounding would swallow the prior's 1 and leave a singular matrix.
    precision[np.diag_indices_from(precision)] += max(1, 1e-14 * precision.trace())
    root = _inverse(np.linalg.cholesky(precision).T)
    return root, root @ (sites[1] @ vectors @ root)


def _inverse(upper: Floats) -> Floats:
    """Invert a triangular matrix by halves, which is several times quicker than numpy's inverse.

    SciPy has a routine for this, but its threads and numpy's slow each other down in a loop.
    """
    half = len(upper) // 2
    if half < 32:
        return np.asarray(np.linalg.inv(upper), np.float64)
    first, second = _inverse(upper[:half, :half]), _inverse(upper[half:, half:])
    corner = -first @ upper[:half, half:] @ second
    return np.block([[first, corner], [np.zeros(corner.T.shape), second]])


def _matched(
    sites: Floats, means: Floats, variances: Floats, leads: Floats, error_rate: float
) -> tuple[Floats, Floats]:
    """The site that each answer asks for given all the others, and its term of the log mass."""
    from scipy.special import ndtr

    precisions, shifts = sites
    others = np.maximum(1 - precisions * variances, 1e-9)
    means, variances = (means - shifts * variances) / others, variances / others
    spreads = np.sqrt(variances + blur_for(error_rate) ** 2)
    scores = np.maximum((leads + means) / spreads, -30)
    floor = error_rate / (1 - error_rate)
    weights = floor + (1 - floor) * ndtr(scores)
    pulls = (1 - floor) * np.exp(-(scores**2) / 2) / (math.sqrt(2 * math.pi) * weights)
    # A doubted answer would widen the Gaussian, perhaps without bound; it only moves the mean.
    curvatures = np.maximum(pulls * (pulls + scores), 0) / spreads**2
    wanted = np.array([curvatures, pulls / spreads + curvatures * means])
    exponents = 2 * shifts * means + shifts**2 * variances - precisions * means**2
    log_terms = np.log(weights) - (np.log(others) + exponents * others) / 2
    return wanted / (1 - curvatures * variances), log_terms


def _squares(vectors: Floats) -> Floats:
    squares: Floats = np.einsum("pc,pc->p", vectors, vectors)
    return squares
