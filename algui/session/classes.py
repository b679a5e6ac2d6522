"""Edits to the list of classes. Every answer keeps its meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from algui.errors import InputError
from algui.pools.encoding import name_vectors
from algui.pools.pool import About
from algui.session.answer import Answer
from algui.session.settings import SMOOTH, class_names
from algui.session.state import State

_LISTED = 10


def class_number(classes: Sequence[str], label: object) -> int:
    """The class that a name in any letter case, an index, or True or False stands for."""
    two = len(classes) == 2
    if isinstance(label, str):
        if (number := _find(classes, label)) is not None:
            return number
        close = get_close_matches(label, classes, 1)
        advice = f"Did you mean {close[0]!r}?" if close else f"The classes are: {_listed(classes)}."
        either = "An answer is True or False, or a class's name. " * two
        raise InputError(f"{either}There is no class {label[:80]!r}. {advice}")
    is_number = isinstance(label, int | float | np.number | np.bool_)
    if (
        is_number
        and label in range(len(classes))
        and (two or not isinstance(label, bool | np.bool_))
    ):
        return range(len(classes)).index(label)  # type: ignore[arg-type]
    if two:
        raise InputError(f"An answer is True or False, or a class's name, not {label!r}.")
    raise InputError(
        f"With {len(classes)} classes, an answer is a class's name or its index from 0, "
        f"not {label!r}. The classes are: {_listed(classes)}."
    )


def add_class(state: State, name: str) -> State:
    """Append a class. Checks under way go on, but a finished certificate did not know of it."""
    if state.checks_passed:
        state = replace(state, round=None)
    return _named(state, (*state.classes, name))


def rename_class(state: State, old: int | str, name: str) -> State:
    """Give a class another name. It keeps its key, and its hint while predictions are frozen."""
    names, number = list(state.classes), class_number(state.classes, old)
    before, names[number] = names[number], name
    after = class_names(names)[number]
    keys = tuple((after if owner == before else owner, key) for owner, key in state.keys)
    if state.audit_in_force:
        hints = tuple((after if owner == before else owner, hint) for owner, hint in state.hints)
        state = replace(state, hints=hints)
    return _named(replace(state, keys=keys), names)


def merge_classes(state: State, source: int | str, into: int | str) -> State:
    """Move the answers of one class into another, and remove the first."""
    gone, kept = (class_number(state.classes, label) for label in (source, into))
    if gone == kept:
        raise InputError(f"{state.classes[gone]!r} cannot be merged with itself.")
    if len(state.classes) == 2:
        raise InputError("Merging would leave one class only, and labeling needs at least two.")
    numbers = [kept if number == gone else number for number in range(len(state.classes))]
    names = state.classes[:gone] + state.classes[gone + 1 :]
    return _named(_renumbered(state, [number - (number > gone) for number in numbers]), names)


def set_classes(state: State, names: Iterable[str]) -> State:
    """Replace the list. Answers follow their class's name, or its place in a list as long."""
    old, new = state.classes, class_names(names)
    used = {*state.said.values(), *(answer.label for answer in state.disagreements)}
    numbers = [_find(new, name) for name in old]
    for place in sorted(used):
        if numbers[place] is None:
            if len(new) != len(old) or place in numbers:
                raise InputError(
                    f"The class {old[place]!r} has answers, but is not among the new classes. "
                    "Rename it, or merge it into another, first."
                )
            numbers[place] = place
    if any(number not in (place, None) for place, number in enumerate(numbers)):
        state = _renumbered(state, [number or 0 for number in numbers])
    return _named(state if len(new) == len(old) else replace(state, round=None), new)


def set_key(state: State, label: int | str, key: str) -> State:
    """Let a key answer with this class, and with no other; the empty text removes its key."""
    name = state.classes[class_number(state.classes, label)]
    others = tuple(pair for pair in state.keys if pair[0] != name and pair[1] != key)
    return replace(state, keys=others + ((name, key),) * bool(key))


def with_hints(state: State) -> State:
    """Look up what the classes' names mean, if the pool holds texts and their model is cached."""
    known = {name: vector for name, vector in state.hints if name in state.classes}
    wanted = (
        state.settings.hints and state.hypotheses == SMOOTH and state.classes != About().classes
    )
    names = [name for name in state.classes if name not in known]
    if wanted and (vectors := name_vectors(state.pool, names)) is not None:
        known |= zip(names, (row.astype("<f4").tobytes() for row in vectors), strict=True)
    hints = tuple(known.items())
    return state if hints == state.hints else replace(state, hints=hints)


def _named(state: State, names: Iterable[str]) -> State:
    hypotheses = SMOOTH if state.hypotheses == SMOOTH else state.settings.hypotheses
    settings = replace(state.settings, classes=class_names(names), hypotheses=hypotheses)
    keys = tuple(pair for pair in state.keys if pair[0] in settings.classes_of(state.pool))
    return with_hints(replace(state, settings=settings, keys=keys))


def _renumbered(state: State, numbers: Sequence[int]) -> State:
    def moved(answers: tuple[Answer, ...]) -> tuple[Answer, ...]:
        return tuple(replace(answer, label=numbers[answer.label]) for answer in answers)

    new = replace(
        state, answers=moved(state.answers), spot_checks=moved(state.spot_checks), round=None
    )
    left = tuple(a for a in moved(state.disagreements) if a.label != new.said.get(a.row))
    return replace(new, disagreements=left)


def _find(classes: Sequence[str], name: str) -> int | None:
    wanted = name.strip().casefold()
    return next((n for n, other in enumerate(classes) if other.casefold() == wanted), None)


def _listed(classes: Sequence[str]) -> str:
    return ", ".join(map(repr, classes[:_LISTED])) + " …" * (len(classes) > _LISTED)
