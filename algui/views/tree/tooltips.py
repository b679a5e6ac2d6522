"""What a node says of itself, in a tooltip or to a screen reader. Free of Qt."""

import math

import numpy as np

from algui.files.items import row_id
from algui.pools.pool import Pool
from algui.search.tree import NONE
from algui.session.state import State
from algui.views.tree.diagram import Diagram, NodeKind, share
from algui.views.wording import amount, counted, named_class, row_name

_HEADINGS = {
    NodeKind.STUB: "Click to see what would be asked here",
    NodeKind.LEAF: "One labeling is left",
    NodeKind.END: "Nothing more is asked here",
    NodeKind.EMPTY: "No labeling fits these answers",
}


def describe_node(diagram: Diagram, node: int, state: State) -> str:
    """Plain text: the query, the answers so far, and the numbers that are known."""
    if diagram.of_classes:
        return diagram.tips[node]
    pool = state.pool
    lines = [_heading(diagram, node, pool)]
    if path := diagram.path(node):
        row, positive = path[-1]
        last = f"{row_name(pool, row)} is {named_class(state, positive)}"
        lines.append(f"After {counted(len(path), 'answer')}; the last: {last}")
    count, exact = int(diagram.count[node]), bool(diagram.exact[node])
    if count != NONE:
        lines.append(f"Labelings: {amount(count, exact)}")
    about = "" if exact else "about "
    for name, value, meaning in (
        ("Mass", diagram.mass[node], "of the prior"),
        ("Shrinkage", diagram.shrinkage[node], "is ruled out, on average"),
        ("Collision probability", diagram.collision[node], "that two draws are the same"),
    ):
        if not math.isnan(value) and diagram.kind[node] != NodeKind.EMPTY:
            lines.append(f"{name}: {about}{share(value, 3 if exact else 2)} {meaning}")
    return "\n".join(lines)


def _heading(diagram: Diagram, node: int, pool: Pool) -> str:
    kind, table = NodeKind(diagram.kind[node]), pool.table
    if kind is NodeKind.QUERY:
        row = int(diagram.row[node])
        return " · ".join(filter(None, [f"Asks about {row_name(pool, row)}", row_id(pool, row)]))
    if kind is NodeKind.LEAF and table is not None and table.names:
        left = int(np.argmin(table.mistakes(diagram.path(node))))
        return f"{_HEADINGS[kind]}: {table.names[left]}"
    return _HEADINGS[kind]
