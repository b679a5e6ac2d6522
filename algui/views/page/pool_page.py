"""The page on which a student picks the queries, and is compared with greedy and the optimum."""

import numpy as np

from algui.arrays import UNKNOWN
from algui.errors import InputError
from algui.lab.digits import CREDIT
from algui.lab.duel import SECONDS
from algui.lab.targets import Target, random_target
from algui.pools.labelings import Table
from algui.progress import Progress, silent
from algui.session import edits
from algui.session.state import State
from algui.views.page.board import Json, board_of, playable_table
from algui.views.page.document import document
from algui.views.page.stills import tree_still
from algui.views.tree.paper import TitledTree, q_text, titled_tree


def pool_page(
    state: State, target: Target | None = None, ties: str = "first", progress: Progress = silent
) -> str:
    """The page of a pool under the state's hypotheses and prior. Its answers are left out.

    The first round is against ``target``, or else against one that the state's seed draws.
    """
    state = edits.restart(state)
    table = playable_table(state)
    first = place_of(target or random_target(state, state.settings.seed), state, table)
    if first is None:
        raise InputError(
            "The oracle's labels cannot be the page's hidden labeling: some are missing, or "
            "nothing in the hypothesis class gives them."
        )
    trees = [
        titled_tree(state, "greedy", ties=ties, seconds=SECONDS, progress=progress),
        titled_tree(state, "optimal", seconds=SECONDS, progress=progress),
    ]
    data = {
        "board": board_of(state, progress),
        "target": first,
        "credit": state.pool.about.note if CREDIT in state.pool.about.note else "",
        "rivals": [_rival(tree) for tree in trees],
        "proven": trees[1].whole.proven_optimal,
        "wholeTrees": "".join(tree_still(state, tree) for tree in trees),
    }
    return document("pool", state.pool.about.name or "Find the labeling", data)


def place_of(target: Target, state: State, table: Table) -> int | None:
    """Which of the table's labelings a target is, if any."""
    labels = target.labels[state.pool.first_row]
    places = np.flatnonzero((table.matrix == (labels == 1)).all(axis=1))
    return int(places[0]) if len(places) and (labels != UNKNOWN).all() else None


def _rival(titled: TitledTree) -> Json:
    tree = titled.whole.tree
    return {
        "title": titled.title,
        "mean": q_text(titled.whole),
        "worst": tree.worst_queries,
        "points": tree.point.tolist(),
    }
