import json
import math
import re
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from PIL import Image

from algui.lab.claims.claim import Case, Claim


def test_count_tells_rows_from_points(algui):
    Path("t.csv").write_text("x,y\n0,0\n1,\n1,1\n0,0\n2,2\n")
    counted = algui.json("count t.csv --list")
    lines = counted.pop("list")
    assert counted == {"rows": 5, "unusable": 1, "points": 3, "labelings": 6}
    assert sorted(lines) == ["0-000", "0-001", "0-101", "1-010", "1-110", "1-111"]
    assert algui("count t.csv --list").stdout.splitlines() == lines


@pytest.mark.parametrize(
    ("pool", "labelings"),
    [
        ("example:circle,m=16", 242),
        ("example:grid,n=5", 402),
        ("example:line,m=7", 14),
        ("example:line,m=7 --hypotheses thresholds", 8),
        ("example:square,m=0", 1),
        ("cube.csv --columns 1,2,3", 104),
    ],
)
def test_known_counts(algui, pool, labelings):
    Path("cube.csv").write_text("\n".join(map(",".join, product("01", repeat=3))))
    assert algui.json(f"count {pool}")["labelings"] == labelings
    assert len(set(algui.json(f"count {pool} --list")["list"])) == labelings


@pytest.mark.parametrize(
    ("options", "depths", "optimal"),
    [("--strategy optimal", 978, True), ("--ties best", 978, None), ("--ties worst", 988, False)],
)
def test_known_trees(algui, options, depths, optimal):
    tree = algui.json(f"tree example:circle,m=12 {options} --out tree.json")
    assert (tree["labelings"], tree["worst_queries"]) == (134, 12)
    assert tree["lower_bound"] <= 978 / 134 <= tree["expected_queries"] == depths / 134
    assert optimal in (None, tree["proven_optimal"])
    assert json.loads(Path("tree.json").read_text())["expected_queries"] == depths / 134


def test_a_tree_comes_with_its_bounds_and_depths(algui):
    tree = algui.json("tree example:line,m=4")
    assert (tree["depth_counts"], tree["greedy_queries"]) == ([0, 0, 0, 8], 3)
    assert tree["bounds"] == {"entropy": 3, "huffman": 3, "lemma7": 7 / 4}
    assert tree["guarantee"] == pytest.approx(4 * math.log(8))
    assert algui.json("tree example:line,m=0")["guarantee"] is None
    assert "no guarantee" in algui("tree example:line,m=0 --strategy optimal").stdout
    for seconds, ratio in (0, r"1\.0+ to 1\.\d+"), (30, "1 "):
        shown = algui(f"tree example:circle,m=12 --strategy optimal --seconds {seconds}").stdout
        assert re.search(f"true ratio +({ratio})", shown)


def test_a_tree_says_when_its_masses_are_sampled(algui):
    assert algui.json("tree example:grid,n=2 --prior volume")["exact"]
    assert not algui.json("tree example:sphere,m=4 --prior volume")["exact"]


def test_custom_weights_follow_the_order_of_the_list(algui):
    pool = "example:line,m=3 --hypotheses thresholds"
    lines = algui.json(f"count {pool} --list")["list"]
    Path("w.txt").write_text("".join("97\n" if line == "111" else "1\n" for line in lines))
    assert algui.json(f"tree {pool} --weights w.txt")["expected_queries"] == 1.05
    assert algui.json(f"label {pool} --weights w.txt", "p\n")["status"] == "identified"


def test_a_table_is_labeled_by_its_query_columns(algui):
    Path("t.csv").write_text("name,weight,a,b,c\ncat,2,1,0,0\ndog,1,0,1,0\nowl,1,0,0,1\n")
    assert algui.json("tree t.csv --hypotheses table")["expected_queries"] == 1.5
    run = algui.json("label t.csv --hypotheses table --session w.algui", "n\n")
    assert algui.json("label t.csv --session w.algui", "p\n")["queries"] == [*run["queries"], 1]


def test_examples_lists_what_can_be_opened(algui):
    listed = {e["name"]: list(e["parameters"]) for e in algui.json("examples")["examples"]}
    promised = {"line": "m", "circle": "m", "square": "m seed", "grid": "n", "sphere": "m"}
    promised |= {"claim2": "m d", "claim4": "n k", "claim5": "n"}
    assert {name: " ".join(listed[name]) for name in promised} == promised
    specs = [word for word in algui("examples").stdout.split() if word.startswith("example:")]
    assert len(specs) == len(listed)
    assert algui.json(f"count {specs[0]}")["rows"] > 0


def test_a_failing_claim_fails_the_command(algui, monkeypatch):
    true = Claim("Claim 0", "It is so.", (Case("a pool", "at most 2", "1", True),), True)
    claims = [true, replace(true, holds=False)]
    monkeypatch.setattr("algui.cli.claims.check_claims", lambda progress: claims)
    assert [claim["holds"] for claim in algui.json("claims", status=1)["claims"]] == [True, False]
    assert "FAILS" in algui("claims", status=1).stdout
    claims.pop()
    assert "1 of 1 hold" in algui("claims").stdout


def test_a_race_repeats_with_its_seed(algui):
    command = "race example:line,m=16 --strategies greedy,random --targets 6 --growth"
    race = algui.json(command)
    greedy, random = race["strategies"]
    assert (greedy["name"], greedy["mean_queries"], greedy["mean_wrong"]) == ("greedy", 5, 0)
    assert random["mean_queries"] > 5
    assert [part["points"] for part in race["growth"]] == [4, 8, 16]
    assert algui.json(command) == race != algui.json(f"{command} --seed 1")
    assert (race["drawn"], greedy["standard_error"]) == (True, 0)
    assert f"± {random['standard_error']:.2f}" in algui(command).stdout


def test_a_race_over_few_labelings_gives_the_trees_exact_q(algui):
    race = algui.json("race example:circle,m=6 --strategies greedy")
    assert (race["targets"], race["drawn"]) == (32, False)
    exact = algui.json("tree example:circle,m=6")["expected_queries"]
    assert race["strategies"][0]["mean_queries"] == exact


def test_the_tree_command_confirms_what_a_hunt_finds(algui):
    found = algui.json("hunt --points 6 --steps 60 --workers 1 --out hard.csv")
    assert Path("hard.csv").read_text().split()[0] == "x,y"
    worst = algui.json("tree hard.csv --ties worst")["expected_queries"]
    optimal = algui.json("tree hard.csv --strategy optimal")["expected_queries"]
    assert found["value"] == pytest.approx(worst / optimal)


def test_figures_of_a_run(algui, grid, qapp):
    oracle = "--oracle kind --positive high"
    algui("figure grid.csv --out start.png")
    assert len(algui.json(f"figure grid.csv {oracle} --answers 3 --out later.png")["queries"]) == 3
    assert Path("start.png").read_bytes() != Path("later.png").read_bytes()
    algui("figure example:circle,m=5 --view tree --out tree.pdf")
    assert Path("tree.pdf").read_bytes().startswith(b"%PDF")
    for budget in 1, 2:
        algui(f"figure grid.csv {oracle} --budget {budget} --out {budget}.gif")
    with Image.open("1.gif") as short, Image.open("2.gif") as longer:
        assert 1 < short.n_frames < longer.n_frames


def test_an_exported_tree_has_the_names_of_the_runs_classes(algui):
    algui("tree example:circle,m=4 --classes out,in --out tree.json")
    assert json.loads(Path("tree.json").read_text())["classes"] == ["out", "in"]
