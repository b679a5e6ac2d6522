"""Drives a window at random: ``python -m tests.gui.monkey 1,2,3 1000`` takes seeds and steps."""

import gc
import os
import random
import sys
import tempfile
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from algui.files.items import row_id
from algui.files.work.session_file import load_state
from algui.gui.core.applies import is_smooth
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.shell.documents.user_folder import Home
from algui.gui.shell.status import figures
from algui.gui.shell.window import Window
from algui.lab.examples import example_pool
from algui.pools.pool import Pool
from algui.session import edits
from algui.session.outcome import Status
from algui.session.settings import Settings
from algui.session.state import State
from tests.gui.tickets import tickets

POOLS = ("square,m=9", "circle,m=7", "line,m=6", "grid,n=3", "sphere,m=4", "claim5", "square,m=0")
GAPPY = [[0, 0], [1, None], [2, 1], [0, 0], [3, 5], [4, 2]]
MADE = {
    "gappy": lambda: State(Pool(GAPPY)),
    "gappy smooth": lambda: State(Pool(GAPPY), Settings(hypotheses="smooth")),
    "desk": lambda: tickets(accuracy=0.8),
    "desk of two": lambda: tickets(("ham", "spam"), budget=6),
    "desk of none": lambda: tickets(()),
}
SETTINGS = (
    *({"error_rate": rate} for rate in (0, 0.1)),
    *({"accuracy": accuracy} for accuracy in (None, 0.8)),
    *({"budget": budget} for budget in (None, 2)),
    *({"prior": prior} for prior in (None, "volume", "margin")),
    *({"strategy": strategy} for strategy in ("greedy", "random")),
)
COMMON = ("run.positive", "run.negative") * 3 + ("edit.undo", "edit.redo", "run.skip", "run.step")
KEYS = ("1", "2", "3", "1", "2", "3", "/", "bu\n", "new\n", "x", "\x1b")
_RESTYLING = ("theme.", "view.present")


class Monkey:
    """A ``thorough`` one also restyles the window, and presses the buttons of every panel."""

    def __init__(self, window, seed, thorough=False):
        self.window, self.store, self.rng = window, window.store, random.Random(seed)
        self.thorough, self.log = thorough, []
        spared = ("file.", "figure.", "example.", "help.", *(() if thorough else _RESTYLING))
        self.names = [name for name in window.menus.table if not name.startswith(spared)]

    def run(self, steps):
        moves = (
            self.answer,
            self.keys,
            self.command,
            self.mouse,
            self.button,
            self.panel,
            self.setting,
            self.load,
        )
        for _ in range(steps):
            (move,) = self.rng.choices(
                moves, (8, 8 * is_smooth(self.store.state), 6, 6, 3, 1.5, 0.6, 0.5)
            )
            self.log.append(move())
            for dialog in self.window.findChildren(QDialog):
                dialog.reject()
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            # With an impatient store, most steps meet the work of the one before.
            if self.store.patience is None or self.rng.random() < 0.3:
                self.check()

    def answer(self):
        self.window.trigger(name := self.rng.choice(COMMON))
        return name

    def keys(self):
        special = {"\n": Qt.Key.Key_Return, "\x1b": Qt.Key.Key_Escape}
        for key in (keys := self.rng.choice(KEYS)):
            QTest.keyClick(self.window.focusWidget() or self.window, special.get(key, key))
        return "keys", keys

    def command(self):
        self.window.trigger(name := self.rng.choice(self.names))
        return name

    def mouse(self):
        stage, rng = self.window.panel("canvas").stage, self.rng
        port = stage.viewport()
        start, end = (
            QPoint(rng.randrange(port.width()), rng.randrange(port.height())) for _ in range(2)
        )
        if stage.picture and len(points := stage.picture.layout.points) and rng.random() < 0.6:
            start = QPoint(*map(round, stage.picture.view.pixels(rng.choice(points))))
        button = rng.choice([Qt.MouseButton.LeftButton] * 4 + [Qt.MouseButton.RightButton])
        QTest.mousePress(port, button, pos=start)
        if dragged := rng.random() < 0.4:
            QTest.mouseMove(port, end)
            if rng.random() < 0.2:
                self.answer()
        QTest.mouseRelease(port, button, pos=end if dragged else start)
        return "mouse", self.store.view.tool.value, button, start, dragged and end

    def button(self):
        among = (self.window if self.thorough else self.window.card).findChildren(QPushButton)
        if buttons := [button for button in among if button.isVisible()]:
            button = self.rng.choice(buttons)
            name = button.text() or button.accessibleName()
            button.click()
            return "button", name
        return "no button"

    def panel(self):
        self.store.view.panel_requested.emit(name := self.rng.choice(list(self.window.body.panels)))
        return "panel", name

    def setting(self):
        change = self.rng.choice(SETTINGS)
        self.store.apply(lambda state: edits.configure(state, **change))
        return change

    def load(self):
        name = self.rng.choice([*POOLS, *MADE])
        self.store.load(MADE[name]() if name in MADE else State(example_pool(name)))
        return "load", name

    def check(self):
        """Every view agrees with the state, and so does the file."""
        window, store = self.window, self.store
        canvas = window.panel("canvas")
        store.view.playing.set(False)
        for _ in range(2):
            for job in window.player.findChildren(Job):
                job.wait()
            store.settle()
        for job in canvas.findChildren(Job):
            job.wait()
        state, question, card = store.state, store.view.question.value, window.card
        afresh = replace(state)
        assert afresh.outcome.labels.tolist() == state.outcome.labels.tolist()
        conflict = state.outcome.status is Status.CONFLICT
        assert card.page is (
            card.question_page if question else card.conflict if conflict else card.result
        )
        maximised = store.view.maximised.value
        assert maximised or card.page.isVisible()
        if question:
            shown = f"{card.asking.title.full_text} {card.asking.why.full_text} "
            if is_smooth(state):
                shown = f"{card.desk.where.full_text} "
                assert len(card.desk.grid.buttons) == len(state.classes)
            name = state.pool.table is not None and row_id(state.pool, question.row)
            assert f" {name or question.row} " in shown
            assert state.pool.items or state.pool.point_of_row[question.row] >= 0
        if window.status.figures.property("role") != "remark":
            assert window.status.figures.full_text == " · ".join(figures(store))
        assert window.menus.actions["edit.redo"].isEnabled() == store.can_redo
        assert (window.toolbar.answerer.currentText() == "Me") == (store.view.target.value is None)
        assert maximised or canvas.isVisible() != store.view.plot_hidden.value
        if canvas.isVisible():
            assert canvas.stage.picture.scene.state == store.view.shown
        document = window.documents.current
        if document.worth_keeping and not store.borrowed.value:
            saved = load_state(document._file.path)
            assert (saved.answers, saved.skips) == (state.answers, state.skips)
            assert saved.pool.coordinates.tobytes() == state.pool.coordinates.tobytes()


def main(seeds, steps):
    QApplication(["algui", "-platform", "offscreen"])
    gc.disable()
    errors = []
    sys.excepthook = lambda *error: (sys.__excepthook__(*error), errors.append(error))
    for seed in seeds:
        window = Window(Store(State(example_pool(POOLS[0])), None if seed % 2 else 0), Home())
        window.resize(1024, 700)
        window.show()
        monkey = Monkey(window, seed, thorough=True)
        try:
            monkey.run(steps)
        except Exception:
            sys.excepthook(*sys.exc_info())
        print(f"seed {seed}: {len(monkey.log)} steps, ending in {monkey.log[-5:]}", flush=True)
        window.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
    return len(errors)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")})
        sys.exit(main(map(int, sys.argv[1].split(",")), int(sys.argv[2])))
