import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea

from algui.gui.core.store import PATIENCE_SECONDS
from algui.lab.examples import example_pool
from algui.pools.items import Items
from algui.pools.pool import About, Pool
from algui.session import checks, edits
from algui.session.answer import Origin
from algui.session.outcome import Status
from algui.session.questions import Asking
from algui.session.settings import Settings
from algui.session.state import State
from algui.views.verdict import likelihood
from tests.gui.user import answer_all, click, come_back, press, wait_for_question, words

CLOUD = np.random.default_rng(3).integers(0, 1000, (60, 2))
SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4], [9, 1]]


def above(row):
    return CLOUD[row, 1] > CLOUD[row, 0]


def test_a_run_to_the_end(make_window):
    window = make_window([[x, 0] for x in range(8)], PATIENCE_SECONDS)
    window.store.settle()
    card = window.card
    assert "Is point 0 positive?" in words(card)
    assert [button.leaves.full_text for button in card.asking.buttons] == ["leaves 8 labelings"] * 2
    assert window.status.figures.full_text.endswith("0 asked · 0 inferred · about 4 to go")
    asked = answer_all(window, lambda row: row >= 3)
    assert f"All 8 labels from {len(asked)} answers | if a straight line" in words(card)
    assert "negative (3 rows)" in words(card)
    assert "1 of 16 labelings still fits" in window.status.figures.full_text
    assert card.result.buttons["file.export"].isVisible()
    finished = window.store.state
    press(window, "P", "N", "S", "Left", "Right")
    assert window.store.state is finished


def test_pools_of_no_point_one_point_and_one_class(make_window):
    window = make_window([])
    assert "No points yet" in words(window.card)
    press(window, "P", "S")
    for points in ([[1, 1]], [[1, 1], [2, 2]], SQUARE):
        window.store.load(State(Pool(points)))
        answer_all(window, lambda row: True)
        assert window.store.state.outcome.labels.tolist() == [1] * len(points)
        assert window.card.result.buttons["file.export"].isVisible()


def test_hovering_previews_an_answer_until_it_is_given(make_window):
    window = make_window()
    store, button, spot = window.store, window.card.asking.buttons[1], QPointF(5, 5)
    QApplication.sendEvent(button, QEnterEvent(spot, spot, spot))
    assert store.view.preview.value == edits.answer(
        store.state, store.view.question.value.row, True
    )
    QApplication.sendEvent(button, QEvent(QEvent.Type.Leave))
    assert store.view.preview.value is None
    QApplication.sendEvent(button, QEnterEvent(spot, spot, spot))
    click(button)
    assert (len(store.state.answers), store.view.preview.value) == (1, None)


def test_a_double_click_is_one_answer(make_window):
    window = make_window()
    button = window.card.asking.buttons[0]
    place = button.mapTo(window, button.rect().center())
    QTest.mouseDClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
    assert [answer.positive for answer in window.store.state.answers] == [False]


def test_no_answer_lands_on_a_question_that_was_not_painted(make_window, qtbot):
    window = make_window(patience=30)
    for count in (1, 2):
        qtbot.waitUntil(window.card.asking._seen)
        window.trigger("run.positive")
        window.trigger("run.positive")
        window.card.repaint()
        window.trigger("run.positive")  # As a key that waited in the queue meanwhile.
        assert len(window.store.state.answers) == count


def test_skipping_everything_leaves_it_undetermined(make_window):
    window = make_window(SQUARE)
    skipped = []
    while question := window.store.view.question.value:
        skipped.append(question.row)
        press(window, "S")
    assert sorted(skipped) == [0, 1, 2, 3, 4]
    assert "5 labels left open" in words(window.card)
    click(window.card.result.buttons["run.revisit"])
    assert window.store.view.question.value.row == skipped[0]


def test_the_double_check_repeats_until_a_slip_is_undone(make_window):
    window = make_window(CLOUD, PATIENCE_SECONDS)
    store, truth = window.store, [int(above(row)) for row in range(60)]
    answer_all(window, lambda row: above(row) != (len(store.state.answers) == 2))
    assert store.state.outcome.labels.tolist() != truth
    click(window.card.result.buttons["run.double-check"])
    assert "Double-check" in words(window.card)
    assert "leaves" not in words(window.card)
    answer_all(window, above)
    assert store.state.outcome.labels.tolist() == truth
    assert "The double-check passed" in words(window.card)
    assert store.view.check.value is None


@pytest.mark.parametrize("key", ["D", "Shift+D"])
def test_nothing_shows_a_label_during_a_check(make_window, key):
    window = make_window(CLOUD)
    answer_all(window, above)
    window.store.view.panel_requested.emit("answers")
    panels, stage = (
        [window.panel(name) for name in ("tree", "answers")],
        window.panel("canvas").stage,
    )
    press(window, key)
    for _ in range(2):
        question = window.store.view.question.value
        window.store.view.selected.set(question.row)
        assert window.store.view.question.value == question
        assert not any(panel.isVisible() for panel in panels)
        assert not stage.picture.scene.marks.any()
        press(window, "P" if above(question.row) else "N")
    press(window, "Esc")
    assert all(panel.isVisible() for panel in panels)
    assert stage.picture.scene.marks.all()


@pytest.mark.parametrize("slips", [0, 3])
def test_a_round_of_spot_checks_is_blind_and_ends_in_a_bound(make_window, slips):
    window = make_window(CLOUD, PATIENCE_SECONDS)
    store = window.store
    answer_all(window, above)
    click(window.card.result.buttons["run.spot-check"])
    assert store.view.blind
    assert "Spot check 1 of 20" in words(window.card)
    press(window, "S")
    assert not store.state.skips
    drawn = answer_all(window, lambda row: above(row) != (len(store.state.spot_checks) < slips))
    assert (len(drawn), store.view.blind) == (20, False)
    unseen = 60 - len(store.state.answers)
    bound = checks.most_wrong(unseen, 20, slips, 0.95) - slips
    assert f"at most {bound} of the {unseen - 20} unchecked rows" in words(window.card)
    assert ("Some labels are wrong" in words(window.card)) == bool(slips)
    if slips:
        click(window.card.result.buttons["run.learn"])
        store.settle()
        assert window.card.page is window.card.conflict


def test_the_three_ways_out_of_a_conflict(make_window):
    state = State(Pool(SQUARE), Settings(within=0))
    for row in (4, 0, 1, 2, 3):
        state = edits.answer(state, row, row in (0, 2))
    window = make_window(state)
    store, page = window.store, window.card.conflict
    assert "No straight line fits these 4 answers" in words(window.card)
    rows = [answer.row for answer in state.answers if answer.row in state.outcome.conflict]
    page.answers.setCurrentRow(1)
    click(page.change)
    changed = [a.row for a, b in zip(store.state.answers, state.answers, strict=True) if a != b]
    assert changed == [rows[1]]
    press(window, "Ctrl+Z")
    click(page.keep)
    assert [answer.row for answer in store.state.answers if answer.exception] == [rows[-1]]
    press(window, "Ctrl+Z")
    click(page.tolerate)
    assert store.state.settings.error_rate == 0.1
    assert store.state.outcome.status is not Status.CONFLICT


def test_guesses_and_samples_are_called_so(make_window):
    window = make_window(State(Pool(CLOUD), Settings(error_rate=0.1, budget=4)))
    assert "Tolerant mode · confidence so far" in words(window.card)
    assert "likely" in window.card.asking.buttons[0].leaves.full_text
    answer_all(window, above)
    assert "56 labels predicted from 4 answers | The budget is spent" in words(window.card)
    assert "guesses, not proofs" in words(window.card)
    window.store.load(State(example_pool("square,m=3000")))
    press(window, "P")
    assert "Chosen from a sample" in words(window.card)
    assert "about" in window.card.asking.buttons[0].leaves.full_text
    window.store.load(State(Pool(np.random.default_rng(0).normal(size=(80, 9)))))
    assert "Estimated" in words(window.card)


def test_the_item_and_names_stay_text_and_the_plot_can_hide(make_window):
    rows = [(f"<b>{n}</b>", f"review {n}") for n in range(5)]
    items = Items(header=("id", "text"), rows=rows, id_column=0, text_column=1)
    window = make_window(Pool(SQUARE, items=items, about=About(classes=("R&D", "<i>猫"))))
    page, row = window.card.asking, window.store.view.question.value.row
    assert page.title.full_text == f"Is <b>{row}</b> “R&D” or “<i>猫”?"
    assert page.title.textFormat() is Qt.TextFormat.PlainText
    assert f"review {row}" in page.item.words.toPlainText()
    press(window, "H")
    assert not window.panel("canvas").isVisible()
    assert "leaves" not in words(window.card)
    press(window, "P", "H")
    assert window.panel("canvas").isVisible()
    assert len(window.store.state.answers) == 1


def test_a_few_short_fields_leave_their_room_to_the_tree(make_window):
    def height(cell):
        return make_window(
            Pool(SQUARE, items=Items(header=("note",), rows=[(cell,)] * 5))
        ).card.height()

    assert height("short") < height("long " * 40) - 40


def test_any_point_can_be_selected_and_its_answer_changed(make_window):
    window = make_window()
    store, first = window.store, window.store.view.question.value.row
    press(window, "P", "P")
    store.view.selected.set(first)
    assert "Answered: + positive" in words(window.card)
    press(window, "Esc")
    assert store.view.question.value.why is Asking.QUERY
    store.view.selected.set(first)
    press(window, "Left")
    assert [answer.positive for answer in store.state.answers] == [False, True]


def test_whoever_picks_the_queries_does_not_answer_them(make_window):
    window = make_window()
    store = window.store
    store.view.suggesting.set(False)
    window.trigger("answerer.adversary")
    assert "Your pick" in words(window.card)
    store.view.selected.set(4)
    press(window, "P", "Left", "S")
    assert (store.state.answers, store.state.skips) == ((), frozenset())
    press(window, "Space")
    assert [answer.row for answer in store.state.answers] == [4]


def test_a_presented_lesson_gets_a_low_card_with_nothing_cut_off(make_window):
    window = make_window()
    window.store.view.presenting.set(True)
    come_back(window)
    full = window.card.height()
    window.store.borrow(State(Pool(SQUARE)))
    QApplication.processEvents()
    assert window.card.height() < 0.7 * full
    assert window.card.findChild(QScrollArea).verticalScrollBar().maximum() == 0
    assert "to go" not in window.status.figures.full_text


def test_a_guess_is_never_rounded_to_a_certainty():
    said = [likelihood(chance) for chance in (0, 0.5, 0.996, 1)]
    assert said == ["under 1% likely", "about 50% likely", "over 99% likely", "over 99% likely"]


def test_under_unequal_weights_the_card_shows_masses(make_window):
    window = make_window(State(Pool([[0, 0], [1, 2]]), Settings(prior=(1, 1, 1, 5))))
    shown = [button.leaves.full_text for button in window.card.asking.buttons]
    assert sorted(shown) == ["leaves 25% of the mass", "leaves 75% of the mass"]


def test_a_line_through_imported_rows_is_measured_blind(make_window):
    items = Items(header=("text",), rows=[(f"review {n}",) for n in range(60)], text_column=0)
    window = make_window(Pool(CLOUD, items=items), PATIENCE_SECONDS)
    result = window.card.result
    answer_all(window, above)
    assert result.title.text() == "Accuracy not measured"
    doubts = len(checks.unconfirmed_rows(window.store.state))
    assert result.buttons["run.double-check"].text() == f"Double-check {doubts} answers"
    click(result.buttons["run.measure"])
    assert wait_for_question(window)
    assert window.store.view.blind
    assert "leaves" not in words(window.card)
    answer_all(window, above)
    assert result.title.text().startswith("At least 95% of 60 labels are right")


def test_a_hidden_line_never_passes_for_a_person(make_window):
    items = Items(header=("text",), rows=[("review",)] * 5, text_column=0)
    window = make_window(Pool(SQUARE, items=items))
    window.trigger("answerer.hidden")
    while window.store.view.question.value:
        press(window, "Space")
    assert {(a.origin, a.by) for a in window.store.state.answers} == {(Origin.SIMULATION, "")}
    assert "came from a simulation" in words(window.card)
