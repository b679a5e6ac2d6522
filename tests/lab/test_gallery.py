import json
import runpy
import shlex
from fractions import Fraction
from functools import cache

import pytest
from click.testing import CliRunner

from algui.assets import RESOURCES
from algui.cli.program import algui as program
from algui.lab.gallery import gallery
from algui.lab.objectives import score
from algui.session.state import State
from tests import brute

each_pool = pytest.mark.parametrize("hard", gallery(), ids=lambda hard: hard.name)


def plain_gap(points, ties):
    """Both sums of leaf depths, by a search that prunes only with perfectly balanced trees."""
    labelings = brute.labelings(points)
    columns = [sum(h[p] << n for n, h in enumerate(labelings)) for p in range(len(points))]

    def lesser_sides(left):
        sides = {min(left & column, left & ~column, key=int.bit_count) for column in columns}
        return sorted(sides - {0}, key=int.bit_count, reverse=True)

    @cache
    def greedy(left):
        sides = lesser_sides(left)
        even = [side for side in sides if side.bit_count() == sides[0].bit_count()]
        costs = [left.bit_count() + greedy(side) + greedy(left ^ side) for side in even]
        return {"worst": max, "best": min}[ties](costs, default=0)

    @cache
    def balanced(count):
        return count + balanced(count // 2) + balanced(count - count // 2) if count > 1 else 0

    @cache
    def optimal(left):
        count = left.bit_count()
        best = count * count * (count > 1)
        for side in lesser_sides(left):
            if count + balanced(side.bit_count()) + balanced(count - side.bit_count()) < best:
                best = min(best, count + optimal(side) + optimal(left ^ side))
        return best

    everything = 2 ** len(labelings) - 1
    return f"{greedy(everything)}/{optimal(everything)}"


@each_pool
def test_each_value_is_recomputed_twice(hard):
    assert score(State(hard.pool()).root.table(), hard.objective).text == hard.text
    assert plain_gap(hard.points, hard.objective.ties) == hard.text


@each_pool
def test_the_commands_verify_the_value(hard):
    greedy, optimal = (
        json.loads(CliRunner().invoke(program, [*shlex.split(command)[1:], "--json"]).stdout)
        for command in hard.commands
    )
    assert optimal["proven_optimal"]
    assert greedy["expected_queries"] / optimal["expected_queries"] == pytest.approx(hard.value)


@each_pool
def test_the_checker_passes_the_proof_that_ships_and_the_command_writes_it(
    hard, tmp_path, monkeypatch
):
    shipped = json.loads((RESOURCES / "gallery" / f"{hard.name}.json").read_text())
    check = runpy.run_path(str(RESOURCES / "proof" / "check.py"))["check"]
    assert f"The gap is {hard.text} " in check(shipped)[-1]
    assert shipped["points"] == [list(map(str, point)) for point in hard.points]
    assert shipped["greedy"]["ties"] == hard.objective.ties
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(program, shlex.split(hard.proof_command)[1:]).exit_code == 0
    written = json.loads((tmp_path / hard.name / "proof.json").read_text())
    assert (written["gap"], written["labelings"]) == (shipped["gap"], shipped["labelings"])


def test_released_names_keep_their_values():
    values = {hard.name: hard.text for hard in gallery()}
    names = ("hard-8", "hard-10", "hard-12", "hard-14", "hard-12-best")
    assert [values[n] for n in names] == ["294/286", "562/544", "898/852", "1386/1334", "908/900"]


def test_the_manual_lists_each_value(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "exploring.md").read_text(encoding="utf-8")
    for hard in gallery():
        assert f"| `{hard.name}` | {hard.objective.ties} | {hard.text} |" in page


def test_the_first_pool_is_the_hardest_and_beats_964_to_922():
    first = gallery()[0]
    assert first.value == max(hard.value for hard in gallery()) > Fraction(964, 922)
    assert len(first.points) <= 18
