"""Writes labels beside the input's own rows and columns."""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from algui.arrays import Floats, Labels
from algui.errors import InputError
from algui.files.atomic import check_target, replacing
from algui.files.work.session_file import input_of, is_session_file
from algui.pools.cells import ADDED_COLUMNS, guard, key, may_need_guard
from algui.pools.items import Cell, Items
from algui.pools.pool import Pool
from algui.pools.rows import Columns, Row, chunks
from algui.progress import Progress, silent
from algui.session.outcome import Source
from algui.session.state import State

EXPORT_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")

_SOURCE_NAMES = np.array(["" if s is Source.UNUSABLE else s.name.lower() for s in Source], object)


def export_labels(
    state: State,
    path: str | Path,
    *,
    confidences: bool = False,
    inputs: Iterable[str | Path] = (),
    progress: Progress = silent,
) -> None:
    """Write a run's predictions and where each comes from. The suffix chooses the format."""
    check_export(state.pool, path, inputs)
    outcome = state.outcome
    chances = outcome.confidences if confidences else None
    write_labeled(state.pool, outcome.predictions, outcome.sources, chances, path, progress)


def check_export(pool: Pool, path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse now what an export would refuse later."""
    check_target(path, [*inputs, *input_of(pool)])
    if is_session_file(path):
        raise InputError(f"Cannot write labels to {path}: that name is for saved work.")
    if _suffix(path) not in EXPORT_SUFFIXES:
        raise InputError(f"Cannot write labels to {path}: end the name in .csv, .tsv or .xlsx.")
    if _suffix(path) == ".xlsx":
        from algui.files.exports.xlsx import check_fits

        check_fits(len(pool), len(pool.items.header if pool.items else pool.columns) + 3)


def write_labeled(
    pool: Pool,
    labels: Labels,
    sources: Labels,
    chances: Floats | None,
    path: str | Path,
    progress: Progress = silent,
) -> None:
    """Write a pool with a label and a ``Source`` for each row, in place of an earlier export's."""
    items = pool.items or _coordinates_as_items(pool)
    kept = [place for place, name in enumerate(items.header) if key(name) not in ADDED_COLUMNS]
    header = (*(items.header[place] for place in kept), *ADDED_COLUMNS[: 2 + (chances is not None)])
    names = np.array([*pool.about.classes, ""], object)  # UNKNOWN is -1, which picks the last.

    def blocks() -> Iterator[Columns]:
        for start, own in chunks(items.rows, len(items.header)):
            progress(start / len(pool))
            rows = slice(start, start + len(own[0]))
            added = [names[labels[rows]].tolist(), _SOURCE_NAMES[sources[rows]].tolist()]
            if chances is not None:
                added.append(_rounded(chances[rows]))
            yield [own[place] for place in kept] + added

    with replacing(path) as temporary:
        if _suffix(path) == ".xlsx":
            from algui.files.exports.xlsx import write_xlsx

            write_xlsx(temporary, header, blocks(), items, kept)
        else:
            _write_text(temporary, header, blocks(), items)
    progress(1.0)


def _rounded(chances: Floats) -> list[Cell]:
    """Rounded down, so that a guess never looks certain."""
    rounded = (np.floor(chances * 10_000 + 1e-9) / 10_000).tolist()
    return ["" if math.isnan(chance) else chance for chance in rounded]


def _write_text(path: Path, header: Row, blocks: Iterable[Columns], items: Items) -> None:
    delimiter = "\t" if _suffix(path) != ".csv" else ";" if items.delimiter == ";" else ","

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).replace(".", items.decimal_mark)
        return guard(str(cell))

    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(map(text, header))
        for columns in blocks:
            safe = (map(text, cells) if may_need_guard(cells) else cells for cells in columns)
            writer.writerows(zip(*safe, strict=True))


def _coordinates_as_items(pool: Pool) -> Items:
    if pool.table is not None:
        return Items(header=("query",), rows=[(row,) for row in range(len(pool))])
    features = tuple(range(len(pool.columns)))
    return Items(header=pool.columns, rows=_Coordinates(pool.coordinates), features=features)


class _Coordinates(Sequence[Row]):
    """Coordinates as cells, made as they are read. A missing one is NA, so no row is empty."""

    def __init__(self, values: Floats) -> None:
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, row: int) -> Row:  # type: ignore[override]
        values = self._values[row].tolist()
        return tuple("NA" if math.isnan(v) else repr(v).removesuffix(".0") for v in values)


def _suffix(path: str | Path) -> str:
    return Path(path).suffix.casefold()
