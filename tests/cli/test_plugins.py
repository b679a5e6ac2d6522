from pathlib import Path

import pytest

import algui as library

PLUGIN = """
from math import dist

def _span(pool):
    return max(dist(a, b) for a in pool.points for b in pool.points)

def Last(view):
    return view.rows[-1]

def broken(view):
    return 1 / 0

def tight(pool):
    return -_span(pool)
"""
CIRCLE = "example:circle,m=6 --plugin mine.py"


@pytest.fixture(autouse=True)
def plugin(algui, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("mine.py").write_text(PLUGIN)


def test_a_strategy_builds_a_tree_and_races(algui):
    session = library.Session(library.example_pool("circle,m=6"), strategy=lambda v: v.rows[-1])
    q = float(session.tree().expected_queries)
    assert algui.json(f"tree --strategy Last {CIRCLE}")["expected_queries"] == q
    lanes = algui.json(f"race {CIRCLE} --strategies GREEDY,Last")["strategies"]
    assert [lane["name"] for lane in lanes] == ["greedy", "Last"]
    assert lanes[1]["mean_queries"] == pytest.approx(q)


def test_a_race_includes_the_plugin_and_names_what_fails(algui):
    result = algui(f"race {CIRCLE} --targets 1")
    assert "Last" in result.stdout
    assert "strategy broken raised ZeroDivisionError" in result.stderr
    line = PLUGIN.splitlines().index("    return 1 / 0") + 1
    assert f"ZeroDivisionError in line {line} of mine.py: " in result.stderr
    assert "strategy broken raised" in algui(f"tree {CIRCLE} --strategy broken", status=2).stderr
    assert "'Last'" in algui.refuses(f"tree {CIRCLE} --strategy lost")


def test_an_objective_runs_in_worker_processes_from_a_start(algui):
    Path("start.csv").write_text("x,y\n0,0\n3,4\n1,1\n")
    line = "hunt --start start.csv --plugin mine.py --objective tight --steps 60 --workers 1"
    assert -5 < algui.json(line)["value"] <= -(2**0.5)


def test_work_saved_with_a_plugin_opens_without_it(algui):
    algui(f"label {CIRCLE} --strategy Last --session work.algui --budget 1", "y\n")
    Path("mine.py").unlink()
    assert b"mine.py" not in Path("work.algui").read_bytes()
    with library.open_session("work.algui") as session:
        assert list(session.answers) == [5]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\n1 / 0", "mine.py raised ZeroDivisionError in line 2"),
        ("def f(:", "mine.py raised SyntaxError"),
        ("raise SystemExit", "mine.py raised SystemExit"),
        ("def _f(view): ...\ndef g(a, b): ...", "defines no strategy and no objective"),
        ("def greedy(view): ...", "built-in name"),
    ],
)
def test_a_bad_plugin_is_named(algui, source, message):
    Path("mine.py").write_text(source)
    assert message in algui(f"tree {CIRCLE}", status=2).stderr


def test_a_missing_plugin_is_named(algui):
    assert "gone.py" in algui.refuses("tree example:hard-8 --plugin gone.py")


@pytest.mark.parametrize("line", ["--plugin mine.py", f"open {CIRCLE}"])
def test_the_window_is_given_the_plugin(algui, line, monkeypatch):
    given = []
    monkeypatch.setattr("algui.gui.shell.preflight.check", lambda display: None)
    monkeypatch.setattr("algui.gui.shell.app.run", lambda *work: given.append(work[-1]) or 0)
    algui(line)
    assert (list(given[0].strategies), list(given[0].objectives)) == (["Last", "broken"], ["tight"])


def test_many_classes_race_in_the_command_as_in_a_script(algui):
    data = algui.json("race example:digits10 --plugin mine.py --budget 3 --targets 1")
    wrong = {lane["name"]: lane["mean_wrong"] for lane in data["strategies"]}
    assert list(wrong) == ["greedy", "random", "margin", "Last"]
    result = library.race(library.example_pool("digits10"), budget=3, targets=1)
    assert [lane.errors[-1] for lane in result] == list(wrong.values())[:3]


@pytest.mark.parametrize(
    "line", ["tree example:moons", "race example:moons --growth", "tree example:moons --depth 2"]
)
def test_what_needs_a_line_says_so_under_the_smooth_class(algui, line):
    assert "smooth class" in algui.refuses(line)
