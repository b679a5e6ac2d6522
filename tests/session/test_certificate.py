import numpy as np
import pytest

from algui import Pool, Session, open_session
from algui.session import edits
from algui.views.verdict import caveats, verdict

ROWS = 1_000


def line(noise=0.0, seed=0):
    """A threshold's labels, of which a share is flipped."""
    flipped = np.random.default_rng(seed).permutation(ROWS) < noise * ROWS
    return Pool(np.arange(ROWS)), (np.arange(ROWS) >= 600) != flipped


def finish(session, truth, most=10**9):
    asked = []
    while len(asked) < most and (row := session.next_query()) is not None:
        session.answer(row, int(truth[row]))
        asked.append(row)
    return asked


def at_first_check(pool, truth):
    session = Session(pool, hypotheses="thresholds", accuracy=0.9)
    while not session._state.outcome.checks:
        finish(session, truth, 1)
    return session


@pytest.fixture
def certified():
    pool, truth = line()
    session = at_first_check(pool, truth)
    finish(session, truth)
    return session, truth


def test_a_right_line_is_certified_by_random_rows(certified):
    session, truth = certified
    certificate = session.certificate
    assert (session.status, session.next_query(), certificate.level) == ("stopped", None, 0.95)
    assert (session.predictions == truth).all()
    assert 0.9 <= certificate.accuracy == 1 - certificate.most_wrong / ROWS < 0.92
    assert list(certificate.checked) == list(session.answers)[-len(certificate.checked) :]
    assert 29 <= len(certificate.checked) < 60
    assert verdict(session._state).title.startswith("At least 90")


def test_a_wrong_line_fails_its_check_and_the_smooth_class_takes_over():
    points = np.random.default_rng(0).normal(size=(400, 2))
    truth = np.hypot(*points.T) < 1.1
    session = Session(Pool(points), hypotheses="linear", accuracy=0.9)
    asked = finish(session, truth)
    assert (session.status, session.certificate) == ("conflict", None)
    assert "smooth class" in verdict(session._state).detail
    session.configure(hypotheses="smooth")
    assert list(session.answers) == asked
    finish(session, truth)
    assert (session.predictions == truth).mean() >= session.certificate.accuracy >= 0.9
    assert len(session.answers) < 250


def test_noise_ends_with_nearly_every_row_asked():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=80)
    session = Session(Pool(rng.integers(3, size=(80, 2))), classes=range(3), accuracy=0.9)
    assert 60 < len(finish(session, truth)) <= 72
    assert (session.predictions == truth).mean() >= session.certificate.accuracy >= 0.9


def test_rows_at_one_point_are_asked_where_they_differ_in_class_and_not_where_they_agree():
    place = np.arange(300) % 10
    truth = (place >= 5) != ((place == 4) & (np.arange(300) // 10 % 2 == 1))
    session = Session(Pool(place), hypotheses="smooth", accuracy=0.98)
    for row in (4, 14):
        session.answer(row, int(truth[row]))
    while not session._state.outcome.checks:
        finish(session, truth, 1)
    asked = np.bincount(place[list(session.answers)], minlength=10)
    assert asked[4] > 3 * np.delete(asked, 4).max()


def test_rows_that_are_all_at_one_point_are_certified_by_checks():
    truth = np.arange(ROWS) % 25 == 1
    session = Session(Pool(np.zeros((ROWS, 2))), hypotheses="smooth", accuracy=0.9)
    assert len(finish(session, truth)) < 400
    assert session.certificate.checked
    assert np.isfinite(session.confidences).all()


def test_a_budget_ends_the_run_without_a_certificate():
    pool, truth = line()
    session = Session(pool, hypotheses="thresholds", accuracy=0.9, budget=20)
    assert len(finish(session, truth)) == 20
    assert (session.status, session.certificate) == ("stopped", None)
    assert verdict(session._state).title == "Accuracy not measured"


def test_undo_neither_redraws_a_round_nor_refunds_it():
    pool, truth = line()
    session = at_first_check(pool, truth)
    drawn = finish(session, ~truth)
    assert session.status == "conflict"
    for _ in drawn:
        session.undo()
    assert finish(session, truth, len(drawn)) == drawn
    assert len(session._state.spent) == 1
    session.configure(seed=1)
    finish(session, truth, 1)
    assert [past.number for past in session._state.spent] == [0, 1]
    while session.undo():
        pass
    assert (session.answers, len(session._state.spent)) == ({}, 2)
    assert len(edits.restart(session._state).spent) == 2


def test_a_skipped_check_counts_as_wrong(certified):
    pool, truth = line()
    session = at_first_check(pool, truth)
    session.skip(session.next_query())
    finish(session, truth)
    assert len(session.answers) > len(certified[0].answers) + 5


def test_a_skipped_check_costs_nothing_once_it_is_answered(certified):
    pool, truth = line()
    session = at_first_check(pool, truth)
    session.skip(skipped := session.next_query())
    finish(session, truth, 5)
    session.answer(skipped, truth[skipped])
    finish(session, truth)
    assert session.certificate == certified[0].certificate


@pytest.mark.parametrize("accuracy", [0.8, 0.97])
def test_a_round_goes_on_when_the_accuracy_is_changed(accuracy):
    pool, truth = line()
    session = at_first_check(pool, truth)
    finish(session, truth, 20)
    session.configure(accuracy=accuracy)
    finish(session, truth)
    assert (session.certificate.accuracy >= accuracy, len(session._state.spent)) == (True, 1)
    assert len(session.certificate.checked) < 7 / (1 - accuracy)


def test_rows_of_ones_own_choice_prove_nothing_and_move_no_other_prediction():
    pool, truth = line()
    session = at_first_check(pool, truth)
    finish(session, truth, 3)
    query, expected = session.next_query(), truth.copy()
    chosen = [row for row in range(200) if row != query and row not in session.answers]
    for row in chosen:
        expected[row] = row == chosen[0]
        session.answer(row, expected[row])
    assert (session.certificate, session.next_query()) == (None, query)
    assert (session.predictions == expected).all()


def test_answers_of_ones_own_choice_begin_no_round():
    pool, truth = line()
    session = at_first_check(pool, truth)
    session.answer((session.next_query() + 1) % ROWS, truth[(session.next_query() + 1) % ROWS])
    assert not session._state.spent


@pytest.mark.parametrize(
    "change",
    [
        lambda session: session.answer(
            row := next(iter(session.answers)), not session.answers[row]
        ),
        lambda session: session.keep_as_exception(next(iter(session.answers))),
        lambda session: session.add_rows(Pool([-5, -6])),
        lambda session: session.configure(hypotheses="smooth"),
        lambda session: session.configure(accuracy=0.99),
        lambda session: session.configure(classes=["positive", "negative"]),
    ],
)
def test_what_could_change_a_prediction_ends_the_certificate(certified, change):
    session, _ = certified
    before = session.certificate
    change(session)
    assert session.certificate is None
    session.undo()
    assert session.certificate == before


def test_a_new_name_or_a_repeated_answer_keeps_the_certificate(certified):
    session, _ = certified
    before = session.certificate
    session.rename_class(0, "low")
    session.answer(*next(iter(session.answers.items())))
    assert session.certificate == before


def test_a_run_that_is_resumed_at_every_step_is_the_same_run(certified, tmp_path):
    pool, truth = line()
    start = Session(pool, hypotheses="thresholds", accuracy=0.9)
    while True:
        with open_session(tmp_path / "w.algui", start) as session:
            if not finish(session, truth, 3):
                break
    assert session.certificate == certified[0].certificate


def test_a_class_rarer_than_the_allowed_error_is_named():
    truth = np.arange(ROWS) >= 980
    session = Session(line()[0], classes=["usual", "rare"], hypotheses="thresholds", accuracy=0.9)
    finish(session, truth)
    (caveat,) = caveats(session._state)
    assert "“rare”" in caveat
    assert "usual" not in caveat


def test_correcting_more_rows_than_may_be_wrong_ends_the_certificate(certified):
    session, truth = certified
    allowed = session.certificate.most_wrong
    unasked = [row for row in range(500) if row not in session.answers]
    few = edits.answer_many(session._state, unasked[:5], True)
    assert few.outcome.certificate.most_wrong == allowed - 5
    assert (few.outcome.predictions != truth).sum() == 5
    assert edits.answer_many(session._state, unasked[:150], True).outcome.certificate is None
