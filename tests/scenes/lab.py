"""The pictures of the Explore workspace, Beat greedy and Race."""

from PySide6.QtTest import QTest

from algui.gui.teach.duel_round import Opponent, Phase

SIZE = 1200, 800


def _explore(studio, source, panel, **options):
    window = studio.window(source, workspace="explore", panels=[panel], size=SIZE, **options)
    return window, window.panel(panel)


def _card(panel):
    """The panel with its tabs, on the background that it has in the window."""
    return panel if panel.property("role") == "card" else _card(panel.parentWidget())


def explore_heat(studio):
    window, panel = _explore(studio, "example:circle-inner,m=7,inner=2,seed=2", "measures")
    window.store.view.selected.set(8)
    panel.heat.click()
    while not panel.mapper.job.running:
        QTest.qWait(50)
    panel.mapper.job.wait()
    panel.analyst.settle()
    return window


def explore_hardest(studio):
    return _card(_explore(studio, "example:circle-inner,m=12,inner=3", "hardest")[1])


def explore_hunt(studio):
    _, panel = _explore(studio, "example:circle", "hunt")
    panel.unit.setCurrentText("steps")
    panel.length.setValue(600)
    panel.start.click()
    panel.job.wait()
    return _card(panel)


def explore_gallery(studio):
    window, panel = _explore(studio, "example:circle", "gallery", dark=True)
    panel.open.click()
    return window


def teach_duel(studio):
    window = studio.window("example:square,m=14", workspace="teach", panels=["duel"], size=SIZE)
    duel = window.panel("duel").duel
    window.panel("duel").opponent.setCurrentText("The adversary")
    duel.start(Opponent.ADVERSARY)
    while duel.phase is Phase.PLAYING:
        duel.ask(int(window.store.state.outcome.open.argmax()))
        window.store.settle()
    return window


def teach_race(studio):
    window = studio.window("example:circle,m=32", workspace="teach", panels=["race"], size=SIZE)
    panel = window.panel("race")
    panel.start.click()
    panel.job.wait()
    return _card(panel)
