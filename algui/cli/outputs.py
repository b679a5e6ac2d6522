"""The files that ``label`` and ``export`` write, and what happens if they cannot."""

import functools
import os
import re
import secrets
import shlex
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click
import platformdirs

from algui.cli import options
from algui.cli.output import progress_bar, say
from algui.errors import InputError
from algui.files.exports.labels import check_export, export_labels
from algui.files.exports.line import check_line_target, line_of, write_line
from algui.files.work.session_file import SUFFIX, SessionFile
from algui.session.classes import class_number
from algui.session.state import State

_OPTIONS = (
    click.option(
        "--out",
        metavar="FILE",
        help="Write the labels as .csv, .tsv, .xlsx, .jsonl or .parquet. "
        "A FOLDER/ gets the pictures, in a folder for each class.",
    ),
    click.option("--confidences", is_flag=True, help="Add each label's estimated chance to --out."),
    click.option("--only", metavar="A,B", help="Write only the rows of these classes."),
    click.option("--answered-only", is_flag=True, help="Write only what a person answered."),
    click.option(
        "--line", type=options.FILE, metavar="FILE", help="Write the separating line as .json."
    ),
)


@dataclass(frozen=True)
class Outputs:
    """The options that say what to write at the end of a run."""

    out: str | None
    """Not a ``Path``, which would drop the slash that marks a folder."""
    confidences: bool
    only: str | None
    answered_only: bool
    line: Path | None

    def check(self, state: State, inputs: list[Path]) -> None:
        """Refuse now, and not after the last answer."""
        if self.confidences and not self.out:
            raise InputError("--confidences adds a column to the labels, so it needs --out.")
        if (self.only or self.answered_only) and not self.out:
            raise InputError(
                "--only and --answered-only choose the rows of --out, so they need it."
            )
        self._classes(state)
        for path in [str(path) for path in (self.out, self.line) if path]:
            if os.path.realpath(path) in map(os.path.realpath, inputs):
                raise InputError(f"Cannot write {path}: it is the input. Choose another name.")
        if self.out:
            check_export(state.pool, self.out, inputs)
        if self.line:
            if not state.pool.has_geometry:
                raise InputError("--line needs features, and a table of hypotheses has none.")
            if not state.first_learner.can.draw_line:
                raise InputError(
                    "--line needs a line, and this run uses the smooth class. To label new rows, "
                    "save the work (--session) and give it to algui predict."
                )
            check_line_target(self.line, inputs)

    def write(self, state: State) -> None:
        """Labels go first, since a run may end without a line."""
        if self.out:
            with progress_bar(f"Writing {self.out}") as progress:
                exported = export_labels(
                    state,
                    self.out,
                    confidences=self.confidences,
                    classes=self._classes(state),
                    answered_only=self.answered_only,
                    progress=progress,
                )
            say(str(exported))
            for warning in exported.warnings:
                say(warning, "yellow")
        if self.line:
            line = line_of(state)
            write_line(line, self.line)
            say(f"Wrote the line to {self.line}: {line}")

    def _classes(self, state: State) -> list[str] | None:
        if self.only is None:
            return None
        names = options.listed(self.only)
        return [state.classes[class_number(state.classes, name)] for name in names]


def with_outputs(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of ``Outputs``. The command gets them as its ``outputs``."""

    @functools.wraps(command)
    def run(*arguments: Any, **given: Any) -> None:
        outputs = Outputs(*(given.pop(part.name) for part in fields(Outputs)))
        command(*arguments, outputs=outputs, **given)

    decorated: Callable[..., None] = run
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def keep_unsaved(state: State) -> str:
    """Save answers that would otherwise be lost, and return a sentence that says where."""
    # The window lists what is in the first of these folders as unnamed work.
    autosaves = platformdirs.user_data_path("algui", appauthor=False) / "autosave"
    for folder in (autosaves, Path(tempfile.gettempdir()), Path()):
        path = folder / f"{secrets.token_hex(4)}-answers{SUFFIX}"
        with suppress(InputError, OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            SessionFile.create(path, state).close()
            return (
                f"Your answers are kept. To write them: algui export {pasteable(path)} --out FILE"
            )
    said = ", ".join(f"{answer.row} {state.classes[answer.label]}" for answer in state.answers)
    return f"The answers could not be saved anywhere, so here they are, by row: {said}"


def pasteable(path: Path) -> str:
    """A path as this system's shell takes it. cmd.exe knows only double quotes."""
    if sys.platform != "win32":
        return shlex.quote(str(path))
    return str(path) if re.fullmatch(r"[\w.:\\/-]+", str(path)) else f'"{path}"'
