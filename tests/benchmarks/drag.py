"""The frame time while a point of a 100-point pool is dragged in the full window.

A frame runs from a mouse move until the canvas has painted the state that follows from it.
"""

import math
import os
import time
from itertools import islice

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from algui import example_pool
from algui.gui.core.jobs import stop_jobs
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.shell.app import tune_interpreter
from algui.gui.shell.window import Window
from algui.lab import targets
from algui.session.state import State
from tests.gui.canvas.driver import Driver

FRAMES, TARGET_PER_SECOND = 120, 30
CASES = (
    ("square", 0, Workspace.LABEL, "labelings"),
    ("square", 4, Workspace.LABEL, "scores"),
    ("circle", 4, Workspace.LABEL, "labelings"),
    ("square", 4, Workspace.TEACH, "dual"),
    ("square", 4, Workspace.EXPLORE, "labelings"),
)


def timed(work, *arguments):
    """Milliseconds of the whole process's CPU, and on the clock."""
    cpu, clock = time.process_time(), time.perf_counter()
    work(*arguments)
    return 1000 * (time.process_time() - cpu), 1000 * (time.perf_counter() - clock)


def frame(driver, pixel):
    before = driver.picture.scene.state.pool
    driver.hover(pixel)
    while driver.picture.scene.state.pool is before:
        time.sleep(0.001)
        QApplication.processEvents()
    QApplication.processEvents()


def measure(example, answers, workspace, panel):
    start = State(example_pool(f"{example},m=100"))
    *_, state = start, *islice(targets.play(start, targets.random_target(start)), answers)
    store = Store(state)
    window = Window(store)
    window.resize(1440, 900)
    window.show()
    store.view.workspace.set(workspace)
    store.view.panel_requested.emit(panel)
    store.settle()
    QApplication.processEvents()
    driver = Driver(window.panel("canvas"))
    repaint = np.median([timed(window.repaint)[0] for _ in range(9)])
    turns = np.linspace(0, math.tau, FRAMES, endpoint=False)
    path = [driver.at(0.8 * math.cos(turn), 0.8 * math.sin(turn)) for turn in turns]
    grip = driver.point(int(state.outcome.query))
    driver.drag(grip, grip + QPoint(12, 12), release=False)
    times = np.array([timed(frame, driver, pixel) for pixel in path])
    assert store.in_gesture
    driver.release(path[-1])
    for owner in (window, store):
        stop_jobs(owner)
    window.close()
    return times, repaint


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    tune_interpreter(QApplication([]))
    for example, answers, workspace, panel in CASES:
        times, repaint = measure(example, answers, workspace, panel)
        (cpu, clock), slow = times.mean(axis=0), np.percentile(times[:, 0], 95)
        print(
            f"{example}, {answers} answers, {workspace} with {panel}: {cpu:.1f} ms of CPU a frame "
            f"(95%: {slow:.1f}; on the clock: {clock:.1f}), {cpu / repaint:.1f} times a repaint "
            f"of the window; {1000 / cpu:.0f} frames a second (aim: {TARGET_PER_SECOND})"
        )


if __name__ == "__main__":
    main()
