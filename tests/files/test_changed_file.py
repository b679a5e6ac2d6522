"""Open work meets second writers, replaced files and failed writes."""

import os
import shutil
import sqlite3
import tempfile
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from algui import InputError, Pool, Session, open_session
from algui.files.work import database
from algui.files.work.session_file import DamagedError, FileChangedError, SessionFile, load_state
from algui.session import edits
from algui.session.history import History
from algui.session.state import State
from tests.files.failures import full_disk, held, tamper

POOL = Pool([[n, n * n] for n in range(12)])
SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture(autouse=True)
def _short_wait(monkeypatch):
    assert database.WAIT_SECONDS <= 5
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.002)


@pytest.fixture
def path(tmp_path):
    SessionFile.create(tmp_path / "work.algui", edits.answer(State(POOL), 0, False)).close()
    return tmp_path / "work.algui"


def older_copy(path, backup):
    shutil.copyfile(backup, path)


def older_copy_by_renaming(path, backup):
    backup.replace(path)


def other_work_with_as_many_changes(path, backup):
    """SQLite's own count of changes cannot tell this file from the open one."""
    with SessionFile.open(backup) as file:
        file.save(edits.answer(file.state, 9, False))
    shutil.copyfile(backup, path)


def version_1(path, backup):
    shutil.copyfile(SAMPLES / "items-v1.algui", path)


def half_a_copy(path, backup):
    path.write_bytes(path.read_bytes()[:-4096])


def emptied(path, backup):
    path.write_bytes(b"")


def a_table(path, backup):
    path.write_text("x,y\n1,2\n" * 500)


def edited_by_hand(path, backup):
    tamper(path, "UPDATE answers SET row = 7 WHERE position = 0")
    os.utime(path, (1, 1))  # The clock may not have moved since the last save.


def a_writer_by_hard_link(path, backup):
    path.with_name("twin.algui").hardlink_to(path)
    with open_session(path.with_name("twin.algui")) as other:
        other.answer(9, True)


def a_writer_after_the_lock_is_deleted(path, backup):
    if os.name == "nt":
        pytest.skip("Windows does not delete a lock that is held")
    path.with_name(f".{path.name}.lock").unlink()
    with open_session(path) as other:
        other.answer(9, True)


@pytest.mark.parametrize(
    "change",
    [
        *(older_copy, older_copy_by_renaming, other_work_with_as_many_changes, version_1),
        *(half_a_copy, emptied, a_table, edited_by_hand),
        *(a_writer_by_hard_link, a_writer_after_the_lock_is_deleted),
    ],
)
def test_a_changed_file_is_left_alone_and_the_work_can_be_saved_elsewhere(path, change):
    backup = Path(shutil.copyfile(path, path.with_name("backup.algui")))
    with open_session(path) as session:
        session.answer(1, True)
        change(path, backup)
        found = path.read_bytes()
        for _ in range(2):
            with pytest.raises(FileChangedError, match="under another name"):
                session.answer(2, True)
    assert path.read_bytes() == found
    with open_session(path.with_name("kept.algui"), session):
        session.answer(3, True)
    assert load_state(path.with_name("kept.algui")).said == {0: 0, 1: 1, 3: 1}


def test_a_version_1_file_notices_other_settings(tmp_path):
    path = Path(shutil.copyfile(SAMPLES / "items-v1.algui", tmp_path / "work.algui"))
    with SessionFile.open(path) as file:
        shutil.copyfile(SAMPLES / "table-v1.algui", path)
        with pytest.raises(FileChangedError):
            file.save(edits.answer(file.state, 3, True))
    assert path.read_bytes() == (SAMPLES / "table-v1.algui").read_bytes()


def test_a_file_that_comes_back_unchanged_is_saved_to(path):
    with open_session(path) as session:
        Path(shutil.copyfile(path, path.with_name("synced"))).replace(path)
        session.answer(1, True)
    assert load_state(path).said == {0: 0, 1: 1}


def test_an_answer_that_raises_is_never_written(path):
    with open_session(path) as session:
        with held(path), pytest.raises(InputError, match="another program is holding it"):
            session.answer(1, True)
        assert session.answers == {0: False}
        session.answer(2, True)
    assert load_state(path).said == {0: 0, 2: 1}


def test_an_interruption_just_after_a_commit_is_not_taken_for_another_writer(path, monkeypatch):
    def interrupt(_):
        if len(load_state(path).answers) == 2:
            raise KeyboardInterrupt

    with open_session(path) as session:
        with monkeypatch.context() as patch:
            patch.setattr("algui.files.work.session_file._stamp", interrupt)
            with pytest.raises(KeyboardInterrupt):
                session.answer(1, True)
        session.answer(2, True)
    assert load_state(path).said == {0: 0, 2: 1}


def test_one_answer_writes_one_answer(tmp_path, monkeypatch):
    state = edits.answer_many(State(Pool([[n] for n in range(500)])), range(400), False)
    statements, connect = [], sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(statements.append)
        return connection

    with SessionFile.create(tmp_path / "work.algui", state) as file:
        monkeypatch.setattr(sqlite3, "connect", traced)
        file.save(edits.answer(state, 450, True))
    assert [s.split()[2] for s in statements if " INTO " in s] == ["answers", "parts"]
    assert sum(s.startswith("SELECT") for s in statements) == 1


@pytest.mark.parametrize("name", [r"\\server\share\a.algui", r"\\?\C:\my work\50% #1?.algui"])
def test_a_network_path_is_not_taken_for_a_host(name):
    parts = urlsplit(database.address(PureWindowsPath(name)))
    assert (parts.netloc, unquote(parts.path), parts.query) == ("", name, "mode=rw")


def test_an_unknown_sqlite_error_is_not_called_damage():
    explained = database.explained_sqlite("a.algui", "open")
    with pytest.raises(InputError, match="invalid uri") as raised, explained:
        sqlite3.connect("file://server/a.algui", uri=True)
    assert not isinstance(raised.value, DamagedError)
    assert "damaged" not in str(raised.value)


def test_saves_ask_macos_for_a_full_flush(path):
    with database.connected(path, 0) as connection:
        assert connection.execute("PRAGMA fullfsync").fetchone() == (1,)


class SavedWork(RuleBasedStateMachine):
    """Plain dictionaries model what was acknowledged, and what each file must hold."""

    def __init__(self):
        super().__init__()
        self.folder, self.on_disk = Path(tempfile.mkdtemp()), {}
        self.history, self.undo_stack, self.backup = History(State(POOL)), [{}], None
        self.session, self.file = Session._of(self.history), None
        self.history.listeners.append(lambda state: self.file.save(state))
        self.save_elsewhere()

    def save_elsewhere(self):
        if self.file:
            self.file.close()
        self.path = self.folder / f"{len(self.on_disk)}.algui"
        self.file = SessionFile.create(self.path, self.history.state)
        self.on_disk[self.path] = self.undo_stack[-1]

    def change(self, action, undo_stack):
        """Act as the window does: if the file has changed, go on in another one."""
        try:
            action()
        except FileChangedError:
            assert self.history.state.said == self.undo_stack[-1]
            self.save_elsewhere()
            action()
        else:
            assert self.on_disk[self.path] == self.undo_stack[-1], "It wrote over other work."
        self.undo_stack = undo_stack
        self.on_disk[self.path] = undo_stack[-1]

    def opposite(self, row):
        return 1 - self.undo_stack[-1].get(row, 0)

    @rule(row=st.integers(0, 11))
    def answer(self, row):
        label = self.opposite(row)
        said = self.undo_stack[-1] | {row: label}
        self.change(lambda: self.session.answer(row, label), [*self.undo_stack, said])

    @precondition(lambda self: len(self.undo_stack) > 1)
    @rule()
    def undo(self):
        self.change(self.session.undo, self.undo_stack[:-1])

    @rule(row=st.integers(0, 11))
    def second_writer(self, row):
        twin = self.folder / "twin.algui"
        twin.hardlink_to(self.path)
        with open_session(twin) as other:
            other.answer(row, label := 1 - self.on_disk[self.path].get(row, 0))
        twin.unlink()
        self.on_disk[self.path] = self.on_disk[self.path] | {row: label}

    @rule()
    def back_up(self):
        self.backup = self.path.read_bytes(), self.on_disk[self.path]

    @precondition(lambda self: self.backup)
    @rule(rename=st.booleans())
    def restore(self, rename):
        (place := self.folder / "incoming" if rename else self.path).write_bytes(self.backup[0])
        place.replace(self.path)
        self.on_disk[self.path] = self.backup[1]

    @rule(row=st.integers(0, 11), limit=st.sampled_from([None, 0, 600, 9_000]))
    def failed_write(self, row, limit):
        obstacle = held(self.path) if limit is None or os.name == "nt" else full_disk(limit)
        with pytest.raises(InputError), obstacle:
            self.session.answer(row, self.opposite(row))

    @invariant()
    def nothing_is_lost(self):
        assert self.history.state.said == self.undo_stack[-1]
        assert load_state(self.path).said == self.on_disk[self.path]

    def teardown(self):
        self.file.close()
        found = {path: load_state(path).said for path in self.on_disk}
        shutil.rmtree(self.folder)
        assert found == self.on_disk


TestSavedWork = SavedWork.TestCase
TestSavedWork.settings = settings(max_examples=12, stateful_step_count=25)
