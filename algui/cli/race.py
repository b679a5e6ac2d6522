"""``algui race``: strategies against the same targets."""

import math
from typing import Any

import click
from rich.console import RenderableType

from algui.cli import options
from algui.cli.output import progress_bar, report, say, table
from algui.cli.plugins import current_plugin, plugin_option
from algui.cli.source import Source
from algui.errors import InputError
from algui.files.messages import blamed
from algui.lab import race as races
from algui.search.own_strategy import OwnStrategy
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
    source: Source, strategies: str | None, targets: int | None, growth: bool, as_json: bool
) -> None:
    """Compare strategies on the same hidden targets."""
    state = source.load()
    oracle, entrants = source.target(state), _entrants(strategies, state)
    if growth and oracle:
        raise InputError("--growth races on hidden lines, so it cannot go with --oracle.")
    with blamed(source.name), progress_bar("Racing") as progress:
        given: dict[str, Any] = {
            "settings": state.settings,
            "targets": targets,
            "oracle": oracle,
            "lenient": strategies is None,
            "progress": progress,
        }
        if growth:
            heats = races.growth(state.pool, entrants, **given)
        else:
            heats = (races.race(state.pool, entrants, **given),)
    final = heats[-1]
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
        data["growth"] = [_race_data(heat) for heat in heats]
        header = ("Points", "log2(labelings)", *(lane.strategy for lane in final.lanes))
        parts += [table(header, (_growth_row(heat, final) for heat in heats), numbers=True), ""]
    title = (
        f"Targets: {final.targets:,}. Points: {final.points:,}. log2(labelings): {_bits(final)}."
    )
    note = "Each labeling was the target once."
    if final.drawn:
        note = "Mean ± standard error over drawn targets. algui tree gives a strategy's exact Q."
    if oracle:
        title = f"Runs: {final.targets:,}. Points: {final.points:,}. Classes: {len(state.classes)}."
        note = "Mean ± standard error over seeds. To compare at equal cost, give a --budget."
    report(as_json, data, title, *parts, note)


def _entrants(names: str | None, state: State) -> list[str | OwnStrategy]:
    plugin = current_plugin()
    if names is None:
        return [*races.usual_strategies(state), *plugin.strategies.values()]
    return [plugin.functions.get(name, name.casefold()) for name in names.replace(",", " ").split()]


def _race_data(heat: races.Race) -> dict[str, object]:
    lanes = [
        {
            "name": lane.strategy,
            "mean_queries": lane.mean,
            "standard_error": lane.standard_error if heat.drawn else 0.0,
            "worst_queries": lane.worst,
            "mean_wrong": float(lane.errors[-1]),
        }
        for lane in heat.lanes
    ]
    labelings = heat.labelings if heat.exact else None
    return {
        "points": heat.points,
        "labelings": labelings,
        "targets": heat.targets,
        "drawn": heat.drawn,
        "strategies": lanes,
    }


def _mean(heat: races.Race, lane: races.Lane) -> str:
    return f"{lane.mean:.2f} ± {lane.standard_error:.2f}" if heat.drawn else f"{lane.mean:.2f}"


def _growth_row(heat: races.Race, final: races.Race) -> list[str]:
    means = {lane.strategy: _mean(heat, lane) for lane in heat.lanes}
    return [f"{heat.points:,}", _bits(heat), *(means.get(one.strategy, "") for one in final.lanes)]


def _bits(heat: races.Race) -> str:
    if not heat.labelings:
        return "unknown"
    return f"{'' if heat.exact else 'about '}{math.log2(heat.labelings):.2f}"
