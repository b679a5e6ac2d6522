"""Plays a lesson through, so that any of its steps can be shown at once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from algui.arrays import label_type
from algui.errors import InputError, TooLargeError
from algui.files.messages import blamed
from algui.files.tables.reading import read_pool
from algui.lab import targets
from algui.lab.digits import CREDIT
from algui.lab.examples import example_pool, is_example
from algui.lab.lessons.numbers import Moment, Trees, fill
from algui.lab.lessons.script import SETTINGS, Lesson
from algui.lab.targets import Oracle, Target
from algui.pools.pool import About, Pool
from algui.progress import Progress, silent
from algui.session import checks, edits
from algui.session.classes import class_number
from algui.session.state import State

MAX_POOL_ROWS = 10_000
MAX_ANSWERS = 1_000


@dataclass(frozen=True, kw_only=True)
class Slide:
    """All that a step shows. It depends on the lesson alone, so going back shows the same."""

    voice: str
    text: str
    formula: str
    """A line to set apart under the text; it may be empty."""
    highlighted: tuple[int, ...]
    """The rows that the step points out."""
    state: State
    target: Oracle | None
    selected: int | None
    suggesting: bool
    view: str
    """The last of ``VIEWS`` that was named."""


def slides(lesson: Lesson, progress: Progress = silent) -> list[Slide]:
    """A slide for each step. A step that cannot be played is an ``InputError`` with its place."""
    played: list[Slide] = []
    named: dict[str, Moment] = {}

    def tick(_: float = 0) -> None:
        progress(len(played) / len(lesson.steps))

    trees, view = Trees(tick), "tree"
    state, target = State(Pool([])), None
    for step in lesson.steps:
        keys = step.keys
        with blamed(step.place):
            if "pool" in keys:
                state, target = State(_pool(keys, lesson)), None
            target = _target(keys, state.pool) or target
            if keys.get("target") == "labels" and "pool" in keys and len(state.pool.columns) <= 2:
                # With its labels read, the pool is shown as a plain drawing.
                state = State(state.pool.replace(items=None))
            state = _act(_prepared(state, keys), keys, target, tick)
            selected = keys.get("select")
            if selected is not None:
                edits.skip(state, selected)  # Refuses a row that cannot be on the card.
            moment = Moment(state, target, selected, trees)
            if "name" in keys:
                named[keys["name"]] = moment
            text, formula = (fill(t, moment, named) for t in (step.text, keys.get("formula", "")))
            highlighted = _highlighted(keys.get("highlight", []), moment)
        view = keys.get("show", view)
        played.append(
            Slide(
                voice=step.voice,
                text=text,
                formula=formula,
                highlighted=highlighted,
                state=state,
                target=target,
                selected=selected,
                suggesting=not keys.get("hide_query"),
                view=view,
            )
        )
    return played


def _pool(keys: Mapping[str, Any], lesson: Lesson) -> Pool:
    given = keys["pool"]
    if isinstance(given, list):
        pool = Pool(given, about=About(name=lesson.title))
    elif is_example(given):
        pool = example_pool(given)
        if CREDIT not in pool.about.note:
            # The note of a made-up pool would give answers away. That of real data is its credit.
            pool = pool.replace(about=replace(pool.about, note=""))
    else:
        hypotheses = "table" if keys.get("hypotheses") == "table" else None
        path = lesson.path.parent / Path(given)
        pool = read_pool(path, keys.get("columns"), hypotheses=hypotheses)
    TooLargeError.check(len(pool), MAX_POOL_ROWS, "rows for a lesson")
    return pool


def _target(keys: Mapping[str, Any], pool: Pool) -> Oracle | None:
    if "line" in keys:
        return targets.line_target(pool, *keys["line"])
    rows = keys.get("target")
    if rows == "labels":
        return _known_labels(pool)
    if not isinstance(rows, list):
        return rows and targets.adversary
    if rows and max(rows) >= len(pool):
        raise InputError(f"There is no row {max(rows)}: the pool has {len(pool):,}, from 0.")
    return Target(np.isin(np.arange(len(pool)), rows).astype(np.int8))


def _known_labels(pool: Pool) -> Target:
    items, classes = pool.items, pool.about.classes
    if items is None or items.label_column is None:
        raise InputError('target = "labels" needs an example that knows its true labels.')
    cells = (str(row[items.label_column]) for row in items.rows)
    return Target(
        np.array([class_number(classes, cell) for cell in cells], label_type(len(classes)))
    )


def _highlighted(rows: list[int] | str, moment: Moment) -> tuple[int, ...]:
    outcome = moment.state.outcome
    if rows == "wrong":
        return tuple(np.flatnonzero(outcome.predictions != moment.truth.labels).tolist())
    if isinstance(rows, str):
        return outcome.essential_rows
    for row in rows:
        edits.skip(moment.state, row)  # Refuses a row that has no place on the canvas.
    return tuple(rows)


def _prepared(state: State, keys: Mapping[str, Any]) -> State:
    """The state under the step's settings, with the answers that it spells out."""
    if keys.get("restart"):
        state = edits.restart(state)
    state = edits.configure(state, **{key: keys[key] for key in SETTINGS if key in keys})
    TooLargeError.check(len(keys.get("answers", ())), MAX_ANSWERS, "answers in a lesson")
    for answer in keys.get("answers", ()):
        state = edits.answer(state, int(answer[1:]), answer[0] == "+")
    _ = state.outcome.query  # Refuses settings that do not suit the pool.
    return state


def _act(
    state: State, keys: Mapping[str, Any], target: Oracle | None, tick: Callable[[], None]
) -> State:
    """Let the target answer: a slip first, then the double-check, then the queries."""
    tick()
    acts = [key for key in ("slip", "recheck", "play") if keys.get(key)]
    if not acts:
        return state
    if target is None:
        raise InputError(f"{acts[0]} needs a target or a line, here or since the last pool.")
    if "slip" in acts:
        if state.outcome.query is None:
            raise InputError("Nothing is asked at this step, so there can be no slip.")
        state = targets.step(state, lambda state, row: not target(state, row))
    if "recheck" in acts:
        state = _rechecked(state, target)
    limit = keys.get("play", 0)
    while limit and state.outcome.query is not None:
        tick()
        TooLargeError.check(len(state.answers) + 1, MAX_ANSWERS, "answers in a lesson")
        state = targets.step(state, target)
        limit = limit if limit == "end" else limit - 1
    return state


def _rechecked(state: State, target: Oracle) -> State:
    """After the double-check, which stops at the first answer that it corrects."""
    if not state.outcome.essential_rows:
        raise InputError("recheck needs a finished run under linear separators.")
    while rows := checks.unconfirmed_rows(state):
        said = state.outcome.labels[rows[0]]
        state = edits.answer(state, rows[0], bool(target(state, rows[0])))
        if state.outcome.labels[rows[0]] != said:
            break
    return state
