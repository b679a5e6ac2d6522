"""The trees that the optimal strategy follows."""

from weakref import WeakKeyDictionary

from algui.pools.labelings import Table
from algui.progress import Progress, silent
from algui.search.effort import Effort
from algui.search.grow import tree_table
from algui.search.solve import Solution, Solver
from algui.spaces.base import AnySpace, Family

MAX_PLANNED_LABELINGS = 50_000
PLAN_STEPS = 3_000_000
"""A few seconds of search. A limit in steps makes a run ask the same on every machine."""

_first_plans: WeakKeyDictionary[Family, Solution] = WeakKeyDictionary()


def plan_table(space: AnySpace) -> Table:
    """The table to plan on, or an ``InputError`` that says why there is none."""
    return tree_table(space, MAX_PLANNED_LABELINGS, "the optimal strategy")


def plan(space: AnySpace, progress: Progress = silent) -> Solution:
    """The best tree from this space on that ``PLAN_STEPS`` of search can find."""
    found = None if space.answers else _first_plans.get(space.family)
    if found is None:
        effort = Effort(steps=PLAN_STEPS, progress=progress)
        found = Solver(plan_table(space), effort).solve("optimal")
        if not space.answers:
            _first_plans[space.family] = found
    return found
