"""``algui count``: how many labelings a pool has, and which."""

from collections.abc import Iterator
from dataclasses import replace

import click
import numpy as np

from algui.cli import options
from algui.cli.output import facts, progress_bar, report
from algui.cli.source import PoolArgument
from algui.errors import TooLargeError
from algui.files.messages import blamed
from algui.pools.labelings import Labelings
from algui.pools.pool import Pool, by_row
from algui.session import edits
from algui.session.settings import SMOOTH

MAX_LISTED_CELLS = 1_000_000_000

_BLOCK_CELLS = 2**20


@click.command(cls=options.Command)
@click.option("--list", "listed", is_flag=True, help="Print each labeling, a digit for each row.")
@options.json_flag
@options.with_source(*options.MODEL, *options.TABLE)
def count(source: PoolArgument, listed: bool, as_json: bool) -> None:
    """Count the labelings of a pool.

    In --list, 1 is positive, 0 is negative, and - marks an unusable row.
    """
    # Every prior weighs the same labelings, and the uniform one counts them exactly.
    settings = {**source.settings, "prior": None, "error_rate": 0.0, "prove": False}
    state = replace(source, settings=settings, weights=None).load()
    if state.hypotheses != SMOOTH:  # The smooth class has no prior. It is refused below.
        state = edits.configure(state, prior="uniform")
    pool, lines = state.pool, None
    with blamed(source.name), progress_bar("Counting") as progress:
        if listed:
            labelings = state.root.labelings(progress)
            total, lines = len(labelings), _lines(labelings, pool)
            TooLargeError.check(total * len(pool), MAX_LISTED_CELLS, "digits to list")
        else:
            total = state.root.count(progress)
    counts = {
        "rows": len(pool),
        "unusable": len(pool.unusable_rows),
        "points": len(pool.points),
        "labelings": total,
    }
    if lines is None:
        report(as_json, counts, facts((k.capitalize(), f"{n:,}") for k, n in counts.items()))
    elif as_json:
        report(as_json, {**counts, "list": [line for block in lines for line in block]})
    else:
        for block in lines:
            click.echo("\n".join(block))


def _lines(labelings: Labelings, pool: Pool) -> Iterator[list[str]]:
    """The labelings as text, in blocks of bounded size."""
    step = 1 + _BLOCK_CELLS // max(1, len(pool))
    for start in range(0, len(labelings), step):
        cells = labelings.cells(np.arange(start, min(start + step, len(labelings))))
        signs = by_row(pool, cells + np.uint8(ord("0")), ord("-"))
        yield [row.tobytes().decode() for row in signs]
