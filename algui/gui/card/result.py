"""The card when nothing is asked: the result, how accurate it is, and what to do next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from algui.gui.card.parts import SMOOTH_TIP, ClassName, is_terse
from algui.gui.core.applies import at_desk, has_labelings
from algui.gui.core.store import Store
from algui.gui.kit.widgets import GAP, button, hbox, label, set_role, set_tip, vbox
from algui.session import checks, edits
from algui.session.outcome import Status
from algui.session.questions import unseen_count
from algui.session.state import State
from algui.views import verdict
from algui.views.verdict import USUAL_ACCURACY, Verdict, is_unmeasured
from algui.views.wording import counted, percent

_ROOM, _ROOM_AT_DESK = 350, 480
"""Buttons that are wider than this together take two rows."""
_YOUR_PICK = Verdict("Your pick", "Select the point that you would ask about next.")


class ResultPage(QWidget):
    """Shown for a finished, stopped or empty run, and while a student is to pick the query."""

    def __init__(self, store: Store, trigger: Callable[[str], None]) -> None:
        super().__init__()
        self._store = store
        self.title, self.detail = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.caveats = label(role="notice", wrap=True)
        self.passed, self.spots = label(role="good", wrap=True), label(wrap=True)
        self._tallies = ClassName(False, "tally"), ClassName(True, "tally")
        self.buttons: dict[str, QPushButton] = {}

        def offer(name: str, text: str, tip: str = "", role: str = "") -> QPushButton:
            self.buttons[name] = button(text, partial(trigger, name), role, tip)
            return self.buttons[name]

        first = hbox(
            offer("run.revisit", "Revisit skipped"),
            offer("run.smooth", "Allow any boundary", SMOOTH_TIP),
            offer("run.measure", "Measure it"),
            offer("run.double-check", "Double-check"),
        )
        second = hbox(
            offer("run.spot-check", "Spot-check", "Test the result on rows drawn at random"),
            offer("file.open", "Open a table…"),
            offer("file.export", "Export…", "Write every row with its label"),
        )
        self._rows, self._main = (first, second), hbox(first, second)
        more = hbox(
            offer("run.learn", "Learn from the spot checks", "Count them as answers", "quiet"),
            offer("run.settings", "Change the stopping rule…", role="quiet"),
            None,
            offer("run.restart", "Start over", "Forget the answers and keep the points", "quiet"),
            gap=0,
        )
        top = vbox(self.title, self.detail, gap=3)
        findings = vbox(
            top, hbox(*self._tallies), self.caveats, self.passed, self.spots, None, gap=10
        )
        page = vbox(findings, vbox(self._main, more, gap=6), gap=12)
        page.setStretch(0, 1)
        self.setLayout(page)

    def refresh(self) -> None:
        state, terse = self._store.state, is_terse(self._store)
        asking = state.outcome.status is Status.ASKING
        words = _YOUR_PICK if asking else verdict.verdict(state)
        over = bool(len(state.pool.points)) and not asking and not terse
        self.title.setText(words.title)
        self.detail.setText(words.detail)
        self.detail.setHidden(terse)
        # Under the smooth class the Progress panel counts the classes.
        tallies = verdict.tally(state) if over and has_labelings(state) else ("", "")
        for widget, text in zip(self._tallies, tallies, strict=True):
            widget.words.show_text(text)
            widget.setVisible(bool(text))
        finding, agreed = verdict.spot_finding(state) if state.spot_checks else ("", True)
        passed = verdict.double_check_finding(state)
        for line, text in (
            (self.caveats, " ".join(verdict.caveats(state)) if over else ""),
            (self.passed, passed and f"✓ {passed}"),
            (self.spots, finding),
        ):
            line.setText(text)
            line.setVisible(bool(text))
        set_role(self.spots, "good" if agreed else "danger")
        self._offer(state, over=over, agreed=agreed)

    def _offer(self, state: State, *, over: bool, agreed: bool) -> None:
        status, certified = state.outcome.status, state.outcome.certificate is not None
        doubts, measurable = len(checks.unconfirmed_rows(state)), over and can_measure(state)
        # In the order of urgency: the first on offer is the one that stands out.
        offered = {
            "run.revisit": status is Status.UNDETERMINED,
            "run.smooth": not agreed and is_unmeasured(state) and can_go_smooth(state),
            "run.measure": measurable and agreed,
            "run.double-check": bool(doubts),
            "file.open": not len(state.pool.points),
            "file.export": over,
            "run.spot-check": over and can_spot_check(state) and not certified,
            "run.learn": not agreed,
            "run.settings": status is Status.STOPPED and agreed and not certified,
            "run.restart": over and state != edits.restart(state) and not at_desk(state),
        }
        shown = [name for name, wanted in offered.items() if wanted and not is_terse(self._store)]
        first = "file.export" if certified else next(iter(shown), None)
        for name, choice in self.buttons.items():
            choice.setVisible(name in shown)
            if choice.property("role") != "quiet":
                set_role(choice, "primary" if name == first else "")
        cost = counted(doubts, "answer") if state.pool.items or at_desk(state) else f"({doubts})"
        self.buttons["run.double-check"].setText(f"Double-check {cost}")
        set_tip(self.buttons["run.double-check"], verdict.double_check_offer(state))
        goal = percent(state.settings.accuracy or USUAL_ACCURACY)
        set_tip(self.buttons["run.measure"], f"Ask random rows until {goal} is proven to be right")
        large = (self.buttons[n] for n in shown if self.buttons[n].property("role") != "quiet")
        needed = sum(choice.sizeHint().width() + GAP for choice in large)
        room = self._store.view.theme.value.px(_ROOM_AT_DESK if at_desk(state) else _ROOM)
        way = self._main.Direction
        self._main.setDirection(way.TopToBottom if needed > room else way.LeftToRight)
        for place, row in enumerate(self._rows):
            count = sum(row.indexOf(self.buttons[name]) >= 0 for name in shown)
            self._main.setStretch(place, 0 if needed > room else count)


def can_spot_check(state: State) -> bool:
    """Whether there is a line to test, and a row that nobody has looked at."""
    return has_labelings(state) and bool(state.answers and unseen_count(state))


def can_measure(state: State) -> bool:
    """Whether asking for an accuracy would let the run go on towards a measurement."""
    stopped = state.outcome.status is Status.STOPPED
    return is_unmeasured(state) and (state.settings.accuracy is None or stopped)


def can_go_smooth(state: State) -> bool:
    return has_labelings(state) and state.pool.has_geometry and len(state.pool.points) > 0
