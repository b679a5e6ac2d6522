"""Pools, sessions, trees and finds as HTML, for notebooks. It needs no Qt, script or network."""

from collections.abc import Iterable, Sequence

from algui.files.items import row_summary
from algui.lab.hunt import Find
from algui.pools.pool import Pool
from algui.session.session import Session
from algui.session.state import State
from algui.session.trees import Tree
from algui.views.colors import LIGHT_COLORS
from algui.views.drawing.markup import element, table
from algui.views.drawing.pool import draw_pool, draw_state
from algui.views.drawing.sheet import Drawing
from algui.views.drawing.tree import draw_trees
from algui.views.drawing.tree_fit import LabeledTree, fit
from algui.views.tree.diagram import Diagram, shortened
from algui.views.tree.paper import node_labels, q_of, tree_title
from algui.views.verdict import caveats, goal_progress, verdict
from algui.views.wording import amount, counted, has_words, named_class, row_name

_COLORS = LIGHT_COLORS
_ROWS_SHOWN, _TEXT_WIDTH = 6, 420
_TREE_WIDTH, _TREE_TYPE = 620.0, 8.0
# Notebooks have light and dark themes that HTML cannot ask about, so a card brings its own.
_CARD = (
    f"background:{_COLORS.surface};color:{_COLORS.text};border:1px solid {_COLORS.border};"
    "border-radius:10px;padding:12px 16px;font:13px/1.5 system-ui,sans-serif;max-width:860px;"
    "overflow:auto;overflow-wrap:anywhere"
)
_MUTED = f"color:{_COLORS.muted};margin:2px 0"
_CELL = (
    f"background:{_COLORS.surface};color:{_COLORS.text};text-align:left;font-size:13px;"
    "padding:2px 12px 2px 0"
)


def html(shown: object) -> str:
    """A card for one of the classes that notebooks draw."""
    match shown:
        case Pool():
            return _pool(shown)
        case Session():
            return _session(shown._state)
        case Tree():
            return _tree(shown)
        case Find():
            return _find(shown)
    raise TypeError(f"There is no picture of a {type(shown).__name__}.")


def _pool(pool: Pool) -> str:
    size = f"{counted(len(pool), 'row')}, {counted(len(pool.columns), 'feature')}"
    if pool.table is not None:
        size = f"{len(pool.table):,} hypotheses, {len(pool):,} queries"
    elif unusable := len(pool.unusable_rows):
        size += f", {unusable:,} unusable"
    rows = range(min(len(pool), _ROWS_SHOWN) if has_words(pool) else 0)
    items = [(str(row), _item(pool, row)) for row in rows]
    return _card(
        f"{pool.about.name or 'Pool'}: {size}",
        [pool.about.note, *pool.notes],
        _figure(*draw_pool(pool, _COLORS)) if len(pool.points) else "",
        table(items, ("Row", "Item"), _CELL) if items else "",
    )


def _session(state: State) -> str:
    pool, query, learner = state.pool, state.outcome.query, state.learner
    facts = [("Answers", f"{len(state.answers):,} of {counted(len(pool), 'row')}")]
    if learner.can.count and not state.space.tolerant and not state.outcome.checks:
        facts.append(("Labelings left", amount(state.space.size or 0, state.space.exact)))
    if query is not None:
        item = f": {_item(pool, query)}" if has_words(pool) else ""
        facts.append(("Next query", row_name(pool, query) + item))
    first = max(0, len(state.answers) - _ROWS_SHOWN)
    answers = [
        (str(number), row_name(pool, answer.row), named_class(state, answer.label))
        for number, answer in enumerate(state.answers[first:], first + 1)
    ]
    side = table(facts, style=_CELL)
    side += table(answers, ("Answer", "About", "Class"), _CELL) if answers else ""
    standing, figure = verdict(state), ""
    if len(pool.points):
        sheet, caption = draw_state(state, _COLORS, query)
        key = "Solid points were asked, and a ring is the next query." * (pool.table is None)
        figure = _figure(sheet, f"{key} {caption}")
    notes = [standing.detail, goal_progress(state), *caveats(state)]
    return _card(standing.title, notes, figure, side)


def _tree(tree: Tree) -> str:
    state, whole = tree._state, tree.root._tree
    diagram = Diagram.of_tree(whole, state.pool, state.settings)
    labels = node_labels(diagram, state.pool, state.space.table, None)
    labeled = [LabeledTree(diagram, "", "", labels)]
    fitted = fit(labeled, _TREE_WIDTH, None, least_type=_TREE_TYPE, deepest=tree.depth)
    queries = q_of(tree.expected_queries, whole.weights.sum(), exact=tree.exact)
    notes = [f"{counted(tree.root.labelings, 'labeling')}, worst case {tree.worst_queries}."]
    if tree.depth is not None:
        notes.append(
            f"It stops at depth {tree.depth}, with {float(tree.expected_wrong):.3f} wrong rows on "
            f"average.{' No tree of that depth has fewer.' * tree.proven_optimal}"
        )
    elif tree.proven_optimal:
        notes.append("No tree has a smaller Q.")
    else:
        notes.append(f"No tree has a Q below {int(tree.lower_bound * 1000) / 1000:g}.")
    notes += ["The search for the ties ran out of time."] * (not tree.proven_ties)
    notes += ["The masses come from sampling."] * (not tree.exact)
    title = f"{tree_title(state.settings.strategy)} tree: {queries}"
    return _card(title, [" ".join(notes)], draw_trees(fitted, _COLORS, state.classes).svg("pt"))


def _find(find: Find) -> str:
    value = find.text + f" = {float(find.value):.4f}" * ("/" in find.text)
    points = ", ".join(f"({x}, {y})" for x, y in find.points)
    notes = [f"The best of {counted(find.steps, 'pool')}, under the {find.prior} prior.", points]
    return _card(f"{find.title}: {value}", notes, _figure(*draw_pool(find.pool, _COLORS)))


def _item(pool: Pool, row: int) -> str:
    return shortened(row_summary(pool, row), _TEXT_WIDTH)


def _figure(sheet: Drawing, caption: str) -> str:
    return sheet.svg() + element("div", caption, f"{_MUTED};max-width:400px;font-size:12px")


def _card(title: str, notes: Iterable[str], *columns: Sequence[str]) -> str:
    heading = element("div", title, "font-size:15px;font-weight:600")
    lines = "".join(element("div", note, _MUTED) for note in notes if note)
    body = "".join(f'<div style="flex:1 1 260px">{column}</div>' for column in columns if column)
    layout = "display:flex;flex-wrap:wrap;gap:8px 24px;margin-top:6px"
    return f'<div style="{_CARD}">{heading}{lines}<div style="{layout}">{body}</div></div>'
