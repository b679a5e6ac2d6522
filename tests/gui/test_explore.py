import json
import multiprocessing
import runpy
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from algui.gui.core.values import Workspace
from algui.gui.explore.gallery import GalleryPanel
from algui.gui.explore.generators import GeneratorsPanel
from algui.gui.explore.hardest import HardestPanel
from algui.gui.explore.hunt import HuntPanel
from algui.gui.explore.measures import MeasuresPanel, readout
from algui.gui.panels.analysis_job import Analyst
from algui.lab.examples import EXAMPLES, example_pool
from algui.lab.gallery import gallery
from algui.lab.plugins import load_plugin
from algui.lab.targets import finish
from algui.search.analysis import analyse
from algui.session import pool_edits
from algui.session.state import State

LEFT = Qt.MouseButton.LeftButton
SLOW = 60_000
HEXAGON = [[0, 0], [4, 0], [4, 4], [0, 4], [1, 2], [5, 2], [2, -1]]
"""Row 4 is inside."""


def test_the_measures_follow_a_drag(make_store, show):
    store = make_store(HEXAGON)
    panel = show(MeasuresPanel(store, Analyst(store)))
    panel.analyst.settle()
    inside = panel.tiles["q"].value.text()
    store.draft(lambda state: pool_edits.move_rows(state, [4], [[-2, 2]]))
    panel.analyst.settle()
    assert store.in_gesture
    greedy = analyse(store.state.root.table(), seconds=0).greedy
    assert inside != panel.tiles["q"].value.text() == f"{float(greedy.expected_queries):.4f}"
    assert panel.tiles["depth"].value.text() == "7"


def test_the_gap_reads_as_a_bound_until_it_is_proven():
    exhibit = next(pool for pool in gallery() if pool.name == "hard-12")
    table = State(exhibit.pool()).root.table()
    value, remark = readout(analyse(table, seconds=0))["gap"]
    assert "not yet proven" in remark
    assert float(value.removeprefix("≥ ")) <= exhibit.value
    value, remark = readout(analyse(table, seconds=60))["gap"]
    assert remark.startswith("proven")
    assert value == f"{float(exhibit.value):.4f}"


@pytest.mark.parametrize("spec", ["circle,m=0", "circle,m=1", "square,m=5000", "claim5"])
def test_any_pool_gets_values_or_a_reason(spec, make_store, show):
    store = make_store(example_pool(spec))
    measures, hardest = show(MeasuresPanel(store, Analyst(store))), show(HardestPanel(store))
    hardest.job.wait()
    if "5000" in spec:
        assert "Too many" in measures.note.text()
        assert "Too many" in hardest.note.text()
    else:
        assert hardest.tiles.count() == min(24, store.state.root.size)


def test_the_heat_map_stays_while_its_point_moves_and_goes_with_another(make_store, show, qtbot):
    store = make_store(HEXAGON)
    store.view.workspace.set(Workspace.EXPLORE)
    layers = store.view.layers
    layers.visible_box.set((-2, -2, 6, 6))
    panel = show(MeasuresPanel(store, Analyst(store)))
    panel.objective.setCurrentText("Q")
    panel.heat.click()
    assert "Click a point" in panel.note.text()
    store.view.selected.set(4)
    qtbot.waitSignal(panel.mapper.job.done, timeout=SLOW).wait()
    heat = layers.heat.value
    assert (heat.box, heat.label) == ((-2, -2, 6, 6), "Q, moving point 4")
    assert len(np.unique(heat.values)) > 1
    store.apply(lambda state: pool_edits.move_rows(state, [4], [[3, 2]]))
    assert layers.heat.value is heat
    store.apply(lambda state: pool_edits.erase_rows(state, [4]))
    assert layers.heat.value is None


def test_one_click_plays_a_hardest_target(make_store, show, qtbot):
    store = make_store(example_pool("circle,m=7"))
    panel = show(HardestPanel(store))
    panel.job.wait()
    store.answer(True)
    store.undo()
    store.view.selected.set(3)
    tile = panel.tiles.item(0)
    assert tile.text() == "7 answers"
    qtbot.mouseClick(panel.tiles.viewport(), LEFT, pos=panel.tiles.visualItemRect(tile).center())
    assert store.view.playing.value
    assert store.view.question.value.row == store.state.outcome.query
    assert len(finish(store.state, store.view.target.value).answers) == 7


def test_a_generator_opens_what_was_typed_only_on_request(store, show, qtbot):
    panel, before = show(GeneratorsPanel(store)), store.state
    panel.kind.setCurrentText("Rings")
    panel.fields["m"].selectAll()
    qtbot.keyClicks(panel.fields["m"], "21")
    panel.job.wait()
    assert store.state is before
    qtbot.mouseClick(panel.open, LEFT)
    panel.job.wait()
    assert np.array_equal(store.state.pool.points, example_pool("rings,m=21").points)


def test_every_generator_has_a_preview(store, show):
    panel = show(GeneratorsPanel(store))
    for place in range(panel.kind.count()):
        panel.kind.setCurrentIndex(place)
        panel.job.wait()
        panel.sketch.grab()
        assert len(panel.sketch.pool) == len(EXAMPLES[panel.kind.currentData()].pool())


def test_parameters_that_do_not_fit_together_are_explained(store, show):
    panel = show(GeneratorsPanel(store))
    panel.kind.setCurrentIndex(panel.kind.findData("claim4"))
    panel.fields["n"].setValue(17)
    panel.job.wait()
    assert panel.note.property("role") == "danger"
    assert not panel.open.isEnabled()


def test_a_stopped_hunt_keeps_its_best_pool(store, show, qtbot):
    panel = show(HuntPanel(store))
    assert not panel.open.isEnabled()
    panel.length.setValue(600)
    with qtbot.waitSignal(panel.job.reported, timeout=SLOW):
        qtbot.mouseClick(panel.start, LEFT)
    qtbot.mouseClick(panel.start, LEFT)
    assert not panel.job.running
    qtbot.mouseClick(panel.open, LEFT)
    assert store.state.pool.points.tolist() == list(map(list, panel.best.points))
    assert Fraction(panel.best.text) == panel.best.value
    qtbot.waitUntil(lambda: not multiprocessing.active_children(), timeout=SLOW)


def test_closing_the_window_during_a_hunt_leaves_no_process(make_window, qtbot):
    window = make_window()
    panel = window.panel("hunt")
    panel.length.setValue(600)
    with qtbot.waitSignal(panel.job.reported, timeout=SLOW):
        panel.start.click()
    assert multiprocessing.active_children()
    window.close()
    assert not multiprocessing.active_children()


def test_the_gallery_opens_a_pool_and_copies_its_commands(store, show, qtbot):
    panel = show(GalleryPanel(store))
    panel.pools.setCurrentRow(1)
    qtbot.mouseClick(panel.copy, LEFT)
    qtbot.mouseClick(panel.open, LEFT)
    copied = QGuiApplication.clipboard().text().splitlines()
    assert copied == [*gallery()[1].commands, gallery()[1].proof_command]
    assert store.state.pool.points.tolist() == list(map(list, gallery()[1].points))


def test_a_hunt_climbs_a_plugins_objective_from_the_open_pool_and_grows(
    make_store, show, tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("algui.lab.hunt.local_executor", ThreadPoolExecutor)
    (tmp_path / "mine.py").write_text("def size(pool):\n    return len(pool)\n")
    store = make_store(HEXAGON)
    panel = show(HuntPanel(store))
    store.view.plugin.set(load_plugin(tmp_path / "mine.py"))
    panel.objective.setCurrentText("size")
    panel.origin.setCurrentText("The open pool")
    panel.unit.setCurrentText("steps")
    panel.length.setValue(6)
    panel.start.click()
    panel.job.wait()
    assert panel.best.points == tuple((x, y + 1) for x, y in HEXAGON)
    panel.grow.click()
    panel.job.wait()
    assert panel.value.text() == "8"


def test_the_window_exports_a_proof_that_holds(make_store, show, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("algui.gui.explore.proof.in_process", lambda work: work)
    store = make_store(example_pool("hard-8"))
    panel = show(MeasuresPanel(store, Analyst(store)))
    panel.proof.click()
    dialog = panel.findChild(QFileDialog)
    dialog.fileSelected.emit(str(tmp_path))
    dialog.close()
    folder = tmp_path / "algui-proof"
    qtbot.waitUntil((folder / "check.py").exists, timeout=SLOW)
    check = runpy.run_path(str(folder / "check.py"))["check"]
    assert "294/286" in check(json.loads((folder / "proof.json").read_text()))[-1]
