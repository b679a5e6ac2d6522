from importlib.metadata import version
from types import SimpleNamespace

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from algui.gui.core.entries import Action
from algui.gui.shell import help as helps

ACTIONS = (
    Action("dark", "Dark", print, menu="View/Theme", keys=("D",)),
    Action("undo", "Undo", print, menu="Edit", keys=(QKeySequence.StandardKey.Undo,)),
    Action("open", "Open…", print, menu="File"),
    Action("less", "x<y & <b>z", print, keys=("P", "Right")),
)


def test_the_keys_are_those_of_the_actions():
    undo = QKeySequence(QKeySequence.StandardKey.Undo).toString(QKeySequence.NativeText)
    sections = helps.keys(ACTIONS)
    assert list(sections) == ["Anywhere", "View", "Edit"]
    assert sections["Edit"] == {undo: "Undo"}
    assert sections["View"] == {"D": "Theme: Dark"}


@pytest.mark.parametrize(
    ("page", "words"),
    [
        (0, ["P or ", "x<y & <b>z", "F1"]),
        (1, ["Pool", "Version space", "Inferred", "Predicted", "Prior", "Strategy"]),
        (2, [version("algui"), "Dasgupta", "LGPL"]),
    ],
)
def test_each_action_opens_its_page(store, show, page, words):
    window = show(QWidget())
    helps.entries(ACTIONS)[page].run(SimpleNamespace(store=store, window=lambda: window))
    dialog = window.findChild(helps.HelpDialog)
    assert dialog.isVisible()
    text = dialog.tabs.currentWidget().toPlainText()
    assert [word for word in words if word not in text] == []
