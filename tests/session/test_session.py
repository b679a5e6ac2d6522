import doctest
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import algui
from algui import InputError, Pool, Session
from algui.pools.items import Items
from algui.session import edits, pool_edits
from algui.session.state import State
from tests import brute

SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4), (2, 1)]


def finish(session, truth):
    while (row := session.next_query()) is not None:
        session.answer(row, truth[row])
    return session


def cloud(rows=200, seed=0):
    points = np.random.default_rng(seed).random((rows, 2))
    return Pool(points), points @ [1, 0.6] > 0.7


def test_importing_loads_neither_qt_nor_scipy():
    code = "import sys, algui; sys.exit(bool({'PySide6', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("name", ["Pool", "Session"])
def test_docstring_examples(name):
    results = doctest.testmod(sys.modules[getattr(algui, name).__module__])
    assert results.attempted
    assert not results.failed


@given(brute.awkward_pools(), st.data(), st.sampled_from([None, "volume", "margin"]))
def test_every_target_is_identified(rows, data, prior):
    pool = Pool(rows)
    target = data.draw(st.sampled_from(sorted(brute.labelings(rows))))
    truth = [target[point] for point in pool.point_of_row]
    session = finish(Session(pool, prior=prior), truth)
    assert session.status == "identified"
    assert session.labels.tolist() == session.predictions.tolist() == truth
    assert session.labels.dtype == np.int8
    assert len({pool.point_of_row[row] for row in session.answers}) == len(session.answers)


@pytest.mark.parametrize("positive", [False, True])
def test_one_class_only_ends_in_the_constant_labeling(positive):
    session = finish(Session(cloud()[0]), [positive] * 200)
    assert set(session.labels) == {positive}


def test_unusable_rows_keep_their_place():
    session = Session(Pool([(None, 1), (0, 0), (np.nan, 2), (1, 1)]))
    assert session.predictions[[0, 2]].tolist() == [-1, -1]
    finish(session, {1: True, 3: False})
    assert session.labels.tolist() == [-1, 1, -1, 0]
    with pytest.raises(InputError, match="Row 2 is unusable"):
        session.answer(2, True)


def test_two_answers_at_one_position_conflict():
    session = Session(Pool([(0, 0), (1, 1), (0, 0), (0, 0)]))
    session.answer(0, True)
    assert session.labels.tolist() == [1, -1, 1, 1]
    session.answer(2, False)
    assert (session.status, session.conflict, session.next_query()) == ("conflict", [0, 2], None)
    assert session.labels.tolist() == [1, -1, 0, -1]
    assert (session.predictions >= 0).all()


@pytest.mark.parametrize(
    ("way_out", "labels"),
    [
        (lambda session: session.answer(3, True), [1, 0, 1, 1, -1]),
        (lambda session: session.keep_as_exception(3), [1, 0, 1, 0, -1]),
        (lambda session: session.configure(error_rate=0.1), [1, 0, 1, 0, -1]),
        (Session.undo, [1, 0, 1, 1, -1]),
    ],
)
def test_ways_out_of_a_conflict(way_out, labels):
    session = Session(Pool(SQUARE))
    for row in range(4):
        session.answer(row, row % 2 == 0)
    assert session.conflict == [0, 1, 2, 3]
    way_out(session)
    assert (session.conflict, session.labels.tolist(), session.next_query()) == ([], labels, 4)


def test_a_skipped_point_stays_away_until_revisited():
    session = Session(Pool([(0, 0), (1, 0), (0, 0)]))
    session.skip(2)
    assert session.next_query() == 1
    session.answer(1, True)
    assert (session.status, session.next_query()) == ("undetermined", None)
    session.revisit(0)
    assert session.next_query() == 0


def test_undo_and_redo_walk_the_whole_run():
    pool, truth = cloud()
    session, seen = Session(pool), []
    while (row := session.next_query()) is not None:
        seen.append((row, session.labels.tolist()))
        session.answer(row, truth[row])
    for step in reversed(seen):
        assert session.undo()
        assert (session.next_query(), session.labels.tolist()) == step
    assert not session.undo()
    assert all(session.redo() for _ in seen)
    assert (session.status, session.redo()) == ("identified", False)


def test_a_repeated_answer_replaces_the_earlier_one():
    session = Session(Pool(SQUARE))
    for row, positive in [(0, True), (1, True), (0, False)]:
        session.answer(row, positive)
    assert list(session.answers.items()) == [(0, False), (1, True)]


def test_budget():
    pool, truth = cloud()
    session = finish(Session(pool, budget=5), truth)
    assert (session.status, len(session.answers)) == ("stopped", 5)
    assert (session.labels == -1).any()
    assert (session.predictions >= 0).all()


@pytest.mark.parametrize("prior", ["uniform", "volume"])
def test_within_holds_for_every_labeling_that_is_left(prior):
    pool, truth = cloud(25)
    session = finish(Session(pool, within=3, prior=prior), truth)
    left = brute.fitting(brute.labelings(pool.points), session.answers.items())
    assert len(left) > 1
    assert max((session.predictions != labeling).sum() for labeling in left) <= 3


def test_confidence_is_the_expected_share_of_right_rows():
    pool, truth = cloud(25)
    session = finish(Session(pool, confidence=0.9), truth)
    left = np.array(list(brute.fitting(brute.labelings(pool.points), session.answers.items())))
    assert 0.9 <= (left == session.predictions).mean() < 1
    assert session.confidences == pytest.approx((left == session.predictions).mean(axis=0))
    session.undo()
    assert session.status == "asking"


def test_tolerant_mode_survives_slips_and_stops_by_itself():
    pool, truth = cloud()
    session = Session(pool, error_rate=0.1)
    while (row := session.next_query()) is not None:
        session.answer(row, truth[row] ^ (len(session.answers) in (1, 6)))
    assert session.status == "stopped"
    assert (session.labels >= 0).sum() == len(session.answers) < 60
    assert (session.predictions != truth).sum() <= 6


def test_a_matrix_is_a_hypothesis_class():
    pool = Pool([[0, 0, 1], [1, 0, 1], [1, 1, 6]], columns=["a", "b", "Weight"])
    session = Session(pool, hypotheses="table")
    assert session.next_query() == 1
    session.answer(1, True)
    assert (session.labels.tolist(), session.essential_rows()) == ([1, 1], [])


@pytest.mark.parametrize(
    "mistake",
    [
        lambda s: s.answer(5, True),
        lambda s: s.answer(-1, True),
        lambda s: s.answer(1.5, True),
        lambda s: s.answer(1, "no"),
        lambda s: s.answer(1, -1),
        lambda s: s.skip(None),
        lambda s: s.keep_as_exception(1),
        lambda s: s.configure(strategy="psychic"),
        lambda s: s.configure(error_rate=0.5),
        lambda s: s.configure(error_rate=0.1, within=2),
        lambda s: s.configure(budget=-1),
        lambda s: s.configure(confidence=95),
        lambda s: s.configure(hypotheses="thresholds"),
        lambda s: s.configure(colour="red"),
        lambda s: s.configure(prove="no"),
        lambda s: s.answer(True, 1),
        lambda s: s.spot_report("95%"),
    ],
)
def test_bad_input_changes_nothing(mistake):
    session = Session(Pool(SQUARE))
    session.answer(0, True)
    with pytest.raises(InputError):
        mistake(session)
    assert session.undo()
    assert (session.answers, session.undo()) == ({}, False)


def test_a_run_can_be_sent_to_another_process():
    session = Session(Pool(SQUARE))
    session.answer(session.next_query(), True)
    query, copy = session.next_query(), pickle.loads(pickle.dumps(session))
    assert (copy.answers, copy.next_query()) == (session.answers, query)
    assert copy.undo()


def answered(pool, answers):
    state = State(pool)
    for row, positive in answers.items():
        state = edits.answer(state, row, positive)
    return state


def test_editing_the_pool_keeps_the_answers():
    state = edits.skip(answered(Pool(SQUARE), {0: True, 2: True, 3: False}), 4)
    assert pool_edits.add_rows(state, [(1, 1)]).outcome.labels[5] == 1
    assert pool_edits.move_rows(state, [3], [(3, 3)]).outcome.conflict == (0, 2, 3)
    erased = pool_edits.erase_rows(state, [0, 1])
    assert (erased.outcome.labels.tolist(), erased.skips) == ([1, 0, -1], {2})
    assert pool_edits.erase_rows(state, range(5)).outcome.status == "identified"


def test_imported_rows_keep_their_cells_through_edits():
    cells = [("007", "1,5"), ("008", "2")]
    items = Items(header=("id", "x"), rows=cells, features=(1,), decimal_mark=",")
    state = pool_edits.erase_rows(answered(Pool([1.5, 2], items=items), {0: True, 1: False}), [0])
    state = pool_edits.add_rows(pool_edits.move_rows(state, [1], [[2.5]]), [[3.25]])
    assert state.pool.items.rows == [("007", "1,5"), ("008", "2,5"), ("", "3,25")]
    assert state.outcome.labels.tolist() == [-1, 0, -1]
