"""``algui label`` and ``algui export``."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from algui.cli import options
from algui.cli.agenda import Agenda
from algui.cli.dialogue import Dialogue
from algui.cli.output import INTERRUPTED, progress_bar, say
from algui.cli.outputs import Outputs, keep_unsaved, pasteable, with_outputs
from algui.cli.source import PoolArgument
from algui.cli.summary import report_run
from algui.errors import InputError
from algui.files.atomic import check_target
from algui.files.messages import blamed
from algui.files.work.session_file import SessionFile, load_state
from algui.lab.targets import Target
from algui.session import checks, edits
from algui.session.history import History
from algui.session.questions import reply
from algui.session.session import runnable
from algui.session.state import State

_UNDO_AFTER_RESUMING = 100


@click.command(cls=options.Command)
@click.option(
    "--session", type=options.FILE, metavar="FILE", help="Save each answer to FILE, or resume it."
)
@with_outputs
@click.option("--by", default="", metavar="NAME", help="Record who gives the answers.")
@click.option(
    "--double-check", is_flag=True, help="At the end, ask again the answers that matter most."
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
    source: PoolArgument,
    session: Path | None,
    outputs: Outputs,
    by: str,
    double_check: bool,
    spot_checks: int,
    as_json: bool,
) -> None:
    """Label a pool in the terminal, or from a column.

    Give a line for each answer: a class's name or number (with two classes, also p or n),
    s (skip), u (undo) or q (quit). ? lists more. The end of the input counts as q.
    """
    path = work_file(source, session)
    with _work(source, path, outputs) as (history, target):
        start = history.state
        agenda = Agenda(double_check, len(start.spot_checks) + spot_checks)
        interrupted = False
        try:
            if target is None:
                _ask_person(history, agenda, by, saved=bool(path or outputs.out))
            else:
                _ask_oracle(history, agenda, target)
        except KeyboardInterrupt:
            if history.state == start:
                raise
            interrupted = True
            say("\nInterrupted. The answers so far stand.")
        except Exception:
            _keep_if_unsaved(history.state, start, needed=not (path or target))
            raise
        state = history.state
    try:
        outputs.write(state)
    except BaseException:
        _keep_if_unsaved(state, start, needed=not (path or target))
        raise
    report_run(state, as_json, target, () if target else _advice(state, path))
    if interrupted:
        raise click.exceptions.Exit(INTERRUPTED)


def work_file(source: PoolArgument, session: Path | None) -> Path | None:
    """Where a run is saved: in the file that was named for it, or in the one that it came from."""
    if session is None:
        return source.saved
    if source.saved:
        raise InputError(f"{source.name} is saved work, and saves itself. Leave out --session.")
    check_target(session, source.inputs)
    return session


@contextmanager
def _work(
    source: PoolArgument, path: Path | None, outputs: Outputs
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
            _ = runnable(state).outcome.query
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


def _ask_person(history: History, agenda: Agenda, by: str, *, saved: bool) -> None:
    interactive = bool(sys.stdin and sys.stdin.isatty())
    if interactive and not saved:
        say("Nothing will be written: --session saves the answers, and --out the labels.", "dim")
    Dialogue(history, agenda, interactive=interactive, by=by).run()
    say()


def _ask_oracle(history: History, agenda: Agenda, target: Target) -> None:
    with progress_bar("Labeling"):
        while question := agenda.next(state := history.state):
            label = target(state, question.row)
            if label is None:
                history.push(agenda.skip(state, question))
            else:
                history.push(reply(state, question, label, origin=target.origin, by=target.name))


def _keep_if_unsaved(state: State, start: State, *, needed: bool) -> None:
    if needed and state.said != start.said:
        say(keep_unsaved(state), "yellow")


def _advice(state: State, path: Path | None) -> tuple[str, ...]:
    if state.learner.can.draw_line and (count := len(checks.unconfirmed_rows(state))):
        return (f"One slip would have gone unnoticed; --double-check asks {count:,} again.",)
    if path and state.outcome.query is not None:
        return (f"To go on: algui label {pasteable(path)}",)
    return ()


@click.command()
@click.argument("file", type=options.FILE, metavar="FILE.algui")
@with_outputs
@options.json_flag
def export(file: Path, outputs: Outputs, as_json: bool) -> None:
    """Write the labels of saved work, or its separating line."""
    state = load_state(file)
    outputs.check(state, [file])
    outputs.write(state)
    nothing = "Nothing was written: --out names a file for the labels."
    report_run(state, as_json, notes=() if outputs.out or outputs.line else (nothing,))
