import gc
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from algui import InputError, Pool, Session
from algui.files.items import image_path
from algui.files.scripting import open_session, write_labels
from algui.files.tables.reading import read_pool
from algui.files.work.session_file import InUseError, SessionFile, in_use, load_state
from algui.session import edits, pool_edits
from algui.session.state import State
from tests.files.failures import full_disk

ROOT = Path(__file__).resolve().parents[2]
POINTS = [[0, 0], [1, 3], [2, 1], [4, 4], [5, 0], [6, 2]]


@pytest.fixture
def path(tmp_path):
    """Saved work with two answers and a skip."""
    path = tmp_path / "work.algui"
    with open_session(path, Session(Pool(POINTS))) as session:
        session.answer(0, False)
        session.answer(5, True)
        session.skip(2)
    return path


def said(state):
    return [(a.row, a.positive, a.time) for a in state.answers], state.skips, state.settings


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | environment, timeout=300)


def test_each_change_is_on_disk_when_its_call_returns(path):
    with open_session(path) as session:
        for change in (
            lambda: session.answer(3, True),
            lambda: session.answer(0, True),
            session.undo,
            session.undo,
            session.redo,
            lambda: session.configure(budget=9, prior="margin"),
            session.revisit,
        ):
            before = said(load_state(path))
            change()
            assert said(load_state(path)) == said(session._history.state) != before
    assert list(path.parent.iterdir()) == [path]


def test_a_skip_outlasts_reopening_and_can_be_revisited(path):
    with open_session(path) as session:
        while (row := session.next_query()) is not None:
            assert row != 2
            session.answer(row, row > 2)
        assert session.status == "undetermined"
        session.revisit()
        assert session.next_query() == 2


def test_edits_of_the_pool_are_saved(write, tmp_path):
    state = State(read_pool(write("id,x,y\na,1,2\nb,3,4\n")))
    with SessionFile.create(tmp_path / "work.algui", state) as file:
        state = pool_edits.erase_rows(pool_edits.add_rows(state, [[5, 6.5]]), [0])
        file.save(pool_edits.describe(state, classes=("né", "猫")))
    pool = load_state(tmp_path / "work.algui").pool
    np.testing.assert_array_equal(pool.coordinates, [[np.nan, np.nan], [3, 4], [5, 6.5]])
    assert list(pool.items.rows) == [("a", "1", "2"), ("b", "3", "4"), ("", "5.0", "6.5")]
    assert pool.about.classes == ("né", "猫")


@pytest.mark.parametrize("rows", [0, 1])
def test_the_smallest_pools_are_saved_and_exported(tmp_path, rows):
    SessionFile.create(tmp_path / "a.algui", State(Pool(np.zeros((rows, 2))))).close()
    with open_session(tmp_path / "a.algui") as session:
        write_labels(session, tmp_path / "out.csv")
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 1 + rows


def test_images_move_with_the_file(write, tmp_path):
    table = write("image,x\nshots/a.png,1\n", "old/data/table.csv")
    SessionFile.create(tmp_path / "old" / "work.algui", State(read_pool(table))).close()
    shutil.move(tmp_path / "old", tmp_path / "new")
    pool = load_state(tmp_path / "new" / "work.algui").pool
    assert image_path(pool, 0) == tmp_path / "new" / "data" / "shots" / "a.png"


def test_names_survive_under_an_ascii_locale(write, tmp_path):
    table = write("image,x,y\n猫.png,1,2\né.png,3,4\n", "données 写真/表.csv")
    write("meow", "données 写真/猫.png")
    state = pool_edits.describe(State(read_pool(table)), classes=("né", "猫"))
    work = "été #1.algui" if os.name == "nt" else "été #1?.algui"
    SessionFile.create(tmp_path / work, state).close()
    script = """
import sys, algui.files.items as i, algui.files.scripting as s
with s.open_session(sys.argv[1]) as session:
    session.answer(0, True)
    s.write_labels(session, sys.argv[2])
    print(i.image_path(session.pool, 0).read_text())
with s.open_session(sys.argv[3], session):
    pass
"""
    paths = [tmp_path / name for name in (work, "結果.csv", "copy.algui")]
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert python("-c", script, *paths, **plain).strip() == b"meow"
    assert paths[1].read_text("utf-8").splitlines()[1] == "猫.png,1,2,猫,asked"
    assert image_path(load_state(paths[2]).pool, 0) == table.parent / "猫.png"


def test_a_second_writer_is_refused_and_a_reader_is_not(path, tmp_path):
    names = [path]
    if os.name != "nt":  # There, a symbolic link needs special rights.
        names.append(tmp_path / "link.algui")
        names[1].symlink_to(path)
    with open_session(path) as first:
        for name in names:
            with pytest.raises(InUseError, match="open in another algui"):
                SessionFile.open(name)
        with pytest.raises(InUseError):
            SessionFile.create(path, State(Pool(POINTS)), overwrite=True)
        script = "import sys, algui.files.work.session_file as s; print(s.in_use(sys.argv[1]))"
        assert python("-c", script, path).strip() == b"True"
        first.answer(1, True)
        assert len(load_state(path).answers) == 3
    assert not in_use(path)


def test_other_work_is_neither_replaced_nor_resumed(path):
    before = path.read_bytes()
    with pytest.raises(InputError, match="exists already"):
        SessionFile.create(path, State(Pool(POINTS)))
    other = Session(Pool(POINTS[::-1]))
    with pytest.raises(InputError, match="other rows"), open_session(path, other):
        pass
    assert path.read_bytes() == before
    with open_session(path, Session(Pool(POINTS))) as session:
        assert session.answers == {0: False, 5: True}


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 99", "newer algui"),
        ("PRAGMA application_id = 0", "not a file of algui's"),
        ("UPDATE answers SET positive = 1", "damaged"),
        ("UPDATE answers SET row = 'x'", "damaged"),
        ("DELETE FROM skips", "damaged"),
        ("DELETE FROM parts WHERE name = 'settings'", "damaged"),
        ("DELETE FROM parts WHERE name = 'coordinates' AND piece = 1", "damaged"),
        ("UPDATE parts SET data = zeroblob(96) WHERE piece = 1", "damaged"),
        ("DROP TABLE answers", "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_alone(path, statement, message):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)
    before = path.read_bytes()
    with pytest.raises(InputError, match=f"work.algui.* {message}"):
        SessionFile.open(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_damage_anywhere_gives_a_message_or_the_true_run(path):
    whole, true, chance = path.read_bytes(), load_state(path), random.Random(0)
    used = [place for place, byte in enumerate(whole) if byte]
    copies = [whole[:length] for length in (0, 50, 100, 4096, len(whole) - 4096)]
    for place in chance.sample(used, 200):
        copies.append(whole[:place] + bytes([whole[place] ^ 0x15]) + whole[place + 1 :])
    refused = 0
    for copy in copies:
        path.write_bytes(copy)
        try:
            state = load_state(path)
        except InputError:
            refused += 1
        else:
            assert (said(state), state.pool.coordinates.tolist()) == (said(true), POINTS)
        assert path.read_bytes() == copy
    assert refused > 50


@pytest.mark.parametrize("limit", [0, 50_000])
def test_a_full_disk_is_told_and_the_next_save_catches_up(path, limit):
    with SessionFile.open(path) as file:
        before = file.state
        state = edits.answer(pool_edits.add_rows(before, np.ones((9_000, 2))), 1, True)
        with pytest.raises(InputError, match=r"the disk is full.*unharmed"), full_disk(limit):
            file.save(state)
        assert said(load_state(path)) == said(before)
        file.save(state := edits.answer(state, 3, True))
    assert (said(load_state(path)), len(load_state(path).pool)) == (said(state), 9_006)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl", "out.parquet", "out.algui"])
def test_a_full_disk_spares_the_file_that_was_to_be_replaced(write, name):
    target, session = write("earlier", name), Session(Pool(np.zeros((300, 2))))
    save = partial(write_labels, session, target)
    if name == "out.algui":
        save = partial(SessionFile.create, target, State(session.pool), overwrite=True)
    with pytest.raises(InputError, match=f"Cannot .*{name}"), full_disk(500):
        save()
    gc.collect()  # XlsxWriter leaves its scratch files open, which would fail some later test.
    assert list(target.parent.iterdir()) == [target]
    assert target.read_text() == "earlier"


def test_saving_to_a_deleted_file_is_not_silent(path):
    with open_session(path) as session:
        path.unlink()
        with pytest.raises(InputError, match="moved or deleted"):
            session.answer(1, True)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_hundred_kills_lose_no_acknowledged_answer(tmp_path):
    tally = json.loads(python("-m", "tests.files.kills", tmp_path, 100, OPENBLAS_NUM_THREADS="1"))
    assert tally["kills"] == 100
    assert tally["acknowledged"] > 0
    assert tally["inside a write"] > 0
    assert min(tally["notes"], tally["classes"], tally["added rows"]) > 0
