"""The commands that need Qt, which they load only once their input has proved good."""

from pathlib import Path

import click

from algui.cli import options
from algui.cli.labeling import work_file
from algui.cli.output import progress_bar, report
from algui.cli.plugins import current_plugin
from algui.cli.source import Source
from algui.errors import InputError
from algui.files.atomic import check_target
from algui.files.messages import blamed
from algui.files.work.session_file import SessionFile
from algui.lab.targets import finish, random_target
from algui.session.state import State

STILL_SUFFIXES = (".png", ".svg", ".pdf")


@click.command("open", cls=options.Command)
@click.option("--session", type=options.FILE, metavar="FILE", help="Save to FILE, or resume it.")
@options.with_source(*options.RUN, *options.TABLE)
def open_window(source: Source, session: Path | None) -> None:
    """Open the window on a pool, or on saved work."""
    path = work_file(source, session)
    if path is None or not path.exists():
        show_window(source.load(), path)
        return
    _check_qt(display=True)
    if source != Source(name=str(source.saved)):  # There is a pool to compare, or a setting.
        with SessionFile.open(path) as file:
            file.save(source.resume(file.state, path))
    show_window(None, path)


def show_window(state: State | None = None, path: Path | None = None) -> None:
    """Run the window until it is closed."""
    _check_qt(display=True)
    from algui.gui.shell.app import run

    raise click.exceptions.Exit(run(state, path, current_plugin()))


@click.command(cls=options.Command)
@click.option(
    "--view",
    type=click.Choice(["canvas", "tree", "window"]),
    default="canvas",
    help="What to draw. Default: canvas.",
)
@click.option(
    "--out",
    type=options.FILE,
    metavar="FILE",
    required=True,
    help="A .png, .svg or .pdf, or a .gif of the whole run.",
)
@click.option("--answers", type=click.IntRange(0), metavar="N", help="First play N queries.")
@click.option("--dark", is_flag=True, help="Use the dark theme.")
@options.json_flag
@options.with_source(*options.RUN, options.ORACLE, *options.TABLE)
def figure(
    source: Source, view: str, out: Path, answers: int | None, dark: bool, as_json: bool
) -> None:
    """Draw a pool, its tree or the window, without a display.

    Queries are played against --oracle, or else against a hidden labeling that --seed draws. They
    are played to the end with --oracle, and for a GIF of a pool that has no answers yet.
    """
    movie = out.suffix.lower() == ".gif"
    if not movie and out.suffix.lower() not in STILL_SUFFIXES:
        raise InputError(f"Cannot write {out}: a figure's file ends in .png, .svg, .pdf or .gif.")
    check_target(out, source.inputs)
    state = source.load()
    target = source.target(state)
    if answers is not None or target is not None or (movie and not state.answers):
        with blamed(source.name), progress_bar("Playing"):
            state = finish(state, target or random_target(state, state.settings.seed), answers)
    _check_qt(display=False)
    from algui.gui.shell.headless import write_figure

    with progress_bar(f"Drawing {out}") as progress:
        write_figure(state, view, out, dark=dark, progress=progress)
    report(as_json, {"queries": [answer.row for answer in state.answers]})


def _check_qt(*, display: bool) -> None:
    from algui.gui.shell import preflight

    preflight.check(display=display)
