"""``algui race``: strategies against the same targets."""

import math
from typing import Any

import click
from rich.console import RenderableType

from algui.cli import options
from algui.cli.output import progress_bar, report, say, table
from algui.cli.plugins import current_plugin, plugin_option
from algui.cli.source import PoolArgument
from algui.errors import InputError
from algui.files.messages import blamed
from algui.lab import race as races
from algui.search.own_strategy import OwnStrategy
from algui.session.settings import SMOOTH
from algui.session.state import State


@click.command(cls=options.Command)
@click.option(
    "--strategies",
    metavar="A,B,...",
    help="Default: all that suit the pool, and those of --plugin.",
)
@click.option(
    "--targets",
    type=int,
    metavar="N",
    help="How many labelings to draw from the prior. Default: each of up to "
    f"{races.FEW_LABELINGS} equally likely labelings, or else {races.TARGETS} draws. "
    f"With --oracle, how many seeds to run; {races.ORACLE_RUNS} by default.",
)
@click.option("--growth", is_flag=True, help="Also race on growing parts of the pool.")
@plugin_option
@options.json_flag
@options.with_source(*options.MODEL, *options.RULES, options.ORACLE, *options.TABLE)
def race(
    source: PoolArgument, strategies: str | None, targets: int | None, growth: bool, as_json: bool
) -> None:
    """Compare strategies on the same hidden targets."""
    state = source.load()
    oracle, entrants = source.target(state), _entrants(strategies, state)
    by_column = oracle is not None or state.hypotheses == SMOOTH
    if growth and by_column:
        raise InputError(
            "--growth races on hidden lines, so it cannot go with --oracle or the smooth class."
        )
    with blamed(source.name), progress_bar("Racing") as progress:
        given: dict[str, Any] = {
            "settings": state.settings,
            "targets": targets,
            "oracle": oracle,
            "lenient": strategies is None,
            "progress": progress,
        }
        if growth:
            results = races.growth(state.pool, entrants, **given)
        else:
            results = (races.race(state.pool, entrants, **given),)
    final = results[-1]
    for name, reason in final.left_out.items():
        say(f"Left out {name}: {reason}")
    data = _race_data(final)
    rows = (
        (lane.strategy, _mean(final, lane), f"{lane.worst:,}", f"{lane.errors[-1]:.2f}")
        for lane in final.lanes
    )
    columns = ("Strategy", "Mean answers", "Most", "Mean wrong rows")
    parts: list[RenderableType] = ["", table(columns, rows, numbers=True), ""]
    if growth:
        data["growth"] = [_race_data(result) for result in results]
        header = ("Points", "log2(labelings)", *(lane.strategy for lane in final.lanes))
        parts += [
            table(header, (_growth_row(result, final) for result in results), numbers=True),
            "",
        ]
    title = (
        f"Targets: {final.targets:,}. Points: {final.points:,}. log2(labelings): {_bits(final)}."
    )
    note = "Each labeling was the target once."
    if final.drawn:
        note = "Mean ± standard error over drawn targets. algui tree gives a strategy's exact Q."
    if by_column:
        title = f"Runs: {final.targets:,}. Points: {final.points:,}. Classes: {len(state.classes)}."
        note = "Mean ± standard error over seeds." if final.targets > 1 else "One seed."
        note += " To compare at equal cost, give a --budget." * (state.settings.budget is None)
    report(as_json, data, title, *parts, note)


def _entrants(names: str | None, state: State) -> list[str | OwnStrategy]:
    plugin = current_plugin()
    if names is None:
        return [*races.usual_strategies(state), *plugin.strategies.values()]
    return [plugin.functions.get(name, name.casefold()) for name in names.replace(",", " ").split()]


def _race_data(result: races.Race) -> dict[str, object]:
    lanes = [
        {
            "name": lane.strategy,
            "mean_queries": lane.mean,
            "standard_error": lane.standard_error if result.drawn else 0.0,
            "worst_queries": lane.worst,
            "mean_wrong": float(lane.errors[-1]),
        }
        for lane in result.lanes
    ]
    labelings = result.labelings if result.exact else None
    return {
        "points": result.points,
        "labelings": labelings,
        "targets": result.targets,
        "drawn": result.drawn,
        "strategies": lanes,
    }


def _mean(result: races.Race, lane: races.Lane) -> str:
    error = f" ± {lane.standard_error:.2f}" if result.drawn and result.targets > 1 else ""
    return f"{lane.mean:.2f}{error}"


def _growth_row(result: races.Race, final: races.Race) -> list[str]:
    means = {lane.strategy: _mean(result, lane) for lane in result.lanes}
    return [
        f"{result.points:,}",
        _bits(result),
        *(means.get(one.strategy, "") for one in final.lanes),
    ]


def _bits(result: races.Race) -> str:
    if not result.labelings:
        return "unknown"
    return f"{'' if result.exact else 'about '}{math.log2(result.labelings):.2f}"
