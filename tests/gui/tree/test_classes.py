import re

import numpy as np
import pytest
from PySide6.QtCore import Qt

from algui.gui.core.theme import LIGHT
from algui.gui.figures.movie import write_movie
from algui.gui.tree.panel import TreePanel
from algui.lab.examples import example_pool
from algui.session import classes, edits
from algui.session.state import State
from algui.views.tree.class_tree import MOST_QUESTIONS, ClassTree
from algui.views.tree.diagram import NodeKind, chance
from algui.views.tree.run_tree import run_tree
from tests.gui.tickets import TEAMS, tickets, true_class


@pytest.fixture
def open_panel(make_store, show):
    def open_panel(state, answers=0):
        panel = show(TreePanel(make_store(state)), 420, 300)
        for _ in range(answers):
            panel.settle()
            answer(panel)
        panel.settle()
        return panel

    return open_panel


def answer(panel):
    panel.store.answer(true_class(panel.store.view.question.value.row))


def branches(diagram, row):
    """Each class under the question about a row, and its chance."""
    (node,) = np.flatnonzero(diagram.row == row)
    return {diagram.label[child]: diagram.mass[child] for child in diagram.children(node)}


def test_branches_are_the_likeliest_classes_as_they_stood_before_each_answer(open_panel):
    panel = open_panel(tickets([*TEAMS, *(f"class {n}" for n in range(197))], budget=50))
    expected = {}
    for _ in range(5):
        state = panel.store.state
        row = state.outcome.query
        expected[row] = state.learner.chances(np.array([row]))[0]
        panel.settle()
        shown = branches(panel.tree.diagram, row)
        assert sorted(shown.values()) == pytest.approx(np.sort(expected[row])[-3:])
        assert panel.tree.diagram.row[panel.tree.marks.current] == row
        answer(panel)
        assert panel.tree.gliding
    panel.settle()
    diagram = panel.tree.diagram
    for row, chances in expected.items():
        shown = branches(diagram, row)
        assert true_class(row) in shown
        assert list(shown.values()) == pytest.approx(chances[list(shown)])
    path = [n for n in diagram.ancestry(panel.tree.marks.current) if diagram.label[n] >= 0]
    assert diagram.label[path].tolist() == [true_class(row) for row in expected]
    for node in np.flatnonzero(diagram.kind == NodeKind.CLASS):
        assert re.fullmatch(r".+ · [<>]?\d\d?%", diagram.note(node))
    assert not panel.whole.isVisible()


def test_no_guess_shows_for_a_question_that_may_be_a_check_nor_ever_for_a_check(open_panel):
    panel = open_panel(tickets(accuracy=0.8))
    checks = []
    while (row := panel.store.state.outcome.query) is not None and len(checks) < 3:
        checks += [row] * (panel.store.state.outcome.checks is not None)
        panel.settle()
        diagram, current = panel.tree.diagram, panel.tree.marks.current
        assert not diagram.children(current)
        assert not any(team in diagram.tips[current] + diagram.note(current) for team in TEAMS)
        answer(panel)
    panel.settle()
    assert len(checks) == 3
    for row in checks:
        ((label, likely),) = branches(panel.tree.diagram, row).items()
        assert label == true_class(row)
        assert np.isnan(likely)
    assert len(branches(panel.tree.diagram, panel.store.state.learned[-1].row)) == 3


def test_a_long_run_is_drawn_from_its_last_answers_and_asks_the_learner_once():
    state = tickets(budget=90)
    for row in range(80):
        state = edits.answer(state, row, true_class(row))
    tree = ClassTree(state)
    tree.follow(state, state.outcome.query)
    diagram, _, _ = tree.diagram()
    assert diagram.note(0) == f"{80 - MOST_QUESTIONS} earlier answers"
    assert np.count_nonzero(diagram.kind == NodeKind.QUERY) == MOST_QUESTIONS + 1
    assert len(tree.tasks()) == 1


def test_resumed_work_shows_the_chances_that_the_live_run_showed(open_panel):
    live = open_panel(tickets(budget=50), answers=5)
    resumed, _, _ = run_tree(live.store.state, live.store.state.outcome.query)
    assert resumed.notes == live.tree.diagram.notes


def test_changing_an_answer_recomputes_the_later_chances(open_panel):
    panel = open_panel(tickets(budget=50), answers=4)
    first, before = panel.store.state.answers[0], panel.tree.diagram.notes
    panel.store.apply(lambda state: edits.answer(state, first.row, (first.label + 1) % 3))
    panel.settle()
    assert (
        before
        != panel.tree.diagram.notes
        == run_tree(panel.store.state, panel.store.state.outcome.query)[0].notes
    )


def test_classes_may_be_added_and_merged_and_keys_walk_the_tree(open_panel, qtbot):
    panel = open_panel(tickets(budget=50), answers=4)
    panel.store.apply(lambda state: classes.add_class(state, "<b>" + "long " * 40))
    panel.store.answer(3)
    panel.settle()
    assert any(note.startswith("<b>long") for note in panel.tree.diagram.notes)
    assert panel.tree.diagram.width.max() < 300
    panel.store.apply(lambda state: classes.merge_classes(state, 0, 1))
    panel.settle()
    assert not any("billing" in note for note in panel.tree.diagram.notes)
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Up, Qt.Key.Key_Return):
        qtbot.keyClick(panel.tree, key)
    assert "Answered: <b>long" in panel.tree.accessibleDescription()
    assert len(panel.store.state.answers) == 5


def test_the_panel_follows_a_switch_between_a_line_and_the_smooth_class(open_panel):
    panel = open_panel(State(example_pool("circle,m=8")), answers=1)
    panel.store.apply(edits.go_smooth)
    panel.settle()
    assert panel.tree.diagram.of_classes
    panel.store.undo()
    panel.settle()
    assert panel.tree.diagram.count[0] == 58
    assert panel.whole.isVisible()


def test_a_run_of_the_smooth_class_can_be_animated(open_panel, tmp_path):
    write_movie(open_panel(tickets(budget=2), answers=2).store.state, tmp_path / "a.gif", LIGHT)
    assert (tmp_path / "a.gif").read_bytes().startswith(b"GIF")


def test_a_chance_never_reads_as_certain_or_tiny():
    assert [chance(value) for value in (1.8e-17, 0.5, 1.0)] == ["<1%", "50%", ">99%"]
