"""Kills a process that saves a run, at random moments, and checks the file after each kill.

``python -m tests.files.kills FOLDER COUNT``. It forks, so it runs in a process of its own.
"""

import json
import os
import random
import signal
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path

import numpy as np

from algui import Pool
from algui.files.work.session_file import SessionFile
from algui.session import classes, edits, pool_edits
from algui.session.state import State

ROWS = 2_000
KILLS_PER_FILE = 5


def step(state, number):
    """Mostly answers, some changed; also skips, undos, notes, classes, and moved or added rows."""
    row = number * 37 % 101
    if number % 13 == 2 and state.answers:
        return edits.annotate(state, state.answers[0].row, f"Note {number}")
    if number % 13 == 5:
        return classes.add_class(state, f"Class {number}")
    if number % 13 == 8:
        return pool_edits.add_rows(state, [[number, -1]])
    if number % 7 == 6:
        return edits.skip(state, ROWS - 1 - number % ROWS)
    if number % 11 == 10:
        return edits.rewind(state, len(state.answers) - 1)
    if number % 5 == 4:
        return pool_edits.move_rows(state, [row], [[number, 0.5]])
    return edits.answer(state, row, number % len(state.classes))


def content(state):
    return state.answers, state.skips, state.classes, state.pool.coordinates.tobytes()


def notes(state):
    return {answer.note for answer in state.answers if answer.note}


def work(path, state, first, pipe):
    """Send a byte once the file is open, and one more after each step is saved."""
    file = SessionFile.open(path) if path.exists() else SessionFile.create(path, state)
    for number in count(first):
        os.write(pipe, b".")
        file.save(step(file.state, number))


def acknowledged_before_kill(path, state, first, awaited, seconds):
    """Kill so many seconds after so many signs, and count all the signs that were sent."""
    reader, writer = os.pipe()
    child = os.fork()
    if not child:
        try:
            work(path, state, first, writer)
        finally:
            os._exit(1)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        signs = pipe.read(awaited)
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        return len(signs + pipe.read())


def main(folder, kills):
    chance, tally = random.Random(0), Counter()
    start = State(Pool(np.random.default_rng(0).random((ROWS, 2))))
    # This spares the children an import, and tells how long writing takes on this disk.
    with SessionFile.create(folder / "warm.algui", start) as file:
        began = time.monotonic()
        for number in range(6):
            file.save(step(file.state, number))
        three_saves = (time.monotonic() - began) / 2
    for kill in range(kills):
        path = folder / f"{kill // KILLS_PER_FILE}.algui"
        if not path.exists():
            state, done = start, 0
        # A file's first kill may fall while it is being created.
        awaited, seconds = kill % KILLS_PER_FILE, chance.uniform(0, three_saves)
        signs = acknowledged_before_kill(path, state, done, awaited, seconds)
        tally["kills"] += 1
        if not path.exists():
            assert not signs
            continue
        for _ in range(signs - 1):
            before, state, done = state, step(state, done), done + 1
            tally["acknowledged"] += 1
            tally["classes"] += len(state.classes) > len(before.classes)
            tally["added rows"] += len(state.pool) > len(before.pool)
            tally["notes"] += bool(notes(state) - notes(before))
        tally["inside a write"] += Path(f"{path}-journal").exists()
        with SessionFile.open(path) as file:
            if content(file.state) != content(state):  # The step under way may have arrived too.
                state, done = step(state, done), done + 1
            assert content(file.state) == content(state), f"Kill {kill} lost work."
    print(json.dumps(tally))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
