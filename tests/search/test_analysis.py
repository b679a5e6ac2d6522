from fractions import Fraction
from itertools import count, pairwise

from algui.lab.examples import example_pool
from algui.search import effort
from algui.search.analysis import analyse
from algui.search.bounds import format_range
from algui.spaces.build import version_space


def table_of(example):
    return version_space(example_pool(example)).table()


def test_rounds_only_narrow_what_is_known(monkeypatch):
    monkeypatch.setattr(effort, "monotonic", count().__next__)
    table = table_of("rings,m=20,k=2")
    rounds = [analyse(table, seconds=0)]
    rounds.append(analyse(table, seconds=50_000, start=rounds[0], on_round=rounds.append))
    rounds.append(analyse(table, seconds=0, start=rounds[-1]))
    assert len(rounds) == 5
    for before, after in pairwise(rounds):
        for old, new in ((before.optimal, after.optimal), (before.best_ties, after.best_ties)):
            assert old.lower_bound <= new.lower_bound <= new.tree.expected_queries
            assert new.tree.expected_queries <= old.tree.expected_queries
        assert before.worst_ties.lower_bound <= after.worst_ties.lower_bound
    assert rounds[-1].ratio[1] < rounds[0].ratio[1]


def test_a_long_limit_does_not_delay_a_quick_proof():
    rounds = []
    analyse(table_of("circle,m=16"), seconds=600, on_round=rounds.append)
    assert rounds[0].proven
    assert rounds[0].optimal.tree.expected_queries == Fraction(2008, 242)


def test_a_bracket_is_rounded_outwards():
    assert format_range(Fraction(2, 3), Fraction(4, 3), 2) == "0.66–1.34"
    assert format_range(Fraction(11, 10), Fraction(11, 10), 2) == "1.10–1.10"
