"""The dialog for the settings of a run, and for the names of the classes."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from PySide6.QtCore import Qt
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
from algui.gui.core.applies import is_smooth
from algui.gui.core.jobs import Job, stop_jobs
from algui.gui.core.prefetch import warm
from algui.gui.core.store import Store
from algui.gui.kit.fields import AccuracyField
from algui.gui.kit.messages import without_options
from algui.gui.kit.widgets import button, frame, hbox, label, remeasure, set_role, set_tip, vbox
from algui.pools.cells import key
from algui.search.own_strategy import OwnStrategy, strategy_name
from algui.search.strategies import STRATEGIES, check_strategy
from algui.session import edits, pool_edits
from algui.session.edits import Edit
from algui.session.settings import SMOOTH
from algui.session.state import State
from algui.spaces.build import PRIORS, Prior, prior_of

_CUSTOM = "custom"
_MOST = 2**31 - 1


class SettingsDialog(QDialog):
    """Closes only on settings that work for this pool, and makes them one undo step."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self._store, self._job = store, Job(self)
        pool, now = store.state.pool, store.state.settings
        usual_prior = prior_of(pool, None)
        kinds = ["table"] if not pool.has_geometry else ["linear", "thresholds", SMOOTH]
        priors = ["uniform"] if not pool.has_geometry else list(PRIORS)
        custom = isinstance(now.prior, tuple)
        self._rows: dict[QWidget, QFormLayout] = {}
        self._strategies: dict[str, str | OwnStrategy] = {}
        self.strategy = QComboBox()
        self.hypotheses = _choice(kinds, store.state.hypotheses)
        self.accuracy, self.hints = AccuracyField(), QCheckBox("Use what the names mean")
        self.accuracy.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.accuracy.show_accuracy(now.accuracy)
        self.hints.setChecked(now.hints)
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
        self.classes = tuple(QLineEdit(name) for name in (*store.state.classes, "", "")[:2])
        self.message = label(wrap=True)
        self._numbers_at_first = self._numbers()
        self._lay_out()
        self._job.done.connect(self._apply)
        self._job.failed.connect(self._refuse)
        self.prior.currentIndexChanged.connect(self._offer_weights)
        self.hypotheses.currentIndexChanged.connect(self._show_what_applies)
        self.accuracy.currentIndexChanged.connect(self._show_what_applies)
        self._offer_weights()
        self._show_what_applies()

    def accept(self) -> None:
        try:
            edit = self._edit()
        except InputError as error:
            self._refuse(str(error))
            return
        self._tell("Trying these settings…", "muted")
        state = self._store.state
        self._job.start(lambda report: _tried(edit(state)))
        self._job.wait(self._store.patience)

    def done(self, result: int) -> None:
        stop_jobs(self, 0)
        super().done(result)

    def _lay_out(self) -> None:
        asking = self._section(
            "Asking",
            ("Strategy", self.strategy, "The rule that picks the next query"),
            ("Hypotheses", self.hypotheses, "A line, a threshold, or any smooth boundary"),
            ("Prior", self.prior, "How likely each labeling is before any answer"),
            ("Weights", self.weights, "One for each labeling, as algui count --list orders them"),
            ("Class names", self.hints, "Start from the texts that resemble each class's name"),
            ("Seed", self.seed, "The same seed gives the same questions"),
        )
        stopping = self._section(
            "Stopping",
            ("Accuracy", self.accuracy, "Go on until random checks prove this share to be right"),
            ("Budget", self.budget, "Stop after so many answers"),
            ("Within", self.within, "Stop once no labeling left differs in more rows than this"),
            ("Confidence", self.confidence, "Stop once the model expects this share to be right"),
        )
        trust = self._section(
            "Trust",
            ("Wrong answers", self.error_rate, "Above 0 is tolerant mode: labels are predicted"),
            ("Many features", self.prove, "Prove what the answers force, instead of predicting"),
        )
        names = self._section(
            "Class names",
            ("− Negative", self.classes[0], "The class of the N key"),
            ("+ Positive", self.classes[1], "The class of the P key"),
        )
        self._line_sections = trust, names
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

    def _edit(self) -> Edit:
        """What the fields ask for, as an edit that any thread may make."""
        state, kind = self._store.state, self.hypotheses.currentData()
        # A field rounds what it shows, so a number that was left alone keeps its exact value.
        changes: dict[str, object] = dict(self._numbers().items() - self._numbers_at_first.items())
        changes |= {
            "strategy": self._strategy(),
            "accuracy": self.accuracy.accuracy,
        }
        if kind == SMOOTH:
            changes |= {"hints": self.hints.isChecked(), "within": None, "error_rate": 0.0}
            return partial(_as_smooth, changes)
        changes |= {"prior": self._prior(), "prove": self.prove.isChecked()}
        # An accuracy alone would bring the smooth class.
        if kind != state.hypotheses or self.accuracy.accuracy is not None:
            changes["hypotheses"] = kind
        first, second = (field.text().strip() for field in self.classes)
        if len(state.classes) == 2 and (not first or not second or key(first) == key(second)):
            raise InputError("The classes need two different names.")
        return partial(_as_line, changes, (first, second))

    def _show_what_applies(self) -> None:
        state, smooth = self._store.state, self.hypotheses.currentData() == SMOOTH
        shown = {self.prior: not smooth, self.weights: not smooth, self.within: not smooth}
        shown[self.hints] = smooth and bool(state.hints or not state.settings.hints)
        shown[self.accuracy] = state.pool.has_geometry
        # Beside an accuracy it would pass for the certificate's confidence, yet stop unmeasured.
        shown[self.confidence] = self.accuracy.accuracy is None or self.confidence.value() > 0
        for field, wanted in shown.items():
            self._rows[field].setRowVisible(field, wanted)
        for section in self._line_sections:
            section.setHidden(smooth)
        chosen, now = self._strategy(), state.settings.strategy
        own = dict[str, OwnStrategy](self._store.view.plugin.value.strategies)
        if not isinstance(now, str):
            own[strategy_name(now)] = now
        self._strategies = {name.capitalize(): name for name in _built_in(smooth=smooth)} | own
        self.strategy.clear()
        self.strategy.addItems(list(self._strategies))
        offered = list(self._strategies.values())
        self.strategy.setCurrentIndex(offered.index(chosen) if chosen in offered else 0)
        remeasure(self)
        self.adjustSize()

    def _section(self, title: str, *rows: tuple[str, QWidget, str]) -> QWidget:
        fields = QFormLayout()
        fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name, field, tip in rows:
            field.setAccessibleName(name)
            set_tip(field, tip)
            caption = label(name)
            caption.setMinimumWidth(96)
            fields.addRow(caption, field)
            self._rows[field] = fields
        return frame("card", vbox(label(title, "heading"), fields, None, margin=14, gap=10))

    def _strategy(self) -> str | OwnStrategy:
        now = self._store.state.settings.strategy
        return self._strategies.get(self.strategy.currentText(), now)

    def _prior(self) -> Prior | None:
        chosen: str | None = self.prior.currentData()
        if chosen != _CUSTOM:
            return chosen
        return tuple(map(_weight, self.weights.text().replace(", ", " ").split()))

    def _apply(self, state: State) -> None:
        if self._store.apply(lambda _: state):
            super().accept()

    def _refuse(self, problem: str) -> None:
        self._tell(without_options(problem), "danger")

    def _tell(self, text: str, role: str) -> None:
        self.message.setText(text)
        set_role(self.message, role)


def _built_in(*, smooth: bool) -> Iterable[str]:
    if not smooth:
        return STRATEGIES
    from algui.learners import smooth as smooth_class

    return smooth_class.STRATEGIES


def _as_smooth(changes: dict[str, object], state: State) -> State:
    return edits.configure(state if is_smooth(state) else edits.go_smooth(state), **changes)


def _as_line(changes: dict[str, object], names: tuple[str, str], state: State) -> State:
    if len(state.classes) != 2:
        raise InputError(f"A line separates two classes, and there are {len(state.classes)}.")
    state = edits.configure(state, **changes)
    if names == state.classes:
        return state
    if state.settings.classes is None:
        return pool_edits.describe(state, classes=names)
    return replace(state, settings=replace(state.settings, classes=names))


def _tried(state: State) -> State:
    # A finished run consults no strategy, and would refuse this one only when it is reopened.
    if not is_smooth(state):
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
