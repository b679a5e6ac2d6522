"""The cache of recent results that the learners of one pool and one list of classes share."""

from functools import cached_property, lru_cache

from algui.arrays import Floats
from algui.learners.base import PointAnswer
from algui.learners.smooth.extension import Extension
from algui.learners.smooth.hints import Hints
from algui.learners.smooth.layout import PoolLayout, layout_of
from algui.learners.smooth.posterior import Checkpoint, Posterior, last_checkpoint, split
from algui.pools.pool import Pool

Answers = tuple[PointAnswer, ...]


class Model:
    """A thread-safe cache of results. Learners keep nothing large, so a long history is cheap."""

    def __init__(self, pool: Pool, classes: int, names: Floats | None) -> None:
        self._pool, self._names = pool, names if classes > 1 else None
        self._classes = max(2, classes)  # With fewer, the doubt is about a class yet to be met.
        self.checkpoint = lru_cache(2)(self._checkpoint)
        self.posterior = lru_cache(6)(self._posterior)
        self.extension = lru_cache(2)(self._extension)

    def __reduce__(self) -> tuple[type["Model"], tuple[Pool, int, Floats | None]]:
        return Model, (self._pool, self._classes, self._names)

    @property
    def layout(self) -> PoolLayout:
        return layout_of(self._pool)

    @cached_property
    def hints(self) -> Hints | None:
        return None if self._names is None else Hints(self.layout, self._names)

    def _checkpoint(self, answers: Answers) -> Checkpoint:
        return Checkpoint(self.layout, self._classes, self.hints, answers)

    def _posterior(self, answers: Answers) -> Posterior:
        # The last answer is never in the checkpoint, so all replies to one question share it.
        count = last_checkpoint(max(0, len(answers) - 1))
        return Posterior(self.checkpoint(answers[:count]), answers[count:])

    def _extension(self, answers: Answers) -> Extension:
        return Extension(self.posterior(answers), *split(answers))
