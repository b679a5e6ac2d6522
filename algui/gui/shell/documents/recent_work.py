"""Ways back to earlier work: the recent files, the autosaves, and the offer at the start."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMessageBox

from algui.errors import InputError
from algui.files.atomic import explained
from algui.files.work.session_file import in_use
from algui.gui.core.store import Store
from algui.gui.kit.widgets import literal
from algui.gui.shell.banner import Banner
from algui.gui.shell.documents.documents import Documents
from algui.gui.shell.documents.user_folder import EarlierWork, Home
from algui.views.wording import counted

_MOST_LISTED = 25


class Earlier(QObject):
    """Adds two lists to the File menu. An autosave is deleted only when the person says so."""

    def __init__(
        self, store: Store, documents: Documents, home: Home, menu: QMenu, before: QAction
    ) -> None:
        super().__init__(menu)
        self._store, self._documents, self._home = store, documents, home
        self.recent, self.unnamed = QMenu("Open recent", menu), QMenu("Open unnamed work", menu)
        menu.insertMenu(before, self.recent)
        menu.insertMenu(before, self.unnamed)
        self.recent.aboutToShow.connect(self._list_recent)
        self.unnamed.aboutToShow.connect(self._list_unnamed)

    def offer(self, banner: Banner, name: str | None) -> None:
        """Offer to resume unnamed work (on a pool of this name, if given).

        Nothing is offered if ``Home.earlier_work`` ranks unfinished, named work above it, since
        the start panel lists that.
        """
        preferences = self._home.preferences
        kept = (one for one in self._home.earlier_work() if not (one.named and one.finished))
        latest = next((one for one in kept if name is None or one.is_of(name)), None)
        if latest is None or latest.named:
            return
        if preferences.value("dismissed") == (mark := str(latest.time)):
            return

        def dismiss() -> None:
            preferences.setValue("dismissed", mark)

        banner.dismissed.connect(dismiss)
        resume = partial(self._documents.open, latest.path)
        banner.tell(f"Your unnamed work was kept: {latest}.", ("Resume it", resume))

    def _list_recent(self) -> None:
        paths = self._home.recent()
        entries = ((f"{p.name}  ·  {p.parent}", partial(self._documents.open, p)) for p in paths)
        _fill(self.recent, entries)

    def _list_unnamed(self) -> None:
        found = self._home.autosaves()
        entries = ((str(one), partial(self._documents.open, one.path)) for one in found)
        _fill(self.unnamed, list(entries)[:_MOST_LISTED])
        if found:
            self.unnamed.addSeparator()
            self.unnamed.addAction("Delete all of it…", partial(self._confirm, found))

    def _confirm(self, found: list[EarlierWork]) -> None:
        buttons = QMessageBox.StandardButton
        box = QMessageBox(self._documents.window)
        box.setWindowTitle("algui")
        box.setText(f"Delete {counted(len(found), 'piece')} of unnamed work for good?")
        box.setStandardButtons(buttons.Yes | buttons.Cancel)
        box.setDefaultButton(buttons.Cancel)
        box.button(buttons.Yes).clicked.connect(lambda: self._delete(found))
        box.finished.connect(box.deleteLater)
        box.open()

    def _delete(self, found: list[EarlierWork]) -> None:
        try:
            for path in (autosave.path for autosave in found if not in_use(autosave.path)):
                with explained(path, "delete"):
                    path.unlink(missing_ok=True)
        except InputError as error:
            self._store.warn(str(error))


def _fill(menu: QMenu, entries: Iterable[tuple[str, Callable[[], None]]]) -> None:
    menu.clear()
    for text, run in entries:
        menu.addAction(literal(text), run)
    if menu.isEmpty():
        menu.addAction("None yet").setEnabled(False)
