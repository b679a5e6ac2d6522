"""The panel of Beat greedy, where a student picks the queries."""

from algui.gui.core.applies import has_labelings
from algui.gui.core.entries import Panel, Place
from algui.gui.core.store import Store
from algui.gui.core.values import Workspace
from algui.gui.kit.fields import Column, Readout, choice_field
from algui.gui.kit.widgets import GAP, View, button, hbox, label, set_role, vbox
from algui.gui.teach.duel_round import Duel, Opponent, Phase
from algui.gui.teach.race_chart import Chart, Curve
from algui.lab.duel import Rival, Rivals, greedy_moves, spaces_so_far
from algui.views.wording import counted

_OPPONENTS = (
    (Opponent.RANDOM, "A random target", "Drawn from the prior, and hidden until the end"),
    (Opponent.DRAWN, "A line that I draw", "Drag it on the canvas while the student looks away"),
    (Opponent.ADVERSARY, "The adversary", "Always gives the answer that leaves the most labelings"),
)
_BUTTONS = {
    Phase.IDLE: "Start",
    Phase.DRAWING: "Cancel",
    Phase.PLAYING: "Give up",
    Phase.OVER: "Again",
}


class DuelPanel(View):
    """The Beat greedy tab. It hides greedy's and the optimal results until the round is over."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.duel = Duel(store, self)
        self.opponent = choice_field("Opponent", _OPPONENTS)
        self.start = button("Start", self._toggle, "primary")
        self.you, self.greedy, self.optimal = map(Readout, ("You", "Greedy", "Optimal"))
        self.note = label(wrap=True)
        self.chart = Chart(store, "Labelings left in Beat greedy")
        controls = hbox(self.opponent, self.start, None)
        page = vbox(controls, hbox(self.you, self.greedy, self.optimal), self.note, None, gap=6)
        layout = hbox(Column(page), self.chart, margin=GAP)
        layout.setStretch(0, 6)
        layout.setStretch(1, 5)
        self.setLayout(layout)
        self.watch(self.duel.changed)

    def refresh(self) -> None:
        duel, rivals = self.duel, self.duel.rivals
        self.opponent.setEnabled(not duel.under_way)
        self.start.setText(_BUTTONS[duel.phase])
        set_role(self.start, "" if duel.under_way else "primary")
        begun = duel.phase in (Phase.PLAYING, Phase.OVER)
        undone = len(duel.asked) - len(duel.played.answers)
        remark = "gave up" if duel.gave_up else f"{undone} undone" if undone else "answers"
        self.you.show_value(*((str(len(duel.asked)), remark) if begun else ("–", "answers")))
        for readout, rival in ((self.greedy, "greedy"), (self.optimal, "optimal")):
            hidden = "?" if begun else "–", "answers"
            readout.show_value(*(_score(getattr(rivals, rival)) if rivals else hidden))
        self.optimal.title.setText("Best found" if rivals and not rivals.proven else "Optimal")
        self.note.setText(self._advice())
        self._plot(begun)

    def _plot(self, begun: bool) -> None:
        duel, curves = self.duel, []
        if begun:
            curves = [
                Curve.per_answer("you", [s.size or 0 for s in spaces_so_far(duel.played.space)], 2)
            ]
        if duel.rivals:
            curves.append(Curve.per_answer("greedy", duel.rivals.greedy.left, 0))
            name = self.optimal.title.text().lower()
            curves.append(Curve.per_answer(name, duel.rivals.optimal.left, 1))
        self.chart.show_labelings(curves, self.store.state.root.size or 1)

    def _advice(self) -> str:
        duel = self.duel
        if duel.phase is Phase.IDLE:
            cleared = " Start clears the answers so far." * bool(self.store.state.answers)
            return f"Pick the queries yourself. Can you finish in fewer than greedy?{cleared}"
        if duel.phase is Phase.DRAWING:
            return "Drag across the canvas to draw the line. It is hidden as soon as you let go."
        if duel.phase is Phase.PLAYING:
            left = counted(duel.played.space.size or 0, "labeling")
            return f"{left} left. Click an open point to ask it, or use [ and ] and then Space."
        return _verdict(duel, duel.rivals) if duel.rivals else "The rivals are still playing…"

    def _toggle(self) -> None:
        if self.duel.under_way:
            self.duel.stop()
        else:
            self.duel.start(Opponent(self.opponent.currentData()))


def _score(rival: Rival) -> tuple[str, str]:
    return str(rival.answers), f"Q = {float(rival.expected_queries):.2f}"


def _verdict(duel: Duel, rivals: Rivals) -> str:
    lead, space = rivals.greedy.answers - len(duel.asked), duel.played.space
    if duel.gave_up:
        result = "Greedy wins."
    else:
        winner = f"{'You win' if lead > 0 else 'Greedy wins'} by {abs(lead)}" if lead else "A draw"
        even = f"{greedy_moves(space)} of your {len(space.answers)}"
        result = f"{winner}. Greedy could have picked {even} queries."
    won, drawn, lost = (duel.record[outcome] for outcome in (1, 0, -1))
    return f"{result} So far: {won} won, {drawn} drawn, {lost} lost."


ENTRIES = (
    Panel("duel", "Beat greedy", DuelPanel, Place.BELOW, (Workspace.TEACH,), 60, has_labelings),
)
