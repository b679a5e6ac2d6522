"""A round of random checks: frozen predictions, and the order in which rows are drawn."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from algui.arrays import UNKNOWN, Indices, Labels, frozen

_DRAW_STREAM = 0xCE27


@dataclass(frozen=True)
class Round:
    """Everything about a round that is fixed before its first check is answered."""

    number: int
    """From 0. With the seed, it decides the order of the rows."""
    seed: int
    answered: int
    """The predictions were learned from this many of the first answers."""
    risk: float
    """The chance of a false certificate that this round may spend."""
    goal: int | None
    """The most wrong rows that its checks are planned to prove; None if they have no plan."""
    frozen: bytes = field(repr=False)
    """``predictions`` as little-endian int16."""

    @staticmethod
    def pack(predictions: Labels) -> bytes:
        """Predictions in the form that ``frozen`` holds."""
        return predictions.astype("<i2").tobytes()

    @property
    def predictions(self) -> Labels:
        """The class of each row that can be drawn; ``UNKNOWN`` if it was answered or unusable."""
        return np.frombuffer(self.frozen, "<i2")

    @cached_property
    def order(self) -> Indices:
        """The rows that can be drawn, in the order in which they are."""
        predictions = self.predictions
        rows = shuffled_rows(len(predictions), self.seed, self.number)
        return frozen(np.compress(predictions[rows] != UNKNOWN, rows))


@lru_cache(maxsize=2)
def shuffled_rows(count: int, seed: int, number: int) -> Indices:
    """All rows, in an order that depends only on the seed and the round's number."""
    return frozen(np.random.default_rng([seed, _DRAW_STREAM, number]).permutation(count))
