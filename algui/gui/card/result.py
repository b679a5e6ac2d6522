"""The card when nothing is asked: what was gained, how far to trust it, and what to do next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from algui.gui.card.parts import ClassName, is_terse
from algui.gui.core.questions import unseen_count
from algui.gui.core.store import Store
from algui.gui.kit.widgets import button, hbox, label, set_role, vbox
from algui.session import checks, edits
from algui.session.outcome import Status
from algui.session.state import State
from algui.views.verdict import spot_finding, tally, verdict


class ResultPage(QWidget):
    """Serves the finished, stopped, undetermined and empty runs, and the student's pick."""

    def __init__(self, store: Store, trigger: Callable[[str], None]) -> None:
        super().__init__()
        self._store = store
        self.title, self.detail = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.passed = label("✓ The double-check passed.", "good", wrap=True)
        self.spots = label(wrap=True)
        self._tallies = ClassName(False, "tally"), ClassName(True, "tally")
        self.buttons: dict[str, QPushButton] = {}

        def offer(name: str, text: str, tip: str = "", role: str = "") -> QPushButton:
            self.buttons[name] = button(text, partial(trigger, name), role, tip)
            return self.buttons[name]

        main = hbox(
            offer("run.revisit", "Revisit skipped"),
            offer("run.double-check", "Double-check", "Ask again what the result rests on"),
            offer("run.spot-check", "Spot-check", "Test the result on rows drawn at random"),
            offer("file.open", "Open a table…"),
            offer("file.export", "Export…", "Write every row with its label"),
        )
        more = hbox(
            offer("run.learn", "Learn from the spot checks", "Count them as answers", "quiet"),
            offer("run.settings", "Change the stopping rule…", role="quiet"),
            None,
            offer("run.restart", "Start over", "Forget the answers and keep the points", "quiet"),
            gap=0,
        )
        top = vbox(self.title, self.detail, gap=3)
        findings = vbox(top, hbox(*self._tallies), self.passed, self.spots, gap=10)
        self.setLayout(vbox(findings, None, vbox(main, more, gap=6), gap=12))

    def refresh(self) -> None:
        state = self._store.state
        words, status = verdict(state), state.outcome.status
        terse = is_terse(self._store)
        over = bool(len(state.pool.points)) and status is not Status.ASKING and not terse
        self.title.setText(words.title)
        self.detail.setText(words.detail)
        self.detail.setHidden(terse)
        for widget, text in zip(self._tallies, tally(state), strict=True):
            widget.words.show_text(text)
            widget.setVisible(over)
        self.passed.setVisible(checks.double_checked(state))
        finding, agreed = spot_finding(state) if state.spot_checks else ("", True)
        self.spots.setText(finding)
        self.spots.setVisible(bool(finding))
        set_role(self.spots, "good" if agreed else "danger")
        # In the order of urgency: the first on offer is the one that stands out.
        offered = {
            "run.revisit": status is Status.UNDETERMINED,
            "run.double-check": bool(checks.unconfirmed_rows(state)),
            "file.open": not len(state.pool.points),
            "file.export": over,
            "run.spot-check": over and can_spot_check(state),
            "run.learn": not agreed,
            "run.settings": status is Status.STOPPED and agreed,
            "run.restart": over and state != edits.restart(state),
        }
        first = next((name for name, shown in offered.items() if shown), None)
        for name, shown in offered.items():
            self.buttons[name].setVisible(shown and not terse)
            if self.buttons[name].property("role") != "quiet":
                set_role(self.buttons[name], "primary" if name == first else "")


def can_spot_check(state: State) -> bool:
    """Whether there are answers to test, and a row that nobody has looked at."""
    return bool(state.answers and unseen_count(state))
