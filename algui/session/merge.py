"""Takes in the answers of a colleague's copy of the same work."""

from dataclasses import dataclass, replace

import numpy as np

from algui.errors import InputError
from algui.pools.pool import Pool
from algui.session import edits
from algui.session.answer import Answer, Origin
from algui.session.classes import class_number, set_classes
from algui.session.state import State

_ENCODING_SLACK = 1e-3
_BLOCK_ROWS = 10_000


@dataclass(frozen=True)
class Merged:
    """The work after a merge, and what became of the other copy's answers."""

    state: State
    added: int
    agreed: int
    disagreed: int
    new_classes: tuple[str, ...]
    own_classes: tuple[str, ...]
    """Those that the other copy lacks. One of them may be a new class under another name."""
    ended_certificate: bool


def merge_answers(state: State, other: State, name: str) -> Merged:
    """Add the other copy's answers, matching classes by name. ``name`` says whose copy it is.

    Where the two differ, this copy's answer stands, and the other waits in ``disagreements``.
    A simulated answer neither counts nor stands in the way.
    """
    _check_same_rows(state.pool, other.pool, name)
    certified = state.checks_passed
    theirs = _real_answers(other)
    used = [other.classes[label] for label in sorted({answer.label for answer in theirs})]
    known = {own.casefold() for own in state.classes}
    new_classes = tuple(own for own in used if own.casefold() not in known)
    their_names = {own.casefold() for own in other.classes}
    own_classes = tuple(own for own in state.classes if own.casefold() not in their_names)
    if new_classes and not state.first_learner.can.many_classes:
        raise InputError(
            f"{name} has answers in the class {new_classes[0]!r}, and this work has only "
            f"{state.classes[0]!r} and {state.classes[1]!r}. Rename it, or use the smooth class."
        )
    if new_classes:
        state = set_classes(state, state.classes + new_classes)
    numbers = {own: class_number(state.classes, own) for own in used}
    said = {answer.row: numbers[other.classes[answer.label]] for answer in theirs}
    if any(said.get(check.row, check.label) != check.label for check in state.spot_checks):
        state = edits.learn_from_spot_checks(state)  # Only an answer can be disagreed with.
    ours = {a.row: a for a in _real_answers(state)}
    added, differing, notes = [], [], {}
    for answer in theirs:
        answer = replace(answer, label=said[answer.row], by=answer.by or name)
        if (own := ours.get(answer.row)) is None:
            added.append(answer)
        elif own.label != answer.label:
            differing.append(answer)
        elif answer.note not in own.note:
            notes[own.row] = f"{own.note}\n{answer.note}".strip()
    state = edits.record(state, added)
    listed = {(a.row, a.label, a.by): a for a in (*state.disagreements, *differing)}
    state = replace(
        state,
        answers=tuple(
            replace(a, note=notes[a.row]) if a.row in notes else a for a in state.answers
        ),
        disagreements=tuple(listed.values()),
    )
    agreed = len(theirs) - len(added) - len(differing)
    ended = certified and not state.checks_passed
    return Merged(state, len(added), agreed, len(differing), new_classes, own_classes, ended)


def _real_answers(state: State) -> list[Answer]:
    return [a for a in (*state.answers, *state.spot_checks) if a.origin is not Origin.SIMULATION]


def _same_coordinates(ours: Pool, theirs: Pool) -> bool:
    """Whether the rows that both have lie alike, apart from an encoder's last digits."""
    shared = min(len(ours), len(theirs))
    one, other = ours.coordinates[:shared], theirs.coordinates[:shared]
    slack = _ENCODING_SLACK if ours.encoding and theirs.encoding else 0
    blocks = (slice(start, start + _BLOCK_ROWS) for start in range(0, shared, _BLOCK_ROWS))
    return one.shape == other.shape and all(
        np.allclose(one[rows], other[rows], rtol=0, atol=slack, equal_nan=True) for rows in blocks
    )


def _check_same_rows(ours: Pool, theirs: Pool, name: str) -> None:
    """Refuse the other copy unless its rows are ours, or the first of ours."""
    one, other = (pool.table.matrix if pool.table else np.empty(0) for pool in (ours, theirs))
    if not (_same_coordinates(ours, theirs) and np.array_equal(one, other)):
        raise InputError(
            f"{name} holds work on other rows or features ({theirs.about.name or 'a pool'}, "
            f"{len(theirs):,} rows), so its answers cannot be merged."
        )
    if len(theirs) > len(ours):
        raise InputError(
            f"{name} has {len(theirs) - len(ours):,} rows more than this work. Add those rows "
            "first, or merge this work into that one."
        )
