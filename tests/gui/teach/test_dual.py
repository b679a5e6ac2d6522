from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QCursor
from PySide6.QtTest import QTest

from algui.gui.canvas.canvas import Canvas
from algui.gui.panels.labelings import LabelingsPanel
from algui.gui.panels.scores import ScoresPanel
from algui.gui.teach.dual import DualPanel
from algui.lab import targets
from algui.session.questions import Asking
from tests.gui.canvas.driver import answered, hover


@pytest.mark.parametrize(
    ("points", "count"),
    [
        ([], 1),
        ([[1, 2]], 2),
        ([3, 1, 2], 6),
        ([[0, 1], [0, 2], [0, 3], [0, 3]], 6),
        (list(product((0.1, 0.2, 0.3, 0.4), repeat=2)), 174),
    ],
)
def test_the_sphere_has_one_cell_for_each_labeling_throughout_a_run(
    make_store, show, points, count
):
    store = make_store(points)
    panel = show(DualPanel(store), 300, 260)
    sphere = panel.sphere
    assert len(sphere.dual.cells) == count
    while store.answer(len(store.state.answers) % 2 == 0):
        assert not sphere.grab().isNull()
        assert sphere.dual.fitting.sum() == store.state.space.size


def test_it_follows_the_version_space_unless_told_not_to(store, show):
    panel = show(DualPanel(store))
    sphere = panel.sphere
    store.apply(lambda state: targets.finish(state, targets.adversary))
    middle = sphere.globe.separator_at(sphere.globe.rect.center())
    labeling = sphere.dual.cells.labelings[sphere.dual.cells.cell_at(middle)]
    assert labeling.tolist() == store.state.outcome.labels.tolist()
    assert sphere.camera.zoom > 1
    camera = sphere.camera
    panel.following.setChecked(False)
    store.undo()
    assert sphere.camera is camera


def test_a_drag_carries_the_spot_under_the_pointer_along(store, show):
    panel = show(DualPanel(store))
    sphere = panel.sphere
    start, end = sphere.rect().center(), sphere.rect().center() + QPoint(30, -20)
    grasped = sphere.globe.separator_at(QPointF(start))
    QTest.mousePress(sphere, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(sphere, end)
    QTest.mouseRelease(sphere, Qt.MouseButton.LeftButton, pos=end)
    assert sphere.globe.separator_at(QPointF(end)) == pytest.approx(grasped, abs=0.02)
    QTest.keyClick(sphere, Qt.Key.Key_Plus)
    assert sphere.camera.zoom > 1


def test_a_hover_links_cell_thumbnail_and_line(store, show):
    canvas, labelings = show(Canvas(store)), show(LabelingsPanel(store))
    labelings.move(QCursor.pos() + QPoint(50, 50))  # Or scrolling would hover over a tile.
    gallery = labelings.gallery
    panel = show(DualPanel(store))
    sphere = panel.sphere
    pixel = sphere.rect().center() + QPoint(21, 13)
    plain = sphere.grab().toImage()
    hover(sphere, pixel)
    labeling = (sphere.dual.cells.poles @ sphere.globe.separator_at(QPointF(pixel)) > 0).tolist()
    assert gallery.tiles.listing[gallery.lit].tolist() == labeling
    line = canvas.stage.picture.scene.highlight_line
    assert line.side(store.state.pool.points).tolist() == labeling
    assert sphere.grab().toImage().pixelColor(pixel) != plain.pixelColor(pixel)


def test_a_conflict_leaves_no_cell(make_store, show):
    panel = show(DualPanel(make_store(answered([1, 2, 3], (0, True), (1, False), (2, True)))))
    assert "0 of 6 cells left" in panel.note.text()
    assert not panel.grab().isNull()


@pytest.mark.parametrize(("shape", "words"), [((121, 2), "limit is 120"), ((5, 3), "in the plane")])
def test_other_pools_are_refused_in_words(make_store, show, shape, words):
    panel = show(DualPanel(make_store(np.random.default_rng(0).random(shape))))
    assert words in panel.note.text()


def test_a_hover_over_an_answer_shows_its_cut_without_turning(store, show):
    panel = show(DualPanel(store))
    sphere = panel.sphere
    camera, after = sphere.camera, store.view.outlook.value[1]
    store.view.preview.set(after)
    assert (sphere.dual.fitting.sum(), sphere.camera) == (after.space.size, camera)
    store.answer(True)
    assert sphere.camera is not camera


@pytest.mark.parametrize("kind", [DualPanel, LabelingsPanel, ScoresPanel])
def test_no_panel_gives_a_label_away_during_spot_checks(make_store, show, kind):
    images = []
    for side in (False, True):
        store = make_store(answered([[0, 0], [1, 0], [2, 0], [5, 5]], (0, side), (2, side)))
        panel = show(kind(store))
        store.view.check.set(Asking.SPOT_CHECK)
        assert "spot checks" in panel.note.text()
        images.append(panel.grab().toImage())
    assert images[0] == images[1]
