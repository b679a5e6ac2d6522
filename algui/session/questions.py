"""Which question comes next, and what a reply does. The terminal and the window both ask here."""

from dataclasses import dataclass
from enum import StrEnum

from algui.session import checks, edits
from algui.session.answer import Origin
from algui.session.state import State


class Asking(StrEnum):
    """Why a row is asked about."""

    QUERY = "query"
    """The learner's query, or a random check for the certificate, which must look the same."""
    SELECTION = "selection"
    DOUBLE_CHECK = "double-check"
    SPOT_CHECK = "spot check"


@dataclass(frozen=True)
class Question:
    """The row to ask about, and why."""

    row: int
    why: Asking


def question_of(
    state: State, check: Asking | None, selected: int | None = None, *, suggesting: bool = True
) -> Question | None:
    """A check under way comes before the person's selection, and that before the query."""
    if check is Asking.SPOT_CHECK:
        return _about(checks.next_spot_check(state), check)
    if is_blind(state, check):
        return Question(checks.unconfirmed_rows(state)[0], Asking.DOUBLE_CHECK)
    query = state.outcome.query if suggesting else None
    if selected != query and same_row(state, state, selected):
        return _about(selected, Asking.SELECTION)
    return _about(query, Asking.QUERY)


def reply(
    state: State,
    question: Question,
    label: edits.Label,
    *,
    origin: Origin = Origin.PERSON,
    by: str = "",
    note: str = "",
) -> State:
    """The state after a question is answered."""
    if question.why is Asking.SPOT_CHECK:
        return edits.spot_check(state, question.row, label, origin=origin, by=by)
    return edits.answer(state, question.row, label, origin=origin, by=by, note=note)


def is_blind(state: State, check: Asking | None) -> bool:
    """Whether a check is being asked. The queries that follow up a correction are ordinary ones."""
    if check is Asking.DOUBLE_CHECK:
        return state.outcome.query is None and bool(checks.unconfirmed_rows(state))
    return check is Asking.SPOT_CHECK


def hides_guess(state: State) -> bool:
    """Whether any query may be a random check, so that nothing may show its predicted class."""
    return state.settings.accuracy is not None and state.outcome.query is not None


def unseen_count(state: State) -> int:
    """How many rows have a label that nobody has looked at, which a spot check could draw."""
    return state.labeled_rows - len(state.said)


def check_is_over(check: Asking | None, old: State, new: State) -> bool:
    """Whether the change from ``old`` to ``new`` ends the check that is under way."""
    if check is not Asking.SPOT_CHECK:
        return check is None or (new.outcome.query is None and not checks.unconfirmed_rows(new))
    # The size of a round is fixed beforehand, which keeps the bound honest.
    done = len(new.spot_checks)
    full = done > len(old.spot_checks) and done % checks.SPOT_CHECKS_A_ROUND == 0
    return full or new.answers != old.answers or not unseen_count(new)


def same_row(old: State, new: State, row: int | None) -> bool:
    """Whether a row of the old state is still that row, and usable, in the new one."""
    return (
        row is not None
        and row < len(old.pool) <= len(new.pool)
        and (new.pool.point_of_row[row] >= 0)
    )


def _about(row: int | None, why: Asking) -> Question | None:
    return None if row is None else Question(row, why)
