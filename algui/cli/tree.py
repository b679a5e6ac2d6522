"""``algui tree``: the whole query tree and its cost."""

import math
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np
from rich.console import RenderableType

from algui.cli import options
from algui.cli.output import decimal, facts, progress_bar, report, table
from algui.cli.source import Source
from algui.files.exports.trees import check_tree_target, write_tree
from algui.files.messages import blamed
from algui.search.analysis import DEFAULT_SECONDS, WholeTree, whole_tree
from algui.search.bounds import bracket
from algui.search.solve import TIES
from algui.search.tree import QueryTree

_MAX_BARS = 24
_BAR_WIDTH = 40


@click.command(cls=options.Command)
@click.option(
    "--ties",
    type=click.Choice(TIES),
    default="first",
    help="Greedy's tie-breaks: the lowest row, or those that make Q least or greatest.",
)
@click.option(
    "--seconds",
    type=options.Seconds(0),
    default=DEFAULT_SECONDS,
    metavar="S",
    help=f"How long to search for the optimum, or for the ties. Default: {DEFAULT_SECONDS}.",
)
@click.option("--out", type=options.FILE, metavar="FILE", help="Write the tree as .json or .dot.")
@options.json_flag
@options.with_source(*options.MODEL, options.STRATEGY, *options.TABLE)
def tree(source: Source, ties: str, seconds: float, out: Path | None, as_json: bool) -> None:
    """Build the whole query tree, and tell its expected depth Q."""
    if out:
        check_tree_target(out, source.inputs)
    state = source.load()
    strategy = state.settings.strategy
    with blamed(source.name), progress_bar(f"Building the {strategy} tree") as progress:
        whole = whole_tree(state.root, strategy, ties=ties, seconds=seconds, progress=progress)
    if out:
        write_tree(whole.tree, state.pool, out)
    data, rows = _data(whole), _rows(whole)
    if ties != "first":
        data["proven_ties"] = bool(whole.ties_proven)
        rows.append((f"The {ties} ties", "proven" if whole.ties_proven else "not proven in time"))
    if strategy == "optimal":
        rows += [("Greedy's Q", decimal(whole.greedy_queries)), ("Its true ratio", _ratio(whole))]
    guarantee = f"at most {decimal(whole.guarantee)}" if data["guarantee"] else "no guarantee"
    rows.append(("Greedy's ratio by Theorem 3", guarantee))
    parts: list[RenderableType] = [facts(rows), "", _histogram(whole.tree)]
    if not whole.exact:
        parts += ["", "The prior's masses were sampled, so these figures are estimates."]
    report(as_json, data, *parts)


def _data(whole: WholeTree) -> dict[str, object]:
    built = whole.tree
    return {
        "labelings": int(built.count[0]),
        "expected_queries": float(built.expected_queries),
        "worst_queries": built.worst_queries,
        "lower_bound": float(whole.lower_bound),
        "proven_optimal": bool(whole.proven_optimal),
        "exact": bool(whole.exact),
        "bounds": {name: float(bound) for name, bound in asdict(whole.bounds).items()},
        "greedy_queries": float(whole.greedy_queries),
        # The theorem says nothing of one labeling, or of a labeling without mass.
        "guarantee": whole.guarantee if 0 < whole.guarantee < math.inf else None,
        "depth_counts": built.depth_counts.tolist(),
    }


def _rows(whole: WholeTree) -> list[tuple[str, str]]:
    built, bounds = whole.tree, whole.bounds
    return [
        ("Labelings", f"{built.count[0]:,}"),
        ("Expected queries, Q", decimal(built.expected_queries)),
        ("Worst queries", f"{built.worst_queries:,}"),
        ("No tree's Q is below", decimal(whole.lower_bound)),
        ("  by entropy", decimal(bounds.entropy)),
        ("  by Huffman's code", decimal(bounds.huffman)),
        ("  by Lemma 7", decimal(bounds.lemma7)),
        ("Optimal", "proven" if whole.proven_optimal else "not proven"),
    ]


def _ratio(whole: WholeTree) -> str:
    """Greedy's Q over the optimal Q, from the best tree found."""
    greedy, best = whole.greedy_queries, whole.tree.expected_queries
    if whole.proven_optimal or not best:
        return decimal(greedy / best if best else 1)
    return bracket(greedy / best, greedy / whole.lower_bound, 4, " to ")


def _histogram(built: QueryTree) -> RenderableType:
    """How many labelings need each number of queries. A deep tree's depths are grouped."""
    counts = built.depth_counts
    depths = np.arange(np.flatnonzero(counts)[0], len(counts))
    step = math.ceil(len(depths) / _MAX_BARS)
    groups = [depths[start : start + step] for start in range(0, len(depths), step)]
    totals = [int(counts[group].sum()) for group in groups]
    rows = (
        (
            " to ".join(map(str, sorted({group[0], group[-1]}))),
            f"{total:,}",
            "#" * math.ceil(_BAR_WIDTH * total / max(totals)),
        )
        for group, total in zip(groups, totals, strict=True)
    )
    return table(("Queries", "Labelings", ""), rows)
