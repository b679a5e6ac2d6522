"""Pictures for the walk-through of labeling."""

from functools import partial

from algui.files.tables.labels import known_labels
from algui.gui.label.import_dialog import ImportDialog
from algui.lab.examples import example_pool
from algui.lab.targets import Target
from algui.session import edits

_SIZE = (1200, 800)
_SURVEY = """Orchard survey, October

Id;Variety;Weight (g);Width (cm);Picked
007;Boskoop;182,5;8,1;02.10.2024
008;;151,0;7,4;02.10.2024
009;Elstar;118,5;6,6;03.10.2024
010;;n/a;7,0;03.10.2024
011;;203,0;8,6;03.10.2024
012;;109,5;6,3;07.10.2024
013;;174,0;7,9;07.10.2024
014;;126,5;6,8;08.10.2024
"""


def _digits(studio, answers, panel):
    pool = example_pool("example:digits")
    truth = Target(known_labels(pool, "digit", "7"))
    return studio.window(pool, answers=answers, oracle=truth, panels=[panel], size=_SIZE)


def labeling_import(studio):
    dialog = ImportDialog(_SURVEY, studio.window("example:square,m=3"))
    studio.settle()
    dialog.classes.column.setCurrentText("Variety")
    return dialog


def labeling_question(studio):
    return _digits(studio, 7, "answers")


def labeling_review(studio):
    return _digits(studio, None, "review")


def labeling_conflict(studio):
    window = _digits(studio, None, "answers")
    state = window.store.state
    answered = {answer.row for answer in state.answers}
    row = next(row for row in range(len(state.pool)) if row not in answered)
    window.store.apply(partial(edits.answer, row=row, positive=not state.outcome.labels[row]))
    return window
