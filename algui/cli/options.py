"""The options that several commands share, in the sections in which --help lists them."""

import csv
import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from algui.cli.plugins import NameOrFunction, plugin_option
from algui.cli.source import PoolArgument
from algui.errors import InputError
from algui.search.strategies import STRATEGIES
from algui.session.settings import HYPOTHESES, class_names
from algui.spaces.build import PRIORS

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

FILE = click.Path(path_type=Path, readable=False)


class Seconds(click.FloatRange):
    """A length of time."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail(f"{value} is not a number.", param, ctx)
        return seconds


class SharedOption(click.Option):
    """An option that is listed under a heading, and is None unless it is given."""

    def __init__(self, *declarations: Any, section: str, **attributes: Any) -> None:
        super().__init__(*declarations, **attributes, default=None)
        self.section = section


class Command(click.Command):
    """Lists its own options first, and then each section of shared ones."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                heading = option.section if isinstance(option, SharedOption) else "Options"
                sections.setdefault(heading, []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=24)


def with_source(*options: Decorator, metavar: str = "POOL") -> Decorator:
    """Add the POOL argument and shared options. The command gets them as one ``PoolArgument``."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            command(PoolArgument.take(given), **given)

        decorated: Callable[..., None] = run
        for option in reversed((click.argument("name", metavar=metavar), *options)):
            decorated = option(decorated)
        return decorated

    return decorate


def _section(heading: str) -> Callable[..., Decorator]:
    def option(declarations: str, metavar: str | None, text: str, **attributes: Any) -> Decorator:
        attributes |= {"section": heading, "metavar": metavar, "help": text}
        return click.option(*declarations.split(), cls=SharedOption, **attributes)

    return option


def listed(text: str) -> list[str]:
    """The names between commas. One that holds a comma goes in double quotes."""
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), [])]


def _class_names(_: click.Context, __: click.Parameter, text: str | None) -> tuple[str, ...] | None:
    if text is None:
        return None
    try:
        names = class_names(listed(text))
    except (InputError, csv.Error) as error:
        raise click.BadParameter(f"{error} Give different names: --classes ham,spam") from None
    if len(names) < 2:
        raise click.BadParameter("one class only is too few. Give two or more: --classes ham,spam")
    return names


json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")

_model = _section("What may be true")
MODEL = (
    _model(
        "--hypotheses",
        None,
        "smooth: like rows tend to share a class. linear: a line separates two classes. "
        "table: a row per hypothesis and a column per query.",
        type=click.Choice(HYPOTHESES),
    ),
    _model(
        "--prior",
        None,
        "Default: uniform for one or two columns, and volume for more.",
        type=click.Choice(PRIORS),
    ),
    _model("--weights", "FILE", "A prior: a weight for each line of count --list.", type=FILE),
    _model("--seed", "N", "The same input and seed give the same output.", type=int),
)

_asking = _section("Asking and stopping")
STRATEGY = _asking("--strategy", None, "Default: greedy.", type=NameOrFunction(STRATEGIES))
RULES = (
    _asking("--accuracy", "P", "Go on until a share P is certified right, as in 0.95.", type=float),
    _asking("--budget", "N", "Stop after N answers.", type=int),
    _asking("--within", "K", "Stop once the predictions are at most K rows off.", type=int),
    _asking("--confidence", "P", "Stop once a share P of rows is expected right.", type=float),
    _asking("--error-rate", "E", "Tolerant mode: a share E of answers may be wrong.", type=float),
    _asking("--prove", None, "With many features, go on until all is proven.", is_flag=True),
    _asking("--no-hints hints", None, "Ignore what the classes' names mean.", flag_value=False),
)

_role = _section("Columns, by header or by number from 1")
ITEMS = _role("--items", "FILE", "A table with a row for each row of an npy array.", type=FILE)
ORACLE = _role("--oracle", "COLUMN", "Answer from this column, in place of a person.")
ROLES = (
    _role("--columns", "A,B,...", "What to learn from. The default is told when the run begins."),
    _role("--id id_column", "COLUMN", "What names a row."),
    _role("--text text_column", "COLUMN", "The text to judge."),
    _role("--image image_column", "COLUMN", "The path of the picture to judge."),
    _role("--labels label_column", "COLUMN", "Existing labels, which count as answers."),
    _role("--positive", "VALUE", "The label that means positive. Any other means negative."),
    _role(
        "--classes",
        "A,B,...",
        "The classes. Of two, the second is positive.",
        callback=_class_names,
    ),
    _role("--unlabeled", "A,B", "Values of --labels or --oracle that mean no label.", type=listed),
    _role("--encoder", "NAME", "words, pixels, or an ONNX model's hub name or folder."),
    _role(
        "--missing",
        None,
        "Fill gaps in the features, or skip those rows. Default: fill under the smooth class.",
        type=click.Choice(["fill", "skip"]),
    ),
    ITEMS,
)

_layout = _section("How the file is written, where algui cannot tell")
LAYOUT = (
    _layout("--encoding", "NAME", "Such as utf-8, cp1252 or shift_jis."),
    _layout("--delimiter", "CHAR", "One character, tab or space; none for one text a line."),
    _layout("--quotes/--no-quotes", None, "Whether double quotes enclose cells."),
    _layout("--decimal", "MARK", "The decimal mark: . or ,"),
    _layout("--header", "LINE", "The header's line, from 1; 0 if there is none.", type=int),
    _layout("--skip", "N", "The table starts after N lines.", type=int),
    _layout("--footer", "N", "How many of the last rows are not data.", type=int),
    _layout("--sheet", "SHEET", "A workbook's sheet, by name or by number from 1."),
)

TABLE = (*ROLES, *LAYOUT)
RUN = (*MODEL, STRATEGY, plugin_option, *RULES)
