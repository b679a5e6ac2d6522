import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algui.lab.examples import example_pool
from algui.search.grow import greedy_tree
from algui.session.state import State
from algui.views.tree.camera import Camera
from algui.views.tree.diagram import Diagram, NodeKind, share


def grown(splits, counts=None):
    """A diagram in which, level by level, a node has children if its turn in splits says so."""
    rows, waiting = [], 1
    for splitting in itertools.chain(splits, itertools.repeat(False)):
        rows.append(len(rows) if splitting else -1)
        waiting += 1 if splitting else -1
        if not waiting:
            break
    rows = np.array(rows)
    ones = np.ones(len(rows))
    return Diagram(
        kind=np.where(rows < 0, NodeKind.STUB, NodeKind.QUERY),
        row=rows,
        count=np.resize(counts or [5], len(rows)),
        exact=ones > 0,
        mass=ones,
        shrinkage=ones,
        collision=ones,
    )


shapes = st.builds(
    grown,
    st.lists(st.sampled_from([True, True, False]), max_size=80),
    st.lists(st.sampled_from([2, 75, 123_456_789]), min_size=1),
)


@given(shapes)
def test_nodes_keep_their_order_and_never_overlap(diagram):
    for a, b in itertools.combinations(range(len(diagram)), 2):
        if diagram.depth[a] == diagram.depth[b]:
            assert diagram.x[a] + diagram.width[a] / 2 < diagram.x[b] - diagram.width[b] / 2
    for node, child in enumerate(diagram.first_child):
        if child >= 0:
            assert diagram.x[node] == pytest.approx(diagram.x[child : child + 2].mean(), abs=1e-6)
            assert diagram.depth[child] == diagram.depth[child + 1] == diagram.depth[node] + 1


@given(shapes, st.floats(0.02, 1))
def test_nodes_drawn_in_full_never_overlap_at_any_zoom(diagram, zoom):
    for a, b in itertools.combinations(np.flatnonzero(diagram.least_spread <= zoom), 2):
        if diagram.depth[a] == diagram.depth[b]:
            assert zoom * (diagram.x[b] - diagram.x[a]) > (diagram.width[a] + diagram.width[b]) / 2


@given(shapes, st.data(), st.sampled_from([1, 1.45]))
def test_the_camera_shows_the_node_it_is_on_and_an_overview_shows_all(diagram, data, scale):
    node = data.draw(st.integers(0, len(diagram) - 1))
    camera = Camera(diagram, 380, 220, scale)
    for view, nodes in ((camera.on(node), [node]), (camera.overview(), range(len(diagram)))):
        for each in nodes:
            half = diagram.width[each] * view.unit / 2
            assert half <= view.across(diagram.x[each]) <= 380 - half
            assert 13 <= view.down(diagram.depth[each]) <= 220 - 13


def test_the_end_of_a_long_slanting_path_is_centred():
    diagram = grown([True] + [True, False] * 60)
    camera = Camera(diagram, 500, 300).on(len(diagram) - 4)
    seen = camera.across(diagram.x[camera.down(diagram.depth) > 0])
    assert seen.min() == pytest.approx(500 - seen.max(), abs=50)


def test_zooming_keeps_what_is_under_the_pointer():
    diagram = grown([True] * 255)
    camera = Camera(diagram, 400, 200).on(100)
    x, y = camera.across(diagram.x[100]), camera.down(diagram.depth[100])
    zoomed = camera.zoomed(1.5, x, y)
    assert zoomed.zoom == 1.5
    assert zoomed.across(diagram.x[100]) == pytest.approx(x)
    assert zoomed.down(diagram.depth[100]) == pytest.approx(y)


def test_a_path_thousands_deep_needs_no_recursion():
    assert grown([True] + [True, False] * 3000).levels == 3002


def test_a_whole_trees_diagram_has_its_paths_and_numbers():
    pool = example_pool("grid,n=3")
    pool = pool.replace(np.r_[[[np.nan, 0]], pool.coordinates])
    table = State(pool).root.table()
    diagram = Diagram.of_tree(greedy_tree(table), pool)
    assert len(diagram) == 2 * 58 - 1
    for node in range(len(diagram)):
        path = diagram.path(node)
        fits = sum(all(h[row - 1] == said for row, said in path) for h in table.matrix)
        assert diagram.count[node] == fits
        assert diagram.mass[node] == pytest.approx(fits / 58)
        assert diagram.follow(path) == node


def test_numbers_are_short_and_estimates_are_marked():
    diagram = grown([True], [1_234_567_890, 996, 1234])
    diagram.exact[:2] = False
    assert [diagram.note(node) for node in range(3)] == ["≈1.2B", "≈1k", "1,234"]
    assert [share(x) for x in (1, 0.125, 0, 3.14159e-7)] == ["100%", "12.5%", "0%", "3.14×10⁻⁷"]
