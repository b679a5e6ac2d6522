"""A lesson as a page. A step whose pool is small enough can be played on; the others are stills."""

from pathlib import Path

from algui.errors import InputError
from algui.lab.lessons.player import Slide, slides
from algui.lab.lessons.script import Lesson, built_in_lessons, read_lesson
from algui.lab.targets import Target
from algui.progress import Progress, part_of, silent
from algui.spaces.base import AnySpace
from algui.views.page.board import Json, board_of, playable_table
from algui.views.page.document import document
from algui.views.page.pool_page import place_of
from algui.views.page.stills import Stills, pool_still
from algui.views.wording import counted

_PREFIX = "lesson:"
_LIVE_VIEWS = ("tree", "labelings")


def is_lesson(name: str) -> bool:
    return name.startswith(_PREFIX) or name.lower().endswith(".toml")


def named_lesson(name: str) -> Lesson:
    """A lesson file, or a built-in lesson as in "lesson:4" or "lesson:circle"."""
    if not name.startswith(_PREFIX):
        return read_lesson(Path(name))
    lessons, wanted = built_in_lessons(), name.removeprefix(_PREFIX)
    for lesson in lessons:
        if wanted in (lesson.path.stem, *lesson.path.stem.split("-", 1)):
            return lesson
    names = ", ".join(lesson.path.stem for lesson in lessons)
    raise InputError(f"There is no lesson {wanted!r}. Choose from: {names}.")


def lesson_page(lesson: Lesson, progress: Progress = silent) -> str:
    played = slides(lesson, part_of(progress, 0, 0.5))
    steps: list[Json] = []
    boards: list[Json] = []
    places: dict[AnySpace, int] = {}

    def tick(_: float = 0) -> None:
        progress((1 + len(steps) / len(played)) / 2)

    stills = Stills(tick)
    for slide in played:
        tick()
        state, query = slide.state, _query(slide)
        step: Json = {"voice": slide.voice, "text": slide.text, "formula": slide.formula}
        step |= {"view": slide.view, "credit": state.pool.about.note}
        if live := _is_playable(slide):
            if state.root not in places:
                places[state.root] = len(boards)
                boards.append(board_of(state, tick))
            step["game"] = {"board": places[state.root], **_position(slide)}
        else:
            step["still"] = pool_still(state, query, slide.highlighted)
            step["status"] = f"{counted(len(state.pool), 'point')}, {len(state.answers):,} asked"
        if not live or slide.view not in _LIVE_VIEWS:
            step["heading"], step["side"] = stills.view(slide.view, state, query)
        steps.append(step)
    return document("lesson", lesson.title, {"boards": boards, "steps": steps})


def _query(slide: Slide) -> int | None:
    if slide.selected is not None:
        return slide.selected
    return slide.state.outcome.query if slide.suggesting else None


def _is_playable(slide: Slide) -> bool:
    try:
        playable_table(slide.state)
    except InputError:
        return False
    return slide.state.settings.accuracy is None


def _position(slide: Slide) -> Json:
    """A step's answers, target and marks, by the numbers of the points."""
    state, target, query = slide.state, slide.target, _query(slide)
    point_of_row = state.pool.point_of_row
    position: Json = {
        "answers": [(int(point_of_row[a.row]), a.positive) for a in state.learned],
        "query": None if query is None else int(point_of_row[query]),
        "marked": point_of_row[list(slide.highlighted)].tolist(),
        "target": None,
        "line": None,
    }
    if isinstance(target, Target):
        position["target"] = "".join("01"[int(c == 1)] for c in target.labels[state.pool.first_row])
        position["line"] = place_of(target, state, state.root.table()) if slide.suggesting else None
    return position
