"""``algui tree``: the whole query tree and its cost."""

import math
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click
import numpy as np
from rich.console import RenderableType

from algui.cli import options
from algui.cli.output import decimal, facts, progress_bar, report, table
from algui.cli.plugins import plugin_option
from algui.cli.source import PoolArgument
from algui.errors import InputError
from algui.files.exports.proof import check_proof_folder, check_provable, not_proven, write_proof
from algui.files.exports.trees import check_tree_target, write_tree
from algui.files.messages import blamed
from algui.lab.gallery import gap_ties
from algui.progress import Progress
from algui.search.analysis import DEFAULT_SECONDS, WholeTree, whole_tree
from algui.search.bounds import format_range
from algui.search.fixed_depth import strategy_to_depth
from algui.search.grow import MAX_PLAYED_LABELINGS
from algui.search.own_strategy import strategy_name
from algui.search.solve import TIES
from algui.search.tree import Queries
from algui.session.state import State
from algui.spaces.base import AnySpace

_MAX_BARS = 24
_BAR_WIDTH = 40


@click.command(cls=options.Command)
@click.option(
    "--ties",
    type=click.Choice(TIES),
    help="Greedy's tie-breaks: the lowest row (the default), or those that make Q least or "
    "greatest.",
)
@click.option(
    "--depth",
    type=click.IntRange(0),
    metavar="K",
    help="Stop after K queries, and tell the mean number of wrong rows. The optimal strategy "
    "makes that number least.",
)
@click.option(
    "--seconds",
    type=options.Seconds(0),
    default=DEFAULT_SECONDS,
    metavar="S",
    help=f"How long to search for the optimum, or for the ties. Default: {DEFAULT_SECONDS}.",
)
@click.option("--out", type=options.FILE, metavar="FILE", help="Write the tree as .json or .dot.")
@click.option(
    "--proof",
    type=options.FILE,
    metavar="FOLDER",
    help="With --strategy optimal: write the greedy and the optimal tree, and a check.py that "
    "verifies them without algui.",
)
@plugin_option
@options.json_flag
@options.with_source(*options.MODEL, options.STRATEGY, *options.TABLE)
def tree(
    source: PoolArgument,
    ties: str | None,
    depth: int | None,
    seconds: float,
    out: Path | None,
    proof: Path | None,
    as_json: bool,
) -> None:
    """Build the whole query tree, and tell its expected depth Q."""
    if out:
        check_tree_target(out, source.inputs)
    state = source.load()
    strategy = state.settings.strategy
    proof_ties = ties or gap_ties(state.pool)
    if proof:
        _check_proof_options(state, depth)
        check_proof_folder(proof, source.inputs)
    ties = "first" if proof or ties is None else ties
    title = f"Building the {strategy_name(strategy)} tree"
    with blamed(source.name), progress_bar(title) as progress:
        build = partial(whole_tree, state.root, seconds=seconds, depth=depth, progress=progress)
        whole = build(strategy, ties=ties)
        data = _data(whole)
        if depth is None:
            rows = _rows(whole) + _ratio_rows(whole, optimal=strategy == "optimal")
        else:
            others = _wrong_of_others(state.root, depth, progress)
            data |= {f"{name}_wrong": float(wrong) for name, wrong in others.items()}
            rows = _depth_rows(whole, others)
        if proof:
            if not whole.proven_optimal:
                raise not_proven("The optimum")
            write_proof(
                state, proof, proof_ties, optimal=whole.tree, seconds=seconds, progress=progress
            )
            rows.append((f"Proof, with {proof_ties} ties", f"run check.py in {proof}"))
    if out:
        write_tree(whole.tree, state, out, depth)
    if ties != "first":
        data["proven_ties"] = bool(whole.ties_proven)
        rows.append((f"The {ties} ties", "proven" if whole.ties_proven else "not proven in time"))
    parts: list[RenderableType] = [facts(rows), "", _histogram(whole)]
    if not whole.exact:
        parts += ["", "The prior's masses were sampled, so these figures are estimates."]
    report(as_json, data, *parts)


def _check_proof_options(state: State, depth: int | None) -> None:
    if state.settings.strategy != "optimal":
        raise InputError("--proof proves the optimal tree, so it needs --strategy optimal.")
    if depth is not None:
        raise InputError("--proof is for whole trees. Leave out --depth.")
    check_provable(state)


def _wrong_of_others(space: AnySpace, depth: int, progress: Progress) -> dict[str, Queries]:
    """The wrong rows of greedy and, where its tree can be built, of the diameter strategy."""
    names = ["greedy"] + ["diameter"] * (len(space.table()) <= MAX_PLAYED_LABELINGS)
    return {name: strategy_to_depth(space, name, depth, progress).expected_wrong for name in names}


def _data(whole: WholeTree) -> dict[str, object]:
    return {
        "labelings": int(whole.tree.count[0]),
        "expected_queries": float(whole.expected_queries),
        "worst_queries": int(whole.depths.max()),
        "expected_wrong": float(whole.expected_wrong),
        "lower_bound": float(whole.lower_bound),
        "proven_optimal": bool(whole.proven_optimal),
        "exact": bool(whole.exact),
        "bounds": {name: float(bound) for name, bound in asdict(whole.bounds).items()},
        "greedy_queries": float(whole.greedy_queries),
        # The theorem says nothing of one labeling, or of a labeling without mass.
        "guarantee": whole.guarantee if 0 < whole.guarantee < math.inf else None,
        "depth_counts": np.bincount(whole.depths).tolist(),
    }


def _depth_rows(whole: WholeTree, others: dict[str, Queries]) -> list[tuple[str, str]]:
    return [
        ("Labelings", f"{whole.tree.count[0]:,}"),
        ("Expected queries, Q", decimal(whole.expected_queries)),
        ("Expected wrong rows", decimal(whole.expected_wrong)),
        *((f"  with {name}", decimal(wrong)) for name, wrong in others.items()),
        ("The fewest possible", "proven" if whole.proven_optimal else "not proven"),
    ]


def _ratio_rows(whole: WholeTree, *, optimal: bool) -> list[tuple[str, str]]:
    rows = (
        [("Greedy's Q", decimal(whole.greedy_queries)), ("Its true ratio", _ratio(whole))]
        if optimal
        else []
    )
    holds = 0 < whole.guarantee < math.inf
    guarantee = f"at most {decimal(whole.guarantee)}" if holds else "no guarantee"
    return [*rows, ("Greedy's ratio by Theorem 3", guarantee)]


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
    return format_range(greedy / best, greedy / whole.lower_bound, 4, " to ")


def _histogram(whole: WholeTree) -> RenderableType:
    """How many labelings need each number of queries. A deep tree's depths are grouped."""
    counts = np.bincount(whole.depths)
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
