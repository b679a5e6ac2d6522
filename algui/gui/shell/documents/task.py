"""What the commands of the File menu share: their dialogs, and work in the background."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from algui.errors import InputError
from algui.files.more_rows import models_needed
from algui.files.work.session_file import input_of
from algui.gui.core.entries import Host
from algui.gui.kit.file_dialogs import Then, ask_folder, ask_source, ask_target
from algui.gui.kit.progress_dialog import run_with_progress
from algui.gui.shell.documents.documents import Documents
from algui.pools.encoding import Download
from algui.progress import part_of
from algui.workers import Reporter, Work


class FileTask:
    """One use of the File menu. Dialogs start in the folder of the work, or of its input."""

    def __init__(self, host: Host, documents: Documents) -> None:
        self.store, self.window, self.documents = host.store, host.window(), documents
        self.state, saved = host.store.state, documents.current.path
        self.inputs = [*([saved] if saved else []), *input_of(self.state.pool)]
        """The files that nothing may overwrite."""
        self.stem = Path(documents.title.replace("/", " ").replace(":", "")).stem or "Untitled"
        near = self.inputs or (documents.home.recent() if documents.home else [])
        self.folder = near[0].parent if near else Path.cwd()

    def in_background(self, title: str, work: Work, then: Callable[[Any], object]) -> None:
        run_with_progress(self.store, self.window, title, work, then)

    def with_models(self, then: Callable[[], object]) -> None:
        """Go on once the models that encoded the work are here. Ask before downloading one."""

        def download(absent: list[Download], report: Reporter) -> None:
            for place, model in enumerate(absent):
                model.fetch(part_of(report, place / len(absent), (place + 1) / len(absent)))

        def agreed() -> None:
            self.in_background("Downloading…", lambda r: download(absent, r), lambda _: then())

        if absent := models_needed(self.state.pool):
            self.documents.tell(
                f"New rows must be encoded as the others were, by {' and '.join(map(str, absent))}."
                " That needs one download from the Hugging Face Hub. None of your data is sent.",
                ("Download", agreed),
            )
        else:
            then()

    def ask_source(self, title: str, kind: str, suffixes: Iterable[str], then: Then) -> None:
        ask_source(self.window, title, self.folder, kind, suffixes, then)

    def ask_folder(self, title: str, then: Then) -> None:
        ask_folder(self.window, title, self.folder, then)

    def ask_target(self, title: str, stem: str, kinds: dict[str, str], then: Then) -> None:
        ask_target(self.window, title, self.folder / stem, kinds, then)


@contextmanager
def options_belong_to(command: str) -> Iterator[None]:
    """Say where to give an option that a refusal names, since the window has no field for it."""
    try:
        yield
    except InputError as error:
        if " --" in str(error) or "(--" in str(error):
            raise InputError(f"{error} The command `algui {command}` takes that option.") from error
        raise
