"""``algui hunt``: the search for hard pools."""

from pathlib import Path

import click

from algui.cli import options
from algui.cli.output import decimal, facts, progress_bar, report, say
from algui.cli.plugins import NameOrFunction, plugin_option
from algui.cli.source import PoolArgument
from algui.errors import InputError
from algui.files.atomic import check_target, replacing
from algui.lab import hunt as hunts
from algui.lab.objectives import OBJECTIVES, OwnObjective
from algui.spaces.build import PRIORS


@click.command()
@click.option(
    "--points", type=int, metavar="M", help="The size of the pool. Default: that of --start."
)
@click.option(
    "--start",
    metavar="POOL",
    help="A pool in the plane to climb from. With more --points than it has, it grows.",
)
@click.option(
    "--objective",
    type=NameOrFunction(OBJECTIVES, case_sensitive=False),
    default="gap",
    help=" ".join(f"{goal.name}: {goal.meaning}." for goal in OBJECTIVES.values()),
)
@click.option("--prior", type=click.Choice(PRIORS), default="uniform", help="Default: uniform.")
@click.option("--seconds", type=float, metavar="S", help=f"Default: {hunts.SECONDS:g}.")
@click.option("--steps", type=int, metavar="N", help="In place of seconds, for a repeatable run.")
@click.option("--seed", type=int, default=0, metavar="N", help="Default: 0.")
@click.option("--workers", type=int, metavar="N", help="Default: one process for each core.")
@click.option("--out", type=options.FILE, metavar="FILE", help="Write the pool as a CSV: x, y.")
@plugin_option
@options.json_flag
def hunt(
    points: int | None,
    start: str | None,
    objective: str | OwnObjective,
    prior: str,
    seconds: float | None,
    steps: int | None,
    seed: int,
    workers: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Search for the pool that is hardest for greedy.

    Ctrl-C ends the search early and keeps the best pool so far.
    """
    source = None if start is None else PoolArgument(name=start)
    if out:
        if out.suffix.lower() != ".csv":
            raise InputError(f"Cannot write {out}: the pool is a CSV file, which ends in .csv.")
        check_target(out, source.inputs if source else ())
    first = source.load().pool if source else None
    with progress_bar("Hunting") as progress:
        find = hunts.hunt(
            points,
            objective=objective,
            start=first,
            prior=prior,
            seconds=seconds,
            steps=steps,
            seed=seed,
            workers=workers,
            on_best=lambda best: say(f"Best so far: {_value(best)}  {_points(best)}", "dim"),
            progress=progress,
        )
    if out:
        with replacing(out) as temporary:
            text = "".join(f"{x},{y}\n" for x, y in (("x", "y"), *find.points))
            temporary.write_text(text, encoding="utf-8")
    data = {"value": float(find.value), "coordinates": find.points, "steps": find.steps}
    rows = [
        (find.title, _value(find)),
        ("Points", _points(find)),
        ("Pools tried", f"{find.steps:,}"),
    ]
    report(as_json, data, facts(rows))


def _value(find: hunts.Find) -> str:
    value = decimal(float(find.value))
    return f"{value} = {find.text}" if "/" in find.text else value


def _points(find: hunts.Find) -> str:
    return " ".join(f"({x},{y})" for x, y in find.points)
