"""The store and its jobs while work is slow."""

import multiprocessing
import threading
import time

import pytest

from algui.gui.core.jobs import Job
from algui.session import edits, pool_edits
from algui.session.answer import Origin
from algui.workers import in_process


@pytest.fixture
def gate():
    """A keeper that waits until it is opened."""
    opened = threading.Event()
    yield opened
    opened.set()


def test_a_slow_save_holds_back_the_next_question_but_not_the_window(make_store, gate, qtbot):
    store = make_store(patience=0)
    store.keeper = lambda state: gate.wait()
    first = store.view.question.value
    assert store.answer(True)
    assert (store.busy.value, store.view.question.value) == (True, first)
    assert not store.answer(False)
    with qtbot.waitSignal(store.changed):
        gate.set()
    assert [(a.row, a.positive) for a in store.state.answers] == [(first.row, True)]
    assert not store.busy.value


def test_undo_drops_a_change_that_is_under_way(make_store, gate):
    store, saved = make_store(patience=0), []
    store.keeper = lambda state: (gate.wait(), saved.append(state))
    start = store.state
    store.answer(True)
    store.undo()
    gate.set()
    store.settle()
    assert store.state is saved[-1] is start
    assert (store.can_undo, store.can_redo) == (False, False)


def test_erasing_the_queried_point_during_background_work(make_store):
    store = make_store([[0, 0], [1, 1]], patience=0)
    for _ in range(2):
        row = store.view.question.value.row
        store.view.hovered.set(row)
        store.apply(lambda state, row=row: pool_edits.erase_rows(state, [row]))
        store.settle(30)
    assert (store.view.question.value, store.view.hovered.value, len(store.state.pool)) == (
        None,
        None,
        0,
    )


def test_the_latest_work_wins(store, gate):
    job, results = Job(store), []
    job.done.connect(results.append)
    job.start(lambda report: gate.wait() and "stale")
    job.start(lambda report: "fresh")
    gate.set()
    job.wait()
    assert results == ["fresh"]


class Endless:
    """Pickles as a call that never returns, so the process needs no import of this module."""

    def __reduce__(self):
        return time.sleep, (600,)


def test_closing_the_window_leaves_no_process(make_window, qtbot):
    window, before = make_window(), set(multiprocessing.active_children())
    for owner in (window.card, window.store):
        Job(owner).start(in_process(Endless()))
    qtbot.waitUntil(lambda: len(set(multiprocessing.active_children()) - before) == 2)
    window.close()
    assert set(multiprocessing.active_children()) <= before


def test_a_person_who_agrees_with_a_simulated_answer_takes_its_place(store):
    store.apply(lambda state: edits.answer(state, 0, True, origin=Origin.SIMULATION))
    store.apply(lambda state: edits.answer(state, 0, True, by="checker"))
    assert [(a.origin, a.by) for a in store.state.answers] == [(Origin.PERSON, "checker")]
