"""Figures for the command line, drawn without a display."""

import sys
from pathlib import Path

from PySide6.QtCore import QAbstractAnimation, Qt
from PySide6.QtWidgets import QApplication

from algui.gui.core.applies import has_labelings
from algui.gui.core.jobs import Job
from algui.gui.core.prefetch import warm
from algui.gui.core.store import Store
from algui.gui.core.theme import DARK, LIGHT, Theme
from algui.gui.figures.drawn import drawn_figure
from algui.gui.figures.figure import Figure
from algui.gui.figures.movie import write_movie
from algui.gui.figures.subjects import canvas_figure, tree_figure, widget_figure
from algui.gui.kit.style import apply_theme
from algui.gui.shell.window import Window
from algui.progress import Progress, silent
from algui.search.tree import NONE
from algui.session.state import State
from algui.views.drawing.sheet import Drawing
from algui.views.tree.run_tree import run_tree
from algui.views.tree.whole_tree import bare, draw_whole

WINDOW_SIZE = 1440, 900


def write_figure(
    state: State, view: str, path: Path, *, dark: bool = False, progress: Progress = silent
) -> None:
    """Draw the "canvas", "tree" or "window" as PNG, SVG or PDF. A GIF replays the answers.

    The tree is the run's own if there are answers, and otherwise the strategy's whole tree.
    """
    _start_qt()
    theme = DARK if dark else LIGHT
    apply_theme(theme)
    if path.suffix.lower() == ".gif":
        write_movie(state, path, theme, progress)
    elif view == "canvas":
        canvas_figure(warm(state), theme).save(path)
    elif view == "tree":
        _tree(warm(state), theme, progress).save(path)
    else:
        _write_window(state, theme, path)


def write_drawing(sheet: Drawing, background: str, path: Path) -> None:
    """Write a sheet whose lengths are in points."""
    _start_qt()
    drawn_figure(sheet, background).save(path)


def _start_qt() -> None:
    if QApplication.instance() is None:
        # On Windows the offscreen platform finds no fonts, and Qt's own needs no display.
        platform = "windows:dpiawareness=0" if sys.platform == "win32" else "offscreen"
        QApplication(["algui", "-platform", platform])


def _tree(state: State, theme: Theme, progress: Progress) -> Figure:
    if not state.answers and has_labelings(state):
        return tree_figure(draw_whole(bare(state), progress).diagram, theme, NONE)
    diagram, _, current = run_tree(state, state.outcome.query)
    return tree_figure(diagram, theme, current)


def _write_window(state: State, theme: Theme, path: Path) -> None:
    store = Store(state, patience=None)
    store.view.theme.set(theme)
    window = Window(store)
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.resize(*WINDOW_SIZE)
    window.show()
    try:
        _settle(window)
        widget_figure(window, theme, "algui").save(path)
    finally:
        window.close()


def _settle(window: Window) -> None:
    """Let the layout, the background work and the animations come to rest."""
    while True:
        QApplication.processEvents()
        jobs = [job for job in window.findChildren(Job) if job.running]
        if not jobs:
            break
        jobs[0].wait()
    for animation in window.findChildren(QAbstractAnimation):
        animation.setCurrentTime(animation.duration())
