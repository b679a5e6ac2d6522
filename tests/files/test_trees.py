import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from algui.errors import InputError
from algui.files.exports.trees import write_tree
from algui.pools.labelings import Table
from algui.pools.pool import About, Pool
from algui.search.grow import greedy_tree
from algui.search.tree import QueryTree
from algui.session.state import State

AWKWARD = ['say "hi"\\', "<b>x</b> &amp; y", "\\N \\l é 猫", '"]; 0 -> 0 ["']


def written(pool, path):
    write_tree(greedy_tree(State(pool).root.table()), State(pool), path)
    return path


def named_pool():
    table = Table.merged([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 2, 3, 4], AWKWARD)
    return Pool.of_table(table, ["a<b", "c&d"], About(classes=("no\\n", "{yes}")))


def test_following_the_json_finds_every_labeling(tmp_path):
    pool = Pool([[np.nan, 0], [0, 0], [0, 0], [4, 1], [1, 5], [2, 2]])
    tree = json.loads(written(pool, tmp_path / "t.JSON").read_text("utf-8"))
    labelings, depths = State(pool).root.table().matrix, []
    for place, labeling in enumerate(labelings):
        node, depth = tree["nodes"][0], 0
        while "row" in node:
            assert node["row"] in (1, 3, 4, 5)
            said = labeling[pool.point_of_row[node["row"]]]
            node, depth = tree["nodes"][node["positive" if said else "negative"]], depth + 1
        assert node == {"labelings": 1, "mass": pytest.approx(1 / 14), "labeling": place}
        depths.append(depth)
    assert tree["labelings"] == 14
    assert tree["expected_queries"] == pytest.approx(np.mean(depths))
    assert tree["worst_queries"] == max(depths)


def test_a_deep_tree_and_a_single_leaf_parse(tmp_path):
    point = np.r_[np.arange(1100), np.full(1101, -1)]
    count = np.r_[np.arange(1101, 1, -1), np.ones(1101, int)]
    deep = QueryTree(point, count, np.arange(1101), np.ones(1101, int))
    write_tree(deep, State(Pool(np.arange(1100))), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text())["worst_queries"] == 1100
    assert len(json.loads(written(Pool([]), tmp_path / "b.json").read_text())["nodes"]) == 1


def test_names_stay_as_typed_in_json(tmp_path):
    tree = json.loads(written(named_pool(), tmp_path / "t.json").read_text("utf-8"))
    assert {node["name"] for node in tree["nodes"]} == {*AWKWARD, "a<b", "c&d"}


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is absent")
def test_graphviz_shows_names_as_typed(tmp_path):
    path = written(named_pool(), tmp_path / "t.dot")
    drawing = ElementTree.fromstring(subprocess.check_output(["dot", "-Tsvg", path]))
    texts = {text.text.strip() for text in drawing.iterfind(".//{*}text")}
    assert {*AWKWARD, "a<b", "c&d", "no\\n", "{yes}"} <= texts
    assert len(drawing.findall(".//{*}g[@class='edge']")) == 6


def test_another_suffix_is_refused_and_writes_nothing(tmp_path):
    with pytest.raises(InputError, match=r"\.json, \.dot or \.gv"):
        written(named_pool(), tmp_path / "t.txt")
    assert not list(tmp_path.iterdir())
