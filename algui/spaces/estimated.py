"""The version space of a pool with many columns: a Gaussian fitted to the consistent cone."""

import math
from functools import cached_property, lru_cache
from typing import NoReturn

import numpy as np

from algui.arrays import UNKNOWN, Bools, Floats, Indices, Labels, frozen
from algui.errors import TooLargeError
from algui.geometry.simplex import integer_vector
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.spaces import cone
from algui.spaces.base import TOLERANT_CONFIDENCE, Family, PointAnswers, Split, VersionSpace
from algui.spaces.frame import Frame, blocks
from algui.spaces.gaussian import Gaussian, fit

SHORTLIST = 1_000
"""At most this many open points are scored: those nearest to the mean separator."""
LEAST_CONFIDENCE, WIDE_GAP_CONFIDENCE = 0.999, 0.99
MAX_PROVEN_POINTS = 100_000
_PROOF_WORK = 50_000_000
_WIDE_SPAN = 128
_MANY_ANSWERS = 128
_UNLIKELY = 1e-6
_FEW_COLUMNS = 24
_DRAWS, _SEPARATORS = 2_048, 256
_AGREEMENT_STREAM, _DRAW_STREAM = 0xA94E, 0xD4A3


class EstimatedFamily(Family):
    def __init__(
        self, pool: Pool, *, error_rate: float = 0.0, seed: int = 0, prove: bool = False
    ) -> None:
        super().__init__(pool, error_rate=error_rate, seed=seed)
        self.prove = prove and not error_rate
        if self.prove:
            columns = len(pool.columns)
            TooLargeError.check(
                len(pool.points),
                min(MAX_PROVEN_POINTS, max(columns, _PROOF_WORK // columns**2)),
                f"points to prove in {columns:,} columns",
                "Let the labels be predicted, and test them with spot checks.",
            )
        # A fit can take megabytes, and the undo history keeps every space of a run alive.
        self.gaussian = lru_cache(maxsize=4)(self._gaussian)
        self.earlier = lru_cache(maxsize=32)(self._earlier)
        self._integer_vector = lru_cache(maxsize=MAX_PROVEN_POINTS)(
            lambda point: integer_vector(pool.points[point, self.frame.kept])
        )

    @cached_property
    def frame(self) -> Frame:
        return Frame(self.pool.points)

    def directions(self, points: Indices) -> Floats:
        """The points as unit vectors, which a separator calls positive if their product is."""
        lifted = self.frame.lift(self.pool.points[points])
        lifted /= np.linalg.norm(lifted, axis=1, keepdims=True)
        return lifted

    def signed(self, answers: PointAnswers) -> cone.SignedPoints:
        """The answers as unit vectors, whose product with a separator that fits is positive."""
        points, positive = np.array(answers, np.intp).reshape(-1, 2).T
        return self.claims(points, positive == 1)

    def claims(self, points: Indices, positive: Bools) -> cone.SignedPoints:
        """Like ``signed``, for points with a label each."""
        floats = self.directions(points) * np.where(positive, 1, -1)[:, None]
        return cone.SignedPoints(floats, self.frame.error, points, positive, self._integer_vector)

    def _earlier(self, answers: PointAnswers) -> tuple[Floats, float]:
        """The mean and the log mass of a fit, which are small enough to keep."""
        gaussian = self._gaussian(answers)
        return gaussian.mean, gaussian.log_mass

    def _gaussian(self, answers: PointAnswers) -> Gaussian:
        # Without errors, a second row at the same point says nothing new.
        distinct = answers if self.error_rate else tuple(dict.fromkeys(answers))
        # A whole fit is cubic, and in a wide span a few answers hardly change the others' sites.
        # It is redone at counts that do not depend on the history, so undo finds the same result.
        span = min(len(distinct), self.frame.width)
        fresh = len(distinct) % 2 ** (span.bit_length() - 5) if span >= _WIDE_SPAN else 0
        if fresh:
            start = self.gaussian(distinct[:-fresh])
            return fit(self.signed(distinct[-fresh:]).floats, self.error_rate, start)
        return fit(self.signed(distinct).floats, self.error_rate)


class EstimatedSpace(VersionSpace[EstimatedFamily]):
    """Half-spaces in any number of columns, under the volume prior. All masses are estimates.

    Only answered points are forced, unless ``family.prove`` is set. Then ``cone`` infers more.
    """

    @property
    def _gaussian(self) -> Gaussian:
        return self.family.gaussian(self.answers)

    @property
    def _signed(self) -> cone.SignedPoints:
        return self.family.signed(self.answers)

    @property
    def exact(self) -> bool:
        return False

    @property
    def size(self) -> None:
        return None

    @property
    def infers(self) -> bool:
        return self.family.prove

    @property
    def default_confidence(self) -> float | None:
        """Stop when under half a row is expected to be wrong, or a share of the error rate."""
        if self.tolerant:
            # In many columns each answer could be a slip on its own, so some doubt never goes.
            usual = min(TOLERANT_CONFIDENCE, 1 - self.family.error_rate / 3)
            return self._tolerant_confidence(usual)
        if self.infers or self._separator is None:
            return None
        if self.agreement >= WIDE_GAP_CONFIDENCE and self._has_wide_gap:
            return WIDE_GAP_CONFIDENCE
        return max(LEAST_CONFIDENCE, 1 - 0.5 / max(1, len(self.pool)))

    @cached_property
    def empty(self) -> bool:
        if self.tolerant:
            return False
        if self._direct_conflict or self._early_conflict:
            return True
        return self._separator is None and cone.contradiction(self._signed) is not None

    @cached_property
    def mass(self) -> float:
        return math.exp(self._gaussian.log_mass)

    @cached_property
    def forced(self) -> Labels:
        labels = np.full(len(self.pool.points), UNKNOWN, np.int8)
        if self.tolerant:
            return frozen(labels)
        for point, positive in self.answers:
            labels[point] = positive
        if self.infers and self.answers:
            self._prove(labels)
        return frozen(labels)

    @cached_property
    def split(self) -> Split:
        points = np.flatnonzero(self.open)
        if len(points) > SHORTLIST:
            distances = np.abs(self.family.frame.dot(self.pool.points, self._gaussian.mean))[points]
            furthest = np.partition(distances, SHORTLIST - 1)[SHORTLIST - 1]
            points = points[distances <= furthest][:SHORTLIST]
        scores = self._scores(points)
        return Split(points, _chances(scores), _chances(-scores), None, exact=False)

    @cached_property
    def chances(self) -> Floats:
        estimated = _chances(self._scores(np.arange(len(self.pool.points))))
        return frozen(np.where(self.forced == UNKNOWN, estimated, self.forced))

    def _chance(self, point: int) -> float:
        known = self.forced[point]
        return float(_chances(self._scores(np.array([point])))[0] if known == UNKNOWN else known)

    @cached_property
    def guess(self) -> Bools:
        side = self.family.frame.dot(self.pool.points, self._gaussian.mean) > 0
        return frozen(np.where(self.forced == UNKNOWN, side, self.forced == 1))

    @cached_property
    def agreement(self) -> float:
        """Summed over the shortlist, which holds most of the doubt, and sampled over the rest."""
        rows, split = self.pool.multiplicity, self.split
        unscored = self.forced == UNKNOWN
        unscored[split.points] = False
        rest = np.flatnonzero(unscored)
        if len(rest) > SHORTLIST:
            total = rows[rest].sum()
            ticks = (np.arange(SHORTLIST) + self.rng(_AGREEMENT_STREAM).random()) / SHORTLIST
            rest = rest[np.searchsorted(np.cumsum(rows[rest]), ticks * total)]
            stands_for = np.full(SHORTLIST, total / SHORTLIST)
        else:
            stands_for = rows[rest].astype(np.float64)
        doubts = np.r_[
            split.smaller * rows[split.points], _chances(-np.abs(self._scores(rest))) * stands_for
        ]
        if len(rest):
            doubts *= self._disputed(np.r_[split.points, rest])
        return 1 - float(doubts.sum()) / max(1, int(rows.sum()))

    def conflict(self) -> tuple[int, ...]:
        signed = self._signed[: self._early_conflict or None]
        return self._direct_conflict or tuple(cone.smallest_conflict(signed).tolist())

    def essential(self) -> tuple[int, ...]:
        return self._essential

    def labelings(self, progress: Progress = silent) -> NoReturn:
        raise TooLargeError(
            f"Too many labelings to list or count: {len(self.pool.points):,} points in "
            f"{len(self.pool.columns):,} columns are estimated. Use fewer points or columns."
        )

    def table(self) -> NoReturn:
        self.labelings()

    def draw(self, count: int, rng: np.random.Generator) -> Bools:
        """Drawn from the Gaussian, so a few may not fit every answer."""
        return self._gaussian.draw(count, rng) @ self.family.directions(self.split.points).T > 0

    @cached_property
    def _separator(self) -> Floats | None:
        """A separator that fits the answers; None if they conflict or leave too thin a gap."""
        if self._early_conflict:
            return None
        signed, separator = self._signed, self._gaussian.mean
        if cone.fits(signed, separator):
            return separator
        separator = cone.nearest(signed.floats).point
        return separator if cone.fits(signed, separator) else None

    @cached_property
    def _has_wide_gap(self) -> bool:
        """Whether a fit to at most half the answers got the rest right, although that was unlikely.

        Classes with a wide gap between them do that. The prior expects no gap, and in many
        columns would take thousands of answers to lose its last doubts.
        """
        signed = self._signed
        for count in (2**power for power in range(4, len(signed).bit_length() - 1)):
            mean, log_mass = self.family.earlier(self.answers[:count])
            later, unlikely = (
                signed[count:],
                self._gaussian.log_mass - log_mass < math.log(_UNLIKELY),
            )
            if unlikely and 0 < later.positive.sum() < len(later) and cone.fits(later, mean):
                return True
        return False

    @cached_property
    def _direct_conflict(self) -> tuple[int, ...]:
        """The indices of two answers that differ at one point, if there are any."""
        places: dict[tuple[int, bool], int] = {}
        for place, (point, positive) in enumerate(self.answers):
            if (point, not positive) in places:
                return places[point, not positive], place
            places[point, positive] = place
        return ()

    @cached_property
    def _early_conflict(self) -> int:
        """How many of the first answers hold a conflict, if a small part of very many does; or 0.

        Imported labels often have many slips, and a fit to answers that conflict is slow.
        """
        count = len(self.answers) // 8
        if count < max(_MANY_ANSWERS, 8 * self.family.frame.width):
            return 0
        return 0 if cone.contradiction(self._signed[:count]) is None else count

    @cached_property
    def _essential(self) -> tuple[int, ...]:
        distinct = tuple(dict(self.answers).items())
        flippable = cone.essential(self.family.signed(distinct), self._gaussian)
        return tuple(distinct[place][0] for place in np.flatnonzero(flippable))

    def _scores(self, points: Indices) -> Floats:
        """How many standard deviations each point lies on the mean separator's positive side."""
        gaussian, scores = self._gaussian, np.empty(len(points))
        for block in blocks(len(points), len(gaussian.mean)):
            directions = self.family.directions(points[block])
            scores[block] = directions @ gaussian.mean / gaussian.deviations(directions)
        return scores

    def _disputed(self, points: Indices) -> Bools:
        """Which points some random separators that fit the answers label unlike the mean does.

        In few columns the Gaussian's tails reach well outside the cone, and leave every point a
        little doubt, which adds up over a large pool. Where few draws fit, all points count.
        """
        gaussian, all_count = self._gaussian, np.ones(len(points), np.bool_)
        if self.tolerant or len(gaussian.mean) > _FEW_COLUMNS:
            return all_count
        signed, drawn = self._signed, gaussian.draw(_DRAWS, self.rng(_DRAW_STREAM))
        # Leaving out the safest answers can only add doubt.
        safety = signed.floats @ gaussian.mean / gaussian.deviations(signed.floats)
        tightest = np.argsort(safety)[:_SEPARATORS]
        separators = drawn[cone.fits(signed[tightest], drawn)][:_SEPARATORS]
        if len(separators) < _SEPARATORS / 4:
            return all_count
        directions = self.family.directions(points)
        directions *= np.sign(directions @ gaussian.mean)[:, None]
        return np.asarray((separators @ directions.T).min(axis=0) <= 0)

    def _prove(self, labels: Labels) -> None:
        # What fewer answers force, these force too: starting from there only saves time.
        earlier = self.family.alive.get(self.answers[:-1])
        if earlier is not None and "forced" in vars(earlier):
            np.copyto(labels, earlier.forced, where=labels == UNKNOWN)
        points = np.flatnonzero(labels == UNKNOWN)
        if self._separator is None:
            points, positive = np.tile(points, 2), np.repeat([False, True], len(points))
        else:
            positive = self.family.directions(points) @ self._separator > 0
        proven = cone.implied(self._signed, self.family.claims(points, positive), self._gaussian)
        labels[points[proven]] = positive[proven]


def _chances(scores: Floats) -> Floats:
    from scipy.special import ndtr

    return np.asarray(ndtr(scores), np.float64)
