import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algui.gui.canvas.commands import ENTRIES
from algui.gui.canvas.coordinates import CoordinatesDialog
from algui.gui.core.values import Tool
from algui.pools.pool import Pool
from algui.session import pool_edits
from algui.session.outcome import Status
from algui.session.questions import Asking
from algui.session.state import State
from algui.views.canvas.lines import carried_target, drawn_target, hidden_line
from algui.views.canvas.placement import lay_out
from algui.views.canvas.scene import Mark
from tests.gui.canvas.driver import RIGHT, Driver, answered, hover

SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4], [6, 2]]


def run(driver, name):
    action = next(entry for entry in ENTRIES if entry.id == name)
    assert action.enabled(driver.store)
    action.run(driver)


def test_a_click_adds_a_point_with_short_coordinates_under_the_pointer(drive):
    d = drive(SQUARE)
    pixel = d.at(1.37, 2.71)
    d.click(pixel)
    assert d.point(5) == pixel
    assert d.coordinates[5].tolist() == d.coordinates[5].round(2).tolist()


def test_a_pool_can_be_drawn_from_nothing_and_erased_to_nothing(drive):
    d = drive([])
    d.click(QPoint(300, 200))
    assert d.store.view.question.value.row == 0
    d.hover(QPoint(301, 200))
    assert d.store.view.hovered.value == 0
    d.click(QPoint(300, 200), RIGHT)
    assert (len(d.store.state.pool), d.store.view.hovered.value, d.image().isNull()) == (
        0,
        None,
        False,
    )


def test_snapping_lands_on_the_grid_once(drive):
    d = drive(SQUARE)
    plain = d.color(d.at(2.5, 1.5))
    run(d, "canvas.snap")
    assert d.color(d.at(2.5, 1.5)) != plain
    d.click(d.at(2.6, 1.3))
    d.click(d.at(2.3, 1.7))
    assert d.coordinates[5:].tolist() == [[2.5, 1.5]]
    assert "already" in d.store.said[-1]


def test_a_snapping_brush_never_stacks_points(drive):
    d = drive(SQUARE)
    run(d, "canvas.snap")
    d.store.view.tool.set(Tool.BRUSH)
    for _ in range(3):
        d.drag(d.at(0, 0), d.at(4, 0))
    assert 10 < len(d.coordinates) == len(d.store.state.pool.points)
    assert (d.coordinates % 0.5 == 0).all()


def test_a_new_point_is_inferred_at_once(drive):
    d = drive(answered(SQUARE, (0, True), (1, True), (2, True)))
    d.click(d.at(3, 1))
    assert d.picture.scene.marks[5] == Mark.INFERRED_POSITIVE


def test_a_drag_into_conflict_shows_live_and_is_one_undo_step(drive):
    start = answered(SQUARE, (0, True), (1, True), (2, True), (4, False))
    d = drive(start)
    view = d.picture.view
    d.drag(d.point(4), d.at(3, 1), release=False)
    assert d.picture.scene.conflict.tolist() == [0, 1, 2, 4]
    d.release(d.at(3, 1))
    assert d.store.state.outcome.status is Status.CONFLICT
    assert d.picture.view == view
    d.store.undo()
    assert d.store.state == start
    assert not d.store.can_undo


def test_a_cancelled_drag_stays_cancelled(drive):
    d = drive(SQUARE)
    d.drag(d.point(4), d.at(3, 1), release=False)
    d.store.cancel_gesture()
    d.hover(d.at(2, 2))
    d.release(d.at(2, 2))
    assert d.coordinates.tolist() == SQUARE
    assert not d.store.can_undo


def test_all_rows_of_a_point_move_and_go_together(drive):
    d = drive([[None, 1], *SQUARE, [4, 4]])
    d.drag(d.point(2), d.at(2, 2))
    assert d.coordinates[[3, 6]] == pytest.approx(2, abs=0.03)
    d.click(d.point(2), RIGHT)
    assert len(d.store.state.pool) == 5


def test_the_eraser_takes_all_on_its_path_in_one_step(drive):
    d = drive(SQUARE)
    d.store.view.tool.set(Tool.ERASE)
    d.drag(d.at(-0.5, 0), d.at(5, 0))
    assert d.coordinates.tolist() == SQUARE[2:]
    d.store.undo()
    assert d.coordinates.tolist() == SQUARE


def test_the_brush_sprays_along_its_path_in_one_step(drive):
    d = drive(SQUARE)
    d.store.view.tool.set(Tool.BRUSH)
    d.drag(d.at(1, 2), d.at(5, 2))
    assert len(d.coordinates) > 15
    assert d.coordinates[5:].mean(axis=0) == pytest.approx([3, 2], abs=0.5)
    d.store.undo()
    assert d.coordinates.tolist() == SQUARE


def test_on_the_circle_every_tool_keeps_convex_position(drive):
    d = drive(SQUARE)
    run(d, "shape.circle")
    d.click(d.at(0.1, 0.5))
    d.drag(d.point(0), d.point(1))
    d.store.view.tool.set(Tool.BRUSH)
    d.drag(d.at(-0.9, 0), d.at(-0.9, 0.5))
    count = len(d.coordinates)
    assert count > 7
    assert np.hypot(*d.coordinates.T) == pytest.approx(1)
    assert d.store.state.root.size == count * (count - 1) + 2


def test_a_one_column_pool_is_edited_along_its_line(drive):
    d = drive([1, 2, 5])
    d.click(d.at(3, 0) + QPoint(0, 60))
    d.drag(d.point(0), d.at(4, 0) + QPoint(0, -60))
    assert d.coordinates.ravel() == pytest.approx([4, 2, 5, 3], abs=0.02)


def test_select_never_changes_the_pool(drive):
    d = drive(SQUARE)
    d.store.view.tool.set(Tool.SELECT)
    d.click(d.at(1, 1))
    d.click(d.point(1), RIGHT)
    before = d.point(2)
    d.drag(before, before + QPoint(-30, 20))
    assert not d.store.can_undo
    assert d.point(2) == before + QPoint(-30, 20)


@pytest.mark.parametrize("tool", [Tool.SELECT, Tool.ADD, Tool.MOVE])
def test_any_point_can_be_selected_and_answered_even_under_shading_and_ring(drive, tool):
    d = drive(answered([*SQUARE, [3, 1]], (0, True), (1, True), (2, True)))
    d.store.view.tool.set(tool)
    for point in (d.store.view.question.value.row, 0, 5):
        d.click(d.point(point))
        assert d.store.view.selected.value == point
    d.store.answer(True)
    assert d.picture.scene.marks[5] == Mark.ASKED_POSITIVE


def test_spot_checks_and_projections_cannot_be_edited(drive):
    wide = drive(np.random.default_rng(0).normal(size=(20, 5)))
    blind = drive(answered([[0, 0], [1, 0], [2, 0]], (0, True), (2, True)))
    blind.store.view.check.set(Asking.SPOT_CHECK)
    for d, words in ((wide, "two columns"), (blind, "Finish the check")):
        d.click(QPoint(80, 60))
        assert not d.store.can_undo
        assert words in d.store.said[-1]


def test_the_wheel_zooms_about_the_pointer_and_fit_comes_back(drive):
    d = drive(SQUARE)
    home, pixel = d.picture.view, QPointF(d.point(2))
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    there = d.surface.mapToGlobal(pixel)
    QApplication.sendEvent(
        d.surface, QWheelEvent(pixel, there, QPoint(), QPoint(0, 360), *none, False)
    )
    across, up = d.picture.view.pixel
    assert across == pytest.approx(up)
    assert across < home.pixel[0] / 2
    assert (QPointF(d.point(2)) - pixel).manhattanLength() <= 2
    assert d.store.view.layers.visible_box.value == d.picture.view.box
    run(d, "canvas.fit")
    assert d.picture.view == home


def test_the_next_question_is_brought_into_view(drive):
    d = drive()
    d.canvas.stage.zoom(30)
    d.store.answer(True)
    assert d.picture.area.contains(d.point(d.store.view.question.value.row))


def test_a_fitted_view_grows_to_hold_a_far_point_and_refits_on_load(drive):
    d = drive(SQUARE)
    d.store.apply(lambda state: pool_edits.add_rows(state, [[500, 500]]))
    assert d.picture.area.contains(d.point(5))
    d.store.load(State(Pool([[0, 0], [1, 1]])))
    assert d.picture.view.half[1] < 1


def test_the_keyboard_selects_moves_and_erases(drive):
    d = drive(SQUARE)
    run(d, "canvas.previous")
    run(d, "canvas.snap")
    run(d, "canvas.up")
    assert d.coordinates[4].tolist() == [6, 2.5]
    run(d, "canvas.erase")
    assert d.coordinates.tolist() == SQUARE[:4]


def test_typed_coordinates_are_exact_and_bad_ones_are_named(drive, show):
    d = drive(SQUARE)
    dialog = show(CoordinatesDialog(d.store))
    for x, y in (("0.1", " 1e-30 "), ("2", "inf"), ("1,5", "2")):
        dialog.fields[0].setText(x)
        dialog.fields[1].setText(y)
        QTest.keyClick(dialog.fields[1], Qt.Key.Key_Return)
    assert d.coordinates[5:].tolist() == [[0.1, 1e-30]]
    assert "x must be a finite number" in dialog.note.text()

    d.store.view.selected.set(1)
    dialog = show(CoordinatesDialog(d.store))
    QTest.keyClicks(dialog.fields[0], "-7.25\r")
    assert d.coordinates[1].tolist() == [-7.25, 0]


def test_a_drawn_line_becomes_the_target_with_its_left_side_positive(drive, qtbot):
    d = drive(SQUARE)
    layers = d.store.view.layers
    layers.drawing.set(True)
    with qtbot.waitSignal(layers.line_drawn):
        d.drag(d.at(1, 0), d.at(2, 3), release=False)
        d.image()
        d.release(d.at(2, 3))
    line = d.picture.scene.hidden
    assert np.array([[1, 0], [2, 3]]) @ line.normal + line.offset == pytest.approx(0, abs=0.02)
    assert d.store.view.target.value.labels.tolist() == [1, 0, 0, 1, 0]
    assert not layers.drawing.value
    assert not d.store.can_undo
    layers.drawing.set(True)
    QTest.keyClick(d.canvas.stage, Qt.Key.Key_Escape)
    assert not layers.drawing.value


@pytest.mark.parametrize(
    ("points", "added"), [(SQUARE, [[0.9, 2], [1.1, 2]]), ([0, 4], [0.9, 1.1])]
)
def test_a_hidden_line_stays_put_when_the_pool_is_edited(points, added):
    old = Pool(points)
    new = pool_edits.add_rows(State(old), added).pool
    carried = carried_target(drawn_target(old, (1, 0), (1, 1)), old, new)
    assert carried.labels.tolist() == (new.points[:, 0] < 1).tolist()
    assert hidden_line(new, lay_out(new), carried).offset == 1


@pytest.mark.parametrize("panel", ["labelings", "scores", "dual"])
def test_erasing_the_hovered_and_queried_point_is_safe_during_background_work(
    make_window, qtbot, panel
):
    window = make_window(SQUARE[:3])
    d, store = Driver(window.panel("canvas")), window.store
    store.view.panel_requested.emit(panel)
    store.patience = 0
    for left in (2, 1, 0):
        pixel = d.point(store.view.question.value.row)
        hover(d.surface, pixel)
        assert store.view.hovered.value == store.view.question.value.row
        d.click(pixel, RIGHT)
        qtbot.waitUntil(lambda left=left: window.grab() and len(d.picture.scene.marks) == left)
    assert (store.view.hovered.value, store.view.question.value) == (None, None)
