"""The whole program on an X server of its own, with real keys and clicks."""

import csv
import json
import math
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue

import pytest

from algui.files.work.session_file import SessionFile, in_use, load_state
from algui.gui.shell.documents.user_folder import Home
from tests.gui.tickets import tickets

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop:
    def __init__(self, stack, arguments):
        screen = "-displayfd", "1", "-screen", "0", "1100x760x24", "-nolisten", "tcp"
        server = stack.enter_context(running("Xvfb", *screen, stderr=subprocess.DEVNULL))
        display = f":{server.stdout.readline().strip()}"
        self._env = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        command = sys.executable, "-m", "tests.gui.watched", *map(str, arguments)
        root = Path(__file__).parents[2]
        self.program = stack.enter_context(running(*command, env=self._env, cwd=root))
        self._lines, self.view = SimpleQueue(), None
        threading.Thread(target=lambda: [*map(self._lines.put, self.program.stdout)]).start()
        self.until(lambda view: True)
        self.do("windowfocus", "--sync", self.view["id"])
        self.until(lambda view: view["active"])

    def until(self, holds):
        while not (self.view and self.view["ready"] and holds(self.view)):
            try:
                self.view = json.loads(self._lines.get(timeout=45))
            except Empty:
                pytest.fail(f"The window stays at {self.view}")

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._env, check=True, timeout=60)

    def click(self, box, across=0.5, down=0.5):
        x, y, width, height = box
        self.do("mousemove", round(x + across * width), round(y + down * height), "click", 1)

    def answer_all(self, truth, give):
        while (row := self.view["row"]) is not None:
            wanted = self.view["answers"] + 1
            give(truth(row))
            self.until(lambda view, wanted=wanted: view["answers"] >= wanted)
            assert self.view["answers"] == wanted

    def enter(self, text):
        self.do("type", text)
        self.do("key", "Return")

    def key(self, positive):
        self.do("key", "p" if positive else "n")


@pytest.fixture
def desktop():
    with ExitStack() as stack:
        yield lambda *arguments: Desktop(stack, arguments)


def test_penguins_are_labeled_to_the_end_with_keys(desktop, shared_data, tmp_path):
    table, work = shared_data / "penguins.csv", tmp_path / "birds.algui"
    with table.open() as file:
        birds = list(csv.DictReader(file))
    truth = [-1 if b["bill_depth_mm"] == "NA" else int(b["species"] == "Gentoo") for b in birds]
    screen = desktop(
        "open", table, "--columns", "bill_depth_mm,flipper_length_mm", "--session", work
    )
    held = "p" if truth[screen.view["row"]] else "n"
    screen.do("keydown", held, "sleep", 1.5, "keyup", held, "sleep", 0.2)
    screen.until(lambda view: view["answers"])
    assert len(load_state(work).answers) == 1
    right, wrong = "pn" if truth[screen.view["row"]] else "np"
    screen.program.send_signal(signal.SIGSTOP)  # Both keys come before the next question does.
    screen.do("key", right, wrong, "sleep", 0.1)
    screen.program.send_signal(signal.SIGCONT)
    screen.until(lambda view: view["answers"] > 1)
    screen.answer_all(truth.__getitem__, screen.key)
    assert screen.view["answers"] <= 20
    screen.program.kill()
    screen.program.wait()
    assert load_state(work).outcome.labels.tolist() == truth
    assert not in_use(work)


def test_a_drawn_pool_is_labeled_on_the_plane_and_on_the_circle(desktop):
    screen = desktop()
    assert screen.view["row"] is not None

    def press_button(positive):
        time.sleep(0.45)  # Any sooner, it would be a double click.
        screen.click(screen.view["buttons"][positive])

    for shape, give in (("plane", screen.key), ("circle", press_button)):
        screen.do("key", "ctrl+n")
        screen.until(lambda view: not view["points"])
        if shape == "circle":
            screen.click(screen.view["circle"])
            screen.until(lambda view: view["shape"] == "circle")
        for count in range(1, 8):
            reach, angle = 0.2 + 0.02 * count, 0.9 * count
            spot = 0.53 + reach * math.cos(angle), 0.5 + reach * math.sin(angle)
            screen.click(screen.view["canvas"], *spot)
            screen.until(lambda view, count=count: len(view["points"]) == count)
        points = screen.view["points"]
        on_circle = [math.hypot(*point) == pytest.approx(1, abs=1e-6) for point in points]
        assert on_circle == [shape == "circle"] * 7
        truth = [int(y > x) for x, y in points]
        assert 0 < sum(truth) < 7
        screen.answer_all(truth.__getitem__, give)
        assert screen.view["labels"] == truth
    screen.program.send_signal(signal.SIGINT)
    assert screen.program.wait(60) == 0
    assert load_state(Home().autosaves()[0].path).outcome.labels.tolist() == truth


def test_the_desk_takes_keys_searches_and_clicks_and_a_kill_loses_nothing(desktop, tmp_path):
    work = tmp_path / "tickets.algui"
    SessionFile.create(work, tickets()).close()
    screen, said = desktop("open", work), []

    def expect(name):
        said.append(name)
        screen.until(lambda view: view["answers"] >= len(said))
        assert screen.view["said"] == said

    screen.do("keydown", "2", "sleep", 1.2, "keyup", "2", "sleep", 0.2)
    expect("bug")
    screen.enter("/deli")
    expect("delivery")
    screen.enter("Spam 2")
    expect("Spam 2")
    screen.click(screen.view["buttons"][0])
    expect("billing")
    screen.do("key", "ctrl+z")
    said.pop()
    screen.until(lambda view: view["answers"] == len(said))
    screen.do("key", "F2")
    screen.enter("see page 1")
    screen.do("key", "4")
    expect("Spam 2")
    screen.program.kill()
    screen.program.wait()
    saved = load_state(work)
    assert [saved.classes[answer.label] for answer in saved.answers] == said
    assert saved.answers[-1].note == "see page 1"
