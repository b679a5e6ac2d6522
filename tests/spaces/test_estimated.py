"""The estimated version space, against sampling and against SciPy's simplex."""

import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from algui import Pool, Session
from algui.errors import TooLargeError
from algui.files.work.session_file import SessionFile, load_state
from algui.lab.digits import threes_and_eights
from algui.search.strategies import greedy
from algui.spaces import cone, estimated
from algui.spaces.build import version_space
from algui.spaces.estimated import EstimatedFamily, EstimatedSpace
from algui.spaces.gaussian import fit
from tests import brute


def task(count, columns, seed=0):
    rng = np.random.default_rng([count, columns, seed])
    rows = rng.standard_normal((count, columns))
    heights = rows @ rng.standard_normal(columns)
    return rows, heights > np.quantile(heights, 0.6)


def space_of(rows, **options):
    """Estimated even where the pool is small enough to be listed."""
    return EstimatedSpace(EstimatedFamily(Pool(rows), **options))


def played(space, truth, count):
    for _ in range(count):
        point = greedy(space, space.open)
        space = space.answer(point, truth[point])
    return space


def run(rows, said, **settings):
    session = Session(Pool(rows), **settings)
    while (row := session.next_query()) is not None:
        session.answer(row, said[row])
    return session


def separable(rows, answers):
    signed = [np.append(rows[row], 1) * (1 if positive else -1) for row, positive in answers]
    signed = np.array(signed)
    bounds = -np.ones(len(signed))
    return linprog(np.zeros(signed.shape[1]), -signed, bounds, bounds=(None, None)).status == 0


def sampled(rows, answers, error_rate=0):
    """The volume prior from its definition: the mass that is left, and each row's chance."""
    scaled = (rows - rows.mean(axis=0)) / np.ptp(rows, axis=0)
    scaled /= np.sqrt((scaled**2).sum(axis=1).mean())
    lifted = np.c_[scaled, np.full(len(rows), 0.5)]
    sides = np.random.default_rng(0).standard_normal((100_000, lifted.shape[1])) @ lifted.T > 0
    mistakes = sum(sides[:, row] != positive for row, positive in answers)
    weights = (error_rate / (1 - error_rate)) ** mistakes
    return weights.mean(), weights @ sides / weights.sum()


@pytest.mark.parametrize("columns", [3, 5])
@pytest.mark.parametrize(("count", "error_rate"), [(1, 0), (3, 0), (7, 0), (7, 0.1)])
def test_the_estimate_is_near_what_sampling_finds(columns, count, error_rate):
    rows, truth = task(60, columns)
    space = played(space_of(rows, error_rate=error_rate), truth, count)
    mass, chances = sampled(rows, space.answers, error_rate)
    assert space.mass == pytest.approx(mass, rel=0.15)
    assert np.abs(space.chances - chances).mean() < 0.04
    assert space.agreement == pytest.approx(np.maximum(chances, 1 - chances).mean(), abs=0.04)
    best = np.abs(chances - 0.5)[space.open].min()
    assert abs(chances[greedy(space, space.open)] - 0.5) < best + 0.08


@pytest.mark.parametrize("error_rate", [0, 0.1])
@pytest.mark.parametrize("count", [143, 271])
def test_a_fit_in_steps_is_near_a_whole_fit(count, error_rate):
    rows, truth = task(400, 260)
    space = space_of(rows, error_rate=error_rate).given(enumerate(truth[:count].tolist()))
    stepped = space.family.gaussian(space.answers)
    whole = fit(space.family.signed(space.answers).floats, error_rate)
    others = space.family.directions(np.arange(count, 400))
    assert len(stepped.factors) == 2
    assert others @ stepped.mean == pytest.approx(others @ whole.mean, abs=0.05)
    assert stepped.deviations(others) == pytest.approx(whole.deviations(others), rel=0.02)
    assert stepped.log_mass == pytest.approx(whole.log_mass, abs=0.3)
    drawn = stepped.draw(3000, np.random.default_rng(0))
    answered = space.family.signed(space.answers).floats
    assert (drawn @ answered.T).std(axis=0) == pytest.approx(stepped.deviations(answered), rel=0.1)


def test_the_shortlist_finds_a_nearly_even_split_and_the_agreement(monkeypatch):
    rows, truth = task(8000, 6)
    space = played(space_of(rows), truth, 15)
    assert len(space.split.points) == estimated.SHORTLIST
    evenness, agreement = space.split.smaller.max(), space.agreement
    monkeypatch.setattr(estimated, "SHORTLIST", len(rows))
    whole = space_of(rows).given(space.answers)
    assert evenness == pytest.approx(whole.split.smaller.max(), abs=1e-3)
    assert agreement == pytest.approx(whole.agreement, abs=0.01)


@pytest.mark.parametrize(
    ("shape", "given", "settings"),
    [
        ((1500, 6), 0, {"seed": 3}),
        ((200, 6), 0, {"error_rate": 0.1}),
        ((100, 4), 8, {"prove": True}),
        ((300, 140), 131, {}),
    ],
)
def test_undo_and_reopening_give_the_same_query(tmp_path, shape, given, settings):
    rows, truth = task(*shape)
    session, seen = Session(Pool(rows), **settings), []
    for row in range(given):
        session.answer(row, truth[row])
    for _ in range(12):
        seen.append((session.next_query(), session.confidences))
        session.answer(seen[-1][0], truth[seen[-1][0]])
    for query, confidences in reversed(seen):
        session.undo()
        assert session.next_query() == query
        assert np.array_equal(session.confidences, confidences)
    for _ in range(11):
        session.redo()
    with SessionFile.create(tmp_path / "run.algui", session._state) as file:
        file.save(session._state)
    reopened = load_state(tmp_path / "run.algui").outcome
    assert reopened.query == seen[-1][0]
    assert np.array_equal(reopened.confidences, seen[-1][1])


@pytest.mark.parametrize(
    ("scale", "shift"), [([1, 1000, 1e-3, -7], 50), (1e300, 0), (1e-300, 0), (1, 1e7)]
)
def test_units_and_constant_columns_change_nothing(scale, shift):
    rows, truth = task(150, 4)
    other = np.c_[np.zeros(150), rows * scale + shift, np.full(150, 3.5)]
    plain, session = run(rows, truth), run(other, truth)
    assert list(session.answers) == list(plain.answers)
    assert np.array_equal(session.predictions, plain.predictions)


def test_duplicates_are_asked_once_and_unusable_rows_never():
    rows, truth = task(120, 4)
    session = run(np.vstack([[[1, np.nan, 0, 0]], rows, rows]), [None, *truth])
    assert session.predictions.tolist() == [-1, *truth, *truth]
    assert np.array_equal(session.labels[1:121], session.labels[121:])
    row, positive = next(iter(session.answers.items()))
    confidences = session.confidences
    session.answer(row + 120, positive)
    assert np.array_equal(session.confidences, confidences, equal_nan=True)
    session.answer(row + 120, not positive)
    assert (session.status, session.conflict) == ("conflict", [row, row + 120])


@pytest.mark.parametrize("count", [0, 1, 2, 3])
@pytest.mark.parametrize("columns", [3, 200])
def test_tiny_pools_are_labeled(count, columns):
    rows = np.random.default_rng(0).random((count, columns))
    truth = [True, False, True][:count]
    assert run(rows, truth).predictions.tolist() == truth


@pytest.mark.parametrize("label", [False, True])
@pytest.mark.parametrize("prove", [False, True])
def test_one_class_only_ends_in_the_constant_labeling(label, prove):
    session = run(task(150, 4)[0], [label] * 150, prove=prove)
    assert (session.predictions == label).all()
    assert len(session.answers) < 75


def test_a_class_of_two_rows_is_found():
    rows = task(500, 5)[0]
    truth = rows[:, 0] >= np.sort(rows[:, 0])[-2]
    assert np.array_equal(run(rows, truth).predictions, truth)


@pytest.mark.parametrize("values", [(0, 1, 2), (0, 1, 2, 10**14, 10**14 + 1)])
@given(data=st.data())
def test_conflicts_and_proofs_on_a_grid_equal_exact_elimination(values, data):
    points = st.tuples(*[st.sampled_from(values)] * 3)
    rows = data.draw(st.lists(points, min_size=2, max_size=8, unique=True))
    labels = data.draw(st.lists(st.booleans(), min_size=1, max_size=len(rows)))
    answers = list(enumerate(labels))

    def fits(some):
        return brute.separable([rows[row] for row, _ in some], [label for _, label in some])

    space = space_of(rows, prove=True).given(answers)
    assert space.empty == (not fits(answers))
    if space.empty:
        conflict = [answers[place] for place in space.conflict()]
        assert not fits(conflict)
        among = answers if max(values) == 2 else conflict
        assert all(fits(fewer) for fewer in combinations(among, len(conflict) - 1))
        return
    for row in range(len(labels), len(rows)):
        possible = [label for label in (0, 1) if fits([*answers, (row, label)])]
        assert space.forced[row] == (possible[0] if len(possible) == 1 else -1)


@pytest.mark.parametrize("prove", [False, True])
@pytest.mark.parametrize("kind", ["outlier", "times"])
def test_a_gap_too_thin_for_floats_gives_no_wrong_label_and_no_conflict(kind, prove):
    rng = np.random.default_rng(0)
    rows = rng.integers(1000 if kind == "outlier" else 10**14, size=(70, 3))
    if kind == "outlier":
        rows[0] = 10**17
    else:
        rows[:, 2] = rows[:, 0] + rng.integers(-1, 2, 70)
    truth = rows[:, 2] > rows[:, 0]
    session = run(rows, truth, prove=prove)
    assert np.array_equal(session.labels, truth)
    assert not prove or len(session.answers) < 60


def test_a_conflict_shows_few_rows_still_predicts_and_can_be_mended():
    rows, truth = task(300, 6)
    session = run(rows, truth)
    sure = int(np.where(session.labels < 0, session.confidences, 0).argmax())
    session.answer(sure, not truth[sure])
    conflict = [(row, session.answers[row]) for row in session.conflict]
    assert (session.status, session.next_query()) == ("conflict", None)
    assert sure in session.conflict
    assert len(conflict) <= 6 + 2
    assert not separable(rows, conflict)
    assert all(separable(rows, fewer) for fewer in combinations(conflict, len(conflict) - 1))
    assert (session.predictions == truth).mean() > 0.95
    session.keep_as_exception(sure)
    assert np.flatnonzero(session.predictions != truth).tolist() == [sure]


def test_labels_are_predicted_unless_proof_is_asked_for():
    rows, truth = task(300, 6)
    session = run(rows, truth)
    assert session.status == "stopped"
    assert np.flatnonzero(session.labels >= 0).tolist() == sorted(session.answers)
    session.configure(prove=True)
    while (row := session.next_query()) is not None:
        session.answer(row, truth[row])
    assert session.status == "identified"
    assert np.array_equal(session.labels, truth)
    assert len(session.answers) < 100


@pytest.mark.parametrize(("columns", "count"), [(3, 8), (6, 22)])
def test_proofs_equal_the_simplex(columns, count):
    rows, truth = task(70, columns)
    space = played(space_of(rows, prove=True), truth, count)
    proven = [not separable(rows, [*space.answers, (row, not truth[row])]) for row in range(70)]
    assert count < sum(proven) < 70
    assert space.forced.tolist() == np.where(proven, truth, -1).tolist()
    assert np.array_equal(space_of(rows, prove=True).given(space.answers).forced, space.forced)


def test_proof_of_too_large_a_pool_is_refused():
    with pytest.raises(TooLargeError, match="points to prove in 384 columns"):
        Session(Pool(task(1000, 384)[0]), prove=True)


@pytest.mark.parametrize("prove", [False, True])
def test_essential_rows_equal_the_simplex(prove):
    rows, truth = task(200, 4)
    session = run(rows, truth, prove=prove)
    answers = session.answers
    flippable = [r for r in answers if separable(rows, (answers | {r: not answers[r]}).items())]
    assert session.essential_rows() == sorted(flippable)
    assert 5 <= len(flippable) < len(answers)


@pytest.mark.parametrize("slip", [0, 5, 12])
def test_the_double_check_mends_a_slip(slip):
    rows, truth = task(200, 4)
    session = Session(Pool(rows), prove=True)
    while (row := session.next_query()) is not None:
        session.answer(row, truth[row] ^ (len(session.answers) == slip))
    assert session.status == "identified"
    assert not np.array_equal(session.labels, truth)
    while True:
        row = session.next_query() if session.status == "asking" else session.next_double_check()
        if row is None:
            break
        session.answer(row, truth[row])
    assert np.array_equal(session.labels, truth)


def test_it_stops_as_soon_as_the_version_space_agrees():
    rows, truth = task(400, 8)
    early, late = run(rows, truth, confidence=0.9), run(rows, truth)
    assert len(early.answers) < len(late.answers) < 120
    assert np.array_equal(late.predictions, truth)
    assert early.confidences.mean() >= 0.9
    assert (early.predictions == truth).mean() > 0.8
    early.undo()
    assert early.confidences.mean() < 0.9


def test_classes_with_a_wide_gap_end_once_an_early_guess_is_borne_out():
    rng = np.random.default_rng(0)
    rows, truth = rng.standard_normal((3000, 100)), rng.random(3000) < 0.3
    rows[truth] += rng.standard_normal(100)
    session = Session(Pool(rows))
    while (row := session.next_query()) is not None:
        assert len(session.answers) < 130
        session.answer(row, truth[row])
    assert np.array_equal(session.predictions, truth)
    assert 0.99 <= session.confidences.mean() < 0.999


def test_threes_and_eights_end_with_every_row_right():
    pool = threes_and_eights()
    truth = np.array([row[1] == "8" for row in pool.items.rows])
    session = run(pool.coordinates, truth)
    assert np.array_equal(session.predictions, truth)
    assert len(session.answers) < len(pool) / 3


def test_tolerant_mode_outlasts_wrong_answers():
    wrong = []
    for seed in range(3):
        rows, truth = task(1000, 5, seed)
        said = truth ^ (np.random.default_rng(seed).random(1000) < 0.1)
        strict, tolerant = run(rows, said), run(rows, said, error_rate=0.1)
        assert tolerant.status == "stopped"
        assert np.flatnonzero(tolerant.labels >= 0).tolist() == sorted(tolerant.answers)
        wrong.append([(each.predictions != truth).mean() for each in (strict, tolerant)])
    strict, tolerant = np.mean(wrong, axis=0)
    assert tolerant < min(0.07, strict / 2)


@pytest.mark.parametrize("error_rate", [0, 1e-9, 0.1, 0.49])
def test_random_labels_leave_every_figure_finite(error_rate):
    rows, rng = task(600, 5)[0], np.random.default_rng(0)
    space = space_of(rows, error_rate=error_rate).given(enumerate(rng.random(500) < 0.5))
    assert space.empty == (not error_rate)
    assert space.empty or np.isfinite([*space.chances, space.mass, space.agreement]).all()


def test_up_to_1024_columns():
    rng = np.random.default_rng(0)
    truth = rng.random(300) < 0.5
    rows = rng.standard_normal((300, 1024)) + 0.5 * truth[:, None]
    assert np.array_equal(played(version_space(Pool(rows)), truth, 12).guess, truth)
    with pytest.raises(TooLargeError, match="4,096"):
        Pool(np.zeros((3, 4097)))


def test_scipy_is_imported_only_when_needed():
    script = """
import sys, numpy as np, algui
def loaded(columns, **settings):
    rows = np.random.default_rng(0).random((100, columns))
    session = algui.Session(algui.Pool(rows), **settings)
    while (row := session.next_query()) is not None:
        session.answer(row, rows[row, 0] > 0.5)
    print("scipy" in sys.modules, "scipy.optimize" in sys.modules)
loaded(2), loaded(4), loaded(4, prove=True)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == ["False False", "True False", "True True"]


def test_with_fewer_answers_than_columns_only_one_between_two_others_is_not_essential():
    rows = np.random.default_rng(0).integers(9, size=(5, 8)) * 2
    space = space_of([*rows, (rows[0] + rows[1]) / 2])
    assert space.given((row, row < 2) for row in range(5)).essential() == (0, 1, 2, 3, 4)
    assert space.given((row, row != 3) for row in range(6)).essential() == (0, 1, 2, 3, 4)
    assert space.given(()).essential() == ()


@pytest.mark.parametrize("share", [0, 0.4])
def test_a_large_pool_of_few_columns_stops_soon_after_it_is_right(share):
    rows = task(20_000, 3)[0]
    truth = rows.sum(axis=1) < np.quantile(rows.sum(axis=1), share)
    session = run(rows, truth)
    assert (session.predictions != truth).sum() <= 2
    assert len(session.answers) < 3 * np.log2(len(rows)) + 10


def test_a_conflict_among_thousands_of_answers_takes_few_programs(monkeypatch):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(1_500, 6))
    labels = (points[:, 0] > 0) != (rng.random(1_500) < 0.05)
    space = Session(Pool(points))._state.root.given(enumerate(labels.tolist()))
    solved, solve = [], cone.nearest
    monkeypatch.setattr(cone, "nearest", lambda answers: solved.append(1) or solve(answers))
    conflict = space.conflict()
    assert len(solved) < 30
    assert space.given((place, bool(labels[place])) for place in conflict).empty
