"""From a key press to the next question on screen: ``python -m tests.benchmarks.keys [SIZE ...]``.

A whole run on a random square, in the window at 1440 x 900, with each answer saved to disk. The
person thinks for half a second, or presses as soon as the question shows. A step ends when both
the card and the canvas have been painted with the new state. On a pool of more than 100,000 points
the ring moves with the card, and the points take their new colours later.
"""

import os
import sys
import tempfile
import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algui.gui.canvas.frames import HEAVY_POINTS
from algui.gui.shell.app import open_window, tune_interpreter
from algui.lab.examples import example_pool
from algui.lab.targets import random_target
from algui.session.state import State

AIM_MS = 100


class Stopwatch(QObject):
    """Notes when a widget has first been painted while a condition holds."""

    def __init__(self, widget):
        super().__init__(widget)
        self.holds, self.time = lambda: False, None
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.holds():
            self.holds = lambda: False
            QTimer.singleShot(0, self._note)
        return False

    def _note(self):
        self.time = time.perf_counter()


def answers_drawn(stage):
    """Those of the frame that the next paint shows. A heavy one comes late, from a thread."""
    picture = stage.picture
    if len(picture.scene.marks) > HEAVY_POINTS:
        picture = stage._frames._frame.picture
    return len(picture.scene.state.answers)


def idle(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def run(points, thinking):
    """Milliseconds for each answer: until the card, and until the canvas too."""
    state = State(example_pool(f"square,m={points}"))
    target, window = random_target(state, 1), open_window(state, None)
    window.resize(1440, 900)
    window.body.offer.hide()
    window.show()
    QTest.qWaitForWindowActive(window)
    store, stage = window.store, window.panel("canvas").stage
    card, canvas = Stopwatch(window.card), Stopwatch(stage.viewport())
    idle(1.5)
    steps = []
    while question := store.view.question.value:
        count = len(store.state.answers) + 1
        card.holds = lambda count=count: len(store.state.answers) == count
        canvas.holds = lambda count=count: answers_drawn(stage) == count
        card.time = canvas.time = None
        while not window.card.asking._seen():
            idle(0)
        start = time.perf_counter()
        QTest.keyClick(stage, Qt.Key.Key_P if target(state, question.row) else Qt.Key.Key_N)
        while card.time is None or canvas.time is None:
            assert time.perf_counter() < start + 60, "the key was not taken"
            idle(0.002)
        steps.append((card.time - start, max(card.time, canvas.time) - start))
        idle(thinking)
    assert target.wrong(store.state) == 0
    window.close()
    window.deleteLater()
    return 1000 * np.array(steps)


def main(sizes):
    tune_interpreter(QApplication(["algui", "-platform", "offscreen"]))
    print(f"Milliseconds, as median / slowest. The aim is {AIM_MS}.")
    print(
        f"{'points':>10} {'thinking':>9} {'answers':>8} {'card':>12} {'and canvas':>12}  of the aim"
    )
    for points in sizes:
        for thinking in (0.5, 0.0):
            steps = run(points, thinking)
            card, both = (f"{np.median(times):.0f} / {times.max():.0f}" for times in steps.T)
            share = np.median(steps[:, 1]) / AIM_MS
            row = f"{points:>10,} {thinking:>7} s {len(steps):>8} {card:>12} {both:>12}"
            print(f"{row}  {share:.2f}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")})
        main([int(size) for size in sys.argv[1:]] or [100, 10_000, 1_000_000])
