"""The one frozen value that a run consists of."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from weakref import WeakValueDictionary

from algui.pools.pool import Pool
from algui.session.answer import Answer
from algui.session.outcome import Outcome
from algui.session.settings import Settings
from algui.spaces.base import AnySpace
from algui.spaces.build import version_space

_roots: WeakValueDictionary[tuple[object, ...], AnySpace] = WeakValueDictionary()


@dataclass(frozen=True)
class State:
    """Pool, settings and what the person has said. Everything else is derived, lazily."""

    pool: Pool
    settings: Settings = field(default_factory=Settings)
    answers: tuple[Answer, ...] = ()
    """In order, and at most one for each row."""
    skips: frozenset[int] = frozenset()
    """Rows."""
    spot_checks: tuple[Answer, ...] = ()
    """Held out from the version space, so that they stay a fair test of it."""

    def __getstate__(self) -> dict[str, object]:
        """A pickle leaves out what is derived."""
        return {part.name: getattr(self, part.name) for part in fields(self)}

    @cached_property
    def root(self) -> AnySpace:
        """The version space before any answer, shared by all states that can share it."""
        options = {
            name: getattr(self.settings, name)
            for name in ("hypotheses", "prior", "error_rate", "seed", "prove")
        }
        key = (self.pool, *options.values())
        return _roots.get(key) or _roots.setdefault(key, version_space(self.pool, **options))

    @cached_property
    def space(self) -> AnySpace:
        """The version space of the answers, apart from the exceptions."""
        point_of_row = self.pool.point_of_row
        binding = (answer for answer in self.answers if not answer.exception)
        return self.root.given((int(point_of_row[a.row]), a.positive) for a in binding)

    @cached_property
    def outcome(self) -> Outcome:
        """The status, the query and the labels."""
        return Outcome(self.space, self.settings, self.answers, self.skips, self.spot_checks)
