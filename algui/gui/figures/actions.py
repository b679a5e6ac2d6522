"""The File menu's commands for figures."""

from functools import partial
from pathlib import Path
from typing import cast

from algui.errors import InputError
from algui.files.exports.trees import check_tree_target, write_tree
from algui.gui.core.applies import has_labelings
from algui.gui.core.entries import Action, Host
from algui.gui.core.store import Store
from algui.gui.figures.dialog import FigureDialog
from algui.gui.figures.movie import write_movie
from algui.gui.kit.file_dialogs import ask_target
from algui.gui.kit.progress_dialog import run_with_progress, write_in_background
from algui.search.tree import QueryTree
from algui.views.tree.exportable import TREES, named_tree
from algui.views.tree.whole_tree import bare
from algui.workers import Reporter, in_process


def _open_handed(store: Store) -> bool:
    """Whether labels and queries may be shown: not in spot checks, nor while a student picks."""
    return store.view.suggesting.value and not store.view.blind


def _export_tree(name: str, host: Host) -> None:
    store, state = host.store, host.store.state
    try:
        build = in_process(partial(named_tree, bare(state), name))
    except InputError as error:
        store.warn(str(error))
        return

    def write(path: Path, report: Reporter) -> str:
        check_tree_target(path)
        tree, proven = cast(tuple[QueryTree, bool], build(report))
        write_tree(tree, state, path)
        doubt = "" if proven else ". Time ran out, so it is only the nearest tree found"
        return f"Saved {path}, with Q = {float(tree.expected_queries):.3f}{doubt}."

    def start(path: Path) -> None:
        run_with_progress(store, host.window(), "Building…", partial(write, path), store.say)

    kinds = {".json": "JSON", ".dot": "Graphviz"}
    ask_target(host.window(), "Export the whole tree", Path(name), kinds, start)


def _save_movie(host: Host) -> None:
    store = host.store

    def start(path: Path) -> None:
        work = partial(write_movie, store.state, path, store.view.theme.value)
        write_in_background(store, host.window(), path, work)

    ask_target(
        host.window(), "Save the run as an animation", Path("run"), {".gif": "Animated GIF"}, start
    )


ENTRIES = (
    Action(
        "figure.save",
        "Save or copy a figure…",
        lambda host: FigureDialog(host.store, host.window()).open(),
        menu="File",
        group=40,
        keys=("Ctrl+Shift+E",),
    ),
    Action(
        "figure.movie",
        "Save the run as a GIF…",
        _save_movie,
        menu="File",
        group=40,
        enabled=lambda store: bool(store.state.answers) and _open_handed(store),
    ),
    *(
        Action(
            f"figure.{name}",
            f"{title}…",
            partial(_export_tree, name),
            menu="File/Export the whole tree",
            group=40,
            enabled=_open_handed,
            applies=has_labelings,
        )
        for name, title in TREES.items()
    ),
)
