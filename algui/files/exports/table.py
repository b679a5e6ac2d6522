"""What an export holds, in any format: the input's rows and columns, and their labels."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from algui.arrays import UNKNOWN, Floats, Indices, Labels
from algui.pools.cells import BY, CONFIDENCE, LABEL, NOTE, SOURCE, key
from algui.pools.items import Cell, Items
from algui.pools.pool import Pool
from algui.pools.rows import Columns, Row, chunks
from algui.progress import Progress
from algui.session.answer import Origin
from algui.session.classes import class_number
from algui.session.outcome import Source
from algui.session.state import State

_SIMULATED = len(Source)
_SOURCE_NAMES = np.array(["", "asked", "inferred", "predicted", "simulated"], object)


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """A pool's labels, ready to export. The arrays have an entry for each row of the pool."""

    pool: Pool
    classes: Sequence[str]
    labels: Labels
    sources: NDArray[np.int8]
    """Places in ``_SOURCE_NAMES``."""
    rows: Indices
    """The rows to export, ascending."""
    chances: Floats | None = None
    remarks: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    """For the columns ``NOTE`` and ``BY``, if they are needed: the text of some rows."""
    warnings: tuple[str, ...] = ()

    @classmethod
    def of_run(
        cls,
        state: State,
        *,
        confidences: bool,
        classes: Iterable[int | str] | int | str | None,
        answered_only: bool,
    ) -> Self:
        outcome, given = state.outcome, state.answers + state.spot_checks
        labels, sources = outcome.predictions, outcome.sources.copy()
        sources[labels == UNKNOWN] = Source.UNUSABLE  # As all are while there is no class.
        chosen = np.ones(len(state.pool), np.bool_)
        if classes is not None:
            several = isinstance(classes, Iterable) and not isinstance(classes, str)
            wanted: Iterable[object] = classes if several else [classes]  # type: ignore[assignment]
            chosen &= np.isin(labels, [class_number(state.classes, label) for label in wanted])
        simulated = [a.row for a in given if a.origin is Origin.SIMULATION]
        if answered_only:
            chosen &= sources == Source.ASKED
            chosen[simulated] = False
        if state.pool.is_real_data:
            sources[simulated] = _SIMULATED
        remarks = {}
        if notes := {a.row: a.note for a in given if a.note}:
            remarks[NOTE] = notes
        # The name of an oracle's column alone adds no column, so scripts get the ones they did.
        if any(a.by and a.origin is Origin.PERSON for a in given):
            remarks[BY] = {a.row: a.by for a in given if a.by or a.origin is not Origin.IMPORT}
        return cls(
            pool=state.pool,
            classes=state.classes,
            labels=labels,
            sources=sources,
            rows=np.flatnonzero(chosen),
            chances=outcome.confidences if confidences else None,
            remarks=remarks,
            warnings=() if answered_only else _simulation_warning(state),
        )

    @classmethod
    def of_predictions(
        cls, pool: Pool, classes: Sequence[str], labels: Labels, learned_in: State | None = None
    ) -> Self:
        sources = np.where(labels == UNKNOWN, Source.UNUSABLE, Source.PREDICTED).astype(np.int8)
        return cls(
            pool=pool,
            classes=classes,
            labels=labels,
            sources=sources,
            rows=np.arange(len(pool)),
            warnings=_simulation_warning(learned_in) if learned_in else (),
        )

    def count_predicted(self, rows: Indices) -> int:
        return int(np.count_nonzero(self.sources[rows] == Source.PREDICTED))


class LabeledTable:
    """A result as cells. Its labels take the place of those of an earlier export."""

    def __init__(self, result: Result, progress: Progress) -> None:
        self._result, self._progress = result, progress
        self.source = result.pool.about.source
        self.items = items = result.pool.items or _coordinates_as_items(result.pool)
        self._places = {key(name): place for place, name in enumerate(items.header)}
        replaced = {LABEL, SOURCE, CONFIDENCE, *result.remarks}
        self.kept = [place for place, name in enumerate(items.header) if key(name) not in replaced]
        """For the first columns, which of the items' columns each one is."""
        added = [LABEL, SOURCE, *[CONFIDENCE] * (result.chances is not None), *result.remarks]
        self.header: tuple[str, ...] = (*(items.header[place] for place in self.kept), *added)
        worded = {items.id_column, items.text_column, items.image_column}
        worded |= {self._places.get(NOTE), self._places.get(BY)}
        self.may_be_numbers = {n for n, place in enumerate(self.kept) if place not in worded}
        """The columns in which text such as 1.5 stands for a number."""
        self.features = {n for n, place in enumerate(self.kept) if place in items.features}

    def blocks(self, begin: float = 0.0, end: float = 1.0) -> Iterator[Columns]:
        """Some rows at a time, by column. Progress runs from ``begin`` to ``end``."""
        result = self._result
        names = np.array([*result.classes, ""], object)  # UNKNOWN is -1, which picks the last.
        for start, own in chunks(self.items.rows, len(self.items.header)):
            self._progress(begin + (end - begin) * start / len(result.pool))
            first, last = np.searchsorted(result.rows, [start, start + len(own[0])])
            if not len(rows := result.rows[first:last]):
                continue
            if len(rows) < len(own[0]):
                places = (rows - start).tolist()
                own = [[cells[place] for place in places] for cells in own]
            columns = [own[place] for place in self.kept]
            columns.append(names[result.labels[rows]].tolist())
            columns.append(_SOURCE_NAMES[result.sources[rows]].tolist())
            if result.chances is not None:
                columns.append(_rounded_down(result.chances[rows]))
            for name, texts in result.remarks.items():
                # A note in the input stays, unless its row has a new one.
                earlier = own[self._places[name]] if name in self._places else [""] * len(rows)
                columns.append(list(map(texts.get, rows.tolist(), earlier)))
            yield columns


def _simulation_warning(state: State) -> tuple[str, ...]:
    count = sum(a.origin is Origin.SIMULATION for a in state.answers + state.spot_checks)
    if not count or not state.pool.is_real_data:
        return ()
    return (
        f"{count:,} of the answers came from a simulation, which knows nothing of the real items. "
        "Do not use those labels, or the ones that follow from them, as real.",
    )


def _rounded_down(chances: Floats) -> list[Cell]:
    """To four decimals, so that a guess never looks certain."""
    rounded = (np.floor(chances * 10_000 + 1e-9) / 10_000).tolist()
    return ["" if math.isnan(chance) else chance for chance in rounded]


def _coordinates_as_items(pool: Pool) -> Items:
    if not pool.has_geometry:
        return Items(header=("query",), rows=[(row,) for row in range(len(pool))])
    features = tuple(range(len(pool.columns)))
    return Items(header=pool.columns, rows=_CoordinateRows(pool.coordinates), features=features)


class _CoordinateRows(Sequence[Row]):
    """Coordinates as cells, made as they are read. A missing one is NA, so no row is empty."""

    def __init__(self, values: Floats) -> None:
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, row: int) -> Row:  # type: ignore[override]
        values = self._values[row].tolist()
        return tuple("NA" if math.isnan(v) else repr(v).removesuffix(".0") for v in values)
