"""The dialog for the settings of a run, and for the names of the classes."""

from collections.abc import Iterable
from fractions import Fraction

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from algui.errors import InputError
from algui.gui.core.jobs import Job, stop_jobs
from algui.gui.core.prefetch import warm
from algui.gui.core.store import Store
from algui.gui.kit.widgets import button, frame, hbox, label, set_role, set_tip, vbox
from algui.pools.cells import key
from algui.search.strategies import STRATEGIES, check_strategy
from algui.session import edits, pool_edits
from algui.session.state import State
from algui.spaces.build import PRIORS, Prior, hypotheses_of, prior_of

_CUSTOM = "custom"
_MOST = 2**31 - 1


class SettingsDialog(QDialog):
    """Closes only on settings that work for this pool, and makes them one undo step."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self._store, self._job = store, Job(self)
        pool, now = store.state.pool, store.state.settings
        usual_prior = prior_of(pool, None)
        kinds = ["table"] if pool.table is not None else ["linear", "thresholds"]
        priors = ["uniform"] if pool.table is not None else list(PRIORS)
        custom = isinstance(now.prior, tuple)
        self.strategy = _choice(STRATEGIES, now.strategy)
        self.hypotheses = _choice(kinds, now.hypotheses, hypotheses_of(pool, None))
        self.prior = _choice(
            [*priors, _CUSTOM],
            _CUSTOM if custom else now.prior,
            usual_prior if isinstance(usual_prior, str) else "the table's weights",
        )
        self.weights = QLineEdit()
        self.weights.setMaxLength(_MOST)
        self.weights.setText(" ".join(map(str, now.prior or ())) if custom else "")
        self.weights.setPlaceholderText("1 1 2.5 1/3 …")
        self.seed = _number(now.seed, _MOST)
        self.error_rate = _number(100 * now.error_rate, 49.99, 2, " %", off="None: trust all")
        self.prove = QCheckBox("Prove the labels (slow)")
        self.prove.setChecked(now.prove)
        self.budget = _number(now.budget, _MOST, suffix=" answers", off="No limit", low=-1)
        self.within = _number(now.within, _MOST, suffix=" rows", off="Off", low=-1)
        self.confidence = _number(100 * (now.confidence or 0), 100, 3, " %", off="Default")
        self.classes = QLineEdit(pool.about.classes[0]), QLineEdit(pool.about.classes[1])
        self.message = label(wrap=True)
        self._numbers_at_first = self._numbers()
        self._lay_out()
        self._job.done.connect(self._apply)
        self._job.failed.connect(self._refuse)
        self.prior.currentIndexChanged.connect(self._offer_weights)
        self._offer_weights()

    def accept(self) -> None:
        try:
            state = self._edited(self._store.state)
        except InputError as error:
            self._refuse(str(error))
            return
        self._tell("Trying these settings…", "muted")
        self._job.start(lambda report: _tried(state))
        self._job.wait(self._store.patience)

    def done(self, result: int) -> None:
        stop_jobs(self, 0)
        super().done(result)

    def _lay_out(self) -> None:
        asking = _section(
            "Asking",
            ("Strategy", self.strategy, "The rule that picks the next query"),
            ("Hypotheses", self.hypotheses, "What may separate the classes"),
            ("Prior", self.prior, "How likely each labeling is before any answer"),
            ("Weights", self.weights, "One for each labeling, as algui count --list orders them"),
            ("Seed", self.seed, "The same seed gives the same questions"),
        )
        stopping = _section(
            "Stopping early",
            ("Budget", self.budget, "Stop after so many answers"),
            ("Within", self.within, "Stop once no labeling left differs in more rows than this"),
            ("Confidence", self.confidence, "Stop once this share of the rows should be right"),
        )
        trust = _section(
            "Trust",
            ("Wrong answers", self.error_rate, "Above 0 is tolerant mode: labels are predicted"),
            ("Many features", self.prove, "Prove what the answers force, instead of predicting"),
        )
        names = _section(
            "Class names",
            ("− Negative", self.classes[0], "The class of the N key"),
            ("+ Positive", self.classes[1], "The class of the P key"),
        )
        confirm = button("Apply", self.accept, "primary")
        confirm.setDefault(True)
        columns = hbox(vbox(asking, names, gap=12), vbox(stopping, trust, gap=12), gap=12)
        foot = hbox(self.message, button("Cancel", self.reject), confirm)
        foot.setStretch(0, 1)
        self.setLayout(vbox(columns, foot, margin=16, gap=14))
        self.setWindowTitle("Settings of this run")
        self.setMinimumWidth(700)

    def _offer_weights(self) -> None:
        self.weights.setEnabled(self.prior.currentData() == _CUSTOM)

    def _numbers(self) -> dict[str, float | None]:
        for field in (self.seed, self.error_rate, self.budget, self.within, self.confidence):
            field.interpretText()
        budget, within = int(self.budget.value()), int(self.within.value())
        return {
            "seed": int(self.seed.value()),
            "error_rate": round(self.error_rate.value() / 100, 6),
            "budget": None if budget < 0 else budget,
            "within": None if within < 0 else within,
            "confidence": round(self.confidence.value() / 100, 6) or None,
        }

    def _edited(self, state: State) -> State:
        # A field rounds what it shows, so a number that was left alone keeps its exact value.
        numbers = dict(self._numbers().items() - self._numbers_at_first.items())
        chosen = {
            "strategy": self.strategy.currentData(),
            "hypotheses": self.hypotheses.currentData(),
            "prior": self._prior(),
            "prove": self.prove.isChecked(),
        }
        state = edits.configure(state, **chosen, **numbers)
        names = tuple(field.text().strip() for field in self.classes)
        if not all(names) or key(names[0]) == key(names[1]):
            raise InputError("The classes need two different names.")
        same = names == state.pool.about.classes
        return state if same else pool_edits.describe(state, classes=names)

    def _prior(self) -> Prior | None:
        chosen: str | None = self.prior.currentData()
        if chosen != _CUSTOM:
            return chosen
        return tuple(map(_weight, self.weights.text().replace(", ", " ").split()))

    def _apply(self, state: State) -> None:
        if self._store.apply(lambda _: state):
            super().accept()

    def _refuse(self, problem: str) -> None:
        self._tell(problem, "danger")

    def _tell(self, text: str, role: str) -> None:
        self.message.setText(text)
        set_role(self.message, role)


def _tried(state: State) -> State:
    # A finished run consults no strategy, and would refuse this one only when it is reopened.
    check_strategy(state.settings.strategy, state.root)
    return warm(state)


def _weight(text: str) -> Fraction:
    try:
        return Fraction(text) if "/" in text else Fraction(repr(float(text)))
    except (ValueError, ZeroDivisionError):
        raise InputError(
            f"{text[:40]!r} is not a weight. Write numbers such as 2, 0.5 or 1/3, between spaces."
        ) from None


def _choice(names: Iterable[str], chosen: object, usual: str | None = None) -> QComboBox:
    field = QComboBox()
    if usual is not None:
        field.addItem(f"Default ({usual})", None)
    for name in names:
        field.addItem(name.capitalize(), name)
    field.setCurrentIndex(max(0, field.findData(chosen)))
    return field


def _number(
    value: float | None,
    high: float,
    decimals: int = 0,
    suffix: str = "",
    off: str = "",
    low: int = 0,
) -> QDoubleSpinBox:
    """A field whose lowest value reads as ``off``."""
    field = QDoubleSpinBox()
    field.setDecimals(decimals)
    field.setRange(low, high)
    field.setSuffix(suffix)
    field.setSpecialValueText(off)
    field.setValue(low if value is None else value)
    return field


def _section(title: str, *rows: tuple[str, QWidget, str]) -> QWidget:
    fields = QFormLayout()
    fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field, tip in rows:
        field.setAccessibleName(name)
        set_tip(field, tip)
        caption = label(name)
        caption.setMinimumWidth(96)
        fields.addRow(caption, field)
    return frame("card", vbox(label(title, "heading"), fields, None, margin=14, gap=10))
