"""Whether Review or the map stalls the window: ``python -m tests.benchmarks.review [JOB ...]``.

The job ``review`` scrolls, searches and selects in 100,000 texts, with Review filling a window of
1440 x 900. A job such as ``map=100000x384`` opens a pool of that size, in ten clusters, and waits
for its map.

A pause is the time between two ticks of a timer that asks for one every millisecond, so it is how
long a key could have to wait. "CPU" is the GUI thread's own work in a pause, which other programs
do not change.
"""

import os
import sys
import tempfile
import time

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.shell.app import tune_interpreter
from algui.gui.shell.window import Window
from algui.pools.items import Items
from algui.pools.pool import Pool
from algui.pools.rows import PackedRows
from algui.session import edits
from algui.session.answer import Answer
from algui.session.settings import Settings
from algui.session.state import State
from tests.benchmarks.keys import idle

AIM_MS = 100
CLASSES, ANSWERS = 10, 100


def state_of(rows, width, *, texts):
    rng = np.random.default_rng(0)
    labels = rng.integers(CLASSES, size=rows)
    points = rng.standard_normal((rows, width), np.float32)
    points += 6 / np.sqrt(width) * rng.standard_normal((CLASSES, width), np.float32)[labels]
    items = None
    if texts:
        words = np.array(["".join(w) for w in rng.choice(list("etaoinshrdlu"), (5_000, 6))])
        cells = ((" ".join(line),) for line in rng.choice(words, (rows, 20)).tolist())
        items = Items(header=("text",), rows=PackedRows.of(cells, 1), text_column=0)
    state = State(Pool(points, items=items), Settings(classes=tuple("abcdefghij")))
    return edits.record(state, [Answer(row, int(labels[row])) for row in range(ANSWERS)])


def measure(name, window, steps):
    """Take each step and wait for its background work. Print the times and the longest pause."""
    ticks, timer, waits = [], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer), []
    timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
    timer.start()
    idle(0.01)
    for step in steps:
        start = time.perf_counter()
        step()
        idle(0.002)
        while any(job.running for job in window.findChildren(Job)):
            idle(0.002)
        waits.append(time.perf_counter() - start)
    idle(0.05)
    pause, work = 1000 * np.diff(ticks, axis=0).max(axis=0)
    print(f"{name:>28} {1000 * np.median(waits):>12,.0f} {pause:>14,.0f} {work:>6,.0f}", flush=True)


def opened(state):
    window = Window(Store(state))
    window.resize(1440, 900)
    return window


def review():
    window = opened(state_of(100_000, 20, texts=True))
    window.store.view.maximised.set("review")
    window.show()
    window.store.settle()
    idle(1)
    panel = window.panel("review")
    search, bar, rng = (
        panel.filters.search,
        panel.list.verticalScrollBar(),
        np.random.default_rng(0),
    )

    def keys(widget, *pressed):
        return [lambda key=key: QTest.keyClick(widget, key) for key in pressed]

    measure("Page down", window, [lambda: bar.setValue(bar.value() + bar.pageStep())] * 30)
    measure("Jump anywhere", window, [lambda: bar.setValue(int(rng.integers(bar.maximum())))] * 30)
    measure("First letter of a search", window, keys(search, "t"))
    measure("Each further letter", window, keys(search, *"he rain", *[Qt.Key.Key_Backspace] * 8))
    choices = [lambda n=n: panel.filters.label.setCurrentIndex(n) for n in range(CLASSES, -1, -1)]
    measure("Filter by class", window, choices)
    measure("Select all", window, [panel.list.selectAll])
    assert panel.selection.count == 100_000
    window.close()


def map_of(rows, width):
    window = opened(state_of(rows, width, texts=False))
    window.store.settle()
    window.store.view.plot_hidden.set(True)
    window.show()
    idle(1)
    measure(
        f"Map of {rows:,} x {width}", window, [lambda: window.store.view.plot_hidden.set(False)]
    )
    assert not window.panel("canvas").stage.picture.layout.caption
    window.close()


def main(jobs):
    tune_interpreter(QApplication(["algui", "-platform", "offscreen"]))
    print(f"Milliseconds. The aim is no pause longer than {AIM_MS}.")
    print(f"{'':>28} {'median step':>12} {'longest pause':>14} {'CPU':>6}")
    for job in jobs:
        review() if job == "review" else map_of(*map(int, job.removeprefix("map=").split("x")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")})
        main(sys.argv[1:] or ["review", "map=100000x384", "map=1000000x20"])
