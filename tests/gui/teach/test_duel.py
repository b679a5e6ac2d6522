from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import Qt

from algui.gui.core.values import Tool, Workspace
from algui.gui.teach import duel_round
from algui.gui.teach.duel import DuelPanel
from algui.gui.teach.duel_round import Opponent, Phase
from algui.lab.examples import example_pool
from algui.lab.targets import adversary, finish, line_target
from algui.session import edits, pool_edits
from algui.session.settings import Settings
from algui.session.state import State


@pytest.fixture
def begin(show, monkeypatch):
    """Starts a round in a new panel. The rivals play in a thread, which starts far sooner."""
    monkeypatch.setattr(duel_round, "in_process", lambda work: work)

    def begin(store, opponent=Opponent.RANDOM):
        store.view.workspace.set(Workspace.TEACH)
        panel = show(DuelPanel(store))
        panel.opponent.setCurrentIndex(panel.opponent.findData(str(opponent)))
        panel.start.click()
        panel.duel.job.wait()
        return panel

    return begin


def click(store, row):
    store.view.hovered.set(row)
    store.view.selected.set(row)


def draw(store, start, end):
    layers = store.view.layers
    store.view.target.set(line_target(store.state.pool, start, end))
    layers.drawing.set(False)
    layers.line_drawn.emit()


def test_playing_as_greedy_would_is_a_draw_and_nothing_is_given_away(store, begin):
    store.answer(True)
    panel = begin(store)
    target = store.view.target.value
    assert not store.state.answers
    while panel.duel.phase is Phase.PLAYING:
        assert (store.view.suggesting.value, store.view.question.value) == (False, None)
        assert store.view.tool.value is Tool.SELECT
        assert panel.greedy.value.text() == panel.optimal.value.text() == "?"
        assert [curve.name for curve in panel.chart.shown] == ["you", "halving"]
        click(store, store.state.outcome.query)
    assert np.array_equal(store.state.outcome.labels, target.labels)
    count = len(store.state.answers)
    assert panel.you.value.text() == panel.greedy.value.text() == str(count)
    assert panel.note.text().startswith(
        f"A draw. Greedy could have picked {count} of your {count} "
    )
    assert (store.view.suggesting.value, store.view.tool.value) == (True, Tool.ADD)
    assert len(panel.chart.shown) == 4


def test_the_adversary_punishes_asking_in_order(make_store, begin):
    store = make_store(example_pool("line,m=8"))
    panel = begin(store, Opponent.ADVERSARY)
    while panel.duel.phase is Phase.PLAYING:
        click(store, int(store.state.outcome.open.argmax()))
    assert panel.greedy.value.text() == panel.optimal.value.text() == "4"
    assert len(finish(edits.restart(store.state), adversary).answers) == 4
    assert panel.you.value.text() == "8"
    assert "Greedy wins by 4" in panel.note.text()
    assert "0 won, 0 drawn, 1 lost" in panel.note.text()


def test_knowing_the_drawn_line_beats_greedy(make_store, begin):
    store = make_store(example_pool("line,m=16"))
    panel = begin(store, Opponent.DRAWN)
    assert store.view.layers.drawing.value
    draw(store, (4.5, -1), (4.5, 1))
    panel.duel.job.wait()
    click(store, 4)
    click(store, 5)
    assert store.state.outcome.labels.tolist() == [1] * 5 + [0] * 11
    assert "You win by 3" in panel.note.text()


def test_a_line_that_is_no_threshold_is_drawn_again_and_escape_cancels(make_store, begin):
    store = make_store(State(example_pool("line"), Settings(hypotheses="thresholds")))
    panel = begin(store, Opponent.DRAWN)
    draw(store, (4.5, -1), (4.5, 1))
    assert "the other way" in store.said[-1]
    assert panel.duel.phase is Phase.DRAWING
    store.view.layers.drawing.set(False)
    assert (panel.duel.phase, store.view.suggesting.value) == (Phase.IDLE, True)


def test_an_undone_query_still_counts_and_a_known_point_costs_nothing(store, begin):
    panel = begin(store)
    click(store, 0)
    store.undo()
    click(store, 1)
    click(store, 1)
    assert "is known" in store.said[-1]
    assert (panel.you.value.text(), panel.you.remark.text()) == ("2", "1 undone")


def test_the_keyboard_selects_first_and_asks_with_space(make_window, begin, qtbot):
    window = make_window()
    store, panel = window.store, begin(window.store)
    with qtbot.waitActive(window):
        window.activateWindow()
    for _ in range(2):
        store.view.selected.set(3)
        assert store.view.question.value.row == 3
        qtbot.keyClick(window, Qt.Key.Key_Space)
        assert [answer.row for answer in store.state.answers] == [3]
    assert (panel.duel.phase, panel.you.value.text()) == (Phase.PLAYING, "1")


def test_giving_up_shows_the_rivals_and_loses(store, begin):
    panel = begin(store)
    panel.start.click()
    assert panel.greedy.value.text().isdigit()
    assert "1 lost" in panel.note.text()
    assert store.view.suggesting.value


def lie(store):
    store.apply(partial(edits.answer, row=0, label=not store.view.target.value(store.state, 0)))


@pytest.mark.parametrize(
    "meddle",
    [
        lie,
        lambda store: store.apply(lambda state: pool_edits.erase_rows(state, [0])),
        lambda store: store.apply(partial(edits.configure, prior="volume")),
        lambda store: store.load(State(example_pool("circle"))),
        lambda store: store.view.target.set(None),
        lambda store: store.view.workspace.set(Workspace.LABEL),
    ],
)
def test_meddling_calls_the_round_off_and_gives_the_window_back(store, begin, meddle):
    panel = begin(store)
    meddle(store)
    assert "The round is off" in store.said[-1]
    assert (panel.duel.phase, store.view.suggesting.value) == (Phase.IDLE, True)
    assert store.view.tool.value is Tool.ADD
    assert not panel.duel.record


@pytest.mark.parametrize(
    ("spec", "opponent", "message"),
    [
        ("circle,m=0", Opponent.RANDOM, "nothing to ask"),
        ("square,m=700", Opponent.ADVERSARY, "Too many labelings"),
        ("claim5", Opponent.DRAWN, "one or two columns"),
    ],
)
def test_a_pool_that_cannot_be_played_says_why(spec, opponent, message, make_store, begin):
    store = make_store(example_pool(spec))
    assert begin(store, opponent).duel.phase is Phase.IDLE
    assert message in store.said[-1]
