from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from algui.gui.panels.scores import ScoresPanel
from algui.lab import targets
from algui.session import edits, pool_edits
from tests import brute
from tests.gui.canvas.driver import hover


def cells(panel):
    rows = panel.table.rows
    return [[rows.index(r, c).data() for c in (0, 2, 3, 4, 5)] for r in range(rows.rowCount())]


def test_the_scores_are_those_of_a_brute_force_with_the_query_on_top(store, show):
    panel = show(ScoresPanel(store))
    store.answer(True)
    store.answer(False)
    left = brute.fitting(brute.labelings(store.state.pool.points), store.state.space.answers)
    expected = []
    for point, labels in enumerate(zip(*left, strict=True)):
        no, yes = labels.count(False), labels.count(True)
        if no and yes:
            masses = map(str, (no, yes, min(no, yes)))
            expected.append([f"point {point}", *masses, f"{2 * no * yes / len(left):.1f}"])
    assert cells(panel) == sorted(expected, key=lambda row: -int(row[3]))
    assert cells(panel)[0][0] == f"point {store.view.question.value.row}"


def test_other_priors_give_shares(store, show):
    panel = show(ScoresPanel(store))
    store.apply(lambda state: edits.configure(state, prior="volume"))
    assert cells(panel)[0] == ["point 0", "50%", "50%", "50%", "50%"]


def test_a_row_lights_and_selects_its_point(make_store, show):
    store = make_store([[None, 0], [0, 0], [0, 0], [1, 2], [3, 1]])
    panel = show(ScoresPanel(store))
    table = panel.table
    pixel = table.visualRect(table.rows.index(1, 1)).center()
    hover(table.viewport(), pixel)
    assert store.view.hovered.value == 3
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=pixel)
    assert store.view.question.value.row == 3


def test_no_scores_show_in_a_duel_or_at_the_end(store, show):
    panel = show(ScoresPanel(store))
    store.view.suggesting.set(False)
    assert (cells(panel), "hidden" in panel.note.text()) == ([], True)
    store.view.suggesting.set(True)
    store.apply(lambda state: targets.finish(state, targets.adversary))
    assert (cells(panel), "No point is open" in panel.note.text()) == ([], True)


def test_the_scores_follow_a_drag(store, show, qtbot):
    panel = show(ScoresPanel(store))
    store.draft(lambda state: pool_edits.erase_rows(state, [0]))
    qtbot.waitUntil(lambda: len(cells(panel)) == 9)
    store.cancel_gesture()
    assert len(cells(panel)) == 10
