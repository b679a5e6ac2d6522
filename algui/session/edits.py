"""Edits to the answers and the settings. Each is a pure function from a state to the next."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algui.errors import InputError
from algui.session.answer import Answer, Origin
from algui.session.choose_learner import FALLBACK_ERROR_RATE
from algui.session.classes import class_number, set_classes, with_hints
from algui.session.round import shuffled_rows
from algui.session.settings import SMOOTH
from algui.session.state import State

Edit = Callable[[State], State]
Label = int | str
"""A class's number or name, or True or False where there are two classes."""

WITHOUT_A_LINE = {
    "strategy": "greedy",
    "prior": None,
    "error_rate": 0.0,
    "within": None,
    "prove": False,
}
"""Settings that the smooth class can serve."""
WITHOUT_LIMITS = {"budget": None, "within": None, "confidence": None}
"""Settings under which nothing ends a run before its accuracy is reached."""

_LEARNER_SETTINGS = ("prior", "error_rate", "prove", "seed", "hints")


def answer(
    state: State,
    row: int,
    label: Label,
    *,
    origin: Origin = Origin.PERSON,
    by: str = "",
    note: str = "",
) -> State:
    """Record an answer. A repeated one replaces the earlier in its place, and may confirm it.

    To answer a spot check against the result is to learn from all of them, since those that agree
    would be no fair sample on their own.
    """
    new = replace(_answer(state, row, label, origin, by), note=note)
    if any(check.row == new.row for check in state.spot_checks) and new.row != state.outcome.query:
        guess = state.learner.guess[state.pool.point_of_row[new.row]]
        state = learn_from_spot_checks(state) if guess != new.label else state
    return record(_follow_round(state, new.row), [new])


def answer_many(state: State, rows: Iterable[int], label: Label, *, by: str = "") -> State:
    """Give one class to many rows of the person's choice."""
    return record(state, [_answer(state, row, label, Origin.PERSON, by) for row in rows])


def record(state: State, given: Sequence[Answer]) -> State:
    """Add valid answers. Each settles its row's skip, spot check and disagreements."""
    answers = {answer.row: answer for answer in state.answers}
    for new in given:
        if old := answers.get(new.row):
            same = old.label == new.label
            new = replace(
                new,
                confirmed=same and old.origin is not Origin.SIMULATION,
                exception=same and old.exception,
                note=new.note or old.note,
                corrected=old.corrected or not same,
            )
            # A simulation that agrees with a real answer does not take its place.
            new = old if same and new.origin is Origin.SIMULATION else new
        answers[new.row] = new
    rows = {answer.row for answer in given}
    return replace(
        _with_answers(state, answers.values()),
        skips=state.skips - _skips_at(state, rows),
        spot_checks=_apart_from(state.spot_checks, rows),
        disagreements=_apart_from(state.disagreements, rows),
    )


def annotate(state: State, row: int, note: str) -> State:
    """Put a note on a row's answer; the empty text removes it."""
    if not isinstance(note, str):
        raise InputError(f"A note is a text, not {note!r}.")
    return _change_answer(state, row, "put a note on", note=note.strip())


def retract(state: State, row: int) -> State:
    """Forget what was said of a row."""
    return replace(
        _with_answers(state, _apart_from(state.answers, {row})),
        spot_checks=_apart_from(state.spot_checks, {row}),
        disagreements=_apart_from(state.disagreements, {row}),
    )


def rewind(state: State, count: int) -> State:
    """Keep only the first ``count`` answers."""
    dropped = {answer.row for answer in state.answers[count:]}
    rewound = _with_answers(state, state.answers[:count])
    return replace(rewound, disagreements=_apart_from(state.disagreements, dropped))


def skip(state: State, row: int) -> State:
    """Do not ask about this row's point until it is revisited."""
    row = _usable(state, row)
    return replace(_follow_round(state, row), skips=state.skips | {row})


def revisit(state: State, row: int | None = None) -> State:
    """Let a skipped row be asked again; all of them if none is named."""
    if row is None:
        return replace(state, skips=frozenset())
    return replace(state, skips=state.skips - _skips_at(state, {_usable(state, row)}))


def keep_as_exception(state: State, row: int, exception: bool = True) -> State:
    """Keep a row's answer as its label, but learn nothing from it."""
    return _change_answer(state, row, "keep as an exception", exception=exception)


def spot_check(
    state: State, row: int, label: Label, *, origin: Origin = Origin.PERSON, by: str = ""
) -> State:
    """Record a blind check of a row, which the learner does not see."""
    new = _answer(state, _usable(state, row), label, origin, by)
    if any(answer.row == new.row for answer in state.answers):
        raise InputError(f"Row {row} is answered already, so it cannot be a spot check.")
    return replace(state, spot_checks=(*_apart_from(state.spot_checks, {new.row}), new))


def learn_from_spot_checks(state: State) -> State:
    """Turn the spot checks into answers. Those that disagree then show as a conflict."""
    return replace(state, answers=state.answers + state.spot_checks, spot_checks=())


def restart(state: State) -> State:
    """Forget every answer, skip and check."""
    return replace(
        state, answers=(), skips=frozenset(), spot_checks=(), round=None, disagreements=()
    )


def configure(state: State, **changes: Any) -> State:
    """Change fields of the settings. A run under the smooth class stays so, unless told not to."""
    classes = changes.pop("classes", state.settings.classes)
    if state.hypotheses == SMOOTH:
        changes.setdefault("hypotheses", SMOOTH)
    new = replace(state, settings=replace(state.settings, **changes))
    same_learner = new.hypotheses == state.hypotheses and all(
        getattr(new.settings, name) == getattr(state.settings, name) for name in _LEARNER_SETTINGS
    )
    if not same_learner or new.settings.accuracy is None:
        new = replace(new, round=None)
    if classes != state.settings.classes:
        return set_classes(new, state.pool.about.classes if classes is None else classes)
    return new if same_learner else with_hints(new)


def go_tolerant(state: State) -> State:
    """Switch to tolerant mode, without the settings that cannot go with it."""
    return configure(state, error_rate=FALLBACK_ERROR_RATE, within=None, prove=False)


def go_smooth(state: State) -> State:
    """Switch to the smooth class with all the answers, and drop the settings that need a line."""
    return configure(learn_from_spot_checks(state), hypotheses=SMOOTH, **WITHOUT_A_LINE)


def measure(state: State, accuracy: float) -> State:
    """Go on, under the same hypothesis class, until this accuracy is certified."""
    return configure(state, hypotheses=state.hypotheses, accuracy=accuracy, **WITHOUT_LIMITS)


def _follow_round(state: State, row: int) -> State:
    """Before a row is dealt with: drop a failed round, and begin the one that drew this row.

    A round that is merely on offer costs nothing, so an answer of the person's own choice is still
    learned from.
    """
    if state.settings.accuracy is None or state.audit_in_force:
        return state
    if (
        _may_be_first_draw(state, row)
        and (checks := state.outcome.checks)
        and checks.next_row == row
    ):
        new = checks.round.number == len(state.spent)
        return replace(state, round=checks.round, spent=state.spent + (checks.round,) * new)
    return replace(state, round=None)


def _may_be_first_draw(state: State, row: int) -> bool:
    """Whether this row could be a new round's first check.

    It is tested first because it needs no learning, which keeps many answers from a script quick.
    """
    if any(past.answered == len(state.answers) for past in state.spent):
        return True
    order = shuffled_rows(len(state.pool), state.settings.seed, len(state.spent))
    usable = (other for other in map(int, order) if state.pool.point_of_row[other] >= 0)
    waiting = (other for other in usable if other not in state.said and other not in state.skips)
    return row == next(waiting, None)


def _with_answers(state: State, answers: Iterable[Answer]) -> State:
    """Replace the answers. Changing one that a round's predictions came from ends that round."""
    answers, kept = tuple(answers), state.round
    if kept:
        old, new = (
            [(a.row, a.label, a.exception) for a in some[: kept.answered]]
            for some in (state.answers, answers)
        )
        kept = kept if old == new else None
    return replace(state, answers=answers, round=kept)


def _change_answer(state: State, row: int, purpose: str, **changes: Any) -> State:
    if all(answer.row != row for answer in state.answers):
        raise InputError(f"Row {row} has no answer to {purpose}.")
    return _with_answers(
        state, (replace(a, **changes) if a.row == row else a for a in state.answers)
    )


def _answer(state: State, row: int, label: Label, origin: Origin, by: str) -> Answer:
    number = class_number(state.classes, label)
    # A row that lacks a feature can still be judged by its other cells, if it has any.
    row = _existing(state, row) if state.pool.items else _usable(state, row)
    return Answer(row, number, time.time(), origin=origin, by=by)


def _existing(state: State, row: int) -> int:
    if isinstance(row, bool) or not isinstance(row, int | np.integer):
        raise InputError(f"A row is a whole number, not {row!r}.")
    if not 0 <= row < len(state.pool):
        raise InputError(f"There is no row {row}: the pool has {len(state.pool):,}, from 0.")
    return int(row)


def _usable(state: State, row: int) -> int:
    if state.pool.point_of_row[_existing(state, row)] < 0:
        raise InputError(f"Row {row} is unusable: it lacks a coordinate.")
    return int(row)


def _apart_from(answers: tuple[Answer, ...], rows: set[int]) -> tuple[Answer, ...]:
    return tuple(answer for answer in answers if answer.row not in rows)


def _skips_at(state: State, rows: set[int]) -> set[int]:
    """The skipped rows that share a point with one of these."""
    point_of_row = state.pool.point_of_row
    points = set(point_of_row[list(rows)].tolist())
    return {row for row in state.skips if point_of_row[row] in points}
