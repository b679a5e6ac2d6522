"""Tells which model would encode the texts or pictures, and offers to do without it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from algui.gui.kit.widgets import button, hbox, label, set_role
from algui.gui.label.import_work import Plan
from algui.pools.encoding import Download
from algui.pools.kinds import ColumnKind


class ModelNotice(QFrame):
    """Names the encoder model, and is highlighted if that would have to be downloaded."""

    encoder_chosen = Signal(str)
    """The names of the encoders; empty for the default models."""

    def __init__(self) -> None:
        super().__init__()
        self.missing: tuple[Download, ...] = ()
        """The downloads that it is asking for."""
        self._other = ""
        self.words = label(wrap=True)
        self.switch = button("", lambda: self.encoder_chosen.emit(self._other))
        row = hbox(self.words, self.switch, margin=10, gap=12)
        row.setStretch(0, 1)
        self.setLayout(row)

    def show_plan(self, plan: Plan) -> None:
        self.missing = plan.missing
        self.setVisible(bool(plan.encoded))
        things = " and ".join(f"{kind}s" for kind in plan.encoded)
        self._other = ",".join(model.fallback for model in plan.models)
        plain = " and ".join("words" if k is ColumnKind.TEXT else "pixels" for k in plan.encoded)
        if plan.missing:
            text = (
                f"To understand the {things}, algui would download "
                f"{' and '.join(map(str, plan.missing))} from the Hugging Face Hub, once. "
                "Your data stays on this computer."
            )
        elif plan.models:
            names = " and ".join(model.name for model in plan.models)
            text = f"The {things} are read by the model {names}, on this computer."
        else:
            text = f"The {things} are compared without a download. A model often does better."
        self.words.setText(text)
        self.switch.setText(f"Compare {plain} instead" if plan.models else "Use the usual model")
        set_role(self, "banner" if plan.missing else "tile")
