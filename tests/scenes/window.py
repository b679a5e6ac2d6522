"""The pictures of the README and of docs/window.md."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from algui import read_pool
from algui.gui.shell.settings_dialog import SettingsDialog
from algui.lab.examples import example_pool
from algui.lab.targets import Target, line_target
from algui.session.classes import with_hints
from algui.session.settings import Settings
from algui.session.state import State
from tests.scenes._tickets import PROBLEMS, write_tickets

_MOVIE_SIZE = 1024, 640


def _pool_and_line(spec):
    pool = example_pool(spec)
    return pool, line_target(pool, (-1, -0.45), (1, 0.55))


def window(studio):
    pool, line = _pool_and_line("square,m=60,seed=3")
    return studio.window(pool, answers=6, oracle=line, panels=["labelings"])


def window_finished(studio):
    pool, line = _pool_and_line("clusters,m=200,k=5,spread=0.25,seed=2")
    return studio.window(pool, answers=None, oracle=line, dark=True, size=(1120, 700))


def desk(studio):
    with tempfile.TemporaryDirectory() as folder:
        truth = Target(np.array(write_tickets(table := Path(folder, "tickets.csv")), np.int8))
        pool = read_pool(table, columns=["text"])
    state = with_hints(State(pool, Settings(classes=tuple(PROBLEMS), accuracy=0.95)))
    shown = studio.window(state, answers=23, oracle=truth, size=(1280, 720))
    shown.status.person.hide()  # It would show the login name of whoever makes the picture.
    return shown


def window_settings(studio):
    shown = studio.window("square")
    shown.trigger("run.settings")
    return shown.findChild(SettingsDialog)


def run(studio):
    pool, line = _pool_and_line("square,m=100,seed=1")
    shown = studio.window(pool, size=_MOVIE_SIZE)
    frames = [studio.picture(shown)]
    while question := shown.store.view.question.value:
        shown.store.answer(line(shown.store.state, question.row))
        frames.append(studio.picture(shown))
    # With one palette for all frames, each stores only what has changed.
    sheet = Image.new("RGB", (_MOVIE_SIZE[0], 3 * _MOVIE_SIZE[1]))
    for place, frame in enumerate((frames[0], frames[len(frames) // 2], frames[-1])):
        sheet.paste(frame, (0, place * _MOVIE_SIZE[1]))
    palette = sheet.quantize(255)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    times = [1400, *[800] * (len(rest) - 1), 4000]
    first.save(studio.folder / "run.gif", save_all=True, append_images=rest, duration=times, loop=0)
