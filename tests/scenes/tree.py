"""The pictures of lessons, trees, the analysis and figures."""

from algui.gui.figures.dialog import FigureDialog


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
