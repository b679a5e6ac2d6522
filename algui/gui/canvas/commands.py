"""The canvas's panel and actions, through which the keyboard can do all that the mouse can."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from algui.gui.canvas.canvas import ZOOM_STEP, Canvas, can_swap_for_guesses
from algui.gui.canvas.coordinates import CoordinatesDialog
from algui.gui.canvas.gestures import grain_of, rows_at
from algui.gui.canvas.stage import Stage
from algui.gui.core.applies import has_labelings, is_drawable, is_smooth
from algui.gui.core.entries import Action, Host, Panel, Place
from algui.gui.core.store import Store
from algui.gui.core.values import Tool, Value
from algui.pools.pool import Shape
from algui.session import pool_edits, shapes
from algui.session.state import State
from algui.views.canvas.map_layout import is_flat

_NUDGE_PIXELS, _PAN_PIXELS = 6, 40
_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_SHAPE_TIPS = {
    Shape.PLANE: "Points go anywhere",
    Shape.CIRCLE: "Points sit on a circle, and slide along it",
    Shape.LINE: "Points sit on a line, and slide along it",
}


def _stage(host: Host) -> Stage:
    canvas = host.panel("canvas")
    assert isinstance(canvas, Canvas)
    return canvas.stage


def _has_regions(state: State) -> bool:
    return has_labelings(state) or is_flat(state.pool)


def _erasable(store: Store) -> bool:
    return (
        store.view.selected.value is not None
        and store.state.pool.has_geometry
        and not store.view.blind
    )


def _selected_rows(store: Store) -> list[int]:
    pool, row = store.state.pool, store.view.selected.value
    return [] if row is None else rows_at(pool, [pool.point_of_row[row]])


def _erase(host: Host) -> None:
    rows = _selected_rows(host.store)
    host.store.apply(lambda state: pool_edits.erase_rows(state, rows))


def _type(host: Host) -> None:
    dialog = CoordinatesDialog(host.store, host.window())
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _select_next(step: int, host: Host) -> None:
    store, pool = host.store, host.store.state.pool
    question = store.view.question.value
    point = pool.point_of_row[question.row] + step if question else min(step, 0)
    store.view.selected.set(int(pool.first_row[point % len(pool.points)]))


def _nudge(direction: tuple[int, int], host: Host) -> None:
    """Move the selected point, if the tool in hand moves points; otherwise move the view."""
    store, stage, rows = host.store, _stage(host), _selected_rows(host.store)
    picture, pool = stage.picture, store.state.pool
    if picture is None or picture.scene.state.pool is not pool:
        return
    if not (rows and picture.layout.editable) or store.view.tool.value is Tool.SELECT:
        stage.drag(-_PAN_PIXELS * np.array(direction, float))
        return
    grain = grain_of(store, picture)
    step = np.array(grain.grid or np.multiply(grain.pixel, _NUDGE_PIXELS)) * direction * (1, -1)
    wanted = picture.layout.points[pool.point_of_row[rows[0]]] + step

    def move(state: State) -> State:
        position = shapes.place(pool, wanted, grain, moving=rows[0])
        return pool_edits.move_rows(state, rows, [position] * len(rows))

    store.apply(move)


def _shape_action(shape: Shape) -> Action:
    return Action(
        f"shape.{shape}",
        shape.title(),
        lambda host: host.store.apply(partial(shapes.reshape, shape=shape)),
        menu="Edit",
        group=30,
        icon=shape,
        tip=_SHAPE_TIPS[shape],
        checked=lambda store: shapes.shape_of(store.state.pool) is shape,
        applies=lambda state: shapes.can_reshape(state.pool),
    )


def _switch(
    name: str, text: str, value_of: Callable[[Store], Value[bool]], menu: str, *keys: str
) -> Action:
    return Action(
        f"canvas.{name}",
        text,
        lambda host: value_of(host.store).set(not value_of(host.store).value),
        menu=menu,
        group=40 if menu == "Edit" else 32,
        keys=keys,
        checked=lambda store: value_of(store).value,
    )


def _view_action(name: str, text: str, run: Callable[[Stage], None], *keys: str) -> Action:
    return Action(f"canvas.{name}", text, lambda h: run(_stage(h)), "View", 30, keys, icon=name)


ENTRIES: tuple[Action | Panel, ...] = (
    Panel("canvas", "Canvas", Canvas, Place.CANVAS),
    *map(_shape_action, Shape),
    Action(
        "canvas.type",
        "Type coordinates…",
        _type,
        "Edit",
        40,
        ("T",),
        enabled=lambda store: not store.view.blind,
        applies=lambda state: 0 < len(state.pool.columns) <= 3,
    ),
    Action(
        "canvas.erase",
        "Erase the selected point",
        _erase,
        "Edit",
        40,
        ("Del", "Backspace"),
        enabled=_erasable,
    ),
    *(
        Action(
            f"canvas.{word}",
            f"Select the {word} point",
            partial(_select_next, step),
            "Edit",
            40,
            (key,),
            enabled=lambda store: len(store.state.pool.points) > 0 and not store.view.blind,
        )
        for word, step, key in (("next", 1, "]"), ("previous", -1, "["))
    ),
    replace(
        _switch("snap", "Snap to the grid", lambda s: s.view.snap, "Edit", "G"),
        applies=is_drawable,
    ),
    *(
        Action(
            f"canvas.{key.lower()}",
            f"Move the selected point, or the view, {key.lower()}",
            partial(_nudge, direction),
            keys=(f"Shift+{key}",),
        )
        for key, direction in _ARROWS.items()
    ),
    _view_action("fit", "Fit the whole pool", Stage.fit, "F", "Ctrl+0"),
    _view_action("zoom-in", "Zoom in", lambda stage: stage.zoom(ZOOM_STEP), "Ctrl++", "Ctrl+="),
    _view_action("zoom-out", "Zoom out", lambda stage: stage.zoom(1 / ZOOM_STEP), "Ctrl+-"),
    replace(
        _switch("shading", "Shade the regions", lambda s: s.view.layers.shading, "View"),
        applies=_has_regions,
    ),
    replace(
        _switch("lines", "Show surviving lines", lambda s: s.view.layers.lines, "View"),
        applies=has_labelings,
    ),
    replace(
        _switch("guesses", "Show predictions on the map", lambda s: s.view.layers.guesses, "View"),
        enabled=can_swap_for_guesses,
        applies=is_smooth,
    ),
    _switch("legend", "Show the legend", lambda s: s.view.layers.legend, "View"),
)
