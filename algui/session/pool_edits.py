"""Edits to the pool. They keep the answers, and each answer stays with its row."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algui.arrays import Indices
from algui.errors import InputError
from algui.pools.encoding import joined
from algui.pools.items import Items
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.session.answer import Answer
from algui.session.state import State


def add_rows(state: State, positions: ArrayLike) -> State:
    """Append rows at these (rows, features) positions."""
    added = len(Pool(positions))
    return move_rows(state, range(len(state.pool), len(state.pool) + added), positions)


def append_pool(state: State, more: Pool | Items, progress: Progress = silent) -> State:
    """Append another pool's rows, encoded as this pool's were, apart from those it has already."""
    pool = joined(state.pool, more, progress=progress)
    return state if len(pool) == len(state.pool) else _with_pool(state, pool)


def move_rows(state: State, rows: Sequence[int], positions: ArrayLike) -> State:
    """Put rows at new (rows, features) positions. Their cells follow."""
    pool, placed = state.pool, Pool(positions)
    if not len(rows):
        return state
    pool.check_movable()
    if placed.coordinates.shape != (len(rows), len(pool.columns)) or len(placed.unusable_rows):
        raise InputError(f"Each position needs {len(pool.columns)} numbers.")
    added = max(0, max(rows) + 1 - len(pool))
    coordinates = np.pad(pool.coordinates, ((0, added), (0, 0)))
    coordinates[list(rows)] = placed.coordinates
    items = pool.items and pool.items.placed(rows, placed.coordinates)
    return _with_pool(state, pool.replace(coordinates, items=items))


def erase_rows(state: State, rows: Sequence[int]) -> State:
    """Remove rows, with what was said of them.

    An imported row becomes unusable instead, so that it keeps its place in the export.
    """
    pool = state.pool
    if not pool.has_geometry:
        raise InputError("The queries of a table cannot be erased.")
    kept = np.ones(len(pool), np.bool_)
    kept[list(rows)] = False
    if pool.items is None:
        coordinates, number = pool.coordinates[kept], np.cumsum(kept) - 1
    else:
        coordinates = np.where(kept[:, None], pool.coordinates, np.nan)
        number = np.arange(len(pool))
    number[~kept] = -1
    renumbered = replace(
        state,
        answers=_renumbered(state.answers, number),
        skips=frozenset(int(number[row]) for row in state.skips if kept[row]),
        spot_checks=_renumbered(state.spot_checks, number),
        disagreements=_renumbered(state.disagreements, number),
    )
    return _with_pool(renumbered, pool.replace(coordinates))


def describe(state: State, **changes: Any) -> State:
    """Change fields of the pool's ``About``, such as its name or its note."""
    return replace(state, pool=state.pool.replace(about=replace(state.pool.about, **changes)))


def _with_pool(state: State, pool: Pool) -> State:
    if isinstance(state.settings.prior, tuple):
        raise InputError(
            "Custom weights belong to the labelings of the points as they stand. "
            "Choose another prior before you edit the points."
        )
    return replace(state, pool=pool, round=None)


def _renumbered(answers: tuple[Answer, ...], number: Indices) -> tuple[Answer, ...]:
    return tuple(replace(a, row=int(number[a.row])) for a in answers if number[a.row] >= 0)
