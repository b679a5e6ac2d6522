"""The commands of one who labels: label, export, and predict for new rows."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from algui.arrays import UNKNOWN
from algui.cli import options
from algui.cli.agenda import Agenda
from algui.cli.dialogue import Dialogue
from algui.cli.output import INTERRUPTED, facts, progress_bar, report, say
from algui.cli.source import Source
from algui.cli.summary import report_run
from algui.errors import InputError
from algui.files.atomic import check_target
from algui.files.exports.labels import check_export, export_labels
from algui.files.exports.line import (
    check_line_target,
    label_with_line,
    line_of,
    read_line,
    write_line,
)
from algui.files.messages import blamed
from algui.files.work.session_file import SessionFile, load_state
from algui.lab.targets import Target
from algui.session import checks, edits
from algui.session.history import History
from algui.session.questions import reply
from algui.session.state import State

_UNDO_AFTER_RESUMING = 100

_out = click.option(
    "--out", type=options.FILE, metavar="FILE", help="Write the labels as .csv, .tsv or .xlsx."
)
_confidences = click.option(
    "--confidences", is_flag=True, help="Add each label's chance of being right to --out."
)
_line = click.option(
    "--line", type=options.FILE, metavar="FILE", help="Write the separating line as .json."
)


@dataclass(frozen=True)
class Outputs:
    """The files that a run is written to at its end."""

    labels: Path | None
    confidences: bool
    line: Path | None

    def check(self, state: State, inputs: list[Path]) -> None:
        """Refuse now, and not after the last answer."""
        if self.confidences and not self.labels:
            raise InputError("--confidences adds a column to the labels, so it needs --out.")
        for path in filter(None, (self.labels, self.line)):
            if os.path.realpath(path) in map(os.path.realpath, inputs):
                raise InputError(f"Cannot write {path}: it is the input. Choose another name.")
        if self.labels:
            check_export(state.pool, self.labels, inputs)
        if self.line:
            if state.pool.table is not None:
                raise InputError("--line needs features, and a table of hypotheses has none.")
            check_line_target(self.line, inputs)

    def write(self, state: State) -> None:
        """Labels go first, since a run may end without a line."""
        if self.labels:
            with progress_bar(f"Writing {self.labels}") as progress:
                export_labels(state, self.labels, confidences=self.confidences, progress=progress)
            say(f"Wrote the labels to {self.labels}.")
        if self.line:
            line = line_of(state)
            write_line(line, self.line)
            say(f"Wrote the line to {self.line}: {line}")


@click.command(cls=options.Command)
@click.option(
    "--session", type=options.FILE, metavar="FILE", help="Save each answer to FILE, or resume it."
)
@_out
@_confidences
@_line
@click.option(
    "--double-check", is_flag=True, help="At the end, ask again the answers that pin the result."
)
@click.option(
    "--spot-checks",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="At the end, check N random rows blind, to bound how many are wrong.",
)
@options.json_flag
@options.with_source(*options.RUN, options.ORACLE, *options.TABLE)
def label(
    source: Source,
    session: Path | None,
    out: Path | None,
    confidences: bool,
    line: Path | None,
    double_check: bool,
    spot_checks: int,
    as_json: bool,
) -> None:
    """Label a pool in the terminal, or from a column.

    Give a line for each answer: p (positive), n (negative), s (skip), u (undo) or q (quit).
    ? lists more. The end of the input counts as q.
    """
    path, outputs = work_file(source, session), Outputs(out, confidences, line)
    with _work(source, path, outputs) as (history, target):
        start = history.state
        agenda = Agenda(double_check, len(start.spot_checks) + spot_checks)
        interrupted = False
        try:
            if target is None:
                _ask_person(history, agenda, saved=bool(path or out))
            else:
                _ask_oracle(history, agenda, target)
        except KeyboardInterrupt:
            if history.state == start:
                raise
            interrupted = True
            say("\nInterrupted. The answers so far stand.")
        state = history.state
    outputs.write(state)
    report_run(state, as_json, target, () if target else _advice(state, path))
    if interrupted:
        raise click.exceptions.Exit(INTERRUPTED)


def work_file(source: Source, session: Path | None) -> Path | None:
    """Where a run is saved: in the file that was named for it, or in the one that it came from."""
    if session is None:
        return source.saved
    if source.saved:
        raise InputError(f"{source.name} is saved work, and saves itself. Leave out --session.")
    check_target(session, source.inputs)
    return session


@contextmanager
def _work(
    source: Source, path: Path | None, outputs: Outputs
) -> Iterator[tuple[History, Target | None]]:
    """A history that saves itself to ``path``, which is touched only once all input is good."""
    resumed = path is not None and (path.exists() or path == source.saved)
    with ExitStack() as stack:
        file = stack.enter_context(SessionFile.open(path)) if path and resumed else None
        state = source.resume(file.state, file.path) if file else source.load()
        target = source.target(state)
        outputs.check(state, source.inputs + ([path] if path else []))
        history = _undoable(state)
        if resumed:
            say(f"Resuming {path}. Answers so far: {len(state.answers):,}.", "dim")
        with blamed(source.name), progress_bar("Thinking"):
            _ = state.outcome.query
        if path:
            file = file or stack.enter_context(SessionFile.create(path, state))
            file.save(state)
            history.listeners.append(file.save)
        yield history, target


def _undoable(state: State) -> History:
    """A history in which the last answers of earlier work can be undone too."""
    counts = range(len(state.answers))[-_UNDO_AFTER_RESUMING:]
    first, *later = (*(edits.rewind(state, count) for count in counts), state)
    history = History(first)
    for step in later:
        history.push(step)
    return history


def _ask_person(history: History, agenda: Agenda, *, saved: bool) -> None:
    interactive = bool(sys.stdin and sys.stdin.isatty())
    if interactive and not saved:
        say("Nothing will be written: --session saves the answers, and --out the labels.", "dim")
    Dialogue(history, agenda, interactive=interactive).run()
    say()


def _ask_oracle(history: History, agenda: Agenda, target: Target) -> None:
    with progress_bar("Labeling"):
        while question := agenda.next(state := history.state):
            label = target(state, question.row)
            if label is None:
                history.push(agenda.skip(state, question))
            else:
                history.push(reply(state, question, label, origin=target.origin, by=target.name))


def _advice(state: State, path: Path | None) -> tuple[str, ...]:
    if checks.unconfirmed_rows(state):
        return ("One slip would have gone unnoticed; --double-check asks the few that matter.",)
    if path and state.outcome.query is not None:
        return (f"To go on: algui label {shlex.quote(str(path))}",)
    return ()


@click.command()
@click.argument("file", type=options.FILE, metavar="FILE.algui")
@_out
@_confidences
@_line
@options.json_flag
def export(
    file: Path, out: Path | None, confidences: bool, line: Path | None, as_json: bool
) -> None:
    """Write the labels of saved work, or its separating line."""
    state, outputs = load_state(file), Outputs(out, confidences, line)
    outputs.check(state, [file])
    outputs.write(state)
    notes = () if out or line else ("Nothing was written: --out names a file for the labels.",)
    report_run(state, as_json, notes=notes)


@click.command(cls=options.Command)
@click.argument("line", type=options.FILE, metavar="LINE.json")
@click.option("--out", type=options.FILE, metavar="FILE", required=True, help="The labeled rows.")
@click.option("--columns", metavar="A,B,...", help="Columns that stand in for the line's.")
@options.json_flag
@options.with_source(options.ITEMS, *options.LAYOUT, metavar="TABLE")
def predict(source: Source, line: Path, out: Path, as_json: bool) -> None:
    """Label new rows with a line that --line wrote."""
    check_target(out, [line, *source.inputs])
    with progress_bar(f"Labeling {source.name}") as progress:
        labels = label_with_line(
            read_line(line),
            source.name,
            out,
            source.layout,
            items=source.items,
            columns=source.roles.columns,
            progress=progress,
        )
    values = {"unusable": UNKNOWN, "positive": 1, "negative": 0}
    counts = {"rows": len(labels)}
    counts |= {name: int(np.count_nonzero(labels == value)) for name, value in values.items()}
    report(as_json, counts, facts((name.capitalize(), f"{n:,}") for name, n in counts.items()))
