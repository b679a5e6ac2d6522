"""A folder that proves greedy's Q and the optimal Q to someone who does not trust algui."""

import json
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import numpy as np

from algui.assets import RESOURCES
from algui.errors import InputError, TooLargeError
from algui.files.atomic import check_target, explained, replacing
from algui.progress import Progress, silent
from algui.search.analysis import DEFAULT_SECONDS, whole_tree
from algui.search.bounds import whole_weights
from algui.search.grow import is_uniform, tree_table
from algui.search.tree import NONE, QueryTree
from algui.session.state import State

MAX_PROOF_LABELINGS = 5_000
_CHECKER, _PROOF = "check.py", "proof.json"


def check_provable(state: State) -> None:
    """Raise an ``InputError`` if the checker could not follow a proof of this pool."""
    space = state.root
    if state.pool.has_geometry:
        what = "columns for a proof, whose checker lists the labelings of a line"
        TooLargeError.check(len(state.pool.columns), 2, what)
    if tree_table(space, MAX_PROOF_LABELINGS, "a proof").weights.dtype.kind == "f":
        raise InputError(
            "A proof needs exact weights, and this prior's are rounded. Use the uniform prior, "
            "or weights of your own (--weights)."
        )


def check_proof_folder(folder: Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse a folder in which a proof would replace anything but an earlier proof."""
    with explained(folder, "write"):
        if not folder.exists():
            return
        if not folder.is_dir():
            raise InputError(f"Cannot write the proof: {folder} is a file, not a folder.")
        taken = [name for name in (_CHECKER, _PROOF) if (folder / name).exists()]
        proof = folder / _PROOF
        if taken and not (proof.is_file() and b'"algui-proof"' in proof.read_bytes()[:100]):
            raise InputError(f"{folder} has a {taken[0]} of its own. Choose another folder.")
    for name in taken:
        check_target(folder / name, inputs)


def write_proof(
    state: State,
    folder: Path,
    ties: str,
    progress: Progress = silent,
    *,
    optimal: QueryTree | None = None,
    seconds: float = DEFAULT_SECONDS,
) -> None:
    """Write the proof and its checker. ``optimal`` saves the search, if that tree is proven."""
    check_provable(state)
    check_proof_folder(folder)
    space, table = state.root, state.root.table()
    greedy = whole_tree(space, ties=ties, seconds=seconds, progress=progress)
    if not greedy.ties_proven:
        raise not_proven(f"Greedy's {ties} ties")
    if optimal is None:
        found = whole_tree(space, "optimal", seconds=seconds, progress=progress)
        if not found.proven_optimal:
            raise not_proven("The optimum")
        optimal = found.tree
    least = Fraction(optimal.expected_queries)
    proof = {
        "format": "algui-proof",
        "version": 1,
        "hypotheses": state.hypotheses,
        "points": _points(state),
        "prior": "uniform" if is_uniform(table) else "weights",
        "gap": str(greedy.tree.expected_queries / least if least else 1),
        "greedy": {"ties": ties, **_tree(greedy.tree)},
        "optimal": _tree(optimal),
        "labelings": ["".join(labels) for labels in np.where(table.matrix, "1", "0").tolist()],
        "weights": whole_weights(table),
    }
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in proof.items())
    texts = {
        _PROOF: "{\n" + ",\n".join(lines) + "\n}\n",
        _CHECKER: (RESOURCES / "proof" / _CHECKER).read_text(encoding="utf-8"),
    }
    with explained(folder, "write"):
        folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        with replacing(folder / name) as temporary:
            temporary.write_text(text, encoding="utf-8", newline="\n")


def not_proven(what: str) -> InputError:
    """The error for a search that ran out of time."""
    return InputError(
        f"{what} could not be proven in time, so no proof was written. Allow longer (--seconds), "
        "or use fewer points."
    )


def _points(state: State) -> list[list[str]] | None:
    """The shortest decimals that print the coordinates, which is what algui takes them for."""
    if not state.pool.has_geometry:
        return None
    plane = np.pad(state.pool.points, ((0, 0), (0, 2 - len(state.pool.columns))))
    return [[repr(value).removesuffix(".0") for value in point] for point in plane.tolist()]


def _tree(tree: QueryTree) -> dict[str, object]:
    points = [None if point == NONE else point for point in tree.point.tolist()]
    return {"Q": str(tree.expected_queries), "tree": points}
