import math
import multiprocessing

import pytest
from PySide6.QtCore import Qt

from algui.gui.core.jobs import stop_jobs
from algui.gui.panels import analysis_claims
from algui.gui.panels.analysis import AnalysisPanel, readout
from algui.gui.panels.analysis_job import Analyst
from algui.lab.claims.claim import Case, Claim
from algui.lab.examples import example_pool
from algui.lab.gallery import gallery
from algui.search.analysis import analyse
from algui.session import edits, pool_edits
from algui.session.state import State
from tests import brute


@pytest.fixture
def open_panel(make_store, show):
    def open_panel(example):
        store = make_store(example_pool(example))
        return show(AnalysisPanel(store, Analyst(store)), 400, 600)

    return open_panel


def texts(panel):
    return {name: value.text() for name, value in panel.values.items()}


def test_a_circle_of_12_shows_its_known_values(open_panel):
    panel = open_panel("circle,m=12")
    panel.analyst.settle()
    shown = texts(panel)
    greedy = float(shown.pop("Greedy's Q"))
    assert 978 <= round(greedy * 134) <= 988
    assert float(shown.pop("True ratio")) == pytest.approx(round(greedy * 134) / 978, abs=1e-4)
    assert shown == {
        "Optimal Q": f"{978 / 134:.3f}",
        "Worst depth": "12",
        "Theorem 3's guarantee": f"{4 * math.log(134):.1f}",
        "Best ties": f"{978 / 134:.3f}",
        "Worst ties": f"{988 / 134:.3f}",
        "Entropy": f"{math.log2(134):.3f}",
        "Huffman": f"{(122 * 7 + 12 * 8) / 134:.3f}",
        "Lemma 7": f"{2 * (1 - 1 / 134):.3f}",
    }
    assert not panel.run.isVisible()
    for bars, mean in zip(panel.bars, (greedy, 978 / 134), strict=True):
        depths, shares = bars.getData()
        assert depths.round() @ shares / 100 == pytest.approx(mean, abs=1e-3)


def test_what_is_not_proven_reads_as_a_bound_that_holds():
    shown = readout(analyse(State(example_pool("circle,m=16")).root.table(), seconds=0))
    low, high = map(float, shown["Optimal Q"].split("–"))
    assert low < 2008 / 242 < high
    low, high = map(float, shown["True ratio"].split("–"))
    assert low < 2032 / 2008 < high
    assert shown["Best ties"] == "at most 8.397"
    assert shown["Worst ties"] == "at least 8.396"


def test_stop_ends_the_search_at_once_and_keeps_the_bounds(open_panel, qtbot):
    panel = open_panel("rings,m=60,k=2")
    panel.limit.setCurrentText("10 min")
    qtbot.waitUntil(lambda: bool(multiprocessing.active_children()), timeout=20_000)
    assert panel.run.text() == "Stop"
    qtbot.mouseClick(panel.run, Qt.MouseButton.LeftButton)
    assert not panel.analyst.running
    assert panel.run.text() == "Search"
    assert "–" in texts(panel)["Optimal Q"]
    stop_jobs(panel.store, seconds=30)
    assert not multiprocessing.active_children()


def test_it_follows_the_pool_but_not_the_answers(open_panel, qtbot):
    panel = open_panel("grid,n=2")
    store, analyst = panel.store, panel.analyst
    analyst.settle()
    before = analyst.analysis
    store.answer(True)
    assert analyst.analysis is before
    store.apply(lambda state: pool_edits.add_rows(state, [[0.5, 0.5]]))
    qtbot.waitUntil(lambda: not analyst.stale)
    assert f"{len(brute.labelings(store.state.pool.points))} labelings" in panel.note.text()


def test_a_hidden_panel_does_no_work(open_panel):
    panel = open_panel("grid,n=2")
    panel.hide()
    panel.store.load(State(example_pool("circle,m=9")))
    assert not panel.analyst.running


def test_a_pool_without_a_tree_says_why(open_panel):
    panel = open_panel("grid,n=2")
    panel.store.apply(lambda state: edits.configure(state, error_rate=0.1))
    assert "Tolerant mode" in panel.note.text()
    assert not panel.body.isVisible()
    assert not panel.compare.isEnabled()


@pytest.mark.parametrize("example", ["line,m=0", "line,m=1", "claim2,m=2,d=2"])
def test_cold_starts(open_panel, example):
    panel = open_panel(example)
    panel.analyst.settle()
    assert texts(panel)["True ratio"] == "1.0000"


def test_the_trees_side_by_side(open_panel, qtbot):
    panel = open_panel("claim5,n=4")
    panel.analyst.settle()
    panel.compare.click()
    pair = panel.side_by_side
    qtbot.waitUntil(lambda: all(view.diagram for view in pair.views))
    assert [text.text()[:10] for text in pair.figures] == ["Q = 3.4375", "Q = 2.6250"]
    assert [view.diagram.row[0] < 4 for view in pair.views] == [True, False]
    pair.views[1].pick(1)
    pair.go.click()
    assert [answer.row for answer in panel.store.state.answers] == [pair.views[1].diagram.row[0]]
    pair.ties.setCurrentText("best ties")
    assert pair.figures[0].text().startswith("Q = 2.6250")
    panel.store.view.suggesting.set(False)
    assert not pair.isVisible()
    assert not panel.compare.isEnabled()


def test_trees_of_unequal_depth_share_their_levels(open_panel, qtbot):
    panel = open_panel("claim4,n=64,k=8")
    panel.analyst.settle()
    panel.compare.click()
    greedy, optimal = views = panel.side_by_side.views
    qtbot.waitUntil(lambda: all(view.diagram for view in views))
    assert greedy.diagram.levels > optimal.diagram.levels
    assert greedy.camera.pitch == pytest.approx(optimal.camera.pitch, rel=0.02)


def test_the_menu_shows_the_claims_and_which_fail(make_window, monkeypatch):
    claims = [
        Claim("Claim 1", "a<b", (Case("circle", "at least 8", "8", True),), True),
        Claim("Claim 2", "", (Case("table", "at most 3", "7.5", False),), False),
    ]
    monkeypatch.setattr(analysis_claims, "check_claims", lambda progress: claims)
    monkeypatch.setattr(analysis_claims, "in_process", lambda work: work)
    window = make_window()
    window.menus.actions["example.claims"].trigger()
    dialog = window.findChild(analysis_claims.ClaimsDialog)
    assert dialog.verdict.text() == "1 of 2 hold"
    for text in ("Claim 1 holds", "a<b", "Claim 2 FAILS", "at most 3", "7.5"):
        assert text in dialog.page.toPlainText()


@pytest.mark.parametrize(("name", "ties"), [("hard-12", "worst"), ("hard-12-best", "best")])
def test_a_gallery_pool_opens_on_the_ties_that_make_its_gap(name, ties, open_panel):
    gap = next(pool.value for pool in gallery() if pool.name == name)
    panel = open_panel(name)
    panel.analyst.settle()
    assert texts(panel)["True ratio"] == f"{float(gap):.4f}"
    assert f"{ties} ties" in panel.ties.text()
    panel.compare.click()
    assert panel.side_by_side.ties.currentText() == f"{ties} ties"
    greedy, optimal = (float(text.text().split()[2]) for text in panel.side_by_side.figures)
    assert greedy / optimal == pytest.approx(gap, abs=1e-4)
    panel.store.load(State(example_pool("circle,m=5")))
    panel.analyst.settle()
    assert not panel.ties.isVisible()
    assert panel.side_by_side.ties.currentText() == "first ties"
