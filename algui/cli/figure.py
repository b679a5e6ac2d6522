"""The command that draws figures and writes pages."""

from pathlib import Path

import click
from click.core import ParameterSource

from algui.cli import options
from algui.cli.output import progress_bar, report, say
from algui.cli.source import PoolArgument
from algui.cli.views import check_qt
from algui.errors import InputError
from algui.files.atomic import check_target, replacing
from algui.files.messages import blamed
from algui.lab.targets import finish, random_target
from algui.search.solve import TIES
from algui.session.state import State
from algui.views.colors import DARK_COLORS, LIGHT_COLORS
from algui.views.page.document import write_page
from algui.views.page.lesson_page import is_lesson, lesson_page, named_lesson
from algui.views.page.pool_page import pool_page
from algui.views.tree.paper import TREE_NAMES, PaperOptions, paper_figure, parse_width, titled_tree

_SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".html")
_TREE_OPTIONS = ("width", "depth", "ties", "beside", "names")
_OVERVIEW_FROM = 500
"""So many labelings make a tree's plain figure an overview, which no page would hold in full."""


@click.command(cls=options.Command)
@click.option(
    "--view",
    type=click.Choice(["canvas", "tree", "window"]),
    default="canvas",
    help="What to draw. Default: canvas, or tree with any of the options for trees.",
)
@click.option(
    "--out",
    type=options.FILE,
    metavar="FILE",
    required=True,
    help="A .png, .svg or .pdf, a .gif of the whole run, or a .html page to play with.",
)
@click.option("--answers", type=click.IntRange(0), metavar="N", help="First play N queries.")
@click.option("--dark", is_flag=True, help="Use the dark theme.")
@click.option(
    "--width",
    metavar="LENGTH",
    help="Fit the whole tree into this width, with type of 7 pt or more: 12cm, 5.5in or 345pt.",
)
@click.option("--depth", type=click.IntRange(0), metavar="K", help="Cut it off after K queries.")
@click.option("--ties", type=click.Choice(TIES), help="Greedy's tie-breaks, in a tree or a page.")
@click.option("--beside", type=click.Choice(TREE_NAMES), help="A second tree, on the right.")
@click.option(
    "--names/--no-names",
    default=None,
    help="Name each leaf, by its positive rows if need be. Default: if hypotheses have names.",
)
@options.json_flag
@options.with_source(*options.RUN, options.ORACLE, *options.TABLE)
def figure(
    source: PoolArgument,
    view: str,
    out: Path,
    answers: int | None,
    dark: bool,
    width: str | None,
    depth: int | None,
    ties: str | None,
    beside: str | None,
    names: bool | None,
    as_json: bool,
) -> None:
    """Draw a pool, its tree or the window without a display, or write a page for students.

    Queries are played against --oracle, or else against a hidden labeling that --seed draws. They
    are played to the end with --oracle, and for a GIF of a pool that has no answers yet.

    For a page, POOL may also be a lesson: a .toml file, or lesson:1, lesson:2 and so on.
    """
    suffix = out.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(
            f"Cannot write {out}: a figure's file ends in .png, .svg, .pdf, .gif or .html."
        )
    check_target(out, source.inputs)
    if suffix == ".html":
        _write_page(source, out, ties)
        report(as_json, {"queries": []})
        return
    if is_lesson(source.name):
        raise InputError("A lesson can only become a page. Let --out end in .html.")
    shaped = bool(_given(*_TREE_OPTIONS))
    if suffix == ".gif" or (view != "tree" and _given("view")):
        _refuse(_TREE_OPTIONS, "a GIF" if suffix == ".gif" else f"--view {view}")
    shape = PaperOptions(
        width=None if width is None else parse_width(width), depth=depth, names=names
    )
    state = source.load()
    target = source.target(state)
    if answers is not None or target is not None or (suffix == ".gif" and not state.answers):
        with blamed(source.name), progress_bar("Playing"):
            state = finish(state, target or random_target(state, state.settings.seed), answers)
    if shaped or (view == "tree" and suffix != ".gif" and _has_small_whole_tree(state)):
        _write_trees(state, ties or "first", beside, shape, out, dark=dark)
    else:
        check_qt(display=False)
        from algui.gui.shell.headless import write_figure

        with progress_bar(f"Drawing {out}") as progress:
            write_figure(state, view, out, dark=dark, progress=progress)
    report(as_json, {"queries": [answer.row for answer in state.answers]})


def _given(*names: str) -> list[str]:
    context = click.get_current_context()
    return [n for n in names if context.get_parameter_source(n) is ParameterSource.COMMANDLINE]


def _refuse(names: tuple[str, ...], what: str) -> None:
    if given := _given(*names):
        raise InputError(f"--{given[0]} does not apply to {what}.")


def _has_small_whole_tree(state: State) -> bool:
    if state.answers or not state.learner.can.count:
        return False
    return (state.root.size or 0) < _OVERVIEW_FROM


def _write_page(source: PoolArgument, out: Path, ties: str | None) -> None:
    _refuse(("view", "answers", "dark", "width", "depth", "beside", "names"), "a page")
    with progress_bar(f"Writing {out}") as progress:
        if not is_lesson(source.name):
            state = source.load()
            with blamed(source.name):
                page = pool_page(state, source.target(state), ties or "first", progress)
        elif ties or source != PoolArgument(name=source.name):
            raise InputError("A lesson names its own pools and settings, so it takes no options.")
        else:
            page = lesson_page(named_lesson(source.name), progress)
    write_page(page, out)


def _write_trees(
    state: State, ties: str, beside: str | None, shape: PaperOptions, out: Path, *, dark: bool
) -> None:
    colors, vectors_only = DARK_COLORS if dark else LIGHT_COLORS, out.suffix.lower() == ".svg"
    if not vectors_only:
        check_qt(display=False)
    with progress_bar(f"Drawing {out}") as progress:
        trees = [titled_tree(state, ties=ties, progress=progress)]
        trees += [titled_tree(state, beside, progress=progress)] if beside else []
        sheet, fitted = paper_figure(state, trees, shape, colors)
    if vectors_only:
        with replacing(out) as temporary:
            temporary.write_bytes(sheet.svg("pt").encode())
    else:
        from algui.gui.shell.headless import write_drawing

        write_drawing(sheet, colors.surface, out)
    if shape.depth is None and fitted.depth is not None:
        deepest = max(tree.whole.tree.worst_queries for tree in trees)
        say(
            f"Cut off at depth {fitted.depth} of {deepest}, to keep the type legible. "
            "A larger --depth gives a taller figure."
        )
