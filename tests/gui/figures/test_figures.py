import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QLabel, QWidget

from algui.errors import InputError
from algui.gui.canvas.canvas import Canvas
from algui.gui.core.theme import DARK, LIGHT
from algui.gui.figures import actions, movie
from algui.gui.figures.dialog import FigureDialog
from algui.gui.figures.subjects import canvas_figure, figures_in, tree_figure, widget_figure
from algui.gui.kit.widgets import hbox
from algui.gui.panels.analysis import AnalysisPanel
from algui.gui.panels.analysis_job import Analyst
from algui.gui.panels.progress import ProgressPanel
from algui.gui.teach.dual import DualPanel
from algui.gui.tree.panel import TreePanel
from algui.lab.examples import example_pool
from algui.lab.targets import finish, line_target
from algui.pools.pool import About, Pool
from algui.progress import silent
from algui.session.state import State
from algui.views.tree.exportable import TREES, named_tree
from algui.views.tree.whole_tree import bare, draw_whole
from tests.gui.conftest import POINTS


@pytest.fixture
def page(store, show, qtbot):
    """A canvas, a tree and plots, three answers into a run."""
    for positive in (True, False, True):
        store.answer(positive)
    page, tree, analysis = QWidget(), TreePanel(store), AnalysisPanel(store, Analyst(store))
    page.setLayout(hbox(Canvas(store), tree, analysis, ProgressPanel(store), DualPanel(store)))
    for place in range(5):
        page.layout().setStretch(place, 1)
    show(page, 2200, 400)
    tree.settle()
    qtbot.waitUntil(analysis.plot.isVisible)
    analysis.analyst.cancel()
    return page


def choose_file(parent, path):
    (dialog,) = [each for each in parent.findChildren(QFileDialog) if each.isVisible()]
    dialog.setDirectory(str(path.parent))
    dialog.focusWidget().setText(path.name)
    dialog.accept()


def run_action(name, store, window):
    action = next(action for action in actions.ENTRIES if action.id == name)
    assert action.enabled(store)
    action.run(SimpleNamespace(store=store, window=lambda: window))


def blurred(path, size):
    return np.asarray(Image.open(path).convert("RGB").resize(size, Image.Resampling.BOX), float)


@pytest.mark.parametrize(
    ("suffix", "command"),
    [
        (".svg", "rsvg-convert -z 2 -o other.png figure.svg"),
        (".pdf", "pdftoppm -png -r 192 -singlefile figure.pdf other"),
    ],
)
def test_another_renderer_draws_the_vectors_like_the_png(page, tmp_path, suffix, command):
    if not shutil.which(command.split()[0]):
        pytest.skip("the renderer is not installed")
    figures = figures_in(page, LIGHT)
    assert {"Canvas", "Query tree", "Depth histogram"} < {figure.name for figure in figures}
    for figure in figures:
        figure.save(tmp_path / "figure.png")
        figure.save(tmp_path / f"figure{suffix}")
        if "phere" not in figure.name:  # Its cells are shaded by a picture.
            assert b"image/png" not in figure.svg()
            assert b"/Subtype /Image" not in figure.pdf()
        assert b"non-scaling-stroke" not in figure.svg()
        subprocess.run(command.split(), cwd=tmp_path, check=True)
        size = figure.width // 16, figure.height // 16
        ours, theirs = (blurred(tmp_path / name, size) for name in ("figure.png", "other.png"))
        assert np.abs(ours - theirs).sum() < 0.3 * (255 - ours).sum(), figure.name


@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="the renderer is not installed")
def test_a_widget_does_not_spill_out_of_its_place_in_vectors(show, tmp_path):
    window = QWidget()
    hole = QWidget(window)
    hole.setGeometry(0, 0, 100, 40)
    QLabel("█" * 40, hole).setGeometry(0, 0, 300, 40)
    widget_figure(show(window, 300, 40), LIGHT, "").save(tmp_path / "w.svg")
    subprocess.run(["rsvg-convert", "-o", "w.png", "w.svg"], cwd=tmp_path, check=True)
    left, _, right = blurred(tmp_path / "w.png", (3, 1))[0, :, 0]
    assert left < right == ImageColor.getrgb(LIGHT.window)[0]


def test_names_stay_text_in_a_drawing():
    about = About(classes=("<b>no</b>", "é & 次\x07"))
    state = State(Pool(POINTS, about=about))
    texts = ElementTree.fromstring(canvas_figure(state, LIGHT).svg()).itertext()
    assert "<b>no</b>é&次" in "".join("".join(texts).split())


def test_a_huge_tree_becomes_an_overview():
    diagram = draw_whole(bare(State(example_pool("circle,m=60")))).diagram
    assert diagram.right - diagram.left > 20_000
    assert tree_figure(diagram, LIGHT, -1).width == 1800


def test_the_dialog_copies_a_picture_and_vectors(page, store):
    dialog = FigureDialog(store, page)
    dialog.choice.setCurrentText("Query tree")
    dialog.copy.click()
    data = QGuiApplication.clipboard().mimeData()
    assert not data.imageData().isNull()
    assert b"<title>Query tree</title>" in data.data("image/svg+xml").data()
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize("figure", ["Canvas", "Query tree"])
def test_the_dialog_saves_what_the_suffix_names_and_refuses_others(page, store, tmp_path, figure):
    for name in ("é次.PDF", "plain", "figure.jpg"):
        dialog = FigureDialog(store, page)
        dialog.open()
        dialog.choice.setCurrentText(figure)
        dialog.save.click()
        choose_file(dialog, tmp_path / name)
    assert (tmp_path / "é次.PDF").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "plain.png").read_bytes().startswith(b"\x89PNG")
    assert not (tmp_path / "figure.jpg").exists()
    assert "must end in one of .png, .svg, .pdf" in store.said[-1]


def test_the_menu_exports_the_whole_tree(store, show, tmp_path):
    window = show(QWidget())
    run_action("figure.tree", store, window)
    choose_file(window, tmp_path / "tree.json")
    assert len(json.loads((tmp_path / "tree.json").read_text())["nodes"]) == 2 * 92 - 1


def test_the_trees_of_a_hard_pool_show_its_gap():
    state = State(Pool([[2, 12], [8, 12], [2, 4], [8, 4], [2, 3], [8, 3], [0, 0], [10, 0]]))
    trees = {name: named_tree(state, name, silent) for name in TREES}
    sums = {name: 50 * tree.expected_queries for name, (tree, proven) in trees.items() if proven}
    assert sums == {"tree": 286, "worst-ties": 294, "best-ties": 286, "optimal": 286}


def test_the_menu_saves_the_run_with_a_pause_for_each_answer(store, show, tmp_path):
    window = show(QWidget())
    store.view.theme.set(DARK)
    store.answer(True)
    store.answer(False)
    run_action("figure.movie", store, window)
    choose_file(window, tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as gif:
        pauses = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
        assert "#{:02x}{:02x}{:02x}".format(*gif.convert("RGB").getpixel((0, 0))) == DARK.window
    assert sum(pause >= 500 for pause in pauses) == 3 < len(pauses)


def test_a_cancelled_animation_spares_the_old_file(tmp_path):
    pool, path = Pool(POINTS), tmp_path / "out" / "run.gif"
    path.parent.mkdir()
    path.write_text("old")

    def cancel(done):
        if done:
            raise InterruptedError("cancelled")

    with pytest.raises(InputError, match="cancelled"):
        movie.write_movie(
            finish(State(pool), line_target(pool, (0, 0), (1, 1))), path, LIGHT, cancel
        )
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_nothing_gives_a_query_away_while_a_student_picks(store):
    store.answer(True)
    store.view.suggesting.set(False)
    assert [action.id for action in actions.ENTRIES if action.enabled(store)] == ["figure.save"]


def test_the_command_draws_the_window_without_a_display(tmp_path):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = "figure example:circle,m=8 --view window --answers 2 --dark --out w.png"
    done = subprocess.run(
        [sys.executable, "-m", "algui", *command.split()],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["w.png"]
    with Image.open(tmp_path / "w.png") as picture:
        colors = {"#{:02x}{:02x}{:02x}".format(*c[:3]) for _, c in picture.getcolors(2**24)}
    assert {DARK.window, DARK.surface, DARK.accent, DARK.positive} <= colors
