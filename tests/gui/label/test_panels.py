"""The Answers panel and the review grid."""

from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from algui import Pool
from algui.gui.label.answers import AnswersPanel
from algui.gui.label.review import ReviewPanel
from algui.gui.label.row_view import RowView
from algui.lab.digits import ones_and_sevens
from algui.session import edits, pool_edits
from algui.session.state import State

LEFT = Qt.MouseButton.LeftButton
LINE = [[x, 0] for x in (3, 9, 0, 5, 6, 1, 8, 2, 7, 4)]


def said(store, **rows):
    for kind, edit in (("no", False), ("yes", True)):
        for row in rows.get(kind, ()):
            store.apply(partial(edits.answer, row=row, label=edit))


def click(qtbot, view, place):
    index = view.index_of(place) if isinstance(view, RowView) else view.model().index(place, 0)
    cell = view.visualRect(index)
    qtbot.mouseClick(view.viewport(), LEFT, pos=cell.center())


def column(panel, number):
    model = panel.table.model()
    return [model.index(place, number).data() for place in range(model.rowCount())]


def rows_in(grid):
    return grid.rows.tolist()


@pytest.fixture
def store(make_store):
    return make_store(LINE)


def test_any_answer_can_be_changed_kept_apart_or_forgotten(store, show, qtbot):
    panel = show(AnswersPanel(store))
    assert panel.empty.isVisible()
    said(store, no=[2, 0], yes=[1])
    assert column(panel, 0) == ["1", "0", "2"]
    assert not panel.change.isEnabled()
    click(qtbot, panel.table, 2)
    assert store.view.question.value.row == 2
    qtbot.mouseClick(panel.change, LEFT)
    assert column(panel, 3) == ["in conflict"] * 3
    qtbot.mouseClick(panel.exception, LEFT)
    assert (column(panel, 3), store.state.outcome.labels[2]) == (["", "", "exception"], 1)
    qtbot.mouseClick(panel.forget, LEFT)
    assert [answer.row for answer in store.state.answers] == [0, 1]
    store.undo()
    assert column(panel, 0) == ["1", "0", "2"]


def test_skipped_rows_can_be_revisited(store, show, qtbot):
    panel = show(AnswersPanel(store))
    for row in (4, 6, 7):
        store.apply(partial(edits.skip, row=row))
    click(qtbot, panel.table, 1)
    qtbot.mouseClick(panel.revisit, LEFT)
    assert (store.state.skips, store.view.question.value.row) == ({4, 7}, 6)
    assert panel.revisit.text() == "Revisit all"
    qtbot.mouseClick(panel.revisit, LEFT)
    assert (store.state.skips, panel.revisit.isVisible()) == (set(), False)


def test_a_changed_spot_check_stays_one(store, show, qtbot):
    panel = show(AnswersPanel(store))
    store.apply(partial(edits.spot_check, row=3, label=True))
    click(qtbot, panel.table, 0)
    qtbot.mouseClick(panel.change, LEFT)
    assert (store.state.answers, store.state.spot_checks[0].positive) == ((), False)
    assert not panel.forget.isEnabled()


def test_the_choice_does_not_pass_to_another_row_when_one_is_erased(store, show, qtbot):
    panel = show(AnswersPanel(store))
    said(store, no=[2, 3])
    click(qtbot, panel.table, 1)
    store.apply(partial(pool_edits.erase_rows, rows=[0]))
    assert (column(panel, 0), panel.change.isEnabled()) == (["2", "1"], False)


def test_the_grid_has_inferred_rows_by_class_nearest_the_boundary_first(store, show, qtbot):
    panel = show(ReviewPanel(store))
    assert panel.empty.isVisible()
    said(store, no=[9], yes=[3])
    assert [[LINE[row][0] for row in rows_in(grid)] for grid in panel.grids] == [
        [3, 2, 1, 0],
        [6, 7, 8, 9],
    ]
    assert "4 inferred" in panel.headings[1].text()
    qtbot.wait(1)
    click(qtbot, panel.grids[1], 1)
    assert store.view.question.value.row == 8


def test_guesses_are_called_predicted(store, show):
    panel = show(ReviewPanel(store))
    store.apply(partial(edits.configure, error_rate=0.1))
    said(store, no=[2, 9], yes=[1, 3])
    assert all(heading.text().endswith("3 predicted") for heading in panel.headings)


def test_a_long_list_can_be_scrolled_to_its_end(make_store, show, qtbot):
    store = make_store(np.arange(700.0))
    said(store, no=[698], yes=[699])
    panel = show(ReviewPanel(store))
    grid = panel.grids[0]
    assert rows_in(grid) == list(range(697, -1, -1))
    grid.scrollToBottom()
    click(qtbot, grid, 697)
    assert store.view.selected.value == 0


def test_pictures_arrive_and_go_with_their_pool(make_store, show, qtbot):
    store = make_store(ones_and_sevens())
    for _ in range(6):
        store.answer(store.state.pool.items.rows[store.view.question.value.row][1] == "7")
    review, answers = show(ReviewPanel(store)), show(AnswersPanel(store))
    grid, cell = review.grids[0], answers.table.model().index(0, 2)
    qtbot.waitUntil(lambda: isinstance(review.cells.content(rows_in(grid)[0]), QImage))
    qtbot.waitUntil(lambda: cell.data(Qt.ItemDataRole.DecorationRole) is not None)
    store.load(State(Pool(LINE)))
    assert (rows_in(grid), column(answers, 0)) == ([], [])
    assert not review.grab().isNull()
