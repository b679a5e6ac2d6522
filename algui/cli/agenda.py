"""Tracks the double-check and spot checks that a command still has to make after a run."""

from dataclasses import dataclass

from algui.session import edits
from algui.session.outcome import Status
from algui.session.questions import Asking, Question, question_of
from algui.session.state import State


@dataclass
class Agenda:
    """Which checks are still wanted."""

    double_check: bool = False
    spot_checks: int = 0
    """How many the state should hold in the end."""

    def next(self, state: State) -> Question | None:
        """The next question; None if there is none left, or if the answers are in conflict.

        Queries always come before checks, since a correction reopens the run.
        """
        if state.outcome.status is Status.CONFLICT:
            return None
        question = question_of(state, Asking.DOUBLE_CHECK if self.double_check else None)
        if question is None and len(state.spot_checks) < self.spot_checks:
            return question_of(state, Asking.SPOT_CHECK)
        return question

    def skip(self, state: State, question: Question) -> State:
        """A skip ends a check, which would prove nothing if its hard rows could be left out."""
        if question.why is Asking.QUERY:
            return edits.skip(state, question.row)
        if question.why is Asking.DOUBLE_CHECK:
            self.double_check = False
        else:
            self.spot_checks = 0
        return state
