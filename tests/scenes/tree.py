"""The pictures of lessons, trees, the analysis and figures."""

import shutil

from playwright.sync_api import sync_playwright

from algui.gui.figures.dialog import FigureDialog
from algui.gui.figures.drawn import drawn_figure
from algui.lab.examples import example_pool
from algui.session.state import State
from algui.views.colors import LIGHT_COLORS
from algui.views.page.pool_page import pool_page
from algui.views.tree.paper import PaperOptions, paper_figure, titled_tree


def _lesson(studio, name, steps, **options):
    window = studio.window("example:circle", **options)
    window.trigger(f"lesson.{name}")
    window.tutor.step(steps)
    return window


def teach_lesson(studio):
    return _lesson(studio, "3-why-this-query", 2, size=(1280, 800))


def teach_presenting(studio):
    window = _lesson(studio, "4-circle", 6, dark=True)
    window.store.view.presenting.set(True)
    window.showNormal()
    window.resize(1440, 900)
    return window


def teach_analysis(studio):
    window = studio.window("example:circle,m=16", workspace="teach", panels=["analysis"])
    window.analyst.settle()
    return window.body.side


def teach_trees(studio):
    window = studio.window("example:claim5,n=4", workspace="teach", panels=["analysis"])
    window.analyst.settle()
    panel = window.panel("analysis")
    panel.compare.click()
    panel.side_by_side.resize(1000, 480)
    return panel.side_by_side


def teach_figure(studio):
    window = studio.window("example:square,m=14", answers=4)
    dialog = FigureDialog(window.store, window)
    dialog.choice.setCurrentText("Canvas")
    return dialog


def classroom_trees(studio):
    state = State(example_pool("claim5,n=4"))
    trees = [titled_tree(state, name) for name in ("greedy", "optimal")]
    sheet, _ = paper_figure(state, trees, PaperOptions(width=454), LIGHT_COLORS)
    picture = drawn_figure(sheet, LIGHT_COLORS.surface).image(1.6)
    picture.save(str(studio.folder / "classroom-trees.png"))


def classroom_page(studio):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1100, "height": 800}, reduced_motion="reduce")
        tab.set_content(pool_page(State(example_pool("circle,m=10"))))
        while (points := tab.locator(".point.open")).count():
            points.nth(points.count() // 2).click()
        tab.screenshot(path=studio.folder / "classroom-page.png", full_page=True)
