"""The commands that change open work from a file: add rows, merge, and find moved pictures."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt

from algui.errors import InputError
from algui.files.more_rows import add_rows_from
from algui.files.moved_pictures import with_pictures_in
from algui.files.tables.reading import SUFFIXES
from algui.files.work.session_file import SUFFIX, load_state
from algui.gui.shell.documents.task import FileTask, options_belong_to
from algui.pools.pool import Pool
from algui.session.merge import merge_answers
from algui.session.state import State
from algui.views.merging import merge_summary, rows_added
from algui.workers import Reporter

_Change = Callable[[State], tuple[State, str]]
"""Returns the edited state and a message. It runs after the slow reading is done, on the latest
state, so that answers given meanwhile are kept."""


class Changing(FileTask):
    """The commands that change open work from a file. Each is one undo step."""

    def add_file(self) -> None:
        ask = partial(self.ask_source, "Choose the rows to add", "Tables and texts", SUFFIXES)
        self.with_models(partial(ask, self._add))

    def add_folder(self) -> None:
        self.with_models(partial(self.ask_folder, "Choose the pictures to add", self._add))

    def merge(self) -> None:
        self.ask_source("Choose your colleague's copy", "algui work", [SUFFIX], self._merge)

    def locate(self) -> None:
        self.ask_folder("Choose the folder that now holds the pictures", self._locate)

    def _add(self, path: Path) -> None:
        def read(report: Reporter) -> _Change:
            with options_belong_to("add"):
                grown, notes = add_rows_from(self.state, path, progress=report)

            def change(state: State) -> tuple[State, str]:
                after = self._with_pool(state, grown.pool)
                if after.pool is not state.pool:
                    after = replace(after, round=None)
                return after, " ".join([rows_added(state, after), *notes])

            return change

        self.in_background("Adding the rows…", read, self._apply)

    def _merge(self, path: Path) -> None:
        def change(theirs: State, state: State) -> tuple[State, str]:
            merged = merge_answers(state, theirs, path.name)
            return merged.state, merge_summary(merged)

        if self.documents.current.is_at(path):
            self.store.warn(f"{path.name} is the open work itself. Choose your colleague's copy.")
        else:
            self.in_background("Merging…", lambda _: partial(change, load_state(path)), self._apply)

    def _locate(self, folder: Path) -> None:
        def look(report: Reporter) -> _Change:
            pool, missing = with_pictures_in(self.state.pool, folder, report)
            text = f"The pictures are now read from {folder}."
            text += f" Still missing: {missing:,}." * bool(missing)
            return lambda state: (self._with_pool(state, pool), text)

        self.in_background("Looking for the pictures…", look, self._apply)

    def _with_pool(self, state: State, pool: Pool) -> State:
        if state.pool is not self.state.pool:
            raise InputError("The rows changed meanwhile, so that step was not made. Try it again.")
        return replace(state, pool=pool)

    def _apply(self, change: _Change) -> None:
        store, made = self.store, list[tuple[State, str]]()
        disagreements = store.state.disagreements

        def edit(state: State) -> State:
            made.append(change(state))
            return made[0][0]

        def tell_if_saved() -> None:
            after, text = made[0]
            if store.state == after:
                self.documents.tell(text)
                if after.disagreements != disagreements:
                    store.view.panel_requested.emit("disagreements")

        if not store.apply(edit):
            return
        if store.busy.value:
            store.changed.connect(tell_if_saved, Qt.ConnectionType.SingleShotConnection)
        else:
            tell_if_saved()
