"""The window's own actions for the Edit and View menus."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QKeySequence

from algui.gui.core.applies import is_drawable
from algui.gui.core.entries import Action
from algui.gui.core.store import Store
from algui.gui.core.values import Tool, Value, Workspace
from algui.gui.shell.appearance import Appearance, Shade
from algui.gui.shell.body import Body

_Key = QKeySequence.StandardKey
_TOOLS = {
    Tool.SELECT: ("V", "Click a point to answer it, and drag to pan"),
    Tool.ADD: ("A", "Click to add a point, drag one to move it, right-click to erase"),
    Tool.MOVE: ("M", "Drag a point to move it"),
    Tool.ERASE: ("E", "Click or sweep over points to erase them"),
    Tool.BRUSH: ("B", "Drag to spray points"),
}
_WORKSPACES = {
    Workspace.LABEL: "Label items, check the result and export it",
    Workspace.TEACH: "Lessons, the dual view, and games against greedy",
    Workspace.EXPLORE: "Measure pools, and hunt for hard ones",
}


def edit_actions() -> tuple[Action, ...]:
    undo = Action(
        "edit.undo",
        "Undo",
        lambda host: host.store.undo(),
        "Edit",
        10,
        (_Key.Undo,),
        "undo",
        enabled=lambda store: store.can_undo or store.in_gesture,
    )
    redo = Action(
        "edit.redo",
        "Redo",
        lambda host: host.store.redo(),
        "Edit",
        10,
        ("Ctrl+Shift+Z", "Ctrl+Y"),
        "redo",
        enabled=lambda store: store.can_redo,
    )
    tools = (
        _choice(
            "tool",
            tool,
            lambda store: store.view.tool,
            menu="Edit",
            group=20,
            keys=(key,),
            icon=tool,
            tip=tip,
            enabled=can_draw,
            applies=is_drawable,
        )
        for tool, (key, tip) in _TOOLS.items()
    )
    return undo, redo, *tools


def view_actions(appearance: Appearance, body: Body) -> tuple[Action, ...]:
    def shade(which: Shade) -> Action:
        return Action(
            f"theme.{which}",
            "As the system" if which is Shade.SYSTEM else which.title(),
            lambda _: appearance.choose(which),
            "View/Theme",
            80,
            checked=lambda _: appearance.shade is which,
        )

    view = partial(Action, menu="View", group=20)
    return (
        *(
            _choice(
                "workspace",
                workspace,
                lambda store: store.view.workspace,
                menu="View",
                group=10,
                keys=(f"Ctrl+{number}",),
                tip=tip,
            )
            for number, (workspace, tip) in enumerate(_WORKSPACES.items(), 1)
        ),
        view(
            "view.below",
            "Show the lower panels",
            lambda _: body.below.toggle(),
            keys=("Ctrl+J",),
            checked=lambda _: not body.below.folded,
        ),
        view(
            "view.hide-plot",
            "Hide the plot",
            lambda host: host.store.view.plot_hidden.set(not host.store.view.plot_hidden.value),
            keys=("H",),
            tip="So that a point's position cannot sway the answer",
            checked=lambda store: store.view.plot_hidden.value,
        ),
        view(
            "view.maximise",
            "Fill the window with one panel",
            lambda _: body.toggle_maximised(),
            keys=("F4",),
            tip="The panel under the mouse",
            checked=lambda store: store.view.maximised.value is not None,
        ),
        *map(shade, Shade),
        view(
            "view.present",
            "Presentation mode",
            lambda host: host.store.view.presenting.set(not host.store.view.presenting.value),
            group=80,
            keys=("F5", "Shift+F5", "F11"),
            checked=lambda store: store.view.presenting.value,
        ),
    )


def _choice(
    kind: str, option: Tool | Workspace, value_of: Callable[[Store], Value[Any]], **rest: Any
) -> Action:
    return Action(
        f"{kind}.{option}",
        option.title(),
        lambda host: value_of(host.store).set(option),
        checked=lambda store: value_of(store).value is option,
        **rest,
    )


def can_draw(store: Store) -> bool:
    return not (store.view.blind or store.view.plot_hidden.value)
