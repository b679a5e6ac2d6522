"""Which row belongs on the card, and when a check is blind or over."""

from algui.gui.core.values import Asking, Question
from algui.session import checks
from algui.session.outcome import Source
from algui.session.state import State


def is_blind(state: State, check: Asking | None) -> bool:
    """Whether a check has the card. The queries that follow up a correction are ordinary ones."""
    if check is Asking.DOUBLE_CHECK:
        return state.outcome.query is None and bool(checks.unconfirmed_rows(state))
    return check is Asking.SPOT_CHECK


def question_of(
    state: State, check: Asking | None, selected: int | None, *, suggesting: bool
) -> Question | None:
    """A check comes before the person's selection, and that before the strategy's query."""
    if check is Asking.SPOT_CHECK:
        return _about(checks.next_spot_check(state), check)
    if is_blind(state, check):
        return Question(checks.unconfirmed_rows(state)[0], Asking.DOUBLE_CHECK)
    query = state.outcome.query if suggesting else None
    if selected != query and same_row(state, state, selected):
        return _about(selected, Asking.SELECTION)
    return _about(query, Asking.QUERY)


def unseen_count(state: State) -> int:
    """How many rows have a label that nobody has looked at, which a spot check could draw."""
    return state.outcome.count(Source.INFERRED) + state.outcome.count(Source.PREDICTED)


def check_is_over(check: Asking | None, old: State, new: State) -> bool:
    if check is not Asking.SPOT_CHECK:
        return new.outcome.query is None and not checks.unconfirmed_rows(new)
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
