"""The panel that makes a pool from a generator's parameters."""

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.explore.sketch import Sketch
from algui.gui.kit.fields import Column, choice_field, form, number_field
from algui.gui.kit.widgets import GAP, MARGIN, button, hbox, label, set_role, vbox
from algui.lab.examples import EXAMPLES, Example
from algui.pools.pool import Pool
from algui.session.state import State


class GeneratorsPanel(QWidget):
    """Previews the pool as its parameters change. The open work stays until Open is pressed."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        examples = (e for e in EXAMPLES.values() if e.parameters)
        self.kind = choice_field("Pool", ((e.name, e.title, e.description) for e in examples))
        self.kind.setMinimumWidth(200)
        self.fields: dict[str, QDoubleSpinBox] = {}
        self.sketch = Sketch(store, "Preview of the generated pool")
        self.note = label(role="caption", wrap=True)
        self.open = button("Open", self._open, "primary", "Put this pool on the canvas")
        self.job = Job(self)
        self._form = form()
        self._wanted = False
        upper = hbox(Column(vbox(self.kind, self._form, None, gap=4)), self.sketch, gap=MARGIN)
        lower = hbox(self.note, self.open)
        for row, place in ((upper, 0), (upper, 1), (lower, 0)):
            row.setStretch(place, 1)
        self.setLayout(vbox(upper, lower, margin=GAP, gap=2))
        self.kind.currentIndexChanged.connect(self._lay_out_fields)
        self.job.done.connect(self._arrive)
        self.job.failed.connect(self._refuse)
        self._lay_out_fields()

    @property
    def _example(self) -> Example:
        return EXAMPLES[self.kind.currentData()]

    def _lay_out_fields(self) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        self.fields = {p.name: number_field(p) for p in self._example.parameters}
        for field in self.fields.values():
            self._form.addRow(field.accessibleName(), field)
            field.valueChanged.connect(self._generate)
        self._generate()

    def _generate(self) -> None:
        example, values = self._example, {name: f.value() for name, f in self.fields.items()}
        self._wanted = False
        self._tell(example.spec(**values), "caption")
        self.job.start(lambda report: example.pool(**values))

    def _arrive(self, pool: Pool) -> None:
        self.sketch.show_pool(pool)
        if self._wanted:
            self._open()

    def _refuse(self, problem: str) -> None:
        self.sketch.show_pool(None)
        self._tell(problem, "danger")

    def _tell(self, text: str, role: str) -> None:
        self.note.setText(text)
        set_role(self.note, role)
        self.open.setEnabled(role != "danger")

    def _open(self) -> None:
        # A click takes no focus, so a number that is still being typed has not been told yet.
        for field in self.fields.values():
            field.interpretText()
        self._wanted = self.job.running
        if not self._wanted and self.sketch.pool is not None:
            self.store.load(State(self.sketch.pool))
