"""The commands that use or change saved work: predict, add, merge and rescue."""

from pathlib import Path

import click
import numpy as np

from algui.arrays import UNKNOWN
from algui.cli import options
from algui.cli.output import facts, progress_bar, report, say
from algui.cli.outputs import pasteable
from algui.cli.source import PoolArgument
from algui.cli.summary import disagreement_lines, disagreements
from algui.errors import InputError
from algui.files.atomic import check_target
from algui.files.exports.line import label_with_line, read_line
from algui.files.more_rows import add_rows_from, predict_rows_of
from algui.files.work import rescue as rescuing
from algui.files.work.session_file import SessionFile, is_session_file, load_state
from algui.session.merge import merge_answers
from algui.views.merging import merge_summary, rows_added


@click.command(cls=options.Command)
@click.argument("work", type=options.FILE, metavar="WORK")
@click.option("--out", type=options.FILE, metavar="FILE", required=True, help="The labeled rows.")
@click.option("--columns", metavar="A,B,...", help="Columns that stand in for a line's.")
@options.json_flag
@options.with_source(options.ITEMS, *options.LAYOUT, metavar="TABLE")
def predict(source: PoolArgument, work: Path, out: Path, as_json: bool) -> None:
    """Label new rows with saved work, or with a line that --line wrote."""
    check_target(out, [work, *source.inputs])
    with progress_bar(f"Labeling {source.name}") as progress:
        if is_session_file(work):
            if source.roles.columns is not None:
                raise InputError("Saved work finds its columns by name, so leave out --columns.")
            state = load_state(work)
            classes = state.classes
            labels, notes = predict_rows_of(
                state, source.name, out, source.layout, items=source.items, progress=progress
            )
        else:
            line = read_line(work)
            classes, notes = line.classes, ()
            labels = label_with_line(
                line,
                source.name,
                out,
                source.layout,
                items=source.items,
                columns=source.roles.columns,
                progress=progress,
            )
    for note in notes:
        say(note)
    sizes = np.bincount(labels[labels != UNKNOWN], minlength=len(classes)).tolist()
    counts = {"rows": len(labels), "unusable": len(labels) - sum(sizes)}
    sides = {"positive": sizes[1], "negative": sizes[0]} if len(sizes) == 2 else {}
    by_class = dict(zip(classes, sizes, strict=True))
    data = counts | sides | ({"classes": by_class} if is_session_file(work) else {})
    rows = [*((name.capitalize(), n) for name, n in counts.items()), *by_class.items()]
    shown = facts((name, f"{count:,}") for name, count in rows)
    report(as_json, data, shown, "", "Accuracy not measured on these rows. Add them to measure it.")


@click.command(cls=options.Command)
@click.argument("work", type=options.FILE, metavar="WORK.algui")
@options.json_flag
@options.with_source(options.ITEMS, *options.LAYOUT, metavar="TABLE")
def add(source: PoolArgument, work: Path, as_json: bool) -> None:
    """Add the rows of a table or a folder to saved work.

    Every answer is kept. Rows that are there already are not doubled.
    """
    with SessionFile.open(work) as file:
        before = file.state
        with progress_bar(f"Adding {source.name}") as progress:
            state, notes = add_rows_from(
                before, source.name, source.layout, items=source.items, progress=progress
            )
        file.save(state)
    for note in notes:
        say(note)
    data = {"rows": len(state.pool), "added": len(state.pool) - len(before.pool)}
    report(as_json, data, rows_added(before, state))


@click.command()
@click.argument("work", type=options.FILE, metavar="WORK.algui")
@click.argument("other", type=options.FILE, metavar="OTHER.algui")
@options.json_flag
def merge(work: Path, other: Path, as_json: bool) -> None:
    """Take in the answers of a colleague's copy.

    Where the two differ, yours stands, and the row is listed for you to settle.
    """
    theirs = load_state(other)
    with SessionFile.open(work) as file:
        merged = merge_answers(file.state, theirs, other.name)
        file.save(state := merged.state)
    if lines := disagreement_lines(state):
        lines.append(
            f'To settle one, run "algui label {pasteable(work)}" and type its row and its class, '
            "or use the window's Answers panel."
        )
    data = {"added": merged.added, "agreed": merged.agreed, "disagreements": disagreements(state)}
    report(as_json, data, merge_summary(merged), *lines)


@click.command()
@click.argument("work", type=options.FILE, metavar="WORK.algui")
@click.option("--out", type=options.FILE, metavar="FILE", help="Default: WORK-rescued.algui.")
@click.option("--pool", metavar="TABLE", help="The rows' source, if they cannot be read from WORK.")
def rescue(work: Path, out: Path | None, pool: str | None) -> None:
    """Copy the readable answers of damaged work into a new file."""
    rows = PoolArgument(name=pool).load().pool if pool else None
    report(False, {}, str(rescuing.rescue(work, out, rows)))
