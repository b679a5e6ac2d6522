"""Every released version of the file stays readable. The files in ``samples/`` are never remade."""

import datetime
import inspect
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import fields, replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from algui import InputError, Pool, open_session, write_labels
from algui.files.items import image_path
from algui.files.work import contents, schema
from algui.files.work.session_file import SessionFile, load_state
from algui.pools.encoding import coordinates_like
from algui.pools.items import Items
from algui.pools.labelings import Table
from algui.pools.pool import About, Shape
from algui.session import edits
from algui.session.answer import Answer
from algui.session.round import Round
from algui.session.settings import Settings
from algui.session.state import State
from tests.files.states import encoded_pool, everything, rich_state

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
def test_only_a_change_migrates_version_1(folder, name):
    path, before = folder / name, (folder / name).read_bytes()
    with open_session(path) as session:
        write_labels(session, folder / "out.csv")
    with SessionFile.open(path) as file:
        file.save(replace(file.state, settings=replace(file.state.settings)))
        assert path.read_bytes() == before
        file.save(state := edits.configure(file.state, budget=77))
    SessionFile.create(folder / "new.algui", state).close()
    assert content(path) == content(folder / "new.algui")
    assert content(path)["pragma_user_version"] == [(schema.VERSION,)]
    assert everything(load_state(path)) == everything(state)


def test_a_migration_that_fails_leaves_version_1(folder, monkeypatch):
    path, before = folder / "items-v1.algui", (folder / "items-v1.algui").read_bytes()
    with SessionFile.open(path) as file:
        with monkeypatch.context() as patch:
            patch.setattr(contents, "put_part", lambda *_: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                file.save(edits.answer(file.state, 3, True))
        assert path.read_bytes() == before
        file.save(edits.answer(file.state, 3, False))
    assert load_state(path).said[3] == 0


def test_version_1_tells_imported_answers_by_their_time(folder):
    origins = [answer.origin for answer in load_state(folder / "items-v1.algui").answers]
    assert origins == ["person", "person", "import"]


@pytest.mark.parametrize(
    ("kind", "holder", "elsewhere", "added"),
    [
        ("settings", Settings, "", ""),
        ("answer", Answer, "", "position positive spot_check"),
        ("disagreement", Answer, "", ""),
        ("about", About, "", "columns notes"),
        ("items", Items, "rows pictures", "counts"),
        ("table", Table, "matrix", ""),
        ("round", Round, "frozen", ""),
        ("run", State, "pool settings answers skips spot_checks spent hints", "rounds"),
    ],
)
def test_the_schema_names_every_field(kind, holder, elsewhere, added):
    """If this fails, a new field would not be saved. See algui/files/work/schema.py."""
    own = {field.name for field in fields(holder)}
    assert own - set(elsewhere.split()) == set(schema.FIELDS[kind]) - set(added.split())


def test_every_part_of_a_pool_is_stored():
    stored = {"points", "columns", "about", "items", "table", "encoding", "notes"}
    assert set(inspect.signature(Pool).parameters) == stored


def test_all_of_a_state_is_saved_and_each_change_to_it(folder):
    plain = load_state(folder / "items-v1.algui")
    rich, path = rich_state(plain), folder / "new.algui"
    with SessionFile.create(path, rich) as file:
        assert everything(load_state(path)) == everything(rich)
        renamed = (replace(rich.answers[0], by="Another name"), *rich.answers[1:])
        changes = [{"answers": renamed}, {"round": None}, {"round": None, "spent": rich.spent[:1]}]
        changes += [{name: ()} for name in ("hints", "keys", "disagreements", "spot_checks")]
        changes += [{"answers": rich.answers + rich.spot_checks, "spot_checks": ()}]
        changes += [{"answers": rich.answers[1:]}, vars(replace(plain))]
        for change in changes:
            for state in (replace(rich, **change), rich):
                file.save(state)
                assert everything(load_state(path)) == everything(state)


def test_an_encoded_pool_keeps_its_encoding(tmp_path):
    """Every field is compared, so this fails if ``Encoding`` gains one that is not saved."""
    pool = encoded_pool()
    SessionFile.create(tmp_path / "a.algui", State(pool)).close()
    saved = load_state(tmp_path / "a.algui").pool
    assert everything(saved) == everything(pool)
    assert {field.name for field in fields(pool.encoding.parts[0])} == set(
        pool.encoding.to_plain()[0]["parts"][0]
    )
    np.testing.assert_allclose(coordinates_like(saved, pool.items), pool.coordinates, atol=1e-6)


def test_a_strategy_of_ones_own_is_not_stored(folder):
    state = edits.configure(load_state(folder / "table-v1.algui"), strategy=lambda view: 0)
    SessionFile.create(folder / "new.algui", state).close()
    assert load_state(folder / "new.algui").settings.strategy == "greedy"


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
