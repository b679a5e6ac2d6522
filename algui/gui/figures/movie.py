"""A run as an animated GIF: the canvas beside the growing tree. Works on any thread."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter

from algui.errors import InputError, TooLargeError
from algui.files.atomic import replacing
from algui.gui.canvas.figure import paint_state
from algui.gui.core.applies import is_smooth
from algui.gui.core.theme import Theme
from algui.gui.figures.figure import Figure, check_suffix
from algui.gui.figures.palette import Palette
from algui.gui.tree.picture import Marks, TreePicture
from algui.progress import Progress, silent
from algui.session import edits
from algui.session.outcome import Source, Status
from algui.session.state import State
from algui.views.tree.camera import Camera
from algui.views.tree.explored import origins
from algui.views.tree.motion import Motion
from algui.views.tree.run_tree import RunTree
from algui.views.wording import amount, counted, row_name

MAX_MOVIE_ANSWERS = 300
SIZE = 960, 540
_CANVAS = QRectF(12, 64, 540, 464)
_TREE = QRectF(564, 64, 384, 464)
_HEADING = QRectF(20, 8, 920, 50)
_INSET = 6
_GLIDE = (0.35, 0.62, 0.82, 0.94)
_GLIDES_UP_TO = 60
_GLIDE_MS, _HOLD_MS, _BRISK_MS, _END_MS = 50, 800, 250, 3500


def write_movie(state: State, path: Path, theme: Theme, progress: Progress = silent) -> None:
    """Replay the state's answers, from none to all, in a loop."""
    check_suffix(path, (".gif",))
    if not state.answers:
        raise InputError("There is no run to show yet: answer a question first.")
    TooLargeError.check(len(state.answers), MAX_MOVIE_ANSWERS, "answers for an animation")
    with replacing(path) as temporary:
        frames = _frames(state, replace(theme, scale=1.0), progress)
        next(frames).save(temporary, "GIF", save_all=True, append_images=frames, loop=0)


def _frames(run: State, theme: Theme, progress: Progress) -> Iterator[Image.Image]:
    total, palette = len(run.answers), Palette(theme)
    glides = total <= _GLIDES_UP_TO
    tree = RunTree(edits.rewind(run, 0))
    before: tuple[Camera, Sequence[Hashable]] | None = None
    for count in range(total + 1):
        progress(count / (total + 1))
        state = run if count == total else replace(edits.rewind(run, count), spot_checks=())
        asked = run.answers[count].row if count < total else state.outcome.query
        excepted = count < total and run.answers[count].exception
        diagram, nodes, current = tree.at(state, None if excepted else asked)
        marks = Marks(current)
        camera = Camera(diagram, *_inside(_TREE).size().toTuple()).on(marks.current)
        stage = _stage(state, asked, theme)
        if before and glides:
            start = Motion.at_rest(before[0].diagram).into(diagram, origins(before[1], nodes))
            for part in _GLIDE:
                view, motion = before[0].towards(camera, part), start.towards(diagram, part)
                yield _frame(stage, TreePicture(view, theme, marks, motion), palette, _GLIDE_MS)
        hold = _END_MS if count == total else _HOLD_MS if glides else _BRISK_MS
        yield _frame(stage, TreePicture(camera, theme, marks), palette, hold)
        before = camera, nodes


def _stage(state: State, asked: int | None, theme: Theme) -> QImage:
    """All of a frame but the tree."""

    def paint(painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.border))
        painter.setBrush(QColor(theme.surface))
        for card in (_CANVAS, _TREE):
            painter.drawRoundedRect(card.adjusted(0.5, 0.5, -0.5, -0.5), 10, 10)
        paint_state(painter, _inside(_CANVAS), state, theme, asked)
        for text, color, font, side in (
            (_headline(state, asked), theme.text, theme.font(20, bold=True), "AlignLeft"),
            (_tally(state), theme.muted, theme.font(14), "AlignRight"),
        ):
            painter.setFont(font)
            painter.setPen(QColor(color))
            text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, 455)
            painter.drawText(_HEADING, Qt.AlignmentFlag[side] | Qt.AlignmentFlag.AlignVCenter, text)

    return Figure("", *SIZE, theme.window, paint).image(1)


def _headline(state: State, asked: int | None) -> str:
    pool, outcome, answers = state.pool, state.outcome, counted(len(state.answers), "answer")
    if asked is not None and is_smooth(state):
        return f"Which class is {row_name(pool, asked)}?"
    if asked is not None:
        return f"Is {row_name(pool, asked)} {state.classes[1]}?"
    if outcome.status is Status.IDENTIFIED:
        return f"All {counted(len(pool) - len(pool.unusable_rows), 'label')} from {answers}"
    if outcome.status is Status.CONFLICT:
        return "No labeling fits these answers"
    return f"Stopped after {answers}"


def _tally(state: State) -> str:
    if is_smooth(state):
        return (
            f"{len(state.answers):,} asked  ·  {state.outcome.count(Source.PREDICTED):,} predicted"
        )
    space, outcome = state.space, state.outcome
    rest = Source.INFERRED if space.infers else Source.PREDICTED
    parts = [f"{len(state.answers):,} asked", f"{outcome.count(rest):,} {rest.name.lower()}"]
    if space.size is not None and not space.tolerant:
        parts.append(f"{amount(space.size, space.exact)} labeling{'s' * (space.size != 1)} left")
    return "  ·  ".join(parts)


def _inside(card: QRectF) -> QRectF:
    return card.adjusted(_INSET, _INSET, -_INSET, -_INSET)


def _frame(stage: QImage, tree: TreePicture, palette: Palette, milliseconds: int) -> Image.Image:
    image = stage.copy()
    with QPainter(image) as painter:
        painter.setClipRect(_inside(_TREE))
        painter.translate(_inside(_TREE).topLeft())
        tree.paint(painter)
    frame = palette.convert(image)
    frame.info["duration"] = milliseconds
    return frame
