"""Whole query trees as JSON and as Graphviz's DOT."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from algui.errors import InputError
from algui.files.atomic import check_target, replacing
from algui.pools.pool import Pool
from algui.search.tree import NONE, QueryTree, mean_depth
from algui.session.state import State

TREE_SUFFIXES = (".json", ".dot", ".gv")
FORMAT_VERSION = 1
_EDGE_COLORS = ("#1769c4", "#c25400")


def check_tree_target(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """The refusals of ``write_tree``, to call before a tree is built."""
    if Path(path).suffix.lower() not in TREE_SUFFIXES:
        raise InputError(f"Cannot write {path}: a tree's file ends in .json, .dot or .gv.")
    check_target(path, inputs)


def write_tree(tree: QueryTree, state: State, path: str | Path, depth: int | None = None) -> None:
    """Write a state's tree, or its top ``depth`` levels, in the format that the suffix names."""
    check_tree_target(path)
    lines = _json if Path(path).suffix.lower() == ".json" else _dot
    levels = tree.worst_queries if depth is None else min(depth, tree.worst_queries)
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines(tree, state, levels))


def _json(tree: QueryTree, state: State, levels: int) -> Iterator[str]:
    """A flat list with a node on each line, since parsers refuse deep nesting."""
    pool = state.pool
    head = {
        "format": "algui-tree",
        "version": FORMAT_VERSION,
        "classes": state.classes,
        "labelings": int(tree.count[0]),
        "expected_queries": float(
            mean_depth(tree.weights, tree.depth[tree.leaf_of].clip(max=levels))
        ),
        "worst_queries": levels,
    }
    yield json.dumps(head, ensure_ascii=False).removesuffix("}") + ', "nodes": ['
    nodes = np.flatnonzero(tree.depth <= levels)
    for node in nodes.tolist():
        fields: dict[str, object] = {"labelings": int(tree.count[node]), "mass": tree.mass[node]}
        if tree.point[node] == NONE:
            fields["labeling"] = int(tree.labeling[node])
        elif tree.depth[node] < levels:
            negative, positive = np.searchsorted(nodes, tree.children[node]).tolist()
            row = int(pool.first_row[tree.point[node]])
            fields |= {"row": row, "negative": negative, "positive": positive}
        if ("row" in fields or "labeling" in fields) and (name := _name(tree, pool, node)):
            fields["name"] = name
        yield json.dumps(fields, ensure_ascii=False) + ("," if node < nodes[-1] else "")
    yield "]}"


def _dot(tree: QueryTree, state: State, levels: int) -> Iterator[str]:
    pool = state.pool
    yield "digraph tree {"
    yield "  ordering=out;"
    yield '  node [shape=box, style=rounded, fontname="Helvetica", fontsize=11];'
    yield '  edge [arrowhead=none, fontname="Helvetica", fontsize=10];'
    for node in np.flatnonzero(tree.depth <= levels).tolist():
        name = _name(tree, pool, node)
        if tree.point[node] == NONE or tree.depth[node] == levels:
            several = f"{tree.count[node]:,} labelings" if tree.count[node] > 1 else ""
            text = _quoted(several or name or f"labeling {tree.labeling[node]}")
            yield f"  {node} [label={text}, shape=plaintext];"
            continue
        lines = f"row {pool.first_row[tree.point[node]]}", name, f"{tree.count[node]:,} labelings"
        yield f"  {node} [label={_quoted(*filter(None, lines))}];"
        for positive, child in enumerate(tree.children[node]):
            text, width = _quoted(f" {state.classes[positive]}"), tree.mass[child] ** 0.5
            style = f'color="{_EDGE_COLORS[positive]}", penwidth={max(0.7, 6 * width):.2f}'
            yield f"  {node} -> {child} [label={text}, {style}];"
    yield "}"


def _name(tree: QueryTree, pool: Pool, node: int) -> str:
    """The user's own name for a node's row or a leaf's hypothesis, if there is one."""
    if tree.point[node] == NONE:
        names = pool.table.names if pool.table is not None else None
        return names[tree.labeling[node]] if names else ""
    if pool.items is None or pool.items.id_column is None:
        return ""
    return str(pool.items.rows[pool.first_row[tree.point[node]]][pool.items.id_column])


def _quoted(*lines: str) -> str:
    """A label that shows these lines as typed. Graphviz reads both escapes and HTML entities."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    printable = ("".join(c if c.isprintable() else " " for c in line) for line in lines)
    return '"' + "\\n".join(line.translate(escapes) for line in printable) + '"'
