"""Points work at a folder of pictures that has been moved or renamed."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath

from algui.errors import InputError
from algui.files.items import image_path
from algui.pools.pool import Pool
from algui.session.state import State

_SAMPLE = 50


def pictures_are_missing(pool: Pool) -> bool:
    """Whether the rows name pictures, and none of a sample of them is where it should be."""
    paths = [path for row in _sample(pool) if (path := image_path(pool, row))]
    return bool(paths) and not any(path.is_file() for path in paths)


def with_pictures_in(state: State, folder: Path) -> State:
    """The same work, with its pictures looked for in ``folder``. Nothing is encoded again."""
    items = state.pool.items
    if items is None or items.image_column is None:
        raise InputError("This work has no pictures.")
    column, folder = items.image_column, folder.resolve()
    named = [parts for row in _sample(state.pool) if (parts := _parts(items.rows[row][column]))]
    # The folder may stand for any leading part of the paths.
    found = [
        sum(folder.joinpath(*parts[dropped:]).is_file() for parts in named if len(parts) > dropped)
        for dropped in range(max(map(len, named), default=0))
    ]
    if not any(found):
        example = f", such as {named[0][-1]}" if named else ""
        raise InputError(f"{folder} does not hold this work's pictures{example}.")
    dropped = found.index(max(found))
    start = next(parts[:dropped] for parts in named if len(parts) > dropped)
    if not dropped or (folder.parts[-dropped:] == start and dropped < len(folder.parts)):
        items = replace(items, folder=folder.parents[dropped - 1] if dropped else folder)
    else:
        rows = [
            (*row[:column], "/".join(_parts(row[column])[dropped:]), *row[column + 1 :])
            for row in items.rows
        ]
        items = replace(items, rows=rows, folder=folder)
    return replace(state, pool=state.pool.replace(items=items))


def _sample(pool: Pool) -> range:
    return range(0, len(pool), 1 + len(pool) // _SAMPLE)


def _parts(cell: object) -> tuple[str, ...]:
    """A Windows path takes both kinds of slash."""
    return PureWindowsPath(str(cell).strip()).parts
