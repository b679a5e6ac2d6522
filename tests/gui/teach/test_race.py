import math
from dataclasses import replace

import pyqtgraph as pg
import pytest

from algui.gui.core.theme import LIGHT, PRESENTATION_SCALE
from algui.gui.core.values import Workspace
from algui.gui.figures.subjects import figures_in
from algui.gui.panels.analysis import AnalysisPanel
from algui.gui.panels.analysis_job import Analyst
from algui.gui.teach import duel_round
from algui.gui.teach import race as race_panel
from algui.gui.teach.duel import DuelPanel
from algui.gui.teach.race import RacePanel
from algui.lab.examples import example_pool
from algui.lab.plugins import load_plugin
from algui.lab.race import race
from algui.session import pool_edits
from algui.session.settings import Settings
from algui.session.state import State


@pytest.fixture
def in_thread(monkeypatch):
    monkeypatch.setattr(race_panel, "in_process", lambda work: work)


def run(panel, *strategies):
    for name, entrant in panel.entrants.items():
        entrant.setChecked(name in strategies)
    panel.targets.setValue(3)
    panel.start.click()
    panel.job.wait()
    return panel


def curves(panel, plot):
    panel.plot.setCurrentIndex(panel.plot.findData(plot))
    return {curve.name: curve for curve in panel.chart.shown}


def test_the_three_plots_show_the_race_and_export_with_their_legend(make_store, show):
    store = make_store(example_pool("circle,m=16"))
    panel = run(show(RacePanel(store)), "greedy", "random")
    lanes = race(store.state.pool, ["greedy", "random"], targets=3).lanes
    for lane in lanes:
        name = f"{lane.strategy} {lane.mean:.1f}±{lane.answers.std(ddof=1) / 3**0.5:.1f}"
        assert curves(panel, "left")[name].y == lane.left.tolist()
        assert curves(panel, "errors")[name].y == lane.errors.tolist()
        assert curves(panel, "growth")[lane.strategy].y[-1] == lane.mean
    grown = curves(panel, "growth")
    assert grown["log₂ labelings"].y == [math.log2(m * (m - 1) + 2) for m in (4, 8, 16)]
    assert grown["m"].y[-1] == 16
    (figure,) = figures_in(panel, store.view.theme.value)
    assert figure.name == "Race: as the pool grows"
    assert b"random<" in figure.svg()


def test_a_small_pool_is_raced_on_every_labeling_at_first(make_store, show, in_thread):
    panel = show(RacePanel(make_store(example_pool("circle,m=4"))))
    panel.start.click()
    panel.job.wait()
    assert f"greedy {54 / 14:.2f}" in curves(panel, "left")
    assert "all 14 labelings" in panel.note.text()


def test_a_narrow_presentation_leaves_room_for_the_curves(store, show, qtbot, in_thread):
    store.view.theme.set(replace(LIGHT, scale=PRESENTATION_SCALE))
    panel = RacePanel(store)
    panel.setStyleSheet(f"* {{ font-size: {store.view.theme.value.px(13)}px; }}")
    panel.setFixedSize(506, 190)
    run(show(panel), "committee")
    qtbot.waitUntil(lambda: panel.chart.plotItem.vb.width() > 90, timeout=2000)


def test_answers_keep_the_result_and_an_edit_drops_it(store, show, in_thread):
    panel = run(show(RacePanel(store)), "greedy")
    store.answer(True)
    assert panel.races
    store.apply(lambda state: pool_edits.erase_rows(state, [0]))
    assert list(curves(panel, "left")) == ["halving"]
    store.load(State(example_pool("circle,m=0")))
    assert not panel.start.isEnabled()


def test_a_strategy_that_does_not_suit_is_left_out_with_its_reason(make_store, show, in_thread):
    panel = run(show(RacePanel(make_store(example_pool("claim5")))), "greedy", "margin")
    assert "Left out margin" in panel.note.text()
    assert "needs a strategy" in run(panel).note.text()


@pytest.mark.parametrize(
    ("spec", "settings"),
    [("circle,m=1", {}), ("square,m=6", {"error_rate": 0.1})],
)
def test_odd_pools_can_be_plotted(spec, settings, make_store, show, in_thread):
    store = make_store(State(example_pool(spec), Settings(**settings)))
    panel = run(show(RacePanel(store)), "greedy")
    for plot in ("left", "errors", "growth"):
        assert any(name.startswith("greedy") for name in curves(panel, plot))
        panel.grab()


def test_a_strategy_has_one_colour_in_the_duel_the_race_and_analysis(
    make_store, show, in_thread, monkeypatch
):
    monkeypatch.setattr(duel_round, "in_process", lambda work: work)
    store = make_store(example_pool("circle,m=4"))
    store.view.workspace.set(Workspace.TEACH)
    duel = show(DuelPanel(store))
    duel.start.click()
    duel.duel.job.wait()
    while duel.duel.phase is duel_round.Phase.PLAYING:
        duel.duel.ask(store.state.outcome.query)
    raced = run(show(RacePanel(store)), "greedy", "optimal", "random")
    analysis = show(AnalysisPanel(store, Analyst(store)))
    analysis.analyst.settle()
    bars = [pg.mkColor(bar.opts["brush"]).name() for bar in analysis.bars]
    assert len(set(bars)) == 2
    for chart in (duel.chart, raced.chart):
        drawn = zip(chart.shown, chart.plotItem.listDataItems(), strict=True)
        colours = {curve.name.split()[0]: item.opts["pen"].color().name() for curve, item in drawn}
        assert [colours["greedy"], colours["optimal"]] == bars


def test_many_classes_race_on_their_known_labels(make_store, show, in_thread):
    settings = Settings(budget=4)
    store = make_store(State(example_pool("digits10"), settings))
    panel = run(show(RacePanel(store)), "greedy", "random", "committee")
    result = race(store.state.pool, ["greedy", "random"], settings=settings, targets=3)
    shown = {curve.name: curve.y for curve in panel.chart.shown}
    assert shown == {f"{x.strategy} {x.errors[-1]:.1f}": x.errors.tolist() for x in result}
    assert not panel.plot.isVisible()
    assert not panel.entrants["committee"].isVisible()
    store.load(State(example_pool("circle"), Settings(hypotheses="smooth")))
    assert not panel.start.isEnabled()
    assert "true classes" in panel.note.text()


def test_a_plugins_strategies_race_and_one_that_fails_is_named(store, show, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    source = "def last(view):\n    return view.rows[-1]\ndef lost(view):\n    return -1\n"
    (tmp_path / "mine.py").write_text(source)
    store.load(State(example_pool("circle,m=4")))
    panel = show(RacePanel(store))
    store.view.plugin.set(load_plugin(tmp_path / "mine.py"))
    run(panel, "last", "lost")
    assert [name.split()[0] for name in curves(panel, "errors")] == ["last"]
    assert "The strategy lost returned -1" in panel.note.text()
