"""The File menu's commands that export pages for students."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from algui.errors import InputError
from algui.gui.core.applies import has_labelings
from algui.gui.core.entries import Action, Host
from algui.gui.kit.file_dialogs import ask_target
from algui.gui.kit.progress_dialog import write_in_background
from algui.lab.lessons.script import Lesson
from algui.lab.targets import Target
from algui.session.state import State
from algui.views.page.board import playable_table
from algui.views.page.document import write_page
from algui.views.page.lesson_page import lesson_page
from algui.views.page.pool_page import place_of, pool_page
from algui.workers import Reporter, Work, in_process


def _export(host: Host, stem: str, build: Work) -> None:
    def write(path: Path, report: Reporter) -> None:
        if path.suffix.lower() != ".html":
            raise InputError(f"Cannot write {path}: a page's name ends in .html.")
        write_page(cast(str, in_process(build)(report)), path)

    def start(path: Path) -> None:
        write_in_background(host.store, host.window(), path, partial(write, path))

    ask_target(host.window(), "Export a page", Path(stem), {".html": "Web page"}, start)


def _export_pool(host: Host) -> None:
    state, target = host.store.state, host.store.view.target.value
    try:
        table = playable_table(state)
    except InputError as error:
        host.store.warn(str(error))
        return
    if not isinstance(target, Target) or place_of(target, state, table) is None:
        target = None
    _export(host, "page", partial(pool_page, State(state.pool, state.settings), target, "first"))


def entries(open_lesson: Callable[[], Lesson | None]) -> tuple[Action, ...]:
    def export_lesson(host: Host) -> None:
        if lesson := open_lesson():
            _export(host, lesson.path.stem, partial(lesson_page, lesson))

    menu = "File/Export a page for students"
    return (
        Action("page.pool", "This pool, as a game…", _export_pool, menu, 40, applies=has_labelings),
        Action(
            "page.lesson",
            "This lesson…",
            export_lesson,
            menu,
            40,
            enabled=lambda store: open_lesson() is not None,
            applies=lambda state: has_labelings(state) or open_lesson() is not None,
        ),
    )
