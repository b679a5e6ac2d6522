"""Review under the smooth class: search, filters, selecting many, and what stays hidden."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageQt
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from algui import Pool
from algui.gui.core.theme import LIGHT
from algui.gui.label.review import ReviewPanel
from algui.pools.items import Items
from algui.pools.rows import PackedRows
from algui.session import classes, edits, pool_edits
from algui.session.answer import Answer, Origin
from algui.session.settings import Settings
from algui.session.state import State
from algui.views.item_lines import shown_cells
from algui.views.item_search import match_spans, matching_rows, search_terms
from algui.views.review import Filter, Order, Standing, list_rows
from tests.gui.tickets import TEAMS, tickets, true_class
from tests.gui.user import press, type_keys, words

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def taught(state=None):
    return edits.record(
        state or tickets(budget=50), [Answer(row, true_class(row)) for row in range(6)]
    )


def pool_of(rows, header=("text",), **roles):
    items = Items(header=header, rows=PackedRows.of(rows, len(header)), **roles)
    return Pool(np.arange(len(rows)), items=items)


def found(pool, typed):
    return np.flatnonzero(matching_rows(pool, search_terms(typed))).tolist()


def click(view, place, keys=Qt.KeyboardModifier.NoModifier):
    at = view.visualRect(view.index_of(place)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, keys, at)


def choose(field, text):
    assert field.findText(text) >= 0
    field.setCurrentText(text)


@pytest.fixture
def panel(make_store, show):
    return show(ReviewPanel(make_store(taught())))


@pytest.fixture
def window(make_window):
    window = make_window(taught())
    press(window, "Ctrl+F")
    return window


@settings(max_examples=60)
@given(
    st.lists(st.text("abAB .*\\\n\t😀", max_size=8), min_size=1, max_size=8),
    st.lists(st.text("ab.*\\😀", min_size=1, max_size=4), min_size=1, max_size=2),
)
def test_a_search_finds_the_rows_that_hold_every_word(texts, typed):
    pool = pool_of([(text,) for text in texts], text_column=0)
    expected = [row for row, text in enumerate(texts) if all(t in text.lower() for t in typed)]
    assert found(pool, " ".join(typed)) == expected
    for row in expected:
        marked = {texts[row][slice(*span)].lower() for span in match_spans(texts[row], typed)}
        assert marked == set(typed)


def test_a_search_ignores_accents_and_knows_phrases_in_every_block():
    rows = [("plain",)] * 20_000 + [("Lost  my CAFÉ card",), ("card lost",), ("it’s Straße",)]
    pool = pool_of(rows, text_column=0)
    assert found(pool, "lost card") == [20_000, 20_001]
    assert found(pool, '"lost my" cafe') == found(pool, "“my café”") == [20_000]
    assert found(pool, "it's STRASSE") == [20_002]
    assert found(pool, "lust") == found(pool, "plainplain") == found(pool, "x" * 200) == []
    assert [shown_cells(pool, row) for row in (0, 20_000)] == [["plain"], ["Lost my CAFÉ card"]]


def test_a_search_does_not_find_hidden_labels_or_a_pictures_folder():
    rows = [("cats/1.png", "cats"), ("dogs\\cat.png", "dogs")]
    pool = pool_of(rows, ("image", "folder"), image_column=0, label_column=1)
    assert (found(pool, "cat"), found(pool, "dogs")) == ([1], [])


def test_the_least_sure_come_first_and_answers_last():
    state = taught()
    query, *rest = list_rows(state, Filter()).rows.tolist()
    chances = state.outcome.confidences[rest[:-6]].tolist()
    assert (query, rest[-6:], chances) == (state.outcome.query, [*range(6)], sorted(chances))
    surest = list_rows(state, Filter(order=Order.SUREST)).rows[0]
    assert state.outcome.confidences[surest] == chances[-1]


def test_the_filters_narrow_the_list_together(panel):
    imported = Answer(7, 1, origin=Origin.IMPORT)
    panel.store.apply(lambda state: edits.record(state, [imported]))
    choose(panel.filters.label, "bug")
    query = panel.store.state.outcome.query
    assert set(panel.list.rows.tolist()) == set(range(1, 90, 3)) - {query}
    choose(panel.filters.source, "By a person")
    assert panel.list.rows.tolist() == [1, 4]
    panel.store.apply(lambda state: classes.rename_class(state, "bug", "<b>defect"))
    assert (panel.filters.label.currentText(), len(panel.list.rows)) == ("<b>defect", 2)
    choose(panel.filters.source, "Imported")
    assert [panel.cells.text(7, column) for column in (1, 2)] == ["<b>defect", "imported"]
    panel.filters.search.setText("<i>x")
    assert "No row of that class and source holds “<i>x”." in words(panel)


def test_matches_are_highlighted_even_at_the_end_of_a_long_text(make_store, show):
    pool = pool_of([("😀 word " * 400 + "needle",), ("hay",)], text_column=0)
    panel = show(ReviewPanel(make_store(State(pool, Settings(classes=TEAMS)))))

    def marked():
        pixels = np.array(ImageQt.fromqimage(panel.list.grab().toImage()).convert("RGB"))
        return (pixels == QColor(LIGHT.marker).getRgb()[:3]).all(axis=2).sum()

    assert marked() == 0
    panel.filters.search.setText("NEEDLE")
    assert marked() > 200


def test_nothing_tells_the_class_of_the_row_being_asked_or_of_its_twin():
    state = tickets(accuracy=0.95)
    twice = Pool(np.tile(state.pool.coordinates, (2, 1)))
    state = taught(replace(state, pool=twice))
    query = state.outcome.query
    for label in range(3):
        assert not {query, query + 90} & set(list_rows(state, Filter(label=label)).rows.tolist())
    listing = list_rows(state, Filter())
    for row in (query, query + 90):
        assert (listing.labels[row], listing.chance(row)) == (-1, "")
        assert listing.standings[row] == Standing.BEING_ASKED


def test_a_list_that_is_a_moment_old_hides_the_new_question_too(panel):
    old = panel.cells.listing
    panel.store.answer(true_class(panel.store.state.outcome.query))
    panel.cells.show(old)
    query = panel.store.state.outcome.query
    assert old.labels[query] != -1
    assert panel.cells.description(query) == f"Row {query} · being asked\nticket text {query}"
    assert panel.cells.text(old.rows[50], 2).startswith("predicted, est. ")


def test_a_found_row_is_answered_by_keys_alone_and_keeps_its_place(window):
    panel = window.panel("review")
    type_keys(window, '"text 7"\n')
    rows = panel.list.rows.tolist()
    assert sorted(rows) == [7, *range(70, 80)]
    type_keys(window, "/deli\n")
    press(window, "Down", "1")
    assert [(a.row, a.label) for a in window.store.state.answers[6:]] == [
        (rows[0], 2),
        (rows[1], 0),
    ]
    assert panel.list.rows.tolist() == rows


def test_many_rows_get_a_class_in_one_undo_step(panel):
    store, rows, before = panel.store, panel.list.rows.tolist(), panel.store.state
    store.view.person.set("Ann")
    assert not panel.set_class.isEnabled()
    click(panel.list, 1)
    click(panel.list, 5, SHIFT)
    click(panel.list, 3, CONTROL)
    assert "4 rows selected" in words(panel)
    panel.set_class.click()
    QTest.keyClicks(panel.picker.field, "deli")
    QTest.keyClick(panel.picker.field, Qt.Key.Key_Return)
    given = {(a.row, a.label, a.by) for a in store.state.answers[6:]}
    assert given == {(rows[place], 2, "Ann") for place in (1, 2, 4, 5)}
    assert not panel.selection.count
    store.undo()
    assert store.state is before


@pytest.mark.parametrize("maximised", [None, "review"])
def test_a_class_key_answers_all_that_is_selected(window, maximised):
    window.store.view.maximised.set(maximised)
    type_keys(window, '"text 8"\n')
    press(window, "Ctrl+A", "2")
    assert {(a.row, a.label) for a in window.store.state.answers[6:]} == {
        (row, 1) for row in (8, *range(80, 90))
    }
    press(window, "Ctrl+Z")
    assert len(window.store.state.answers) == 6


def test_a_finished_run_keeps_the_list_open_while_a_row_is_corrected(make_window):
    window = make_window(taught(tickets(budget=6)))
    panel = window.panel("review")
    window.store.view.panel_requested.emit("review")
    click(panel.list, 1)
    assert panel.list.isVisible()
    press(window, "1")
    assert (len(window.store.state.answers), panel.list.isVisible()) == (7, True)


def test_a_selection_outlives_neither_its_search_nor_its_rows(panel):
    panel.list.selectAll()
    panel.filters.search.setText("1")
    assert not panel.selection.count
    panel.list.selectAll()
    panel.store.apply(lambda state: pool_edits.erase_rows(state, [50]))
    assert not panel.selection.count
    panel.store.load(tickets())
    assert (panel.filters.search.text(), len(panel.list.rows)) == ("", 90)


def test_a_row_picked_on_the_map_comes_into_view(panel):
    panel.store.view.selected.set(3)
    place = panel.list.rows.tolist().index(3)
    assert panel.list.viewport().rect().contains(panel.list.visualRect(panel.list.index_of(place)))
    assert panel.selection.rows.tolist() == [3]
