import csv
import random
import shutil
from pathlib import Path

import pytest

from algui import InputError, read_pool
from algui.files.work import rescue as rescue_module
from algui.files.work.rescue import rescue
from algui.files.work.session_file import DamagedError, SessionFile, load_state
from algui.session import edits
from algui.session.settings import Settings
from algui.session.state import State
from tests.files.failures import tamper
from tests.files.states import everything, rich_state

SAMPLES = Path(__file__).parent / "samples"
SAID = {row: row % 3 for row in range(300)}


@pytest.fixture(autouse=True)
def _short_search(monkeypatch):
    monkeypatch.setattr(rescue_module, "_LONGEST_GAP", 300)


@pytest.fixture
def table(write):
    return write("id,x,y\n" + "".join(f"r{n},{n},{n % 7}\n" for n in range(400)))


@pytest.fixture
def path(table):
    state = State(read_pool(table), Settings(classes=("a", "b", "c")))
    for label in range(3):
        state = edits.answer_many(state, range(label, 300, 3), label)
    SessionFile.create(table.with_name("work.algui"), edits.annotate(state, 1, "Odd.")).close()
    return table.with_name("work.algui")


def rescued_from(path, **options):
    before = path.read_bytes()
    with pytest.raises(DamagedError, match="algui rescue"):
        load_state(path)
    rescued = rescue(path, **options)
    assert path.read_bytes() == before
    return rescued


@pytest.mark.parametrize(
    ("statement", "lost", "told"),
    [
        ("UPDATE parts SET checksum = 0 WHERE name = 'seal'", [], "look through"),
        ("UPDATE answers SET label = 2 WHERE row IN (3, 4)", [3, 4], "Could not read 2 more"),
        ("DELETE FROM answers WHERE row = 7", [7], "Could not read 1 more"),
        ("DROP TABLE skips", [], "which rows were skipped"),
        ("DELETE FROM parts WHERE name = 'about'", [], "description"),
        ("DELETE FROM parts WHERE name = 'settings'", [], "the settings"),
        ("UPDATE parts SET checksum = 0 WHERE name = 'items'", [], "cells"),
    ],
)
def test_the_readable_answers_go_into_a_new_file(path, statement, lost, told):
    tamper(path, statement)
    rescued = rescued_from(path)
    state = load_state(path.with_name("work-rescued.algui"))
    assert state.said == {row: label for row, label in SAID.items() if row not in lost}
    assert [answer.note for answer in state.answers if answer.note] == ["Odd."]
    assert len(state.classes) == 3
    assert str(rescued).startswith(f"Rescued {300 - len(lost)} answers into {rescued.path}.")
    assert told in str(rescued)


def test_without_its_rows_work_gives_a_list_or_takes_them_from_the_table(path, table):
    tamper(path, "UPDATE parts SET checksum = 0 WHERE name = 'coordinates'")
    listed = rescued_from(path)
    assert (listed.resumable, "--pool" in str(listed)) == (False, True)
    rows = csv.DictReader(listed.path.read_text().splitlines())
    assert {int(row["row"]): "abc".index(row["algui_label"]) for row in rows} == SAID
    assert load_state(rescue(path, pool=read_pool(table)).path).said == SAID


def test_a_damaged_header_costs_nothing(tmp_path):
    state, path = rich_state(load_state(SAMPLES / "items-v1.algui")), tmp_path / "a.algui"
    SessionFile.create(path, state).close()
    path.write_bytes(bytes(100) + path.read_bytes()[100:])
    rescued = rescued_from(path)
    assert (everything(load_state(rescued.path)), rescued.notes) == (everything(state), ())


def test_a_damaged_header_costs_version_2_no_certificate(tmp_path):
    sample, path = SAMPLES / "certified-v2.algui", tmp_path / "a.algui"
    path.write_bytes(bytes(100) + sample.read_bytes()[100:])
    rescued = rescued_from(path)
    certificate = load_state(rescued.path).outcome.certificate
    assert (certificate, rescued.notes) == (load_state(sample).outcome.certificate, ())


def test_version_1_work_that_a_restored_backup_broke(tmp_path):
    path = Path(shutil.copyfile(SAMPLES / "items-v1.algui", tmp_path / "a.algui"))
    tamper(path, "INSERT INTO answers VALUES (9, 3, 1, 1.8e9, 0, 0, 0), (10, 'x', 1, 0, 0, 0, 0)")
    assert load_state(rescued_from(path).path).said == {0: 0, 4: 1, 2: 0, 3: 1, 5: 1}


def test_no_damage_gives_a_wrong_answer(path):
    whole, chance = path.read_bytes(), random.Random(0)
    pages = range(4096, len(whole), 4096)
    copies = [whole[:start] for start in pages[1::2]]
    copies += [whole[:start] + chance.randbytes(4096) + whole[start + 4096 :] for start in pages]
    partly = 0
    for copy in copies:
        path.write_bytes(copy)
        try:
            rescued = rescue(path)
        except InputError as error:
            assert "Nothing can be read" in str(error)  # noqa: PT017
            continue
        if rescued.resumable:
            assert load_state(rescued.path).said.items() <= SAID.items()
        partly += 150 < rescued.answers < 300
    assert partly >= 3


def test_nothing_is_overwritten_and_other_files_are_refused(path, table):
    assert [rescue(path).path.name for _ in "12"] == ["work-rescued.algui", "work-rescued-2.algui"]
    with pytest.raises(InputError, match="it is the input"):
        rescue(path, path)
    with pytest.raises(InputError, match="exists already"):
        rescue(path, path.with_name("work-rescued.algui"))
    with pytest.raises(InputError, match="Nothing can be read"):
        rescue(table)
    with pytest.raises(InputError, match="Cannot read"):
        rescue(path.with_name("absent.algui"))
