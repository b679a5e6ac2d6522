"""From a POOL argument and its options to a state."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from operator import eq, itemgetter
from pathlib import Path
from typing import Any

from algui.cli.output import progress_bar, say
from algui.errors import InputError
from algui.files.messages import blamed
from algui.files.tables.features import learned_from
from algui.files.tables.hypotheses import read_weights
from algui.files.tables.labels import known_classes
from algui.files.tables.npy import is_npy
from algui.files.tables.options import Layout, Roles
from algui.files.tables.reading import plan, read_input
from algui.files.tables.sheet import read_sheet
from algui.files.work.session_file import check_same_pool, is_session_file, load_state
from algui.lab.examples import example_pool, is_example
from algui.lab.targets import Target
from algui.pools.pool import About, Pool
from algui.session import edits, pool_edits
from algui.session.answer import Origin
from algui.session.classes import with_hints
from algui.session.settings import SMOOTH, Settings
from algui.session.state import State


@dataclass(frozen=True, kw_only=True)
class PoolArgument:
    """A POOL argument, with all that was said of how to read it and how to run it."""

    name: str
    roles: Roles = field(default_factory=Roles)
    layout: Layout = field(default_factory=Layout)
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Only those that were given, so that saved work keeps its others."""
    items: Path | None = None
    weights: Path | None = None
    oracle: str | None = None

    @classmethod
    def take(cls, options: dict[str, Any]) -> "PoolArgument":
        """Remove what belongs here from a command's options."""

        def given(kind: type) -> dict[str, Any]:
            taken = {part.name: options.pop(part.name, None) for part in fields(kind)}
            return {name: value for name, value in taken.items() if value is not None}

        roles, layout, settings = given(Roles), given(Layout), given(Settings)
        source = cls(roles=Roles(**roles), layout=Layout(**layout), settings=settings, **given(cls))
        source._check()
        return source

    def _check(self) -> None:
        Settings(**self.settings)
        if self.weights and "prior" in self.settings:
            raise InputError("--weights is a prior of its own. Give either it or --prior.")

    @property
    def saved(self) -> Path | None:
        """The file, if it holds saved work."""
        return Path(self.name) if not is_example(self.name) and is_session_file(self.name) else None

    @property
    def inputs(self) -> list[Path]:
        """The files that no output may replace."""
        own = None if is_example(self.name) else Path(self.name)
        return [path for path in (own, self.items, self.weights) if path]

    def load(self) -> State:
        """The pool with any answers that it brings, under settings that suit it."""
        return self.configured(self._read())

    def resume(self, saved: State, path: Path) -> State:
        """Saved work under the given settings, once it has proved to be of this pool."""
        if self.saved:
            self._refuse_reading_options("saved work")
        elif saved.pool.encoding is None or is_example(self.name) or is_npy(self.name):
            check_same_pool(saved.pool, self._as_saved(saved)._read().pool, path)
        elif not self._as_saved(saved)._has_cells_of(saved.pool):
            raise InputError(
                f"{path} holds work on other rows, or with other features "
                f"({saved.pool.encoding.summary}). Open it alone to go on with that, or choose "
                "another name. To give it new rows, use algui add."
            )
        return self.configured(saved)

    def configured(self, state: State) -> State:
        """The state with the given settings and class names."""
        state = edits.configure(state, **{**self._outdated(state), **self.settings})
        if self.weights:
            state = edits.configure(state, prior=read_weights(self.weights))
        with blamed(self.name):
            state = with_hints(self._with_classes(state))
            _ = state.first_learner
        return state

    def _outdated(self, state: State) -> dict[str, Any]:
        """Changes that clear the saved settings which conflict with the given ones.

        A saved budget, say, would stop a run short of a new --accuracy, and no option unsets it.
        """
        changes: dict[str, Any] = {}
        if "accuracy" in self.settings and state.settings.accuracy is None:
            changes |= edits.WITHOUT_LIMITS
        after = replace(state, settings=replace(state.settings, **{**changes, **self.settings}))
        if after.hypotheses == SMOOTH != state.hypotheses:
            changes |= edits.WITHOUT_A_LINE
        return changes

    def _with_classes(self, state: State) -> State:
        names, positive = self.roles.classes, self.roles.positive
        if names is None and self.oracle is not None:
            if positive is None and not state.answers and state.classes == About().classes:
                names, _ = known_classes(state.pool, self.oracle, self.roles)
            elif len(state.classes) == 2 and positive == state.classes[0] and not state.answers:
                # The oracle turns the pool's own classes round, so their names would lie.
                return pool_edits.describe(state, classes=About().classes)
        if names in (None, state.classes):
            return state
        new = edits.configure(state, classes=names)
        for old, now in sorted({(label, new.said[row]) for row, label in state.said.items()}):
            if state.classes[old].casefold() != new.classes[now].casefold():
                say(f"The answers {state.classes[old]!r} are now {new.classes[now]!r}.", "yellow")
        return new

    def target(self, state: State) -> Target | None:
        """The true labels in the oracle's column, if there is one."""
        if self.oracle is None:
            return None
        _, labels = known_classes(
            state.pool, self.oracle, replace(self.roles, classes=state.classes)
        )
        return Target(labels, Origin.ORACLE, self.oracle)

    def _read(self) -> State:
        if is_example(self.name):
            self._refuse_reading_options("an example")
            return State(example_pool(self.name))
        if self.saved:
            self._refuse_reading_options("saved work")
            return load_state(self.saved)
        roles, usual = self._table_roles, SMOOTH if "accuracy" in self.settings else None
        with progress_bar(f"Reading {self.name}") as progress:
            imported = read_input(
                self.name,
                roles,
                self.layout,
                hypotheses=self.settings.get("hypotheses", usual),
                items=self.items,
                progress=progress,
            )
        if roles.positive is not None and imported.positive is None and not roles.label_column:
            raise InputError("--positive names a value in the column of --oracle or --labels.")
        for note in imported.notes:
            say(note)
        if imported.pool.items and imported.pool.items.features:
            say(learned_from(imported.pool), "dim")
        return imported.state()

    @property
    def _table_roles(self) -> Roles:
        if self.oracle is None:
            return self.roles
        if self.roles.label_column is not None:
            raise InputError("Give either --oracle or --labels: each names the column of classes.")
        return replace(self.roles, label_column=self.oracle, answered=False)

    def _has_cells_of(self, pool: Pool) -> bool:
        """Whether this is the table behind an encoded pool. Telling that needs no model."""
        assert pool.items is not None
        assert pool.encoding is not None
        if self.roles.encoder not in (None, *(part.encoder for part in pool.encoding.parts)):
            return False
        with progress_bar(f"Reading {self.name}") as progress:
            items, _ = plan(read_sheet(self.name, self.layout, progress), self._table_roles, SMOOTH)
        if (items.features, len(items.rows)) != (pool.items.features, len(pool)):
            return False
        cells = itemgetter(*items.features)
        return all(map(eq, map(cells, items.rows), map(cells, pool.items.rows)))

    def _as_saved(self, saved: State) -> "PoolArgument":
        """The source, read as it was before unless the options say otherwise."""
        settings = {"hypotheses": saved.settings.hypotheses, **self.settings}
        if settings["hypotheses"] != "table":
            settings["hypotheses"] = saved.pool.about.hypotheses
        roles, items = self.roles, saved.pool.items
        if len(saved.pool.unusable_rows) and not is_example(self.name):
            roles = replace(roles, missing=roles.missing or "skip")
        if roles.columns is None and items and items.features and not is_example(self.name):
            roles = replace(roles, columns=[place + 1 for place in items.features])
        return replace(self, roles=roles, settings=settings)

    def _refuse_reading_options(self, kind: str) -> None:
        roles = replace(self.roles, classes=None)
        if self.oracle is not None:
            roles = replace(roles, positive=None, unlabeled=None)
        if roles != Roles() or self.layout != Layout() or self.items:
            raise InputError(
                f"{self.name} is {kind}, so the options for reading a table do not apply to it."
            )
