"""Version 1 of the session file is for good. ``samples/`` holds real files, never to be remade."""

import datetime
import json
import shutil
import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from algui import InputError
from algui.files.items import image_path
from algui.files.work.session_file import SessionFile, load_state
from algui.pools.pool import About, Shape
from algui.session import edits
from algui.session.answer import Answer
from algui.session.settings import Settings

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(SAMPLES, tmp_path / "samples"))


def content(path):
    """Everything that a file holds, with its JSON parsed."""

    def parsed(data):
        return json.loads(data) if data[:2] in (b'{"', b"[[") else data

    with closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT name, piece, data FROM parts")
        found = {(name, piece): parsed(data) for name, piece, data in rows}
        for table in ("answers", "skips", "pragma_user_version", "pragma_application_id"):
            found[table] = database.execute(f"SELECT * FROM {table}").fetchall()
    return found


def test_a_version_1_file_of_items_opens_whole(folder):
    state = load_state(folder / "items-v1.algui")
    pool, items = state.pool, state.pool.items
    assert state.answers == (
        Answer(0, False, confirmed=True),
        Answer(4, True),
        Answer(2, False, exception=True),
    )
    assert [answer.time for answer in state.answers] == [1.7e9, 1.7e9 + 0.5, 0]
    assert (state.skips, state.spot_checks) == ({3}, (Answer(5, True),))
    assert state.settings == Settings(
        hypotheses="linear", prior="margin", error_rate=0.1, budget=30, confidence=0.99, seed=7
    )
    assert pool.about == About(
        name="données.xlsx",
        note="A note.",
        shape=Shape.PLANE,
        classes=("né", "猫"),
        prior="volume",
        source=folder / "data" / "données.xlsx",
    )
    assert pool.columns == ("x", "y")
    np.testing.assert_array_equal(
        pool.coordinates, [[0.1, 2], [np.nan, 1], [3, -4], [2, 2], [5, 1e-7], [6, 0]]
    )
    assert items.header == ("id", "text", "image", "known", "x", "y", "other")
    assert items.rows[0][:6] == ("007", "=1+1\nZoë", "shots/0.png", "", "0,1", 2)
    assert [row[6] for row in items.rows] == [
        True,
        1.5,
        datetime.date(2024, 2, 1),
        datetime.datetime(2024, 2, 1, 12, 30),
        datetime.time(12, 30),
        datetime.timedelta(days=1, seconds=2),
    ]
    roles = (items.id_column, items.text_column, items.image_column, items.label_column)
    assert (roles, items.features) == ((0, 1, 2, 3), (4, 5))
    assert (items.delimiter, items.decimal_mark) == (";", ",")
    assert image_path(pool, 0) == folder / "data" / "shots" / "0.png"
    assert items.pictures.tolist() == np.arange(36).reshape(6, 2, 3).tolist()
    assert state.outcome.query == 5


def test_a_version_1_file_of_hypotheses_opens_whole(folder):
    state = load_state(folder / "table-v1.algui")
    table = state.pool.table
    assert table.matrix.astype(int).tolist() == [[0, 0, 1], [0, 1, 1], [1, 1, 1]]
    assert (table.weights.tolist(), table.names) == ([2, 1, 10**20], ("h1", "h2", "h3"))
    assert state.settings == Settings(prior=(Fraction(1, 3), 1, 2), within=0)
    assert state.outcome.labels.tolist() == [0, -1, 1]


@pytest.mark.parametrize("name", ["items-v1.algui", "table-v1.algui"])
def test_what_is_written_today_is_still_version_1(folder, name):
    """If this fails, the format has changed: raise its version, and keep reading the old one."""
    SessionFile.create(folder / "new.algui", load_state(folder / name)).close()
    assert content(folder / "new.algui") == content(folder / name)


def test_work_goes_on_in_a_version_1_file(folder):
    with SessionFile.open(folder / "items-v1.algui") as file:
        file.save(edits.answer(file.state, 3, True))
    assert [a.row for a in load_state(folder / "items-v1.algui").answers] == [0, 4, 2, 3]


def test_an_unknown_strategy_points_to_a_newer_release(folder):
    state = load_state(folder / "table-v1.algui")
    object.__setattr__(state.settings, "strategy", "psychic")
    SessionFile.create(folder / "new.algui", state).close()
    with pytest.raises(InputError, match=r"newer algui.*'psychic'"):
        load_state(folder / "new.algui")
