"""What every learner offers. The session, and everything above it, sees only this."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from algui.arrays import UNKNOWN, Bools, Floats, Indices, Labels, frozen, label_type
from algui.errors import InputError
from algui.pools.pool import Pool
from algui.spaces.base import AnySpace

PointAnswer = tuple[int, int]
"""An answer as a learner sees it: (point, class)."""


@dataclass(frozen=True, kw_only=True)
class Abilities:
    """What a learner can do beyond asking and predicting."""

    split_labelings: bool = False
    """It has a version space of two classes, which ``Learner.space`` gives."""
    count: bool = False
    """It knows how many labelings are left, exactly or from a sample."""
    list: bool = False
    """It knows that number exactly, and can list the labelings if they are few enough."""
    prove: bool = False
    """It proves every label that the answers force."""
    draw_line: bool = False
    """Its labelings are the two sides of a line, a hyperplane or a threshold."""
    many_classes: bool = False
    """It takes any number of classes."""
    ask_equal_rows: bool = False
    """It expects that rows with equal coordinates may differ, and can ask about several of them."""


class Learner(ABC):
    """What some answers say about a pool.

    A learner is immutable and lazy, and a pure function of the pool, the settings, the classes and
    the answers. Its arrays are read-only and have an entry for each of the pool's *points*.
    """

    pool: Pool
    classes: int
    """How many classes there are."""
    answers: tuple[PointAnswer, ...]
    """In order. Rows that share a point may give it different answers."""

    @property
    @abstractmethod
    def can(self) -> Abilities:
        """What this learner can do."""

    @abstractmethod
    def given(self, answers: Iterable[PointAnswer]) -> Self:
        """The learner of the same pool and settings that has exactly these answers."""

    @abstractmethod
    def query(self, askable: Bools) -> int:
        """The point to ask about, from a mask of points that holds at least one."""

    @property
    @abstractmethod
    def guess(self) -> Labels:
        """Each point's likeliest class; ``UNKNOWN`` only while there is no class at all."""

    @property
    @abstractmethod
    def confidences(self) -> Floats:
        """For each point, an estimate of the chance that ``guess`` is right."""

    @abstractmethod
    def chances(self, points: Indices) -> Floats:
        """Estimates of each class's chance at these points, as (points, classes)."""

    @abstractmethod
    def predict(self, coordinates: Floats) -> Labels:
        """The likeliest class at each of some (rows, features) positions, which hold no NaN."""

    @abstractmethod
    def misfit(self) -> Floats:
        """For each answer, how strongly the other answers speak against it. Larger is worse."""

    @property
    @abstractmethod
    def expected_accuracy(self) -> float:
        """The share of rows that ``guess`` is expected to get right. It is no measurement."""

    def likely_error(self, allowed: float) -> float:
        """The likely share of wrong guesses, to compare with the ``allowed`` one before checks."""
        return max(0.0, 1 - self.expected_accuracy)

    @property
    @abstractmethod
    def default_confidence(self) -> float | None:
        """The ``expected_accuracy`` at which a run without a stopping rule ends; None for never."""

    @cached_property
    def proven(self) -> Labels:
        """Each point's class where the answers force it, and otherwise ``UNKNOWN``."""
        return frozen(np.full(len(self.pool.points), UNKNOWN, label_type(self.classes)))

    @cached_property
    def open(self) -> Bools:
        """Whether each point is still worth asking about: neither answered nor proven."""
        wanted: Bools = self.proven == UNKNOWN
        wanted[[point for point, _ in self.answers]] = False
        return frozen(wanted)

    @property
    def in_conflict(self) -> bool:
        """Whether nothing in the hypothesis class fits all the answers."""
        return False

    def conflict(self) -> tuple[int, ...]:
        """The places in ``answers`` of a smallest set that nothing fits; empty if all fit."""
        return ()

    @property
    def space(self) -> AnySpace:
        """The version space, for the tools that count, list or build whole trees."""
        raise InputError(
            "The smooth class has no labelings to count, list or prove. That needs two classes "
            "and a line (--hypotheses linear)."
        )
