import itertools
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from algui.gui.core.theme import PRESENTATION_SCALE
from algui.gui.tree.panel import TreePanel
from algui.lab.examples import example_pool
from algui.pools.pool import Pool
from algui.session import edits, pool_edits
from algui.session.state import State
from algui.views.tree.diagram import NodeKind
from algui.views.tree.explored import steps_of
from algui.views.tree.tooltips import describe_node
from tests import brute
from tests.gui.conftest import POINTS

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def open_panel(make_store, show):
    def open_panel(source=POINTS, answers=(), size=(420, 420)):
        panel = show(TreePanel(make_store(source)), *size)
        for positive in answers:
            panel.store.answer(positive)
        panel.settle()
        return panel

    return open_panel


def centre(panel, node):
    return panel.tree.picture().box(node).center().toPoint()


def click(qtbot, panel, node):
    qtbot.mouseClick(panel.tree, LEFT, pos=centre(panel, node))
    panel.settle()


def assert_readable(panel):
    """The current node and its children are in view and in full, and nothing overlaps."""
    picture, diagram, current = panel.tree.picture(), panel.tree.diagram, panel.tree.marks.current
    child = diagram.first_child[current]
    for node in (current, child, child + 1) if child > 0 else (current,):
        assert node in picture.nodes()
        assert QRectF(panel.tree.rect()).contains(picture.box(node))
    for a, b in itertools.combinations(map(picture.box, picture.nodes()), 2):
        assert not a.intersects(b)


def test_each_answer_adds_a_level_with_a_glide(open_panel):
    panel = open_panel()
    for count, positive in enumerate([True, False, False, True], 1):
        panel.store.answer(positive)
        assert panel.tree.gliding
        panel.settle()
        diagram, current = panel.tree.diagram, panel.tree.marks.current
        assert (diagram.levels, diagram.depth[current]) == (count + 2, count)
        assert diagram.row[current] == panel.store.view.question.value.row
        assert_readable(panel)


def test_a_glide_ends_by_itself(open_panel, qtbot):
    panel = open_panel()
    panel.store.answer(True)
    qtbot.waitUntil(lambda: not panel.tree.gliding)


def test_every_number_of_a_node_equals_a_brute_force(open_panel):
    panel = open_panel(answers=[True, False, True])
    diagram, every = panel.tree.diagram, brute.labelings(POINTS)
    for node in range(len(diagram)):
        left = brute.fitting(every, diagram.path(node))
        assert diagram.count[node] == len(left)
        assert diagram.mass[node] == pytest.approx(len(left) / len(every))
        assert diagram.collision[node] == pytest.approx(1 / len(left))
        if diagram.kind[node] == NodeKind.QUERY:
            yes = sum(labeling[diagram.row[node]] for labeling in left)
            shrinkage = 2 * yes * (len(left) - yes) / len(left) / len(every)
            assert diagram.shrinkage[node] == pytest.approx(shrinkage)


@pytest.mark.parametrize("whole", [False, True])
def test_a_node_tells_its_mass_shrinkage_and_collision_under_weights(open_panel, whole):
    panel = open_panel(example_pool("claim5,n=3"))
    panel.whole.setChecked(whole)
    panel.settle()
    # The weights are 8, and twice 2, 1 and 1. The first query parts the twos from the rest.
    assert describe_node(panel.tree.diagram, 0, panel.store.state).split("\n")[2:] == [
        "Mass: 100% of the prior",
        "Shrinkage: 37.5% is ruled out, on average",
        "Collision probability: 29.7% that two draws are the same",
    ]


def test_the_heavier_answer_has_the_wider_edge(open_panel):
    panel = open_panel(example_pool("claim5,n=6"))
    panel.store.apply(lambda state: edits.answer(state, 4, False))
    panel.settle()
    image, picture = panel.tree.grab().toImage(), panel.tree.picture()

    def width(node):
        box = picture.box(node)
        across = range(round(box.left()), round(box.right()))
        return sum(image.pixelColor(x, round(box.top()) - 6) != QColor("white") for x in across)

    assert panel.tree.diagram.mass[1] > 20 * panel.tree.diagram.mass[2]
    assert width(1) > 2 * width(2) > 0


def test_a_stub_opens_to_what_would_have_been_asked_and_folds_again(open_panel, qtbot):
    panel = open_panel(answers=[True])
    run = panel.store.state
    assert panel.tree.diagram.kind[1] == NodeKind.STUB
    click(qtbot, panel, 1)
    other = edits.answer(edits.restart(run), run.answers[0].row, False)
    assert panel.tree.diagram.row[1] == other.outcome.query
    assert panel.tree.diagram.count[3:5].sum() == other.space.size
    assert panel.store.state is run
    qtbot.mouseClick(panel.fold, LEFT)
    assert panel.tree.diagram.kind[1] == NodeKind.STUB


def test_hovering_lights_the_point(open_panel, qtbot):
    panel = open_panel(answers=[True, False])
    qtbot.mouseMove(panel.tree, centre(panel, 2))
    qtbot.waitUntil(lambda: panel.store.view.hovered.value == panel.store.state.answers[1].row)
    qtbot.mouseMove(panel.tree, panel.tree.rect().topLeft() + centre(panel, 0) / 20)
    qtbot.waitUntil(lambda: panel.store.view.hovered.value is None)


def test_a_click_previews_and_going_back_is_an_undoable_step(open_panel, qtbot):
    panel = open_panel(answers=[True, False, True])
    store, run = panel.store, panel.store.state
    click(qtbot, panel, 2)
    assert store.state is run
    assert store.view.preview.value.answers == run.answers[:1]
    assert panel.go.text() == "Go back here"
    qtbot.mouseClick(panel.go, LEFT)
    assert (store.state.answers, store.view.preview.value) == (run.answers[:1], None)
    store.undo()
    assert store.state == run


def test_explored_branches_stay(open_panel):
    panel = open_panel(answers=[True, True, True])
    first = steps_of(panel.store.state)
    panel.store.apply(edits.restart)
    panel.store.answer(False)
    panel.settle()
    diagram = panel.tree.diagram
    assert diagram.path(diagram.follow(first)) == first


def test_keys_walk_the_tree_and_enter_goes_there(open_panel, qtbot):
    panel = open_panel(answers=[True, True])
    first = panel.store.state.answers[0].row
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Left, Qt.Key.Key_Return):
        qtbot.keyClick(panel.tree, key)
    assert steps_of(panel.store.state) == ((first, False),)


def test_one_switch_shows_the_whole_tree_with_the_run_in_it(open_panel):
    panel = open_panel(example_pool("circle,m=8"), answers=[True, False])
    panel.whole.click()
    panel.settle()
    diagram = panel.tree.diagram
    assert np.count_nonzero(diagram.kind == NodeKind.LEAF) == 58
    assert diagram.path(panel.tree.marks.current) == steps_of(panel.store.state)
    assert panel.caption.text() == f"Q = {352 / 58:.3f} · worst 8"
    panel.whole.click()
    panel.settle()
    assert panel.tree.diagram.levels == 4


def test_a_whole_tree_that_is_too_large_is_refused_with_its_size(open_panel):
    panel = open_panel(example_pool("circle,m=640"))
    run = panel.store.state
    panel.whole.click()
    assert panel.notice.isVisible()
    assert "408,962" in panel.notice.text()
    panel.whole.click()
    panel.settle()
    assert panel.tree.isVisible()
    assert panel.store.state is run


def test_a_path_100_deep_stays_readable(open_panel):
    state = State(example_pool("claim2,m=120,d=1"))
    for row in range(100):
        state = edits.answer(state, row, False)
    panel = open_panel(state, answers=[False], size=(380, 250))
    assert panel.tree.diagram.depth[panel.tree.marks.current] == 101
    assert panel.tree.camera.zoom == 1
    assert_readable(panel)


def test_no_query_shows_while_a_student_picks(open_panel):
    panel = open_panel(answers=[True])
    panel.whole.click()
    panel.store.view.suggesting.set(False)
    panel.settle()
    assert panel.tree.diagram.row.tolist() == [panel.store.state.answers[0].row, -1, -1]


def test_erasing_a_point_ends_the_preview_and_recounts(open_panel, qtbot):
    panel = open_panel(answers=[True, False])
    click(qtbot, panel, 0)
    panel.store.apply(lambda state: pool_edits.erase_rows(state, [0]))
    panel.settle()
    assert panel.store.view.preview.value is None
    assert panel.tree.diagram.count[0] == len(brute.labelings(POINTS[1:]))


def test_a_conflict_ends_in_an_empty_node(open_panel):
    state = State(Pool([[0], [1], [2]]))
    for row in range(3):
        state = edits.answer(state, row, row != 1)
    panel = open_panel(state)
    assert panel.tree.diagram.kind[panel.tree.marks.current] == NodeKind.EMPTY


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("points", [[], [[1, 1]], [[1, 1], [1, 1], [2, None], [0, 1]]])
def test_cold_starts(open_panel, points, whole):
    panel = open_panel(points)
    panel.whole.setChecked(whole)
    panel.settle()
    assert panel.tree.diagram.count[0] == 2 ** len(Pool(points).points)
    assert_readable(panel)


def test_the_path_has_its_labels_again_after_the_whole_tree(open_panel):
    panel = open_panel(example_pool("circle,m=8"), answers=[False] * 8, size=(440, 260))
    before = panel.tree.picture().nodes()
    for _ in range(2):
        panel.whole.click()
        panel.settle()
    assert panel.tree.picture().nodes() == before
    assert_readable(panel)


@pytest.mark.parametrize("whole", [False, True])
def test_thresholds_stand_in_the_order_of_the_line_and_all_are_labeled(open_panel, whole):
    panel = open_panel(example_pool("figure1,m=15"), answers=[False, True], size=(400, 240))
    panel.whole.setChecked(whole)
    panel.settle()
    diagram = panel.tree.diagram
    queries = np.flatnonzero(diagram.row >= 0)
    for node in queries[1:]:
        parent = diagram.parent[node]
        assert (diagram.x[node] < diagram.x[parent]) == (diagram.row[node] < diagram.row[parent])
    assert set(queries) <= set(panel.tree.picture().nodes())
    assert diagram.path(panel.tree.marks.current) == ((7, False), (11, True))
    assert_readable(panel)


@pytest.mark.parametrize("whole", [False, True])
def test_nodes_show_masses_under_an_uneven_prior(open_panel, whole):
    panel = open_panel(example_pool("claim5,n=3"))
    panel.whole.setChecked(whole)
    panel.settle()
    assert [panel.tree.diagram.note(node) for node in range(3)] == ["100%", "75%", "25%"]
    assert "mass" in panel.caption.text()


def test_without_counts_nodes_show_the_chance_of_their_answer(open_panel):
    state = edits.go_tolerant(State(example_pool("square,m=30")))
    for row in range(24):
        state = edits.answer(state, row, row % 2)
    diagram = open_panel(state).tree.diagram
    assert diagram.mass[-1] < 1e-6
    for node in range(1, len(diagram), 2):
        assert sum(int(diagram.note(n).strip("≈<>%")) for n in (node, node + 1)) == 100


def test_a_presented_run_keeps_its_root_in_view(open_panel):
    panel = open_panel(example_pool("circle,m=16"), answers=[False] * 9, size=(680, 480))
    view = panel.store.view
    view.theme.set(replace(view.theme.value, scale=PRESENTATION_SCALE))
    view.presenting.set(True)
    panel.settle()
    picture = panel.tree.picture()
    assert len(picture.nodes()) == len(panel.tree.diagram)
    assert QRectF(panel.tree.rect()).contains(picture.box(0))
    assert panel.tree.camera.unit >= 1
    assert_readable(panel)
