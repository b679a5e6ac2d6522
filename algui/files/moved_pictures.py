"""Points work at a folder of pictures that has been moved or renamed."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import TypeVar

from algui.errors import InputError
from algui.files.items import image_path
from algui.files.paths import found_path, path_as_text
from algui.pools.pool import Pool
from algui.progress import Progress, part_of, silent

_SAMPLE = 50
_SHARE_MISSING = 0.2

_Parts = tuple[str, ...]
_Thing = TypeVar("_Thing")


def pictures_are_missing(pool: Pool) -> bool:
    """Whether so many of the rows' pictures are gone that a folder has probably moved."""
    paths = [path for row in _sample(range(len(pool))) if (path := image_path(pool, row))]
    return sum(not _is_file(path) for path in paths) > _SHARE_MISSING * len(paths)


def with_pictures_in(pool: Pool, folder: Path, progress: Progress = silent) -> tuple[Pool, int]:
    """The pool with its missing pictures found in ``folder``, and how many are still missing.

    If none is missing, all are looked for there. Nothing is encoded again.
    """
    items, folder = pool.items, folder.resolve()
    if items is None or (column := items.image_column) is None:
        raise InputError("This work has no pictures.")
    cells = enumerate(str(row[column]).strip() for row in items.rows)
    # A Windows path takes both kinds of slash.
    named = {row: PureWindowsPath(cell).parts for row, cell in cells if cell}
    missing = _missing(pool, list(named), part_of(progress, 0, 0.5))
    wanted = missing or list(named)
    start = _start_replaced([named[row] for row in _sample(wanted)], folder)

    # The cells stay as typed where another base folder is enough.
    within = len(folder.parts) - len(start)
    if within > 0 and folder.parts[within:] == start:
        moved = pool.replace(items=replace(items, folder=Path(*folder.parts[:within])))
        still = _missing(moved, list(named), part_of(progress, 0.5, 1))
        if set(still) < set(wanted) and set(still) <= set(missing):
            if pool.about.source == items.folder and moved.items:
                moved = moved.replace(about=replace(pool.about, source=moved.items.folder))
            return moved, len(still)

    rows, left = list(items.rows), set(missing)
    for done, row in enumerate(wanted):
        progress(0.5 + done / len(wanted) / 2)
        rest = named[row][len(start) :]
        if named[row][: len(start)] == start and _is_file(path := _below(folder, rest)):
            if items.folder and path.is_relative_to(items.folder):
                path = path.relative_to(items.folder)
            rows[row] = (*rows[row][:column], path_as_text(path), *rows[row][column + 1 :])
            left.discard(row)
    return pool.replace(items=replace(items, rows=rows)), len(left)


def _start_replaced(paths: list[_Parts], folder: Path) -> _Parts:
    """The leading part of the paths that the folder stands for. It may be empty."""
    found = Counter(
        parts[:length]
        for parts in paths
        for length in range(bool(PureWindowsPath(*parts).anchor), len(parts))
        if _is_file(_below(folder, parts[length:]))
    )
    if not found:
        example = f", such as {paths[0][-1]}" if paths and paths[0] else ""
        raise InputError(f"{folder} does not hold the pictures that are looked for{example}.")
    return max(found, key=lambda start: (found[start], start[-1:] == (folder.name,)))


def _missing(pool: Pool, rows: list[int], progress: Progress) -> list[int]:
    missing = []
    for done, row in enumerate(rows):
        progress(done / len(rows))
        if not ((path := image_path(pool, row)) and _is_file(path)):
            missing.append(row)
    return missing


def _below(folder: Path, parts: _Parts) -> Path:
    return found_path("/".join(parts), folder)


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (it never raises, whatever a cell holds)


def _sample(things: Sequence[_Thing]) -> Sequence[_Thing]:
    return things[:: 1 + len(things) // _SAMPLE]
