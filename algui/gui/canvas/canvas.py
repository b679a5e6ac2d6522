"""The canvas widget, which redraws the pool whenever the store changes."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QObject, QPointF, Qt, QVariantAnimation
from PySide6.QtGui import QImage, QKeyEvent

from algui.files.items import has_pictures
from algui.gui.canvas import legend
from algui.gui.canvas.picture import Picture, Style
from algui.gui.canvas.pointer import Pointer
from algui.gui.canvas.stage import Stage
from algui.gui.core.applies import at_desk, is_smooth
from algui.gui.core.jobs import Job
from algui.gui.core.store import Store
from algui.gui.kit.thumbnails import Thumbnails
from algui.gui.kit.widgets import IconButton, View, button, hbox, set_tip, vbox
from algui.lab.targets import Target
from algui.pools.pool import Pool
from algui.session.questions import hides_guess
from algui.session.state import State
from algui.views.canvas.map_layout import arrange_map, awaits_arranging, map_layout
from algui.views.canvas.map_scene import MapScene, blind_map, has_guesses, map_scene
from algui.views.canvas.placement import Placement, PlotKind, lay_out
from algui.views.canvas.scene import Scene, blind_scene, scene_of, with_lines
from algui.views.item_lines import cached_summary
from algui.views.wording import counted, row_name
from algui.workers import Reporter, Work, in_process

ZOOM_STEP = 1.5
_SWELL_MS = 260
_GUESSES_TIP = (
    "Any question may be a random check, so the map shows either where the question lies or "
    "what algui predicts"
)


class Canvas(View):
    """Shows the pool, as points, a map or a matrix, and edits it."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.stage = Stage()
        self.stage.setAccessibleName("Canvas")
        self._layers = layers = store.view.layers
        self._job, self._arranger = Job(self), Job(self)
        self._arranging: Pool | None = None
        self._thumbnails = Thumbnails(self)
        self._fresh = True
        self._swell = QVariantAnimation(self, startValue=1.0, endValue=0.0, duration=_SWELL_MS)
        self._swell.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.guesses = button("", lambda: layers.guesses.set(not layers.guesses.value), "quiet")
        self.guesses.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        set_tip(self.guesses, _GUESSES_TIP)
        self._buttons = hbox(
            self._button("zoom-out", "Zoom out", partial(self.stage.zoom, 1 / ZOOM_STEP)),
            self._button("zoom-in", "Zoom in", partial(self.stage.zoom, ZOOM_STEP)),
            self._button("fit", "Fit the whole pool", self.stage.fit),
            gap=0,
        )
        self.stage.setLayout(
            vbox(hbox(None, self._buttons), None, hbox(None, self.guesses), margin=3)
        )
        self.setLayout(vbox(self.stage))
        self.setFocusProxy(self.stage)
        Pointer(store, self.stage)
        self.stage.installEventFilter(self)

        scenic = (
            store.view.preview,
            store.view.highlight,
            store.view.target,
            store.view.suggesting,
            store.view.check,
            layers.guesses,
        )
        styling = layers.heat, layers.shading, layers.lines, layers.legend, store.view.snap
        self.watch(*(value.changed for value in (*scenic, *styling, layers.marked)))
        self._job.done.connect(self._arrive)
        self._job.reported.connect(self._arrive)
        self._arranger.done.connect(self.invalidate)
        self._arranger.failed.connect(store.warn)
        self._thumbnails.arrived.connect(self._cue)
        self._swell.valueChanged.connect(self._swell_to)
        self.stage.moved.connect(self._publish_box)
        store.loaded.connect(self._start_afresh)
        store.view.question.changed.connect(self._announce)
        store.view.hovered.changed.connect(self._cue)
        layers.drawing.changed.connect(self._start_drawing)

    def refresh(self) -> None:
        store, picture = self.store, self.stage.picture
        state, mapped = store.state, picture is not None and isinstance(picture.scene, MapScene)
        if store.view.blind and picture is not None:
            # Not even for a moment may the old scene give a label away.
            old = picture.scene.state
            blind = blind_map(old, None) if mapped else blind_scene(old)
            self.stage.show_scene(blind, picture.layout, picture.style)
        self.guesses.setVisible(can_swap_for_guesses(store))
        self.guesses.setText(
            "Show the question" if self._layers.guesses.value else "Show predictions"
        )
        self._arrange(state.pool if is_smooth(state) else None)
        if is_smooth(state):
            self._job.start(_map_composer(store))
        else:
            known = picture.layout if picture and self._in_step(picture) and not mapped else None
            self._job.start(_composer(store, known))
        # At the desk the next question matters more than the map, which may follow it.
        if not self._job.wait(store.patience and store.patience * (not at_desk(state))):
            self._cue()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if self._layers.drawing.value and event.type() == QEvent.Type.ShortcutOverride:
                event.accept()
            elif event.type() == QEvent.Type.KeyPress:
                self._layers.drawing.set(False)
        return False

    def _button(self, icon: str, tip: str, run: Callable[[], None]) -> IconButton:
        button = IconButton(self.store, icon, tip)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(lambda: run())
        return button

    def _in_step(self, picture: Picture) -> bool:
        return picture.scene.state.pool is self.store.state.pool

    def _arrange(self, pool: Pool | None) -> None:
        """Have this pool's map worked out in the background, and no other's."""
        if pool is not self._arranging:
            self._arranging = pool
            self._arranger.cancel()
            if pool is not None and awaits_arranging(pool):
                self._arranger.start(partial(arrange_map, pool, run=in_process))

    def _start_afresh(self) -> None:
        self._fresh = True
        picture = self.stage.picture
        if picture and not self._in_step(picture) and at_desk(self.store.state):
            self.stage.show_nothing()  # The first map may take seconds.
        self._layers.drawing.set(False)
        self._layers.guesses.set(False)

    def _start_drawing(self) -> None:
        if self._layers.drawing.value:
            self.stage.setFocus()
        self.stage.cue(stroke=None)
        self._cue()

    def _arrive(self, composed: tuple[Scene, Placement]) -> None:
        (scene, layout), layers, old = composed, self._layers, self.stage.picture
        same_pool = old is not None and old.scene.state.pool is scene.state.pool
        if old is not None and same_pool and old.layout.cube and layout.cube:
            layout = old.layout  # It may have been turned meanwhile.
        elif old is not None and layout is not old.layout:
            self._fresh |= PlotKind.MAP in (layout.kind, old.layout.kind)
        style = Style(
            self.store.view.theme.value,
            layers.shading.value,
            layers.lines.value,
            layers.legend.value,
            self.store.view.snap.value,
            layers.heat.value,
            reserved=self._buttons.sizeHint().width() + legend.HEIGHT / 4,
            marked=layers.marked.value,
        )
        self.stage.show_scene(scene, layout, style)
        if old is None or self._fresh or self._outgrown(old, layout, edited=not same_pool):
            self._fresh = False
            self.stage.fit()
        elif _asks_anew(old.scene, scene) and self.store.view.preview.value is None:
            self._reveal()
        self._cue()

    def _outgrown(self, old: Picture, layout: Placement, *, edited: bool) -> bool:
        """Whether an edit has left a fitted view behind, or changed the kind of picture."""
        if (layout.kind, layout.names) != (old.layout.kind, old.layout.names):
            return True
        if not edited or self.store.in_gesture or not self.stage.at_home or not len(layout.points):
            return False
        return bool(np.abs(old.view.unit(np.reshape(layout.box, (2, 2)))).max() > 1)

    def _publish_box(self) -> None:
        picture = self.stage.picture
        box = picture.view.box if picture and picture.layout.editable else None
        if box != self._layers.visible_box.value:
            self._layers.visible_box.set(box)

    def _announce(self) -> None:
        if is_smooth(self.store.state):
            self.invalidate()  # A map is made for one question.
            return
        self._cue()
        if self.isVisible() and not self.store.in_gesture and not self._job.running:
            self._reveal()

    def _reveal(self) -> None:
        """Draw the eye to the ring, and bring it into view if the person has zoomed elsewhere."""
        picture, question = self.stage.picture, self.store.view.question.value
        if not (picture and question and self._in_step(picture)):
            return
        if isinstance(picture.scene, MapScene) and picture.scene.lit != question.row:
            return
        point = self.store.state.pool.point_of_row[question.row]
        pixel, middle = picture.view.pixels(picture.layout.points[point]), picture.area.center()
        if picture.layout.kind is PlotKind.MATRIX:
            pixel[1] = middle.y()
        if not picture.area.contains(QPointF(*pixel)):
            self.stage.pan(np.array([middle.x(), middle.y()]) - pixel)
        if self.store.patience is not None:
            self._swell.stop()
            self._swell.start()

    def _swell_to(self, swell: float) -> None:
        self.stage.cue(swell=swell)

    def _cue(self) -> None:
        store, picture, question = self.store, self.stage.picture, self.store.view.question.value
        asked, hovered = question.row if question else None, store.view.hovered.value
        if picture is None or not self._in_step(picture):
            asked = hovered = None
        elif store.view.preview.value and store.view.preview.value not in (
            store.view.outlook.value or ()
        ):
            asked = store.view.shown.outcome.query if store.view.suggesting.value else None
        hint = "Drag to turn" if picture and picture.layout.cube else ""
        item = "" if hovered is None or not is_smooth(store.state) else self._item(hovered)
        self.stage.cue(asked=asked, hovered=hovered, item=item, banner=self._banner(), hint=hint)
        if picture is not None:
            if isinstance(picture.scene, MapScene) and picture.scene.lit != asked:
                asked = None
            words = "" if asked is None else f"Asking about {picture.describe(asked)}"
            self.stage.setAccessibleDescription(words)

    def _item(self, row: int) -> QImage | str:
        pool = self.store.state.pool
        picture = (
            self._thumbnails.get(pool, row) if has_pictures(pool) else cached_summary(pool, row)
        )
        return "" if picture is None else picture

    def _banner(self) -> str:
        store = self.store
        if self._layers.drawing.value:
            return "Drag to draw the hidden line. Its left side is positive. Esc cancels."
        if store.view.preview.value is not None:
            return _preview_words(store.state, store.view.preview.value)
        if not len(store.state.pool.points):
            return "No points yet. Choose Add or Brush, and click anywhere."
        return ""


def can_swap_for_guesses(store: Store) -> bool:
    """Whether the map has guesses that it may not show beside the question."""
    state = store.state
    return is_smooth(state) and hides_guess(state) and has_guesses(state) and not store.view.blind


def _asks_anew(old: Scene, new: Scene) -> bool:
    if isinstance(old, MapScene) and isinstance(new, MapScene):
        return old.lit != new.lit
    return old.state.answers != new.state.answers


def _preview_words(current: State, preview: State) -> str:
    """What one more answer would settle; of any other preview, how far along it is."""
    if is_smooth(current) or not preview.answers or preview.answers[:-1] != current.answers:
        return f"Preview after {counted(len(preview.answers), 'answer')}"
    pool, last = preview.pool, preview.answers[-1]
    supposing = f"If {row_name(pool, last.row)} is {preview.classes[last.label]}"
    if preview.space.empty:
        return f"{supposing}, the answers conflict"
    if not preview.space.infers:
        changed = np.count_nonzero(preview.outcome.predictions != current.outcome.predictions)
        return f"{supposing}, the guess changes for {counted(int(changed), 'row')}"
    others = current.outcome.open & ~preview.outcome.open
    others[pool.point_of_row[last.row]] = False
    count = int(np.count_nonzero(others))
    return (
        f"{supposing}, that settles {counted(count, 'more point') if count else 'no other point'}"
    )


def _map_composer(store: Store) -> Work:
    """The work of making a map and its layout, from a snapshot of the store."""
    view, state = store.view, store.view.shown
    question, blind = view.question.value, view.blind
    lit = question.row if question else None
    if view.preview.value is not None:
        lit = state.outcome.query
    guesses = view.layers.guesses.value and can_swap_for_guesses(store)

    def compose(report: Reporter) -> tuple[Scene, Placement]:
        layout = map_layout(state.pool)
        if blind:
            return blind_map(state, lit), layout
        return map_scene(state, layout, lit, guesses=guesses), layout

    return compose


def _composer(store: Store, known: Placement | None) -> Work:
    """The work of making a scene and its layout, from a snapshot of the store."""
    state, current, blind = store.view.shown, store.state, store.view.blind
    suggesting, highlight, target = (
        store.view.suggesting.value,
        store.view.highlight.value,
        store.view.target.value,
    )
    hidden = target if suggesting and isinstance(target, Target) else None
    # The last answer should show at once, and not wait for its line.
    early = state.outcome.query is None and not store.in_gesture and highlight is None

    def compose(report: Reporter) -> tuple[Scene, Placement]:
        layout = known or lay_out(state.pool)
        if blind:
            return blind_scene(state), layout
        scene = scene_of(state, layout, current=current, suggesting=suggesting)
        if early:
            report.partial((scene, layout))
        report.check()
        return with_lines(scene, layout, hidden, highlight), layout

    return compose
