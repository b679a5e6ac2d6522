from fractions import Fraction

import pytest

from algui import InputError, Session, example_pool


def queries(spec, strategy="greedy", **search):
    return Session(example_pool(spec), strategy=strategy).tree(**search).expected_queries


def run(session, truth):
    while (row := session.next_query()) is not None:
        session.answer(row, truth(row))
    return len(session.answers)


def test_figure_1_is_binary_search():
    session = Session(example_pool("figure1,m=15"))
    assert session.count() == 16
    assert set(session.tree().depths) == {4}


@pytest.mark.parametrize("strategy", ["greedy", "optimal", "random", "margin", "circle"])
def test_the_all_negative_circle_needs_every_answer(strategy):
    assert run(Session(example_pool("figure2a,m=9"), strategy=strategy), lambda row: False) == 9


def test_the_sphere_hides_a_balanced_hard_target():
    session = Session(example_pool("sphere,m=7"))
    assert session.count() == 2 * (7 * 6 + 2)
    assert run(session, lambda row: row >= 7) == 8
    assert session.labels.tolist() == [0] * 7 + [1] * 7


@pytest.mark.parametrize("strategy", ["greedy", "optimal", "random"])
@pytest.mark.parametrize(("m", "d"), [(8, 2), (7, 3), (5, 1)])
def test_claim_2_costs_every_tree_the_same(strategy, m, d):
    expected = m - Fraction(d, m - d + 1) - Fraction(m - d, d + 1)
    assert queries(f"claim2,m={m},d={d}", strategy) == expected


@pytest.mark.parametrize(
    ("n", "k", "expected"), [(16, 4, "9/2"), (256, 8, "379/32"), (4096, 16, "7041/256")]
)
def test_claim_4_fools_greedy(n, k, expected):
    assert queries(f"claim4,n={n},k={k}") == Fraction(expected)


def test_the_text_of_claim_4_holds_with_and_without_a_loss():
    assert queries("claim4,n=8,k=4") == queries("claim4,n=8,k=4", "optimal")
    assert queries("claim4,n=16,k=4", ties="best") == queries("claim4,n=16,k=4", "optimal")
    assert queries("claim4,n=72,k=8", ties="best") == Fraction(619, 72)
    assert queries("claim4,n=72,k=8", "optimal") == Fraction(547, 72)
    note = example_pool("claim4,n=72,k=8").about.note
    assert "once there are many rows and columns" in note
    assert "even with its best ties" in note


@pytest.mark.parametrize(
    ("n", "greedy", "optimum"), [(4, "55/16", "21/8"), (10, "6655/1024", "1407/512")]
)
def test_claim_5_fools_greedy_only_through_its_ties(n, greedy, optimum):
    spec = f"claim5,n={n}"
    assert queries(spec) == Fraction(greedy)
    assert queries(spec, "optimal") == queries(spec, ties="best") == Fraction(optimum)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("claim2,m=3,d=4", "d must be at most m"),
        ("claim2,m=40,d=20", "137,846,528,820, and the limit is 400,000"),
        ("claim2,m=10000,d=5000", r"about 1.6e\+3008"),
        ("claim4,n=16,k=3", "k must divide n"),
        ("claim4,n=65536,k=16", "the limit is 200,000,000"),
        ("sphere,m=100", "101, and the limit is"),
    ],
)
def test_impossible_instances_are_refused(spec, message):
    with pytest.raises(InputError, match=message):
        Session(example_pool(spec))
