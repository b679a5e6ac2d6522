"""The fields that shape a whole tree's figure, and the work that draws it."""

from functools import partial
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QWidget

from algui.errors import InputError
from algui.gui.core.jobs import Job
from algui.gui.figures.drawn import drawn_figure
from algui.gui.figures.figure import Figure
from algui.gui.kit.fields import choice_field, form
from algui.gui.kit.widgets import label, set_tip, vbox
from algui.session.state import State
from algui.views.colors import DARK_COLORS, LIGHT_COLORS, Colors
from algui.views.tree.paper import PaperOptions, TitledTree, paper_figure, parse_width, titled_tree
from algui.views.tree.whole_tree import bare, is_quick
from algui.workers import Reporter, in_process

_TREES = (
    ("greedy", "Greedy", "Of equally good queries it takes the lowest row"),
    ("worst-ties", "Greedy, worst ties", "The ties that make Q greatest"),
    ("best-ties", "Greedy, best ties", "The ties that make Q least"),
    ("optimal", "Optimal", "The tree with the least Q"),
)


class PaperForm(QWidget):
    """The options of a tree for a paper. Raises ``InputError`` if the state has no whole tree."""

    changed = Signal()
    """Emitted whenever ``figure`` is set."""

    def __init__(self, state: State) -> None:
        bare(state)  # Raises before any widget is made.
        super().__init__()
        self.figure: Figure | None = None
        """None while it is being drawn, or if the fields allow none."""
        self._state = state
        self._trees: dict[str, TitledTree] = {}
        own = [("", "The current strategy", "")] * (state.settings.strategy != "greedy")
        self.tree = choice_field("Tree", [*own, *_TREES])
        self.beside = choice_field("Beside it", [("", "Nothing", ""), *_TREES])
        self.length = QLineEdit("16cm", placeholderText="As needed")
        self.length.setAccessibleName("Width")
        set_tip(self.length, "Such as 12cm, 5.5in or 345pt. The type stays at 7 pt or more.")
        self.levels = QSpinBox(minimum=0, maximum=9_999)
        self.levels.setAccessibleName("Depth")
        self.levels.setSpecialValueText("As deep as fits")
        self.names = QCheckBox("Name the leaves")
        self.names.setChecked(bool(state.pool.table and state.pool.table.names))
        self.dark = QCheckBox("Dark")
        self.note = label(role="muted", wrap=True)
        fields = form(self.tree, self.beside, self.length, self.levels)
        self.setLayout(vbox(fields, self.names, self.dark, self.note, None))
        self.setFixedWidth(260)
        self.job = Job(self)
        self.job.done.connect(lambda drawn: self._finish(*drawn))
        self.job.failed.connect(partial(self._finish, None))
        for signal in (
            *(self.tree.currentIndexChanged, self.beside.currentIndexChanged),
            *(self.length.textChanged, self.levels.valueChanged),
            *(self.names.toggled, self.dark.toggled),
        ):
            signal.connect(lambda _: self.redraw())

    def redraw(self) -> None:
        """Start drawing what the fields say."""
        self.job.cancel()
        text, second = self.length.text().strip(), self.beside.currentData()
        try:
            width = parse_width(text) if text else None
        except InputError as error:
            self._finish(None, str(error))
            return
        depth, names = self.levels.value() or None, self.names.isChecked()
        options = PaperOptions(width=width, depth=depth, names=names)
        wanted = [self.tree.currentData(), *filter(None, [second])]
        colors = DARK_COLORS if self.dark.isChecked() else LIGHT_COLORS
        self._finish(None, "Drawing…")
        self.job.start(partial(_draw, self._state, wanted, self._trees, options, colors))

    def _finish(self, figure: Figure | None, note: str) -> None:
        self.figure = figure
        self.note.setText(note)
        self.changed.emit()


def _draw(
    state: State,
    wanted: list[str],
    known: dict[str, TitledTree],
    options: PaperOptions,
    colors: Colors,
    report: Reporter,
) -> tuple[Figure, str]:
    for name in wanted:
        if name not in known:
            work = partial(_build, bare(state), name)
            quick = name == "greedy" and is_quick(state)
            known[name] = cast(TitledTree, (work if quick else in_process(work))(report))
    sheet, fitted = paper_figure(state, [known[name] for name in wanted], options, colors)
    note = f"Type of {fitted.type_size:.1f} pt."
    if options.depth is None and fitted.depth is not None:
        note += f" Cut off at depth {fitted.depth}; a larger depth gives a taller figure."
    return drawn_figure(sheet, colors.surface), note


def _build(state: State, name: str, report: Reporter) -> TitledTree:
    return titled_tree(state, name or None, progress=report)
