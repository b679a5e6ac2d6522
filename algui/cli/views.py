"""The command that opens the window. It loads Qt only once its input has proved good."""

from pathlib import Path

import click

from algui.cli import options
from algui.cli.labeling import work_file
from algui.cli.plugins import current_plugin
from algui.cli.source import PoolArgument
from algui.files.work.session_file import SessionFile
from algui.session.state import State


@click.command("open", cls=options.Command)
@click.option("--session", type=options.FILE, metavar="FILE", help="Save to FILE, or resume it.")
@options.with_source(*options.RUN, *options.TABLE)
def open_window(source: PoolArgument, session: Path | None) -> None:
    """Open the window on a pool, or on saved work."""
    path = work_file(source, session)
    if path is None or not path.exists():
        show_window(source.load(), path)
        return
    check_qt(display=True)
    if source != PoolArgument(name=str(source.saved)):  # There is a pool to compare, or a setting.
        with SessionFile.open(path) as file:
            file.save(source.resume(file.state, path))
    show_window(None, path)


def show_window(state: State | None = None, path: Path | None = None) -> None:
    """Run the window until it is closed."""
    check_qt(display=True)
    from algui.gui.shell.app import run

    raise click.exceptions.Exit(run(state, path, current_plugin()))


def check_qt(*, display: bool) -> None:
    from algui.gui.shell import preflight

    preflight.check(display=display)
