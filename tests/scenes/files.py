"""Pictures for the walk-through of labeling."""

import tempfile
from functools import partial
from pathlib import Path

from algui.files.tables.labels import known_classes
from algui.files.tables.options import Roles
from algui.gui.label.import_dialog import ImportDialog
from algui.lab.examples import example_pool
from algui.lab.targets import Target
from algui.session import edits
from tests.scenes._tickets import PROBLEMS, write_tickets

_SIZE = (1200, 800)


def _digits(studio, answers, panel):
    pool = example_pool("example:digits")
    _, labels = known_classes(pool, "digit", Roles(positive="7"))
    truth = Target(labels)
    return studio.window(pool, answers=answers, oracle=truth, panels=[panel], size=_SIZE)


def labeling_import(studio):
    with tempfile.TemporaryDirectory() as folder:
        write_tickets(table := Path(folder, "tickets.csv"))
        dialog = ImportDialog(table, studio.window("example:square,m=3"))
        studio.settle()
    dialog.classes.names.insertPlainText(", ".join(PROBLEMS))
    return dialog


def labeling_conflict(studio):
    window = _digits(studio, None, "answers")
    state = window.store.state
    answered = {answer.row for answer in state.answers}
    row = next(row for row in range(len(state.pool)) if row not in answered)
    window.store.apply(partial(edits.answer, row=row, label=not state.outcome.labels[row]))
    return window
