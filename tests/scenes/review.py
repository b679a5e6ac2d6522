"""The pictures of docs/review.md."""

from PySide6.QtCore import Qt

from algui.lab.examples import example_pool
from algui.lab.targets import column_target
from algui.session.state import State


def _digits(studio, size):
    state = State(example_pool("digits10"))
    return studio.window(state, answers=30, oracle=column_target(state), size=size)


def review(studio):
    window = _digits(studio, (1100, 680))
    window.store.view.maximised.set("review")
    panel = window.panel("review")
    panel.filters.label.setCurrentText("8")
    for place in (0, 1, 3):
        panel.list.go_to(place, Qt.KeyboardModifier.ControlModifier)
    return window.body.below


def map(studio):
    window = _digits(studio, (900, 640))
    window.store.view.maximised.set("canvas")
    return window.body.plot
