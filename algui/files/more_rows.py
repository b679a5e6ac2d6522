"""Further rows for work in progress, read from a file or a folder: to add, or only to label."""

from pathlib import Path

from algui.arrays import Labels
from algui.errors import InputError
from algui.files.exports.labels import check_export, write_result
from algui.files.exports.table import Result
from algui.files.messages import blamed
from algui.files.tables.npy import is_npy
from algui.files.tables.options import Layout
from algui.files.tables.reading import read_input, read_items
from algui.files.work.session_file import input_of, is_session_file
from algui.pools.cells import is_blank
from algui.pools.encoding import Download, coordinates_like, downloads
from algui.pools.items import Items
from algui.pools.pool import About, Pool
from algui.progress import Progress, part_of, silent
from algui.session import pool_edits, prediction
from algui.session.answer import Origin
from algui.session.state import State

Notes = tuple[str, ...]


def add_rows_from(
    state: State,
    path: str | Path,
    layout: Layout | None = None,
    *,
    items: str | Path | None = None,
    progress: Progress = silent,
) -> tuple[State, Notes]:
    """The state with the rows that it lacks appended, and what the reader left out or guessed."""
    more, notes = _read(path, layout, items, part_of(progress, 0, 0.2))
    with blamed(str(path)):
        grown = pool_edits.append_pool(state, more, part_of(progress, 0.2, 1))
    notes += grown.pool.notes[len(state.pool.notes) :]
    if _brings_labels(grown, len(state.pool)):
        notes += ("The labels in the new rows are not taken as answers.",)
    return grown, notes


def predict_rows_of(
    state: State,
    path: str | Path,
    out: str | Path,
    layout: Layout | None = None,
    *,
    items: str | Path | None = None,
    progress: Progress = silent,
) -> tuple[Labels, Notes]:
    """Write the rows to ``out`` with the classes that the state predicts for them."""
    prediction.check_can_predict(state)
    more, notes = _read(path, layout, items, part_of(progress, 0, 0.2))
    with blamed(str(path)):
        coordinates = coordinates_like(state.pool, more, progress=part_of(progress, 0.2, 0.9))
    if isinstance(more, Items):
        more = Pool(coordinates, about=About(source=Path(path).absolute()), items=more)
    check_export(more, out, input_of(state.pool))
    labels = prediction.predict(state, coordinates)
    result = Result.of_predictions(more, state.classes, labels, state)
    return labels, (*notes, *write_result(result, out, part_of(progress, 0.9, 1)).warnings)


def models_needed(pool: Pool) -> list[Download]:
    """The models that would be downloaded to encode further rows for this pool."""
    parts = [part for part in pool.encoding.parts if part.fingerprint] if pool.encoding else []
    models = (model for part in parts for model in downloads([part.kind], part.encoder))
    return [model for model in dict.fromkeys(models) if not model.cached]


def _brings_labels(state: State, start: int) -> bool:
    """Whether rows from ``start`` on have cells in the column that gave the imported answers."""
    items = state.pool.items
    if items is None or items.label_column is None:
        return False
    imported = any(answer.origin is Origin.IMPORT for answer in state.answers)
    added = (items.rows[row][items.label_column] for row in range(start, len(items.rows)))
    return imported and not all(map(is_blank, added))


def _read(
    path: str | Path, layout: Layout | None, items: str | Path | None, progress: Progress
) -> tuple[Pool | Items, Notes]:
    """A table stays cells, since the work decides which are features. An array is all features."""
    if is_session_file(path):
        raise InputError(
            f"{path} is saved work, not a table. Merge it to take in its answers, or export it to "
            "use its rows."
        )
    if items is None and not is_npy(path):
        return read_items(path, layout, progress)
    imported = read_input(path, layout=layout, items=items, progress=progress)
    return imported.pool, imported.notes
