"""The table of commands, and what becomes of their errors."""

import pkgutil
from pathlib import Path
from typing import Any

import click

from algui import crashlog
from algui.cli.output import INTERRUPTED, printable
from algui.cli.plugins import plugin_option
from algui.errors import InputError
from algui.lab.examples import is_example

COMMANDS = {
    "open": "views:open_window",
    "label": "labeling:label",
    "export": "labeling:export",
    "predict": "saved_work:predict",
    "add": "saved_work:add",
    "merge": "saved_work:merge",
    "rescue": "saved_work:rescue",
    "examples": "examples:examples",
    "count": "count:count",
    "tree": "tree:tree",
    "claims": "claims:claims",
    "race": "race:race",
    "hunt": "hunt:hunt",
    "figure": "figure:figure",
}
"""In the order of --help. Each is imported when it is called, and starts without the others."""


class BadInput(click.ClickException):
    exit_code = 2


class Program(click.Group):
    """Finds the command, and turns its errors into one message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = pkgutil.resolve_name(f"algui.cli.{COMMANDS[cmd_name]}")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        first = args[0]
        folder = first not in COMMANDS and Path(first).is_dir()
        if is_example(first) or Path(first).stem != first or folder:
            args = ["open", *args]
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise BadInput(printable(str(error))) from None
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            log = crashlog.record(error)
            where = f"The details are in {log}." if log else crashlog.details(error)
            message = f"algui met an unexpected error: {error!r}\n{where}"
            raise click.ClickException(printable(message)) from None


@click.group(
    cls=Program,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="algui", message="algui %(version)s")
@plugin_option
@click.pass_context
def algui(context: click.Context) -> None:
    """Label data with as few questions as possible.

    With no command, algui opens its window; "algui FILE" opens it on that file.

    A POOL is a table (CSV, text, JSON, a workbook, Parquet or npy), a folder of pictures, saved
    work (FILE.algui), or an example such as example:circle,m=16. Rows count from 0.
    """
    if context.invoked_subcommand is None:
        from algui.cli.views import show_window

        show_window()
