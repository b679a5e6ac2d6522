"""The learner of two classes that a line, a threshold or a table of hypotheses separates."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Self

import numpy as np

from algui.arrays import Bools, Floats, Indices, Labels, frozen
from algui.errors import InputError
from algui.geometry.separator import Separator, widest_margin
from algui.learners.base import Abilities, Learner, PointAnswer
from algui.search.strategies import STRATEGIES
from algui.spaces.base import AnySpace

_LEAST_CERTAINTY = (0.0, 0.1, 0.25, 0.4, 0.49)
"""How far from a half a point's chance must be, tried in turn until a line fits those points."""


class ExactLearner(Learner):
    """Presents a version space and a strategy as a learner.

    ``tolerant_space`` gives the same hypotheses in tolerant mode, which can still guess when the
    answers conflict, and can tell which answers fit worst.
    """

    classes = 2

    def __init__(
        self, space: AnySpace, strategy: str, tolerant_space: Callable[[], AnySpace]
    ) -> None:
        self.pool, self.answers = space.pool, space.answers
        self._space, self._strategy, self._tolerant_space = space, strategy, tolerant_space

    @property
    def space(self) -> AnySpace:
        return self._space

    @cached_property
    def can(self) -> Abilities:
        space = self._space
        return Abilities(
            split_labelings=True,
            count=space.size is not None,
            list=space.exact,
            prove=space.infers,
            draw_line=space.linear,
        )

    def given(self, answers: Iterable[PointAnswer]) -> Self:
        space = self._space.given((point, bool(label)) for point, label in answers)
        return type(self)(space, self._strategy, self._tolerant_space)

    def query(self, askable: Bools) -> int:
        return STRATEGIES[self._strategy](self._space, askable)

    @property
    def in_conflict(self) -> bool:
        return self._space.empty

    def conflict(self) -> tuple[int, ...]:
        return self._space.conflict() if self.in_conflict else ()

    @cached_property
    def proven(self) -> Labels:
        return super().proven if self.in_conflict else self._space.forced

    @cached_property
    def open(self) -> Bools:
        return np.zeros(len(self.pool.points), np.bool_) if self.in_conflict else self._space.open

    @property
    def guess(self) -> Labels:
        return self._guessing.guess.view(np.int8)

    @cached_property
    def confidences(self) -> Floats:
        positive = self._guessing.chances
        return frozen(np.where(self._guessing.guess, positive, 1 - positive))

    def chances(self, points: Indices) -> Floats:
        space = self._guessing
        positive = [space.chance(int(points[0]))] if len(points) == 1 else space.chances[points]
        return np.column_stack([np.subtract(1, positive), positive])

    @property
    def expected_accuracy(self) -> float:
        return self._guessing.agreement

    @property
    def default_confidence(self) -> float | None:
        return self._space.default_confidence

    def misfit(self) -> Floats:
        """The chance that each answer is a slip, if a tenth of all answers are."""
        points, labels = np.array(self.answers, np.intp).reshape(-1, 2).T
        return np.asarray(np.abs(labels - self._tolerant.chances[points]))

    def predict(self, coordinates: Floats) -> Labels:
        guess = self.guess
        if self.can.draw_line and len(guess) and (guess == guess[0]).all():
            return np.full(len(coordinates), guess[0])
        return self.separator().side(coordinates).view(np.int8)

    def separator(self) -> Separator:
        """The line with the widest margin between the two predicted classes.

        Predictions are votes and need not be linear. If they are not, doubtful ones are left out.
        """
        if not self.can.draw_line:
            raise InputError("A table of hypotheses has no geometry, and so no line.")
        if self.in_conflict:
            raise InputError("No line fits the answers. Settle the conflict, or use tolerant mode.")
        guess = self._space.guess
        if guess.all() or not guess.any() or not self.answers:
            raise InputError("There is no line to export until the answers lead to both classes.")
        certainty = np.abs(self._space.chances - 0.5)
        for least in _LEAST_CERTAINTY:
            sure = certainty >= least if least else slice(None)
            if found := widest_margin(self.pool.points[sure], guess[sure]):
                return found
        raise InputError(
            "No line in floating point separates these labels. Answer more, if you can."
        )

    @property
    def _guessing(self) -> AnySpace:
        return self._tolerant if self.in_conflict else self._space

    @cached_property
    def _tolerant(self) -> AnySpace:
        space = self._space
        return space if space.tolerant else self._tolerant_space().given(space.answers)
