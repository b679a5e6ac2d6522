"""From a key press to the next question on screen: ``python -m tests.benchmarks.keys [JOB ...]``.

A job is a number of points in a random square, ``texts=FILE`` for a table of a class and a text on
each line (the SMS Spam Collection), or ``vectors`` for 100,000 x 384 with 10 classes.

The window is 1440 x 900, and each answer is saved to disk. The person thinks for half a second, or
presses as soon as the question shows. A step ends when the card has been painted with the next
question. On the plane the time until the canvas has followed is given too. "CPU" is the time that
the GUI thread worked during a step, which other programs do not change.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algui import read_pool
from algui.gui.canvas.frames import HEAVY_POINTS
from algui.gui.core.applies import is_smooth
from algui.gui.shell.app import open_window, tune_interpreter
from algui.lab.examples import example_pool
from algui.lab.targets import Target, random_target
from algui.pools.items import Items
from algui.pools.pool import Pool
from algui.session.classes import with_hints
from algui.session.settings import Settings
from algui.session.state import State
from algui.views.class_lookup import class_keys

AIM_MS = 100
MOST_ANSWERS = 100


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
        self.time, self.worked = time.perf_counter(), time.thread_time()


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


def plane(points):
    state = State(example_pool(f"square,m={points}"))
    return state, random_target(state, 1)


def texts(path):
    names = [line.partition("\t")[0] for line in Path(path).read_text("utf-8").splitlines()]
    classes = tuple(sorted(set(names)))
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "texts.tsv")
        table.write_text("truth\ttext\n" + Path(path).read_text("utf-8"), "utf-8")
        pool = read_pool(table, columns=["text"])
    state = with_hints(State(pool, Settings(classes=classes, accuracy=0.95)))
    return state, Target(np.array([classes.index(name) for name in names], np.int8))


def vectors(rows=100_000, width=384, count=10):
    rng = np.random.default_rng(0)
    labels = rng.integers(count, size=rows).astype(np.int8)
    points = rng.standard_normal((rows, width), np.float32)
    points += 0.2 * rng.standard_normal((count, width), np.float32)[labels]
    items = Items(header=("text",), rows=[(f"Item {row}",) for row in range(rows)], text_column=0)
    settings = Settings(classes=tuple(map(str, range(count))), accuracy=0.95)
    return State(Pool(points, items=items), settings), Target(labels)


def run(state, target, thinking):
    """Milliseconds for each answer: until the card, until the canvas too, and of the GUI's CPU."""
    window = open_window(state, None)
    window.resize(1440, 900)
    window.body.offer.hide()
    window.show()
    QTest.qWaitForWindowActive(window)
    store, stage, smooth = window.store, window.panel("canvas").stage, is_smooth(state)
    card = Stopwatch(window.card.question_page.why)
    canvas = card if smooth else Stopwatch(stage.viewport())
    idle(1.5)
    window.documents.current.prepare()
    steps = []
    while (question := store.view.question.value) and len(steps) < MOST_ANSWERS:
        count = len(store.state.answers) + 1
        canvas.holds = lambda count=count: answers_drawn(stage) == count
        card.holds = lambda count=count: len(store.state.answers) == count
        card.time = canvas.time = None
        while not window.card.question_page._seen():
            idle(0)
        label = target(state, question.row)
        keys = {index: key for key, index in class_keys(state).items()} if smooth else "np"
        start, worked = time.perf_counter(), time.thread_time()
        QTest.keyClick(window.focusWidget(), keys[label])
        while (card.time is None or canvas.time is None) and store.view.question.value:
            assert time.perf_counter() < start + 60, "the key was not taken"
            idle(0.002)
        if store.view.question.value:
            both = max(card.time, canvas.time)
            steps.append((card.time - start, both - start, card.worked - worked))
        idle(thinking)
    assert smooth or target.wrong(store.state) == 0
    window.close()
    window.deleteLater()
    return 1000 * np.array(steps)


def main(jobs):
    tune_interpreter(QApplication(["algui", "-platform", "offscreen"]))
    print(f"Milliseconds, as median / 95th percentile. The card's aim is {AIM_MS} at the latter.")
    print(f"{'job':>10} {'thinking':>9} {'answers':>8} {'card':>12} {'and canvas':>12} {'CPU':>12}")
    for job in jobs:
        name, _, path = job.partition("=")
        made = plane(name) if name.isdecimal() else texts(path) if path else vectors()
        for thinking in (0.5, 0.0):
            steps = run(*made, thinking)
            times = ("{:.0f} / {:.0f}".format(*np.percentile(each, (50, 95))) for each in steps.T)
            row = f"{name:>10} {thinking:>7} s {len(steps):>8}"
            print(row, *(f"{text:>12}" for text in times), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")})
        main(sys.argv[1:] or ["100", "10000", "1000000", "vectors"])
