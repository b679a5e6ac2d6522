import ast
import json
import runpy
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings

from algui.assets import RESOURCES
from tests import brute

CHECKER = RESOURCES / "proof" / "check.py"
checker = runpy.run_path(str(CHECKER))


def run_checker(*arguments):
    """Without site-packages, so that neither algui nor numpy can be imported."""
    command = [sys.executable, "-I", "-S", "-O", "check.py", *arguments]
    return subprocess.run(command, cwd="proof", capture_output=True, text=True, check=False)


def proof_of(algui, pool):
    algui(f"tree {pool} --strategy optimal --proof proof")
    return json.loads(Path("proof/proof.json").read_text())


def test_the_checker_runs_alone_and_fails_with_a_status(algui):
    proof = proof_of(algui, "example:hard-8")
    passed = run_checker()
    assert (passed.returncode, "The gap is 294/286" in passed.stdout) == (0, True)
    Path("proof/proof.json").write_text(json.dumps(proof | {"gap": "2"}))
    failed = run_checker()
    assert (failed.returncode, failed.stdout, failed.stderr[:7]) == (1, "", "FAILED:")
    assert "898/852" in run_checker(RESOURCES / "gallery" / "hard-12.json").stdout
    nodes = list(ast.walk(ast.parse(CHECKER.read_text())))
    imported = {n.module for n in nodes if isinstance(n, ast.ImportFrom)}
    imported |= {a.name for n in nodes if isinstance(n, ast.Import) for a in n.names}
    assert imported <= sys.stdlib_module_names


@settings(max_examples=40)
@given(brute.awkward_pools())
def test_the_checker_lists_the_same_labelings_as_brute_force(rows):
    points = [(*point, Fraction(0))[:2] for point in brute.exact(rows)]
    expected = {"".join("01"[label] for label in h) for h in brute.labelings(rows)}
    assert checker["line_labelings"](points) == expected


@pytest.mark.parametrize(
    "pool",
    [
        "example:circle,m=8 --ties best",
        "example:line,m=6 --hypotheses thresholds",
        "example:claim5,n=4",
        "decimals.csv",
        "decimals.csv --weights weights.txt --ties worst",
    ],
)
def test_other_pools_have_proofs(algui, pool):
    Path("decimals.csv").write_text("x,y\n0.1,0.1\n0.2,0.2\n0.2,0.2\n0.3,0.3\n1e-9,5\n")
    Path("weights.txt").write_text("\n".join(str(n * n % 7) for n in range(12)))
    assert checker["check"](proof_of(algui, pool))


def tamperings(proof, first_ties):
    greedy, optimal, labelings = proof["greedy"], proof["optimal"], proof["labelings"]
    mirrored = [None if point is None else point ^ 1 for point in optimal["tree"]]
    return [
        ({"points": [["5", "7"], *proof["points"][1:]]}, "not those of the points"),
        ({"points": [proof["points"][1], *proof["points"][1:]]}, "point is listed twice"),
        ({"labelings": labelings[1:], "weights": proof["weights"][1:]}, "not those of the points"),
        ({"labelings": [*labelings, labelings[0]]}, "listed twice"),
        ({"labelings": ["10010110", *labelings[1:]]}, "not those of the points"),
        ({"hypotheses": "table"}, "has no points"),
        ({"weights": [2, *proof["weights"][1:]]}, "prior is misnamed"),
        ({"weights": proof["weights"][1:]}, "one weight"),
        ({"gap": "107/100"}, "gap is not"),
        ({"greedy": greedy | {"Q": "6"}}, "greedy tree's Q"),
        ({"optimal": optimal | {"Q": "5"}}, "optimal tree's Q"),
        ({"optimal": optimal | {"tree": optimal["tree"][:-1]}}, "too few"),
        ({"optimal": optimal | {"tree": [*optimal["tree"], None]}}, "too many"),
        ({"optimal": optimal | {"tree": [0, None, None]}}, "several labelings"),
        ({"optimal": optimal | {"tree": [0, 0, *mirrored]}}, "label is known"),
        ({"optimal": optimal | {"tree": [-1, *mirrored]}}, "no such point"),
        ({"optimal": greedy, "gap": "1"}, "better tree"),
        ({"greedy": greedy | {"ties": "best"}}, "not the best ties"),
        ({"greedy": greedy | {"ties": "first"}}, "not the first ties"),
        ({"greedy": first_ties | {"ties": "worst"}}, "not the worst ties"),
    ]


def test_each_kind_of_tampering_fails(algui):
    best_ties = proof_of(algui, "example:hard-8 --ties best")["greedy"]
    proof = proof_of(algui, "example:hard-8")
    for change, complaint in tamperings(proof, best_ties):
        with pytest.raises(ValueError, match=complaint):
            checker["check"](proof | change)
    circle = proof_of(algui, "example:circle,m=8")
    with pytest.raises(ValueError, match="not the most even"):
        checker["check"](circle | {"greedy": circle["optimal"] | {"ties": "best"}, "gap": "1"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "needs --strategy optimal"),
        ("--strategy optimal --depth 2", "whole trees"),
        ("--strategy optimal --prior margin", "exact weights"),
        ("--strategy optimal --seconds 0", "could not be proven in time"),
    ],
)
def test_what_cannot_be_proven_writes_nothing(algui, options, message):
    assert message in algui.refuses(f"tree example:hard-12 --proof proof {options}")
    assert not Path("proof").exists()


def test_a_users_own_check_py_is_kept(algui):
    Path("check.py").write_text("mine")
    assert "of its own" in algui.refuses("tree example:hard-8 --strategy optimal --proof .")
    assert Path("check.py").read_text() == "mine"
