"""Results go to standard output, and everything else to standard error.

Nothing that is printed is read as markup, so users' text stays text.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction

import click
from rich import progress as bars
from rich.console import Console, RenderableType
from rich.table import Table

from algui.progress import Progress, silent

INTERRUPTED = 130
"""The exit status that shells give to Ctrl-C."""

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """The text, without the characters that would command a terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(message: str = "", style: str | None = None) -> None:
    """Tell the person something that is not the result."""
    console(stderr=True).print(printable(message), style=style, soft_wrap=True)


def report(as_json: bool, data: Mapping[str, object], *readable: RenderableType) -> None:
    """Print a command's result, for a script or for a person."""
    if as_json:
        click.echo(json.dumps(data, allow_nan=False))
        return
    for part in readable:
        if isinstance(part, str):
            click.echo(printable(part))
        else:
            console().print(part)


def facts(rows: Iterable[tuple[str, str]]) -> Table:
    """Names beside their values."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", overflow="fold")
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*map(printable, row))
    return grid


def table(header: Sequence[str], rows: Iterable[Sequence[str]], *, numbers: bool = False) -> Table:
    """Rows under a header. With ``numbers``, all columns but the first align right."""
    grid = Table(box=None, pad_edge=False, header_style="bold")
    for place, name in enumerate(header):
        grid.add_column(name, justify="right" if numbers and place else "left", overflow="fold")
    for row in rows:
        grid.add_row(*map(printable, row))
    return grid


def decimal(value: float | Fraction) -> str:
    """A number to four places, followed by its fraction if that is short."""
    text = f"{float(value):,.4f}".rstrip("0").removesuffix(".")
    short = isinstance(value, Fraction) and 1 < value.denominator < 10**6
    return f"{text} = {value}" if short else text


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A bar that shows only on a terminal, and only while the work lasts."""
    screen = console(stderr=True)
    if not screen.is_interactive:
        yield silent
        return
    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TimeRemainingColumn(),
        console=screen,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(printable(title), total=None)
        yield lambda done: bar.update(task, completed=done, total=1)
