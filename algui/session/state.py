"""The one frozen value that a run consists of."""

from dataclasses import dataclass, field, fields
from functools import cached_property

from algui.learners.base import Learner
from algui.pools.pool import Pool
from algui.session.answer import Answer
from algui.session.certificate import Audit, allowed_wrong
from algui.session.choose_learner import Hints, first_learner, hypotheses_in_force
from algui.session.outcome import Outcome
from algui.session.round import Round
from algui.session.settings import Settings
from algui.spaces.base import AnySpace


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
    """Held out from the learner, so that they stay a fair test of it."""
    round: Round | None = None
    """The round of random checks that has begun. It is one of ``spent``."""
    spent: tuple[Round, ...] = field(default=(), compare=False)
    """Every round that ever began, by number. Undo keeps them, so no risk is spent twice."""
    hints: Hints = ()
    """What the classes' names mean, kept so that the work opens without the text model."""
    keys: tuple[tuple[str, str], ...] = ()
    """Pairs of a class's name and the key that the person chose for it."""
    disagreements: tuple[Answer, ...] = ()
    """Colleagues' answers that differ from the ones in ``answers``, until they are settled."""

    def __getstate__(self) -> dict[str, object]:
        """A pickle leaves out what is derived."""
        return {part.name: getattr(self, part.name) for part in fields(self)}

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of the classes. Of two, the second is the positive one."""
        return self.settings.classes_of(self.pool)

    @property
    def hypotheses(self) -> str:
        """The hypothesis class in force: "linear", "thresholds", "table" or "smooth"."""
        return hypotheses_in_force(self.pool, self.settings)

    @cached_property
    def first_learner(self) -> Learner:
        """The learner before any answer. Raises ``InputError`` if the settings do not suit."""
        return first_learner(self.pool, self.settings, self.hints)

    @cached_property
    def learner(self) -> Learner:
        """The learner of the answers, apart from exceptions and those of a round in force."""
        point_of_row = self.pool.point_of_row
        return self.first_learner.given((int(point_of_row[a.row]), a.label) for a in self.learned)

    @cached_property
    def learned(self) -> tuple[Answer, ...]:
        """The answers that the learner is given."""
        audit, point_of_row = self.audit_in_force, self.pool.point_of_row
        answers = self.answers[: audit.round.answered] if audit else self.answers
        return tuple(a for a in answers if not a.exception and point_of_row[a.row] >= 0)

    @property
    def root(self) -> AnySpace:
        """The version space before any answer. The smooth class raises ``InputError``."""
        return self.first_learner.space

    @property
    def space(self) -> AnySpace:
        """The version space of the answers. The smooth class raises ``InputError``."""
        return self.learner.space

    @cached_property
    def said(self) -> dict[int, int]:
        """The class of each row that was answered or spot-checked. Do not change it."""
        return {answer.row: answer.label for answer in (*self.spot_checks, *self.answers)}

    @cached_property
    def labeled_rows(self) -> int:
        """How many rows get a label: the usable ones, and the others that were answered."""
        unusable = self.pool.unusable_rows
        answered = int((self.pool.point_of_row[list(self.said)] < 0).sum()) if len(unusable) else 0
        return len(self.pool) - len(unusable) + answered

    @cached_property
    def audit(self) -> Audit | None:
        """What the round that has begun has found."""
        if self.round is None or self.settings.accuracy is None:
            return None
        allowed = allowed_wrong(self.settings.accuracy, self.labeled_rows)
        return Audit(self.round, self.said, self.skips, allowed)

    @property
    def audit_in_force(self) -> Audit | None:
        """The ``audit`` while its round is under way or has passed, and predictions are frozen."""
        return self.audit if self.audit and not self.audit.failed else None

    @property
    def checks_passed(self) -> bool:
        """Whether a round of random checks has proven the accuracy."""
        return self.audit is not None and self.audit.passed

    @cached_property
    def outcome(self) -> Outcome:
        """The status, the query and the labels."""
        return Outcome(
            learner=self.learner,
            settings=self.settings,
            answers=self.answers,
            learned=self.learned,
            said=self.said,
            skips=self.skips,
            labeled_rows=self.labeled_rows,
            audit_in_force=self.audit_in_force,
            spent=self.spent,
        )
