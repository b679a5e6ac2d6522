"""Small pictures of rows, loaded off the GUI thread as they come into view."""

from collections import OrderedDict
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from algui.errors import InputError
from algui.gui.core.jobs import Job
from algui.gui.kit.pictures import load_picture
from algui.pools.pool import Pool
from algui.workers import Reporter

_PIXELS = 192
_KEPT = 500
_BATCH = 100


class Thumbnails(QObject):
    """Keeps the latest few hundred pictures of one pool's items."""

    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool: Pool | None = None
        self._known: OrderedDict[int, QImage | str] = OrderedDict()
        self._wanted: list[int] = []
        self._job = Job(self)
        self._job.reported.connect(self._keep)
        self._job.done.connect(self._load)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._load)

    def get(self, pool: Pool, row: int) -> QImage | str | None:
        """The picture or the reason for none; None until it has ``arrived``."""
        if self._pool is None or pool.items is not self._pool.items:
            self._job.cancel()
            self._known.clear()
            self._pool, self._wanted = pool, []
        if row not in self._known and row not in self._wanted:
            self._wanted.append(row)
            self._soon.start()
        return self._known.get(row)

    def _load(self) -> None:
        if self._pool is not None and not self._job.running:
            # What has scrolled by meanwhile is dropped, and asked for again if it comes back.
            rows = [row for row in self._wanted[-_BATCH:] if row not in self._known]
            self._wanted = []
            if rows:
                self._job.start(partial(_load_each, self._pool, rows))

    def _keep(self, loaded: tuple[int, QImage | str]) -> None:
        self._known[loaded[0]] = loaded[1]
        if len(self._known) > _KEPT:
            self._known.popitem(last=False)
        self.arrived.emit()


def _load_each(pool: Pool, rows: list[int], report: Reporter) -> None:
    for row in rows:
        try:
            picture: QImage | str = load_picture(pool, row, _PIXELS)
        except InputError as error:
            picture = str(error)
        report.partial((row, picture))
