"""Runs the ``algui`` command, and prints a line of JSON whenever its window shows something new."""

import json

from PySide6.QtCore import QTimer

from algui.cli import main
from algui.gui.core.applies import at_desk
from algui.gui.shell.window import Window


def view(window):
    def box(widget):
        corner = widget.mapToGlobal(widget.rect().topLeft())
        return corner.x(), corner.y(), widget.width(), widget.height()

    store, asking = window.store, window.card.asking
    question, picture = store.view.question.value, window.panel("canvas").stage.picture
    desk = at_desk(store.state)
    drawn = desk or (picture is not None and picture.scene.state.pool is store.state.pool)
    return {
        "id": int(window.winId()),
        "active": window.isActiveWindow(),
        "ready": drawn
        and not store.busy.value
        and (question is None or window.card.question_page._seen()),
        "row": question and question.row,
        "said": [store.state.classes[answer.label] for answer in store.state.answers],
        "answers": len(store.state.answers),
        "points": [] if desk else store.state.pool.coordinates.tolist(),
        "shape": store.state.pool.about.shape,
        "labels": store.state.outcome.labels.tolist(),
        "canvas": box(window.panel("canvas")),
        "circle": box(window.toolbar.buttons["shape.circle"]),
        "buttons": [box(button) for button in (window.card.desk.grid if desk else asking).buttons],
    }


def show_and_watch(window):
    last = None

    def tell():
        nonlocal last
        if (now := json.dumps(view(window))) != last:
            print(last := now, flush=True)

    Window.setVisible(window, True)
    timer = QTimer(window)
    timer.timeout.connect(tell)
    timer.start(25)


if __name__ == "__main__":
    Window.show = show_and_watch
    main()
