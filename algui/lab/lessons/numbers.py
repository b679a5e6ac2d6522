"""The numbers that a lesson's text may name, as in "{left} labelings are left"."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from algui.arrays import Floats
from algui.errors import InputError
from algui.files.items import row_id
from algui.files.messages import unknown
from algui.lab.generalization import generalization
from algui.lab.targets import Oracle, Target
from algui.progress import Progress
from algui.search.analysis import Analysis, analyse, whole_tree
from algui.search.bounds import format_range
from algui.search.grow import tree_table
from algui.search.tree import Queries, QueryTree
from algui.session import edits
from algui.session.certificate import Certificate
from algui.session.outcome import Source
from algui.session.state import State
from algui.spaces.base import AnySpace

SEARCH_SECONDS = 5

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")


@dataclass
class Trees:
    """Whole trees and analyses, each made once for all the steps that name it."""

    progress: Progress
    _trees: dict[tuple[AnySpace, str], QueryTree] = field(default_factory=dict)
    _analyses: dict[AnySpace, Analysis] = field(default_factory=dict)

    def of(self, state: State) -> QueryTree:
        key = state.root, str(state.settings.strategy)
        if key not in self._trees:
            self._trees[key] = whole_tree(*key, progress=self.progress).tree
        return self._trees[key]

    def analysis(self, state: State) -> Analysis:
        root = state.root
        if root not in self._analyses:
            table = tree_table(root)
            self._analyses[root] = analyse(table, seconds=SEARCH_SECONDS, progress=self.progress)
        return self._analyses[root]


@dataclass(frozen=True)
class Moment:
    """The state after a step, from which its numbers are computed."""

    state: State
    target: Oracle | None
    selected: int | None
    trees: Trees

    @property
    def row(self) -> int:
        """The row on the card."""
        row = self.state.outcome.query if self.selected is None else self.selected
        if row is None:
            raise InputError("Nothing is asked at this step, and no row is selected.")
        return row

    @property
    def truth(self) -> Target:
        if not isinstance(self.target, Target):
            raise InputError("This needs a target of rows, or a line.")
        return self.target

    @property
    def space(self) -> AnySpace:
        if self.state.space.empty:
            raise InputError("The answers conflict at this step.")
        return self.state.space

    def after(self, positive: bool) -> AnySpace:
        return self.space.answer(self.state.pool.point_of_row[self.row], positive)


def _size(space: AnySpace) -> int:
    if not space.exact or space.size is None:
        raise InputError("This pool's labelings are too many to count.")
    return space.size


def _patterns(moment: Moment) -> str:
    points = len(moment.state.pool.points)
    return f"{2**points:,}" if points <= 64 else f"2^{points}"


def _chance(moment: Moment, positive: bool) -> str:
    chance = moment.space.chances[moment.state.pool.point_of_row[moment.row]]
    return f"{chance if positive else 1 - chance:.0%}"


def _last(moment: Moment) -> int:
    if not moment.state.answers:
        raise InputError("There is no answer yet at this step.")
    return moment.state.answers[-1].row


def _essential_rows(moment: Moment) -> str:
    rows = [str(row) for row in sorted(moment.state.outcome.essential_rows)]
    if not rows:
        raise InputError("This needs a finished run under linear separators.")
    return " and ".join(filter(None, (", ".join(rows[:-1]), rows[-1])))


def _optimal(moment: Moment) -> str:
    optimal = moment.trees.analysis(moment.state).optimal
    return _between(optimal.lower_bound, optimal.tree.expected_queries, optimal.proven, 2)


def _ratio(moment: Moment) -> str:
    analysis = moment.trees.analysis(moment.state)
    return _between(*analysis.ratio, analysis.optimal.proven, 3)


def _best_ties(moment: Moment) -> str:
    best = moment.trees.analysis(moment.state).best_ties
    return _between(best.lower_bound, best.tree.expected_queries, best.proven, 2)


def _between(low: Queries, high: Queries, proven: bool, places: int) -> str:
    if proven:
        return f"{float(high):.{places}f}"
    return f"between {format_range(low, high, places, ' and ')}"


def _mass(moment: Moment) -> Floats:
    """Each remaining labeling's share of the remaining mass."""
    weights = moment.space.table().weights
    return np.asarray(weights / weights.sum(), np.float64)


def _shrinkage(moment: Moment) -> str:
    chance = moment.space.chance(moment.state.pool.point_of_row[moment.row])
    return f"{2 * chance * (1 - chance) * float(moment.space.mass):.3f}"


def _uniform_tree(moment: Moment) -> str:
    """The Q, under this step's prior, of the tree that was grown for the uniform prior."""
    tree = moment.trees.of(edits.configure(moment.state, prior="uniform"))
    weights = moment.state.root.table().weights
    return f"{float(tree.depth[tree.leaf_of] @ weights / weights.sum()):.2f}"


def _certificate(moment: Moment) -> Certificate:
    if (certificate := moment.state.outcome.certificate) is None:
        raise InputError("This needs a run that has reached its accuracy.")
    return certificate


NUMBERS: dict[str, Callable[[Moment], int | str]] = {
    "points": lambda m: len(m.state.pool.points),
    "patterns": _patterns,
    "labelings": lambda m: _size(m.state.root),
    "bits": lambda m: f"{math.log2(_size(m.state.root)):.2f}".removesuffix(".00"),
    "left": lambda m: _size(m.state.space),
    "asked": lambda m: len(m.state.answers),
    "inferred": lambda m: m.state.outcome.count(Source.INFERRED),
    "open": lambda m: int(np.count_nonzero(m.state.outcome.open)),
    "last": lambda m: str(_last(m)),
    "row": lambda m: str(m.row),
    "query": lambda m: row_id(m.state.pool, m.row) or str(m.row),
    "if_negative": lambda m: _size(m.after(False)),
    "if_positive": lambda m: _size(m.after(True)),
    "chance_negative": lambda m: _chance(m, False),
    "chance_positive": lambda m: _chance(m, True),
    "ties": lambda m: len(m.space.split.best()),
    "essential": lambda m: len(m.state.outcome.essential_rows),
    "essential_rows": _essential_rows,
    "wrong": lambda m: m.truth.wrong(m.state),
    "expected": lambda m: f"{float(m.trees.of(m.state).expected_queries):.2f}",
    "worst": lambda m: m.trees.of(m.state).worst_queries,
    "hardest": lambda m: int(m.trees.of(m.state).depth_counts[-1]),
    "uniform_tree": _uniform_tree,
    "shrinkage": _shrinkage,
    "collision": lambda m: f"{(_mass(m) ** 2).sum():.2f}",
    "heaviest": lambda m: f"{_mass(m).max():.0%}",
    "rest": lambda m: f"{(1 - _mass(m).max()) * float(m.space.mass):.4g}",
    "active_answers": lambda m: f"{generalization(m.state.pool).answers:.0f}",
    "active_error": lambda m: f"{generalization(m.state.pool).active[-1]:.1%}",
    "passive_answers": lambda m: generalization(m.state.pool).labels[-1],
    "passive_error": lambda m: f"{generalization(m.state.pool).passive_at_equal_cost:.1%}",
    "checked": lambda m: len(_certificate(m).checked),
    "most_wrong": lambda m: _certificate(m).most_wrong,
    "optimal": _optimal,
    "best_ties": _best_ties,
    "ratio": _ratio,
    "guarantee": lambda m: f"{m.trees.analysis(m.state).guarantee:.1f}",
}


def fill(text: str, now: Moment, named: Mapping[str, Moment]) -> str:
    """Put in each ``{number}`` and ``{step.number}``. Names are looked up, never evaluated."""

    def number(match: re.Match[str]) -> str:
        if match[0] in ("{{", "}}"):
            return match[0][0]
        if match[1] is None:
            raise InputError(f"A {match[0]} stands alone. To show it, write it twice.")
        if ":" in match[1]:
            raise InputError(f"A number takes no format, so {match[0]} must end before its colon.")
        step, dot, name = match[1].strip().rpartition(".")
        if dot and step not in named:
            raise unknown("earlier step named", step, named)
        if name not in NUMBERS:
            raise unknown("number", name, NUMBERS)
        try:
            value = NUMBERS[name](named[step] if dot else now)
        except InputError as error:
            raise InputError(f"{match[0]} has no value. {error}") from None
        return value if isinstance(value, str) else f"{value:,}"

    return _BRACES.sub(number, text)
