"""The actions that answer, check and steer a run."""

from functools import partial
from typing import Any

from algui.gui.card.card import Card
from algui.gui.card.desk import FIND_KEY, SKIP_KEY
from algui.gui.card.parts import SMOOTH_TIP, asks_about_items
from algui.gui.card.question_page import can_answer, can_note, can_skip
from algui.gui.card.result import can_go_smooth, can_measure, can_spot_check
from algui.gui.core.applies import has_labelings, is_drawable, is_smooth
from algui.gui.core.entries import Action, Host
from algui.gui.core.values import Value
from algui.gui.panels.goal import STOP_TIP, can_stop, stop_here
from algui.gui.shell.answerers import Answerer
from algui.gui.shell.commands import can_draw
from algui.gui.shell.person import ask_name
from algui.gui.shell.player import Player
from algui.gui.shell.settings_dialog import SettingsDialog
from algui.session import checks, edits
from algui.session.questions import Asking
from algui.session.state import State
from algui.views.verdict import USUAL_ACCURACY


def answer_actions(card: Card, player: Player) -> tuple[Action, ...]:
    def answer(positive: bool, host: Host) -> None:
        card.question_page.answer(positive)

    def arrow(positive: bool, host: Host) -> None:
        if host.store.view.presenting.value:
            player.click(1 if positive else -1)
        elif _two_classes(host.store.state):
            answer(positive, host)

    run = partial(Action, menu="Run", group=10, enabled=can_answer)
    either = partial(run, applies=_two_classes)
    classes = partial(Action, menu="Edit", group=15, applies=is_smooth)
    return (
        either("run.positive", "Answer positive", partial(answer, True), keys=("P",)),
        either("run.negative", "Answer negative", partial(answer, False), keys=("N",)),
        run(
            "run.find",
            "Find a class",
            lambda _: card.desk.finder.open(),
            keys=(FIND_KEY,),
            applies=is_smooth,
        ),
        run(
            "run.note",
            "Add a note",
            lambda _: card.question_page.edit_note(),
            keys=("F2",),
            enabled=can_note,
            applies=asks_about_items,
        ),
        run(
            "run.skip",
            "Skip",
            lambda _: card.question_page.skip(),
            keys=("S", SKIP_KEY),
            enabled=can_skip,
        ),
        run(
            "run.revisit",
            "Revisit what was skipped",
            lambda host: host.store.apply(edits.revisit),
            enabled=lambda store: bool(store.state.skips),
        ),
        *(
            Action(f"run.{key.lower()}", text, partial(arrow, key == "Right"), keys=(key,))
            for key, text in (
                ("Right", "Answer positive; in a presentation, go forward"),
                ("Left", "Answer negative; in a presentation, go back"),
            )
        ),
        Action("run.back", "Cancel, deselect, stop, or leave a presentation", _back, keys=("Esc",)),
        classes("classes.add", "New class…", lambda _: card.desk.edit_class(None)),
        classes(
            "classes.edit",
            "Rename or merge classes, or choose keys…",
            lambda _: card.desk.edit_class(0),
            enabled=lambda store: bool(store.state.classes),
        ),
        Action("run.name", "Your name…", ask_name, "Run", 40),
    )


def play_actions(player: Player) -> tuple[Action, ...]:
    def answerer(who: Answerer) -> Action:
        return Action(
            f"answerer.{who.name.lower()}",
            who,
            lambda _: player.choose(who),
            "Run/Answers from",
            20,
            checked=lambda _: player.answerer.value is who,
            applies=who.applies,
        )

    run = partial(
        Action, menu="Run", group=20, enabled=lambda _: player.can_step, applies=Answerer.ME.applies
    )
    return (
        *map(answerer, Answerer),
        run(
            "answerer.draw",
            "A line that I draw",
            _draw_line,
            menu="Run/Answers from",
            enabled=can_draw,
            applies=lambda state: has_labelings(state) and is_drawable(state),
        ),
        run(
            "run.step",
            "Step",
            lambda _: player.step(),
            keys=("Space",),
            icon="step",
            tip="Take one answer from the source that is chosen",
        ),
        run(
            "run.play",
            "Play",
            lambda host: host.store.view.playing.set(not host.store.view.playing.value),
            keys=("Shift+Space",),
            icon="play",
            tip="Take its answers to the end, or pause",
            enabled=lambda store: player.can_step and store.view.suggesting.value,
            checked=lambda store: store.view.playing.value,
        ),
        Action("run.forward", "Go forward", lambda _: player.click(1), keys=("PgDown",)),
        Action("run.backward", "Go back", lambda _: player.click(-1), keys=("PgUp",)),
    )


def check_actions() -> tuple[Action, ...]:
    run = partial(Action, menu="Run", group=30)
    return (
        run(
            "run.stop",
            "Stop here",
            lambda host: host.store.apply(stop_here),
            keys=("Ctrl+.",),
            tip=STOP_TIP,
            enabled=lambda store: can_stop(store.state),
        ),
        run(
            "run.measure",
            "Measure the accuracy",
            lambda host: host.store.apply(_measure),
            enabled=lambda store: can_measure(store.state),
        ),
        run(
            "run.double-check",
            "Double-check",
            partial(_check, Asking.DOUBLE_CHECK),
            keys=("D",),
            enabled=lambda store: bool(checks.unconfirmed_rows(store.state)),
        ),
        run(
            "run.spot-check",
            "Spot-check",
            partial(_check, Asking.SPOT_CHECK),
            keys=("Shift+D",),
            enabled=lambda store: can_spot_check(store.state),
            applies=has_labelings,
        ),
        run(
            "run.learn",
            "Learn from the spot checks",
            lambda host: host.store.apply(edits.learn_from_spot_checks),
            enabled=lambda store: bool(store.state.spot_checks) and not store.view.blind,
            applies=has_labelings,
        ),
        run(
            "run.smooth",
            "Allow any boundary",
            lambda host: host.store.apply_slowly(edits.go_smooth),
            tip=SMOOTH_TIP,
            applies=can_go_smooth,
        ),
        run(
            "run.restart",
            "Start over",
            lambda host: host.store.apply(edits.restart),
            group=40,
            keys=("Ctrl+R",),
            enabled=lambda store: store.state != edits.restart(store.state),
        ),
        run("run.settings", "Settings…", _settings, group=40, keys=("Ctrl+,",), icon="settings"),
    )


def _two_classes(state: State) -> bool:
    return len(state.classes) == 2


def _measure(state: State) -> State:
    return edits.measure(
        edits.learn_from_spot_checks(state), state.settings.accuracy or USUAL_ACCURACY
    )


def _draw_line(host: Host) -> None:
    host.store.view.layers.drawing.set(True)


def _check(kind: Asking, host: Host) -> None:
    host.store.view.playing.set(False)
    host.store.view.preview.set(None)
    host.store.view.selected.set(None)
    host.store.view.check.set(kind)


def _settings(host: Host) -> None:
    host.store.view.playing.set(False)
    dialog = SettingsDialog(host.store, host.window())
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _back(host: Host) -> None:
    """Cancel the most recent of the things that Escape can end."""
    store = host.store
    if store.in_gesture or (store.busy.value and store.can_cancel):
        store.undo()
        return
    at_rest: tuple[tuple[Value[Any], object], ...] = (
        (store.view.playing, False),
        (store.view.selected, None),
        (store.view.asking_again, ()),
        (store.view.check, None),
        (store.view.preview, None),
        (store.view.maximised, None),
        (store.view.presenting, False),
    )
    for value, rest in at_rest:
        if value.value is not rest:
            value.set(rest)
            return
