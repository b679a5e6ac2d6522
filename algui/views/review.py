"""Which rows Review lists, in which order, and what it says of each."""

from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from algui.arrays import UNKNOWN, Floats, Indices, Labels
from algui.errors import InputError
from algui.files.exports.line import line_of
from algui.progress import Progress, silent
from algui.session.answer import Origin
from algui.session.outcome import Source, Status
from algui.session.questions import hides_guess
from algui.session.settings import SMOOTH
from algui.session.state import State
from algui.views.canvas.map_scene import has_guesses
from algui.views.item_lines import item_lines
from algui.views.item_search import matching_rows, search_terms


class Standing(IntEnum):
    """How a row came by its class, or why it has none."""

    NO_LABEL = auto()
    BEING_ASKED = auto()
    PREDICTED = auto()
    INFERRED = auto()
    ANSWERED = auto()
    IMPORTED = auto()
    FROM_A_COLUMN = auto()
    SIMULATED = auto()

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


_OF_ORIGIN = {
    Origin.PERSON: Standing.ANSWERED,
    Origin.IMPORT: Standing.IMPORTED,
    Origin.ORACLE: Standing.FROM_A_COLUMN,
    Origin.SIMULATION: Standing.SIMULATED,
}


class Order(Enum):
    LEAST_SURE = "Least sure first"
    SUREST = "Surest first"
    ROWS = "In row order"


@dataclass(frozen=True)
class Filter:
    """What the person has asked to see."""

    search: str = ""
    label: int | None = None
    standing: Standing | None = None
    order: Order = Order.LEAST_SURE

    @property
    def terms(self) -> tuple[str, ...]:
        return search_terms(self.search)


@dataclass(frozen=True, eq=False)
class ReviewRows:
    """The ``rows`` that pass a filter. The other arrays have an entry for each row of the pool."""

    state: State
    filter: Filter
    rows: Indices
    labels: Labels
    """``UNKNOWN`` where a row has no class, or it must not show."""
    standings: NDArray[np.int8]
    chances: Floats
    """For a predicted row, an estimate of the chance that its class is right."""

    def chance(self, row: int) -> str:
        """Such as "62%"; empty unless the row is predicted. An estimate never reads 100%."""
        if self.standings[row] != Standing.PREDICTED:
            return ""
        percent = round(100 * self.chances[row])
        return ">99%" if percent > 99 else f"{percent}%" if percent else "<1%"


def empty_listing(state: State) -> ReviewRows:
    nothing = np.empty(0, np.int8)
    return ReviewRows(state, Filter(), np.empty(0, np.intp), nothing, nothing, np.empty(0))


def list_rows(
    state: State, wanted: Filter, keep: Indices | None = None, progress: Progress = silent
) -> ReviewRows:
    """The rows that pass a filter. Those in ``keep`` come first, and in that order."""
    if state.pool.items is not None and state.pool.items.text_column is not None:
        item_lines(state.pool, progress)  # Texts are slow to fetch one by one.
    standings = _standings(state)
    labels = np.where(standings >= Standing.PREDICTED, state.outcome.predictions, UNKNOWN)
    chances = np.full(len(standings), np.nan)
    if (predicted := standings == Standing.PREDICTED).any():
        chances[predicted] = state.outcome.confidences[predicted]
    passes = matching_rows(state.pool, wanted.terms, progress)
    if wanted.label is not None:
        passes &= labels == wanted.label
    if wanted.standing is not None:
        passes &= standings == wanted.standing
    kept = np.empty(0, np.intp) if keep is None else keep[passes[keep]]
    passes[kept] = False
    rows = np.flatnonzero(passes)
    if wanted.order is not Order.ROWS and len(rows):
        sureness = _sureness(state, standings, chances)[rows]
        sureness = sureness if wanted.order is Order.LEAST_SURE else -sureness
        rows = rows[np.lexsort((sureness, standings[rows] >= Standing.ANSWERED))]
    return ReviewRows(state, wanted, np.concatenate([kept, rows]), labels, standings, chances)


def hidden_point(state: State) -> int | None:
    """The query's point, if its predicted class would sway the answer or spoil a random check."""
    query = state.outcome.query
    hidden = query is not None and (state.hypotheses == SMOOTH or hides_guess(state))
    return int(state.pool.point_of_row[query]) if hidden else None


def _standings(state: State) -> NDArray[np.int8]:
    outcome = state.outcome
    standings = np.full(len(state.pool), Standing.NO_LABEL, np.int8)
    standings[outcome.sources == Source.INFERRED] = Standing.INFERRED
    if _delivers_predictions(state):
        standings[outcome.sources == Source.PREDICTED] = Standing.PREDICTED
    if (point := hidden_point(state)) is not None:
        standings[state.pool.point_of_row == point] = Standing.BEING_ASKED
    said = (*state.spot_checks, *state.answers)
    standings[[answer.row for answer in said]] = [_OF_ORIGIN[answer.origin] for answer in said]
    return standings


def _delivers_predictions(state: State) -> bool:
    """Under a line, predictions are no part of the result while the answers may yet settle them."""
    if state.hypotheses == SMOOTH:
        return has_guesses(state)
    settling = state.outcome.status is Status.ASKING and state.space.infers
    return bool(state.answers) and not settling


def _sureness(state: State, standings: NDArray[np.int8], chances: Floats) -> Floats:
    """Larger for a surer row. Under a line it is the distance from the line."""
    sureness = np.where(standings == Standing.PREDICTED, chances, 1.0)
    if state.hypotheses != SMOOTH and state.answers:
        with suppress(InputError):  # There may be no line yet.
            sureness = np.abs(line_of(state).heights(state.pool.coordinates))
    return np.where(standings < Standing.PREDICTED, -1.0, sureness)
