"""The Help menu: the manual, the keys (from the table of actions), the terms, and about."""

import platform
from collections.abc import Iterable
from functools import partial
from html import escape
from importlib.metadata import version

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QTabWidget, QTextBrowser, QWidget

from algui.gui.core.entries import Action, Host
from algui.gui.core.store import Store
from algui.gui.kit.widgets import MARGIN, button, frame, hbox, vbox
from algui.gui.shell.manual import show_manual
from algui.views.help_terms import TERMS

PAGES = ("Keys", "Terms", "About")

Sections = dict[str, dict[str, str]]
"""Under each heading, names with what they mean."""


def entries(others: Iterable[Action]) -> tuple[Action, ...]:
    """The Help menu's actions, for a window that has these others."""
    table = list(others)

    def show(page: str, host: Host) -> None:
        dialog = HelpDialog(host.store, table, host.window())
        dialog.tabs.setCurrentIndex(PAGES.index(page))
        dialog.open()

    def manual(host: Host) -> None:
        show_manual(host.store, host.window())

    own = (
        Action("help.keys", "Keys", partial(show, "Keys"), menu="Help", keys=("Shift+F1",)),
        Action("help.terms", "Terms", partial(show, "Terms"), menu="Help"),
        Action("help.about", "About algui", partial(show, "About"), menu="Help", group=90),
        Action("help.manual", "Manual", manual, menu="Help", group=10, keys=("F1",)),
    )
    table += own
    return own


class HelpDialog(QDialog):
    """A tab for each of ``PAGES``."""

    def __init__(self, store: Store, actions: Iterable[Action], parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Help")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.tabs = QTabWidget()
        theme = store.view.theme.value
        for title, sections in zip(PAGES, (keys(actions), TERMS, _about()), strict=True):
            page = QTextBrowser()
            page.setAccessibleName(title)
            page.document().setDocumentMargin(MARGIN)
            page.setHtml(_html(sections, theme.accent))
            self.tabs.addTab(page, title)
        card = frame("card", vbox(self.tabs, margin=4))
        self.setLayout(vbox(card, hbox(None, button("Close", self.accept)), margin=MARGIN))
        self.resize(theme.px(680), 620)


def keys(actions: Iterable[Action]) -> Sections:
    """What each key does on this platform, by menu. Actions that are in no menu come first."""
    sections: Sections = {}
    for action in sorted(actions, key=lambda action: (bool(action.menu), action.group)):
        if names := " or ".join(dict.fromkeys(map(_key_name, _sequences(action)))):
            heading, _, submenu = action.menu.partition("/")
            text = action.text.removesuffix("…")
            section = sections.setdefault(heading or "Anywhere", {})
            section[names] = f"{submenu}: {text}" if submenu else text
    return sections


def _sequences(action: Action) -> list[QKeySequence]:
    """A standard key stands for its usual sequence, where the platform has one."""
    sequences = (QKeySequence(key) for key in action.keys)
    return [sequence for sequence in sequences if not sequence.isEmpty()]


def _key_name(sequence: QKeySequence) -> str:
    return sequence.toString(QKeySequence.SequenceFormat.NativeText)


def _about() -> Sections:
    return {
        f"algui {version('algui')}": {
            "What it does": "Labels data with as few questions as possible. It asks about the row "
            "that tells the most, works out the rest, and measures how many of those are right.",
            "The method": "Sanjoy Dasgupta, “Analysis of a greedy active learning strategy” (2005)",
            "The digits": "Optical Recognition of Handwritten Digits, by E. Alpaydin and "
            "C. Kaynak, from the UCI Machine Learning Repository, under CC BY 4.0",
        },
        "Built with": {
            "Python": platform.python_version(),
            "Qt": f"{qVersion()}, through Qt for Python, under the GNU LGPL version 3",
            "Libraries": "NumPy, SciPy, scikit-learn, ONNX Runtime, pyqtgraph, Shapely and others, "
            "each under its own licence",
        },
    }


def _html(sections: Sections, accent: str) -> str:
    rows: list[str] = []
    for heading, meanings in sections.items():
        gap = f"padding-top:{MARGIN + 6 if rows else 0}px"
        rows.append(f'<tr><td colspan=2 style="color:{accent};{gap}"><b>{escape(heading)}</b></tr>')
        rows += (
            f'<tr><td style="white-space:nowrap;padding-right:20px"><b>{escape(name)}</b>'
            f'<td width="100%">{escape(meaning)}</tr>'
            for name, meaning in meanings.items()
        )
    return f'<table cellpadding=3 cellspacing=0 width="100%">{"".join(rows)}</table>'
